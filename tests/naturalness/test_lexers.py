import io
import tokenize
from itertools import accumulate

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from workbench.naturalness.lexing.languages import JAVASCRIPT, PYTHON
from workbench.naturalness.lexing.tokens import Edit, Lexed, literal_word

PIECES = [*"()[]{}'\"`\\#/*$.,:=1a \t", "\n", "\n    ", "\n  ", "'''", "def ", "if ", "${", "é", "\r\n"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
LANGUAGE = st.sampled_from([PYTHON, JAVASCRIPT])


def words(text, language):
    return (
        " ".join(Lexed(text, language).words)
        .replace("<NEWLINE>", "N")
        .replace("<INDENT>", "I")
        .replace("<DEDENT>", "D")
    )


def tokenize_to_words(text):
    """Return the tokens of `tokenize`, with the parts of each f-string and t-string joined."""
    line_offsets = [0, *accumulate(map(len, io.StringIO(text)))]
    result, start_offsets = [], []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("FSTRING_START", "TSTRING_START"):
            start_offsets.append(line_offsets[token.start[0] - 1] + token.start[1])
        elif kind in ("FSTRING_END", "TSTRING_END"):
            literal = text[start_offsets.pop() : line_offsets[token.end[0] - 1] + token.end[1]]
            if not start_offsets:
                result.append(literal_word(literal))
        elif start_offsets or kind in ("NL", "COMMENT", "ENDMARKER"):
            continue
        elif kind in ("NEWLINE", "INDENT", "DEDENT"):
            result.append(f"<{kind}>")
        else:
            result.append(literal_word(token.string) if kind == "STRING" else token.string)
    return result


def test_python_tokens_are_those_of_tokenize():
    for path in (ROOT / "workbench/naturalness").rglob("*.py"):
        text = path.read_text()
        assert Lexed(text, PYTHON).words == tokenize_to_words(text), path


@pytest.mark.parametrize(
    "literal",
    [
        'f"{row["name"]:>{width}} {{"',
        "t'{', '.join(names)}'",
        'rf"\\{f"{row["id"]}"}"',
        'f"{count:\'>4}"',
        'f"{{" "}}"',
    ],
)
def test_an_interpolated_string_is_one_token(literal):
    text = f"label = {literal} + 'x'\n"
    assert Lexed(text, PYTHON).words == tokenize_to_words(text)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("if a:\n    b\n  c\nd", PYTHON, "if a : N I b N <MISALIGNED> c N D d N"),
        ("a = 'b\nc", PYTHON, "a = ' b N c N"),
        ("a = '''b\nc", PYTHON, "a = ''' b N c N"),
        ("f(a\nreturn b\n", PYTHON, "f ( a N return b N"),
        ("f(a\nb = 1)\n]?", PYTHON, "f ( a N b = 1 ) N ] ? N"),
        ("a = 1 + \\\r\n  rb'% \\''\r\n", PYTHON, "a = 1 + rb'%25%20\\'' N"),
        ("cafe\u0301 = नाम", PYTHON, "cafe\u0301 = नाम N"),
        ("a = b / c / d; e = /[/]\\//g // f", JAVASCRIPT, "a = b / c / d ; e = /[/]\\//g N"),
        ("`a${`b${c['}']}`}` + #d?.5:1n", JAVASCRIPT, "`a${`b${c['}']}`}` + #d ? .5 : 1n N"),
        ("if (a) {\n  b = 'c\n/* d\n", JAVASCRIPT, "if ( a ) { N I b = ' c N D /* d N"),
        ("a = `b\n/* c\n*/ d @", JAVASCRIPT, "a = ` b N d @ N"),
    ],
)
def test_goes_on_after_anything(text, language, expected):
    assert words(text, language) == expected


@given(st.one_of(TEXT, st.text()), LANGUAGE)
def test_tokens_are_in_order_and_hold_no_space(text, language):
    lexed = Lexed(text, language)
    ends = [offset for token in lexed.tokens for offset in token[1:]]
    assert ends == sorted(ends) and " ".join(lexed.words).split() == lexed.words
    assert all(lexed.shapes)


@given(TEXT, st.sampled_from(["", "(", ")", "a", " ", "\n", ":", "#"]), st.integers(0, 60), st.integers(0, 2), LANGUAGE)
def test_lexing_a_few_rows_again_equals_lexing_it_all(text, new, start, length, language):
    text = text.translate(dict.fromkeys(map(ord, "`*'\"")))  # A later row can end these, and so change an earlier one.
    lexed, edit = Lexed(text, language), Edit(min(start, len(text)), min(start + length, len(text)), new)
    first, last, spliced = lexed.splice(edit)
    assert lexed.words[:first] + spliced + lexed.words[last:] == Lexed(edit.apply(text), language).words
