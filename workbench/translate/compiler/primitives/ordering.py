"""Sorting, extremes and sums."""

from workbench.translate.compiler.inference.functions import Arguments, FunctionValue
from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import ARRAYS, NUMBERS, Type, join_types
from workbench.translate.compiler.primitives.registry import ANY, TYPED_HELPERS, Operation, emit_rule, result_rule
from workbench.translate.compiler.tree import Expression, Op

_HELPERS = {"sorted": "sortBy", "min": "minBy", "max": "maxBy"}
_KEYED_OPERATIONS = "sortedByKey minByKey maxByKey"
TYPED_HELPERS.update((*_HELPERS.values(), "minNumber", "maxNumber", "sumInts"))


@result_rule(_KEYED_OPERATIONS, ANY, ("function",), None, ANY)
def _infer_keyed_result(operation: Operation) -> Type:
    items = get_item_type(operation.types[0])
    keys = operation.program.call_value(operation.node, operation.types[1], Arguments([items]))
    operation.program.heap.escape(keys)  # Their special methods compare them.
    return operation.allocate("list", items) if operation.name == "sortedByKey" else items


@result_rule("sortedByKey", ANY, ANY, None, ANY)
def _infer_sorted_by_unknown_key(operation: Operation) -> Type:
    items = get_item_type(operation.types[0])
    operation.program.heap.escape(items, *operation.types[1:])
    return operation.allocate("list", items)


def _get_key_type(operation: Operation) -> Type | None:
    """Return the type of the keys, if JavaScript can call the key function with one argument."""
    if len(operation.types) == 1:
        return get_item_type(operation.types[0])
    signatures = [value.signature for value in operation.types[1].get_objects(FunctionValue)]
    is_direct = all(signature.function.is_arrow and len(signature.parameters) == 1 for signature in signatures)
    return join_types(signature.result.type for signature in signatures) if is_direct else None


@emit_rule(" ".join(_HELPERS), (*ARRAYS, "str"))
@emit_rule(_KEYED_OPERATIONS, (*ARRAYS, "str"), ("function",), None, ("bool",))
def _emit_native_ordering(operation: Operation) -> Expression | None:
    name, keys = operation.name.removesuffix("ByKey"), _get_key_type(operation)
    numbers = ("int",) if name == "sorted" else NUMBERS  # The order of a sort with NaN depends on its algorithm.
    is_native = keys and (keys.is_only(*numbers) or keys.is_only("str"))
    return operation.call_helper(_HELPERS[name]) if is_native else None


@emit_rule("min max", NUMBERS, NUMBERS)
def _emit_extreme_of_two(operation: Operation) -> Expression:
    return operation.call_helper(f"{operation.name}Number")


@emit_rule("sum", ARRAYS)
def _emit_int_sum(operation: Operation) -> Expression | None:
    return Op("sumInts", list(operation.operands)) if get_item_type(operation.types[0]).is_only("int") else None
