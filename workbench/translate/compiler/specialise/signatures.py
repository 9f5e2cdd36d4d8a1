"""A function needs its signature only if it may be called in a way that was not worked out beforehand."""

from workbench.translate.compiler.specialise.arguments import has_keywords
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.generic_uses import GenericUses
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Assign,
    Call,
    Const,
    Function,
    GeneratedMethod,
    LibraryRef,
    Member,
    Node,
    Op,
    PlainClass,
    Runtime,
    Spread,
    Var,
    Variable,
)

_ABOUT_CLASSES = {"__class__", "__module__", "__name__", "__qualname__", "__subclasses__"}


class Uses:
    def __init__(self, nodes: list[Node]) -> None:
        self.names: set[object] = set()  # Attributes that the run time looks up.
        self.calls_unknown = False
        self.passes_anything = False  # Keywords or any number of arguments, to what is not known.
        self.computes_names = False
        direct: set[Node] = set()
        for node in nodes:
            if isinstance(node, Op):
                self._note(node)
                direct.update(node.arguments[1:2] if node.name in ("isinstance", "matches") else ())
            elif isinstance(node, Call):
                direct.add(node.callee)
                self.passes_anything |= isinstance(node.callee, LibraryRef) and has_keywords(node.arguments)
            elif isinstance(node, Runtime) and node.is_method:
                self.names.add(node.name)
            elif isinstance(node, Runtime):
                self.computes_names |= node.name == "getattr"
            elif isinstance(node, (Assign, Member)):
                direct.add(node.target if isinstance(node, Assign) else node.owner)
            elif isinstance(node, PlainClass) and node.base:
                direct.add(node.base)
        self.escaping: set[Variable] = {each.variable for each in nodes if isinstance(each, Var) and each not in direct}

    def _note(self, node: Op) -> None:
        if node.name in ("getattr", "callMethod") and len(node.arguments) > 1:
            self.names.add(getattr(node.arguments[1], "value", None))
            self.computes_names |= not isinstance(node.arguments[1], Const)
        if node.name in ("call", "callMethod"):
            self.calls_unknown = True
        if node.name == "call" and not isinstance(node.arguments[0], (Runtime, LibraryRef)):
            self.passes_anything |= any(isinstance(each, Spread) for each in node.arguments)
        if node.name == "call" and not isinstance(node.arguments[0], Runtime):
            self.passes_anything |= has_keywords(node.arguments)


def _is_simple(function: Function) -> bool:
    return all(each.kind == "positional" and not each.default for each in function.parameters)


def _takes_keywords_last(function: Function) -> bool:
    return bool(function.of_kind("star") and function.of_kind("keyword", "double-star"))


def _is_operator(function: Function) -> bool:
    """A special method that Python itself calls, always with the same arguments."""
    is_special = function.name.endswith("__") and function.name not in ("__call__", "__init__", "__new__")
    return is_special and _is_simple(function) and "." in function.qualified_name


def fewer_signatures(facts: Facts, generic_uses: GenericUses | None) -> None:
    """`generic_uses` is that of a typed port."""
    nodes = list(walk(*(each for module in facts.modules for each in module.body)))
    uses = Uses(nodes)
    # Callers may then hand in any public function or method, to be called in any way.
    is_open = uses.passes_anything or uses.computes_names or len(facts.modules) > len(facts.program.sources)
    is_open |= "__code__" in uses.names
    asks_names = not uses.names.isdisjoint({"__name__", "__code__"})
    assignments = (each for each in nodes if isinstance(each, Assign))
    holders = {each.value: each.target.variable for each in assignments if isinstance(each.target, Var)}
    members = {each.value: each for node in nodes if isinstance(node, PlainClass) for each in node.members}
    class_escapes = any(isinstance(value, PlainClass) and each in uses.escaping for value, each in holders.items())
    for function in (each for each in nodes if isinstance(each, Function) and each.needs_signature):
        holder = holders.get(function)
        if _is_operator(function):
            is_needed = False
        elif member := members.get(function):
            is_initialiser = member.name in ("__init__", "constructor")
            is_passed = is_open or member.name in uses.names or member.name == "__call__"
            is_needed = (
                is_passed or function.takes_options or (is_initialiser and (uses.calls_unknown or class_escapes))
            )
        else:
            is_public = holder is not None and holder.is_global and (holder.name[0] != "_" or holder.module.is_value)
            escapes = holder is None or holder in uses.escaping or (is_public and (is_open or holder.module.is_value))
            is_needed = escapes and (is_open or uses.calls_unknown or asks_names or not _is_simple(function))
        # The constructor checks the number of arguments against it.
        is_needed |= function.name == "__init__" and isinstance(function.origin, GeneratedMethod)
        if generic_uses and not function.takes_options and not generic_uses.may_call(function):
            function.details = function.details if facts.tested.reads_details else []
            function.needs_signature = bool(function.details) or (
                _takes_keywords_last(function) and facts.tested.passes_keywords
            )
            continue
        function.needs_signature = is_needed or _takes_keywords_last(function) or bool(function.details)
    asks_classes = is_open or "type" in facts.runtime_names or not _ABOUT_CLASSES.isdisjoint(uses.names)
    for cls in (each for each in nodes if isinstance(each, PlainClass)):
        is_told = (
            (each.kind == "class" and not generic_uses) or getattr(each.value, "needs_signature", False)
            for each in cls.members
        )
        model = facts.hierarchy.named(Var(holders[cls]))
        is_reached = not (generic_uses and model) or generic_uses.reaches_class(model) or facts.tested.reads_details
        is_asked = asks_classes or holders[cls] in uses.escaping
        if generic_uses and model and model.is_exception:  # It is reached whenever it is raised.
            is_asked = (
                "__module__" in uses.names
                or facts.tested.reads_details
                or len(facts.modules) > len(facts.program.sources)
            )
        cls.is_declared = (
            cls.is_public or (is_reached and is_asked) or any(is_told) or bool(cls.details or cls.late_members)
        )
        cls.is_reached = is_reached
        cls.keeps_name = is_reached or not model or model.is_exception or model in facts.named_classes
