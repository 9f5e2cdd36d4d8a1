"""Import statements. Most leave no statement behind, since their names are resolved where they are used."""

import ast
import os
import re

from workbench.translate.compiler.loading.bindings import Imported, absolute_name, dotted_name, imports_of
from workbench.translate.compiler.loading.importable import importable
from workbench.translate.compiler.loading.modules import Missing, Module, Namespace
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.import_order import reject_lazy_effects
from workbench.translate.compiler.lower.names import constant_name, module_value, name_target, reference
from workbench.translate.compiler.results import Gap
from workbench.translate.compiler.tree import (
    AttributeName,
    Builtin,
    Call,
    Const,
    Evaluate,
    Exports,
    Expression,
    Op,
    Statement,
    Variable,
    assigning,
)

_READS_DATA = re.compile(r"get_data\(|\bresources\b.*(import|\()|import.*\bresources\b")
_IMPORTERS = ("import_module", "__import__")
_ASKS_BY_NAME = re.compile(r"import_module|sys\.modules|__import__|get_data\(|\bresources\b|\bpickle\b")


@lowers(ast.Import, ast.ImportFrom)
def _import(cx: Context, node: ast.Import | ast.ImportFrom) -> list[Statement]:
    program, package = cx.module.program, cx.module.package
    if node.is_lazy and not any(name_target(cx, name) for name, _ in imports_of(node, package)):
        return reject_lazy_effects(cx, node) if cx.module.is_source else []
    names = [absolute_name(node, package)] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
    if isinstance(node, ast.ImportFrom):
        members = [program.imported(each) for _, each in imports_of(node, package) if each.member != "*"]
        names += [each.name for each in members if isinstance(each, Namespace) and each.name.startswith(f"{names[0]}.")]
        homes = (each.module for each in members if isinstance(each, Variable))
        names += [each.name for each in dict.fromkeys(homes) if each.is_source and each.name != names[0]]
    statements: list[Statement] = []
    for name in names:
        namespace = program.namespace(name)
        is_absent = namespace is None and not program.interpreter.find(name)
        # Where the code is ready for it, a module with no translation counts as not installed.
        is_guarded = namespace is None and cx.lowering.is_guarded(cx.module, node)
        if namespace is None and cx.module.is_source and not is_guarded:
            cx.module.gaps.append(Gap(str(cx.module.file.path), "", node.lineno, name, is_import=True))
        if is_absent != is_guarded:
            cx.assume(node, "absent" if is_absent else "optional")
        if is_absent or is_guarded:
            return [Evaluate(Op("missingModule", [Const(name)]))]
        for module in namespace.modules if namespace else ():
            statements += _run(cx, module)
    for name, imported in imports_of(node, package):
        found = program.imported(imported) if name != "*" and node not in cx.module.expanded else None
        if isinstance(found, Missing) and found.is_absent and found.is_member:
            return [*statements, Evaluate(Op("failImport", [Const(imported.module), Const(imported.member)]))]
        is_wanted = name != "*" and (cx.scope or cx.lowering.is_reached(cx.module, name))
        if is_wanted and (place := name_target(cx, name)):
            statements.append(assigning(place, _imported_value(cx, node, imported)))
    return statements


def _run(cx: Context, module: Module) -> list[Statement]:
    """A package is not run on behalf of its own modules, which would put every package in a cycle."""
    if module is cx.module or cx.module.name.startswith(f"{module.name}."):
        return []
    if module.is_source:
        cx.module.imported[module] = None
    return [Evaluate(Op("load", [Exports(module)]))]


def _imported_value(cx: Context, node: ast.stmt, imported: Imported) -> Expression:
    program = cx.module.program
    target = program.imported(imported)
    if isinstance(target, Missing) and program.asks_at_run_time(imported):
        namespace = program.namespace(imported.module)
        assert namespace and imported.member
        return Op("getattr", [module_value(cx, namespace), AttributeName(imported.member)])
    return reference(cx, node, target)


def modules_found_by_name(cx: Context) -> list[Statement]:
    """Makes known to the run time the modules that this one may ask for by a computed name."""
    module, program = cx.module, cx.module.program
    if module.kind not in ("source", "installed"):
        return []
    wanted = {module.name} if cx.lowering.is_found_by_name(module) else set()
    if module.is_source and _ASKS_BY_NAME.search(module.file.text):
        texts = (each.file.text for each in program.sources)
        spelled = {found for text in texts for found in re.findall(r"""["']([\w.]+)["':]""", text)}
        wanted |= {".".join(name.split(".")[:count]) for name in spelled for count in (-1, len(name))}
    reads_data = _READS_DATA.search(module.file.text)
    wanted |= {module.name, module.package} if reads_data else set()
    statements: list[Statement] = []
    for each in [each for each in program.modules if each.name in wanted and each.kind == module.kind]:
        value = module_value(cx, Namespace(each.name, [each]))
        file = Op("fileOf", [Builtin("import.meta"), Const(os.path.relpath(each.target, module.target.parent))])
        statements.append(Evaluate(Op("setattr", [value, Const("__file__"), file]) if reads_data else value))
    return statements


def modules_python_has(cx: Context) -> list[Statement]:
    """Lets the run time tell a missing module from an untranslated one, if this one imports by a computed name."""
    module, program = cx.module, cx.module.program
    if not any(name in module.file.text for name in _IMPORTERS):
        return []
    calls = (each for statement in module.statements for each in ast.walk(statement) if isinstance(each, ast.Call))
    importing = (each for each in calls if (dotted_name(each.func) or [""])[-1] in _IMPORTERS)
    call = next((each for each in importing if not _names_a_translated_module(cx, each)), None)
    if call is None or (found := importable(program)) is None:
        return []
    lister = program.imported(Imported("importlib", "_list_modules"))
    if isinstance(lister, Missing):  # The user has an `importlib` of their own.
        return []
    lists = [Const("/".join(sorted(names))) for names in (found.packages, found.modules, found.checksums)]
    return [Evaluate(Call(reference(cx, call, lister), [*lists]))]


def _names_a_translated_module(cx: Context, call: ast.Call) -> bool:
    given = constant_name(call.args[0]) if len(call.args) == 1 else None
    return bool(given and cx.module.program.namespace(given.value))
