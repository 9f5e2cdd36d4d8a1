"""In a typed port, a value whose type is only `float` may be a bare number, even if it is whole.

It is boxed where it reaches code that could take it for an int, and unboxed where it comes from there.
"""

from workbench.translate.compiler.inference.heap import Cell
from workbench.translate.compiler.inference.lattice import Type, get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.traversal import replace_children, walk
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Builtin,
    Call,
    Conditional,
    Const,
    Entry,
    Evaluate,
    Expression,
    ForOf,
    Function,
    LibraryRef,
    Member,
    Node,
    NonNull,
    Object,
    Op,
    Parameter,
    Return,
    Runtime,
    Unary,
    Var,
    is_op,
)

# Their results may be bare.
_BARE_OPERATIONS = ("bound", "boundGlobal", "call", "callMethod", "callSuper", "divideFloats", "getattr")
# They take a bare number for a float.
_BARE_OPERANDS = ("bool", "divideFloats", "numbersEqual", "toFloat")
_SELECTIONS = ("maxNumber", "minNumber")  # The result is one of the operands.
_REFLECTIVE_LIBRARIES = ("dataclasses", "pprint", "pickle")


def is_float(value: Type) -> bool:
    return value.may_be("float") and value.is_only("float", "none")


def _get_attribute_name(node: Node) -> str | None:
    match node:
        case Member(_, name, True) | Op("getattr", [_, Const(str(name)), *_]):
            return name
    return None


def _may_be_bare(node: Expression) -> bool:
    match node:
        case Op(name):
            return name in (*_BARE_OPERATIONS, *_SELECTIONS)
        case Call(LibraryRef() | Runtime()):
            return False
        case Call(Member(owner, is_attribute=False)):
            return isinstance(owner, Builtin)
    return isinstance(node, Assign | Binary | Call | Conditional | Member | NonNull | Unary | Var)


class Floats:
    def __init__(self, types: ProgramTypes) -> None:
        self.types = types
        nodes = list(walk(*(statement for module in types.facts.modules for statement in module.body)))
        # A read or a call that may also give an int cannot tell the two apart.
        mixed = [node for node in nodes if get_type(node).may_be("float") and not is_float(get_type(node))]
        self._boxed_names = set(map(_get_attribute_name, mixed))
        sites = (site for site in types.callees if not is_float(get_type(site)))
        self._boxed_results = {function for site in sites for function in types.callees[site]}
        self._has_reflection = any(script.path.stem in _REFLECTIVE_LIBRARIES for script in types.facts.library_scripts)
        for node in nodes:
            if isinstance(node, Op) and node.name == "formatDataclass":
                self._boxed_names.update(name.value for name in walk(node.arguments[1]) if isinstance(name, Const))  # type: ignore[misc]
        self._function: Function | None = None

    def _holds_bare(self, cell: Cell | None) -> bool:
        return cell is not None and is_float(cell.type) and not self.types.heap.has_escaped(cell)

    def returns_bare(self, function: Function) -> bool:
        is_seen_boxed = function in self._boxed_results or function.name in self._boxed_names
        return self._holds_bare(self.types.get_signature(function).result) and not is_seen_boxed

    def _target_holds_bare(self, target: Expression) -> bool:
        if isinstance(target, Var):
            return self._holds_bare(self.types.get_variable_cell(target.variable))
        if not isinstance(target, Member) or target.name in self._boxed_names or self._has_reflection:
            return False
        return self._holds_bare(self.types.attributes.find_stored_field(get_type(target.owner), target.name))

    def _takes_bare(self, function: Function, parameter: Parameter) -> bool:
        """The variable's own reads are boxed as they need, unless it may also hold an int."""
        cell = self.types.get_signature(function).parameters.get(parameter)
        return (
            cell is not None
            and is_float(cell.type)
            and self._target_holds_bare(parameter.target)
            and "star" not in parameter.kind
        )

    def _convert(self, node: Expression, *, is_bare: bool, unboxes: bool = True) -> Expression:
        """Return `node` as a bare number if `is_bare`, and else as the run time tells a float from an int."""
        value_type = get_type(node)
        if isinstance(node, Conditional) and (value_type.may_be("float")):
            node.test = self._convert(node.test, is_bare=True, unboxes=False)
            node.then, node.otherwise = (
                self._convert(item, is_bare=is_bare, unboxes=unboxes) for item in (node.then, node.otherwise)
            )
            return node
        self._visit(node)
        if not is_float(value_type):
            return node
        match node:
            case Op("toFloat", [Const(float()) as constant]) if is_bare:
                return constant
        converted: Expression = node
        if not is_bare and _may_be_bare(node):
            converted = Op("toFloat", [node])
        elif (
            is_bare
            and unboxes
            and value_type.is_only("float")
            and not _may_be_bare(node)
            and not isinstance(node, Const)
        ):
            converted = Call(Builtin("Number"), [node])
        converted.type = value_type
        return converted

    def _visit_call(self, node: Call) -> None:
        functions = self.types.callees.get(node.site or node, set())
        self._visit(node.callee)
        for index, argument in enumerate(node.arguments):
            for entry in argument.entries if isinstance(argument, Object) else ():
                if isinstance(entry, Entry):
                    owners = [function for function in functions if entry.key in function.parameters]
                    is_bare = len(owners) == len(functions) == 1 and self._takes_bare(owners[0], entry.key)  # type: ignore[arg-type]
                    entry.value = self._convert(entry.value, is_bare=is_bare)
            if not isinstance(argument, Object):
                # Methods have lost their receivers by now, unless their classes stayed dynamic.
                is_bare = bool(functions) and all(
                    index < len(function.positional)
                    and self.types.get_signature(function).receiver not in function.parameters
                    and self._takes_bare(function, function.positional[index])
                    for function in functions
                )
                is_native = isinstance(node.callee, Builtin) and node.callee.name == "Number"
                is_native |= isinstance(node.callee, Member) and getattr(node.callee.owner, "name", "") == "Math"
                node.arguments[index] = self._convert(argument, is_bare=is_bare or is_native, unboxes=not is_native)

    def _visit(self, node: Node) -> None:
        match node:
            case Function():
                outer, self._function = self._function, node
                for parameter in node.parameters:
                    self._box_parameter(node, parameter)
                for statement in (*node.details, *node.body):
                    self._visit(statement)
                self._function = outer
            case Return(value) if value:
                node.value = self._convert(value, is_bare=bool(self._function and self.returns_bare(self._function)))
            case Assign(target, value):
                if isinstance(target, Member):
                    self._visit(target)
                node.value = self._convert(value, is_bare=self._target_holds_bare(target))
            case ForOf(_, items, body):
                for part in (items, *body):
                    self._visit(part)
            case Call():
                self._visit_call(node)
            case Evaluate(Op("checkType", [Var(), *_])):
                pass  # It takes a bare number for a float, and its result is not used.
            case _:
                is_bare = isinstance(node, Evaluate | NonNull) or is_op(node, *_BARE_OPERANDS)
                is_bare |= isinstance(node, Op) and node.name in _SELECTIONS and is_float(get_type(node))
                is_bare |= isinstance(node, Unary) and node.operator in ("-", "!")
                is_bare |= isinstance(node, Binary) and (
                    node.operator not in ("??", "||", "&&", ",") or is_float(get_type(node))
                )

                def change(child: Node) -> Node:
                    if isinstance(child, Expression):
                        return self._convert(child, is_bare=is_bare, unboxes=False)
                    self._visit(child)
                    return child

                replace_children(node, change)

    def _box_parameter(self, function: Function, parameter: Parameter) -> None:
        """A caller passes a bare number, which must be boxed at once if the variable may later hold an int."""
        takes_bare, target = self._takes_bare(function, parameter), parameter.target
        if parameter.default:
            parameter.default = self._convert(parameter.default, is_bare=takes_bare)
        cell = self.types.get_signature(function).parameters.get(parameter)
        if cell and is_float(cell.type) and not takes_bare and isinstance(target, Var) and "star" not in parameter.kind:
            value = Var(target.variable)
            value.type = cell.type
            function.body.insert(0, Evaluate(Assign(Var(target.variable), value)))

    def convert(self) -> None:
        for module in self.types.facts.modules:
            for statement in module.body:
                self._visit(statement)
