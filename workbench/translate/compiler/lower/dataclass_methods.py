"""The methods that `@dataclass` generates, as ordinary functions of the tree."""

import ast
from collections.abc import Iterator

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.dataclass_analysis import ORDER_METHODS, Dataclass, Field, get_factory_name
from workbench.translate.compiler.lower.names import enclosing_class, name_target
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    AttributeName,
    Binary,
    Conditional,
    Const,
    Entry,
    Evaluate,
    Expression,
    Function,
    GeneratedMethod,
    If,
    Object,
    Op,
    Parameter,
    Return,
    Runtime,
    Statement,
    Unary,
    Var,
    Variable,
)


def create_line_marker(node: ast.stmt) -> ast.stmt:
    """Return an empty statement on the first line of `node`, as the origin of generated code."""
    line, column = node.lineno, node.col_offset
    return ast.Pass(lineno=line, col_offset=column, end_lineno=line, end_col_offset=column)


def _list_names(fields: list[Field]) -> Array:
    return Array([AttributeName(field.name) for field in fields])


def _read_field(instance: Variable, field: Field) -> Expression:
    return Op("getattr", [Var(instance), AttributeName(field.name)])


def _build_tuple(instance: Variable, fields: list[Field]) -> Expression:
    return Op("tupleOf", [_read_field(instance, field) for field in fields])


def _get_default_source(field: Field) -> ast.expr | None:
    if field.factory:
        return ast.copy_location(ast.Call(field.factory.node), field.factory.node)
    return field.default.node if field.default else None


def _get_parameter_annotation(field: Field) -> ast.expr:
    annotation = field.statement.annotation
    return annotation.slice if field.kind == "InitVar" and isinstance(annotation, ast.Subscript) else annotation


class MethodGenerator:
    """`outer` is the context of the class statement `node`, and `cx` that of its body."""

    def __init__(self, outer: Context, cx: Context, node: ast.ClassDef, cls: Dataclass) -> None:
        self.outer, self.cx, self.node, self.cls = outer, cx, node, cls

    def _create_method(self, name: str, *parameter_names: str) -> tuple[Function, list[Variable]]:
        """Return a method with no body, and the variables of `parameter_names`."""
        origin = GeneratedMethod(name, ast.arguments(args=[*map(ast.arg, parameter_names)]), [ast.Pass()])
        for child in ast.walk(origin):
            ast.copy_location(child, create_line_marker(self.node))
        function = Function(name, origin=origin, qualified_name=self.cx.prefix + name, needs_signature=True)
        variables = [Variable(parameter_name, self.cx.module, function) for parameter_name in parameter_names]
        function.parameters = [Parameter(Var(variable), name=variable.name) for variable in variables]
        return function, variables

    def _lower_default(self, field: Field) -> Expression | None:
        match get_factory_name(field):
            case "list":
                return Array([])
            case "dict":
                return Op("dictOf", [Array([])])
            case "set":
                return Op("setOf", [])
        if field.factory:
            return Op("call", [field.factory.lower(self.outer)])
        return field.default.lower(self.outer) if field.default else None

    def generate_initialiser(self) -> Function:
        cls, parameters = self.cls, self.cls.parameters
        names = [field.name for field in parameters]
        function, (receiver, *variables) = self._create_method(
            "__init__", "__dataclass_self__" if "self" in names else "self", *names
        )
        function.is_procedure = True
        for parameter, field in zip(function.parameters[1:], parameters, strict=True):
            parameter.kind = "keyword" if field.kw_only else "positional"
            parameter.default = self._lower_default(field)  # JavaScript evaluates it, and so a factory, on each call.
        self._annotate_initialiser(function)
        arguments = dict(zip(parameters, variables, strict=True))
        for field in cls.stored_fields:
            # Without slots, the class attribute supplies the default of a field that is not a parameter.
            is_stored = field.factory or (field.default and cls.options.slots)
            value = Var(arguments[field]) if field.init else self._lower_default(field) if is_stored else None
            if value:
                store = Op("setattr", [Var(receiver), AttributeName(field.name), value])
                origin = create_line_marker(field.statement) if field in cls.own_fields else None
                function.body.append(Evaluate(store, origin=origin))
        if cls.has_post_init:
            forwarded = [Var(arguments[field]) for field in cls.all_fields if field.kind == "InitVar"]
            function.body.append(
                Evaluate(Op("callMethod", [Var(receiver), AttributeName("__post_init__"), *forwarded]))
            )
        if cls.options.frozen:
            function.body.append(build_field_lock(receiver))
        if self.cx.mentions("(inspect|__defaults__|__kwdefaults__)"):
            defaults = (Entry(field.name, field.default.lower(self.outer)) for field in parameters if field.default)
            function.details.append(Entry("defaults", Object([*defaults])))
        return function

    def _annotate_initialiser(self, function: Function) -> None:
        origin = function.origin
        assert isinstance(origin, GeneratedMethod)
        origin.bypasses_setattr = self.cls.options.frozen
        origin.returns = ast.copy_location(ast.Constant(None), origin)
        signature = origin.args
        signature.args, arguments = signature.args[:1], signature.args[1:]
        for argument, field in zip(arguments, self.cls.parameters, strict=True):
            argument.annotation, default = _get_parameter_annotation(field), _get_default_source(field)
            if field.kw_only:
                signature.kwonlyargs.append(argument)
                signature.kw_defaults.append(default)
            else:
                signature.args.append(argument)
                signature.defaults += [default] if default else []

    def generate_special_methods(self) -> Iterator[Function]:
        """Yield the methods other than `__init__` that the options request and the class does not define."""
        options, defined, fields = self.cls.options, self.cls.defined_names, self.cls.stored_fields
        if options.repr and "__repr__" not in defined:
            function, (receiver,) = self._create_method("__repr__", "self")
            shown = _list_names([field for field in fields if field.repr])
            function.body = [Return(Op("formatDataclass", [Var(receiver), shown]))]
            yield function
        if options.eq and "__eq__" not in defined:
            yield self._generate_comparison("__eq__")
        yield from map(self._generate_comparison, ORDER_METHODS if options.order else ())
        if "__hash__" not in defined and (options.unsafe_hash or (options.eq and options.frozen)):
            function, (receiver,) = self._create_method("__hash__", "self")
            hashed = [field for field in fields if (field.compare if field.hash is None else field.hash)]
            function.body = [Return(Op("hash", [_build_tuple(receiver, hashed)]))]
            yield function
        if options.frozen:
            yield self._generate_frozen_hook("__setattr__", "name", "value")
            yield self._generate_frozen_hook("__delattr__", "name")

    def _generate_comparison(self, name: str) -> Function:
        function, (receiver, other) = self._create_method(name, "self", "other")
        fields = [field for field in self.cls.stored_fields if field.compare]
        is_other_class = Binary("!==", Op("typeOf", [Var(other)]), Op("typeOf", [Var(receiver)]))
        own_class = name_target(self.outer, self.node.name) if self.outer.scope is None else None
        if (
            self.cx.lowering.is_typed
            and isinstance(own_class, Var)
            and len(own_class.variable.module.bindings[self.node.name]) == 1
        ):
            # The first test adds nothing but the type of `other`.
            is_other_class = Binary("!==", Op("type", [Var(other)]), Op("type", [Var(receiver)]))
            is_other_class = Binary("||", Unary("!", Op("isinstance", [Var(other), own_class])), is_other_class)
        function.body = [self._build_guard(is_other_class, Runtime("NotImplemented"))]
        result: Expression
        if name == "__eq__" and self.cx.module.program.interpreter.behaviour["comparesFieldByField"]:
            function.body.insert(0, self._build_guard(Binary("===", Var(receiver), Var(other)), Const(True)))
            tests = [
                Op("richCompare", [Const(name), _read_field(receiver, field), _read_field(other, field)])
                for field in fields
            ]
            result = tests[0] if tests else Const(True)
            for test in tests[1:]:  # As `result and test` is lowered.
                left = Variable("left", self.cx.module, function, is_temporary=True)
                result = Conditional(Op("bool", [Assign(Var(left), result)]), test, Var(left))
        else:
            result = Op("richCompare", [Const(name), _build_tuple(receiver, fields), _build_tuple(other, fields)])
        function.body.append(Return(result))
        return function

    def _build_guard(self, test: Expression, result: Expression) -> Statement:
        origin = create_line_marker(self.node)  # Statements of one source line are printed on one line.
        return If(test, [Return(result, origin=origin)], origin=origin)

    def _generate_frozen_hook(self, name: str, *parameter_names: str) -> Function:
        function, variables = self._create_method(name, "self", *parameter_names)
        function.is_procedure = True
        owner = enclosing_class(self.cx)
        assert owner
        arguments = [owner, _list_names(self.cls.stored_fields), *map(Var, variables)]
        function.body = [Evaluate(Op("changeFrozenAttribute", arguments))]
        return function

    def generate_state_methods(self) -> Iterator[Function]:
        """Yield the methods that let `copy` and `pickle` restore a frozen instance with slots."""
        fields = self.cls.stored_fields
        if not (self.cls.options.frozen and self.cls.options.slots):
            return
        if "__getstate__" not in self.cls.defined_names:
            function, (receiver,) = self._create_method("__getstate__", "self")
            function.body = [Return(Array([_read_field(receiver, field) for field in fields]))]
            yield function
        if "__setstate__" not in self.cls.defined_names:
            function, (receiver, state) = self._create_method("__setstate__", "self", "state")
            function.body = [Return(Op("restoreFields", [Var(receiver), _list_names(fields), Var(state)]))]
            yield function


def build_field_lock(receiver: Variable) -> Statement:
    return Evaluate(Op("lockFields", [Var(receiver)]))


def bypass_frozen_hooks(modules: list[Module]) -> None:
    """Make the stores that remain in a frozen dataclass's `__init__` after specialisation skip its `__setattr__`."""
    for node in walk(*(statement for module in modules for statement in module.body)):
        if isinstance(node, Function) and isinstance(node.origin, GeneratedMethod) and node.origin.bypasses_setattr:
            for operation in walk(*node.body):
                if isinstance(operation, Op) and operation.name == "setattr":
                    operation.name = "storeAttribute"
