"""The SOURCE classes whose instances a dependency can reach through an argument."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from workbench.translate.compiler.loading.bindings import dotted_name
from workbench.translate.compiler.loading.modules import LibraryMember, Module
from workbench.translate.compiler.naming.index import Classes, SourceIndex, get_global_name, merge_classes
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import (
    Array,
    ClassDef,
    Definition,
    ForOf,
    Function,
    Node,
    Op,
    Parameter,
    Template,
    Var,
    Variable,
    is_op,
)

_DATA_TYPES = frozenset({
    "bool", "bytearray", "bytes", "complex", "date", "datetime", "Decimal", "float", "Fraction", "int", "Path", "str",
    "time", "timedelta", "UUID",
})  # fmt: skip
_CONTAINER_TYPES = frozenset({
    "ClassVar", "Collection", "dict", "Dict", "Final", "frozendict", "frozenset", "Iterable", "list", "List", "Mapping",
    "Optional", "Sequence", "set", "Set", "tuple", "Tuple", "type", "Union",
})  # fmt: skip
_SCALAR_FUNCTIONS = frozenset({"bool", "float", "format", "int", "len", "range", "repr", "str"})
_CONTAINER_OPERATIONS = ("dictOf", "keywords", "mergeKeywords", "setOf", "tupleOf")
_EMPTY: Classes = frozenset()


class Reachability:
    """Annotations of parameters and fields are trusted. A value of unknown type can reach any class."""

    def __init__(self, index: SourceIndex) -> None:
        self.index = index
        self._visited: set[Variable | Class] = set()
        self._inserted_values: defaultdict[Variable, list[Node]] = defaultdict(list)
        self._comprehension_items: dict[Node | None, Node] = {}  # By the function that receives each item.
        for node in index.locations:
            if isinstance(node, Op) and node.name in ("collect", "generate"):
                self._comprehension_items |= dict.fromkeys(node.arguments[1:], node.arguments[0])
            if isinstance(node, Op) and (node.name == "callMethod" or node.name.startswith("set")) and node.arguments:
                root = node.arguments[0]
                while isinstance(root, Op) and root.name in ("at", "getattr"):
                    root = root.arguments[0]
                if isinstance(root, Var):
                    self._inserted_values[root.variable] += node.arguments[1:]

    def find_classes(self, values: list[Node]) -> Classes:
        self._visited.clear()
        return self._close_over(merge_classes(map(self._trace_value, values)))

    def _close_over(self, classes: Classes) -> Classes:
        """Add the classes of whatever the instances of `classes` hold."""
        while classes and (pending := classes - self._visited):
            self._visited |= pending
            classes = merge_classes([classes, *(group for cls in pending for group in self._trace_fields(cls))])
        return classes

    def _trace_fields(self, cls: Class) -> Iterator[Classes]:
        fields = [statement for statement in cls.node.origin.body if isinstance(statement, ast.AnnAssign)]
        yield from (self._trace_annotation(field.annotation, cls.module) for field in fields)
        annotated_names = {ast.unparse(field.target) for field in fields}
        for definition in cls.definitions:
            is_data = definition.kind == "field" and not definition.name.endswith("__")
            if is_data and definition.name not in annotated_names:
                yield self._trace_contents(definition.value)
        for access in (*self.index.accesses_by_class[cls], *self.index.accesses_by_class[None]):
            if access.operation.name == "setattr":
                yield self._trace_contents(access.operation.arguments[2])

    def _trace_value(self, node: Node) -> Classes:
        match node:
            case Template():
                return _EMPTY
            case Function():
                return None
            case ClassDef():
                cls = self.index.facts.hierarchy.of.get(node)
                return frozenset(cls.family) if cls else None
            case Var(variable):
                return self._trace_variable(node) if variable.module.is_source else _EMPTY
            case Op("call", [callee, *_]) if get_global_name(callee) in _SCALAR_FUNCTIONS:
                return _EMPTY
            case Op("call") if classes := self.index.infer_classes(node):
                return classes
            case Op("call", [Var(variable), *_]) if variable.module.is_source:
                return None
        classes = merge_classes(map(self._trace_value, children(node)))
        if not classes or not isinstance(node, Op) or node.name in _CONTAINER_OPERATIONS:
            return classes
        is_field = node.name == "getattr" and getattr(node.arguments[1], "value", "") not in self.index.method_names
        return classes if is_field else None  # A method or an operator of those classes can return anything.

    def _trace_variable(self, node: Var) -> Classes:
        variable = node.variable
        if classes := self.index.infer_classes(node):
            return classes
        if variable in self._visited:
            return _EMPTY
        self._visited.add(variable)
        if variable.is_assigned_outside or not variable.definitions:
            return None
        assigned = map(self._trace_definition, variable.definitions)
        return merge_classes([*assigned, *map(self._trace_value, self._inserted_values[variable])])

    def _trace_definition(self, definition: Definition) -> Classes:
        owner = definition.variable.owner
        if definition.kind == "unbound":
            return _EMPTY
        if definition.value:
            return self._trace_contents(definition.value)
        if isinstance(definition.node, ForOf):
            return self._trace_value(definition.node.items)
        if owner in self._comprehension_items:
            return self._trace_value(self._comprehension_items[owner])
        if isinstance(definition.node, Parameter) and owner and owner.origin:
            for argument in ast.iter_child_nodes(owner.origin.args):
                if isinstance(argument, ast.arg) and argument.arg == definition.variable.name:
                    return self._trace_annotation(argument.annotation, definition.variable.module)
        return None

    def _trace_contents(self, value: Node) -> Classes:
        """A mutable container that is stored somewhere can be filled through an alias."""
        name = get_global_name(value.arguments[0]) if isinstance(value, Op) and value.name == "call" else ""
        is_mutable = name in ("dict", "list", "set") or name.startswith("collections.")
        if is_mutable or isinstance(value, Array) or is_op(value, "dictOf", "setOf"):
            return None
        return self._trace_value(value)

    def _trace_annotation(self, annotation: ast.expr | None, module: Module) -> Classes:
        match annotation:
            case ast.Constant(value):
                return None if isinstance(value, str) else _EMPTY
            case ast.BinOp(left, _, right):
                return merge_classes(self._trace_annotation(part, module) for part in (left, right))
            case ast.Tuple(parts):
                return merge_classes(self._trace_annotation(part, module) for part in parts)
            case ast.Subscript(origin, arguments) if (dotted_name(origin) or [""])[-1] in _CONTAINER_TYPES:
                return self._trace_annotation(arguments, module)
            case ast.Name() | ast.Attribute() if name_parts := dotted_name(annotation):
                target = module.program.resolve_dotted(module, name_parts)
                if isinstance(target, Variable) and target.module.is_source:
                    return self._find_nominal_classes(target)
                name = target.name if isinstance(target, LibraryMember | Variable) else name_parts[-1]
                return _EMPTY if name in _DATA_TYPES else None
        return None

    def _find_nominal_classes(self, variable: Variable) -> Classes:
        """Return None for an alias or a protocol, which unrelated classes can satisfy."""
        for cls in self.index.classes:
            if cls.module is variable.module and cls.node.qualified_name == variable.name:
                is_protocol = any("Protocol" in ast.unparse(base) for base in cls.node.origin.bases)
                return None if is_protocol else frozenset(cls.family)
        return None
