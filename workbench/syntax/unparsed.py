"""The outline of a file that does not parse: one statement to a line, all in one scope."""

import re

from workbench.syntax.builder import Builder
from workbench.syntax.files import SourceFile
from workbench.syntax.outline import Kind, Scope, Statement, Usage
from workbench.syntax.words import text_words, word

_TOKEN = re.compile(r"""(["'`])((?:\\.|(?!\1).)*)\1|[\w$.]*\d\b|[\w$]+|[-+*/%<>=!&|^]+|\S""")
_COMMENTS = {
    "python": re.compile(r"""("(?:\\.|[^"\n\\])*"|'(?:\\.|[^'\n\\])*')|#.*"""),
    "javascript": re.compile(r"""("(?:\\.|[^"\n\\])*"|'(?:\\.|[^'\n\\])*')|//.*|/\*[\s\S]*?\*/"""),
}
_OPENINGS: list[tuple[re.Pattern[str], Kind]] = [
    (re.compile(r"(else\s+if|elif|if)\b"), "if"),
    (re.compile(r"else\b"), "else"),
    (re.compile(r"(for|while|do)\b"), "loop"),
    (re.compile(r"return\b"), "return"),
    (re.compile(r"(throw|raise)\b"), "throw"),
    (re.compile(r"break\b"), "break"),
    (re.compile(r"continue\b"), "continue"),
    (re.compile(r"try\b"), "try"),
    (re.compile(r"(catch|except)\b"), "catch"),
    (re.compile(r"(import|from)\b"), "import"),
    (re.compile(r"(export\s+)?class\b"), "class"),
    (
        re.compile(r"(export\s+)?(async\s+)?(def|function)\b|[\w$ *]+(=\s*(function\s*)?)?\([^()]*\)\s*(=>\s*)?\{$"),
        "function",
    ),
]


def outline_lines(source: SourceFile, file: int, builder: Builder, language: str) -> None:
    scope = builder.open_scope()
    builder.scopes[scope] = Scope(scope, "module", "", file, None, None)
    code = _COMMENTS[language].sub(lambda found: found[1] or "\n" * found[0].count("\n"), source.text)
    for number, line in enumerate(code.split("\n"), 1):
        text = line.strip().lstrip("} ")
        if not re.search(r"\w", text):
            continue
        words: list[str] = []
        for token in _TOKEN.finditer(text):
            words += text_words(token[2]) if token[1] else filter(None, [word(token[0])])
        kind: Kind = next((kind for opening, kind in _OPENINGS if opening.match(text)), "simple")
        column = len(line) - len(line.lstrip())
        builder.statements.append(
            Statement(
                len(builder.statements), kind, file, scope, None, number, column, (number,), (0, 0), tuple(words),
                Usage(), runs=False,
            )
        )  # fmt: skip
