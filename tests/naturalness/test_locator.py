import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naturalness.stock import JAVASCRIPT, PYTHON

from workbench.control import Control
from workbench.errors import CancelledError, InputError, SetupError
from workbench.naturalness.corpus.corpus import Corpus, document_of
from workbench.naturalness.evaluation.mutants import KINDS, mutate
from workbench.naturalness.lexing.compilers import python_fault
from workbench.naturalness.lexing.languages import LANGUAGES
from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.typos import locator
from workbench.naturalness.typos.locator import examine, ranked_edits

TEXTS = {"python": PYTHON, "javascript": JAVASCRIPT}


def with_typo(language, right, wrong):
    text = TEXTS[language]
    assert text.count(right) == 1
    return text.replace(right, wrong)


def knowing(language):
    words = Lexed(TEXTS[language], LANGUAGES[language]).words
    return Corpus.in_memory({"stock": document_of(LANGUAGES[language], "", words)})


@pytest.mark.parametrize("language", TEXTS)
def test_clean_code_has_no_suspect(language):
    for corpus in (None, knowing(language)):
        seen = examine(TEXTS[language], language, corpus)
        assert (seen.suspects, seen.fault) == ((), None)
    assert len(seen.heat) == TEXTS[language].count("\n") + 1
    assert [suspect.confident for suspect in examine(TEXTS[language], language, top=3).suspects] == [False] * 3


@pytest.mark.parametrize(
    ("language", "right", "wrong", "suggestion"),
    [
        ("python", "(self, name, amount)", "(self, name amount)", "insert `,` after `name`"),
        ("python", "min(room, amount)", "min(room, amount", "insert `)` after `amount`"),
        ("python", "def total(self):", "def total(self)", "insert `:` after `)`"),
        ("python", "return total", "retrun total", "replace `retrun` with `return`"),
        ("python", "        room =", "         room =", "indent the line 1 space less"),
        ("python", "    result = []", "     result = []", "indent the line 1 space less"),
        ("python", "        total = 0", "\ttotal = 0", "indent the line with spaces, like its neighbours"),
        ("python", 'fit."""', 'fit.""', 'replace `""` with `"""`'),
        ("python", '{count}")', "{count})", 'insert `"` after `}`'),
        ("python", "amount - taken", "amount - tkaen", "replace `tkaen` with `taken`"),
        ("python", "self.capacity - ", "selfcapacity - ", "replace `selfcapacity` with `self.capacity`"),
        ("python", "self.capacity - ", "self.capacty - ", "replace `capacty` with `capacity`"),
        ("python", "result = []", "reslt = []", "replace `reslt` with `result`"),
        ("python", "{count}", "{cont}", "replace `cont` with `count`"),
        ("python", "amount / size", "amount #/ size", "delete `#`"),
        ("javascript", "min(room, amount)", "min(room amount)", "insert `,` after `room`"),
        ("javascript", "amount / size)", "amount / size))", "delete `)`"),
        ("javascript", "amount;\n    }\n", "amount;\n", "add a line with `}` before this one"),
        ("javascript", "const taken", "cosnt taken", "replace `cosnt` with `const`"),
        ("javascript", "Math.ceil", "math.ceil", "replace `math` with `Math`"),
        ("javascript", "result.push", "result.psh", "replace `psh` with `push`"),
        ("javascript", "${count}", "${cont}", "replace `cont` with `count`"),
        ("javascript", "const taken =", "const  =", "insert `taken` before `=`"),
    ],
)
def test_undoes_a_typo_without_any_corpus(language, right, wrong, suggestion):
    text = with_typo(language, right, wrong)
    [suspect] = examine(text, language).suspects
    assert (suspect.suggestion, suspect.compiles) == (suggestion, True)
    assert suspect.edit.apply(text).split() == TEXTS[language].split()
    assert text.split("\n")[suspect.line - 1][suspect.column - 1 :][: suspect.length] == suspect.token


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [
        ("python", "amount - taken", "amount + taken"),
        ("python", "    return total", "        return total"),
        ("javascript", "> 0", "> 10"),
    ],
)
def test_a_learned_file_gives_away_a_change_that_looks_natural(language, right, wrong):
    text = with_typo(language, right, wrong)
    seen = examine(text, language, knowing(language), top=1)
    assert seen.suspects[0].edit.apply(text) == TEXTS[language]
    assert seen.window.line <= seen.suspects[0].line <= seen.window.end_line


@pytest.mark.parametrize("language", TEXTS)
def test_offsets_hold_after_wide_characters_and_crlf(language):
    text = with_typo(language, "amount - taken", '"é😀" and tkaen'.replace("and", "+")).replace("\n", "\r\n")
    [suspect] = examine(text, language).suspects
    assert suspect.edit.apply(text) == text.replace("tkaen", "taken")


@pytest.mark.parametrize(
    ("line", "token", "advice"),
    [
        ("return a if (b) else 0;", "if", "test ? a : b"),
        ("return f(a[i] for i in b);", "for", "comprehension"),
        ("for (const c, d of a) {}", ",", "[a, b] of"),
        ("let c, d = 1, 2;", ",", "[a, b] ="),
        ("return a[1:];", ":", "slice"),
        ("return a not in b;", "not", "includes"),
        ("return f'{a}';", "f", "template"),
        ("const c = {1, 2};", "{", "new Set"),
    ],
)
def test_python_left_in_javascript_gets_advice_and_no_edit(line, token, advice):
    [suspect] = examine(f"function f(a, b) {{\n  {line}\n}}\n", "javascript").suspects
    assert (suspect.line, suspect.token, suspect.edit) == (2, token, None) and advice in suspect.suggestion


def test_a_name_with_no_near_miss_is_still_a_suspect():
    [suspect] = examine(with_typo("javascript", "Math.min", "lesser"), "javascript").suspects
    assert (suspect.token, suspect.reason) == ("lesser", "`lesser` is not defined")
    assert not examine("from os.path import *\nprint(basename('a'))\n", "python").suspects


def test_ranked_edits_compile_or_get_past_the_first_fault():
    text = with_typo("python", "min(room, amount)", "min(room amount)")
    edits = ranked_edits(text, "python", limit=4)
    assert len({suspect.edit.apply(text) for suspect in edits if not python_fault(suspect.edit.apply(text))}) == 4
    twice = with_typo("python", "def total(self):", "def total(self)").replace("amount > 0:", "amount > 0")
    first = ranked_edits(twice, "python")[0]
    assert (first.suggestion, first.compiles) == ("insert `:` after `)`", False)
    assert {suspect.line for suspect in ranked_edits(PYTHON, "python", line=16)} == {16}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "#",
        "(" * 5000,
        "x = " + "[" * 90 + "]" * 90,
        "1" + "+1" * 5000,
        "\0\ud800",
        "'''",
        "\\",
        "a\rb c",
        "\f",
    ],
)
@pytest.mark.parametrize("language", TEXTS)
def test_odd_texts_get_an_answer(language, text):
    seen = examine(text, language)
    assert bool(seen.suspects) >= bool(seen.fault)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(KINDS), min_size=1, max_size=3), st.randoms(use_true_random=True))
def test_what_is_said_of_any_mutant_is_true(kinds, random):
    text = PYTHON
    for kind in kinds:
        found = mutate(Lexed(text, LANGUAGES["python"]), kind, random)
        text = found.edit.apply(text) if found else text
    for suspect in examine(text, "python", top=3).suspects:
        assert text.split("\n")[suspect.line - 1][suspect.column - 1 :].startswith(suspect.token)
        assert not suspect.edit or suspect.compiles == (python_fault(suspect.edit.apply(text)) is None)


def test_limits_cancelling_and_a_missing_node(monkeypatch):
    control = Control()
    control.cancel()
    with pytest.raises(CancelledError):
        examine(PYTHON, "python", None, control)
    with pytest.raises(SetupError, match="Install Node"):
        examine(JAVASCRIPT, "javascript", node="no-such-node")
    monkeypatch.setattr(locator, "MAX_TOKENS", 10)
    with pytest.raises(InputError, match="more than 10 tokens"):
        examine(PYTHON, "python")
