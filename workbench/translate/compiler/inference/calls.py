"""The types of calls and of `Op`s, during one pass over a body."""

from abc import ABC, abstractmethod

from workbench.translate.compiler.inference.classes import ClassValue
from workbench.translate.compiler.inference.computed_names import find_name_prefix
from workbench.translate.compiler.inference.environment import Path
from workbench.translate.compiler.inference.functions import Arguments
from workbench.translate.compiler.inference.heap import get_item_type, get_part_types, store_items
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    BOOL,
    COLLECTIONS,
    DYNAMIC,
    NEVER,
    NONE,
    SCALARS,
    STR,
    Type,
    create_type,
    get_type,
    join_types,
)
from workbench.translate.compiler.inference.variables import VariableAnalysis
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.primitives.registry import Operation, infer_result
from workbench.translate.compiler.specialise.arguments import has_keywords
from workbench.translate.compiler.tree import (
    Call,
    Const,
    Entry,
    Expression,
    GeneratedMethod,
    LibraryRef,
    Member,
    Object,
    Op,
    Parameter,
    Runtime,
    Spread,
    Var,
    is_op,
)

_ATTRIBUTE_HOOKS = ("__delattr__", "__getattribute__", "__setattr__")
_ATTRIBUTE_OPERATIONS = ("callMethod", "delattr", "getattr", "hasattr", "setattr")


class CallAnalysis(VariableAnalysis, ABC):
    @abstractmethod
    def evaluate(self, node: Expression) -> Type: ...

    def _evaluate_arguments(self, nodes: list[Expression]) -> Arguments:
        positional: list[Type] = []
        keywords: dict[str, Type] = {}
        spread, has_spread, has_unknown_keywords = NEVER, False, False
        for node in nodes:
            options = node.arguments[0] if isinstance(node, Op) and node.name == "keywords" else node
            if isinstance(options, Object) and all(isinstance(entry, Entry) for entry in options.entries):
                for entry in options.entries:
                    assert isinstance(entry, Entry)
                    keywords[entry.key.name if isinstance(entry.key, Parameter) else entry.key] = self.evaluate(
                        entry.value
                    )
            elif isinstance(node, Spread) and is_op(node.value, "mergeKeywords"):
                self.evaluate(node)
                has_unknown_keywords = True
            elif has_spread or isinstance(node, Spread):
                items = self.evaluate(node)
                source = (
                    get_type(node.value.arguments[0])
                    if isinstance(node, Spread) and isinstance(node.value, Op) and node.value.name == "iterate"
                    else DYNAMIC
                )
                parts = get_part_types(source) if source.is_only(*ARRAYS) and not has_spread else None
                if parts is None:
                    spread, has_spread = spread | items, True
                positional += parts or ()
            else:
                positional.append(self.evaluate(node))
        return Arguments(positional, keywords, spread, has_unknown_keywords)

    def evaluate_call(self, node: Call) -> Type:
        callee = node.callee
        if isinstance(callee, LibraryRef):
            return self._evaluate_library_call(node, callee, node.arguments)
        if isinstance(callee, Member) and callee.name in ("flat", "push"):  # These are parts of comprehensions.
            array, added = self.evaluate(callee.owner), join_types(map(self.evaluate, node.arguments))
            store_items(array, added)
            self.heap.escape(added if array.is_open else NEVER)
            return (
                self.heap.allocate(node, "list", get_item_type(get_item_type(array)))
                if callee.name == "flat"
                else DYNAMIC
            )
        return self._call(node, callee, node.arguments)

    def _call(self, node: Expression, callee: Expression, argument_nodes: list[Expression]) -> Type:
        callee_type, arguments = self.evaluate(callee), self._evaluate_arguments(argument_nodes)
        self.forget_fields()
        is_exact = self.program.facts.hierarchy.named(callee) is not None
        result = self.program.call_value(node, callee_type, arguments, is_exact=is_exact)
        if isinstance(callee, Var) and not callee.variable.module.is_source and callee.variable.is_global:
            rule = library_rules().get(callee.variable.module.name)
            return self._declare_result(node, result, rule.returns.get(callee.variable.name) if rule else None)
        return result

    def _declare_result(self, site: Expression, result: Type, kind: str | None) -> Type:
        """Return the type of a library function's result, of which its rule says `kind`."""
        if not result.is_dynamic or kind is None or kind not in (*SCALARS, *COLLECTIONS):
            return result
        return create_type(kind) if kind in SCALARS else self.heap.allocate(site, kind, DYNAMIC, DYNAMIC)

    def _evaluate_library_call(self, node: Expression, callee: LibraryRef, arguments: list[Expression]) -> Type:
        member = callee.member
        result = self._apply(f"{member.namespace.name}.{member.name}", node, arguments)
        self.forget_fields()
        return self._declare_result(node, result, member.namespace.rule.returns.get(member.name))

    def _apply(self, name: str, node: Expression, operands: list[Expression]) -> Type:
        types = [self.evaluate(operand) for operand in operands]
        if not all(operand.is_only(*SCALARS) for operand in types) and name not in ("is", "isinstance"):
            is_pure = (
                name in ("bool", "len") and types and types[0].is_only("none", "list", "tuple", "dict", "set", "str")
            )
            if not is_pure:
                self.forget_fields()
        if any(isinstance(operand, Spread) for operand in operands) and name not in ("setOf", "tupleOf"):
            self.heap.escape(*types)
            return DYNAMIC
        if name == "tupleOf":
            is_fixed = not any(isinstance(operand, Spread) for operand in operands)
            return (
                self.heap.allocate_tuple(self.program.shared_sites.get(node, node), types)
                if is_fixed and types
                else self.heap.allocate(node, "tuple", join_types(types))
            )
        if name == "setOf":
            return self.heap.allocate(node, "set", join_types(types))
        return infer_result(Operation(name, node, operands, types, self.program))

    def evaluate_operation(self, node: Op) -> Type:
        name, operands = node.name, node.arguments
        if name == "load":
            return NONE
        if name == "call" and isinstance(operands[0], LibraryRef) and not has_keywords(operands):
            return self._evaluate_library_call(node, operands[0], operands[1:])
        if name == "call" and not isinstance(operands[0], Spread):
            return self._call(node, operands[0], operands[1:])
        if name == "richCompare":
            assert isinstance(operands[0], Const)
            result = self._apply("eq", node, operands[1:])
            return result and (DYNAMIC if operands[0].value in self.program.facts.odd_comparisons else BOOL)
        if (
            name in _ATTRIBUTE_OPERATIONS
            and len(operands) > 1
            and not any(isinstance(item, Spread) for item in operands[:2])
        ):
            return self._evaluate_attribute_operation(node)
        if name in ("superOf", "type", "vars") and operands:
            is_library = self.is_library or self.program.is_foreign(operands[-1])
            return self.program.attributes.reflect(name, [self.evaluate(operand) for operand in operands], is_library)
        result = self._apply(name, node, operands)
        if name == "matchClass":
            self.program.attributes.escape_matched_fields(node)
        return result

    def find_field_path(self, node: Expression) -> Path | None:
        match node:
            case Op("getattr", [Var(variable) as owner, Const(str(name))]):
                is_fixed = variable in self.local_variables or variable in self.captured
                return (
                    (variable, name) if is_fixed and self.program.attributes.is_plain_field(node, owner, name) else None
                )
        return None

    def _evaluate_copy_idiom(self, node: Op) -> Type | None:
        """Return the result of `cls.__new__(cls)`, or of `a.__dict__.update(b.__dict__)` within one class."""
        classes = self.program.classes
        match node.arguments:
            case [owner, Const("__new__"), cls_node]:
                owner_type, cls_type = self.evaluate(owner), self.evaluate(cls_node)
                values = cls_type.get_objects(ClassValue)
                is_default = (owner_type == cls_type or getattr(owner, "name", "") == "PyObject") and cls_type.is_only(
                    "class"
                )
                if not cls_type or (is_default and not any(value.cls.family_defines("__new__") for value in values)):
                    return join_types(classes.get_instance_type(value.cls) for value in values)
            case [
                Op("getattr", [target, Const("__dict__")]),
                Const("update"),
                Op("getattr", [source, Const("__dict__")]),
            ]:
                both = self.evaluate(target) | self.evaluate(source)
                if not both or (both.is_only("instance") and len(both.objects) == 1):
                    self.forget_paths()
                    return NONE
        return None

    def _evaluate_hook_call(self, node: Op) -> Type:
        """Return the result of a call such as `object.__setattr__(self, name, value)`."""
        if self.function and isinstance(self.function.origin, GeneratedMethod):
            return DYNAMIC  # The hook of a frozen dataclass passes on a store that has been counted.
        types = [self.evaluate(operand) for operand in node.arguments]
        self.forget_fields()
        match node.arguments:
            case [Runtime("PyObject"), Const("__setattr__"), _, Const(str(name)), _]:
                self.forget_fields(name)
                self.program.attributes.write(types[2], name, types[4], self.is_library)
                return NONE
            case [Runtime(), *_]:
                types = types[2:]
        return self.program.attributes.reflect("setattr", types or [DYNAMIC], self.is_library)

    def _evaluate_attribute_operation(self, node: Op) -> Type:
        attributes = self.program.attributes
        owner_node, name_node, *rest = node.arguments
        name = name_node.value if isinstance(name_node, Const) and isinstance(name_node.value, str) else None
        if node.name == "callMethod" and (result := self._evaluate_copy_idiom(node)) is not None:
            return result
        if node.name == "callMethod" and name in _ATTRIBUTE_HOOKS:
            return self._evaluate_hook_call(node)
        if node.name == "callMethod" and name and isinstance(owner_node, Op) and owner_node.name == "superOf":
            _, receiver = map(self.evaluate, owner_node.arguments)
            self.forget_fields()
            return attributes.call_inherited(node, receiver, name, self._evaluate_arguments(rest), self.is_library)
        owner = self.evaluate(owner_node)
        self.evaluate(name_node)
        is_library = self.is_library or self.program.is_foreign(owner_node)
        if node.name == "callMethod" and name:
            arguments = self._evaluate_arguments(rest)
            if not owner.is_only("str", "match") or not join_types([STR, *arguments.list_types()]).is_only(*SCALARS):
                self.forget_fields()
            return attributes.call_method(node, owner, name, arguments, is_library)
        extra = join_types(map(self.evaluate, rest))
        if node.name == "hasattr":
            self.forget_fields()
            return BOOL
        prefix = find_name_prefix(name_node) if name is None and node.name == "getattr" else ""
        if prefix.strip("_") and (not owner or owner.is_only("instance") or owner.is_only("class")):
            self.forget_fields()
            return attributes.read_by_prefix(owner, prefix) | extra
        if name is None:
            self.heap.escape(extra)
            self.forget_fields()
            return attributes.reflect(node.name, [owner], is_library)
        if node.name != "getattr":
            self.forget_fields(name)
            if not attributes.is_plain_field(node, owner_node, name):
                self.forget_fields()
            attributes.write(owner, name, extra, is_library, can_check=self.module.is_source and len(rest) == 1)
            return NONE
        path = self.find_field_path(node)
        if self.environment and path in self.environment:
            return self.environment[path]
        if not attributes.is_plain_field(node, owner_node, name):
            self.forget_fields()
        return attributes.read(node, owner, name, is_library) | extra
