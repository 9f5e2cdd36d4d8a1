"""`bytearray` and `memoryview`, and the collections of the `collections` module."""

from workbench.translate.compiler.inference.functions import Arguments
from workbench.translate.compiler.inference.heap import get_item_type, store_items
from workbench.translate.compiler.inference.lattice import (
    BINARIES,
    BYTE,
    BYTEARRAY,
    BYTES,
    INT,
    MEMORYVIEW,
    NEVER,
    NONE,
    SIZE,
    STR,
    Type,
    create_type,
)
from workbench.translate.compiler.primitives.numbers import INTEGRALS
from workbench.translate.compiler.primitives.registry import ANY, Operation, add_primitive, result_rule
from workbench.translate.compiler.tree import Runtime

BYTEARRAYS, MEMORYVIEWS, DEQUES = ("bytearray",), ("memoryview",), ("deque",)

add_primitive("bytearray", ANY, ..., result=BYTEARRAY)
add_primitive("memoryview", BINARIES, result=MEMORYVIEW)
add_primitive("bytes", BINARIES, result=BYTES)
add_primitive("bytes", ("list", "tuple", "int", "str"), ANY, ..., result=BYTES)
add_primitive("at", BINARIES, INTEGRALS, result=BYTE)
add_primitive(".decode .hex", BINARIES, ANY, ..., result=STR)
add_primitive(".tobytes", MEMORYVIEWS, result=BYTES)
add_primitive("sliceOf", MEMORYVIEWS, ANY, ..., result=MEMORYVIEW)
add_primitive("add iadd", ("bytes",), BINARIES, result=BYTES)
add_primitive("add iadd", BYTEARRAYS, BINARIES, result=BYTEARRAY)
add_primitive("sliceOf .copy .lower .lstrip .rstrip .strip .upper", BYTEARRAYS, ANY, ..., result=BYTEARRAY)
add_primitive("delAt setAt .append .clear .extend .insert .reverse", BYTEARRAYS, ANY, ..., result=NONE)
add_primitive("delAt .clear .remove .reverse .rotate", DEQUES, ANY, ..., result=NONE)
add_primitive(".count .index", DEQUES, ANY, ..., result=SIZE)


@result_rule("collections.deque", None, ANY, ("int", "none"))
def _infer_deque(operation: Operation) -> Type:
    return operation.allocate("deque", get_item_type(operation.types[0]) if operation.types else NEVER)


@result_rule("at .pop .popleft", DEQUES, None, INTEGRALS)
def _infer_deque_item(operation: Operation) -> Type:
    return get_item_type(operation.types[0])


@result_rule(".append .appendleft .extend .extendleft", DEQUES, ANY)
def _infer_deque_store(operation: Operation) -> Type:
    target, added = operation.types
    store_items(target, added if "append" in operation.name else get_item_type(added))
    return NONE


@result_rule("collections.OrderedDict")
def _infer_ordered_dict(operation: Operation) -> Type:
    return operation.allocate("mapping")


@result_rule("collections.defaultdict", ANY)
def _infer_default_dict(operation: Operation) -> Type | None:
    """Reading an item may add its key, which the rule for `at` on a mapping takes into account."""
    (factory,), (factory_type,) = operation.operands, operation.types
    name = factory.name if isinstance(factory, Runtime) else None
    if name in ("dict", "list", "set"):
        default = operation.allocate(name)
    elif name in ("float", "int", "str"):
        default = INT if name == "int" else create_type(name)
    elif factory_type.is_only("function"):
        default = operation.program.call_value(operation.node, factory_type, Arguments([]))
    else:
        return None
    operation.program.default_dicts.add(mapping := operation.allocate("mapping", values=default))
    return mapping
