"""How things are named in a module's text, and what the module therefore imports."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from workbench.syntax.typescript import is_typescript
from workbench.translate.compiler.linking.bundle import Needs, library_object
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.loading.modules import Module, Namespace
from workbench.translate.compiler.lower.type_erasure import get_defined_name
from workbench.translate.compiler.naming.spelling import Spelling
from workbench.translate.compiler.printing.words import RESERVED, USED_BY_PORTS, string
from workbench.translate.compiler.tree import LibraryRef, Node, Parameter, Var, Variable


def specifier(importer: Path, imported: Path) -> str:
    """TypeScript names a module's own file, so that Node runs it as it is."""
    named = imported if is_typescript(importer) else imported.with_suffix(imported.suffix.replace("ts", "js"))
    relative = Path(os.path.relpath(named, importer.parent)).as_posix()
    escaped = "".join(quote(each) if each in "%#?\\" else each for each in relative)
    return string(escaped if escaped.startswith("../") else f"./{escaped}")


class Names:
    def __init__(self, module: Module, nodes: Iterable[Node], spelling: Spelling) -> None:
        self.module, self.spelling = module, spelling
        self.needs = Needs()
        self.helpers: dict[str, str] = {}  # What the helper module exports, with its name here.
        self.namespaces: dict[Module | Path, str] = {}
        self.imports: dict[Module, dict[tuple[str, str], str]] = {}  # By exported name and the Python's alias.
        self.type_imports: dict[Module, dict[str, str]] = {}
        self._temporaries: dict[Variable, str] = {}
        self._keys: dict[Parameter, str] = {}
        own = {each.variable for each in nodes if isinstance(each, Var) and each.variable.module is module}
        own |= {each for each in module.variables.values() if each.is_assigned_outside}
        self._words = {each.name for each in own if not each.is_temporary}
        self.taken = (
            {self._spelled(name) for name in self._words}
            | {str(get_defined_name(each)) for each in module.type_definitions}
            | RESERVED
            | USED_BY_PORTS
        )

    def _spelled(self, name: str) -> str:
        spelled = self.spelling.exported(self.module, name)
        if spelled in RESERVED or spelled in USED_BY_PORTS:
            while spelled in RESERVED or spelled in USED_BY_PORTS or spelled in self._words:
                spelled += "_"
        return spelled

    def _fresh(self, stem: str, *others: str) -> str:
        numbered = (f"{stem}{number}" for number in range(2, len(self.taken) + 3))
        name = next(each for choices in ([stem, *others], numbered) for each in choices if each not in self.taken)
        self.taken.add(name)
        return name

    def variable(self, variable: Variable) -> str:
        if not variable.is_temporary:
            return self._spelled(variable.name)
        if variable not in self._temporaries:
            self._temporaries[variable] = self._fresh(variable.name)
        return self._temporaries[variable]

    def mark(self) -> int:
        return len(self._temporaries)

    def release(self, mark: int) -> None:
        """The temporary variables that were named since the mark are out of scope."""
        while len(self._temporaries) > mark:
            self.taken.discard(self._temporaries.popitem()[1])

    def reference(self, node: Var) -> str:
        variable = node.variable
        if variable.module is self.module:
            return self.variable(variable)
        name = self.spelling.exported(variable.module, variable.name)
        if node.qualifier:
            return f"{self.namespace(variable.module, node.qualifier)}.{name}"
        known = self.imports.setdefault(variable.module, {})
        alias = self.spelling.exported(self.module, node.alias or variable.name)
        if (name, alias) not in known:
            known[name, alias] = self._fresh(alias, f"{alias}_")
        return known[name, alias]

    def get_type_name(self, variable: Variable) -> str:
        """Return the name of the class in `variable` as a type. It adds no module to those that run."""
        if variable.module is self.module or variable.module in self.module.imported:
            return self.reference(Var(variable))
        return self._import_type(variable, self.spelling.exported(variable.module, variable.name))

    def get_alias_name(self, variable: Variable) -> str:
        return variable.name if variable.module is self.module else self._import_type(variable, variable.name)

    def _import_type(self, variable: Variable, name: str) -> str:
        known = self.type_imports.setdefault(variable.module, {})
        if name not in known:
            known[name] = self._fresh(name, f"{name}_")
        return known[name]

    def namespace(self, source: Module | Path, stem: str | None = None) -> str:
        if source not in self.namespaces:
            stem = stem or (source.name.rpartition(".")[2] if isinstance(source, Module) else "supplied")
            stem = stem if stem.isidentifier() else "module"
            self.namespaces[source] = self._fresh(stem, f"{stem}Module")
        return self.namespaces[source]

    def helper(self, name: str, *, is_method: bool = False) -> str:
        (self.needs.methods if is_method else self.needs.helpers).add(name)
        return self._from_helpers(name)

    def _from_helpers(self, name: str) -> str:
        if name not in self.helpers:
            self.helpers[name] = self._fresh(name, f"py{name[0].upper()}{name[1:]}")
        return self.helpers[name]

    def is_library(self, name: str) -> bool:
        return name in library_rules()

    def library(self, namespace: Namespace, *members: str) -> str:
        if namespace.supplied:
            return self.namespace(namespace.supplied, namespace.name.rpartition(".")[2])
        self.needs.members.update(f"{namespace.name}:{each}" for each in members)
        return self._from_helpers(library_object(namespace.name))

    def member(self, node: LibraryRef) -> str:
        return f"{self.library(node.member.namespace, node.member.name)}.{node.member.name}"

    def option_key(self, parameter: Parameter) -> str:
        target = parameter.target
        return (
            self.spelling.exported(target.variable.module, parameter.name)
            if isinstance(target, Var)
            else parameter.name
        )
