"""Ints and floats."""

from dataclasses import replace

from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import (
    COLLECTIONS,
    FLOAT,
    INT,
    NEVER,
    NUMBER,
    NUMBERS,
    NUMERICS,
    Type,
    create_int_type,
    get_type,
    join_types,
)
from workbench.translate.compiler.inference.ranges import get_arithmetic_range, needs_position_check
from workbench.translate.compiler.lower.expressions import OPERATORS
from workbench.translate.compiler.primitives.logic import COMPARISONS
from workbench.translate.compiler.primitives.registry import (
    ANY,
    TYPED_HELPERS,
    Operation,
    add_primitive,
    emit_rule,
    result_rule,
)
from workbench.translate.compiler.tree import Binary, Builtin, Call, Const, Expression, Member, Op, Unary

# Each operator's `Op`, in place or not, with that of the plain operator.
ARITHMETIC = {f"{prefix}{name}": name for name in OPERATORS.values() for prefix in ("", "i") if name != "matMul"}
INTS, INTEGRALS = ("int",), ("int", "bool")
_OPERATIONS = " ".join(ARITHMETIC)
_MAX_WORD = 2**31 - 1
TYPED_HELPERS.update(("checkPosition", "divideFloats", "toFloat"))


def _list_int_types(operation: Operation) -> list[Type]:
    """Only a typed port throws for a position that is too great."""
    facts = operation.program.facts
    return [operand if facts.is_typed else replace(operand, is_position=False) for operand in operation.types]


@result_rule(_OPERATIONS, INTEGRALS, INTEGRALS)
def _infer_int_arithmetic(operation: Operation) -> Type:
    return get_arithmetic_range(ARITHMETIC[operation.name], *_list_int_types(operation))


@result_rule(_OPERATIONS, NUMERICS, NUMERICS)
def _infer_arithmetic(operation: Operation) -> Type | None:
    name, (left, right) = ARITHMETIC[operation.name], operation.types
    if name == "pow" and not right.is_only(*INTEGRALS):
        return None  # The result may be complex.
    if not left.is_only("float") and not right.is_only("float"):
        return None
    return NEVER if name.startswith(("bit", "shift")) else FLOAT


@emit_rule(_OPERATIONS, INTS, INTS)
def _emit_native_arithmetic(operation: Operation) -> Expression | None:
    name, (left, right) = ARITHMETIC[operation.name], _list_int_types(operation)
    result = get_arithmetic_range(name, left, right)
    if not (left.is_small and right.is_small and result.is_small):
        return None
    operator = {"add": "+", "sub": "-"}.get(name)
    if operator and result.has_headroom and needs_position_check(name, left, right):
        total = Binary(operator, *operation.operands)
        match total.left:  # Three terms are still exact whenever their sum is within the bound.
            case Op("checkPosition", [Binary(_, first) as inner]) if not isinstance(first, Binary):
                total.left = inner
        total.type = result
        return Op("checkPosition", [total])
    if name == "mul" and (min(left.low, right.low) >= 0 or max(left.low, right.low) > 0):
        operator = "*"  # Zero times a negative number would be -0, which is a float.
    elif name == "floorDiv" and right.low > 0:
        quotient = Binary("/", *operation.operands)
        quotient.type = FLOAT
        return Call(Member(Builtin("Math"), "floor"), [quotient])
    elif name == "mod" and left.low >= 0 and right.low > 0:
        operator = "%"
    elif name == "pow" and operation.get_constant(0) in (2, 10) and isinstance(operation.operands[1], Const):
        operator = "**" if result.high < 10**15 else None
    elif result.low >= 0 and result.high <= _MAX_WORD:
        is_shiftable = left.low >= 0 and right.low >= 0 and right.high < 31
        shifts = {"shiftLeft": "<<", "shiftRight": ">>"} if is_shiftable else {}
        operator = {"bitAnd": "&", "bitOr": "|", "bitXor": "^", **shifts}.get(name, operator)
    return Binary(operator, *operation.operands) if operator else None


@emit_rule(
    " ".join(f"{prefix}{name}" for name in ("add", "sub", "mul", "div") for prefix in ("", "i")), NUMBERS, NUMBERS
)
def _emit_float_arithmetic(operation: Operation) -> Expression | None:
    """The result is bare, which specialise/floats.py allows for. JavaScript's operators unbox their operands."""
    name, divisor = ARITHMETIC[operation.name], operation.operands[1]
    is_float = any(operand.is_only("float") for operand in operation.types)
    is_float |= name == "div" and all(operand.is_small for operand in operation.types)
    if not (is_float and operation.program.facts.is_typed):
        return None
    left, right = map(_convert_to_double, operation.operands)
    constant = divisor.arguments[0] if isinstance(divisor, Op) and divisor.name == "toFloat" else divisor
    if name == "div" and not (isinstance(constant, Const) and constant.value):
        return (
            Op("divideFloats", [left, right]) if any(operand.is_only("float") for operand in operation.types) else None
        )
    return Binary({"add": "+", "sub": "-", "mul": "*", "div": "/"}[name], left, right)


def _convert_to_double(operand: Expression) -> Expression:
    """An int may be a BigInt."""
    if get_type(operand).is_only("float") or get_type(operand).is_small:
        return operand
    converted = Call(Builtin("Number"), [operand])
    converted.type = FLOAT
    return converted


@emit_rule("neg abs", ("float",))
def _emit_float_sign_change(operation: Operation) -> Expression | None:
    (operand,) = operation.operands
    if not operation.program.facts.is_typed:
        return None
    return Unary("-", operand) if operation.name == "neg" else Call(Member(Builtin("Math"), "abs"), [operand])


@emit_rule("float", NUMBERS)
def _emit_conversion_to_float(operation: Operation) -> Expression | None:
    (operand,) = operation.operands
    if isinstance(operand, Const) or not operation.program.facts.is_typed:
        is_literal = isinstance(operand, Const) and isinstance(operand.value, float)
        return Op("toFloat", [operand]) if is_literal and operation.program.facts.is_typed else None
    return _convert_to_double(operand) if get_type(operand).is_only("float") else Call(Builtin("Number"), [operand])


_INT_HELPERS = {
    "add": "addInts",
    "sub": "subtractInts",
    "mul": "multiplyInts",
    "floorDiv": "floorDivideInts",
    "mod": "moduloInts",
    "shiftLeft": "shiftIntLeft",
    "shiftRight": "shiftIntRight",
    "bitAnd": "andInts",
    "bitOr": "orInts",
    "bitXor": "xorInts",
}
_NUMBER_HELPERS = {
    "add": "addNumbers",
    "sub": "subtractNumbers",
    "mul": "multiplyNumbers",
    "div": "divideNumbers",
    "floorDiv": "floorDivideNumbers",
    "mod": "moduloNumbers",
}
for _kinds, _helpers in ((INTS, _INT_HELPERS), (NUMBERS, _NUMBER_HELPERS)):
    for _name, _helper in _helpers.items():
        add_primitive(f"{_name} i{_name}", _kinds, _kinds, helper=_helper)


@emit_rule("lt le gt ge", NUMBERS, NUMBERS)
def _emit_comparison(operation: Operation) -> Expression:
    return Binary(COMPARISONS[operation.name], *operation.operands)


@result_rule("neg abs", NUMERICS)
def _infer_sign_change(operation: Operation) -> Type:
    (operand,) = operation.types
    if not operand.may_be(*INTEGRALS):
        return FLOAT
    bounds = (-operand.high, -operand.low) if operation.name == "neg" else (0, max(-operand.low, operand.high))
    return create_int_type(*bounds) | operand.select("float")


@emit_rule("neg", INTS)
def _emit_negation(operation: Operation) -> Expression | None:
    """A unary minus would give -0, which is a float."""
    return Binary("-", Const(0), operation.operands[0]) if operation.types[0].is_small else None


@emit_rule("abs", INTS)
def _emit_absolute(operation: Operation) -> Expression | None:
    return Call(Member(Builtin("Math"), "abs"), list(operation.operands)) if operation.types[0].is_small else None


add_primitive("neg", NUMBERS, helper="negateNumber")
add_primitive("invert", INTEGRALS, result=INT)
add_primitive("round", NUMERICS, result=INT)
add_primitive("round", NUMERICS, INTEGRALS, result=NUMBER)
add_primitive("int hash id", ANY, ..., result=INT)
add_primitive("float", ANY, ..., result=FLOAT)
add_primitive(".bit_length .bit_count", INTEGRALS, result=create_int_type(0, 2**30))


@result_rule("divmod", INTEGRALS, INTEGRALS)
def _infer_divmod(operation: Operation) -> Type:
    return operation.allocate_tuple(*(get_arithmetic_range(name, *operation.types) for name in ("floorDiv", "mod")))


@emit_rule("int", INTS)
def _emit_int(operation: Operation) -> Expression | None:
    return operation.operands[0] if operation.types[0].is_small else None


@emit_rule("float", ("float",))
def _emit_float(operation: Operation) -> Expression | None:
    return None if isinstance(operation.operands[0], Const) else operation.operands[0]


@result_rule("min max", INTS, INTS, INTS, ...)
def _infer_int_extreme(operation: Operation) -> Type:
    choose = min if operation.name == "min" else max
    bounds = (choose(getattr(item, bound) for item in operation.types) for bound in ("low", "high"))
    return replace(create_int_type(*bounds), is_position=any(item.is_position for item in operation.types))


@result_rule("min max", ANY, ANY, ANY, ...)
def _infer_extreme(operation: Operation) -> Type | None:
    return None if any(operand.is_open for operand in operation.types) else join_types(operation.types)


@emit_rule("min max", INTS, INTS, INTS, ...)
def _emit_extreme(operation: Operation) -> Expression | None:
    is_small = all(operand.is_small for operand in operation.types)
    return Call(Member(Builtin("Math"), operation.name), list(operation.operands)) if is_small else None


@result_rule("sum", COLLECTIONS, None, NUMERICS)
def _infer_sum(operation: Operation) -> Type | None:
    terms = join_types([get_item_type(operation.types[0]), *operation.types[1:]])
    if terms and not terms.is_only(*NUMERICS):
        return None
    return INT if not terms or terms.is_small else NUMBER  # A caller's "ints" may add up to a whole float.
