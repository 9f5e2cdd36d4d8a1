"""The options and fields of a `@dataclass`, read from its source.

A class is left to the run-time decorator if its fields depend on a value that is only known at run time, or if
Python would reject it, so that the decorator raises Python's error.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Literal

from workbench.translate.compiler.loading.bindings import FUNCTIONS, dotted_name, own_nodes
from workbench.translate.compiler.lower.class_ancestry import (
    ClassStatement,
    get_library_name,
    has_exception_base,
    list_ancestors,
    list_effective_decorators,
)
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.dataclass_values import FieldValue, create_field_value, is_plain_default
from workbench.translate.compiler.lower.names import qualified_name, static_target

type FieldKind = Literal["field", "ClassVar", "InitVar", "KW_ONLY"]

ORDER_METHODS = ("__lt__", "__le__", "__gt__", "__ge__")
_PSEUDO_FIELDS: dict[str, FieldKind] = {
    "typing.ClassVar": "ClassVar",
    "dataclasses.InitVar": "InitVar",
    "dataclasses.KW_ONLY": "KW_ONLY",
}
_FIELD_FLAGS = ("init", "repr", "compare", "hash", "kw_only")
_FIELD_VALUES = ("default", "default_factory", "metadata", "doc")
_RESERVED_FIELD_NAMES = ("constructor", "mro", "register")  # JavaScript's, and attributes of `type` and `ABCMeta`.


class _NotStaticError(Exception):
    """The class needs the run-time decorator."""


def _require(condition: object) -> None:
    if not condition:
        raise _NotStaticError


@dataclass(frozen=True)
class DataclassOptions:
    init: bool = True
    repr: bool = True
    eq: bool = True
    order: bool = False
    unsafe_hash: bool = False
    frozen: bool = False
    match_args: bool = True
    kw_only: bool = False
    slots: bool = False


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: FieldKind
    statement: ast.AnnAssign
    values: dict[str, FieldValue]  # By the parameter of `dataclasses.field`, in the order of evaluation.
    init: bool = True
    repr: bool = True
    compare: bool = True
    hash: bool | None = None
    kw_only: bool = False

    @property
    def default(self) -> FieldValue | None:
        return self.values.get("default")

    @property
    def factory(self) -> FieldValue | None:
        return self.values.get("default_factory")

    @property
    def is_optional(self) -> bool:
        return bool(self.default or self.factory)


@dataclass(frozen=True)
class Dataclass:
    options: DataclassOptions
    own_fields: list[Field]
    all_fields: list[Field]  # With the inherited ones and the pseudo-fields, in Python's order.
    defined_names: frozenset[str]  # Those that its body binds.
    has_post_init: bool
    inherited_slots: frozenset[str]

    @property
    def stored_fields(self) -> list[Field]:
        return [field for field in self.all_fields if field.kind == "field"]

    @property
    def parameters(self) -> list[Field]:
        """Those of `__init__`, the keyword-only ones last."""
        given = (field for field in self.all_fields if field.kind != "ClassVar" and field.init)
        return sorted(given, key=lambda field: field.kw_only)


def analyse_dataclass(statement: ClassStatement) -> Dataclass | None:
    """Return None unless `statement` is a dataclass that can be expanded at translation time."""
    cache = statement.cx.lowering.dataclasses
    if statement.node not in cache:
        try:
            cache[statement.node] = _read_dataclass(statement)
        except _NotStaticError:
            cache[statement.node] = None
    return cache[statement.node]


def _read_dataclass(statement: ClassStatement) -> Dataclass:
    cx, node = statement.cx, statement.node
    options = _read_options(cx, list_effective_decorators(cx, node.decorator_list))
    _require(cx.scope is None or cx.scope.kind != "class")  # Its field values would see the enclosing class's names.
    ancestors = list_ancestors(statement)
    if ancestors is None:
        raise _NotStaticError
    _require(not any("Protocol" in ast.unparse(base) for base in node.bases))
    _require(not options.frozen or not any(map(has_exception_base, [statement, *ancestors])))
    parents = _list_dataclass_ancestors(ancestors)
    _require(all(parent.options.frozen == options.frozen for parent in parents))
    inherited = parents[0].all_fields if parents else []
    annotated = _list_annotated_statements(node)
    if cx.lowering.reads_annotations(cx.module) and not cx.module.has_future_annotations:
        # `Field.type` is evaluated before the class's name is bound, but the metadata is added after.
        _require(not any(node.name in _list_loaded_names(child.annotation) for child in annotated.values()))
    names = {*annotated, *(field.name for field in inherited)}
    _require(all(value.is_visible(cx, names) for field in inherited for value in field.values.values()))
    own_fields = list(_read_fields(cx, annotated, names, is_keyword_only=options.kw_only))
    inherited_names = {name for ancestor in ancestors for name in ancestor.bindings}
    _check_bindings(statement, own_fields, inherited_names)
    _check_evaluation_order(statement, own_fields)
    result = Dataclass(
        options,
        own_fields,
        list({field.name: field for field in (*inherited, *own_fields)}.values()),
        frozenset(statement.bindings),
        "__post_init__" in inherited_names or "__post_init__" in statement.bindings,
        frozenset(field.name for parent in parents if parent.options.slots for field in parent.stored_fields),
    )
    type_parameter_names = {getattr(parameter, "name", "") for parameter in node.type_params}
    value_nodes = (child for field in own_fields for value in field.values.values() for child in ast.walk(value.node))
    _require(not any(isinstance(child, ast.Name) and child.id in type_parameter_names for child in value_nodes))
    _require(not options.slots or not any(map(_declares_slots, ancestors)))
    _check_generated_methods(statement, result)
    return result


def _read_flag(node: ast.expr) -> bool:
    if not isinstance(node, ast.Constant) or not isinstance(node.value, bool):
        raise _NotStaticError
    return node.value


def _read_options(cx: Context, decorators: list[ast.expr]) -> DataclassOptions:
    _require(len(decorators) == 1)
    call = decorators[0] if isinstance(decorators[0], ast.Call) else ast.Call(decorators[0])
    _require(get_library_name(cx, call.func) == "dataclasses.dataclass" and not call.args)
    flags = {keyword.arg or "": _read_flag(keyword.value) for keyword in call.keywords}
    _require(flags.keys() <= {option.name for option in fields(DataclassOptions)})
    return DataclassOptions(**flags)


def _list_dataclass_ancestors(ancestors: list[ClassStatement]) -> list[Dataclass]:
    """Return them nearest first. They must form one chain, so that the nearest has every inherited field."""
    decorated = [base for base in ancestors if list_effective_decorators(base.cx, base.node.decorator_list)]
    for child, parent in pairwise(decorated):
        _require(any(base.node is parent.node for base in list_ancestors(child) or ()))
    parents = [parent for parent in map(analyse_dataclass, decorated) if parent]
    _require(len(parents) == len(decorated))
    return parents


def _declares_slots(statement: ClassStatement) -> bool:
    assignments = (binding.statement for binding in statement.bindings.get("__slots__", ()))
    return any(ast.unparse(assignment) != "__slots__ = ()" for assignment in assignments)


def _list_annotated_statements(node: ast.ClassDef) -> dict[str, ast.AnnAssign]:
    annotated: dict[str, ast.AnnAssign] = {}
    for statement in node.body:
        for child in own_nodes(statement):
            if isinstance(child, ast.AnnAssign) and isinstance(child.target, ast.Name) and child.simple:
                _require(child is statement and child.target.id not in annotated)
                annotated[child.target.id] = child
    return annotated


def _read_kind(cx: Context, annotation: ast.expr) -> FieldKind:
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        try:
            annotation = ast.parse(annotation.value.strip(), mode="eval").body
        except SyntaxError:
            raise _NotStaticError from None
    origin = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    kind = _PSEUDO_FIELDS.get(get_library_name(cx, origin) or "", "field")
    _require(kind != "field" or (dotted_name(origin) or [""])[-1] not in _PSEUDO_FIELDS.values())
    return kind


def _read_fields(
    cx: Context, annotated: dict[str, ast.AnnAssign], names: set[str], *, is_keyword_only: bool
) -> Iterator[Field]:
    has_marker = False
    for name, statement in annotated.items():
        kind, value = _read_kind(cx, statement.annotation), statement.value
        if kind == "KW_ONLY":
            _require(value is None and not has_marker)
            has_marker = True
            continue
        call = (
            value if isinstance(value, ast.Call) and get_library_name(cx, value.func) == "dataclasses.field" else None
        )
        if kind == "ClassVar":  # Its statement stays in the class body.
            _require(call is None and cx.mangled(name) == name)
            yield Field(name, kind, statement, {})
            continue
        _require(not name.startswith("__") and name not in _RESERVED_FIELD_NAMES and not (call and call.args))
        arguments = {keyword.arg or "": keyword.value for keyword in call.keywords} if call else {}
        arguments |= {"default": value} if value and not call else {}
        _require(arguments.keys() <= {*_FIELD_FLAGS, *_FIELD_VALUES})
        _require("default" not in arguments or is_plain_default(cx, arguments["default"]))
        flags = {key: _read_flag(argument) for key, argument in arguments.items() if key in _FIELD_FLAGS}
        values = {
            key: create_field_value(cx, argument, f"{name}_{key.removeprefix('default_')}", names)
            for key, argument in arguments.items()
            if key in _FIELD_VALUES
        }
        field = Field(name, kind, statement, values, **{"kw_only": is_keyword_only or has_marker, **flags})
        _require(not (field.default and field.factory) and (kind == "field" or (field.init and not field.factory)))
        yield field


def _list_loaded_names(root: ast.AST) -> set[str]:
    return {node.id for node in own_nodes(root) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def _check_bindings(statement: ClassStatement, own_fields: list[Field], inherited_names: set[str]) -> None:
    """Require that each default comes from the field's own statement, and shares no name with the class body."""
    bindings, body = statement.bindings, statement.node.body
    moved = {field.statement: field for field in own_fields if field.kind != "ClassVar"}
    for field in moved.values():
        has_value = field.statement.value is not None
        _require(len(bindings.get(field.name, ())) == has_value and (has_value or field.name not in inherited_names))
        earlier = body[: body.index(field.statement)]
        loaded = (bindings.get(name, ()) for name in _list_loaded_names(field.statement))
        _require(not any(binding.statement in earlier for group in loaded for binding in group))
    field_names = {field.name for field in moved.values() if field.name in bindings}
    for other in (child for child in body if child not in moved):
        _require(field_names.isdisjoint(_list_loaded_names(other)))
        calls = (node for node in own_nodes(other) if isinstance(node, ast.Call))
        _require(not any(get_library_name(statement.cx, call.func) == "dataclasses.field" for call in calls))


def _has_call(root: ast.AST) -> bool:
    return any(isinstance(node, (ast.Call, ast.NamedExpr)) for node in own_nodes(root))


def _check_evaluation_order(statement: ClassStatement, own_fields: list[Field]) -> None:
    """Field values are evaluated before the class, so none may have a side effect after one of the body's."""
    by_statement: dict[ast.stmt, Field] = {field.statement: field for field in own_fields if field.kind != "ClassVar"}
    has_effect = False
    for child in statement.node.body:
        if field := by_statement.get(child):
            _require(not has_effect or not any(_has_call(value.node) for value in field.values.values()))
        else:
            has_effect |= _has_call(child)


def get_factory_name(field: Field) -> str | None:
    """Return `list`, `dict` or `set` if that is the factory of `field`."""
    name = qualified_name(static_target(field.factory.cx, field.factory.node)) if field.factory else None
    return name if name in ("list", "dict", "set") else None


def _check_generated_methods(statement: ClassStatement, cls: Dataclass) -> None:
    options, defined = cls.options, cls.defined_names
    _require(not options.order or (options.eq and defined.isdisjoint(ORDER_METHODS)))
    _require(not options.frozen or defined.isdisjoint(("__setattr__", "__delattr__")))
    _require(not options.slots or "__slots__" not in defined)
    hash_bindings = statement.bindings.get("__hash__", ())
    _require(not hash_bindings or not options.unsafe_hash)
    _require("__eq__" not in defined or all(isinstance(binding.node, FUNCTIONS) for binding in hash_bindings))
    is_optional = [field.is_optional for field in cls.parameters if not field.kw_only]
    _require(not options.init or is_optional == sorted(is_optional))
    # JavaScript evaluates parameter defaults before the body, and Python calls factories in the order of the fields.
    factories = [field for field in cls.all_fields if field.factory and not get_factory_name(field)]
    _require(factories == sorted(factories, key=lambda field: (not field.init, field.init and field.kw_only)))
