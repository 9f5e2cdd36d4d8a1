"""Cutting a module at the boundaries of its functions and classes, into what a model is asked for at one time."""

import ast
import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from textwrap import dedent, indent
from typing import Literal

from workbench.errors import InputError
from workbench.syntax.files import SourceFile
from workbench.syntax.python import parse_python
from workbench.translate.model.prompt import without_annotations

Kind = Literal["function", "class", "method", "fields", "statements", "main"]
Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom

MOST_LINES = 25  # Of statements outside functions that go together.
# These take their meaning from the class as a whole.
_WHOLE_BASES = ("Enum", "Flag", "NamedTuple", "TypedDict")
_MEMBERS = {"__init__": "constructor", "__str__": "toString", "__iter__": "[Symbol.iterator]"}


@dataclass(frozen=True)
class Segment:
    key: str  # Its name within its module, such as `Stack.push`, which holds while lines move.
    kind: Kind
    python: str  # As the model sees it.
    line: int
    fingerprint: str  # Changes with the code, and not with its comments or layout.
    defines: tuple[str, ...] = ()
    uses: frozenset[str] = frozenset()  # Names, and attributes as `.name`.
    owner: str = ""  # The class of a method or of fields.
    bases: tuple[str, ...] = ()  # Of that class.
    opening: str = ""  # How its JavaScript begins, as far as that is certain.
    doc: str = ""


@dataclass(frozen=True)
class SegmentedModule:
    file: SourceFile
    segments: Sequence[Segment]
    imports: Sequence[Import] = ()
    docs: dict[str, str] = field(default_factory=dict)  # Of the module, as "", and of each class that was split.


def js_name(name: str) -> str:
    return name + ("_" if name in _KEYWORDS else "")


_KEYWORDS = frozenset(
    "arguments case catch const debugger default delete do enum eval export extends false function implements "  # noqa: SIM905
    "instanceof interface let new null package private protected public static super switch this throw true typeof "
    "var void".split()
)


def split_module(file: SourceFile) -> SegmentedModule:
    try:
        tree = ast.parse(file.text)
        cut = list(_cut(file, tree.body[_has_doc(tree) :]))
    except (SyntaxError, RecursionError) as error:
        if parse_python(file).has_error:
            raise InputError(f"{file.path} is not valid Python: {error}. Make the Python work first.") from None
        # It is meant for a newer Python than the workbench's own, or nested too deeply to walk.
        return SegmentedModule(
            file, [Segment("top level", "statements", without_annotations(file), 1, _digest(file.text))]
        )
    seen: Counter[str] = Counter()
    defined: set[str] = set()
    segments = []
    for segment in cut:
        seen[segment.key] += 1
        key = segment.key + (f" #{seen[segment.key]}" if seen[segment.key] > 1 else "")
        segments.append(replace(segment, key=key, defines=tuple(n for n in segment.defines if n not in defined)))
        defined.update(segment.defines)
    imports = sorted((node for node in ast.walk(tree) if isinstance(node, Import)), key=lambda node: node.lineno)
    docs = {node.name: ast.get_docstring(node) or "" for node in tree.body if isinstance(node, ast.ClassDef)}
    return SegmentedModule(file, segments, imports, {**docs, "": ast.get_docstring(tree) or ""})


def _cut(file: SourceFile, body: Sequence[ast.stmt]) -> Iterator[Segment]:
    last = {node.name: node for node in body if isinstance(node, Function)}  # JavaScript allows a name only once.
    kept = (
        node for node in body if not _is_inert(node) and not (isinstance(node, Function) and last[node.name] != node)
    )
    for alone, group in groupby(kept, lambda node: isinstance(node, Function | ast.ClassDef) or _is_main(node)):
        for nodes in ([node] for node in group) if alone else _runs(group):
            node = nodes[0]
            if isinstance(node, ast.ClassDef):
                yield from _class(file, node)
            elif isinstance(node, Function):
                yield replace(_segment(file, node.name, "function", nodes), opening=opening_of(node, is_method=False))
            elif isinstance(node, ast.If) and alone:
                yield replace(_segment(file, "main program", "main", node.body), defines=())
            else:
                yield _segment(file, next(iter(_defined(nodes)), "top level"), "statements", nodes)


def _runs(nodes: Iterable[ast.stmt]) -> list[list[ast.stmt]]:
    runs: list[list[ast.stmt]] = []
    for node in nodes:
        if runs and (node.end_lineno or 0) - runs[-1][0].lineno < MOST_LINES:
            runs[-1].append(node)
        else:
            runs.append([node])
    return runs


def _class(file: SourceFile, node: ast.ClassDef) -> Iterator[Segment]:
    body = [item for item in node.body[_has_doc(node) :] if not _is_inert(item)]
    methods = [item for item in body if isinstance(item, Function)]
    bases = tuple(name for name in map(ast.unparse, node.bases) if name != "object")
    if node.decorator_list or not methods or any(base.endswith(_WHOLE_BASES) for base in bases):
        yield replace(_segment(file, node.name, "class", [node]), opening=f"class {js_name(node.name)}")
        return
    fields = [item for item in body if item not in methods]
    members = [_segment(file, f"{node.name} fields", "fields", fields)] if fields else []
    members += (
        replace(_segment(file, f"{node.name}.{item.name}", "method", [item]), opening=opening_of(item, is_method=True))
        for item in methods
    )
    head = f"class {node.name}" + (f"({', '.join(bases)})" if bases else "")
    inherited = {name for base in node.bases for name in _used([base])}
    for member in members:
        python, uses = f"{head}:\n{indent(member.python, '    ')}", member.uses | inherited
        yield replace(member, python=python, owner=node.name, bases=bases, defines=(), uses=uses)


def _segment(file: SourceFile, key: str, kind: Kind, nodes: Sequence[ast.stmt]) -> Segment:
    first, doc = nodes[0], ""
    start = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
    statements = [inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.stmt)]
    # Statements that share a line are spread out, since models lose track of where each ends.
    crowded = len({node.lineno for node in statements}) < len(statements)
    lines = set(range(start, (nodes[-1].end_lineno or start) + 1))
    if isinstance(first, Function | ast.ClassDef) and _has_doc(first) and len(first.body) > 1:
        doc, docstring = ast.get_docstring(first) or "", first.body.pop(0)
        lines -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    plain = "\n".join(map(ast.unparse, nodes))
    text = dedent("\n".join(file.lines[line - 1].rstrip() for line in sorted(lines)))
    shown = plain if crowded or not _means(text, plain) else text
    python = without_annotations(SourceFile(file.path, f"{shown}\n"))
    return Segment(key, kind, python, start, _digest(plain), _defined(nodes), _used(nodes), doc=doc)


def _means(text: str, plain: str) -> bool:
    """Taking away the margin can change a string of several lines, or leave code that does not parse."""
    try:
        return "\n".join(map(ast.unparse, ast.parse(text).body)) == plain
    except SyntaxError:
        return False


def opening_of(node: Function, *, is_method: bool) -> str:
    marks = [ast.unparse(mark).rpartition(".")[2] for mark in node.decorator_list]
    prefixes = {"staticmethod": "static ", "classmethod": "static ", "property": "get ", "setter": "set "}
    prefixes |= {"cached_property": "get "}
    if not is_method and marks:  # It may become a constant that holds the wrapped function.
        return ""
    lazy = any(isinstance(item, ast.Yield | ast.YieldFrom) for item in own_nodes(node))
    start = "".join(prefixes.get(mark, "") for mark in marks) + (
        "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    )
    if is_method:
        start += ("*" if lazy and start != "get " else "") + _MEMBERS.get(node.name, node.name)
    else:
        start += f"function{'*' if lazy else ''} {js_name(node.name)}"
    given = node.args
    names = [item.arg for item in (*given.posonlyargs, *given.args)][is_method and "staticmethod" not in marks :]
    simple = not (given.defaults or given.vararg or given.kwarg or given.kwonlyargs or _KEYWORDS.intersection(names))
    return f"{start}({', '.join(names)}) {{" if simple else f"{start}("


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, Function | ast.ClassDef | ast.Lambda | ast.comprehension):
            yield from own_nodes(child)


def _defined(nodes: Sequence[ast.stmt]) -> tuple[str, ...]:
    names = (
        item.id if isinstance(item, ast.Name) else item.name
        for item in own_nodes(ast.Module(list(nodes), []))
        if isinstance(item, Function | ast.ClassDef) or (isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store))
    )
    return tuple(dict.fromkeys(names))


def _used(nodes: Sequence[ast.AST]) -> frozenset[str]:
    every = [item for node in nodes for item in ast.walk(node)]
    local = {item.arg for item in every if isinstance(item, ast.arg)}
    names = {item.id for item in every if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Load)} - local
    return frozenset(names | {f".{item.attr}" for item in every if isinstance(item, ast.Attribute)})


def _has_doc(node: ast.Module | ast.ClassDef | Function) -> bool:
    return ast.get_docstring(node) is not None


def _is_main(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def _is_inert(node: ast.stmt) -> bool:
    """Whether it needs no translating. Imports are written without the model."""
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        return not node.orelse
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0]) in ("__all__", "__slots__")
    return isinstance(node, Import | ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def in_dependency_order[T: Hashable](items: Iterable[T], needs: Callable[[T], Iterable[T]]) -> list[T]:
    """Each item after those that it needs, and otherwise as given. A cycle is cut where it is met."""
    ordered, met = [], set()
    for first in items:
        pending = [] if first in met else [(first, iter(needs(first)))]
        met.add(first)
        while pending:
            if (needed := next((item for item in pending[-1][1] if item not in met), None)) is None:
                ordered.append(pending.pop()[0])
            else:
                met.add(needed)
                pending.append((needed, iter(needs(needed))))
    return ordered
