"""The *view* of an expression: the type that `tsc` gives it.

That is the inferred type, except where a declaration is not exact, or where a generic helper returns `any`. A view that
includes `dynamic` beside other kinds is either `any` or those kinds.
"""

from workbench.translate.compiler.inference.heap import find_typed_dict
from workbench.translate.compiler.inference.lattice import (
    BOOL,
    DYNAMIC,
    NEVER,
    NUMBER,
    STR,
    UNDEFINED,
    Type,
    create_object_type,
    create_type,
    get_constant_type,
    get_type,
    join_types,
)
from workbench.translate.compiler.inference.narrowing import list_classes
from workbench.translate.compiler.primitives.registry import FIXED_RESULTS, TYPED_HELPERS
from workbench.translate.compiler.printing.words import SAFE_INTEGER
from workbench.translate.compiler.traversal import targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Call,
    Cast,
    Conditional,
    Const,
    Exports,
    Expression,
    ForOf,
    Function,
    Index,
    LibraryRef,
    Member,
    NonNull,
    Object,
    Op,
    Parameter,
    PlainClass,
    Runtime,
    Template,
    Try,
    Unary,
    Var,
    Variable,
)
from workbench.translate.compiler.typescript.annotations import Annotations
from workbench.translate.compiler.typescript.declared import UNTYPED, Declaration, Shape

OPAQUE = create_type("opaque")  # It fits only where `any` is declared.
FUNCTION = create_type("callable")
_COMPARISONS = ("===", "!==", "<", "<=", ">", ">=", "instanceof")
_POLYMORPHIC_HELPERS = (
    "concatLists",
    "getItem",
    "getValue",
    "popItem",
    "pushItems",
    "repeatList",
    "sliceList",
    "toTuple",
)
# The results that their declarations give are either `any` or the inferred types.
POLYMORPHIC_GENERIC_HELPERS = (
    "collect",
    "enumerate",
    "freezeRows",
    "gather",
    "iterate",
    "numbered",
    "range",
    "sorted",
    "tupleOf",
    "zip",
)
_LOOSE_METHODS = ("bind", "findall", "freeze", "groups", "map", "split")  # TypeScript infers their results.


def is_declaration(variable: Variable) -> bool:
    """Whether it is a function or a class, whose type TypeScript reads off its text."""
    value = variable.definitions[0].value if len(variable.definitions) == 1 else None
    return isinstance(value, PlainClass) or (isinstance(value, Function) and not value.is_arrow)


class Views:
    def __init__(self, types: Annotations) -> None:
        self.types, self.declared, self.speller = types, types.declared, types.speller
        self.this: Shape | None = None  # The class of the current method.
        self.this_class: Shape | None = None  # Or that of the current static method.
        self._parameters: dict[Variable, Declaration] = {}
        self._implicit_variables: set[Variable] = set()  # Somewhere they are declared without a type.
        self.compared_variables: set[Variable] = set()
        for node in walk(*types.module.body):
            if isinstance(node, Binary) and node.operator in ("===", "!=="):
                self.compared_variables.update(
                    item.variable for item in (node.left, node.right) if isinstance(item, Var)
                )
            for parameter in node.parameters if isinstance(node, Function) else ():
                assert isinstance(node, Function)
                if isinstance(parameter.target, Var):
                    self._parameters[parameter.target.variable] = self._declare_parameter(parameter, node)
                else:
                    self._implicit_variables.update(target.variable for target, _ in targets_in(parameter.target))
            if isinstance(node, ForOf) and node.keyword:
                self._implicit_variables.update(target.variable for target, _ in targets_in(node.target))
            elif isinstance(node, Try) and isinstance(node.error, Var):
                self._parameters[node.error.variable] = UNTYPED

    def _declare_parameter(self, parameter: Parameter, function: Function) -> Declaration:
        assert isinstance(parameter.target, Var)
        if parameter.kind in ("keyword", "double-star") and function.of_kind("star"):
            return UNTYPED  # They come from `takeKeywords`.
        if parameter.kind.endswith("star"):
            heap = self.declared.types.heap
            return Declaration(
                heap.allocate("rest", "list", DYNAMIC) if parameter.kind == "star" else OPAQUE, is_exact=False
            )
        declaration, variable = self.types.get_inner_parameter(parameter, function), parameter.target.variable
        if self.speller.is_any(declaration.type):
            return UNTYPED
        if parameter.kind == "keyword" and not parameter.default:
            return Declaration(declaration.type | UNDEFINED, is_exact=False)
        assigned = self.declared.types.get_variable_cell(variable).type
        is_exact = (
            declaration.is_exact
            and not self.speller.is_any(assigned)
            and self.speller.is_assignable(assigned, declaration.type)
        )
        return Declaration(declaration.type, is_exact and not self.declared.is_misnarrowed(variable))

    def get_declaration(self, variable: Variable) -> Declaration:
        return self._parameters.get(variable) or self.declared.get_variable(variable)

    def get_exact_view(self, node: Expression) -> Type:
        """Return the view of `node` where TypeScript sees its inferred type."""
        inferred = get_type(node)
        return DYNAMIC if self.speller.is_any(inferred) else inferred

    def _get_declared_view(self, node: Expression, declaration: Declaration) -> Type:
        if declaration.type is not OPAQUE and self.speller.is_any(declaration.type):
            return self.get_exact_view(node) | DYNAMIC
        is_narrowed = declaration.is_exact and not get_type(node).is_dynamic
        return self.get_exact_view(node) if is_narrowed else declaration.type

    def _get_derived_view(self, node: Expression, *operands: Expression) -> Type:
        may_be_any = any(self.get_view(operand).is_dynamic for operand in operands)
        return self.get_exact_view(node) | (DYNAMIC if may_be_any else NEVER)

    def get_view(self, node: Expression) -> Type:
        match node:
            case Const(value):
                return OPAQUE if type(value) is int and abs(value) > SAFE_INTEGER else get_constant_type(value)
            case Template():
                return STR
            case Var():
                return self._get_variable_view(node)
            case Builtin("undefined"):
                return UNDEFINED
            case Builtin("this" | "super" as name) if self.this and (
                shape := self.this if name == "this" else self.this.base
            ):
                return create_object_type(self.declared.types.classes.get_instance(shape.cls))
            case Object() if find_typed_dict(get_type(node)):
                return get_type(node)
            case Builtin() | Object() | PlainClass() | Exports():
                return OPAQUE
            case Function():
                return FUNCTION
            case Member(owner, name, True):
                return self._get_member_view(node, owner, name)
            case Member(_, "constructor"):
                return OPAQUE
            case Member(Member(_, "constructor") | Builtin("this"), "name"):
                return STR
            case NonNull(value):
                return self.get_view(value).exclude("none", "undefined") or DYNAMIC
            case Unary("-"):
                return NUMBER
            case Op(name) if name in FIXED_RESULTS:
                return FIXED_RESULTS[name]
            case Op(name) if name in POLYMORPHIC_GENERIC_HELPERS:
                return self.get_exact_view(node) | DYNAMIC
            case Member(owner, "length" | "size"):
                return NUMBER | (DYNAMIC if self.get_view(owner).is_dynamic else NEVER)
            case Member(owner) | Index(owner):
                return self._get_derived_view(node, owner)
            case Op(name, arguments) if name in TYPED_HELPERS:
                return self._get_derived_view(
                    node, *(arguments[: 1 + (name == "concatLists")] if name in _POLYMORPHIC_HELPERS else ())
                )
            case Call():
                return self._get_call_view(node)
            case Binary():
                return self._get_operator_view(node)
            case Conditional(_, then, otherwise):
                return self.get_view(then) | self.get_view(otherwise)
            case Assign(_, value):
                return self.get_view(value)
            case Unary("!" | "delete"):
                return BOOL
            case Array():
                inferred = get_type(node)
                return (
                    inferred
                    if inferred.is_only("list", "tuple")
                    else self.declared.types.heap.allocate("rest", "list", DYNAMIC)
                )
            case Cast(value, text) if text != "any":
                return get_type(value)
        return DYNAMIC

    def _get_variable_view(self, node: Var) -> Type:
        variable = node.variable
        if not variable.module.is_source:
            return DYNAMIC
        if is_declaration(variable):
            return FUNCTION if isinstance(variable.definitions[0].value, Function) else OPAQUE
        if variable in self._implicit_variables:
            return self.get_exact_view(node) | DYNAMIC
        declaration = self.get_declaration(variable)
        view, inferred = self._get_declared_view(node, declaration), get_type(node)
        if declaration.is_exact or len(variable.definitions) > 1 or view.may_be("opaque", "undefined"):
            return view
        # A parameter that is never assigned is narrowed by the same tests in TypeScript.
        if (
            not inferred.is_dynamic
            and inferred
            and inferred.kinds <= view.kinds
            and inferred.is_only("instance", "str", "bool")
        ):
            return self.get_exact_view(node)
        has_lost_none = self.declared.types.get_variable_cell(variable).type.may_be("none") and not inferred.may_be(
            "none"
        )
        return view.exclude("none") if has_lost_none else view

    def _get_operator_view(self, node: Binary) -> Type:
        if node.operator in _COMPARISONS:
            return BOOL
        if node.operator not in ("??", "||", "&&", "+", ","):
            return NUMBER
        left, right = self.get_view(node.left), self.get_view(node.right)
        if node.operator == "+":
            is_text = left.is_only("str") or right.is_only("str")
            return STR if is_text else self.get_exact_view(node) | (left | right).select("dynamic")
        return (
            right
            if node.operator == ","
            else (left if node.operator == "&&" else left.exclude("none", "undefined")) | right
        )

    def list_shapes(self, view: Type) -> list[Shape]:
        """Return the shapes of `view`, or none unless it has only instances of those."""
        known = view.exclude("dynamic")
        shapes = (
            [self.declared.shape_of(cls.variable) for cls in list_classes(known)] if known.is_only("instance") else []
        )
        return [shape for shape in shapes if shape] if all(shapes) else []

    def find_class_shape(self, node: Expression) -> Shape | None:
        """Return the shape of the class that `node` names."""
        if isinstance(node, Builtin):
            return self.this_class if node.name == "this" else None
        shape = self.declared.shape_of(node.variable) if isinstance(node, Var) else None
        return shape if shape and isinstance(shape.node, PlainClass) else None

    def _get_member_view(self, node: Member, owner: Expression, name: str) -> Type:
        if shape := self.find_class_shape(owner):
            return self._get_declared_view(node, self.declared.get_static_field(shape, name))
        owner_view, views = self.get_view(owner), []
        for shape in self.list_shapes(owner_view):
            member = shape.member(name)
            if member and member.kind == "get" and isinstance(member.value, Function):
                views.append(self._get_declared_view(node, self.declared.get_result(member.value)))
            else:
                views.append(self._get_declared_view(node, shape.field_of(name) or UNTYPED))
        return (join_types(views) | owner_view.select("dynamic")) or DYNAMIC

    def list_callees(self, node: Call) -> list[Function]:
        """Return the functions by whose signatures TypeScript checks `node`."""
        callee = node.callee
        if isinstance(callee, Member) and callee.is_attribute:
            if shape := self.find_class_shape(callee.owner):
                members = [shape.find_static(callee.name)]
            else:
                members = [shape.member(callee.name) for shape in self.list_shapes(self.get_view(callee.owner))]
            functions = [
                member.value
                for member in members
                if member and member.kind != "get" and isinstance(member.value, Function)
            ]
            return list(dict.fromkeys(functions)) if len(functions) == len(members) else []
        is_super = isinstance(callee, Builtin) and callee.name == "super"
        if shape := self.this and self.this.base if is_super else self.find_class_shape(callee):
            member = shape.member("__init__") or shape.member("constructor")
            return [member.value] if member and isinstance(member.value, Function) else []
        if not isinstance(callee, Var) or not callee.variable.module.is_source or not is_declaration(callee.variable):
            return []
        function = callee.variable.definitions[0].value
        return [function] if isinstance(function, Function) and not node.is_new else []

    def _get_call_view(self, node: Call) -> Type:
        callee = node.callee
        if node.is_new and (shape := self.find_class_shape(callee)):
            return create_object_type(self.declared.types.classes.get_instance(shape.cls))
        if functions := self.list_callees(node):
            result = join_types(
                self._get_declared_view(node, self.declared.get_result(function)) for function in functions
            )
            result = OPAQUE if any(function.is_async for function in functions) else result
            return result | (self.get_view(callee.owner).select("dynamic") if isinstance(callee, Member) else NEVER)
        match callee:
            case Builtin("String"):
                return STR
            case Builtin("Number"):
                return NUMBER
            case Builtin("Set") | LibraryRef() | Runtime("Dict") | Member(Call(LibraryRef())):
                return self.get_exact_view(node) | DYNAMIC
            case Member(owner, name, False) if name in _LOOSE_METHODS and not get_type(owner).is_only("str"):
                return self.get_exact_view(node) | DYNAMIC
            case Builtin():
                return self.get_exact_view(node)
            case Member(Builtin("Math")):
                return NUMBER
            case Member(Builtin("Array")) | Member(
                _, "endsWith" | "every" | "has" | "includes" | "some" | "startsWith", False
            ):
                return BOOL
            case Member(owner, _, False):
                return self._get_derived_view(node, owner)
        return DYNAMIC
