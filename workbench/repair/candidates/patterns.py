"""Finding and rewriting JavaScript by its structure.

In a pattern, `$A` stands for any expression and `$a` for a name. One that occurs twice must be the same code twice.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.words import STRINGS

Captures = dict[str, Node]
Step = tuple[str, str]  # A pattern, and what takes its place.

_OPERATORS = (
    ",",
    "=",
    "??",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== != === !==",
    "< <= > >= in instanceof",
    "<< >> >>>",
    "+ -",
    "* / %",
    "**",
)
_RANKS = {operator: rank for rank, operators in enumerate(_OPERATORS) for operator in operators.split()}
_LOOSE, _UNARY, _ATOM = _RANKS["="], len(_OPERATORS), len(_OPERATORS) + 1
_LOOSE_TYPES = (
    "assignment_expression",
    "augmented_assignment_expression",
    "ternary_expression",
    "arrow_function",
    "yield_expression",
)
_UNARY_TYPES = ("unary_expression", "update_expression", "await_expression", "number")
_HAS_EFFECT = re.compile(r"\+\+|--|\.(pop|shift|push|next|splice|random)\(|\b(yield|await)\b|[^=!<>]=[^=>]")


def parse(text: str) -> Node:
    return parse_javascript(SourceFile(Path(), text))


def steps_of(written: Iterable[str]) -> list[Step]:
    """Each is written `pattern ==> replacement`."""
    return [(pattern, template) for pattern, _, template in (step.partition(" ==> ") for step in written)]


def bare(node: Node) -> Node:
    """Without the brackets around it."""
    while node.type == "parenthesized_expression" and children_of(node):
        node = children_of(node)[0]
    return node


@cache
def _expression(text: str) -> Node:
    return bare(children_of(children_of(parse(f"({text})"))[0])[0])


def _rank(node: Node) -> int:
    if node.type == "binary_expression":
        return _RANKS.get(text_of(node.child_by_field_name("operator")), 0)
    if node.type == "sequence_expression":
        return 0
    return _LOOSE if node.type in _LOOSE_TYPES else _UNARY if node.type in _UNARY_TYPES else _ATOM


def _needed(node: Node) -> int:
    """The lowest rank that can stand in the node's place without brackets."""
    parent = node.parent
    if parent is None or parent.type in ("parenthesized_expression", "expression_statement", "template_substitution"):
        return 0
    first = parent.start_byte == node.start_byte
    if parent.type == "binary_expression":
        operator = text_of(parent.child_by_field_name("operator"))
        if operator in ("??", "**"):
            return _ATOM if operator == "**" else _RANKS["|"]
        return max(_rank(parent) + (not first), _RANKS["??"] + 1)
    if first and parent.type in ("member_expression", "subscript_expression", "call_expression"):
        return _ATOM
    if parent.type == "ternary_expression" and first:
        return _LOOSE + 1
    return _UNARY if parent.type in _UNARY_TYPES else _LOOSE


def fitted(text: str, place: Node) -> str:
    """An expression, in brackets if it needs them in that node's place."""
    whole = children_of(children_of(parse(f"({text})"))[0])[:1]
    rank = _rank(children_of(whole[0])[0]) if whole and children_of(whole[0]) else 0
    return text if rank >= _needed(place) else f"({text})"


def match(pattern: str, node: Node) -> Captures | None:
    found: Captures = {}
    return found if node.type != "parenthesized_expression" and _fits(_expression(pattern), node, found) else None


def _fits(pattern: Node, node: Node, found: Captures) -> bool:
    pattern, node, name = bare(pattern), bare(node), text_of(bare(pattern))
    if not pattern.child_count and name.startswith("$"):
        is_kind = node.type.endswith("identifier") if name[1].islower() else node.type != "spread_element"
        return is_kind and text_of(found.setdefault(name, node)).split() == text_of(node).split()
    if pattern.type == "string":
        return node.type == "string" and name[1:-1] == text_of(node)[1:-1]
    ours, theirs = ([child for child in side.children if not child.is_extra] for side in (pattern, node))
    if not ours:
        return name == text_of(node) or {name, text_of(node)} in ({"==", "==="}, {"!=", "!=="}, {"null", "undefined"})
    return (
        pattern.type == node.type
        and len(ours) == len(theirs)
        and all(_fits(*pair, found) for pair in zip(ours, theirs, strict=True))
    )


def splice(node: Node, parts: Mapping[Node, str]) -> str:
    """The node's text, with other text for some nodes inside it."""
    data, made, at = node.text or b"", list[str](), 0
    for inner in sorted(parts, key=lambda inner: inner.start_byte):
        made += data[at : inner.start_byte - node.start_byte].decode(), parts[inner]
        at = inner.end_byte - node.start_byte
    return "".join(made) + data[at:].decode()


def fill(template: str, captures: Mapping[str, str]) -> str | None:
    """None where it would do twice what has an effect."""
    root = _expression(template)
    holes = [node for node in walk(root) if text_of(node) in captures and not node.child_count]
    names = list(map(text_of, holes))
    if any(names.count(name) > 1 and _HAS_EFFECT.search(STRINGS.sub("", text)) for name, text in captures.items()):
        return None
    parts = {hole: fitted(captures[name], hole) for hole, name in zip(holes, names, strict=True)}
    # The template's own parameters must not hide a name that goes inside their function.
    for function in (node for node in walk(root) if node.child_by_field_name("parameters")):
        inside = set(re.findall(r"[\w$]+", " ".join(parts[node] for node in walk(function) if node in holes)))
        hidden = inside.intersection(map(text_of, walk(function.child_by_field_name("parameters") or function)))
        parts.update(
            {
                node: f"{text_of(node)}_"
                for node in walk(function)
                if node.type == "identifier" and text_of(node) in hidden
            }
        )
    return splice(root, parts)


def rewritten(root: Node, steps: Sequence[Step], wanted: Callable[[Node], bool]) -> dict[Node, str]:
    """New text for the outermost nodes under `root` that are wanted and fit a step. Those inside them are done too."""
    made: dict[Node, str] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        for pattern, template in steps if wanted(node) else ():
            if (found := match(pattern, node)) is not None:
                inside = {name: _deeper(part, node, steps, wanted) for name, part in found.items()}
                if (text := fill(template, inside)) is not None:
                    made[node] = fitted(text, node)
                    break
        if node not in made:
            pending += children_of(node)
    return made


def _deeper(part: Node, whole: Node, steps: Sequence[Step], wanted: Callable[[Node], bool]) -> str:
    return text_of(part) if part == whole else splice(part, rewritten(part, steps, wanted))


def is_written(node: Node) -> bool:
    """Whether it is assigned to or deleted, and so cannot become just any expression."""
    parent = node.parent
    if parent is None:
        return False
    if parent.type in ("array_pattern", "update_expression") or text_of(parent).startswith("delete "):
        return True
    is_left = node in (parent.child_by_field_name("left"), parent.child_by_field_name("name"))
    return is_left and parent.type != "binary_expression"
