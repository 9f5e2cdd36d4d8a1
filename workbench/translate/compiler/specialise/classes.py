"""Classes that use none of Python's machinery become JavaScript classes."""

from copy import copy

from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.printing.words import is_identifier
from workbench.translate.compiler.specialise.arguments import has_keywords, placed
from workbench.translate.compiler.specialise.calls import or_none, without_result
from workbench.translate.compiler.specialise.constructors import Constructors
from workbench.translate.compiler.specialise.dataclass_fields import access_fields_directly
from workbench.translate.compiler.specialise.face import may_take_options
from workbench.translate.compiler.specialise.hierarchy import Class, Definition, is_exception, receiver_of
from workbench.translate.compiler.specialise.signatures import Uses
from workbench.translate.compiler.traversal import blocks_of, children, rewrite, walk
from workbench.translate.compiler.tree import (
    Array,
    AttributeName,
    Builtin,
    Call,
    ClassDef,
    ClassMember,
    Const,
    Entry,
    Evaluate,
    Expression,
    Function,
    Member,
    Node,
    Object,
    Op,
    PlainClass,
    Runtime,
    Statement,
    Var,
    assigning,
    assignment_of,
    is_op,
    undefined,
)

_MACHINERY = {
    "__new__",
    "__getattr__",
    "__init_subclass__",
    "__class_getitem__",
    "__set_name__",
    "__buffer__",
}
_FUNCTION_PROPERTIES = ("name", "length")  # A JavaScript class has these itself.
_STORAGE_SLOTS = ("__dict__", "__weakref__")
_JAVASCRIPTS_OWN = {"constructor", "prototype", "toString", "__proto__", "__class__", "__dict__", "__module__"}
# A class with a constructor of its own gets these from nowhere.
_FROM_THE_ROOT = {"__call__", "__iter__", "__repr__", "__str__", "__setattr__", "__getattribute__", "next"}
_CONVERSIONS = ("__iter__", "__repr__", "__str__")
_NEEDED_AT_CREATION = {*_JAVASCRIPTS_OWN, "__call__", "__getattribute__", "__init__", "__setattr__", "__slots__"}


def _mentions(root: Node, variable_of: Expression, *, outside_arrows: bool = False) -> bool:
    """With `outside_arrows`, only where `this` would be another."""
    assert isinstance(variable_of, Var)
    if isinstance(root, Var):
        return root.variable is variable_of.variable and not outside_arrows
    has_own_this = isinstance(root, (PlainClass, ClassDef)) or (isinstance(root, Function) and not root.is_arrow)
    return any(
        _mentions(each, variable_of, outside_arrows=outside_arrows and not has_own_this) for each in children(root)
    )


def _is_unread(cls: Class, definition: Definition) -> bool:
    """Whether it is the text of annotations, which lowering keeps only for decorators and metaclasses."""
    is_protocol = "typing.Protocol" in cls.marker_bases.values()
    return definition.name == "__annotations__" and is_op(definition.value, "dictOf") and not is_protocol


def _list_inherited_bases(cls: Class) -> list[Expression]:
    """Return the bases that supply members, without their type arguments."""
    bases = (base for index, base in enumerate(cls.node.bases) if index not in cls.marker_bases)
    return [base.arguments[0] if isinstance(base, Op) and base.name == "at" else base for base in bases]


def _has_plain_bases(cls: Class) -> bool:
    """Whether creating a subclass runs no code other than that of `abc` and `typing`."""
    bases = _list_inherited_bases(cls)
    is_subscripted = any(is_op(base, "at") for base in cls.node.bases)
    return (
        not cls.is_opaque
        and all(isinstance(base, (Var, Runtime)) for base in bases)
        and len(cls.bases) + len(cls.builtin_bases) == len(bases)
        and all(name == "PyObject" or is_exception(name) for name in cls.builtin_bases)
        and all(isinstance(keyword, Entry) and keyword.key == "metaclass" for keyword in cls.node.keywords)
        and not (is_subscripted and any("__class_getitem__" in each.members for each in cls.ancestors))
    )


def _has_plain_slots(value: Expression) -> bool:
    """Whether `value` lists the slots literally, and none is named like a special method."""
    items = value.items if isinstance(value, Array) else value.arguments if is_op(value, "tupleOf") else [value]  # type: ignore[attr-defined]
    names = [item.value if isinstance(item, Const) else None for item in items]
    return all(isinstance(name, str) and (not name.endswith("__") or name in _STORAGE_SLOTS) for name in names)


def _is_fixed(definition: Definition) -> bool:
    is_field_default = definition.statement.origin is None  # Of a dataclass: a literal or a fixed variable.
    return isinstance(definition.value, Const) or is_field_default


def _build_details(cls: Class, *, is_native: bool = False) -> list[Expression]:
    """Return the entries that tell the run time what the JavaScript class cannot express."""
    details: list[Expression] = []
    if not is_native and any(each.marker_bases or each.node.keywords for each in cls.ancestors):
        details += [Entry("listedBases", Array(cls.node.bases)), *cls.node.keywords]
    if abstract := dict.fromkeys(each.name for each in cls.definitions if each.is_abstract and not is_native):
        details.append(Entry("abstractMethods", Array([*map(AttributeName, abstract)])))
    if shadowed := [
        each
        for each in cls.definitions
        if each.kind == "field" and each.name in _FUNCTION_PROPERTIES and _is_fixed(each)
    ]:
        details.append(Entry("members", Object([Entry(each.name, _current_value(each)) for each in shadowed])))
    return details


class PlainClasses:
    def __init__(self, types: ProgramTypes) -> None:
        self.facts = facts = types.facts
        self.escaping = Uses(list(walk(*(each for module in facts.modules for each in module.body)))).escaping
        self._late_members = {cls: self._list_late_members(cls) for cls in facts.hierarchy}
        self._plain = {cls.node: cls for cls in facts.hierarchy if self.is_plain(cls)}
        access_fields_directly(facts)
        candidates = {
            cls
            for cls in self._plain.values()
            if not any(each.name in _CONVERSIONS for each in self._late_members[cls])
        }
        self._constructors = Constructors(types, candidates)
        for cls in self._constructors.classes:
            cls.node.is_public &= any(
                each.name.endswith("__") for member in cls.family for each in self._late_members[member]
            )

    def _list_late_members(self, cls: Class) -> list[Definition]:
        """Return the members of a typed port's class that only the run time can add, such as decorated methods."""
        late: list[Definition] = []
        for each in cls.definitions if self.facts.is_typed and cls.module.is_source else ():
            used = set(map(cls.member_name, walk(each.value)))
            is_late = each.kind == "field" and (not self.fits(cls, each) or any(other.name in used for other in late))
            late += [each] if is_late and each.name not in _NEEDED_AT_CREATION else []
        return late

    def is_plain(self, cls: Class) -> bool:
        node = cls.node
        if (
            cls.variable is None
            or cls.is_decorated
            or len(_list_inherited_bases(cls)) > 1
            or _MACHINERY & cls.members.keys()
        ):
            return False
        for each in cls.ancestors:
            if not _has_plain_bases(each) or "__init_subclass__" in each.members or each.is_decorated:
                return False
        namespace = node.fill.parameters[0].target
        for statement in cls.other_statements:
            assignment = assignment_of(statement)
            is_kept = assignment and isinstance(assignment.target, Var) and assignment.target.variable.is_temporary
            if not is_kept or _mentions(statement, namespace):
                return False
        return None not in cls.members.values() and all(
            each in self._late_members[cls] or self.fits(cls, each) for each in cls.definitions
        )

    def fits(self, cls: Class, definition: Definition) -> bool:
        name, value = definition.name, definition.value
        namespace = cls.node.fill.parameters[0].target
        is_static = definition.kind in ("static", "class", "field")
        if name in _JAVASCRIPTS_OWN or not is_identifier(name):
            return False
        if is_static and name in _FUNCTION_PROPERTIES:
            return _is_fixed(definition) and not cls.is_exception
        if name == "__slots__":
            return _has_plain_slots(value)
        if definition.kind == "field":
            used = [cls.members[each] for each in filter(None, map(cls.member_name, walk(value)))]
            is_made = any(
                isinstance(each, (ClassDef, PlainClass)) or (isinstance(each, Function) and not each.is_arrow)
                for each in walk(value)
            )
            return (
                all(each and each.kind == "field" and each.name not in _FUNCTION_PROPERTIES for each in used)
                and not is_made
                and not self.may_want_its_name(value)
            )
        assert isinstance(value, Function)
        count = {"get": 1, "set": 2}.get(definition.kind)
        if count and (
            len(value.parameters) != count or value.is_generator or value.is_async or name in ("name", "message")
        ):
            return False
        if definition.kind == "set" and not cls.function(name, "get"):
            return False
        has_receiver = definition.kind == "static" or (bool(value.positional) and not value.positional[0].default)
        return has_receiver and not _mentions(value, namespace)

    def may_want_its_name(self, value: Expression) -> bool:
        """Whether the value may be one that wants to hear of its name as the class is made."""
        is_computed = isinstance(value, (Call, Op)) and not is_op(value, "tupleOf", "dictOf", "float")
        return is_computed and any("__set_name__" in each.members for each in self.facts.hierarchy)

    def has_constructor(self, cls: Class) -> bool:
        """Whether nothing can need its `__init__` apart from making an instance."""
        tested = f"{cls.module.name}:{cls.node.qualified_name}" in self.facts.tested.subclassed
        if cls.node.is_public or _build_details(cls):
            return False
        if cls.bases or cls.subclasses or set(cls.builtin_bases) - {"PyObject"} or tested or not cls.module.is_source:
            return False
        if (
            cls.variable in self.escaping
            or any(each.is_opaque for each in self.facts.hierarchy)
            or _FROM_THE_ROOT & cls.members.keys()
        ):
            return False
        initialise = cls.function("__init__", "method")
        own = list(walk(*initialise.body)) if initialise else []
        if any(isinstance(each, Op) and each.name == "superOf" for each in own) or (
            initialise and not initialise.is_procedure
        ):
            return False
        is_called = any(isinstance(each, Const) and each.value == "__init__" for each in self.facts.nodes[cls.module])
        members = (each for each in cls.definitions if not _is_unread(cls, each))
        return not is_called and all(each.kind in ("method", "get", "set") for each in members)

    def convert(self, cls: Class) -> PlainClass:
        is_native = cls in self._constructors.classes
        node, has_constructor = cls.node, is_native or (not self.facts.is_typed and self.has_constructor(cls))
        if is_native:
            self._constructors.rewrite_initialiser(cls)
        members = []
        for each in cls.definitions:
            if (
                _is_unread(cls, each)
                or each in self._late_members[cls]
                or (each.kind == "field" and each.name in _FUNCTION_PROPERTIES)
            ):
                continue
            value = _current_value(each)
            if each.kind == "field":
                value = rewrite(value, lambda part: self.from_this(cls, part))  # type: ignore[assignment]
            elif isinstance(value, Function):
                self.as_method(cls, value, has_receiver=each.kind != "static", is_instance=each.kind == "method")
            name = "constructor" if each.name == "__init__" and has_constructor else each.name
            members.append(ClassMember(each.kind, name, value, each.statement.origin))  # type: ignore[arg-type]
        bases = _list_inherited_bases(cls)
        is_root = has_constructor and not cls.bases and not cls.is_exception
        base = None if is_root else copy(bases[0]) if bases else Runtime("PyObject")
        made = PlainClass(node.name, node.qualified_name, base, members, node.module_name, node.origin)
        made.is_public, made.details = node.is_public, _build_details(cls, is_native=is_native)
        made.is_native, made.is_abstract = is_native, is_native and cls.is_abstract
        made.late_members = [each.name for each in self._late_members[cls]]
        return made

    def _add_late_member(self, cls: Class, definition: Definition) -> Statement:
        variable, getter = cls.variable, cls.node.fill.parameters[1].target
        assert variable and isinstance(getter, Var)

        def change(node: Node) -> Node:
            if isinstance(node, Call) and isinstance(node.callee, Var) and node.callee.variable is getter.variable:
                return Var(variable)
            name = cls.member_name(node)
            return Op("lookup", [Var(variable), AttributeName(name)]) if name else node

        statement = Evaluate(
            Op("addMember", [Var(variable), AttributeName(definition.name), _current_value(definition)])
        )
        statement.origin = definition.statement.origin
        rewrite(statement, change)
        return statement

    @staticmethod
    def from_this(cls: Class, node: Node) -> Node:
        name = cls.member_name(node)
        return Member(Builtin("this"), name, is_attribute=True) if name else node

    def as_method(self, cls: Class, function: Function, *, has_receiver: bool, is_instance: bool) -> None:
        getter = cls.node.fill.parameters[1].target
        assert cls.variable and isinstance(getter, Var)
        own = cls.variable
        direct = set(walk(*function.body, enter_functions=False)) if is_instance and receiver_of(function) else set()

        def change(node: Node) -> Node:
            if isinstance(node, Call) and isinstance(node.callee, Var) and node.callee.variable is getter.variable:
                return Var(own)
            is_call = isinstance(node, Op) and node.name == "callMethod" and node in direct
            return (
                self.super_call(cls, function, node) if is_call and isinstance(node, Op) else None
            ) or without_result(node)

        rewrite(function, change)
        if not has_receiver:
            return
        first = function.parameters.pop(0).target
        assert isinstance(first, Var)
        is_fixed = len(first.variable.definitions) == 1
        if is_fixed and not any(_mentions(each, first, outside_arrows=True) for each in function.body):
            rewrite(
                function,
                lambda node: Builtin("this") if isinstance(node, Var) and node.variable is first.variable else node,
            )
        else:
            function.body.insert(0, assigning(first, Builtin("this")))

    def super_call(self, cls: Class, function: Function, node: Op) -> Expression | None:
        owner, name, *arguments = node.arguments
        if not isinstance(owner, Op) or owner.name != "superOf" or not isinstance(name, Const):
            return None
        start, receiver = owner.arguments
        is_own = isinstance(start, Var) and start.variable is cls.variable
        is_own &= isinstance(receiver, Var) and receiver.variable is receiver_of(function)
        # With several bases, the next class in line depends on the instance.
        if not is_own or any(len(_list_inherited_bases(each)) > 1 for each in cls.family):
            return None
        callee = Member(Builtin("super"), str(name.value), is_attribute=True)
        if home := cls.owner_of(str(name.value), skipped=1):
            inherited = home.function(str(name.value), "method")
            parameters = self.parameters.get(inherited) if inherited else None
            given = None if parameters is None else placed(parameters, arguments)
            if given is None or inherited is None or inherited.is_coroutine:
                return None
            is_misread = inherited.takes_options and given and isinstance(given[-1], Var)
            last = parameters[len(given) - 1] if is_misread and parameters and len(given) <= len(parameters) else None
            return or_none(Call(callee, [*given, undefined()] if last and may_take_options(last) else given), inherited)
        takes_any = cls.is_exception
        fits = not arguments or (takes_any and not has_keywords(arguments))
        return (
            Call(callee, arguments)
            if fits and name.value in ("__init__", *(["__str__"] if takes_any else []))
            else None
        )

    def convert_all(self) -> None:
        hierarchy = self.facts.hierarchy
        functions = (each.value for cls in hierarchy for each in cls.definitions if each.kind == "method")
        self.parameters = {
            each: each.parameters[1:] for each in functions if isinstance(each, Function) and each.positional
        }
        plain = self._plain
        for module in self.facts.modules:
            blocks = [module.body, *(block for node in walk(*module.body) for block in blocks_of(node))]
            for block in reversed(blocks):
                block[:] = [each for statement in block for each in self.statements(statement, plain)]

    def statements(self, statement: Statement, plain: dict[ClassDef, Class]) -> list[Statement]:
        assignment = assignment_of(statement)
        if assignment is None or not isinstance(assignment.value, ClassDef) or assignment.value not in plain:
            return [statement]
        cls = plain[assignment.value]
        assignment.value = self.convert(cls)
        for each in cls.other_statements:
            each.origin = None
        return [
            *cls.other_statements,
            statement,
            *(self._add_late_member(cls, each) for each in self._late_members[cls]),
        ]


def _current_value(definition: Definition) -> Expression:
    """Earlier passes may have replaced a field's expression."""
    assignment = assignment_of(definition.statement)
    return assignment.value if assignment and definition.kind == "field" else definition.value
