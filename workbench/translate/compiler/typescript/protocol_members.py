"""The members by which JavaScript callers use a typed class's special methods."""

from collections.abc import Iterator

from workbench.translate.compiler.inference.heap import get_item_type
from workbench.translate.compiler.inference.lattice import Type
from workbench.translate.compiler.tree import Function
from workbench.translate.compiler.typescript.annotations import Annotations
from workbench.translate.compiler.typescript.declared import Shape

_OPERATORS = {"__add__": "add", "__sub__": "sub", "__mul__": "mul", "__truediv__": "div", "__neg__": "neg"}
ALIASES = {
    "__len__": ("length", "size"),
    "__contains__": ("has",),
    "__getitem__": ("get",),
    "__setitem__": ("set",),
    "__delitem__": ("delete",),
    "__eq__": ("equals",),
    "__lt__": ("compareTo",),
    **dict(zip(_OPERATORS, (("plus",), ("minus",), ("times",), ("dividedBy",), ("negated",)), strict=True)),
}


class ProtocolMembers:
    def __init__(self, types: Annotations, shape: Shape) -> None:
        self.types, self.shape = types, shape
        self.aliases: list[str] = []  # Python must not see these as attributes.

    def _get_new_method(self, name: str) -> Function | None:
        """Return the method `name` unless a base has one, whose members then serve this class too."""
        member = self.shape.own(name)
        is_new = member and member.kind == "method" and not (self.shape.base and self.shape.base.member(name))
        return member.value if is_new and member and isinstance(member.value, Function) else None

    def _get_result(self, function: Function) -> Type:
        return self.types.declared.types.get_signature(function).result.type

    def _format_alias(self, special: str, alias: str, function: Function) -> tuple[str, list[str]]:
        """Return the head and the body."""
        helper, result = self.types.names.helper, self._get_result(function)
        first, second, *_ = [
            *(self.types.format_parameter(item, function) for item in function.positional),
            "any",
            "any",
        ]
        result_text = self.types.format_result(function)
        if special == "__len__":
            return f"get {alias}(): number", ["return this.__len__();"]
        if special == "__contains__":
            test = "this.__contains__(item)" if result.is_only("bool") else f"{helper('isIn')}(item, this)"
            return f"has(item: {first}): boolean", [f"return {test};"]
        if special == "__getitem__":
            head = f"get(key: {first}): {result_text}{'' if result_text == 'any' else ' | undefined'}"
            return head, [f"return {helper('findItem')}(() => this.__getitem__(key));"]
        if special == "__setitem__":
            return f"set(key: {first}, value: {second}): this", ["this.__setitem__(key, value);", "return this;"]
        if special == "__delitem__":
            return f"delete(key: {first}): boolean", [
                f"return {helper('findItem')}(() => [this.__delitem__(key)]) !== undefined;"
            ]
        is_direct = result.is_only("bool", "NotImplemented")
        if special == "__eq__":
            test = (
                f"this.__eq__(other{'' if first == 'any' else ' as any'}) === true"
                if is_direct
                else f"{helper('eq')}(this, other)"
            )
            return "equals(other: unknown): boolean", [f"return {test};"]
        if special == "__lt__":
            less = helper("lt")
            return "compareTo(other: this): number", [f"return {less}(this, other) ? -1 : {less}(other, this) ? 1 : 0;"]
        parameter, argument = ("", "") if special == "__neg__" else (f"other: {first}", "other")
        if result.may_be("NotImplemented", "dynamic"):
            result_text = self.types.speller.format(result.exclude("NotImplemented"))
            return f"{alias}({parameter}): {result_text}", [
                f"return {helper(_OPERATORS[special])}({', '.join(filter(None, ['this', argument]))});"
            ]
        return f"{alias}({parameter}): {result_text}", [f"return this.{special}({argument});"]

    def _list_conversions(self) -> Iterator[tuple[str, list[str]]]:
        shape, helper = self.shape, self.types.names.helper
        text_method = "__str__" if self._get_new_method("__str__") else "__repr__"
        has_text = shape.cls.is_exception or (text_method == "__repr__" and shape.member("__str__"))
        if self._get_new_method(text_method) and not has_text:
            yield "toString(): string", [f"return this.{text_method}();"]
        if function := self._get_new_method("__iter__"):
            items = self.types.speller.format(get_item_type(self._get_result(function).select("iterator")))
            iterator = (
                "this.__iter__()"
                if function.is_generator
                else f"{helper('iterate')}(this.__iter__())[Symbol.iterator]()"
            )
            yield f"[Symbol.iterator](): Iterator<{items}>", [f"return {iterator};"]
        if (function := self._get_new_method("__exit__")) and (
            function.of_kind("star") or len(function.positional) == 3
        ):
            nulls = ", ".join(["null as any"] * 3)
            yield "[Symbol.dispose](): void", [f"this.__exit__({nulls});"]

    def list_members(self, *, has_aliases: bool) -> Iterator[tuple[str, list[str]]]:
        yield from self._list_conversions()
        cls, facts = self.shape.cls, self.types.declared.types.facts
        for special, aliases in ALIASES.items() if has_aliases else ():
            function = self._get_new_method(special)
            is_simple = function and all(parameter.kind.startswith("positional") for parameter in function.parameters)
            for alias in aliases if is_simple else ():
                is_field = alias in facts.stored_names and any(alias in member.initialised for member in cls.family)
                if function and not is_field and not cls.family_defines(alias) and not self.shape.field_of(alias):
                    self.aliases.append(alias)
                    yield self._format_alias(special, alias, function)
