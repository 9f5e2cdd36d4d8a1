"""Top-level statements that matter for what they change, although nothing names them."""

import ast
from collections.abc import Iterator

from workbench.translate.compiler.loading.bindings import FUNCTIONS, absolute_name, dotted_name, own_nodes
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.tree import Variable

Effects = dict[Variable, list[tuple[Module, ast.stmt]]]  # The statements that may change each variable's object.


def changed_names(statement: ast.stmt) -> Iterator[str]:
    """The variables whose objects a top-level statement may change without assigning the variable."""
    return (parts[0] for parts in _changed(statement))


def _changed(statement: ast.stmt) -> Iterator[list[str]]:
    places: list[ast.expr] = []
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        places = [each.value for each in _callees(statement) if isinstance(each, ast.Attribute)]
    for node in () if isinstance(statement, (*FUNCTIONS, ast.ClassDef)) else own_nodes(statement):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            places.append(node.value)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            callee = node.value.func
            places += [*node.value.args, *([callee.value] if isinstance(callee, ast.Attribute) else [])]
    for place in places:
        while isinstance(place, (ast.Attribute, ast.Subscript)) and not dotted_name(place):
            place = place.value
        if parts := dotted_name(place):
            yield parts


def _callees(statement: ast.stmt) -> list[ast.expr]:
    """What the statement calls for its effect, or decorates with."""
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return [each.func if isinstance(each, ast.Call) else each for each in statement.decorator_list]
    values = (each.value for each in own_nodes(statement) if isinstance(each, ast.Expr))
    return [each.func for each in values if isinstance(each, ast.Call)]


def _variable(module: Module, parts: list[str] | None) -> Variable | None:
    """The one that `a.b.c` is, or is an attribute of. The standard library keeps its effects within each module."""
    if not parts or module.kind != "installed":
        return module.variables.get(parts[0]) if parts else None
    found = (module.program.resolve_dotted(module, parts[:count]) for count in range(1, len(parts) + 1))
    return next((each for each in found if isinstance(each, Variable)), None)


def _definitions(variable: Variable | None, *kinds: type[ast.AST]) -> list[ast.AST]:
    bindings = variable.module.bindings[variable.name] if variable else []
    return [each.node for each in bindings if isinstance(each.node, kinds)]


def _affected(module: Module, statement: ast.stmt) -> list[Variable]:
    found = [_variable(module, parts) for parts in _changed(statement)]
    # Registering with an abstract class also changes what is an instance of its bases.
    for variable in found if isinstance(statement, ast.Expr) else ():
        bases = (base for each in _definitions(variable, ast.ClassDef) for base in getattr(each, "bases", ()))
        found += [
            each for base in bases if variable and (each := _variable(variable.module, dotted_name(base))) not in found
        ]
    # A function that is called for its effect, or decorates one, may change whatever data it names.
    is_followed = module.kind == "installed" or isinstance(statement, (ast.Expr, *FUNCTIONS))
    for function in (_variable(module, dotted_name(each)) for each in _callees(statement) if is_followed):
        names = (
            each.id
            for node in _definitions(function, *FUNCTIONS)
            for each in ast.walk(node)
            if isinstance(each, ast.Name)
        )
        named = [function.module.variables.get(name) for name in dict.fromkeys(names)] if function else []
        found += [each for each in named if not _definitions(each, *FUNCTIONS, ast.Import, ast.ImportFrom)]
    # A base may keep a list of its subclasses.
    for base in (_variable(module, dotted_name(each)) for each in getattr(statement, "bases", ())):
        text = base.module.file.text if base and base.module.kind == "installed" else ""
        found += [base] if "__init_subclass__" in text or "__subclasses__" in text or "(type)" in text else []
    return list(filter(None, found))


def modules_run_with(module: Module) -> list[Module]:
    """The module, and for an installed one all of its package that Python has run once it is imported."""
    if module.kind != "installed":
        return [module]
    top, found = module.name.partition(".")[0], [module]
    for each in found:
        names = [each.name.rpartition(".")[0]]
        for node in each.statements:
            if getattr(node, "is_lazy", False):
                continue
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                whole = absolute_name(node, each.package)
                names += [whole, *(f"{whole}.{alias.name}" for alias in node.names)]
        namespaces = (module.program.namespace(name) for name in names if name.partition(".")[0] == top)
        more = (other for namespace in namespaces if namespace for other in namespace.modules)
        found += [other for other in dict.fromkeys(more) if other not in found and not other.is_source]
    return found


def effects_of(module: Module) -> Effects:
    effects: Effects = {}
    for statement in module.statements:
        for variable in _affected(module, statement):
            effects.setdefault(variable, []).append((module, statement))
    return effects
