"""The grammar for code, as llama.cpp itself matches it."""

import re

import llama_cpp
import pytest
from model_grammar import Grammar
from model_vocabulary import Vocabulary

from workbench.llm.grammar import ANY_TEXT, beginning_with, code_after


@pytest.fixture(scope="module")
def admits(model_file):
    model = llama_cpp.Llama(str(model_file), vocab_only=True, verbose=False)
    vocabulary = Vocabulary(model.model)

    def run(text, start="function f(a) {", prefix="", **given):
        grammar = Grammar(vocabulary, beginning_with(prefix, code_after(start, **given)))
        for token in vocabulary.tokens(text):
            if not grammar.allowed([token]):
                return False
            grammar.accept(token)
        return bool(grammar.allowed([model.token_eos()]))

    return run


@pytest.mark.parametrize(
    "body",
    [
        "for (const [k, v] of Object.entries(a)) { if (k in a && !(v instanceof Map)) continue; else break; }",
        r"""return a.replace(/[({'"]\/+/g, "}").split(/ +/).length / 2 + 6/a.size + '\'';""",
        "const größe = `${a} and ${[1].map((x) => `{${x}`)}`; // it's (\n /* or } */ return this.#own ?? 1n;",
        "function* g() { yield* a; }\n switch (typeof a) { case 'x': throw new Error(); default: return await g; }",
    ],
)
def test_javascript_is_admitted(admits, body):
    assert admits(f"\n  {body}\n}}")


@pytest.mark.parametrize(
    "text",
    [
        "\n  return a and b;\n}",
        "\n  # a comment\n}",
        " return (a;\n}",
        " return a;\n",
        " return a;\n}\nIt returns.",
        " Here it is }",
    ],
)
def test_prose_python_and_open_brackets_are_not(admits, text):
    assert not admits(text)


def test_the_start_decides_what_must_be_closed(admits):
    assert admits("a = ')') { return a; }\n}", "class A {\n  f(")
    assert not admits(" return a; }", "class A {\n  f(a) {")
    assert admits(" return g(); }\nfunction g() {}", goes_on=True)
    assert not admits(" return a // 2;\n}", comments=False)


def test_any_character_may_follow_a_backslash_or_be_in_the_prefix(admits):
    assert admits(" return '\\\n' + \"\\é\" + `\\😀`; }")
    prefix = 'function f(a = "é\\\f\b\t") {'
    assert admits(f"{prefix} return a; }}", prefix=prefix)


@pytest.mark.parametrize("grammar", [ANY_TEXT, code_after("f("), code_after("", comments=False, goes_on=True)])
def test_grammars_use_only_the_syntax_that_xgrammar_shares(grammar):
    """xgrammar has no `.` wildcard. It requires torch, so it is not a test dependency."""
    character = r"""(?:\\(?:[nrt"\\\[\]]|x[0-9A-F]{2}(?![0-9a-fA-F])|u[0-9A-F]{4}|U[0-9A-F]{8})|[^\\\n])"""
    token = rf'#.*|"(?:(?!"){character})*"|\[(?:(?!\]){character})+\]|[a-z][a-z-]*|::=|[()|*+?\s]'
    assert re.sub(token, "", beginning_with('```js\nf("\f', grammar)) == ""
