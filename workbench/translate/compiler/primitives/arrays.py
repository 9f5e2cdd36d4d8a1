"""Lists and tuples."""

from workbench.translate.compiler.inference.heap import get_item_type, get_part_types, store_items
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    NEVER,
    NONE,
    NUMBERS,
    NUMERICS,
    SIZE,
    Type,
    get_type,
    join_types,
)
from workbench.translate.compiler.primitives.numbers import INTEGRALS
from workbench.translate.compiler.primitives.registry import (
    ANY,
    TYPED_HELPERS,
    Operation,
    add_primitive,
    emit_rule,
    result_rule,
)
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Array, Call, Const, Expression, Index, Member, Op, Spread, is_op

LISTS, MUTABLE_ARRAYS = ("list",), ("list", "sequence")


def _get_constant_index(operation: Operation) -> int | None:
    """Return the index from the start, if it is a constant within a tuple of fixed length."""
    parts, index = get_part_types(operation.types[0]), operation.get_constant(1)
    return index % len(parts) if parts and type(index) is int and -len(parts) <= index < len(parts) else None


def _may_be_slice(operation: Operation, key: Type) -> bool:
    heap = operation.program.heap
    return key.may_be("slice") or (key.is_dynamic and (heap.is_in_library or bool(heap.dynamic_slices.read())))


def _copy_array(operation: Operation, array: Type, *other_items: Type) -> Type:
    items = join_types([get_item_type(array), *other_items])
    return join_types(operation.allocate(kind, items) for kind in sorted(array.kinds))


@result_rule("at", ARRAYS, ANY)
def _infer_item(operation: Operation) -> Type:
    array, key = operation.types
    if (index := _get_constant_index(operation)) is not None:
        return (get_part_types(array) or [])[index]
    return get_item_type(array) | (_copy_array(operation, array) if _may_be_slice(operation, key) else NEVER)


@emit_rule("at", ARRAYS, NUMBERS)
def _emit_part(operation: Operation) -> Expression | None:
    index = _get_constant_index(operation)
    return None if index is None else Index(operation.operands[0], Const(index))


@result_rule("sliceOf .copy", ARRAYS, ANY, ...)
@result_rule("mul", ARRAYS, INTEGRALS)
def _infer_copy(operation: Operation) -> Type:
    return _copy_array(operation, operation.types[0])


@result_rule("mul", INTEGRALS, ARRAYS)
def _infer_repetition(operation: Operation) -> Type:
    return _copy_array(operation, operation.types[1])


@result_rule("add", ARRAYS, ARRAYS)
@result_rule("iadd", ("tuple",), ARRAYS)
def _infer_concatenation(operation: Operation) -> Type:
    return _copy_array(operation, operation.types[0], get_item_type(operation.types[1]))


@result_rule("iadd", LISTS, ANY)
@result_rule(".extend", MUTABLE_ARRAYS, ANY)
def _infer_extension(operation: Operation) -> Type:
    store_items(operation.types[0], get_item_type(operation.types[1]))
    return operation.types[0] if operation.name == "iadd" else NONE


@result_rule(".append", MUTABLE_ARRAYS, ANY)
@result_rule(".insert", MUTABLE_ARRAYS, ANY, ANY)
@result_rule("setAt", MUTABLE_ARRAYS, NUMERICS, ANY)
def _infer_store(operation: Operation) -> Type:
    store_items(operation.types[0], operation.types[-1])
    return NONE


@result_rule("setAt", MUTABLE_ARRAYS, ANY, ANY)
def _infer_slice_store(operation: Operation) -> Type:
    array, key, value = operation.types
    items = get_item_type(value) if _may_be_slice(operation, key) else NEVER
    store_items(array, items | (NEVER if key.is_only("slice") else value))
    return NONE


@result_rule(".pop", MUTABLE_ARRAYS, None, ANY)
def _infer_pop(operation: Operation) -> Type:
    return get_item_type(operation.types[0])


@result_rule(".sort", MUTABLE_ARRAYS, None, ANY)
def _infer_sort(operation: Operation) -> Type:
    if len(operation.types) > 1:  # The key function gets the items.
        operation.program.heap.escape(get_item_type(operation.types[0]))
    return NONE


add_primitive("delAt .clear .remove .reverse", ARRAYS, ANY, ..., result=NONE)
add_primitive(".count .index", ARRAYS, ANY, ..., result=SIZE)
add_primitive("at", ARRAYS, NUMBERS, helper="getItem")
add_primitive("setAt", LISTS, NUMBERS, ANY, helper="setItem")
add_primitive(".insert", LISTS, NUMBERS, ANY, helper="insertItem")


@emit_rule("len", ARRAYS)
@emit_rule("len", ("bytes",))
def _emit_length(operation: Operation) -> Expression:
    return Member(operation.operands[0], "length")


@emit_rule(".append", LISTS, ANY)
def _emit_append(operation: Operation) -> Expression | None:
    return operation.call_method("push") if operation.is_statement else None


@emit_rule("sliceOf", LISTS, None, ("int", "none"), ("int", "none"))
def _emit_native_slice(operation: Operation) -> Expression | None:
    bounds = [Const(0) if operation.get_constant(1) is None else bound for bound in operation.operands[1:2]]
    bounds += operation.operands[2:] if operation.get_constant(2) is not None else []
    is_small = all(isinstance(bound, Const) or (bound.type and bound.type.is_small) for bound in bounds)
    is_small &= all(bound.is_small or bound.is_only("none") for bound in operation.types[1:])
    return Call(Member(operation.operands[0], "slice"), bounds) if is_small else None


add_primitive("sliceOf", LISTS, ("int", "float", "none"), ("int", "float", "none"), helper="sliceList")
add_primitive(".pop", LISTS, None, NUMBERS, helper="popItem")


@emit_rule("add", LISTS, LISTS)
def _emit_concatenation(operation: Operation) -> Expression:
    parts = (operand.items if isinstance(operand, Array) else [Spread(operand)] for operand in operation.operands)
    is_copied_late = any(
        isinstance(node, Call | Op) for node in walk(operation.operands[1])
    )  # It may change the first.
    is_copied_late &= not isinstance(operation.operands[0], Array)
    return operation.call_helper("concatLists") if is_copied_late else Array([item for part in parts for item in part])


@emit_rule(".extend", LISTS, ARRAYS)
@emit_rule("iadd", LISTS, ARRAYS)
def _emit_extension(operation: Operation) -> Expression | None:
    return operation.call_helper("pushItems") if operation.is_statement or operation.name == "iadd" else None


@emit_rule(".reverse", LISTS)
def _emit_reversal(operation: Operation) -> Expression | None:
    return operation.call_method("reverse") if operation.is_statement else None


@emit_rule(".copy", LISTS)
def _emit_copy(operation: Operation) -> Expression:
    return Array([Spread(operation.operands[0])])


TYPED_HELPERS.update(("concatLists", "pushItems"))
add_primitive("mul", LISTS, ("int",), helper="repeatList")
add_primitive("delAt", LISTS, ("int",), helper="deleteItem")


@emit_rule("list")
def _emit_empty_list(_: Operation) -> Expression:
    return Array([])


@emit_rule("list", ARRAYS)
def _emit_list_copy(operation: Operation) -> Expression:
    (items,) = operation.operands
    is_mapped = (
        isinstance(items, Call)
        and isinstance(items.callee, Member)
        and not items.callee.is_attribute
        and items.callee.name in ("filter", "map")
    )
    is_new = is_mapped or (isinstance(items, Array) and get_type(items).is_only("list"))
    return items if is_new or is_op(items, "collect", "sorted") else Array([Spread(items)])


@emit_rule("isIn", ANY, ARRAYS)
def _emit_membership(operation: Operation) -> Expression | None:
    (item, array), (item_type, array_type) = operation.operands, operation.types
    items_type = get_item_type(array_type)
    is_text = items_type.is_only("str") and (
        item_type.is_only("str", "none") or (item_type.is_dynamic and operation.program.facts.has_only_plain_values)
    )
    if isinstance(array, Op) and array.name == "tupleOf":
        array = Array(array.arguments)
        array.type = array_type
    is_literal = isinstance(array, Array) and all(isinstance(member, Const) for member in array.items)
    is_native = is_text or (items_type.is_only("int") and item_type.is_only("int"))
    can_reorder = is_literal or operation.can_reorder_operands()
    return Call(Member(array, "includes"), [item]) if is_native and can_reorder else None


@result_rule("unpack", ANY, ANY, None, ANY)
def _infer_unpacking(operation: Operation) -> Type:
    return unpack_type(operation, operation.types[0])


def unpack_type(operation: Operation, value: Type) -> Type:
    """Return the fixed-length array that `unpack` makes of `value`, by the count and star in `operation`."""
    count, star = operation.get_constant(1), operation.get_constant(2)
    assert isinstance(count, int)
    parts = [NEVER] * count
    for member in value.split():
        own_parts = get_part_types(member)
        if own_parts is None or star is not ...:
            own_parts = [get_item_type(member)] * count
        if len(own_parts) == count:
            parts = [left | right for left, right in zip(parts, own_parts, strict=True)]
    if isinstance(star, int):
        parts[star] = operation.allocate("list", parts[star])
    return operation.allocate_tuple(*parts)


def has_part_count(value: Type, count: object) -> bool:
    parts = get_part_types(value) if value.is_only(*ARRAYS) else None
    return parts is not None and len(parts) == count


def has_unpacked_shape(operation: Operation, value: Type) -> bool:
    return len(operation.operands) == 2 and has_part_count(value, operation.get_constant(1))


@emit_rule("unpack", ARRAYS, ANY)
def _emit_destructuring(operation: Operation) -> Expression | None:
    return operation.operands[0] if has_unpacked_shape(operation, operation.types[0]) else None
