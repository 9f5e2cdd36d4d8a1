"""What the generic helpers that remain in a typed port can get hold of. Only that needs Python's object model."""

from workbench.translate.compiler.inference.classes import ClassValue, Instance
from workbench.translate.compiler.inference.functions import FunctionValue
from workbench.translate.compiler.inference.heap import Collection, Reachable
from workbench.translate.compiler.inference.lattice import HeapObject, get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.primitives.registry import TYPED_HELPERS
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Call, Expression, Function, Member, Node, Op, Spread

# These pass items on without looking at them, and treat a list and a tuple alike.
_INDIFFERENT_HELPERS = frozenset(
    {"assertType", "bool", "bound", "checkType", "collect", "enumerate", "generate", "ifTrue", "iterate", "len", "list"}
    | {"tupleOf", "unpack", "unpackEach", "zip"}
)
_SHOWING_HELPERS = ("formatPlainRepr", "formatPlainStr")
_INDEXING_HELPERS = ("getItem", "sliceList")  # Their errors and results depend on the kind of array.


class GenericUses:
    def __init__(self, types: ProgramTypes) -> None:
        self._types = types
        self.nodes = list(walk(*(statement for module in types.facts.modules for statement in module.body)))
        self._objects: set[HeapObject] = set()
        self._indexed: set[HeapObject] = set()
        self._held: set[HeapObject] = set()
        self._callees: set[Function] = set()
        objects = (*types.heap.list_objects(), *types.classes.instances.values(), *types.classes.values.values())
        self._add_objects([item for item in objects if item.has_escaped], self._objects)
        for node in self.nodes:
            self._note_node(node)
        # A check compares the type of what each field holds.
        fields = (cell for cls in types.classes.list_root_classes() for cell in types.classes.list_fields(cls))
        self._add_objects([item for cell in fields for item in cell.type.get_objects(Collection)], self._held)

    def _note_node(self, node: Node) -> None:
        operands: list[Expression] = []
        match node:
            case Op(name, [array, *_]) if name in _INDEXING_HELPERS:
                pending = get_type(array).get_objects(Collection)
                for collection in pending:
                    self._indexed.add(collection)
                    sources = collection.sources.type.get_objects(Collection) if isinstance(collection, View) else []
                    pending += (source for source in sources if source not in pending)
            case Op("call", [_, *_]):
                self._callees |= self._types.callees.get(node, set())
            case Op(name, arguments) if name in _SHOWING_HELPERS or name not in _INDIFFERENT_HELPERS | TYPED_HELPERS:
                self._callees |= self._types.callees.get(node, set())
                is_access = name in ("callMethod", "getattr", "setattr") and get_type(arguments[0]).is_only(
                    "instance", "none"
                )
                operands = arguments[:1] if is_access else arguments
            case Call(Member(owner, is_attribute=False), arguments) if get_type(owner).is_only("pattern"):
                operands = arguments
        for operand in (item.value if isinstance(item, Spread) else item for item in operands):
            self._add_objects(get_type(operand).get_objects(Reachable), self._objects)

    def _add_objects(self, pending: list[Reachable], objects: set[HeapObject]) -> None:
        while pending:
            item = pending.pop()
            if item in objects:
                continue
            objects.add(item)
            cells = item.list_cells() if isinstance(item, Collection) else []
            cells += [item.sources] if isinstance(item, View) else []
            cells += self._types.classes.list_fields(item.cls) if isinstance(item, Instance) else []
            pending += (inner for cell in cells for inner in cell.type.get_objects(Reachable))

    def reaches(self, item: HeapObject) -> bool:
        return item in self._objects or (isinstance(item, Reachable) and item.has_escaped)

    def may_tell_from_list(self, array: HeapObject) -> bool:
        return self.reaches(array) or array in self._indexed

    def is_in_field(self, item: HeapObject) -> bool:
        return item in self._held

    def reaches_class(self, cls: Class) -> bool:
        if cls not in self._types.classes.instances:
            return True
        related = (item.cls for item in self._objects if isinstance(item, Instance | ClassValue))
        return any(cls in other.family for other in related)

    def may_call(self, function: Function) -> bool:
        """Return whether a generic helper may call `function`, or ask about it."""
        signature = self._types.get_signature(function)
        values: tuple[FunctionValue, ...] = (signature.value, signature.bound_value)
        return signature.has_escaped or function in self._callees or any(map(self.reaches, values))
