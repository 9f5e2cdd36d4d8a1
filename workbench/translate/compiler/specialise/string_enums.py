"""In a typed port, the members of a `StrEnum` are its strings, if only code that knows their type tells them apart."""

import ast
from collections.abc import Callable, Iterator

from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.heap import Collection
from workbench.translate.compiler.inference.lattice import BOOL, STR, Type, get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.primitives.registry import TYPED_HELPERS
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import children, rewrite, walk
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Builtin,
    Call,
    Const,
    Expression,
    Member,
    Node,
    Op,
    Runtime,
    Spread,
    Var,
    is_op,
    with_type,
)

TYPED_HELPERS.update(("formatEnumMember", "getEnumName", "parseEnumMember"))
_ITERATING_OPERATIONS = ("collect", "enumerate", "generate", "iterate", "len", "list", "set", "sorted", "tuple")
# These treat a member as its string, or only pass it on.
_INDIFFERENT_OPERATIONS = (
    *_ITERATING_OPERATIONS,
    *("add", "all", "any", "assertType", "at", "bool", "bound", "boundGlobal", "call", "callMethod", "constantSet"),
    *("delAt", "dict", "dictOf", "eq", "frozenset", "ge", "gt", "hash", "iadd", "isIn", "isSequence", "le", "lt"),
    *("max", "maxByKey", "min", "minByKey", "ne", "reversed", "richCompare", "setAt", "setattr", "setOf", "sliceOf"),
    *("sortedByKey", "tupleOf", "unpack", "unpackEach", "zip"),
)
Replacement = Callable[[], Expression]


def _read_members(cls: Class) -> dict[str, str] | None:
    """Return the value of each member, if the class has nothing else and no two are equal."""
    members: dict[str, str] = {}
    for statement in cls.node.origin.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(str(value))):
                members[name] = value
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("auto") | ast.Attribute(attr="auto"), [], [])):
                members[name] = name.lower()
            case ast.Expr(ast.Constant()):
                pass
            case _:
                return None
    return members if list(members) == cls.enum_members and len(set(members.values())) == len(members) else None


class _StringEnum:
    def __init__(self, types: ProgramTypes, cls: Class) -> None:
        assert cls.variable
        self.types, self.cls, self.variable = types, cls, cls.variable
        self.instance = types.classes.instances[cls]
        self.replacements: dict[Node, Replacement] = {}
        nodes = (node for module in types.facts.program.sources for node in ast.walk(module.tree))
        self._reads_errors = any(isinstance(node, ast.ExceptHandler) and node.name for node in nodes)

    def _is_member(self, node: Expression, *other_kinds: str) -> bool:
        value = get_type(node)
        return value.is_only("instance", *other_kinds) and set(value.get_objects(Instance)) <= {self.instance}

    def _contains_member(self, value: Type) -> bool:
        """Return whether `value` may be a member, or a collection that holds one at any depth."""
        objects = list(value.objects)
        for item in objects:
            cells = item.list_cells() if isinstance(item, Collection) else []
            cells += [item.sources] if isinstance(item, View) else []
            objects += {inner for cell in cells for inner in cell.type.objects}.difference(objects)
        return self.instance in objects

    def _call_helper(self, name: str, value: Callable[[], Expression], result: Type) -> Replacement:
        class_name = [] if name == "getEnumName" else [Const(self.cls.node.name)]
        return lambda: with_type(Op(name, [Var(self.variable), value(), *class_name]), result)

    def _accepts_class_use(self, parent: Node, use: Var) -> bool:
        match parent:
            case Assign(target) if target is use:
                return True
            case Op("getattr", [owner, Const(name)]) if owner is use:
                return name in self.cls.enum_members
            case Op("call", [callee, value]) | Call(callee, [value]) if callee is use:
                self.replacements[parent] = self._call_helper(
                    "parseEnumMember", lambda: parent.arguments[-1], get_type(parent)
                )
                return not isinstance(value, Spread) and not is_op(value, "keywords")
            case Op(name, [first, *_]) if name in _ITERATING_OPERATIONS and first is use:
                members = self.types.heap.allocate(use, "list", self.types.classes.get_instance_type(self.cls))
                values = Call(Member(Builtin("Object"), "values"), [Var(self.variable)])
                self.replacements[use] = lambda: with_type(values, members)
                return True
        return is_op(parent, "assertType")

    def _accepts_operation(self, node: Op) -> bool:
        """Return whether `node`, of which an operand is or holds a member, can do with the string."""
        match node:
            case Op("getattr", [owner, Const("name")]):
                self.replacements[node] = self._call_helper("getEnumName", lambda: node.arguments[0], STR)
                return self._is_member(owner)
            case Op("getattr", [owner, Const("value")]) | Op("format" | "str", [owner]) if self._is_member(owner):
                self.replacements[node] = lambda: node.arguments[0]
                return True
            case Op("repr", [value]):
                self.replacements[node] = self._call_helper("formatEnumMember", lambda: node.arguments[0], STR)
                return self._is_member(value, "none")
            case Op("format" | "print" | "str", arguments):
                return all(not get_type(item).get_objects(Collection) for item in arguments)
            case Op("is", arguments):
                return all(self._is_member(item, "none") for item in arguments)
            case Op("eq" | "ne" as name, arguments) if all(self._is_member(item, "none", "str") for item in arguments):
                operator = "===" if name == "eq" else "!=="
                self.replacements[node] = lambda: with_type(Binary(operator, *node.arguments), BOOL)
            case Op("isinstance", [_, cls]):
                return isinstance(cls, Runtime) or self.types.facts.hierarchy.named(cls) is not None
            case Op("callMethod", [_, Const(str(name)), *_]) if name.startswith(("format", "__")):
                return get_type(node.arguments[0]).is_only("instance") and not self._is_member(node.arguments[0])
            case Op("at" | "delAt", [_, key]) | Op("callMethod", [_, Const("index" | "pop" | "remove"), key]):
                return not (self._reads_errors and self._contains_member(get_type(key)))  # Its error holds the key.
        return node.name in _INDIFFERENT_OPERATIONS

    def accepts(self, node: Node) -> bool:
        """Return whether `node` can do with strings for members, and note what must replace it."""
        operands = [child for child in children(node) if isinstance(child, Expression)]
        uses = [child for child in operands if isinstance(child, Var) and child.variable is self.variable]
        if uses:
            return all(self._accepts_class_use(node, use) for use in uses)
        match node:
            case Op("formatDataclass", [receiver, _]):
                owners = (instance.cls for instance in get_type(receiver).get_objects(Instance))
                cells = (cell for cls in owners for cell in self.types.classes.list_fields(cls))
                return not any(self._contains_member(cell.type) for cell in cells)
            case Op() if any(self._contains_member(get_type(operand)) for operand in operands):
                return self._accepts_operation(node)
            case Binary("===" | "!==") if any(self.instance in get_type(operand).objects for operand in operands):
                return all(self._is_member(operand, "none") for operand in operands)
        return True

    def replace(self, node: Node) -> Node:
        return self.replacements[node]() if node in self.replacements else node


def _list_candidates(types: ProgramTypes) -> Iterator[tuple[Class, dict[str, str]]]:
    tested = types.facts.tested
    for cls, instance in types.classes.instances.items():
        members = _read_members(cls) if "StrEnum" in cls.builtin_bases and cls.enum_members else None
        is_plain = cls.variable and cls.variable.is_global and not cls.module.cycle and not cls.module.is_value
        has_escaped = instance.has_escaped or types.classes.values[cls].has_escaped
        is_called = any(
            key.startswith(f"{cls.node.name}.") and not key.endswith((".name", ".value")) for key in tested.samples
        )
        if members and is_plain and not has_escaped and not is_called:
            yield cls, members


def represent_string_enums(types: ProgramTypes) -> None:
    statements = [statement for module in types.facts.program.sources for statement in module.body]
    for cls, members in _list_candidates(types):
        enum = _StringEnum(types, cls)
        if all(map(enum.accepts, walk(*statements))):
            cls.node.string_members = members
            for statement in statements:
                rewrite(statement, enum.replace)
