"""Operations that a closed class defines by special methods, and calls of function values."""

from workbench.translate.compiler.inference.classes import ClassValue, Instance
from workbench.translate.compiler.inference.functions import FunctionValue
from workbench.translate.compiler.inference.lattice import NEVER, NONE, STR, Type, join_types
from workbench.translate.compiler.primitives.registry import ANY, Operation, add_primitive, emit_rule, result_rule
from workbench.translate.compiler.specialise.arguments import placed
from workbench.translate.compiler.specialise.calls import or_none
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.tree import Binary, Call, Const, Expression, Function, Member, negated

INSTANCES = ("instance",)
_BINARY_METHODS = {
    **{name: name for name in ("add", "sub", "mul", "mod")},
    "div": "truediv",
    "floorDiv": "floordiv",
    "bitAnd": "and",
    "bitOr": "or",
    "bitXor": "xor",
}


def _list_classes(value: Type) -> list[Class]:
    return [instance.cls for instance in value.get_objects(Instance)]


def _get_result(operation: Operation, method: str, operand: Type) -> Type | None:
    results = [operation.program.classes.get_special_result(cls, method) for cls in _list_classes(operand)]
    return None if None in results else join_types(filter(None, results))


def _call_special(operation: Operation, method: str, owner: Expression, *arguments: Expression) -> Call | None:
    """Return the direct call, if each method that it may reach takes `arguments` and is a JavaScript method."""
    members = (operation.program.classes.list_members(cls, method) for cls in _list_classes(owner.type or NEVER))
    functions = [member.value for listed in members for member in listed]
    fits = all(isinstance(item, Function) and len(item.parameters) == len(arguments) + 1 for item in functions)
    is_native = not any(cls.native_bases for cls in _list_classes(owner.type or NEVER))
    is_direct = fits and is_native and operation.program.facts.is_typed
    return Call(Member(owner, method, is_attribute=True), list(arguments)) if is_direct else None


def _find_method(operation: Operation) -> str | None:
    """Return the one special method that the operation is sure to call."""
    if operation.name not in _BINARY_METHODS:
        return {"at": "__getitem__", "neg": "__neg__", "abs": "__abs__", "next": "__next__"}[operation.name]
    stem = _BINARY_METHODS[operation.name]
    is_reflected = any(f"__r{stem}__" in cls.members and cls.bases for cls in operation.program.facts.hierarchy)
    return None if is_reflected else f"__{stem}__"  # A subclass's reflected method may go first.


@result_rule(" ".join(_BINARY_METHODS), INSTANCES, ANY)
@result_rule("abs neg next", INSTANCES)
def infer_special_result(operation: Operation) -> Type | None:
    owner, *others = operation.types
    if operation.name == "at" and (item := _infer_record_item(operation)) is not None:
        return item
    method = _find_method(operation)
    result = _get_result(operation, method, owner) if method else None
    if result is None or result.may_be("NotImplemented", "dynamic"):
        return None
    operation.program.heap.escape(*(other.exclude("slice") for other in others))  # Its parameters are dynamic.
    return result


def _infer_record_item(operation: Operation) -> Type | None:
    index, classes = operation.get_constant(1), _list_classes(operation.types[0])
    if type(index) is not int or not all(-len(cls.record_fields) <= index < len(cls.record_fields) for cls in classes):
        return None
    if any(cls.family_defines("__getitem__") for cls in classes):
        return None
    return join_types(operation.program.classes.get_field(cls, cls.record_fields[index]).read() for cls in classes)


@emit_rule(f"at {' '.join(_BINARY_METHODS)}", INSTANCES, ANY)
@emit_rule("abs neg", INSTANCES)
def _emit_special_call(operation: Operation) -> Expression | None:
    method = _find_method(operation)
    result = _get_result(operation, method, operation.types[0]) if method else None
    if method is None or not result or result.may_be("NotImplemented", "dynamic"):
        return None
    return _call_special(operation, method, *operation.operands)


# It throws for a field. Any other store is the one that the analysis saw at the assignment.
add_primitive("changeFrozenAttribute", ANY, ..., result=NONE)


@emit_rule("len", INSTANCES)
def _emit_length(operation: Operation) -> Expression | None:
    result = _get_result(operation, "__len__", operation.types[0])
    is_size = result and result.is_only("int") and result.is_small and result.low >= 0
    return _call_special(operation, "__len__", *operation.operands) if is_size else None


@emit_rule("str format repr", INSTANCES)
def _emit_text(operation: Operation) -> Expression | None:
    classes = _list_classes(operation.types[0])
    has_own_text = any(cls.family_defines("__str__") or cls.is_exception for cls in classes)
    method = "__str__" if has_own_text and operation.name != "repr" else "__repr__"
    if operation.name == "format" and any(cls.family_defines("__format__") for cls in classes):
        return None
    is_text = _get_result(operation, method, operation.types[0]) == STR
    return _call_special(operation, method, *operation.operands) if is_text else None


@emit_rule("eq ne", ANY, ANY)
def _emit_instance_equality(operation: Operation) -> Expression | None:
    left, right = operation.types
    if not (left | right).is_only("instance", "class", "none"):
        return None
    classes = [*_list_classes(left), *_list_classes(right)]
    is_one_enum = len(set(classes)) == 1 and classes[0].enum_members  # Its members have distinct values.
    if all(
        not cls.family_defines("__eq__", "__ne__") and (is_one_enum or cls.native_bases <= {"Enum"}) for cls in classes
    ):
        return Binary("===" if operation.name == "eq" else "!==", *operation.operands)
    members = [member for cls in classes for member in operation.program.classes.list_members(cls, "__eq__")]
    is_generated = (
        all(member.is_generated for member in members) and "__eq__" not in operation.program.facts.odd_comparisons
    )
    if not (left.is_only("instance") and is_generated) or any(cls.family_defines("__ne__") for cls in classes):
        return None
    call = _get_result(operation, "__eq__", left) and _call_special(operation, "__eq__", *operation.operands)
    test = Binary("===", call, Const(True)) if call else None
    return test if test is None or operation.name == "eq" else negated(test)


@emit_rule("call", ("function", "callable"), ANY, ...)
def _emit_function_call(operation: Operation) -> Expression | None:
    (callee, *arguments), callee_type = operation.operands, operation.types[0]
    values = callee_type.get_objects(FunctionValue)
    for value in values:
        function = value.signature.function
        if function.is_coroutine or placed(function.parameters[value.is_bound :], arguments) != arguments:
            return None
    if not operation.program.facts.is_typed:
        return None
    call = Call(callee, arguments)
    if operation.is_statement:
        return call
    is_foreign = callee_type.may_be("callable") or len(values) < len(callee_type.objects)
    return (
        Binary("??", call, Const(None))
        if is_foreign
        else or_none(call, *(value.signature.function for value in values))
    )


@emit_rule("call", ("class",), ANY, ...)
def _emit_construction(operation: Operation) -> Expression | None:
    callee, *arguments = operation.operands
    classes = [
        cls for value in operation.types[0].get_objects(ClassValue) for cls in (value.cls, *value.cls.descendants)
    ]
    for cls in classes:
        owner = cls.owner_of("__init__")
        function = owner.function("__init__", "method") if owner else None
        fits = placed(function.parameters[1:], arguments) == arguments if function else not (owner or arguments)
        if not fits or cls.native_bases or cls.family_defines("__new__"):
            return None
    return Call(callee, arguments, is_new=True)


@emit_rule("type", INSTANCES)
@emit_rule("getattr", INSTANCES, ("str",))
def _emit_class(operation: Operation) -> Expression | None:
    is_class = operation.name == "type" or operation.get_constant(1) == "__class__"
    is_plain = not operation.program.has_class_proxies and not any(
        cls.native_bases for cls in _list_classes(operation.types[0])
    )
    return Member(operation.operands[0], "constructor") if is_class and is_plain else None


@emit_rule("getattr", ("class",), ("str",))
def _emit_class_name(operation: Operation) -> Expression | None:
    classes = [
        cls for value in operation.types[0].get_objects(ClassValue) for cls in (value.cls, *value.cls.descendants)
    ]
    if operation.get_constant(1) != "__name__" or "__name__" in operation.program.facts.stored_names:
        return None
    if any(cls.family_defines("name") for cls in classes):
        return None
    operation.program.facts.named_classes.update(classes)
    return Member(operation.operands[0], "name")
