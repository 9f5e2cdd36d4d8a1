"""Expands a `@dataclass` into an undecorated class."""

import ast
from collections.abc import Iterable
from dataclasses import asdict

from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.dataclass_analysis import Dataclass, DataclassOptions, Field
from workbench.translate.compiler.lower.dataclass_methods import MethodGenerator, build_field_lock, create_line_marker
from workbench.translate.compiler.lower.dataclass_reflection import OptionalMember
from workbench.translate.compiler.lower.names import class_member, get_library_member, name_target
from workbench.translate.compiler.traversal import can_complete
from workbench.translate.compiler.tree import (
    Array,
    AttributeName,
    Call,
    Const,
    Entry,
    Evaluate,
    Expression,
    Function,
    Object,
    Op,
    Statement,
    Var,
    assigning,
    assignment_of,
)


def lower_field_values(cx: Context, cls: Dataclass) -> list[Statement]:
    """Return the statements that evaluate the computed defaults and factories, which precede the class."""
    values = (value for field in cls.own_fields for value in field.values.values())
    return [assigning(Var(value.temporary), cx.value(value.node)) for value in values if value.temporary]


def lower_dataclass_body(outer: Context, cx: Context, node: ast.ClassDef, cls: Dataclass) -> list[Statement]:
    """`outer` is the context of the class statement `node`, and `cx` that of its body."""
    generator = MethodGenerator(outer, cx, node, cls)
    field_statements = {field.statement for field in cls.own_fields if field.kind != "ClassVar"}
    first_field = next((index for index, child in enumerate(node.body) if child in field_statements), 0)
    body = cx.block(node.body[:first_field])
    body += _lower_class_attributes(outer, cx, cls)
    if cls.options.init and "__init__" not in cls.defined_names:
        body.append(_define_method(cx, generator.generate_initialiser()))
    body += cx.block([child for child in node.body[first_field:] if child not in field_statements])
    if cls.options.frozen and "__init__" in cls.defined_names:
        _lock_after_initialiser(body)
    body += [_define_method(cx, method) for method in generator.generate_special_methods()]
    for method in generator.generate_state_methods():
        body.append(_define_method(cx, method))
        cx.lowering.optional_statements[body[-1]] = OptionalMember.STATE
    return body


def _define_member(cx: Context, name: str, value: Expression) -> Statement:
    assert cx.scope
    return assigning(class_member(cx.scope, name), value)


def _define_method(cx: Context, method: Function) -> Statement:
    statement = _define_member(cx, method.name, method)
    assert isinstance(method.origin, ast.FunctionDef)
    statement.origin = method.origin
    return statement


def _build_name_tuple(cx: Context, member_name: str, names: Iterable[str]) -> Expression:
    """The names follow the spelling of their attributes, unless the program may read the tuple."""
    return Op("tupleOf", [*map(Const if cx.mentions(member_name) else AttributeName, names)])


def _lower_class_attributes(outer: Context, cx: Context, cls: Dataclass) -> list[Statement]:
    statements: list[Statement] = []
    if cls.options.slots:
        names = (field.name for field in cls.stored_fields if field.name not in cls.inherited_slots)
        statements.append(_define_member(cx, "__slots__", _build_name_tuple(cx, "__slots__", names)))
    if cls.options.match_args and "__match_args__" not in cls.defined_names:
        names = (field.name for field in cls.parameters if not field.kw_only)
        statements.append(_define_member(cx, "__match_args__", _build_name_tuple(cx, "__match_args__", names)))
        cx.lowering.optional_statements[statements[-1]] = OptionalMember.MATCH_ARGS
    for field in cls.own_fields:
        is_slot = cls.options.slots and field.kind == "field"
        if field.default and not is_slot and (target := name_target(cx, field.name)):
            statements.append(assigning(target, field.default.lower(outer)))
    return statements


def _lock_after_initialiser(body: list[Statement]) -> None:
    """Make the fields that the class's own `__init__` stores read-only for JavaScript."""
    for assignment in filter(None, map(assignment_of, body)):
        match assignment.value:
            case Function(name="__init__", is_procedure=True, given=None) as method if method.positional:
                receiver = method.positional[0].target
                if isinstance(receiver, Var) and can_complete(method.body):
                    method.body.append(build_field_lock(receiver.variable))


def lower_dataclass_metadata(cx: Context, node: ast.ClassDef, cls: Dataclass) -> Statement:
    """Return the statement after the class that gives it `__dataclass_fields__` and the like."""
    target = name_target(cx, node.name)
    assert target
    defaults = asdict(DataclassOptions())
    options = [Entry(name, Const(value)) for name, value in asdict(cls.options).items() if value != defaults[name]]
    options += [Entry("hasOwnRepr", Const(True))] if "__repr__" in cls.defined_names else []
    arguments = [target, Array([_describe_field(cx, field) for field in cls.own_fields])]
    describe = get_library_member(cx, node, "dataclasses", "_describe")
    statement = Evaluate(Call(describe, [*arguments, Object([*options])] if options else arguments))
    statement.origin = create_line_marker(node)
    cx.lowering.optional_statements[statement] = OptionalMember.METADATA
    return statement


def _describe_field(cx: Context, field: Field) -> Expression:
    defaults = {"kind": "field", "init": True, "repr": True, "compare": True, "hash": None, "kw_only": False}
    flags = [Entry(key, Const(getattr(field, key))) for key, value in defaults.items() if getattr(field, key) != value]
    values = [Entry(key, value.lower(cx)) for key, value in field.values.items()]
    return Object([Entry("name", Const(field.name)), *flags, *values])
