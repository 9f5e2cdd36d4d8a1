"""Docstrings as JSDoc: Sphinx's and Google's fields become tags, and doctests become examples in JavaScript."""

import ast
import doctest
import inspect
import re
from collections.abc import Callable, Iterator

from workbench.translate.compiler.printing.comments import printable
from workbench.translate.compiler.printing.literals import NoLiteralError, literal_of

# The port's name for a function of the module, and the names that a JavaScript caller can give it as options.
Callee = Callable[[str], tuple[str, frozenset[str]] | None]
_IMPORT = re.compile(r"(from|import) ")
_FIELD = re.compile(r":(\w+)(?: [^:]*?(\w+))?:(?: +|$)(.*)")
_TAGS = {
    "param": "param",
    "arg": "param",
    "return": "returns",
    "returns": "returns",
    "raises": "throws",
    "raise": "throws",
}
_SECTIONS = {"Args:": "param", "Arguments:": "param", "Returns:": "returns", "Raises:": "throws"}


def documentation(text: str, callee: Callee = lambda _: None) -> list[str]:
    prose, examples = _without_examples(inspect.cleandoc(text), callee)
    described, tags = _without_fields(re.split("[\n\r\u2028\u2029]", prose))
    whole = re.sub(r"\n{3,}", "\n\n", "\n".join(described).strip())
    parts = [whole, "\n".join([*tags, *(["@example", *examples] if examples else [])])]
    rows = list(map(printable, "\n\n".join(filter(None, parts)).replace("*/", "*\\/").split("\n")))
    if len(rows) == 1:
        return [f"/** {rows[0].strip()} */"]
    return ["/**", *(f" * {row}".rstrip() for row in rows), " */"]


def _without_examples(text: str, callee: Callee) -> tuple[str, list[str]]:
    """Doctests may build on each other, so they all become JavaScript or all stay as they are."""
    try:
        parts = doctest.DocTestParser().parse(text)
        shown = [each for each in parts if isinstance(each, doctest.Example) and not _IMPORT.match(each.source)]
        examples = [_example(each, callee) for each in shown]
    except NoLiteralError, SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        return text, []
    if not examples:
        return text, []
    prose = "".join(each for each in parts if isinstance(each, str))
    return re.sub(r"(?m)^ *Examples?::?\s*$|(?<=:):$", "", prose), examples


def _example(example: doctest.Example, callee: Callee) -> str:
    wanted = ast.literal_eval(example.want.strip())
    result = ("a Map of " if isinstance(wanted, dict) else "") + literal_of(wanted, is_given=False)
    return f"{_expression(ast.parse(example.source, mode='eval').body, callee)}; // => {result}"


def _expression(node: ast.expr, callee: Callee) -> str:
    if not isinstance(node, ast.Call):
        return literal_of(ast.literal_eval(node), is_given=True)
    found = callee(node.func.id) if isinstance(node.func, ast.Name) else None
    if found is None or not found[1].issuperset(each.arg for each in node.keywords):
        raise NoLiteralError
    options = ", ".join(f"{each.arg}: {_expression(each.value, callee)}" for each in node.keywords)
    given = [*(_expression(each, callee) for each in node.args), *([f"{{ {options} }}"] if options else [])]
    return f"{found[0]}({', '.join(given)})"


def _without_fields(rows: list[str]) -> tuple[list[str], list[str]]:
    described, tags = list[str](), list[str]()
    for head, rest in _blocks(rows):
        field = _FIELD.fullmatch(head)
        if field and field[1] in _TAGS:
            tags.append(_tag(_TAGS[field[1]], field[2] or "", [field[3], *rest]))
        elif head in _SECTIONS and rest:
            kind, inner = _SECTIONS[head], inspect.cleandoc("\n".join(["", *rest])).split("\n")
            for first, more in [(inner[0], inner[1:])] if kind == "returns" else _blocks(inner):
                named = re.fullmatch(r"\**(\w+)(?: \(.*?\))?: *(.*)", first) if kind != "returns" else None
                tags.append(_tag(kind, named[1], [named[2], *more]) if named else _tag(kind, "", [first, *more]))
        elif not (field and field[1] in ("type", "rtype")):  # Those are Python's types.
            described += [head, *rest]
    return described, tags


def _blocks(rows: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each row at the margin, with the indented rows that follow it at once."""
    at = 0
    while at < len(rows):
        end = next((end for end in range(at + 1, len(rows)) if not rows[end].startswith(" ")), len(rows))
        yield rows[at], rows[at + 1 : end]
        at = end


def _tag(kind: str, name: str, rows: list[str]) -> str:
    head = " ".join(filter(None, [f"@{kind}", f"{{{name}}}" if name and kind == "throws" else name, rows[0].strip()]))
    return "\n".join([head, *(f"  {row.strip()}" for row in rows[1:])])
