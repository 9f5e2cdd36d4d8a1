"""Which variables need no annotation, since TypeScript infers the declared type from the initial value."""

from workbench.translate.compiler.inference.heap import get_part_types
from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.traversal import targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Binary,
    Call,
    Cast,
    Conditional,
    Const,
    Declare,
    Expression,
    Member,
    Object,
    Op,
    Template,
    Var,
)
from workbench.translate.compiler.typescript.spelling import is_union
from workbench.translate.compiler.typescript.views import Views


def _may_have_literal_type(value: Expression) -> bool:
    match value:
        case Conditional(_, first, second) | Binary("??" | "||" | "&&" | ",", first, second):
            return _may_have_literal_type(first) or _may_have_literal_type(second)
    return isinstance(value, Const | Member | Template | Var)  # A test may have narrowed what it reads.


def _needs_context(value: Expression) -> bool:
    match value:
        case Conditional(_, first, second) | Binary("??" | "||" | "&&" | ",", first, second):
            return _needs_context(first) or _needs_context(second)
        case Op("concatLists" | "getItem" | "popItem" | "repeatList" | "sliceList", arguments) | Call(
            Member(_), arguments
        ):
            return any(
                isinstance(operand, Array)
                for operand in (*arguments, getattr(getattr(value, "callee", None), "owner", None))
            )
    return isinstance(value, Array | Object)


def _may_be_circular(views: Views, value: Expression) -> bool:
    """In a loop, the narrowed type of a union may depend on the variable that is being declared."""
    types = views.declared.types
    for node in walk(value):
        if (
            isinstance(node, Var)
            and len(node.variable.definitions) > 1
            and is_union(views.get_declaration(node.variable).type)
        ):
            return True
        if isinstance(node, Member) and node.is_attribute and not types.is_final_field(node.name):
            cell = types.attributes.find_stored_field(get_type(node.owner), node.name)
            if cell and is_union(cell.type):
                return True
    return False


def is_inferred(views: Views, node: Declare) -> bool:
    if node.value is None or len(node.targets) != 1 or isinstance(node.value, Cast) or _needs_context(node.value):
        return False
    view, (target,) = views.get_view(node.value), node.targets
    variables = [item.variable for item, _ in targets_in(target)]
    parts = [view] if isinstance(target, Var) else get_part_types(view) if view.is_only("tuple", "sequence") else None
    if not parts or len(parts) != len(variables) or _may_be_circular(views, node.value):
        return False
    for variable, part in zip(variables, parts, strict=True):
        declaration = views.get_declaration(variable)
        if (
            part.is_dynamic
            or views.speller.is_any(part)
            or views.speller.describe(part) != views.speller.describe(declaration.type)
        ):
            return False
        if _may_have_literal_type(node.value) and not part.exclude("none").objects:
            is_fresh = node.keyword != "const" and isinstance(node.value, Const) and not part.may_be("bool")
            is_compared = variable in views.compared_variables or node.keyword != "const" or variable.is_global
            if is_compared and not is_fresh:
                return False
    return True
