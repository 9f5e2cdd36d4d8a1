"""Strings and bytes."""

from workbench.translate.compiler.inference.heap import get_item_type, get_value_type
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    BOOL,
    BYTE,
    BYTES,
    NUMBERS,
    POSITION,
    SCALARS,
    SIZE,
    STR,
    Type,
    create_int_type,
)
from workbench.translate.compiler.primitives.logic import COMPARISONS
from workbench.translate.compiler.primitives.numbers import INTEGRALS, INTS
from workbench.translate.compiler.primitives.registry import (
    ANY,
    TEXT,
    TYPED_HELPERS,
    Operation,
    add_primitive,
    emit_rule,
    result_rule,
)
from workbench.translate.compiler.tree import Array, Binary, Builtin, Call, Const, Expression, Member, Op, Spread

BINARY, BOUND = ("bytes",), ("int", "float", "none")
_CASE_METHODS = ".capitalize .lower .swapcase .title .upper"
_EDITING_METHODS = ".center .expandtabs .join .ljust .lstrip .removeprefix .removesuffix .replace .rjust .rstrip .strip"
_TESTING_METHODS = ".endswith .isalnum .isalpha .isascii .isdigit .islower .isspace .istitle .isupper .startswith"
_MAX_TEXT_DEPTH = 4
TYPED_HELPERS.update(("compareText", "endsWithAny", "formatPlainRepr", "formatPlainStr", "numbersEqual"))
TYPED_HELPERS.update(("reverseText", "startsWithAny"))

add_primitive("ascii bin chr format hex oct repr str", ANY, ..., result=STR)
add_primitive("withCharacterNames", TEXT, ANY, result=STR)
add_primitive("ord", ANY, result=create_int_type(0, 0x10FFFF))
add_primitive("bytesOf", ANY, result=BYTES)
add_primitive("mod imod", BINARY, SCALARS, result=BYTES)
add_primitive(".casefold .format .format_map .translate", TEXT, ANY, ..., result=STR)
add_primitive(".isdecimal .isidentifier .isnumeric .isprintable", TEXT, result=BOOL)
add_primitive(".encode", TEXT, ANY, ..., result=BYTES)
add_primitive(".decode .hex", BINARY, ANY, ..., result=STR)
add_primitive("at", TEXT, ANY, result=STR)
add_primitive("at", BINARY, INTEGRALS, result=BYTE)
for _kinds, _type in ((TEXT, STR), (BINARY, BYTES)):
    add_primitive(f"sliceOf .zfill {_CASE_METHODS} {_EDITING_METHODS}", _kinds, ANY, ..., result=_type)
    add_primitive(_TESTING_METHODS, _kinds, ANY, ..., result=BOOL)
    add_primitive(".find .rfind", _kinds, ANY, ..., result=POSITION)
    add_primitive(".count .index .rindex", _kinds, ANY, ..., result=SIZE)
    add_primitive("add iadd", _kinds, _kinds, result=_type)
    add_primitive("mul imul", _kinds, INTEGRALS, result=_type)
    add_primitive("mul imul", INTEGRALS, _kinds, result=_type)


@result_rule(".rsplit .split .splitlines", TEXT, ANY, ...)
@result_rule(".rsplit .split .splitlines", BINARY, ANY, ...)
def _infer_split(operation: Operation) -> Type:
    return operation.allocate("list", operation.types[0])


@result_rule("mod imod", TEXT, ANY)
def _infer_percent_format(operation: Operation) -> Type | None:
    """A subclass of `str` on the right goes first, with its `__rmod__`."""
    may_be_reflected = any(
        "str" in cls.native_bases and "__rmod__" in cls.members for cls in operation.program.facts.hierarchy
    )
    return None if may_be_reflected and operation.types[1].is_open else STR


@result_rule(".partition .rpartition", TEXT, TEXT)
def _infer_partition(operation: Operation) -> Type:
    return operation.allocate_tuple(STR, STR, STR)


def _is_below_surrogates(value: object) -> bool:
    """Return whether `value` is a string on which code units and code points give the same order and matches."""
    return isinstance(value, str) and all(character < "\ud800" for character in value)


@emit_rule("add iadd", TEXT, TEXT)
def _emit_concatenation(operation: Operation) -> Expression:
    return Binary("+", *operation.operands)


@emit_rule("lt le gt ge", TEXT, TEXT)
def _emit_comparison(operation: Operation) -> Expression:
    if any(_is_below_surrogates(operation.get_constant(index)) for index in (0, 1)):
        return Binary(COMPARISONS[operation.name], *operation.operands)
    return Binary(COMPARISONS[operation.name], operation.call_helper("compareText"), Const(0))


@emit_rule("isIn", TEXT, TEXT)
def _emit_containment(operation: Operation) -> Expression | None:
    part, text = operation.operands
    return Call(Member(text, "includes"), [part]) if operation.can_reorder_operands() else None


@emit_rule(".startswith .endswith", TEXT, TEXT)
def _emit_affix_test(operation: Operation) -> Expression:
    name = "startsWith" if operation.name == ".startswith" else "endsWith"
    return operation.call_method(name)


@emit_rule(".join", TEXT, ARRAYS)
def _emit_join(operation: Operation) -> Expression | None:
    separator, items = operation.operands
    is_native = get_item_type(operation.types[1]).kinds <= {"str"} and operation.can_reorder_operands()
    return Call(Member(items, "join"), [separator]) if is_native else None


@emit_rule("list", TEXT)
def _emit_characters(operation: Operation) -> Expression:
    return Array([Spread(operation.operands[0])])


@emit_rule("str", TEXT)
@emit_rule("format", TEXT)
def _emit_same_text(operation: Operation) -> Expression:
    return operation.operands[0]


@emit_rule("str format", INTS)
def _emit_small_int_text(operation: Operation) -> Expression | None:
    return Call(Builtin("String"), list(operation.operands)) if operation.types[0].is_small else None


@emit_rule("str format", ("str", "none"))
def _emit_optional_text(operation: Operation) -> Expression:
    return Binary("??", operation.operands[0], Const("None"))


@emit_rule("str format repr", (*SCALARS[:-1], "list", "tuple", "dict"))
def _emit_plain_text(operation: Operation) -> Expression | None:
    if not has_plain_text(operation.types[0]):
        return None
    return operation.call_helper("formatPlainRepr" if operation.name == "repr" else "formatPlainStr")


def has_plain_text(value: Type, depth: int = 0) -> bool:
    """Return whether `value` has only the built-in types that the base layer can show."""
    if not value.kinds.issubset((*SCALARS[:-1], "list", "tuple", "dict")) or depth > _MAX_TEXT_DEPTH:
        return False
    collections = value.select("list", "tuple", "dict")
    return not collections or has_plain_text(get_item_type(collections) | get_value_type(collections), depth + 1)


@emit_rule("sliceOf", TEXT, ("none",), ("none",), INTS)
def _emit_reversal(operation: Operation) -> Expression | None:
    return Op("reverseText", list(operation.operands[:1])) if operation.get_constant(3) == -1 else None


@emit_rule(".startswith .endswith", TEXT, ("tuple",))
def _emit_affix_tests(operation: Operation) -> Expression | None:
    if not get_item_type(operation.types[1]).is_only("str"):
        return None
    text, affixes = operation.operands
    listed = Array(affixes.arguments) if isinstance(affixes, Op) and affixes.name == "tupleOf" else affixes
    return Op("startsWithAny" if operation.name == ".startswith" else "endsWithAny", [text, listed])


@emit_rule("sliceOf", TEXT, BOUND, None, BOUND)
def _emit_substring(operation: Operation) -> Expression:
    text, start, *stop = operation.operands
    return Op("substring", [text, Const(0) if operation.get_constant(1) is None else start, *stop])


TYPED_HELPERS.update(("lowerText", "substring", "upperText"))
add_primitive("len", TEXT, helper="textLength")
add_primitive("at", TEXT, NUMBERS, helper="characterAt")
add_primitive("ord", TEXT, helper="getCodePoint")
add_primitive("chr", NUMBERS, helper="fromCodePoint")
add_primitive("mul imul", TEXT, NUMBERS, helper="repeatText")
add_primitive(".find", TEXT, TEXT, None, NUMBERS, NUMBERS, helper="findText")
add_primitive(".startswith", TEXT, TEXT, None, NUMBERS, helper="startsWithText")
add_primitive(".strip", TEXT, None, TEXT, helper="stripText")
add_primitive(".lstrip", TEXT, None, TEXT, helper="stripTextStart")
add_primitive(".rstrip", TEXT, None, TEXT, helper="stripTextEnd")


@emit_rule(".split", TEXT, TEXT)
def _emit_split(operation: Operation) -> Expression | None:
    return operation.call_method("split") if operation.get_constant(1) not in (..., "") else None


@emit_rule(".replace", TEXT, TEXT, TEXT)
def _emit_replacement(operation: Operation) -> Expression | None:
    old, new = operation.get_constant(1), operation.get_constant(2)
    return (
        operation.call_method("replaceAll")
        if old not in (..., "") and isinstance(new, str) and "$" not in new
        else None
    )


add_primitive(".split", TEXT, None, TEXT, NUMBERS, helper="splitText")
add_primitive(".replace", TEXT, TEXT, TEXT, None, NUMBERS, helper="replaceText")
add_primitive("at", BINARY, INTS, helper="getByte")


@emit_rule(".lower .upper", TEXT)
def _emit_case_conversion(operation: Operation) -> Expression:
    if operation.program.facts.program.interpreter.behaviour["hasLatestUnicode"]:
        return operation.call_method("toLowerCase" if operation.name == ".lower" else "toUpperCase")
    return operation.call_helper("lowerText" if operation.name == ".lower" else "upperText")
