"""The types of a whole program: the least solution for its variables, parameters, results, fields and collections.

Only the types of callers' arguments are assumed. Every other type follows from what can flow there, so a wrong
annotation cannot make it wrong.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from dataclasses import replace

from workbench.translate.compiler import primitives  # noqa: F401
from workbench.translate.compiler.inference.aliases import Aliases
from workbench.translate.compiler.inference.attributes import Attributes
from workbench.translate.compiler.inference.callers import Callers
from workbench.translate.compiler.inference.classes import Classes, ClassValue
from workbench.translate.compiler.inference.functions import Arguments, BoundPrimitive, FunctionValue, Signature
from workbench.translate.compiler.inference.guarded_cells import GuardedCells
from workbench.translate.compiler.inference.heap import Cell, Heap
from workbench.translate.compiler.inference.lattice import DYNAMIC, NEVER, SLICE, Type, create_object_type
from workbench.translate.compiler.inference.modules import ModuleValue
from workbench.translate.compiler.inference.positions import find_position_names
from workbench.translate.compiler.inference.statements import BodyAnalysis
from workbench.translate.compiler.inference.typed_dicts import TypedDicts
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.specialise.access import Access
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, receiver_of
from workbench.translate.compiler.traversal import children, targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Const,
    Entry,
    Expression,
    ForOf,
    Function,
    LibraryRef,
    Node,
    Op,
    Parameter,
    Return,
    Runtime,
    Statement,
    Var,
    Variable,
    is_op,
)

_MIN_TABLE_ROWS = 8
_SCALAR_BASES = {
    "str": ("str", "StrEnum"),
    "int": ("int", "IntEnum", "IntFlag"),
    "float": ("float", "int", "IntEnum", "IntFlag"),
}
# The run time calls these for `print`, `input` and `yield from`.
_PROTOCOL_METHODS = frozenset(("close", "flush", "readline", "send", "throw", "write"))
_REFLECTIVE_FUNCTIONS = frozenset(("attrgetter", "getattr", "getmembers", "methodcaller", "setattr", "vars"))


def _passes_namespace(node: Op) -> bool:
    keys = (entry.key for entry in walk(*node.arguments[2:]) if isinstance(entry, Entry))
    return str(getattr(node.arguments[1], "value", "")).endswith("args") and (
        len(node.arguments) > 3 or "namespace" in keys
    )


def _find_subclassed_kinds(facts: Facts) -> set[str]:
    """Return the scalar types that a class of SOURCE derives from. Its instances are objects in JavaScript.

    An enum does not count, since `tsc` rejects its members where a scalar is declared.
    """
    classes = (cls for cls in facts.hierarchy if cls.module.is_source and not cls.enum_members)
    names = {ast.unparse(base).rpartition(".")[2] for cls in classes for base in cls.node.origin.bases}
    return {kind for kind, bases in _SCALAR_BASES.items() if not names.isdisjoint(bases)}


def _list_functions_outside_bodies(function: Function) -> Iterator[Function]:
    """Yield `function`, and the functions in its defaults and details."""
    yield function
    defaults = filter(None, (parameter.default for parameter in function.parameters))
    for node in walk(*function.details, *defaults, enter_functions=False):
        if isinstance(node, Function):
            yield from _list_functions_outside_bodies(node)


def _list_records(node: Node) -> Iterator[Expression]:
    """Yield the arrays in `node` that stand for a fixed number of values, and not for a list."""
    match node:
        case Assign(Array(), Array() as values):
            yield values
        case Op("dictOf", [Array(pairs)]):
            yield from (pair for pair in pairs if isinstance(pair, Array))
        case Op("dictOf", [Op("collect", [_, Function(body=[Return(Array() as pair)]), *_])]):
            yield pair


class ProgramTypes:
    """Callers are held to the declared types, if `facts` says that the port is typed."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.heap, self.access = facts, Heap(), Access(facts)
        self.classes = Classes(facts, self.heap, self.get_signature)
        self.attributes = Attributes(self)
        self.analyses: dict[Function | Module, BodyAnalysis] = {}
        self.volatile_variables: set[Variable] = set()  # More than one function assigns them.
        self._may_reassign_any_field = False
        self._reassigned_fields: set[str] = set()  # They are assigned outside `__init__`.
        self.records: set[Expression] = set()
        self.shared_sites: dict[Node, Hashable] = {}  # The rows of a table share one allocation site.
        self._signatures: dict[Function, Signature] = {}
        self._variables: dict[Variable, Cell] = {}
        self._namespaces: dict[Variable, Class] = {}
        self._open_methods: set[Node] = set()
        self._named_accessors: set[Node] = set()
        self.has_class_proxies = any("__class__" in cls.members for cls in facts.hierarchy)
        self.typed_dicts = TypedDicts(facts.program.sources)
        self.subclassed_kinds = _find_subclassed_kinds(facts)
        self._scan()
        self.position_names = find_position_names(facts.program.sources) if facts.is_typed else set()
        self.bounded_parameters: set[Parameter] = set()  # Their callers' ints are checked against MAX_POSITION.
        self.callees: dict[Node, set[Function]] = {}  # By call site.
        self.default_dicts = Cell(self.heap)
        self.aliases = Aliases(facts.program.sources)
        if facts.is_typed:
            self.classes.close_classes()
            if facts.tested.samples:  # Annotations can be wrong, so they count only if tests can try them.
                GuardedCells(self).add_guards()
            self._define_classes()
        else:
            self.heap.escape(SLICE)
        callers = Callers(self)
        for analysis in self.analyses.values():
            self.heap.schedule(analysis.run)
        self.heap.run_tasks()
        while callers.fill_unknown_parameters():
            self.heap.run_tasks()

    def _scan(self) -> None:
        bodies: list[tuple[Module, Function | None, list[Statement]]] = [
            (module, None, module.body) for module in self.facts.modules
        ]
        assigning_bodies: dict[Variable, int] = {}
        for index, (module, function, body) in enumerate(bodies):
            for node in walk(*body, enter_functions=False):
                self.records.update(_list_records(node))
                if isinstance(node, Array) or is_op(node, "tupleOf"):
                    self._share_sites(node)
                if isinstance(node, Function):
                    bodies += [(module, inner, inner.body) for inner in _list_functions_outside_bodies(node)]
                elif isinstance(node, Assign | ForOf):
                    for variable in (target.variable for target, _ in targets_in(node.target)):
                        is_foreign = not variable.is_temporary and (
                            variable.owner is not function or variable.module is not module
                        )
                        if (
                            is_foreign
                            or variable.is_assigned_outside
                            or assigning_bodies.setdefault(variable, index) != index
                        ):
                            self.volatile_variables.add(variable)
                elif is_op(node, "vars") and module.is_source:
                    self._may_reassign_any_field = True
                elif isinstance(node, Op) and node.name in ("getattr", "callMethod", "setattr", "delattr"):
                    self._note_attribute(node, module, function)
        for module, function, body in bodies:
            self.analyses[function or module] = BodyAnalysis(self, module, function, body)

    def _share_sites(self, table: Node) -> None:
        rows = list(children(table))
        if len(rows) >= _MIN_TABLE_ROWS:
            self.shared_sites.update(dict.fromkeys(rows, (self.shared_sites.get(table, table), "row")))
        elif table in self.shared_sites:
            self.shared_sites.update({row: (self.shared_sites[table], index) for index, row in enumerate(rows)})

    def _note_attribute(self, node: Op, module: Module, function: Function | None) -> None:
        name = node.arguments[1].value if len(node.arguments) > 1 and isinstance(node.arguments[1], Const) else None
        is_written = is_op(node, "setattr", "delattr")
        owner = node.arguments[0]
        is_own_attribute = isinstance(owner, Var) and owner.variable.name == "self"
        is_initialising = function is not None and function.name == "__init__"
        if is_written and isinstance(name, str) and not (is_initialising and is_own_attribute):
            self._reassigned_fields.add(name)
        if name == "__setattr__" and isinstance(field := node.arguments[3:4] and node.arguments[3], Const):
            self._reassigned_fields.add(str(field.value))
            self.facts.stored_names.add(str(field.value))
        if module.kind in ("source", "installed"):
            is_computed = (is_written and name is None) or name in ("__dict__", "__setattr__")
            self._may_reassign_any_field |= is_computed or (name == "__init__" and not is_initialising)
            # A parser of command lines stores its results on the object that it is given after the arguments.
            self.classes.has_reflective_library |= str(name).startswith("parse_") and _passes_namespace(node)
            return
        if isinstance(name, str) and not is_own_attribute:  # No closed class derives from a library's.
            self.classes.library_reads.add(name)
            self.classes.library_writes.update([name] if is_written else ())

    def _list_function_values(self) -> Iterator[str]:
        """Yield the names of the built-in and library functions that SOURCE uses other than by a direct call."""
        for node in walk(*(statement for module in self.facts.program.sources for statement in module.body)):
            match node:
                case Op("call", [LibraryRef() as callee, *names]) if callee.member.name in (
                    "attrgetter",
                    "methodcaller",
                ):
                    names = names[:1] if callee.member.name == "methodcaller" else names
                    if all(isinstance(name, Const) for name in names):
                        self.classes.library_reads.update(
                            ".".join(str(name.value) for name in names if isinstance(name, Const)).split(".")
                        )
                        self._named_accessors.add(callee)
                case LibraryRef(member) if node not in self._named_accessors:
                    yield member.name
                case Runtime(name):
                    yield name

    def _define_classes(self) -> None:
        self.classes.library_reads |= self.facts.library_words | self.facts.builtin_method_names | _PROTOCOL_METHODS
        self.classes.has_reflective_library |= not _REFLECTIVE_FUNCTIONS.isdisjoint(self._list_function_values())
        self.classes.define_methods()
        for cls in (cls for cls in self.facts.hierarchy if cls not in self.classes.instances):
            methods = (member.value for member in cls.definitions if member.kind in ("method", "get", "set", "class"))
            self._open_methods.update(set(methods) - cls.unbound_methods)
        for cls in self.classes.instances:
            namespace, class_getter = (parameter.target for parameter in cls.node.fill.parameters)
            assert isinstance(namespace, Var) and isinstance(class_getter, Var)
            self._namespaces[namespace.variable] = cls
            getter = self.get_signature(Function())
            getter.result.add(self.classes.get_class_type(cls))
            self.get_signature(cls.node.fill).call(Arguments([DYNAMIC, getter.value.type]))

    def is_foreign(self, node: Expression) -> bool:
        """Return whether `node`, although dynamic, is neither a closed class nor an instance of one."""
        if not isinstance(node, Var):
            return isinstance(node, Runtime | LibraryRef)
        function = node.variable.owner
        return function in self._open_methods and function is not None and receiver_of(function) is node.variable

    def is_final_field(self, name: str) -> bool:
        """Return whether only `__init__` assigns the fields called `name`."""
        return not (
            self._may_reassign_any_field or self.classes.has_reflective_library or name in self._reassigned_fields
        )

    def get_signature(self, function: Function) -> Signature:
        if function not in self._signatures:
            self._signatures[function] = Signature(self.heap, function)
        return self._signatures[function]

    def get_variable_cell(self, variable: Variable) -> Cell:
        if variable not in self._variables:
            cell = self._variables[variable] = Cell(self.heap)
            if variable.is_assigned_outside or not variable.definitions:
                self.heap.escape_cell(cell, is_writable=True)
        return self._variables[variable]

    def get_module_type(self, module: Module) -> Type:
        return create_object_type(
            self.heap.get_object(module, lambda: ModuleValue(self.heap, module, self.get_variable_cell))
        )

    def find_class_of_namespace(self, node: Expression) -> Class | None:
        """Return the closed class whose body has `node` as its namespace."""
        return self._namespaces.get(node.variable) if isinstance(node, Var) else None

    def define_member(self, cls: Class, name: str, value: Type) -> None:
        member = cls.members.get(name)
        if member is None or member.kind == "field":
            self.classes.field_names[cls][name] = None
            if name in cls.enum_members:
                self.classes.define_enum_member(cls, name, value)
            else:
                self.classes.write_attribute(cls, name, value, is_instance=False)

    def read_namespace(self, cls: Class, name: str) -> Type:
        member = cls.members.get(name)
        if name in cls.enum_members:
            return self.classes.get_field(cls, "value").read()
        if member and member.kind == "field":
            return self.classes.get_field(cls, name).read()
        if member and member.kind != "get":
            self.classes.escape_member(member)
        return DYNAMIC

    def call_value(self, site: Expression, callee: Type, arguments: Arguments, *, is_exact: bool = False) -> Type:
        """With `is_exact`, a class in `callee` is not one of its subclasses."""
        result = NEVER
        functions = callee.get_objects(FunctionValue)
        if len({function.signature.function.name for function in functions}) > 1:
            arguments = replace(arguments, is_uncertain=True)
        for function in functions:
            self.callees.setdefault(site, set()).add(function.signature.function)
            result |= function.call(arguments)
        for method in callee.get_objects(BoundPrimitive):
            result |= self.attributes.call_primitive(site, method.receiver.read(), method.name, arguments, [])
        for value in callee.get_objects(ClassValue):
            members = (member.value for member in self.classes.list_members(value.cls, "__init__"))
            self.callees.setdefault(site, set()).update(item for item in members if isinstance(item, Function))
            result |= self.classes.construct(value.cls, arguments, is_exact=is_exact)
        if callee.is_open or callee.may_be("instance", "module"):
            self.heap.escape(*arguments.list_types())
            result |= DYNAMIC
        return result
