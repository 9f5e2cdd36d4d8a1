"""The generated methods of a typed port's dataclasses, without the object model."""

from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.heap import Collection
from workbench.translate.compiler.inference.lattice import STR, HeapObject, Type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.linking.layers import is_in_base_layer
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import (
    Array,
    ClassDef,
    ClassMember,
    Const,
    Expression,
    Function,
    GeneratedMethod,
    LibraryRef,
    Member,
    Node,
    Op,
    PlainClass,
    Return,
    Runtime,
    Template,
    Var,
    copy_path,
    with_type,
)

# Only generic helpers use these.
_PROTOCOL_MEMBERS = ("__delattr__", "__hash__", "__match_args__", "__setattr__", "__slots__")


def _may_reach(types: ProgramTypes, values: list[Type], cls: Class) -> bool:
    """Return whether the `repr` of one of `values` may show an instance of `cls`."""
    pending, visited = list(values), set[HeapObject]()
    while pending:
        value = pending.pop()
        if value.is_open or value.may_be("function", "callable", "iterator", "iterable"):
            return True
        for item in value.objects - visited:
            visited.add(item)
            if isinstance(item, Collection):
                pending += (cell.type for cell in item.list_cells())
            elif isinstance(item, Instance):
                methods = types.classes.list_members(item.cls, "__repr__")
                if cls in item.cls.family or not all(method.is_generated for method in methods):
                    return True
                pending += (cell.type for cell in types.classes.list_fields(item.cls))
    return False


def _format_fields(types: ProgramTypes, cls: Class, receiver: Var, names: list[str]) -> Expression | None:
    """Return a template for `repr`, if no field can lead back to the instance."""
    field_types = [types.classes.get_field(cls, name).type for name in names]
    if (
        cls.subclasses
        or _may_reach(types, field_types, cls)
        or not all(types.access.is_plain_field(cls, name) for name in names)
    ):
        return None
    pieces: list[Expression] = []
    for name, field_type in zip(names, field_types, strict=True):
        owner = copy_path(receiver, types.classes.get_instance_type(cls))
        assert owner
        field = with_type(Member(owner, name, is_attribute=True, is_field=True), field_type)
        pieces += [
            Const(f"{', ' if pieces else f'{cls.node.qualified_name}('}{name}="),
            with_type(Op("repr", [field]), STR),
        ]
    return with_type(Template([*pieces, Const(")")]), STR) if pieces else None


def expand_representations(types: ProgramTypes) -> None:
    for cls in types.classes.instances:
        is_subclassed = f"{cls.module.name}:{cls.node.qualified_name}" in types.facts.tested.subclassed
        match cls.function("__repr__", "method"):
            case Function(body=[Return(Op("formatDataclass", [Var() as receiver, Array(names)])) as statement]) if (
                not is_subclassed
            ):
                texts = [str(name.value) for name in names if isinstance(name, Const)]
                statement.value = _format_fields(types, cls, receiver, texts) or statement.value


def _is_protocol_member(node: Node) -> bool:
    is_generated = isinstance(node, ClassMember) and (node.kind == "field" or isinstance(node.origin, GeneratedMethod))
    return is_generated and getattr(node, "name", "") in _PROTOCOL_MEMBERS


def drop_protocol_members(types: ProgramTypes) -> None:
    """Remove what only the object model would use, if nothing else links that and the tests do not ask."""
    facts, scripts = types.facts, types.facts.program.scripts
    tested = facts.tested
    is_tested = tested.needs_runtime or any(
        key.endswith(_PROTOCOL_MEMBERS) for key in (*tested.samples, *tested.attribute_names)
    )
    if is_tested or any(
        cls.node.name in tested.stored_values for cls in facts.hierarchy if cls.is_frozen or "__slots__" in cls.members
    ):
        return
    nodes: list[Node] = [statement for module in facts.modules for statement in module.body]
    for node in nodes:
        if isinstance(node, ClassDef) and node.string_members:
            continue
        nodes += (child for child in children(node) if not _is_protocol_member(child))
        piece = scripts.export(scripts.runtime, node.name) if isinstance(node, Op | Runtime) else None
        is_generic = isinstance(node, Op | Runtime) and not (piece and is_in_base_layer(piece.script))
        if is_generic or isinstance(node, ClassDef | LibraryRef) or (isinstance(node, PlainClass) and node.is_declared):
            return
    for cls in (node for node in nodes if isinstance(node, PlainClass)):
        cls.members = [member for member in cls.members if not _is_protocol_member(member)]
