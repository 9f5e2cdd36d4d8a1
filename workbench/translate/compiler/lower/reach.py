"""Lowering all of SOURCE, and of other modules the top-level statements that it reaches."""

import ast
import re
from collections.abc import Collection, Mapping
from functools import cache, cached_property, partial
from pathlib import Path

from workbench.control import Control
from workbench.syntax.files import SourceFile
from workbench.translate.compiler.loading.bindings import statements_in
from workbench.translate.compiler.loading.lazy_imports import list_eager_imports
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.loading.modules import LibraryMember, Module, Namespace, RuntimeMember, Target
from workbench.translate.compiler.loading.program import LoadedProgram
from workbench.translate.compiler.lower import (
    assignments,
    calls,
    comprehensions,
    expressions,
    functions,
    imports,
    names,
    patterns,
    statements,
)
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.dataclass_analysis import Dataclass
from workbench.translate.compiler.lower.dataclass_reflection import OptionalMember
from workbench.translate.compiler.lower.effects import Effects, effects_of, modules_run_with
from workbench.translate.compiler.lower.type_erasure import TypeErasure
from workbench.translate.compiler.results import Body
from workbench.translate.compiler.tree import Builtin, Evaluate, Exports, Op, Statement, Var, Variable, assigning

# Importing these registers how each node is lowered.
RULES = (assignments, calls, comprehensions, functions, patterns, statements)
_BY_GIVEN_NAME = re.compile(r"sys\.modules(\[|\.get\()(?!(__name__|['\"][\w.]+['\"])[],)])")
_ANNOTATION_READERS = r"(get_type_hints|get_annotations|annotationlib|__annotations__|__annotate__)"


class Lowering:
    def __init__(
        self,
        program: LoadedProgram,
        bodies: Mapping[tuple[SourceFile, str], Body],
        read_by_tests: Collection[str],
        *,
        is_run: bool,
        is_typed: bool,
    ) -> None:
        """With `is_run`, SOURCE is a program rather than something that tests import."""
        self.program, self._bodies, self._is_run = program, bodies, is_run
        self.library_uses: list[tuple[Module, str, int, Variable]] = []  # Where another module's variable is used.
        self.dataclasses: dict[ast.ClassDef, Dataclass | None] = {}  # None for a class that is not expanded.
        self.optional_statements: dict[Statement, OptionalMember] = {}
        self._text = "\n".join([*map(_strip_prose, program.sources), *read_by_tests])
        self._read_by_tests, self.is_typed = read_by_tests, is_typed
        self._reached: set[Variable] = set()
        self._waiting: list[tuple[Module, ast.stmt]] = []
        self._heads: dict[Module, list[Statement]] = {}
        self._begun: set[Module] = set()
        self.mentions = cache(self._mentions)
        self._in_source = cache(lambda word: bool(re.search(rf"\b{word}\b", self._text)))
        self.nonlocal_names = cache(_nonlocal_names)
        self._eager_imports = cache(list_eager_imports)
        self.reads_annotations = cache(self._reads_annotations)
        self.is_runnable = cache(self._is_runnable)
        self._effects: Effects = {}
        self._searched: set[Module] = set()
        self._guarded = cache(_guarded_imports)
        is_introspected = self._in_source(
            "(get_args|get_origin|__args__|__orig_bases__|__orig_class__|__parameters__|globals)"
        )
        erases_types = is_typed and not is_introspected and not any(map(self.reads_annotations, program.sources))
        self.erasure = TypeErasure(program.sources if erases_types else [], read_by_tests)

    def _mentions(self, module: Module, word: str) -> bool:
        """Whether SOURCE does, or an installed module itself. What only introspection sees is kept only then."""
        if module.kind == "installed" and re.search(rf"\b{word}\b", module.file.text):
            return True
        return self._in_source(word)

    def _reads_annotations(self, module: Module) -> bool:
        """Whether SOURCE, its tests or an installed package that it imports may read the annotations of `module`."""
        if module.kind not in ("source", "installed"):
            return False
        mentions = partial(self.mentions, module)
        if mentions(_ANNOTATION_READERS) or (mentions("inspect") and mentions("(signature|getfullargspec)")):
            return True
        if mentions("dataclasses") and mentions("(fields|__dataclass_fields__)") and self._reads_field_types(module):
            return True
        importers = self.program.sources if module.is_source else [module]
        top_names = {name.partition(".")[0] for each in importers for name in self._eager_imports(each)}
        top_names -= library_rules().keys()
        locations = map(self.program.interpreter.find, top_names - {module.name.partition(".")[0], ""})
        directories = (location.folder for location in locations if location and not location.is_standard)
        return any(_search_package(directory, _ANNOTATION_READERS) for directory in directories if directory)

    def _reads_field_types(self, module: Module) -> bool:
        """Whether a `.type` may be that of a dataclass's field. In SOURCE it must stand beside a listing of those."""
        if module.kind == "installed" or not self.is_typed:
            return self.mentions(module, r"type(?<=\.type)")
        return ("type" in self._read_by_tests and "fields" in self._read_by_tests) or self._has_field_type_reader

    @cached_property
    def _has_field_type_reader(self) -> bool:
        statements = (statement for module in self.program.sources for statement in ast.walk(module.tree))
        for statement in (
            node for node in statements if isinstance(node, ast.FunctionDef | ast.Assign | ast.Expr | ast.For)
        ):
            names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in ast.walk(statement)}
            if "type" in names and not names.isdisjoint(("fields", "__dataclass_fields__", "Field")):
                return True
        return False

    def is_spelled_out(self, module: Module, name: str) -> bool:
        """Whether SOURCE, or an installed `module` itself, has `name` as a string."""
        return self.mentions(module, f"""(?<=["']){name}(?=["'])""")

    def keeps_docs(self, module: Module) -> bool:
        return module.kind in ("source", "installed") and self.mentions(module, "(__doc__|getdoc|co_flags)")

    def given(self, module: Module, function: str) -> Body | None:
        return self._bodies.get((module.file, function))

    def _is_runnable(self, module: Module) -> bool:
        has_guard = any(isinstance(each, ast.If) and expressions.is_main_test(each.test) for each in module.statements)
        is_only = self._is_run and len(self.program.sources) == 1
        return module.is_source and (has_guard or is_only or module.name.endswith("__main__"))

    def is_found_by_name(self, module: Module) -> bool:
        """Whether its package looks up modules in `sys.modules` by names that it is given."""
        top = module.name.partition(".")[0]
        if module.is_source:
            return bool(_BY_GIVEN_NAME.search(self._text))
        folder = module.file.path.parents[module.name.count(".") + module.is_package] / top
        return _search_package(folder, _BY_GIVEN_NAME.pattern) and "__name__" in module.file.text

    def is_guarded(self, module: Module, node: ast.stmt) -> bool:
        """Whether the import stands in a `try` that has a handler."""
        return node in self._guarded(module)

    def is_reached(self, module: Module, name: str) -> bool:
        return module.is_source or module.variables.get(name) in self._reached

    def reach(self, variable: Variable) -> None:
        module = variable.module
        if module.is_source or variable in self._reached:
            return
        self._reached.add(variable)
        for binding in module.bindings[variable.name]:
            assert isinstance(binding.statement, ast.stmt)
            if binding.imported:  # It may have been lowered for another of its names, without this one.
                module.lowered.pop(binding.statement, None)
            self._waiting.append((module, binding.statement))
        self._waiting += self._effects.get(variable, ())
        if module not in self._searched:
            self._search_effects([each for each in modules_run_with(module) if each not in self._searched])

    def _search_effects(self, modules: list[Module]) -> None:
        self._searched.update(modules)
        for variable, changing in (item for each in modules for item in effects_of(each).items()):
            self._effects.setdefault(variable, []).extend(changing)
            self._waiting += changing if variable in self._reached else []

    def reach_all(self, module: Module) -> None:
        if not module.is_value:
            module.is_value = True
            self._export_aliases(module, module.variables if module.is_source else self._public(module))

    def _public(self, module: Module) -> list[str]:
        names = [*(self.program.public_names(module.name) or ()), "__getattr__"]
        return [each for each in dict.fromkeys(names) if each in module.variables]

    def _export_aliases(self, module: Module, wanted: Collection[str]) -> None:
        for name in [each for each in wanted if each not in module.reexported]:
            target = self.program.resolve(module.variables[name])
            if self._is_erased_type(target):
                if isinstance(target, Variable) and target.module is not module:
                    module.reexported_types[name] = target
            elif target is module.variables[name]:
                assert isinstance(target, Variable)
                self.reach(target)
                module.exported.add(target)
            elif isinstance(target, Namespace):
                inner = next((each for each in target.modules if each.is_source and each is not module), None)
                if inner and inner.name.startswith(f"{module.name}."):
                    module.imported[inner] = None
                    module.reexported[name] = Exports(inner)
            elif isinstance(target, Variable):
                if module.is_value or target.module.is_source or name in (module.listed_names or ()):
                    self._reexport(module, name, target)
            elif isinstance(target, (LibraryMember, RuntimeMember)) and module.is_value:
                self._reexport(module, name, target)

    def _is_erased_type(self, target: Target | None) -> bool:
        bindings = target.module.bindings[target.name] if isinstance(target, Variable) and target.is_global else []
        return bool(bindings) and all(self.erasure.is_erased(binding.statement) for binding in bindings)

    def reach_member(self, qualified: str) -> None:
        """Makes `module:name` an export of the dependency of that name, unless it is the helper module's to offer."""
        module, _, path = qualified.partition(":")
        namespace, name = self.program.namespace(module), path.partition(".")[0]
        if namespace is None or any(each.is_source for each in namespace.modules):
            return
        target = self.program.member(namespace, name) if name.isidentifier() else None
        is_elsewhere = isinstance(target, LibraryMember) and target.namespace.name != module
        if not isinstance(target, Variable) and not is_elsewhere:
            return
        home = self.program.home_of(module)
        if isinstance(target, Variable) and target.module is home and target.name == name:
            self.reach(target)
            home.exported.add(target)
        elif target and name not in home.reexported:
            self._reexport(home, name, target)

    def _reexport(self, module: Module, name: str, target: Target) -> None:
        cx = Context(self, module)
        value = names.reference(cx, ast.Pass(lineno=1), target)
        if not isinstance(value, Var):
            kept = cx.temporary(f"{name}_")
            self._heads.setdefault(module, []).append(assigning(Var(kept), value))
            value = Var(kept)
        module.reexported[name] = value

    def run(self, control: Control | None) -> list[Module]:
        """The modules that the port has, SOURCE's first."""
        for module in self.program.sources:
            if control:
                control.report(f"Translating {module.file.path}")
            self._lower_source(module)
        while self._waiting:
            module, node = self._waiting.pop()
            if module not in self._begun:
                self._begun.add(module)
                found = imports.modules_found_by_name(Context(self, module))
                self._heads.setdefault(module, []).extend(found)
            if node not in module.lowered:
                module.lowered[node] = []
                lowered = Context(self, module).statement(node)
                if node in module.lowered:
                    module.lowered[node] = lowered
        kept = [
            each
            for each in self.program.modules
            if each.is_source or each.lowered or each.reexported or each.exported or each.is_value
        ]
        for module in kept:
            # Nothing names what a module of an installed package does for its effect, so its users import it.
            tops = {each.name.partition(".")[0] for each in module.imported if each.kind == "installed"}
            tops.discard(module.name.partition(".")[0])
            own = (each for each in kept if each.kind == "installed" and each.name.partition(".")[0] in tops)
            module.imported.update(dict.fromkeys(own))
            body = (each for node in module.statements for each in module.lowered.get(node, ()))
            module.body = [*self._heads.get(module, ()), *body]
        return kept

    def _lower_source(self, module: Module) -> None:
        cx = Context(self, module)
        head = self._heads.setdefault(module, [])
        head += names.initialise_module_attributes(cx)
        head += imports.modules_found_by_name(cx)
        head += imports.modules_python_has(cx)
        if self.is_runnable(module) and self.mentions(module, "(SystemExit|exit|quit|argparse)"):
            head.append(Evaluate(Op("exitAsPython", [Builtin("import.meta")])))
        for node in module.statements:
            module.lowered[node] = cx.statement(node)
        listed = module.listed_names or []
        offered = (name for name in module.variables if name in listed or (module.is_package and name[0] != "_"))
        self._export_aliases(module, list(offered))


def _strip_prose(module: Module) -> str:
    """Return the text of `module` without its docstrings and its lines of comments."""
    lines = ["" if line.lstrip().startswith("#") else line for line in module.file.lines]
    for node in ast.walk(module.tree):
        match node:
            case ast.Expr(ast.Constant(str()), lineno=first, end_lineno=int(last)) if (
                not lines[first - 1][: node.col_offset].strip()
                and not lines[last - 1].encode()[node.end_col_offset :].strip()
            ):
                lines[first - 1 : last] = [""] * (last - first + 1)
    return "\n".join(lines)


@cache
def _search_package(directory: Path, pattern: str) -> bool:
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in directory.rglob("*.py"))
    return any(re.search(pattern, text) for text in texts)


def _nonlocal_names(module: Module) -> frozenset[str]:
    found = re.findall(r"\bnonlocal ([^\n#;]*)", module.file.text)
    return frozenset(name.strip() for listed in found for name in listed.split(","))


def _guarded_imports(module: Module) -> set[ast.stmt]:
    tries = (each for each in statements_in(module.statements) if isinstance(each, ast.Try) and each.handlers)
    return {
        each for node in tries for each in statements_in(node.body) if isinstance(each, (ast.Import, ast.ImportFrom))
    }
