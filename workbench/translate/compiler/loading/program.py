"""All the modules of a port, and what their imports resolve to."""

import ast
import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

from workbench.errors import InputError
from workbench.execution.suites import module_name
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.program import DEPENDENCY_FOLDER
from workbench.translate.compiler.linking.scripts import Scripts
from workbench.translate.compiler.loading.bindings import (
    Binding,
    Imported,
    absolute_name,
    dotted_name,
    own_nodes,
    statements_in,
)
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.loading.libraries import Rule, library_rules
from workbench.translate.compiler.loading.modules import (
    LibraryMember,
    Missing,
    Module,
    Namespace,
    RuntimeMember,
    Target,
)
from workbench.translate.compiler.tree import Variable

_RUNTIME_NAMES = {"object": "PyObject"}


def is_standard_module(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


def _is_reimplemented(name: str, rule: Rule) -> bool:
    """Whether some of the standard module's members come from the workbench rather than from the interpreter."""
    return is_standard_module(name) and "._" not in f".{name}" and bool(rule.javascript or rule.python)


class LoadedProgram:
    def __init__(
        self,
        targets: Mapping[SourceFile, Path],
        helper_module: Path,
        interpreter: Interpreter,
        supplied: Mapping[str, Path],
    ) -> None:
        self.helper_module, self.interpreter, self.supplied = helper_module, interpreter, supplied
        self.scripts = Scripts(interpreter.generate_script)
        self.sources = [Module(self, module_name(file.path), file, path, "source") for file, path in targets.items()]
        self.modules = list(self.sources)
        self._namespaces: dict[str, Namespace | None] = {
            each.name: Namespace(each.name, [each]) for each in self.sources
        }
        self._by_path: dict[Path, Module] = {}
        self._aliases: dict[Variable, Target] = {}
        self._resolving: set[Variable] = set()

    def namespace(self, name: str) -> Namespace | None:
        """None if the module has no translation."""
        if name not in self._namespaces:
            self._namespaces[name] = None
            self._load(name)
        return self._namespaces[name]

    def _load(self, name: str) -> None:
        rule = library_rules().get(name)
        if name in self.supplied:
            self._namespaces[name] = Namespace(name, supplied=self.supplied[name])
        elif name == "builtins" or (rule and not self.interpreter.is_shadowed(name)):
            self._load_library(name, rule or Rule())
        elif any(each.name.startswith(f"{name}.") for each in self.sources):
            self._load_enclosing(name)
        elif name and (location := self.interpreter.find(name)) and not location.is_compiled:
            own = next((each for each in self.sources if Path(each.file.absolute) == location.path), None)
            self._namespaces[name] = namespace = Namespace(name, [own] if own else [])
            if location.path and not own:
                module = self._dependency(name, location.path, is_standard=location.is_standard)
                namespace.modules += filter(None, [module])
                is_doubtful = location.is_standard or self.interpreter.has_compiled_parts(name)
                if module is None or (is_doubtful and not self._imports_have_rules(module)):
                    self._namespaces[name] = None

    def _load_enclosing(self, name: str) -> None:
        """A package above SOURCE, which is translated as far as SOURCE uses it."""
        location = self.interpreter.find(name)
        module = self._dependency(name, location.path, is_standard=False) if location and location.path else None
        self._namespaces[name] = Namespace(name, [module] if module else [])

    def _load_library(self, name: str, rule: Rule) -> None:
        if _is_reimplemented(name, rule) and not self.interpreter.members_of(name):
            return  # The user's interpreter is older than the module.
        if rule.alias:
            self._namespaces[name] = self.namespace(rule.alias)
            return
        script = self.scripts.at(rule.javascript) if rule.javascript else None
        self._namespaces[name] = namespace = Namespace(name, script=script, rule=rule)
        if rule.python:
            file_name = f"{name}.own" if rule.interpreter else name
            module = Module(self, name, read_source(rule.python), self._target(file_name), "library", namespace)
            self.modules.append(module)
            namespace.modules.append(module)
        locations = (self.interpreter.find(each, only_standard=True) for each in rule.interpreter)
        if path := next((each.path for each in locations if each and each.path), None):
            namespace.modules += filter(None, [self._dependency(name, path, is_standard=True, overriding=namespace)])

    def _target(self, name: str) -> Path:
        return self.helper_module.parent / DEPENDENCY_FOLDER / f"{name}.mjs"

    def home_of(self, name: str) -> Module:
        """The dependency that is written under a module's name. For a mere alias, that is an empty one."""
        target = self._target(name)
        if not any(each.target == target for each in self.modules):
            self.modules.append(Module(self, name, SourceFile(Path(f"{name}.py"), ""), target, "library"))
        return next(each for each in self.modules if each.target == target)

    def _dependency(
        self, name: str, path: Path, *, is_standard: bool, overriding: Namespace | None = None
    ) -> Module | None:
        if path not in self._by_path:
            try:
                kind = "standard" if is_standard else "installed"
                file = read_source(path)
                file = overriding.rule.patch_source(name, file, self.interpreter) if overriding else file
                module = Module(self, name, file, self._target(name), kind, overriding)  # type: ignore[arg-type]
                if overriding is None:
                    _ = module.tree
            except InputError:  # It is too large, or newer than the workbench's own Python.
                return None
            self._by_path[path] = module
            self.modules.append(module)
        return self._by_path[path]

    def _imports_have_rules(self, module: Module) -> bool:
        """Of an installed package, only its own modules count: it is compiled if it cannot do without one that is."""
        own = "" if module.kind == "standard" else module.name.partition(".")[0]
        for node in (
            each for statement in module.statements for each in (own_nodes(statement) if own else [statement])
        ):
            if getattr(node, "is_lazy", False):
                continue
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                whole = absolute_name(node, module.package)
                inner = (f"{whole}.{each.name}" for each in node.names)
                names = [whole, *(each for each in inner if own and self.interpreter.find(each))]
            if not all(self.namespace(each) for each in names if each.startswith(own)):
                return False
        return True

    def missing(self, namespace: Namespace, name: str) -> Missing:
        """For a member that has no rule, or that the standard module does not have in the user's Python either."""
        is_standard = is_standard_module(namespace.name) and not namespace.supplied
        is_absent = is_standard and not self.interpreter.has_member(namespace.name, name)
        return Missing(
            f"{namespace.name}.{name}",
            is_absent and not self.interpreter.find(f"{namespace.name}.{name}"),
            is_member=True,
        )

    def is_unsupported(self, namespace: Namespace, name: str) -> bool:
        """Whether a standard module has the member in the user's interpreter, given that it has none here."""
        is_own = namespace.supplied or any(each.kind in ("source", "installed") for each in namespace.modules)
        return not is_own and is_standard_module(namespace.name) and self.interpreter.has_member(namespace.name, name)

    def _is_too_new(self, namespace: Namespace, name: str) -> bool:
        """Whether the user's interpreter lacks a member that the workbench may have."""
        if name.startswith("_") or not _is_reimplemented(namespace.name, namespace.rule):
            return False
        spellings = {name, re.sub("^[gs]et_", "", name)}  # `get_x` and `set_x` stand for the variable `x`.
        aliases = (alias for alias, rule in library_rules().items() if rule.alias == namespace.name)
        modules = filter(is_standard_module, [namespace.name, *aliases])
        return not any(self.interpreter.has_member(module, spelling) for module in modules for spelling in spellings)

    def public_names(self, name: str) -> list[str] | None:
        """What `from name import *` binds."""
        namespace = self.namespace(name)
        if namespace is None or namespace.supplied or any(each.is_folding for each in namespace.modules):
            return None
        own = self.scripts.exported(namespace.script) if namespace.script else {}
        names = [each for each in own if not each.startswith("_")]
        for module in namespace.modules:
            listed = module.listed_names
            names += [each for each in module.bindings if not each.startswith("_")] if listed is None else listed
        return [each for each in dict.fromkeys(names) if not self._is_too_new(namespace, each)]

    def may_have(self, module: str, name: str) -> bool:
        """It does not look inside modules that are still being read."""
        namespace = self.namespace(module)
        if namespace is None or any(each.is_folding for each in namespace.modules):
            return namespace is not None
        is_found = self._find(namespace, name, namespace.modules) is not None and not self._is_too_new(namespace, name)
        return is_found or bool(self.namespace(f"{module}.{name}"))

    def _find(self, namespace: Namespace, name: str, modules: Collection[Module]) -> Target | None:
        if namespace.supplied:
            return LibraryMember(namespace, name, None)
        if script := namespace.script:
            if piece := self.scripts.export(script, name):
                return LibraryMember(namespace, name, None if name in namespace.assigned else piece)
            if {f"get_{name}", f"set_{name}"} <= self.scripts.exported(script).keys():
                return LibraryMember(namespace, name, None)
        for module in (each for each in modules if name in each.variables):
            # What a module imports from its own namespace, such as a package's submodule, is found further on.
            bindings = module.bindings[name]
            if not bindings or any(each.imported != Imported(namespace.name, name) for each in bindings):
                return module.variables[name]
        if namespace.name == "builtins":
            return self._from_runtime(name)
        return None

    def is_in_javascript(self, namespace: Namespace, name: str) -> bool:
        return self._find(namespace, name, ()) is not None

    def _from_runtime(self, name: str) -> RuntimeMember | None:
        own = _RUNTIME_NAMES.get(name, name)
        is_builtin = own in self.scripts.exported(self.scripts.runtime) and self.is_builtin(name)
        return RuntimeMember(own) if is_builtin else None

    def is_builtin(self, name: str) -> bool:
        return name in self.interpreter.members_of("builtins")

    def builtin_names(self, module: str) -> list[str]:
        return sorted(self.interpreter.members_of(module)) if module == "builtins" else []

    def builtin(self, name: str) -> Target | None:
        namespace = self.namespace("builtins")
        assert namespace
        return self._from_runtime(name) or (self.member(namespace, name) if self.is_builtin(name) else None)

    def member(self, namespace: Namespace, name: str) -> Target | None:
        """What Python code finds under `name`."""
        if self._is_too_new(namespace, name):
            return self.submodule(namespace, name)
        return self.find_implementation(namespace, name)

    def find_implementation(self, namespace: Namespace, name: str) -> Target | None:
        """Like `member`, but also for an export that only the translator uses."""
        found = self._find(namespace, name, namespace.modules)
        if (
            isinstance(found, Variable) and found in self._resolving
        ):  # Imports that lead in a circle end at a submodule.
            sources = [namespace.name, *(each.imported.module for each in found.module.bindings[name] if each.imported)]
            return next(filter(None, (self.namespace(f"{each}.{name}") for each in sources)), found)
        return self.resolve(found) if isinstance(found, Variable) else found or self.submodule(namespace, name)

    def submodule(self, namespace: Namespace, name: str) -> Namespace | None:
        dotted = f"{namespace.name}.{name}"
        is_package = all(each.is_package for each in namespace.modules) and not namespace.script
        return self.namespace(dotted) if is_package or dotted in library_rules() else None

    def imported(self, imported: Imported) -> Target:
        namespace = self.namespace(imported.module)
        if namespace is None:
            dotted = ".".join(filter(None, [imported.module, imported.member]))
            if imported.member and (inner := self.namespace(dotted)):
                return inner
            return Missing(dotted, is_absent=bool(imported.module) and not self.interpreter.find(imported.module))
        if imported.member is None:
            return namespace
        return self.member(namespace, imported.member) or self.missing(namespace, imported.member)

    def resolve(self, variable: Variable) -> Target:
        """What a module's variable stands for: itself, unless it is only another name for something imported."""
        if variable not in self._aliases:
            self._aliases[variable] = variable
            self._resolving.add(variable)
            self._aliases[variable] = self._alias(variable) or variable
            self._resolving.remove(variable)
        return self._aliases[variable]

    def _alias(self, variable: Variable) -> Target | None:
        module, name = variable.module, variable.name
        if namespace := module.overriding:
            earlier = namespace.modules[: namespace.modules.index(module)]
            if found := self._find(namespace, name, earlier) if namespace.name != "builtins" else None:
                return self.resolve(found) if isinstance(found, Variable) else found
        if variable.is_assigned_outside or name in module.assigned_by_functions:
            return None
        bindings = module.bindings[name]
        if bindings and bindings[-1].imported and bindings[-1].statement is bindings[-1].node:
            are_replaced = not module.is_source or all(each.imported for each in bindings)
            bindings = bindings[-1:] if are_replaced and not self._is_used_early(module, name, bindings) else bindings
        found = self.alias_of(bindings)
        is_exported = module.is_source and name in (module.listed_names or ())
        return None if is_exported and isinstance(found, (LibraryMember, RuntimeMember)) else found

    @staticmethod
    def _is_used_early(module: Module, name: str, bindings: list[Binding]) -> bool:
        if len(bindings) == 1:
            return False
        before = module.statements[: module.statements.index(bindings[-1].statement)]  # type: ignore[arg-type]
        running = (each for each in before if not isinstance(each, ast.FunctionDef))
        return any(isinstance(node, ast.Name) and node.id == name for each in running for node in ast.walk(each))

    def alias_of(self, bindings: list[Binding]) -> Target | None:
        """What the bindings import, if all import the same thing and it never changes."""
        if not bindings or not all(each.imported for each in bindings):
            return None
        found = {self.imported(each.imported) for each in bindings if each.imported}
        target = found.pop()
        if isinstance(target, Variable):
            changes = target.is_assigned_outside or target.name in target.module.assigned_by_functions
        elif isinstance(target, Missing):
            changes = self.asks_at_run_time(bindings[0].imported)
        else:
            changes = isinstance(target, LibraryMember) and target.piece is None and not target.namespace.supplied
        return None if found or changes else target

    def asks_at_run_time(self, imported: Imported | None) -> bool:
        """Whether the module may make up the member while it runs."""
        namespace = self.namespace(imported.module) if imported and imported.member else None
        modules = namespace.modules if namespace else []
        return any("__getattr__" in each.variables or "globals()" in each.file.text for each in modules)

    def resolve_dotted(self, module: Module, parts: list[str]) -> Target | None:
        found = self.resolve(module.variables[parts[0]]) if parts and parts[0] in module.variables else None
        for name in parts[1:]:
            found = self.member(found, name) if isinstance(found, Namespace) else None
        return found

    def note_outside_assignments(self, patched: Collection[str]) -> None:
        """Must come before any name is resolved for good, since such a variable is no alias and has none."""
        assigned = [(self.namespace(module), name) for module, _, name in (each.partition(":") for each in patched)]
        for module in self.sources:
            for statement in statements_in(module.statements):
                targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
                for parts in filter(None, (dotted_name(each) for each in targets if isinstance(each, ast.Attribute))):
                    owner = self.resolve_dotted(module, parts[:-1])
                    assigned.append((owner if isinstance(owner, Namespace) else None, parts[-1]))
        for namespace, name in assigned:
            if namespace and namespace.script:
                namespace.assigned.add(name)
            for module in namespace.modules[-1:] if namespace and name.isidentifier() else ():
                if module.is_source or name in module.variables:
                    module.bindings.setdefault(name, [])
                    module.variables.setdefault(name, Variable(name, module)).is_assigned_outside = True
        self._aliases.clear()
