"""The type of each expression, during one pass over a body. The last pass leaves it in `Expression.type`."""

from workbench.translate.compiler.inference.calls import CallAnalysis
from workbench.translate.compiler.inference.environment import Environment, Path
from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import (
    BOOL,
    DYNAMIC,
    FLOAT,
    INT,
    NEVER,
    NONE,
    NOT_IMPLEMENTED,
    STR,
    UNDEFINED,
    Type,
    get_constant_type,
    join_types,
)
from workbench.translate.compiler.inference.narrowing import (
    has_native_truth,
    list_class_tests,
    split_by_class,
    split_by_truth,
    split_dynamic_by_class,
)
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Call,
    ClassDef,
    Conditional,
    Const,
    Exports,
    Expression,
    Function,
    LibraryRef,
    Member,
    Op,
    Runtime,
    Spread,
    Template,
    Unary,
    Var,
    is_op,
)

_LIBRARY_CONSTANTS = {
    **dict.fromkeys(("sys.maxsize", "sys.maxunicode"), INT),
    **dict.fromkeys(("math.e", "math.inf", "math.nan", "math.pi", "math.tau"), FLOAT),
}


class ExpressionAnalysis(CallAnalysis):
    def evaluate(self, node: Expression) -> Type:
        heap = self.heap
        outer, heap.node = heap.node, node
        node.type = result = heap.add_cause(self._evaluate(node))
        heap.node = outer
        return result

    def _evaluate(self, node: Expression) -> Type:
        match node:
            case Var(variable):
                return self.read_variable(variable)
            case Const(value):
                return get_constant_type(value)
            case Op():
                return self.evaluate_operation(node)
            case Call():
                return self.evaluate_call(node)
            case Assign():
                return self._evaluate_assignment(node)
            case Array(items):
                types = [self.evaluate(item) for item in items]
                is_record, site = node in self.program.records, self.program.shared_sites.get(node, node)
                return (
                    self.heap.allocate_tuple(site, types)
                    if is_record
                    else self.heap.allocate(site, "list", join_types(types))
                )
            case Spread(value):
                return get_item_type(self.evaluate(value))
            case Template(pieces):
                for piece in pieces:
                    self.evaluate(piece)
                return STR
            case Conditional():
                return self._evaluate_conditional(node)
            case Binary("??" | "," as operator, left, right):
                first, before = self.evaluate(left), self.join(self.environment)
                second = self.evaluate(right)
                self.environment = self.environment if operator == "," else self.join(before, self.environment)
                return second if operator == "," else first.exclude("none", "undefined") | second
            case Binary() | Unary("!"):
                self.environment = self.join(*self.branch(node))
                return BOOL
            case Unary("yield" | "yield*" as operator, value):
                yielded = self.evaluate(value)
                self.add_yielded(yielded if operator == "yield" else get_item_type(yielded))
                self.forget_paths()
                return DYNAMIC
            case Unary("await", value):
                self.heap.escape(self.evaluate(value))
                self.forget_paths()
                return DYNAMIC
            case Builtin("undefined"):
                return UNDEFINED
            case Runtime("NotImplemented"):
                return NOT_IMPLEMENTED
            case LibraryRef(member):
                return _LIBRARY_CONSTANTS.get(f"{member.namespace.name}.{member.name}", DYNAMIC)
            case Function():
                return self._evaluate_function(node)
            case Member(owner, name) if cls := self.program.find_class_of_namespace(owner):
                return self.program.read_namespace(cls, name)
        return self._evaluate_generically(node)

    def _evaluate_generically(self, node: Expression) -> Type:
        if isinstance(node, Exports) and isinstance(node.source, Module):
            module = self.program.get_module_type(node.source)
            if node.source.is_source and self.program.facts.is_typed:
                return module
            self.heap.escape(module)
        cls = self.program.facts.hierarchy.of.get(node) if isinstance(node, ClassDef) else None
        types = [self.evaluate(child) for child in children(node) if isinstance(child, Expression)]
        if cls in self.program.classes.instances:
            assert cls
            return self.program.classes.get_class_type(cls)
        if isinstance(node, ClassDef):
            self.program.classes.note_unknown_subclass(join_types(types))
        self.heap.escape(*types)
        self.forget_fields()
        return DYNAMIC

    def _evaluate_function(self, function: Function) -> Type:
        signature = self.program.get_signature(function)
        self.heap.escape(*map(self.evaluate, function.details))
        for parameter, cell in signature.parameters.items():
            cell.add(self.evaluate(parameter.default) if parameter.default else NEVER)
        for variable, cell in self.program.analyses[function].captured.items():
            cell.add(self.read_variable(variable))
        return signature.value.type

    def _evaluate_assignment(self, node: Assign) -> Type:
        value = self.evaluate(node.value)
        self.assign(node.target, value)
        return value

    def _evaluate_conditional(self, node: Conditional) -> Type:
        self.environment, if_false = self.branch(node.test)
        first = NEVER if self.environment is None else self.evaluate(node.then)
        after_first, self.environment = self.environment, if_false
        second = NEVER if self.environment is None else self.evaluate(node.otherwise)
        self.environment = self.join(after_first, self.environment)
        return first | second

    def add_result(self, value: Type) -> None:
        function = self.function
        if function is None or function.is_generator or function.is_async:
            self.heap.escape(value)
        else:
            self.program.get_signature(function).result.add(value)

    def add_yielded(self, value: Type) -> None:
        assert self.function
        if self.function.is_async:
            self.heap.escape(value)
        else:
            self.heap.allocate(self.function, "iterator", value)

    def branch(self, test: Expression) -> tuple[Environment, Environment]:
        """Evaluate `test`, and return the environments where it holds and where it does not."""
        if self.environment is None:
            return None, None
        test.type = BOOL
        match test:
            case Const(value):
                return (self.environment, None) if value else (None, self.environment)
            case Unary("!", value):
                return self.branch(value)[::-1]
            case Op("bool", [Op("isinstance") as class_test]):
                return self.branch(class_test)
            case Binary("&&" | "||" as operator, left, right):
                left_true, left_false = self.branch(left)
                self.environment = left_true if operator == "&&" else left_false
                right_true, right_false = self.branch(right)
                if operator == "&&":
                    return right_true, self.join(left_false, right_false)
                return self.join(left_true, right_true), right_false
            case Binary(operator, left, right) if operator not in ("??", ","):
                subject, other = self.evaluate(left), self.evaluate(right)
                if operator in ("===", "!==") and isinstance(right, Const) and other is NONE:
                    halves = NONE if subject.may_be("none") or subject.is_dynamic else NEVER, subject.exclude("none")
                    return self._narrow(left, *(halves if operator == "===" else halves[::-1]))
            case _:
                self.evaluate(test)
                if isinstance(test, Op) and (split := self._split_subject(test)):
                    return self._narrow(test.arguments[0], *split)
        return self.environment, self.join(self.environment)

    def _split_subject(self, test: Op) -> tuple[Type, Type] | None:
        subject = test.arguments[0].type if is_op(test, "bool", "eq", "isinstance", "ne") and test.arguments else None
        if subject is None:
            return None
        if test.name in ("eq", "ne"):
            is_native = isinstance(test.arguments[1], Const) and test.arguments[1].value is None
            halves = subject.select("none"), subject.exclude("none")
            return (
                None
                if not is_native or subject.is_open or subject.may_be("instance")
                else halves
                if test.name == "eq"
                else halves[::-1]
            )
        if test.name == "bool":
            is_assignment = isinstance(test.arguments[0], Assign)  # It cannot be read twice.
            return None if is_assignment and not has_native_truth(subject) else split_by_truth(subject)
        is_repeatable = not isinstance(test.arguments[0], Assign)
        tests = list_class_tests(self.program, subject, test.arguments[-1], is_repeatable=is_repeatable)
        if tests and len(test.arguments) == 2:
            return split_by_class(self.program, subject, tests)
        return split_dynamic_by_class(subject, test.arguments[-1]) if not self.program.has_class_proxies else None

    def _find_path(self, node: Expression) -> Path | None:
        node = node.target if isinstance(node, Assign) else node
        if isinstance(node, Var):
            is_constant = len(node.variable.definitions) == 1 and node.variable not in self.program.volatile_variables
            return node.variable if is_constant or node.variable in self.local_variables else None
        return self.find_field_path(node)

    def _narrow(self, subject: Expression, if_true: Type, if_false: Type) -> tuple[Environment, Environment]:
        path, environment = self._find_path(subject), self.environment
        if path is None or environment is None:
            return environment, self.join(environment)
        return {**environment, path: if_true}, {**environment, path: if_false}
