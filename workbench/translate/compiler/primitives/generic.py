"""Operations on any value, and what is known of a result when one operand is dynamic."""

from dataclasses import replace

from workbench.translate.compiler.inference.classes import ClassValue
from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    COLLECTIONS,
    DYNAMIC,
    FLOAT,
    INT,
    NEVER,
    NONE,
    NUMBER,
    NUMERICS,
    SCALARS,
    SLICE,
    STR,
    Type,
)
from workbench.translate.compiler.inference.ranges import get_arithmetic_range
from workbench.translate.compiler.primitives.instances import infer_special_result
from workbench.translate.compiler.primitives.numbers import ARITHMETIC
from workbench.translate.compiler.primitives.registry import (
    ANY,
    Operation,
    add_primitive,
    emit_rule,
    result_rule,
    select_primitive,
)
from workbench.translate.compiler.tree import Call, Expression

_OPERATIONS = " ".join(ARITHMETIC)
_IMMUTABLE = ("int", "bool", "float", "str", "tuple", "bytes")

add_primitive("slice", ANY, ..., result=SLICE)
add_primitive("print", SCALARS, ..., result=NONE)
# These raise TypeError.
add_primitive("at delAt setAt sliceOf", ("none", *NUMERICS), ANY, ..., result=NEVER)
add_primitive(_OPERATIONS, ("none",), SCALARS, result=NEVER)
add_primitive(_OPERATIONS, SCALARS, ("none",), result=NEVER)
add_primitive("add iadd", ("str",), (*NUMERICS, *ARRAYS, "bytes"), result=NEVER)
add_primitive("add iadd", (*NUMERICS, "bytes"), ("str", *ARRAYS), result=NEVER)
add_primitive("add", ARRAYS, SCALARS, result=NEVER)
add_primitive("mul imul", (*ARRAYS, "str"), ("float",), result=NEVER)
add_primitive("mul imul", ("float",), (*ARRAYS, "str"), result=NEVER)


@result_rule("at delAt setAt", ("dynamic", "instance", "class"), ANY, None, ANY)
def _infer_dynamic_subscript(operation: Operation) -> Type | None:
    """A slice goes no further than the special method, which expects one."""
    owner, key, *value = operation.types
    if operation.name == "at" and owner.is_only("instance") and (item := infer_special_result(operation)) is not None:
        return item
    if owner.is_only("class") and all(value.cls.enum_members for value in owner.get_objects(ClassValue)):
        return get_item_type(owner)
    operation.program.heap.escape(owner, key.exclude("slice"), *value)
    return DYNAMIC


@result_rule("asResult plain", ANY)
@result_rule("bound boundGlobal", ANY, ANY)
def _infer_same_value(operation: Operation) -> Type:
    return operation.types[0]


@result_rule(_OPERATIONS, ("dynamic",), ANY)
@result_rule(_OPERATIONS, ANY, ("dynamic",))
def _infer_with_plain_values(operation: Operation) -> Type | None:
    """If no class has operators, then one operand decides, since any other kind of partner raises an error."""
    facts, name, (left, right) = operation.program.facts, ARITHMETIC[operation.name], operation.types
    if not facts.has_only_plain_values or (
        operation.name == "iadd" and left.is_dynamic and not right.is_only(*NUMERICS)
    ):
        return None  # A list takes in any iterable.
    known = right if left.is_dynamic else left
    if name in ("add", "mul") and known.is_only("str"):
        return STR
    if name in ("add", "mul") and (known.is_only("list") or known.is_only("tuple")) and operation.name == name:
        return operation.allocate(next(iter(known.kinds)), get_item_type(known) | (DYNAMIC if name == "add" else NEVER))
    if name in ("shiftLeft", "shiftRight"):
        return INT
    if name.startswith("bit") and known.is_only("int"):
        return get_arithmetic_range(name, known, INT)
    if facts.may_be_complex or known.may_be(*COLLECTIONS):
        return NUMBER if name == "floorDiv" else None
    if name == "div":
        return FLOAT
    return NUMBER if name in ("floorDiv", "pow") or (name in ("add", "sub") and known.is_only(*NUMERICS)) else None


@emit_rule(" ".join(name for name, plain in ARITHMETIC.items() if name != plain), ANY, ANY)
def _emit_new_value(operation: Operation) -> Expression | None:
    """`left += right` is `left + right` where it is sure to make a new value."""
    left, right = operation.types
    is_number = operation.program.facts.has_only_plain_values and right.is_only(*NUMERICS) and operation.name != "imul"
    if not left.is_only(*_IMMUTABLE) and not is_number:
        return None
    plain = replace(operation, name=ARITHMETIC[operation.name])
    return select_primitive(plain) or plain.call_helper(plain.name)


@emit_rule("exception", ANY)
def _emit_new_exception(operation: Operation) -> Expression | None:
    (error,) = operation.operands
    return error if isinstance(error, Call) and error.is_new else None


@emit_rule("asResult", (*_IMMUTABLE, "none", "list", "dict", "set"))
def _emit_plain_result(operation: Operation) -> Expression:
    return operation.operands[0]
