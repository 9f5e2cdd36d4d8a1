"""The annotations of one module, as text."""

from collections.abc import Callable

from workbench.translate.compiler.inference.heap import find_typed_dict, get_item_type
from workbench.translate.compiler.inference.lattice import UNDEFINED
from workbench.translate.compiler.inference.narrowing import list_classes
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.printing.names import Names
from workbench.translate.compiler.printing.words import property_key, string
from workbench.translate.compiler.specialise.hierarchy import Class, is_exception
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Assign,
    Builtin,
    ClassMember,
    Evaluate,
    Function,
    Member,
    Parameter,
    PlainClass,
    Return,
    Runtime,
    Var,
    Variable,
)
from workbench.translate.compiler.typescript.declared import UNTYPED, Declaration, Declared, Shape
from workbench.translate.compiler.typescript.spelling import Speller
from workbench.translate.compiler.typescript.type_definitions import TypeDefinition, get_key_types

MIN_ALIAS_CLASSES = 3
_TYPE_KEYWORDS = ("any", "bigint", "boolean", "never", "number", "object", "string", "symbol", "unknown")
_BINARY = "(other: any) => any"
# What `public-classes.mjs` and `class-info.mjs` add for each special method.
_USUAL = {
    "__len__": {"length": "number", "size": "number"},
    "__contains__": {"has": "(item: any) => boolean"},
    "__getitem__": {"get": "(key: any) => any"},
    "__setitem__": {"set": "(key: any, value: any) => this"},
    "__delitem__": {"delete": "(key: any) => boolean"},
    "__eq__": {"equals": "(other: any) => boolean"},
    "__lt__": {"compareTo": "(other: any) => number"},
    "__add__": {"plus": _BINARY},
    "__sub__": {"minus": _BINARY},
    "__mul__": {"times": _BINARY},
    "__truediv__": {"dividedBy": _BINARY},
    "__neg__": {"negated": "() => any"},
    "__iter__": {"[Symbol.iterator]": "() => Iterator<any>"},
}


def usual_members(has: Callable[[str], bool]) -> dict[str, str]:
    """The types of the names that JavaScript callers get for the special methods that a class has."""
    return {name: text for special, listed in _USUAL.items() if has(special) for name, text in listed.items()}


def _list_defined_fields(shape: Shape) -> list[str]:
    """Return the first fields that the constructor stores. Declaring one creates it, and `vars` shows their order."""
    constructor = shape.own("constructor")
    names: list[str] = []
    for statement in constructor.value.body if constructor and isinstance(constructor.value, Function) else ():
        match statement:
            case Evaluate(Assign(Member(Builtin("this"), name), value)) if name in shape.fields:
                uses = [node for node in walk(value) if isinstance(node, Builtin) and node.name == "this"]
                reads = [
                    node
                    for node in walk(value)
                    if isinstance(node, Member) and node.owner in uses and node.name in names
                ]
                if len(uses) > len(reads) or any(member.own(name) for member in shape.ancestors):
                    break
                names += [] if name in names else [name]
            case _ if any(isinstance(node, Return) or getattr(node, "name", "") == "this" for node in walk(statement)):
                break
    return names


class Annotations:
    def __init__(self, module: Module, declared: Declared, names: Names) -> None:
        self.module, self.declared, self.names = module, declared, names
        self.helper_types: set[str] = set()  # That the module must import.
        self.speller = Speller(self)

    def is_nameable(self, cls: Class) -> bool:
        shape = self.declared.shape_of(cls.variable)
        return shape is not None and (cls.module is self.module or not shape.variable.name.startswith("_"))

    def name_class(self, cls: Class) -> str:
        assert cls.variable
        return self.names.get_type_name(cls.variable)

    def find_alias(self, classes: list[Class]) -> tuple[str, list[Class]] | None:
        for definition in self.declared.type_definitions if len(classes) >= MIN_ALIAS_CLASSES else ():
            variable, members = definition.variable, list_classes(definition.type)
            is_visible = variable.module is self.module or not variable.name.startswith("_")
            if (
                is_visible
                and definition.type.is_only("instance")
                and len(members) >= MIN_ALIAS_CLASSES
                and set(members) <= set(classes)
            ):
                return self.names.get_alias_name(variable), [cls for cls in classes if cls not in members]
        return None

    def name_alias(self, variable: Variable) -> str:
        return self.names.get_alias_name(variable)

    def _format_type_definition(self, definition: TypeDefinition) -> list[str]:
        name, cls = definition.variable.name, find_typed_dict(definition.type)
        if cls is None or cls.variable is not definition.variable:
            return [f"export type {name} = {self.speller.format(definition.type, uses_alias=False)};"]
        members = (
            f"  {key}{'' if cls.keys[key].is_required else '?'}: {self.speller.format(value)};"
            for key, value in get_key_types(self.declared.types, cls).items()
        )
        return [f"export interface {name} {{", *members, "}"]

    def format_type_definitions(self) -> list[str]:
        definitions = (item for item in self.declared.type_definitions if item.variable.module is self.module)
        return [line for definition in definitions for line in self._format_type_definition(definition)]

    def format_parameter(self, parameter: Parameter, function: Function) -> str:
        """Return the type that callers see."""
        return self.speller.format(self.declared.get_parameter(parameter, function).type)

    def get_inner_parameter(self, parameter: Parameter, function: Function) -> Declaration:
        """Under overloads, an optional parameter's place may hold the options."""
        is_shared = self.has_overloads(function) and parameter.default and parameter.kind != "keyword"
        return UNTYPED if is_shared else self.declared.get_parameter(parameter, function)

    def has_overloads(self, function: Function) -> bool:
        is_method = function in self.declared.methods and function not in self.declared.overridden
        return is_method and function.name != "__init__" and bool(self.options(function))

    def format_result(self, function: Function) -> str:
        result = self.declared.get_result(function).type
        if function.is_async:
            return "AsyncGenerator<any, any, any>" if function.is_generator else "Promise<any>"
        if function.is_generator:
            return f"Generator<{self.speller.format(get_item_type(result))}, any, any>"
        return "void" if result is UNDEFINED else self.speller.format(result)

    def keywords(self, function: Function, parameters: list[Parameter]) -> str:
        keys = [
            "[key: string]: any"
            if each.kind == "double-star"
            else f"{property_key(self.names.option_key(each))}?: {self.format_parameter(each, function)}"
            for each in parameters
        ]
        return f"{{ {'; '.join(keys)} }}"

    def options(self, function: Function) -> str:
        """The type of the options object, or nothing if it takes none."""
        optional = [each for each in function.of_kind("positional") if each.default]
        if not function.takes_options or not (optional or function.of_kind("star")):
            return ""
        return self.keywords(function, [*optional, *function.of_kind("keyword", "double-star")])

    def listed(self, function: Function, *, with_options: bool = False) -> str:
        """The parameters without their defaults. With the options, those that are required and then the options."""
        parts = []
        for each in function.of_kind("positional-only", "positional", "star"):
            assert isinstance(each.target, Var)
            name, offered = self.names.variable(each.target.variable), self.format_parameter(each, function)
            name += "_" if name in _TYPE_KEYWORDS else ""  # tree-sitter cannot parse one as a tuple's label.
            if each.kind == "star":
                parts.append(f"...{name}: any[]")
            elif not (with_options and each.default):
                parts.append(f"{name}{'?' if each.default else ''}: {offered}")
        keywords = function.of_kind("keyword", "double-star")
        if with_options:
            parts.append(f"$options: {self.options(function)}")
        elif keywords and not function.of_kind("star"):
            parts.append(f"$options?: {self.keywords(function, keywords)}")
        return ", ".join(parts)

    def name_helper_type(self, name: str) -> str:
        self.helper_types.add(name)
        self.names.needs.helpers.add("keywords")  # Without some need there would be no module to declare it.
        return name

    def base(self, node: PlainClass, text: str) -> str:
        """A class takes its arguments from `__init__`, which TypeScript cannot know."""
        shape = self.declared.shapes.get(node)
        if shape and shape.has_typed_base:
            return text
        if shape is None or (shape.base is None and not isinstance(node.base, Runtime)):
            return f"({text} as unknown as {self.name_helper_type('PythonClass')}<{self._taken(shape)}, any>)"
        if shape.base:
            is_named = (
                shape.base.variable.module is self.module or shape.base.variable in shape.base.variable.module.exported
            )
            instance = f", {self.names.get_type_name(shape.base.variable) if is_named else 'any'}"
        else:
            is_error = isinstance(node.base, Runtime) and is_exception(node.base.name)
            instance = f", {self.name_helper_type('PythonError')}" if is_error else ""
        return f"({text} as unknown as {self.name_helper_type('PythonClass')}<{self._taken(shape)}{instance}>)"

    def _taken(self, shape: Shape | None) -> str:
        member = shape and shape.member("__init__")
        function = member.value if member and isinstance(member.value, Function) else None
        takes = "any[]" if function is None else f"[{self.listed(function)}]"
        takes += f" | [{self.listed(function, with_options=True)}]" if function and self.options(function) else ""
        return takes

    def fields(self, node: PlainClass) -> list[str]:
        shape = self.declared.shapes.get(node)
        if shape is None:
            return ["[key: string]: any;"]
        spelled = self.names.spelling.attribute
        known = {name: self.speller.format(field.type) for name, field in shape.fields.items()}
        family = [each for each in self.declared.shapes.values() if shape in each.ancestors or each in shape.ancestors]
        taken = {name for each in family for name in (*each.fields, *(member.name for member in each.members))}
        if not node.is_native or node.is_public:
            usual = usual_members(
                lambda name: (
                    name in node.late_members
                    or (bool(shape.own(name)) and not (shape.base and shape.base.member(name)))
                )
            )
            known |= {
                name: text
                for name, text in usual.items()
                if name not in taken and not (node.is_native and name[0] == "[")
            }
        defined = _list_defined_fields(shape) if node.is_native and not node.base else []
        modifier = "readonly " if shape.cls.is_frozen else ""
        return [
            *(f"{modifier}{spelled(name)}: {known.pop(name)};" for name in defined),
            *(f"declare {spelled(name)}: {text};" for name, text in known.items()),
            *(
                f"declare static {spelled(name)}: any;"
                for name in node.late_members
                if name not in ("length", "name") and not name.endswith("__")
            ),
        ]

    def format_interface(self, shape: Shape, name: str) -> tuple[str, list[str]]:
        """Return the head and the members of the interface for the instances of a class that the run time creates."""
        spelled = self.names.spelling.attribute
        base = f" extends {self.name_class(shape.base.cls)}" if shape.base and self.is_nameable(shape.base.cls) else ""
        members = [f"{spelled(key)}: {self.speller.format(field.type)};" for key, field in shape.fields.items()]
        return f"interface {name}{base}", [*members, "[member: string]: any;"]

    def format_class_type(self, shape: Shape) -> str:
        """Return the type of a class that the run time creates."""
        name, spelled = self.name_class(shape.cls), self.names.spelling.attribute
        members = " | ".join(string(spelled(member)) for member in shape.cls.enum_members)
        class_type = f"{self.name_helper_type('DynamicClass')}<{name}>"
        return f"{class_type} & Record<{members}, {name}>" if members else class_type

    def clashes(self, node: PlainClass, member: ClassMember) -> bool:
        """Python lets a property replace a method, and the reverse."""
        shape = self.declared.shapes.get(node)
        other = shape.base.member(member.name) if shape and shape.base else None
        return other is not None and (other.kind == "get") != (member.kind in ("get", "set"))
