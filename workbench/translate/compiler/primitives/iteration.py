"""Loops, comprehensions and the built-in functions on iterables."""

from workbench.translate.compiler.inference.functions import Arguments
from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    BOOL,
    COLLECTIONS,
    INT,
    SIZE,
    Type,
    create_int_type,
    join_types,
)
from workbench.translate.compiler.inference.ranges import get_range_items
from workbench.translate.compiler.primitives.arrays import has_unpacked_shape, unpack_type
from workbench.translate.compiler.primitives.registry import ANY, Operation, add_primitive, emit_rule, result_rule
from workbench.translate.compiler.tree import Array, Expression, Op, is_op

ITERABLES = (*COLLECTIONS, "str", "bytes")
_FRESH_ITERATORS = ("enumerate", "filter", "generate", "map", "range", "unpackEach", "zip")

add_primitive("len", ANY, result=SIZE)
add_primitive("all any", ANY, result=BOOL)


@result_rule("range", ANY, None, ANY, ANY)
def _infer_range(operation: Operation) -> Type:
    bounds = [create_int_type(0, 0), *operation.types] if len(operation.types) == 1 else list(operation.types)
    return operation.allocate("range", get_range_items(*[*bounds, create_int_type(1, 1)][:3]))


@result_rule("iterate delegate", ANY)
@result_rule("iter reversed", ITERABLES)
def _infer_iterator(operation: Operation) -> Type:
    return operation.allocate("iterator", get_item_type(operation.types[0]))


@result_rule("list tuple", None, ANY)
def _infer_array(operation: Operation) -> Type:
    return operation.allocate(operation.name, get_item_type(join_types(operation.types)))


@result_rule("sorted", ANY, None, ANY)
def _infer_sorted(operation: Operation) -> Type:
    items = get_item_type(operation.types[0])
    if len(operation.types) > 1:  # The key function gets the items.
        operation.program.heap.escape(items)
    return operation.allocate("list", items)


@result_rule("min max", ITERABLES)
@result_rule("next", ("iterator",), None, ANY)
def _infer_item(operation: Operation) -> Type:
    return join_types([get_item_type(operation.types[0]), *operation.types[1:]])


@result_rule("enumerate", ANY, None, ANY)
def _infer_enumerate(operation: Operation) -> Type:
    start = operation.types[1] if len(operation.types) > 1 else create_int_type(0, 0)
    index = get_range_items(start, INT, create_int_type(1, 1))
    return operation.allocate("iterator", operation.allocate_tuple(index, get_item_type(operation.types[0])))


@result_rule("zip", ANY, ANY, ...)
def _infer_zip(operation: Operation) -> Type | None:
    if is_op(operation.operands[-1], "keywords"):
        return None
    return operation.allocate("iterator", operation.allocate_tuple(*map(get_item_type, operation.types)))


@result_rule("map", ("function",), ANY)
@result_rule("collect generate", ANY, ("function",), None, ("function",))
def _infer_mapping(operation: Operation) -> Type:
    source, *callbacks = operation.types[::-1] if operation.name == "map" else operation.types
    arguments = Arguments([get_item_type(source)])
    results = [operation.program.call_value(operation.node, callback, arguments) for callback in callbacks]
    return operation.allocate("list" if operation.name == "collect" else "iterator", results[0])


@result_rule("unpackEach", ANY, ANY, None, ANY)
def _infer_unpacked_items(operation: Operation) -> Type:
    return operation.allocate("iterator", unpack_type(operation, get_item_type(operation.types[0])))


@emit_rule("iterate", ANY)
def _emit_iterable(operation: Operation) -> Expression | None:
    (items,), (items_type,) = operation.operands, operation.types
    if isinstance(items, Op) and items.name == "tupleOf":
        return Array(items.arguments)
    return items if items_type.is_only(*ARRAYS, "str", "range") or is_op(items, *_FRESH_ITERATORS) else None


@emit_rule("unpackEach", ANY, ANY)
def _emit_destructuring(operation: Operation) -> Expression | None:
    items, items_type = operation.operands[0], operation.types[0]
    if not has_unpacked_shape(operation, get_item_type(items_type)):
        return None
    return items if items_type.is_only(*ARRAYS) or is_op(items, *_FRESH_ITERATORS) else Op("iterate", [items])
