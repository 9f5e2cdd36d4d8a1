"""Loops and comprehensions that JavaScript's own iteration and array methods can do."""

from workbench.translate.compiler.inference.effects import Effects
from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import ARRAYS, BOOL, Type, get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.primitives.arrays import has_part_count
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import (
    Array,
    Call,
    Const,
    Expression,
    ForOf,
    Function,
    Member,
    Node,
    Op,
    Return,
    Spread,
    is_op,
)

# These take all of the items, and run no code of their own between two of them.
_EAGER_CONSUMERS = ("frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple")


def _call_method(owner: Expression, name: str, arguments: list[Expression], result: Type) -> Call:
    call = Call(Member(owner, name), arguments)
    call.type = result
    return call


class NativeIteration:
    def __init__(self, types: ProgramTypes) -> None:
        self.types, self.effects = types, Effects(types)

    def _find_native_iterable(self, root: Expression, items: Expression) -> Expression | None:
        """Return what JavaScript can iterate over for `items`, which is within the iterable `root` of a loop."""
        items_type = get_type(items)
        match items:
            case Op("iterate", [inner]):
                return self._find_native_iterable(root, inner)
            case Op("unpackEach", [inner, Const(int(count))]) if has_part_count(get_item_type(get_type(inner)), count):
                return self._find_native_iterable(root, inner)
            case Op("enumerate", [array]) if get_type(array).is_only(*ARRAYS):
                return _call_method(array, "entries", [], items_type)
            case Op("callMethod", [table, Const("items" | "keys" | "values" as name)]):
                if get_type(table).is_only("dict") and self.effects.is_unchanged(root, get_type(table)):
                    return _call_method(table, "entries" if name == "items" else name, [], items_type)
        if items_type.is_only(*ARRAYS, "str", "bytes"):
            return items
        is_text_set = items_type.is_only("set", "frozenset") and get_item_type(items_type).is_only("str")
        if (is_text_set or items_type.is_only("dict")) and self.effects.is_unchanged(root, items_type):
            keys = self.types.heap.allocate(items, "iterator", get_item_type(items_type))
            return items if is_text_set else _call_method(items, "keys", [], keys)
        return None

    def _find_array(self, items: Expression) -> Expression | None:
        """Return an array of `items`, which no callback of their comprehension changes."""
        native = self._find_native_iterable(items, items)
        if native is None:
            return None
        is_entries = isinstance(native, Call) and isinstance(native.callee, Member) and not native.callee.is_attribute
        source = get_type(native.callee.owner if is_entries else native)  # type: ignore[attr-defined]
        if source.may_be(*ARRAYS) and not self.effects.is_unchanged(items, source):
            return None
        return native if get_type(native).is_only(*ARRAYS) else self._create_array(native)

    def _copy_table_items(self, items: Expression) -> Expression | None:
        """Return an array of the keys or the values of a dict, or of the members of a set of strings."""
        items_type = get_type(items)
        match items:
            case Op("callMethod", [table, Const("keys" | "values" as name)]) if get_type(table).is_only("dict"):
                return self._create_array(_call_method(table, name, [], items_type))
        if items_type.is_only("dict"):
            keys = self.types.heap.allocate(items, "iterator", get_item_type(items_type))
            return self._create_array(_call_method(items, "keys", [], keys))
        is_text_set = items_type.is_only("set", "frozenset") and get_item_type(items_type).is_only("str")
        return self._create_array(items) if is_text_set else None

    def _create_array(self, iterable: Expression) -> Expression:
        spread = Spread(iterable)
        array = Array([spread])
        spread.type = get_item_type(get_type(iterable))
        array.type = self.types.heap.allocate(array, "list", spread.type)
        return array

    def _convert_comprehension(self, node: Op, method: str, result: Type | None = None) -> Expression | None:
        items, compute, *conditions = node.arguments
        assert isinstance(compute, Function)
        (returned,) = compute.body
        assert isinstance(returned, Return) and returned.value
        if (conditions and not self.effects.is_pure(items)) or not (array := self._find_array(items)):
            return None
        if conditions:
            array = _call_method(
                array, "filter", conditions, self.types.heap.allocate(array, "list", get_item_type(get_type(array)))
            )
        if method != "map" and not get_type(returned.value).is_only("bool"):
            returned.value = Op("bool", [returned.value])
            returned.value.type = BOOL
        result = result or self.types.heap.allocate(node, "list", get_item_type(get_type(node)))
        is_identity = getattr(returned.value, "variable", None) is getattr(
            compute.parameters[0].target, "variable", ...
        )
        if conditions and method == "map" and is_identity:
            array.type = result
            return array
        return _call_method(array, method, [compute], result)

    def change(self, node: Node) -> Node:
        match node:
            case ForOf(items=items, is_async=False):
                node.items = self._find_native_iterable(items, items) or items
            case Op("collect"):
                return self._convert_comprehension(node, "map", get_type(node)) or node
            case Op("any" | "all" as name, [Op("generate") as items]):
                return self._convert_comprehension(items, "some" if name == "any" else "every", BOOL) or node
            case Op("callMethod", [separator, Const("join"), Op("generate") as items]) if get_type(separator).is_only(
                "str"
            ):
                node.arguments[2] = self._convert_comprehension(items, "map") or items
            case Op(_, [Op("generate") as items]) if is_op(node, *_EAGER_CONSUMERS):
                node.arguments[0] = self._convert_comprehension(items, "map") or items
            case Op("list" | "max" | "min" | "sorted" | "sum", [items]) | Op("sortedByKey", [items, *_]):
                node.arguments[0] = self._copy_table_items(items) or items
        return node

    def convert(self) -> None:
        for module in self.types.facts.program.sources:
            for statement in module.body:
                rewrite(statement, self.change)
