"""What holds for the port as a whole."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from workbench.syntax.typescript import is_typescript
from workbench.translate.compiler.expected import Samples
from workbench.translate.compiler.linking.scripts import Script
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.loading.program import LoadedProgram
from workbench.translate.compiler.specialise.hierarchy import Class, Hierarchy, is_exception
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Binary,
    Conditional,
    Const,
    Function,
    LibraryRef,
    Node,
    Op,
    Return,
    Runtime,
    Unary,
    Var,
    is_op,
)

_DETAILS = frozenset({"__annotations__", "__defaults__", "__doc__", "__kwdefaults__", "__module__", "__qualname__"})
_LINEAR_LIBRARIES = {
    "bisect",
    "collections",
    "functools",
    "itertools",
    "math",
    "operator",
    "re",
    "typing",
    "unicodedata",
}
_OPERATOR_STEMS = "add sub mul truediv floordiv mod pow and or xor lshift rshift neg pos abs invert"
_OPERATORS = {f"__{side}{name}__" for name in _OPERATOR_STEMS.split() for side in ("", "r", "i")}
_REFLECTED = {
    f"__{a}__": f"__{b}__"
    for a, b in zip(["eq", "ne", "lt", "le", "gt", "ge"], ["eq", "ne", "gt", "ge", "lt", "le"], strict=True)
}


def _gives_bool(node: Node | None) -> bool:
    if isinstance(node, Function):
        return all(
            _gives_bool(each.value) for each in walk(*node.body, enter_functions=False) if isinstance(each, Return)
        )
    if isinstance(node, Conditional):
        kept = node.otherwise.variable.constant if isinstance(node.otherwise, Var) else None
        return _gives_bool(node.then) and _gives_bool(kept or node.otherwise)
    if isinstance(node, Binary):
        return node.operator != "??" or (_gives_bool(node.left) and _gives_bool(node.right))
    if isinstance(node, Op) and node.name in ("call", "ifTrue"):
        return _gives_bool(node.arguments[0])
    if isinstance(node, Op) and node.name == "callMethod":
        return getattr(node.arguments[1], "value", None) in _REFLECTED
    if isinstance(node, Runtime):
        return node.name in ("NotImplemented", "all", "any", "bool", "isinstance")
    is_constant = isinstance(node, Const) and isinstance(node.value, bool)
    return is_constant or isinstance(node, Unary) or is_op(node, "richCompare", "is", "isIn", "hasattr")


@dataclass(frozen=True)
class Entrance:
    """How the tests call one of SOURCE's functions."""

    shapes: tuple[str, ...] = ()  # Of its positional parameters, as in `list[tuple[int, float]]`.
    gives_numbers: bool = False  # Its results hold some.
    takes_numbers: bool = False  # The collections that it is given hold some afterwards.
    gives_scalars: bool = False  # Its results are never collections or objects.


@dataclass(frozen=True)
class Tested:
    """What the tests do with SOURCE. It chooses among exact forms, and says which types a port may assume."""

    library_names: Collection[str] = ()
    subclassed: Collection[str] = ()
    patched: Collection[str] = ()
    attribute_names: Collection[str] = ()
    encodings: Collection[str] = ()
    entrances: Mapping[tuple[str, str], Entrance] = field(default_factory=dict)  # By module and function.
    samples: Mapping[str, Samples] = field(default_factory=dict)  # By `module:function` or `Class.member`.
    stored_values: Mapping[str, Mapping[str, list[Any]]] = field(default_factory=dict)  # By class and field.
    # The annotations that describe each parameter, variable and field. The recorder's type_samples.py gives the keys.
    type_samples: Mapping[str, Mapping[str, Collection[str]]] = field(default_factory=dict)
    failed_guards: Collection[str] = ()  # The subjects of the type checks that throw when the tests are replayed.
    refutes_caller_types: bool = False  # They agree with more calls if no type is assumed.
    is_checked_build: bool = False  # The port is only for trying the types on the tests, and asserts more of them.
    needs_runtime: bool = False
    passes_keywords: bool = False
    is_run: bool = False  # There are no tests, and SOURCE is run as a program.

    @property
    def reads_details(self) -> bool:
        """Whether they may look at a function's or a class's docstring, module or signature."""
        return not _DETAILS.isdisjoint(self.attribute_names)


class Facts:
    """Taken from the tree as it was lowered."""

    def __init__(
        self, program: LoadedProgram, modules: list[Module], tested: Tested, dynamic_reason: str | None
    ) -> None:
        """`dynamic_reason` says why no declared type may be assumed, if none may."""
        self.program, self.modules, self.tested = program, modules, tested
        self.dynamic_reason, self.is_typed = dynamic_reason, dynamic_reason is None
        # A typed port takes keywords by position or in an options object, which needs no help from the run time.
        self.tests_need_runtime = tested.needs_runtime or (tested.passes_keywords and not self.is_typed)
        self.nodes: dict[Module, list[Node]] = {each: list(walk(*each.body)) for each in modules}
        self.hierarchy = Hierarchy(modules, self.nodes, is_typed=self.is_typed)
        self.stored_names: set[str] = set()
        self.deleted_names: set[str] = set()
        self.runtime_names: set[str] = set()
        self.library_scripts: dict[Script, None] = {}
        self.named_classes: set[Class] = set()  # The port tests for them by their names.
        self.may_be_complex = False
        _ = self.odd_comparisons
        for node in (each for nodes in self.nodes.values() for each in nodes):
            if isinstance(node, Op):
                self._note_operation(node)
            elif isinstance(node, Runtime):
                self.runtime_names.add(node.name)
            elif isinstance(node, LibraryRef) and node.member.namespace.script:
                self.library_scripts[node.member.namespace.script] = None

    def _note_operation(self, node: Op) -> None:
        second = node.arguments[1] if len(node.arguments) > 1 else None
        if node.name in ("setattr", "delattr") and isinstance(second, Const):
            (self.stored_names if node.name == "setattr" else self.deleted_names).add(str(second.value))
        elif is_op(node, "pow", "ipow"):
            self.may_be_complex |= not isinstance(second, Const) or not isinstance(second.value, int)
        self.may_be_complex |= node.name == "complex"

    @cached_property
    def has_only_plain_values(self) -> bool:
        """Whether no object stands in for a string or a number, or has operators of its own.

        Only this run time can make one that does, so a caller from JavaScript cannot bring one either.
        """
        if self.tested.subclassed or self.tests_need_runtime or len(self.modules) > len(self.program.sources):
            return False
        is_plain = (
            not each.is_opaque
            and all(name == "PyObject" or is_exception(name) for name in each.builtin_bases)
            and _OPERATORS.isdisjoint(each.members)
            and all(item.is_generated for item in each.definitions if item.name == "__eq__")
            and each.members.get("__eq__", True) is not None
            for each in self.hierarchy
        )
        makes_classes = "type" in self.runtime_names or any(each.path.stem == "enum" for each in self.library_scripts)
        return all(is_plain) and not makes_classes

    @cached_property
    def has_only_linear_exceptions(self) -> bool:
        """Whether JavaScript's chain of prototypes is sure to have every base of every exception."""
        has_mixin = any(len(cls.node.bases) > 1 and (cls.is_exception or cls.is_opaque) for cls in self.hierarchy)
        scripts = {script.path.parent.name for script in self.library_scripts}
        return (
            not has_mixin
            and scripts <= _LINEAR_LIBRARIES
            and "type" not in self.runtime_names
            and "open" not in self.runtime_names
        )

    @cached_property
    def is_typescript(self) -> bool:
        return any(is_typescript(module.target) for module in self.program.sources)

    @cached_property
    def odd_comparisons(self) -> frozenset[str]:
        """The comparison methods that some class may answer with something other than a bool."""
        own = (each for cls in self.hierarchy if cls.module.kind in ("source", "installed") for each in cls.definitions)
        odd = {each.name for each in own if each.name in _REFLECTED and not _gives_bool(each.value)}
        return frozenset(odd | {_REFLECTED[name] for name in odd})

    @cached_property
    def builtin_method_names(self) -> frozenset[str]:
        """Of the built-in types, which JavaScript's own values do not have as properties."""
        scripts = self.program.scripts
        files = scripts.in_order([scripts.runtime], set())
        return frozenset(
            entry.name for each in files for piece in each.attachments for entry in piece.entries
        ) | frozenset(name for cls in (str, bytes, bytearray, int, float, list, dict, set) for name in dir(cls))

    @cached_property
    def library_words(self) -> frozenset[str]:
        """Names that the libraries in JavaScript may give to attributes in a way that only the run time sees."""
        scripts = self.program.scripts
        own = set(scripts.in_order([scripts.runtime], set()))
        files = [each for each in scripts.in_order(list(self.library_scripts), set()) if each not in own]
        strings = (
            token.text for each in files for token in each.tokens_between(0, len(each.data)) if token.kind == "string"
        )
        return frozenset(
            [*strings, *(entry.name for each in files for piece in each.attachments for entry in piece.entries)]
        )
