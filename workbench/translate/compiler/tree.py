"""The tree that the stages pass on.

Its nodes are JavaScript's, apart from three that carry Python's meaning: `Op`, an operation of the run time, and
`Function` and `ClassDef`, which keep Python's parameters and class bodies.
"""

from __future__ import annotations

import ast
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

from workbench.translate.compiler.expected import NOTHING, Forms

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.lattice import Type
    from workbench.translate.compiler.loading.modules import LibraryMember, Module, Namespace
    from workbench.translate.compiler.results import Body


@dataclass(eq=False)
class Variable:
    name: str
    module: Module
    owner: Function | None = None  # None at the top level of the module.
    is_temporary: bool = False
    is_assigned_outside: bool = False  # By another module, or by the tests.
    is_shared: bool = False  # A function other than its owner uses it.
    definitions: list[Definition] = field(default_factory=list, repr=False)

    @property
    def is_global(self) -> bool:
        return self.owner is None and not self.is_temporary

    @property
    def constant(self) -> Expression | None:
        """The value of its only assignment."""
        if len(self.definitions) != 1 or self.is_assigned_outside or self.definitions[0].kind != "value":
            return None
        return self.definitions[0].value


@dataclass(eq=False)
class Definition:
    """A place where a variable gets a value: that of an expression, an item of one, a parameter's, or any."""

    variable: Variable
    kind: Literal["value", "item", "parameter", "unknown", "unbound"]
    node: Node | None = None  # The assignment, loop, parameter or comprehension.
    path: tuple[int, ...] = ()  # Where the variable stands in an array pattern.

    @property
    def value(self) -> Expression | None:
        return self.node.value if isinstance(self.node, Assign) else None


class Node:
    PARTS: ClassVar[tuple[str, ...]] = ()  # The fields that hold nodes, in the order of evaluation.


class Expression(Node):
    type: Type | None = None  # None if the analysis did not see the expression.


@dataclass(eq=False)
class Const(Expression):
    value: bool | int | float | str | None  # A float here is a bare Number.
    spelling: str | None = None  # As in 0xff.


@dataclass(eq=False)
class AttributeName(Const):
    """A string that names an attribute, and so is spelled as attributes are."""

    value: str


@dataclass(eq=False)
class Builtin(Expression):
    """One of JavaScript's own words, such as `undefined`, `this` or `Math`."""

    name: str


@dataclass(eq=False)
class Var(Expression):
    variable: Variable
    alias: str | None = None  # The name that another module's variable is imported under.
    qualifier: str | None = None  # Or the name of the module that it is read from.
    reaching: list[Definition] | None = None  # None if any of the variable's definitions may be the latest.
    is_as_offered: bool = False  # It is called here in a way that its wrapper for JavaScript leaves as it is.


@dataclass(eq=False)
class Runtime(Expression):
    """An export of the run time. With `is_method`, the function that calls the method of that name on a value."""

    name: str
    is_method: bool = False


@dataclass(eq=False)
class LibraryRef(Expression):
    """A member of a library that is written in JavaScript."""

    member: LibraryMember


@dataclass(eq=False)
class Exports(Expression):
    """The object that holds a module's exports."""

    source: Module | Namespace


@dataclass(eq=False)
class Op(Expression):
    """A call of the run time's function `name`."""

    name: str
    arguments: list[Expression]
    PARTS = ("arguments",)


@dataclass(eq=False)
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    is_new: bool = False
    site: Node | None = None  # The operation that the analysis saw in its place.
    PARTS = ("callee", "arguments")


@dataclass(eq=False)
class Member(Expression):
    owner: Expression
    name: str
    is_attribute: bool = False  # A name of the Python's, rather than of JavaScript's.
    is_field: bool = False  # Reading it runs no code.
    PARTS = ("owner",)


@dataclass(eq=False)
class Index(Expression):
    owner: Expression
    key: Expression
    PARTS = ("owner", "key")


@dataclass(eq=False)
class Array(Expression):
    items: list[Expression]
    PARTS = ("items",)


@dataclass(eq=False)
class Entry(Expression):
    """In an `Object`. A keyword-only parameter stands for the key that it is passed under."""

    key: str | Parameter
    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class Object(Expression):
    entries: list[Expression]
    PARTS = ("entries",)


@dataclass(eq=False)
class Cast(Expression):
    """TypeScript's `as`."""

    value: Expression
    text: str = "any"
    PARTS = ("value",)


@dataclass(eq=False)
class NonNull(Expression):
    """TypeScript's `!`, on an operand of which JavaScript's own operation throws for null."""

    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class Spread(Expression):
    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class Template(Expression):
    pieces: list[Expression]
    PARTS = ("pieces",)


@dataclass(eq=False)
class Unary(Expression):
    operator: str  # Also `await`, `yield` and `yield*`.
    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression
    PARTS = ("left", "right")


@dataclass(eq=False)
class Conditional(Expression):
    test: Expression
    then: Expression
    otherwise: Expression
    PARTS = ("test", "then", "otherwise")


@dataclass(eq=False)
class Assign(Expression):
    target: Expression
    value: Expression
    PARTS = ("value", "target")


@dataclass(eq=False)
class Parameter(Node):
    target: Expression  # A variable, or for a comprehension an array of them.
    kind: Literal["positional-only", "positional", "star", "keyword", "double-star"] = "positional"
    default: Expression | None = None
    name: str = ""  # As the Python has it.
    expected: Forms = NOTHING
    refused: Forms = NOTHING  # What the tests pass in calls that raise.
    is_annotated: bool = False
    takes: str = ""  # What a JavaScript caller means by a plain object or a Date here.
    PARTS = ("default", "target")


class GeneratedMethod(ast.FunctionDef):
    """The origin of a method that `@dataclass` generates. It has the signature, on the class's first line."""

    bypasses_setattr = False  # Its `setattr` operations mean `object.__setattr__`, as in a frozen class's `__init__`.


@dataclass(eq=False)
class Function(Expression):
    name: str = ""
    parameters: list[Parameter] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    origin: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | None = (
        None  # None if the Python has no such function.
    )
    qualified_name: str = ""
    is_generator: bool = False
    is_async: bool = False
    is_procedure: bool = False  # It returns undefined for None.
    needs_signature: bool = False
    details: list[Expression] = field(default_factory=list)  # More entries for its signature.
    shapes: list[str] | None = None  # How its parameters are read when JavaScript calls it.
    takes_options: bool = False  # JavaScript callers may name its arguments in an object.
    expected: Forms = NOTHING  # Of its result.
    is_called_by_tests: bool = False
    given: Body | None = None  # What a model wrote in its place.
    PARTS = ("details", "parameters", "body")

    @property
    def is_arrow(self) -> bool:
        return not self.is_generator and not isinstance(self.origin, (ast.FunctionDef, ast.AsyncFunctionDef))

    @property
    def is_coroutine(self) -> bool:
        return self.is_async and not self.is_generator

    @property
    def is_wrapped(self) -> bool:
        """For a module's function: whether its name stands for the form that JavaScript calls."""
        return self.shapes is not None or self.takes_options

    @property
    def positional(self) -> list[Parameter]:
        return [each for each in self.parameters if each.kind.startswith("positional")]

    def of_kind(self, *kinds: str) -> list[Parameter]:
        return [each for each in self.parameters if each.kind in kinds]


@dataclass(eq=False)
class ClassDef(Expression):
    """A class whose body runs as a function, which takes the namespace and a way to get the finished class."""

    name: str
    qualified_name: str
    bases: list[Expression]
    keywords: list[Expression]
    fill: Function
    module_name: Expression
    origin: ast.ClassDef
    is_public: bool = False  # It is readied for JavaScript callers.
    string_members: dict[str, str] = field(default_factory=dict)  # If it is a StrEnum that is printed as these alone.
    PARTS = ("bases", "keywords", "fill", "module_name")


@dataclass(eq=False)
class ClassMember(Node):
    kind: Literal["method", "get", "set", "static", "class", "field"]
    name: str
    value: Expression  # For all but a field, a function.
    origin: ast.stmt | None
    PARTS = ("value",)


@dataclass(eq=False)
class PlainClass(Expression):
    """A JavaScript class."""

    name: str
    qualified_name: str
    base: Expression | None
    members: list[ClassMember]
    module_name: Expression
    origin: ast.ClassDef
    is_declared: bool = True  # The run time is told its module and signatures.
    is_public: bool = False
    details: list[Expression] = field(default_factory=list)  # More entries for its declaration to the run time.
    is_native: bool = False  # Its hierarchy has constructors, and it needs nothing from the object model.
    is_abstract: bool = False
    is_reached: bool = True  # By a generic helper.
    keeps_name: bool = True  # It states its name, which a minifier would change.
    shared_statics: list[str] = field(default_factory=list)  # Those that its instances read.
    late_members: list[str] = field(default_factory=list)  # The statements after it add them.
    PARTS = ("base", "members", "module_name", "details")


@dataclass(eq=False)
class Statement(Node):
    origin: ast.stmt | ast.ExceptHandler | None = field(default=None, kw_only=True, repr=False)


@dataclass(eq=False)
class Evaluate(Statement):
    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class Declare(Statement):
    keyword: Literal["const", "let", "var", ""]  # None is needed where the variable is declared elsewhere.
    targets: list[Expression]
    value: Expression | None = None
    PARTS = ("value", "targets")


@dataclass(eq=False)
class Return(Statement):
    value: Expression | None
    PARTS = ("value",)


@dataclass(eq=False)
class Throw(Statement):
    value: Expression
    PARTS = ("value",)


@dataclass(eq=False)
class If(Statement):
    test: Expression
    body: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)
    PARTS = ("test", "body", "otherwise")


@dataclass(eq=False)
class While(Statement):
    test: Expression
    body: list[Statement]
    PARTS = ("test", "body")


@dataclass(eq=False)
class ForOf(Statement):
    target: Expression
    items: Expression
    body: list[Statement]
    is_async: bool = False
    keyword: str = ""  # If the loop declares its target.
    PARTS = ("items", "target", "body")


@dataclass(eq=False)
class Labelled(Statement):
    body: list[Statement]
    label: str
    PARTS = ("body",)


@dataclass(eq=False)
class Jump(Statement):
    keyword: Literal["break", "continue"]
    block: Labelled | None = None


@dataclass(eq=False)
class Try(Statement):
    body: list[Statement]
    error: Expression | None = None
    handler: list[Statement] = field(default_factory=list)
    final: list[Statement] = field(default_factory=list)
    is_internal: bool = False  # It stands for no `try` of the Python's, even if `origin` is one.
    PARTS = ("body", "error", "handler", "final")


def undefined() -> Builtin:
    return Builtin("undefined")


def negated(test: Expression) -> Expression:
    """For a test that is a JavaScript boolean."""
    if isinstance(test, Unary) and test.operator == "!":
        return test.value
    opposites = {"===": "!==", "!==": "==="}
    if isinstance(test, Binary) and test.operator in opposites:
        return Binary(opposites[test.operator], test.left, test.right)
    return Unary("!", test)


def assigning(target: Expression, value: Expression) -> Evaluate:
    return Evaluate(Assign(target, value))


def call_method(variable: Variable, name: str, *arguments: Expression) -> Call:
    """Return a call of the JavaScript method `name` of the run-time object in `variable`."""
    return Call(Member(Var(variable), name), list(arguments))


def assignment_of(statement: Statement) -> Assign | None:
    return statement.value if isinstance(statement, Evaluate) and isinstance(statement.value, Assign) else None


def is_path(node: Node) -> bool:
    """Return whether `node` is a variable, or a field of one, so that reading it runs no code."""
    return isinstance(node, Var) or (isinstance(node, Member) and node.is_field and isinstance(node.owner, Var))


def with_type(node: Expression, value_type: Type) -> Expression:
    node.type = value_type
    return node


def copy_path(node: Expression, value_type: Type) -> Expression | None:
    """Return a second read of `node`, or None if that could have an effect."""
    if not is_path(node):
        return None
    duplicate = copy(node)
    duplicate.type = value_type
    if isinstance(duplicate, Member):
        duplicate.owner = copy(duplicate.owner)
    return duplicate


def assert_not_none(node: Expression) -> Expression:
    """Return `node` with a type that has no None."""
    if node.type is None or not node.type.may_be("none"):
        return node
    asserted = NonNull(node)
    asserted.type = node.type.exclude("none")
    return asserted


def is_op(node: Node | None, *names: str) -> bool:
    return isinstance(node, Op) and node.name in names
