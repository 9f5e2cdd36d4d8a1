"""Truth, identity, equality and class tests."""

from functools import reduce

from workbench.translate.compiler.inference.lattice import ARRAYS, BOOL, FLOAT, NUMBERS, Type, get_type
from workbench.translate.compiler.inference.narrowing import (
    has_native_truth,
    is_always_true,
    list_class_tests,
    supports_instanceof,
)
from workbench.translate.compiler.primitives.registry import ANY, Operation, add_primitive, emit_rule, result_rule
from workbench.translate.compiler.specialise.hierarchy import is_exception
from workbench.translate.compiler.tree import (
    Binary,
    Builtin,
    Call,
    Const,
    Expression,
    Member,
    Op,
    Runtime,
    Unary,
    copy_path,
    is_path,
    negated,
)

COMPARISONS = {"eq": "===", "ne": "!==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ENGINE_ERRORS = (
    "AttributeError",
    "BaseException",
    "Exception",
    "MemoryError",
    "NameError",
    "RecursionError",
    "RuntimeError",
    "TypeError",
)

add_primitive("bool callable hasattr is isIn isinstance isMain isSequence issubclass matches", ANY, ..., result=BOOL)
add_primitive(" ".join(COMPARISONS), ANY, ANY, result=BOOL)


@result_rule("ifTrue", ANY)
def _infer_true_value(operation: Operation) -> Type:
    return operation.types[0].exclude("none")


def _emit_truth(value: Expression, value_type: Type) -> Expression | None:
    if value_type.is_only("bool"):
        return value
    if value_type.is_only("int") or value_type.is_only("str"):
        return Binary("!==", value, Const(0 if value_type.is_only("int") else ""))
    if value_type.is_only(*ARRAYS) or value_type.is_only("bytes"):
        return Binary(">", Member(value, "length"), Const(0))
    if value_type.is_only("dict", "set", "frozenset"):
        return Binary(">", Member(value, "size"), Const(0))
    present_type = value_type.exclude("none")
    if value_type.may_be("none") and is_always_true(present_type):
        return Binary("!==", value, Const(None))
    if has_native_truth(value_type):
        return Unary("!", Unary("!", value))
    if value_type.may_be("none") and not value_type.is_open and (again := copy_path(value, present_type)):
        rest = _emit_truth(again, present_type) or Op("bool", [again])
        return Binary("&&", Binary("!==", value, Const(None)), rest)
    return None


@emit_rule("bool", ANY)
def _emit_bool(operation: Operation) -> Expression | None:
    return _emit_truth(operation.operands[0], operation.types[0])


@emit_rule("is", ANY, ANY)
def _emit_identity(operation: Operation) -> Expression | None:
    unique_kinds = ("function", "class", "instance", "list", "dict", "set", "none")
    is_unique = any(operand.is_only(*unique_kinds) for operand in operation.types)
    is_unique |= all(operand.is_only("bool", "none") for operand in operation.types)
    is_unique |= any(map(operation.program.facts.hierarchy.named, operation.operands))
    return Binary("===", *operation.operands) if is_unique else None


def _unbox(operand: Expression) -> Expression:
    match operand:
        case Op("toFloat", [Const() as constant]):
            return constant
    if (
        get_type(operand).is_small
        or isinstance(operand, Const)
        or getattr(operand, "operator", "") in ("+", "-", "*", "/")
    ):
        return operand
    unboxed = Call(Builtin("Number"), [operand])
    unboxed.type = FLOAT
    return unboxed


@emit_rule("eq ne", ANY, ANY)
def _emit_equality(operation: Operation) -> Expression | None:
    left, right = operation.types
    is_native = any(
        left.is_only(kind, "str", "none") and right.is_only(kind, "str", "none") for kind in ("int", "bool")
    )
    for first, second in ((left, right), (right, left)):
        has_default_equality = not second.is_open and not second.may_be("instance", "NotImplemented")
        is_native |= first.is_only("str", "none") and (
            has_default_equality or operation.program.facts.has_only_plain_values
        )
    if is_native:
        return Binary(COMPARISONS[operation.name], *operation.operands)
    if left.is_only(*NUMBERS) and right.is_only(*NUMBERS):
        is_exact = left.is_small or right.is_small or (left | right).is_only("float")
        if is_exact and operation.program.facts.is_typed:
            return Binary(COMPARISONS[operation.name], *map(_unbox, operation.operands))
        test = operation.call_helper("numbersEqual")
        return test if operation.name == "eq" else negated(test)
    return None


@emit_rule("isSequence", ARRAYS)
def _emit_sequence_test(operation: Operation) -> Expression | None:
    return Const(True) if is_path(operation.operands[0]) else None


@emit_rule("matches", ANY, ANY)
def _emit_exception_test(operation: Operation) -> Expression | None:
    """The run time is needed for a class that an error of JavaScript's own may stand for, or that is a second base."""
    (error, handled), facts = operation.operands, operation.program.facts
    if cls := facts.hierarchy.named(handled):
        is_plain = cls.is_exception and not cls.is_decorated and supports_instanceof(cls)
    else:
        is_plain = isinstance(handled, Runtime) and is_exception(handled.name) and handled.name not in _ENGINE_ERRORS
        is_plain &= facts.has_only_linear_exceptions
    return Binary("instanceof", error, handled) if is_plain and facts.is_typed and not facts.tested.subclassed else None


@emit_rule("isinstance", ANY, ANY)
def _emit_class_test(operation: Operation) -> Expression | None:
    value, classes = operation.operands
    tests: list[Expression] = []
    for test in list_class_tests(operation.program, operation.types[0], classes, is_repeatable=is_path(value)):
        subject = copy_path(value, operation.types[0]) if tests else value
        assert subject
        if test.kind in ("str", "bool"):
            tests.append(Binary("===", Unary("typeof", subject), Const("string" if test.kind == "str" else "boolean")))
        elif test.kind == "list":
            tests.append(Call(Member(Builtin("Array"), "isArray"), [subject]))
        else:
            tests.append(Binary("instanceof", subject, test.node if test.cls else Builtin("Map")))
    return reduce(lambda left, right: Binary("||", left, right), tests) if tests else None
