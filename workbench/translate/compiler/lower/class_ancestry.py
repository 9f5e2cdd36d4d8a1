"""The base classes of a class statement, resolved before those classes are lowered."""

import ast
from dataclasses import dataclass

from workbench.translate.compiler.loading.bindings import Binding, bindings_in
from workbench.translate.compiler.loading.modules import LibraryMember, RuntimeMember
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.names import static_target
from workbench.translate.compiler.tree import Variable

_MARKER_BASES = ("abc.ABC", "typing.Generic", "typing.Protocol")
_MARKER_ATTRIBUTES = {"typing.final": "__final__", "typing.override": "__override__"}


@dataclass(frozen=True)
class ClassStatement:
    """A class statement, and the context in which it is lowered."""

    cx: Context
    node: ast.ClassDef

    @property
    def bindings(self) -> dict[str, list[Binding]]:
        return bindings_in(self.node.body, self.cx.module.package).names


def get_library_name(cx: Context, node: ast.expr) -> str | None:
    """Return the qualified name of the JavaScript library member that `node` names, unless code replaces it."""
    target = static_target(cx, node)
    return f"{target.namespace.name}.{target.name}" if isinstance(target, LibraryMember) and target.piece else None


def list_effective_decorators(cx: Context, decorators: list[ast.expr]) -> list[ast.expr]:
    """Omit `@final` and `@override` unless the program names the attribute that they set."""
    attributes = (_MARKER_ATTRIBUTES.get(get_library_name(cx, decorator) or "") for decorator in decorators)
    return [decorator for decorator, name in zip(decorators, attributes, strict=True) if not name or cx.mentions(name)]


def find_definition(cx: Context, node: ast.expr) -> tuple[Context, ast.AST] | None:
    """Return the top-level statement that is the only binding of the global variable `node`, with its context."""
    target = static_target(cx, node)
    if not isinstance(target, Variable) or not target.is_global or target.is_assigned_outside:
        return None
    bindings = target.module.bindings[target.name]
    if len(bindings) != 1 or target.name in target.module.assigned_by_functions:
        return None
    return Context(cx.lowering, target.module), bindings[0].statement


def find_class(cx: Context, node: ast.expr) -> ClassStatement | None:
    match find_definition(cx, node):
        case (Context() as owner, ast.ClassDef() as statement):
            return ClassStatement(owner, statement)
    return None


def list_ancestors(
    statement: ClassStatement, descendants: tuple[ast.ClassDef, ...] = ()
) -> list[ClassStatement] | None:
    """Return the class statements that `statement` inherits from, depth first.

    Return None if a base or a metaclass is unknown, or may run code when a subclass is created.
    """
    cx, node = statement.cx, statement.node
    if node in descendants or any(
        keyword.arg != "metaclass" or get_library_name(cx, keyword.value) != "abc.ABCMeta" for keyword in node.keywords
    ):
        return None
    ancestors: list[ClassStatement] = []
    for base in node.bases:
        origin = base.value if isinstance(base, ast.Subscript) else base
        if get_library_name(cx, origin) in _MARKER_BASES or _get_builtin_name(cx, base) == "PyObject":
            continue
        if _is_exception_name(_get_builtin_name(cx, base)):
            continue
        parent = find_class(cx, origin)
        if parent is None or not {"__init_subclass__", "__class_getitem__"}.isdisjoint(parent.bindings):
            return None
        inherited = list_ancestors(parent, (*descendants, node))
        if inherited is None:
            return None
        ancestors += [parent, *inherited]
    return ancestors


def has_exception_base(statement: ClassStatement) -> bool:
    return any(_is_exception_name(_get_builtin_name(statement.cx, base)) for base in statement.node.bases)


def _get_builtin_name(cx: Context, node: ast.expr) -> str:
    target = static_target(cx, node)
    return target.name if isinstance(target, RuntimeMember) else ""


def _is_exception_name(name: str) -> bool:
    return name.endswith(("Error", "Exception"))
