"""Run-time checks where a dynamic value gets the type of an annotation."""

from collections.abc import Iterator

from workbench.translate.compiler.inference.callers import format_subject
from workbench.translate.compiler.inference.heap import Cell, get_item_type, get_part_types, get_value_type
from workbench.translate.compiler.inference.lattice import ARRAYS, MAPPINGS, Type, get_type
from workbench.translate.compiler.inference.narrowing import list_classes, supports_instanceof
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Const,
    Evaluate,
    Expression,
    ForOf,
    Function,
    Node,
    Op,
    Return,
    Spread,
    Var,
    copy_path,
)

MAX_DEPTH = 3  # Of the collections whose items are checked.
_TYPE_NAMES = {
    **{kind: kind for kind in ("str", "int", "float", "bool", "bytes", "bytearray", "memoryview", "deque", "callable")},
    "function": "callable",
    "pattern": "Pattern",
    "match": "Match",
    "none": "None",
}


class _Checks:
    def __init__(self, types: ProgramTypes, module: Module) -> None:
        self.types, self.module = types, module

    def _name_class(self, cls: Class) -> Expression:
        """A class that the module does not have at hand goes by name, since an import could change their order."""
        module, variable = self.module, cls.variable
        is_imported = cls.module is module or (cls.module in module.imported and not cls.module.is_lazy)
        is_shadowed = cls.module is not module and bool(module.variables.get(cls.node.name) or variable is None)
        is_shadowed &= any(local.name == cls.node.name for local in module.variables.values() if local.definitions)
        if variable and variable.is_global and is_imported and not is_shadowed and supports_instanceof(cls):
            cls.module.exported.update([] if cls.module is module else [variable])
            return Var(variable)
        self.types.facts.named_classes.update([cls, *cls.descendants])
        return Const(cls.node.name)

    def _list_alternatives(self, value_type: Type, depth: int = 0) -> Iterator[Expression]:
        """Yield the arguments that describe `value_type` to `checkType`. There are none for any value."""
        if value_type.is_open and not value_type.exclude("callable").is_open:
            value_type = value_type.exclude("function")
        elif (
            value_type.is_open
            or value_type.may_be("class", "module", "range", "iterator", "slice", "NotImplemented")
            or depth > MAX_DEPTH
        ):
            return
        for cls in list_classes(value_type):
            needs_own_name = not supports_instanceof(cls)
            yield from map(self._name_class, [cls, *cls.descendants] if needs_own_name else [cls])
        kinds = value_type.kinds - {"int"} if value_type.may_be("float") else value_type.kinds
        names = _TYPE_NAMES | ({"int": "position"} if value_type.has_headroom else {})
        yield from (Const(name) for kind, name in names.items() if kind in kinds)
        for group in (ARRAYS, MAPPINGS, ("set", "frozenset")):
            if collections := value_type.select(*group):
                yield self._describe_collection(collections, group, depth + 1)

    def _describe_collection(self, collections: Type, group: tuple[str, ...], depth: int) -> Expression:
        if parts := get_part_types(collections):
            name = "tuple"
        elif group is MAPPINGS:
            name, parts = "dict", [get_item_type(collections), get_value_type(collections)]
        else:
            name = "set" if group is not ARRAYS else "list" if collections.is_only("list") else "sequence"
            parts = [get_item_type(collections)]
        described = [Array(list(self._list_alternatives(part, depth))) for part in parts]
        return (
            Array([Const(name), *described])
            if name == "tuple" or any(part.items for part in described)
            else Const(name)
        )

    def _create_check(self, helper: str, value: Expression, subject: str, value_type: Type) -> Expression:
        alternatives = list(self._list_alternatives(value_type))
        if not alternatives:
            return value
        check = Op(helper, [value, Const(subject), *alternatives])
        check.type = value_type
        return check

    def _check_store(self, value: Expression, cell: Cell | None) -> Expression:
        if not (cell and cell.guard and cell.guard.is_used):
            return value
        declared, actual = list_classes(cell.type), get_type(value)
        has_other_class = any(set(declared).isdisjoint(cls.ancestors) for cls in list_classes(actual))
        if actual.kinds <= cell.type.kinds and not has_other_class:
            return value
        return self._create_check("checkType", value, cell.guard.subject, cell.type)

    def _check_function(self, function: Function) -> None:
        signature = self.types.get_signature(function)
        for node in walk(*function.body, enter_functions=False):
            if isinstance(node, Return) and node.value:
                node.value = self._check_store(node.value, signature.result)
        read = {node.variable for node in walk(*function.body) if isinstance(node, Var)}
        for parameter, cell in reversed(signature.parameters.items()):
            is_bounded = parameter in self.types.bounded_parameters and cell.type.has_headroom
            if (is_bounded or (cell.guard and cell.guard.is_used)) and getattr(
                parameter.target, "variable", None
            ) in read:
                checked = parameter.target.type if parameter.kind == "star" else cell.type
                value = copy_path(parameter.target, cell.type)
                assert value and checked
                function.body.insert(
                    0, Evaluate(self._create_check("checkType", value, format_subject(function, parameter), checked))
                )

    def check_stores(self) -> None:
        for node in list(walk(*self.module.body)):
            match node:
                case Op("setattr", [owner, Const(str(name)), value]):
                    cell = self.types.attributes.find_stored_field(get_type(owner), name)
                    node.arguments[2] = self._check_store(value, cell)
                case Assign(Var(variable), value):
                    node.value = self._check_store(value, self.types.get_variable_cell(variable))
                case ForOf(Var(variable) as target) if get_type(target).is_dynamic:
                    item = Var(variable, reaching=target.reaching)
                    check = self._check_store(item, self.types.get_variable_cell(variable))
                    node.body[:0] = [] if check is item else [Evaluate(check)]
                case Function():
                    self._check_function(node)

    def _assert_items(self, operand: Expression) -> Expression:
        trusted = [view.subject for view in get_type(operand).get_objects(View) if view.is_trusted]
        if not trusted or isinstance(operand, Spread):
            return operand
        return self._create_check("assertType", operand, "&".join(dict.fromkeys(trusted)), get_type(operand))

    def assert_trusted_type(self, node: Node) -> Node:
        if not isinstance(node, Op) or node.name == "checkType":
            return node
        node.arguments = list(map(self._assert_items, node.arguments))
        match node:
            case Op("getattr", [owner, Const(str(name))]):
                cell = self.types.attributes.find_stored_field(get_type(owner).exclude("none"), name)
                if cell and cell.guard and cell.guard.is_trusted:
                    return self._create_check("assertType", node, cell.guard.subject, get_type(node))
        return node


def insert_guards(types: ProgramTypes, *, is_checked_build: bool) -> None:
    for module in types.facts.program.sources if types.facts.is_typed else ():
        checks = _Checks(types, module)
        checks.check_stores()
        for statement in module.body if is_checked_build else ():
            rewrite(statement, checks.assert_trusted_type)
