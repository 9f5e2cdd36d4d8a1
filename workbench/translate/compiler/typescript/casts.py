"""Casts wherever TypeScript would refuse what Python allows, or would know less than the analysis."""

from workbench.translate.compiler.inference.heap import find_typed_dict, get_item_type, get_part_types, get_value_type
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    DYNAMIC,
    NUMBER,
    NUMBERS,
    UNDEFINED,
    Type,
    get_type,
    join_types,
)
from workbench.translate.compiler.primitives.registry import TYPED_HELPERS
from workbench.translate.compiler.printing.counted_loops import find_counted_loop
from workbench.translate.compiler.traversal import children, targets_in
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Call,
    Cast,
    ClassDef,
    ClassMember,
    Conditional,
    Const,
    Declare,
    Entry,
    Expression,
    ForOf,
    Function,
    Index,
    Member,
    Node,
    Object,
    Op,
    Parameter,
    PlainClass,
    Return,
    Spread,
    Unary,
    Var,
)
from workbench.translate.compiler.typescript.declared import UNTYPED, Declaration, Shape
from workbench.translate.compiler.typescript.spelling import FUNCTIONS, is_union
from workbench.translate.compiler.typescript.type_definitions import get_key_types
from workbench.translate.compiler.typescript.views import OPAQUE, POLYMORPHIC_GENERIC_HELPERS, Views, is_declaration

_KEYED_METHODS = ("add", "get", "has", "includes", "push", "set")


class Casts(Views):
    function: Function | None = None  # The current one.

    def fit(self, node: Expression, expected: Type) -> Expression:
        """Return `node`, cast if TypeScript would not accept it as `expected`."""
        if expected is OPAQUE:
            return Cast(node) if self.get_view(node).exclude("dynamic") else node
        if self.speller.is_any(expected):
            return node
        if isinstance(node, Conditional):  # TypeScript holds each branch to the expected type.
            node.then, node.otherwise = self.fit(node.then, expected), self.fit(node.otherwise, expected)
            return node
        parts = get_part_types(expected.select(*ARRAYS)) if isinstance(node, Array) else None
        if isinstance(node, Array) and parts and len(parts) == len(node.items):
            node.items = [self.fit(*pair) for pair in zip(node.items, parts, strict=True)]
            if not any(isinstance(item, Spread) for item in node.items):
                return node
        elif isinstance(node, Array) and expected.objects:
            item_type = get_item_type(expected.exclude("str", "bytes"))
            node.items = [item if isinstance(item, Spread) else self.fit(item, item_type) for item in node.items]
        return node if self._is_accepted(self.get_view(node), expected) else Cast(node)

    def _is_accepted(self, view: Type, expected: Type) -> bool:
        members = view.exclude("dynamic").split()
        return not view.may_be("opaque") and all(self.speller.is_assignable(member, expected) for member in members)

    def conform(self, node: Expression) -> Expression:
        """Return `node`, cast unless TypeScript sees it as `any` or as no more than its inferred type."""
        view, inferred = self.get_view(node), get_type(node)
        if isinstance(node, Array) and any(get_type(item).is_only("tuple") for item in node.items):
            # Without a context, TypeScript would take the inner arrays for lists.
            inferred = self.declared.types.heap.allocate((node, "rows"), "list", join_types(map(get_type, node.items)))
            node.type = inferred
            return Cast(self.fit(node, inferred), self.speller.format(inferred))
        if (
            not view.exclude("dynamic")
            or isinstance(node, Array)
            or (node.type is None and isinstance(node, Const | Member))
        ):
            return node
        is_exact = inferred and not self.speller.is_any(inferred) and self._is_accepted(view, inferred)
        return node if is_exact else Cast(node)

    def add_to(self, node: Node) -> None:
        outer = self.this, self.this_class, self.function
        if isinstance(node, PlainClass):
            shape = self.declared.shapes.get(node)
            for member in node.members:
                self.this = shape if member.kind in ("method", "get", "set") else None
                self.this_class = None if self.this else shape
                self.add_to(member)
                self._check_static_field(shape, member)
        else:
            self.function = node if isinstance(node, Function) else self.function
            self.this = None if isinstance(node, ClassDef) else self.this
            for child in children(node):
                self.add_to(child)
            self._check(node)
        self.this, self.this_class, self.function = outer

    def _check_static_field(self, shape: Shape | None, member: ClassMember) -> None:
        if member.kind == "field":
            member.value = self.fit(member.value, self.declared.get_static_field(shape, member.name).type)

    def _check(self, node: Node) -> None:
        match node:
            case Member(Builtin(name="super" | "Math" | "Array" | "Object")):
                pass
            case Member(Member(_, "constructor", False) | Builtin("this"), "name", False) | Member(
                _, "bind" | "constructor", False
            ):
                pass
            case Op(name, arguments) if name in POLYMORPHIC_GENERIC_HELPERS and name != "freezeRows":
                node.arguments = [
                    item if isinstance(item, Function | Object | Spread) else self.conform(item) for item in arguments
                ]
            case Member(owner, name, True):
                node.owner = owner if self._declares_member(owner, name) else Cast(owner)
            case Member(owner) | Index(owner):
                node.owner = self.conform(owner)
            case Op(name, arguments) if name in TYPED_HELPERS:
                node.arguments = list(map(self.conform, arguments))
                if name in ("insertItem", "setItem"):
                    node.arguments[2] = self.fit(node.arguments[2], get_item_type(get_type(arguments[0])))
            case Call():
                self._check_call(node)
            case Binary():
                self._check_operands(node)
            case Array(items) if get_type(node).is_only("list"):
                item_type = get_item_type(get_type(node))
                node.items = [item if isinstance(item, Spread | Array) else self.fit(item, item_type) for item in items]
            case Object(entries) if cls := find_typed_dict(get_type(node)):
                key_types = get_key_types(self.declared.types, cls)
                for entry in (entry for entry in entries if isinstance(entry, Entry)):
                    entry.value = self.fit(entry.value, key_types[str(entry.key)])
            case Spread(value):
                node.value = self.conform(value)
            case ForOf():
                self._check_loop(node)
            case Assign(target, value):
                node.value = self._fit_assignment(target, value)
            case Declare(_, [target], value) if value and not (
                isinstance(target, Var) and is_declaration(target.variable)
            ):
                node.value = self._fit_assignment(target, value)
            case Parameter(Var(variable), default=default) if default:
                node.default = self.fit(default, self.get_declaration(variable).type)
            case Unary("-", value):
                node.value = self.fit(value, NUMBER)
            case Unary("yield", value) if self.function and not self.function.is_async:
                node.value = self.fit(value, get_item_type(self.declared.get_result(self.function).type))
            case Return(value) if (
                value and self.function and not (self.function.is_generator or self.function.is_async)
            ):
                node.value = self.fit(value, self.declared.get_result(self.function).type)

    def _declares_member(self, owner: Expression, name: str) -> bool:
        view = self.get_view(owner)
        if shape := self.find_class_shape(owner):
            return shape.find_static(name) is not None
        shapes = self.list_shapes(view)
        return not view.exclude("dynamic") or (
            bool(shapes) and all(shape.field_of(name) or shape.member(name) or shape.has_any_member for shape in shapes)
        )

    def _check_loop(self, loop: ForOf) -> None:
        if isinstance(loop.items, Op) and find_counted_loop(loop):
            loop.items.arguments = list(map(self.conform, loop.items.arguments))
        loop.items = self.conform(loop.items)
        formats = (
            (self.speller.describe(get_type(target)), self.speller.describe(self.get_declaration(target.variable).type))
            for target, _ in targets_in(loop.target)
        )
        # A loop's own variable has the type of the items, whatever else the body assigns to it.
        is_mismatch = loop.keyword != "const" and any(item != declared for item, declared in formats)
        if is_mismatch and self.get_view(loop.items).exclude("dynamic"):
            loop.items = Cast(loop.items)

    def _get_target_declaration(self, target: Expression) -> Declaration:
        if isinstance(target, Var):
            return self.get_declaration(target.variable)
        shapes = self.list_shapes(self.get_view(target.owner)) if isinstance(target, Member) else []
        fields = [shape.field_of(target.name) or UNTYPED for shape in shapes if isinstance(target, Member)]
        return Declaration(next((field.type for field in fields if not field.type.is_dynamic), DYNAMIC), is_exact=False)

    def _fit_assignment(self, target: Expression, value: Expression) -> Expression:
        if isinstance(target, Array):
            if isinstance(value, Array) and len(value.items) == len(target.items):
                value.items = [self._fit_assignment(*pair) for pair in zip(target.items, value.items, strict=True)]
                return value
            value = self.conform(value)
            declarations = ((get_type(item), self._get_target_declaration(item).type) for item in target.items)
            fits = not self.get_view(value).exclude("dynamic") or all(
                self.speller.is_assignable(*pair) for pair in declarations
            )
            return value if fits else Cast(value)
        declaration, inferred = self._get_target_declaration(target), get_type(value)
        value = self.fit(value, declaration.type)
        if not declaration.is_exact or self.speller.is_any(declaration.type) or not is_union(declaration.type):
            return value
        # An assignment of `any` would leave the variable with its whole declared union.
        text, view = self.speller.describe(inferred), self.get_view(value)
        if text in ("any", self.speller.describe(declaration.type)) or (
            not view.is_dynamic and self._is_accepted(view, inferred)
        ):
            return value
        cast = Cast(value if view.is_dynamic else Cast(value), self.speller.format(inferred))
        cast.type = inferred
        return cast

    def _check_operands(self, node: Binary) -> None:
        left, right = self.get_view(node.left), self.get_view(node.right)
        if node.operator in ("===", "!=="):
            if not self._may_be_equal(node, left, right):
                node.left = Cast(node.left)
        elif node.operator == "instanceof":
            node.left = node.left if left.may_be("instance") or left == DYNAMIC or left.objects else Cast(node.left)
        elif node.operator in ("??", "||", "&&"):
            node.left = Cast(node.left) if node.operator != "??" and left.may_be("undefined") else node.left
        elif node.operator != ",":
            node.left, node.right = (self._conform_operand(operand) for operand in (node.left, node.right))

    def _conform_operand(self, node: Expression) -> Expression:
        return self.conform(node) if get_type(node).is_only("str") else self.fit(node, NUMBER)

    def _may_be_equal(self, node: Binary, left: Type, right: Type) -> bool:
        """Return whether TypeScript is sure to find that the operands' types overlap."""
        left, right = left.exclude("dynamic"), right.exclude("dynamic")
        if left == UNDEFINED and isinstance(node.left, Call):
            return False
        if all(isinstance(operand, Member) and operand.name == "constructor" for operand in (node.left, node.right)):
            return True
        if not left or not right or right.is_only("none", "undefined") or isinstance(node.left, Unary):
            return True
        if (isinstance(node.left, Const) and isinstance(node.right, Const)) or (left | right).may_be("opaque", "bool"):
            return False
        shared = [kinds for kinds in (("str",), NUMBERS) if left.may_be(*kinds) and right.may_be(*kinds)]
        return bool(shared) or self._is_accepted(left, right) or self._is_accepted(right, left)

    def _check_native_call(self, node: Call, callee: Member) -> None:
        if (
            isinstance(callee.owner, Builtin)
            or callee.name not in _KEYED_METHODS
            or get_type(callee.owner).is_only("str")
        ):
            takes_any = callee.name in ("bind", "freeze", "isArray") or get_type(callee.owner).is_only(
                "match", "pattern"
            )
            node.arguments = [
                argument if takes_any or isinstance(argument, Function) else self.conform(argument)
                for argument in node.arguments
            ]
        elif self.get_view(callee.owner).exclude("dynamic"):
            owner = get_type(callee.owner)
            expected = (get_item_type(owner), get_value_type(owner))
            node.arguments = [self.fit(*pair) for pair in zip(node.arguments, expected, strict=False)]

    def _check_call(self, node: Call) -> None:
        functions, callee = self.list_callees(node), node.callee
        if not functions:
            if isinstance(callee, Member) and not callee.is_attribute:
                self._check_native_call(node, callee)
            elif isinstance(callee, Builtin) and callee.name == "Set":
                node.arguments = list(map(self.conform, node.arguments))
            elif (
                not isinstance(callee, Builtin)
                and not self.find_class_shape(callee)
                and self.get_view(callee).exclude("dynamic", *(() if node.is_new else FUNCTIONS))
            ):
                node.callee = Cast(callee)
            return
        # TypeScript does not resolve overloads on a union.
        if len(functions) > 1 and any(map(self.types.has_overloads, functions)):
            node.callee = Cast(callee)
            return
        for function in functions:
            self._check_arguments(node, function)

    def _check_arguments(self, node: Call, function: Function) -> None:
        positional, keywords = function.positional, function.of_kind("keyword", "double-star")
        max_count = float("inf") if function.of_kind("star") else len(positional) + bool(keywords)
        if len(node.arguments) > max_count or any(
            isinstance(each, Spread) for each in node.arguments[: len(positional)]
        ):
            node.callee = node.callee if isinstance(node.callee, Cast) else Cast(node.callee)
            return
        for index, (parameter, argument) in enumerate(zip(positional, node.arguments, strict=False)):
            expected = self.declared.get_parameter(parameter, function).type
            node.arguments[index] = self.fit(argument, expected | UNDEFINED if parameter.default else expected)
        options = node.arguments[-1] if len(node.arguments) > len(positional) and not function.of_kind("star") else None
        for entry in options.entries if isinstance(options, Object) else ():
            if isinstance(entry, Entry) and isinstance(entry.key, Parameter):
                entry.value = self.fit(entry.value, self.declared.get_parameter(entry.key, function).type)
