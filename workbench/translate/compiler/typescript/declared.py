"""The type that each variable, function and class member is declared with."""

from dataclasses import dataclass, field

from workbench.translate.compiler.expected import Forms, joined
from workbench.translate.compiler.inference.callers import convert_forms, has_other_forms
from workbench.translate.compiler.inference.classes import have_same_parameters
from workbench.translate.compiler.inference.lattice import ARRAYS, DYNAMIC, NEVER, UNDEFINED, Type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, is_exception
from workbench.translate.compiler.traversal import can_complete, walk
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Builtin,
    ClassDef,
    ClassMember,
    Function,
    Member,
    Node,
    Op,
    Parameter,
    PlainClass,
    Return,
    Runtime,
    Var,
    Variable,
)
from workbench.translate.compiler.typescript.spelling import is_union
from workbench.translate.compiler.typescript.type_definitions import list_type_definitions

_ERROR_MEMBERS = ("args", "cause", "message", "name")


@dataclass(frozen=True)
class Declaration:
    """It is *exact* if it is the inferred type. Otherwise it is what an annotation or the tests lead one to expect."""

    type: Type
    is_exact: bool = True


UNTYPED = Declaration(DYNAMIC)


@dataclass(eq=False)
class Shape:
    """A class whose name is also a type. One that the run time creates has an interface, with only its fields."""

    node: PlainClass | ClassDef
    variable: Variable
    cls: Class
    base: Shape | None = None
    fields: dict[str, Declaration] = field(default_factory=dict)  # Those that it is the first to declare.

    @property
    def ancestors(self) -> list[Shape]:
        """Itself first."""
        return [self, *(self.base.ancestors if self.base else ())]

    @property
    def members(self) -> list[ClassMember]:
        return self.node.members if isinstance(self.node, PlainClass) else []

    @property
    def has_any_member(self) -> bool:
        return any(isinstance(each.node, ClassDef) for each in self.ancestors)

    def own(self, name: str) -> ClassMember | None:
        return next((each for each in self.members if each.name == name and each.kind != "set"), None)

    def member(self, name: str) -> ClassMember | None:
        """What its instances have as a method or a getter."""
        found = (each.own(name) for each in self.ancestors)
        return next((each for each in found if each and each.kind in ("method", "get")), None)

    @property
    def has_typed_base(self) -> bool:
        """Whether it extends its base without a cast, which would hide the base's static members."""
        if not isinstance(node := self.node, PlainClass):
            return False
        is_typed = isinstance(node.base, Runtime) and is_exception(node.base.name)
        is_typed |= bool(self.base and isinstance(self.base.node, PlainClass))
        return is_typed and (node.is_native or not self.own("__init__"))

    def find_static(self, name: str) -> ClassMember | None:
        member = self.own(name)
        if member is None and self.base and self.has_typed_base:
            return self.base.find_static(name)
        return member if member and member.kind in ("static", "class", "field") else None

    def field_of(self, name: str) -> Declaration | None:
        return next((each.fields[name] for each in self.ancestors if name in each.fields), None)


def _find_unbound_variable(node: Node) -> Variable | None:
    """Return the variable that `node` reads although it may not be assigned."""
    match node:
        case Op("bound" | "boundGlobal", [Var(variable), *_]) | Binary(_, Var(variable), Builtin("undefined")):
            return variable
    return None


class Declared:
    def __init__(self, facts: Facts, types: ProgramTypes) -> None:
        self.types = types
        self.shapes: dict[PlainClass | ClassDef, Shape] = {}
        self.overridden: dict[Function, Function] = {}  # By the method that overrides it.
        self.methods: set[Function] = set()
        nodes = list(walk(*(statement for module in facts.program.sources for statement in module.body)))
        self._unbound_variables = set(filter(None, map(_find_unbound_variable, nodes)))
        for cls in facts.hierarchy:
            variable, module = cls.variable, cls.module
            node = variable.constant if variable and variable.is_global else None
            has_type = isinstance(node, PlainClass) or (cls in types.classes.instances and len(cls.bases) < 2)
            if (
                variable
                and isinstance(node, PlainClass | ClassDef)
                and has_type
                and module.is_source
                and not module.cycle
            ):
                self.shapes[node] = Shape(node, variable, cls)
        for shape in self.shapes.values():
            shape.base = self.shape_of(shape.cls.bases[0].variable) if shape.cls.bases else None
        self.type_definitions = list_type_definitions(types)
        for shape in sorted(self.shapes.values(), key=lambda each: len(each.ancestors)):
            self._read_members(shape)

    def shape_of(self, variable: Variable | None) -> Shape | None:
        return (
            self.shapes.get(node) if variable and isinstance(node := variable.constant, PlainClass | ClassDef) else None
        )

    def _read_interface(self, shape: Shape) -> None:
        classes, cls = self.types.classes, shape.cls
        names = (name for name in classes.field_names[cls] if self.types.access.is_plain_field(cls, name))
        for name in names:
            cell = classes.find_field(cls, name)
            if cell and not shape.field_of(name) and name not in cls.enum_members and not cls.family_defines(name):
                shape.fields[name] = Declaration(cell.type or DYNAMIC)
        for name in (name for name in cls.members if not cls.subclasses and not shape.base):
            if getter := cls.function(name, "get"):
                shape.fields[name] = Declaration(self.types.get_signature(getter).result.type or DYNAMIC)

    def _read_members(self, shape: Shape) -> None:
        if isinstance(shape.node, ClassDef):
            self._read_interface(shape)
            return
        functions = {each: each.value for each in shape.members if isinstance(each.value, Function)}
        for member, function in functions.items():
            self.methods.add(function)
            inherited = (
                shape.base.member(member.name)
                if shape.base and member.name not in ("__init__", "constructor")
                else None
            )
            if inherited and isinstance(inherited.value, Function):
                self.overridden[function] = inherited.value
        family = [each for each in self.shapes.values() if shape in each.ancestors or each in shape.ancestors]
        taken = {each.name for other in family for each in other.members if each.kind in ("method", "get", "set")}
        nodes = list(walk(*(value for each, value in functions.items() if each.kind in ("method", "get", "set"))))
        values = {each.target: each.value for each in nodes if isinstance(each, Assign)}
        uses = [
            each
            for each in nodes
            if isinstance(each, Member)
            and each.is_attribute
            and isinstance(each.owner, Builtin)
            and each.owner.name == "this"
        ]
        statics = [each.name for each in shape.members if each.kind == "field" and not shape.node.is_native]
        statics += shape.node.shared_statics
        others = [
            name
            for name in self.types.classes.field_names.get(shape.cls, ())
            if self.types.access.is_plain_field(shape.cls, name)
            and (name in shape.cls.initialised or not shape.node.is_native)
        ]
        is_error = shape.cls.is_exception
        shape.fields |= {
            name: UNTYPED for name in shape.node.late_members if name not in taken and not shape.field_of(name)
        }
        for name in dict.fromkeys([*(use.name for use in reversed(uses)), *statics, *others]):
            if (
                name in taken
                or shape.field_of(name)
                or (name.endswith("__") and name not in (use.name for use in uses))
            ):
                continue
            cell = self.types.classes.find_field(shape.cls, name)
            stored = [_get_expected_forms(values[use]) for use in uses if use.name == name and use in values]
            expected = joined(stored) if all(stored) and len(family) == 1 else frozenset()
            declaration = self._declare((shape, name), cell.type if cell else DYNAMIC, expected)
            is_method = any(member.function(name, "static", "class") for member in shape.cls.family)
            shape.fields[name] = UNTYPED if is_method or (is_error and name in _ERROR_MEMBERS) else declaration

    def _declare(self, site: object, inferred: Type, expected: Forms) -> Declaration:
        if (inferred and not inferred.is_dynamic) or not expected:
            return Declaration(inferred or DYNAMIC)
        return Declaration(convert_forms(self.types, ("declared", site), expected, is_declaration=True), is_exact=False)

    def is_loose_override(self, function: Function) -> bool:
        """Return whether `function` overrides a method with other parameters, and so must take anything."""
        inherited = self.overridden.get(function)
        if inherited is None:
            return False
        has_shared_cells = self.types.get_signature(function).receiver is not None
        is_alike = has_shared_cells and have_same_parameters(function, inherited) and not inherited.takes_options
        return not is_alike or self.is_loose_override(inherited)

    def get_parameter(self, parameter: Parameter, function: Function) -> Declaration:
        """Return the declaration that callers see."""
        cell = self.types.get_signature(function).parameters.get(parameter)
        if cell is None or parameter.kind == "double-star" or self.is_loose_override(function):
            return UNTYPED
        is_refused = has_other_forms(parameter.refused, parameter.expected)
        declaration = self._declare(parameter, DYNAMIC if is_refused else cell.type, parameter.expected)
        return declaration if declaration.is_exact or function not in self.overridden else UNTYPED

    def get_result(self, function: Function) -> Declaration:
        """Return the declaration of the result, whose type is `undefined` for `void`."""
        inferred = self.types.get_signature(function).result.type
        if function.is_generator or function.is_async:
            return Declaration(inferred)
        if function.is_procedure and (
            can_complete(function.body) or any(isinstance(node, Return) for node in walk(*function.body))
        ):
            is_void = function not in self.overridden and not inferred.exclude("none")
            return Declaration(UNDEFINED, is_exact=False) if is_void else UNTYPED
        if function.is_arrow:
            return Declaration(inferred or DYNAMIC)
        declaration = self._declare(function, inferred, function.expected)
        is_shared = declaration.is_exact and self.types.get_signature(function).receiver is not None
        return UNTYPED if function in self.overridden and not is_shared else declaration

    def get_static_field(self, shape: Shape | None, name: str) -> Declaration:
        cell = self.types.classes.find_field(shape.cls, name) if shape else None
        return Declaration(cell.type or DYNAMIC) if cell else UNTYPED

    def get_variable(self, variable: Variable) -> Declaration:
        """Return the declaration of a variable that is not a parameter."""
        inferred = self.types.get_variable_cell(variable).type if variable.module.is_source else NEVER
        is_deferred = variable.is_global and variable.module.cycle
        is_deleted = any(definition.kind == "unbound" for definition in variable.definitions)
        if (
            not inferred
            or is_deferred
            or is_deleted
            or variable in self._unbound_variables
            or self.is_misnarrowed(variable)
        ):
            return UNTYPED
        return Declaration(inferred)

    def is_misnarrowed(self, variable: Variable) -> bool:
        """Return whether TypeScript may narrow `variable` at an assignment in another way than the analysis does."""
        union = self.types.get_variable_cell(variable).type
        if len(variable.definitions) < 2 or not is_union(union):
            return False
        if union.may_be("iterable") and union.may_be(*ARRAYS):
            return True  # An array is an Iterable too, so its assignment leaves both.
        has_pattern = any(definition.kind == "item" or definition.path for definition in variable.definitions)
        return has_pattern or variable in self.types.volatile_variables


def _get_expected_forms(value: object) -> Forms:
    definitions = value.variable.definitions if isinstance(value, Var) else []
    parameter = definitions[0].node if len(definitions) == 1 else None
    return parameter.expected if isinstance(parameter, Parameter) else frozenset()
