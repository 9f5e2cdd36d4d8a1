"""The names that a block of Python binds."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Imported:
    module: str
    member: str | None = None


@dataclass(frozen=True)
class Binding:
    statement: ast.AST  # The outermost one of the block.
    node: ast.AST
    imported: Imported | None = None


@dataclass
class Bindings:
    names: dict[str, list[Binding]] = field(default_factory=dict)
    global_names: set[str] = field(default_factory=set)
    nonlocal_names: set[str] = field(default_factory=set)
    yields: bool = False


def absolute_name(node: ast.ImportFrom, package: str) -> str:
    if not node.level:
        return node.module or ""
    parts = package.split(".") if package else []
    return ".".join([*parts[: max(len(parts) - node.level + 1, 0)], *filter(None, [node.module])])


def imports_of(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[tuple[str, Imported]]:
    """Each name that the statement binds, with what it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, Imported(absolute_name(node, package), alias.name)
        else:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, Imported(alias.name if alias.asname else top)


def own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """In the order of the text, without what belongs to a nested scope."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, (ast.Name, ast.Constant)):
            continue
        if isinstance(node, (*FUNCTIONS, ast.Lambda)):
            parts = [*getattr(node, "decorator_list", ()), *node.args.defaults, *filter(None, node.args.kw_defaults)]
        elif isinstance(node, ast.ClassDef):
            parts = [*node.decorator_list, *node.bases, *node.keywords]
        elif isinstance(node, ast.TypeAlias):
            parts = [node.name]
        elif isinstance(node, ast.comprehension):
            parts = [node.iter, *node.ifs]
        elif isinstance(node, ast.AnnAssign):
            parts = [node.value, node.target] if node.value else []
        else:
            parts = list(ast.iter_child_nodes(node))
        waiting += reversed(parts)


def bindings_in(body: Iterable[ast.AST], package: str) -> Bindings:
    found = Bindings()
    for statement in body:
        for node in own_nodes(statement):
            name = None
            if isinstance(node, ast.Name):
                name = None if isinstance(node.ctx, ast.Load) else node.id
            elif isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)):
                name = node.name
            elif isinstance(node, ast.MatchMapping):
                name = node.rest
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for bound, imported in imports_of(node, package):
                    found.names.setdefault(bound, []).append(Binding(statement, node, imported))
            elif isinstance(node, ast.Global):
                found.global_names.update(node.names)
            elif isinstance(node, ast.Nonlocal):
                found.nonlocal_names.update(node.names)
            elif isinstance(node, (ast.Yield, ast.YieldFrom)):
                found.yields = True
            if name:
                found.names.setdefault(name, []).append(Binding(statement, node))
    return found


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Every statement at any depth, which is far quicker than every node."""
    for statement in body:
        yield statement
        for block in blocks_in(statement):
            yield from statements_in(block)


def blocks_in(statement: ast.stmt) -> list[list[ast.stmt]]:
    if not hasattr(statement, "body") and not isinstance(statement, ast.Match):
        return []
    clauses = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    own = [getattr(statement, name, None) for name in ("body", "orelse", "finalbody")]
    return [block for block in (own[0], *(clause.body for clause in clauses), *own[1:]) if block is not None]


def get_last_name(node: ast.expr) -> str:
    """Return `c` for `a.b.c`, or an empty string if `node` is no dotted name."""
    return (dotted_name(node) or [""])[-1]


def dotted_name(node: ast.AST) -> list[str] | None:
    """The parts of `a.b.c`."""
    if isinstance(node, ast.Name):
        return [node.id]
    parts = dotted_name(node.value) if isinstance(node, ast.Attribute) else None
    return [*parts, node.attr] if parts and isinstance(node, ast.Attribute) else None
