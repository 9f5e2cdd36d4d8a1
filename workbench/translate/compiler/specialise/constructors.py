"""Which hierarchies of a typed port get JavaScript constructors in place of `__init__` methods.

A constructor cannot run on an object that exists, and must call its base's once before it uses `this`.
"""

from collections.abc import Collection

from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.specialise.arguments import has_keywords, placed
from workbench.translate.compiler.specialise.hierarchy import Class, receiver_of
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Assign,
    Builtin,
    Call,
    Const,
    Evaluate,
    Expression,
    Function,
    GeneratedMethod,
    Member,
    Node,
    Op,
    Return,
    Runtime,
    Statement,
    Var,
    is_op,
)

_CREATION_HOOKS = ("__call__", "__getattribute__", "__new__")


def _uses_receiver(function: Function, *roots: Node) -> bool:
    return any(isinstance(node, Var) and node.variable is receiver_of(function) for node in walk(*roots))


def _get_stored_field(function: Function, statement: Statement) -> str | None:
    """Return the field of the receiver in which `statement` stores a constant or a parameter that never changes."""
    match statement:
        case Evaluate(Assign(Member(Var(owner), name), value)) if owner is receiver_of(function):
            is_fixed = isinstance(value, Const) or (isinstance(value, Var) and len(value.variable.definitions) == 1)
            return name if is_fixed else None
    return None


class Constructors:
    def __init__(self, types: ProgramTypes, plain_classes: Collection[Class]) -> None:
        self.types, self.facts = types, types.facts
        self._bodies: dict[Function, list[Statement]] = {}
        self._resolved_names: set[Node] = set()  # The `__init__` of each call that becomes `super(...)`.
        self.classes: set[Class] = set()
        for root in types.classes.list_root_classes():
            if all(cls in plain_classes and self._allows_constructor(cls) for cls in root.family):
                self.classes.update(root.family)
        self.classes -= {member for cls in self._list_reinitialised_classes() for member in cls.ancestors[-1].family}

    def _list_reinitialised_classes(self) -> list[Class]:
        """Return the classes whose `__init__` may be used other than to begin that of a subclass."""
        hierarchy = self.facts.hierarchy
        owners = {node: cls for cls in hierarchy for node in walk(cls.node.fill)}
        nodes = list(walk(*(statement for module in self.facts.program.sources for statement in module.body)))
        unresolved = {
            node for node in nodes if isinstance(node, Const) and node.value == "__init__"
        } - self._resolved_names
        classes: list[Class] = []
        for node in nodes:
            match node:
                case Op("callMethod" | "getattr", [owner, name, *_]) if name in unresolved:
                    cls = owners.get(node) if is_op(owner, "superOf") else hierarchy.named(owner)
                    classes += [cls] if cls else []
                    unresolved -= {name} if cls or self.types.is_foreign(owner) else set()
        return list(hierarchy) if unresolved else classes

    def _allows_constructor(self, cls: Class) -> bool:
        setter = cls.members.get("__setattr__")
        if any(name in cls.members for name in _CREATION_HOOKS) or (setter and not setter.is_generated):
            return False
        if f"{cls.module.name}:{cls.node.qualified_name}" in self.facts.tested.subclassed:
            return False
        if any(getattr(member.value, "takes_options", False) for member in cls.definitions):
            return False  # Only the object model converts a caller's Dates.
        if cls.module.cycle or not (cls.variable and cls.variable.is_global):
            return False  # It has no declared type, nor the members that come with one.
        if cls in self.types.classes.dynamic_bases or not self._needs_no_instantiation_check(cls):
            return False
        function = cls.function("__init__", "method")
        if function is None:
            return "__init__" not in cls.members
        if not function.is_procedure or not receiver_of(function):
            return False
        body = self._order_body(cls, function) if cls.bases or cls.is_exception else function.body
        self._bodies[function] = body or []
        return body is not None

    def _needs_no_instantiation_check(self, cls: Class) -> bool:
        """`tsc` refuses to instantiate an abstract class, but only where it sees the class."""
        if (cls.marker_bases or cls.node.keywords) and not cls.is_plain_abc:
            return False
        is_constructed = (
            cls in self.types.classes.constructed or f"{cls.node.name}.__init__" in self.facts.tested.samples
        )
        return not (cls.is_abstract and (is_constructed or self.types.classes.values[cls].has_escaped))

    def _find_base_arguments(self, cls: Class, function: Function, statement: Statement) -> list[Expression] | None:
        """Return the arguments if `statement` calls the `__init__` that `cls` inherits."""
        match statement:
            case Evaluate(Op("callMethod", [Op("superOf", [_, receiver]), Const("__init__") as name, *arguments])):
                pass
            case Evaluate(
                Op("callMethod", [Var() | Runtime() as base, Const("__init__") as name, receiver, *arguments])
            ):
                is_builtin_base = isinstance(base, Runtime) and [base.name] == cls.builtin_bases
                if not is_builtin_base and [self.facts.hierarchy.named(base)] != cls.bases:
                    return None
            case _:
                return None
        if not isinstance(receiver, Var) or receiver.variable is not receiver_of(function):
            return None
        self._resolved_names.add(name)
        return arguments

    def _order_body(self, cls: Class, function: Function) -> list[Statement] | None:
        """Return the body of `function` with a `super(...)` call where JavaScript allows it, or None."""
        owner = cls.owner_of("__init__", skipped=1)
        inherited = owner.function("__init__", "method") if owner else None
        calls = [(item, self._find_base_arguments(cls, function, item)) for item in function.body]
        calls = [(statement, arguments) for statement, arguments in calls if arguments is not None]
        if not calls:
            return self._add_implied_call(cls, function, inherited)
        statement, arguments = calls[0]
        assert arguments is not None
        given = placed(inherited.parameters[1:], arguments) if inherited else arguments
        is_accepted = inherited or (cls.is_exception and not has_keywords(arguments)) or not arguments
        index = function.body.index(statement)
        # The base's own code might read a field, or store to it.
        moved = [
            item
            for item in function.body[:index]
            if not inherited and _get_stored_field(function, item) not in (None, "args", "message")
        ]
        before = [item for item in function.body[:index] if item not in moved]
        returns = any(isinstance(node, Return) for node in walk(*before, enter_functions=False))
        if len(calls) > 1 or given is None or not is_accepted or returns or _uses_receiver(function, *before, *given):
            return None
        call = Evaluate(Call(Builtin("super"), given), origin=statement.origin)
        return [*before, call, *moved, *function.body[index + 1 :]]

    @staticmethod
    def _add_implied_call(cls: Class, function: Function, inherited: Function | None) -> list[Statement] | None:
        """A dataclass's `__init__` stores its base's fields itself, which the base's constructor can do for it."""
        if inherited is None:
            return None if cls.is_exception else [Evaluate(Call(Builtin("super"), [])), *function.body]
        own = {parameter.name: parameter.target for parameter in function.parameters[1:]}
        names = [_get_stored_field(inherited, statement) for statement in inherited.body]
        is_generated = isinstance(function.origin, GeneratedMethod) and isinstance(inherited.origin, GeneratedMethod)
        is_stored = names == [_get_stored_field(function, statement) for statement in function.body[: len(names)]]
        if not (is_generated and is_stored) or names != [parameter.name for parameter in inherited.positional[1:]]:
            return None
        targets = [own.get(str(name)) for name in names]
        arguments: list[Expression] = [Var(target.variable) for target in targets if isinstance(target, Var)]
        for argument, target in zip(arguments, targets, strict=False):
            argument.type = target.type if target else None
        is_complete = len(arguments) == len(names)
        return [Evaluate(Call(Builtin("super"), arguments)), *function.body[len(names) :]] if is_complete else None

    def rewrite_initialiser(self, cls: Class) -> None:
        if function := cls.function("__init__", "method"):
            is_root = not cls.bases and not cls.is_exception
            function.body = [
                statement
                for statement in self._bodies[function]
                if not (is_root and self._find_base_arguments(cls, function, statement) == [])
            ]
