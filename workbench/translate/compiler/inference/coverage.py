"""Which share of SOURCE has types, and what keeps the rest dynamic."""

from collections import Counter
from collections.abc import Iterator

from workbench.translate.compiler.inference.causes import Cause, describe_node
from workbench.translate.compiler.inference.classes import find_open_reason
from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.results import DynamicCause, TypeCoverage
from workbench.translate.compiler.specialise.hierarchy import receiver_of
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import ClassDef, Function, GeneratedMethod, Node, Parameter, Var


def _explain(types: ProgramTypes, cause: Cause) -> str:
    node = cause.node
    if isinstance(node, Parameter):
        if node.is_annotated:
            return "its annotation names a type that the port does not have. Name a built-in type or a class of SOURCE"
        return "callers may pass anything, and neither an annotation nor a test says what. Annotate it"
    if isinstance(node, ClassDef) and (cls := types.facts.hierarchy.of.get(node)):
        return find_open_reason(cls) or "a class that inheritance connects to it is dynamic"
    remedy = "" if types.facts.tested.samples else ", and give the tests"
    if cause.is_escape:
        return f"it lets dynamic code call a function or change a collection. Annotate that one{remedy}"
    return f"its result has no known type. Annotate the variable, field or result that gets it{remedy}"


def _list_causes(types: ProgramTypes, reads: list[Var]) -> Iterator[DynamicCause]:
    receivers = {
        receiver_of(member.value): Cause(cls.module, cls.node.origin.lineno, cls.node)
        for cls in types.facts.hierarchy
        if cls.module.is_source and find_open_reason(cls)
        for member in cls.definitions
        if isinstance(member.value, Function) and member.kind != "static"
    }
    for cause, count in Counter(receivers.get(node.variable, get_type(node).cause) for node in reads).items():
        if cause:
            yield DynamicCause(
                str(cause.module.file.path), cause.line, describe_node(cause.node), _explain(types, cause), count
            )


def _is_variable_read(node: Node) -> bool:
    is_target = isinstance(node, Var) and any(
        getattr(item.node, "target", None) is node for item in node.reaching or ()
    )
    return isinstance(node, Var) and not node.variable.is_temporary and not is_target


def measure_coverage(types: ProgramTypes) -> TypeCoverage:
    """The share is that of the reads of variables, other than of functions and classes by their names."""
    sources = types.facts.program.sources
    nodes = (
        node for module in sources for node in walk(*module.body) if isinstance(node, Var) and _is_variable_read(node)
    )
    reads = [
        node
        for node in nodes
        if node.variable.module.is_source
        and not (node.variable.owner and isinstance(node.variable.owner.origin, GeneratedMethod))
        and node.type
        and not isinstance(node.variable.constant, Function)
        and not types.facts.hierarchy.named(node)
    ]
    dynamic_reads = [node for node in reads if get_type(node).is_dynamic]
    causes = _list_causes(types, dynamic_reads) if types.facts.is_typed else ()
    return TypeCoverage(
        1 - len(dynamic_reads) / max(len(reads), 1),
        tuple(sorted(causes, key=lambda cause: (-cause.read_count, cause.file, cause.line))),
        tuple(sorted(types.facts.tested.failed_guards)),
        types.facts.dynamic_reason,
        any(view.is_trusted for view in types.heap.list_objects() if isinstance(view, View))
        or any(
            cell.guard and cell.guard.is_trusted
            for cls in types.classes.list_root_classes()
            for cell in types.classes.list_fields(cls)
        ),
    )
