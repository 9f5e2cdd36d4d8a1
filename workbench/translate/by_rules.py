"""A port by the built-in translator, as texts. Nothing is written here."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.formatting import formatted
from workbench.execution.options import RunOptions
from workbench.execution.python_environments import PythonInterpreter
from workbench.execution.subject import Subject
from workbench.execution.suites import identify_suite
from workbench.execution.workspace import Workspace
from workbench.mapping.v3 import LINK, exact_v3
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.program import HELPER_MODULE, JAVASCRIPT_SUFFIXES, is_javascript_module, list_files, python_files
from workbench.syntax.typescript import is_typescript
from workbench.translate.compiler.linking.bundle import (
    Needs,
    exported_names,
    find_removed_helpers,
    is_as_written,
    needs_of,
)
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.results import Assumption, Body, Gap, ModulePort, Ports
from workbench.translate.compiler.specialise.facts import Tested
from workbench.translate.compiler.specialise.passes import CALLER_TYPES_PASS, PASSES
from workbench.translate.compiler.typescript.declaration_files import declaration_path, declarations
from workbench.translate.data.manifest import read_manifest
from workbench.translate.data.omissions import create_omission_files
from workbench.translate.data.patterns import expand_patterns
from workbench.translate.data.reads import trace_untested_reads
from workbench.translate.data.selection import (
    DataFile,
    Evidence,
    has_unlisted_candidates,
    read_data_files,
    select_data_files,
)
from workbench.translate.package_files import python_licence
from workbench.translate.recorded import Recorded

Engine = Literal["auto", "rules", "model"]
DYNAMIC_MARK = "// Translated with --dynamic."  # It tells `sync` to do the same.
_HELPER_IMPORT = re.compile(rf"from\s*[\"']([./]*{re.escape(HELPER_MODULE)})[\"']")


@dataclass(frozen=True)
class Choices:
    engine: Engine = "auto"  # The rules, and then the model, if there is one, for what they leave or get wrong.
    camel_case: bool = False
    link: bool = False  # Ends each port with the comment that names its source map.
    replace: bool = field(default=False, kw_only=True)  # Replaces what was written or edited by hand.
    typescript: bool = field(default=False, kw_only=True)  # For the ports whose names the user does not give.
    camel_case_fields: bool = field(default=False, kw_only=True)  # With `camel_case`, renames annotated fields too.
    dynamic: bool = field(default=False, kw_only=True)  # Assumes no types, so that callers may pass any value.


@dataclass(frozen=True)
class Task:
    """What is to be translated, and to where."""

    subject: Subject  # Its `target` is not used.
    targets: Mapping[SourceFile, Path]  # For every module that may be imported.
    helper_module: Path
    chosen: Collection[SourceFile]  # Those whose ports are wanted.
    supplied: Mapping[str, Path] = field(default_factory=dict)  # The user's own JavaScript, by Python module.
    keeps_helpers: bool = False  # Code that stays in the chosen ports may use any helper that is there now.
    data_patterns: Sequence[str] = ()  # Absolute globs for the data files that the user names.

    @property
    def is_typescript(self) -> bool:
        return any(map(is_typescript, self.targets.values()))


@dataclass(frozen=True)
class ModelRewrite:
    """A function that a model wrote in place of the rules."""

    body: Body
    model: str
    prompt: str


@dataclass(frozen=True)
class RulesPort:
    task: Task
    made: Ports
    interpreter: Interpreter
    recorded: Recorded
    python: PythonInterpreter
    choices: Choices = field(default_factory=Choices)
    rewrites: Mapping[tuple[SourceFile, str], ModelRewrite] = field(default_factory=dict)

    @property
    def modules(self) -> Sequence[ModulePort]:
        return [module for module in self.made.modules if module.source in self.task.chosen]

    @cached_property
    def texts(self) -> dict[Path, str]:
        """The ports, the helper module if they need one, and the modules that they depend on."""
        texts = {
            module.target: module.text
            + (f"{DYNAMIC_MARK}\n" if self.choices.dynamic and is_typescript(module.target) else "")
            + (f"{LINK}{quote(module.target.name)}.map\n" if self.choices.link else "")
            for module in self.modules
        }
        if self.made.helper_text:
            texts[self.task.helper_module] = self.made.helper_text
        return texts | {module.target: module.text for module in self.made.dependencies} | self._declarations()

    def _declarations(self) -> dict[Path, str]:
        """For what a port in TypeScript imports."""
        helpers = declaration_path(self.task.helper_module)
        if not any(is_typescript(each.target) for each in self.modules) and not helpers.exists():
            return {}
        texts = {declaration_path(each.target): declarations(each.exports) for each in self.made.dependencies}
        if self.made.helper_text:
            texts[helpers] = declarations(exported_names(self.made.helper_text), is_helper_module=True)
        return texts

    @cached_property
    def data_files(self) -> list[DataFile]:
        """Those that ship, and those that are left out."""
        installed = [module for module in self.made.dependencies if module.kind == "installed"]
        readers = {module.source.absolute for module in (*self.made.modules, *installed)}
        # Without a recording, what earlier tests showed still holds.
        kept_reasons = ("named",) if self.recorded.recordings else ("named", "read")
        manifest = read_manifest(self.task.helper_module.parent)
        evidence = Evidence(
            self.recorded.reads.list_files(readers),
            self.recorded.reads.list_directories(readers),
            self.task.data_patterns,
            expand_patterns(self.task.data_patterns),
            {path: reason for path, reason in manifest.items() if reason in kept_reasons},
        )
        packages: dict[Path, list[ModulePort]] = {}
        for module in installed:
            packages.setdefault(module.source.path.parent, []).append(module)
        return [file for group in (*packages.values(), self.modules) for file in select_data_files(group, evidence)]

    @cached_property
    def data(self) -> dict[Path, bytes]:
        licence = python_licence(self.made.dependencies, self.interpreter)
        return read_data_files(self.data_files) | create_omission_files(self.data_files) | licence

    @property
    def maps(self) -> dict[Path, str]:
        """In Source Map v3."""
        return {
            module.target.with_name(f"{module.target.name}.map"): exact_v3(
                module.source, SourceFile(module.target, module.text), module.origins
            )
            for module in self.modules
        }

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return tuple(item for module in self.modules for item in module.assumptions)

    @property
    def gaps(self) -> tuple[Gap, ...]:
        """Every import and construct that has no rule, apart from those in functions that a model wrote."""
        return tuple(item for module in (*self.modules, *self.made.dependencies) for item in module.gaps)

    @property
    def untranslated(self) -> tuple[Gap, ...]:
        """The places at which the port throws. An import with no rule does no harm until it is used."""
        return tuple(gap for gap in self.gaps if not gap.is_import)


def task_for(source: Path, target: Path, tests: Path | None = None, typescript: bool = False) -> Task:
    """For a file and the name of its port, or a folder and the port's folder."""
    files = python_files(source, tests)
    subject = Subject(source, files, target, [], [identify_suite(tests, files)] if tests else [])
    if not source.is_dir():
        check_target(target)
        if typescript and not is_typescript(target):
            raise InputError(f"{target} is no name for a TypeScript file. Give -o a name that ends in .ts.")
        if not files[0].text.strip():
            raise InputError(f"{source} is empty. Give a Python file with code in it.")
        return Task(subject, {files[0]: target}, target.with_name(HELPER_MODULE), files)
    if target.suffix in JAVASCRIPT_SUFFIXES or target.is_file():
        raise InputError(f"{source} is a folder, so its port is one too. Give -o a folder rather than {target}.")
    suffix = ".ts" if typescript else ".mjs"
    targets = {file: target / _port_name(file.path, source, suffix) for file in files}
    return Task(subject, targets, target / HELPER_MODULE, files)


def check_target(target: Path) -> None:
    if target.suffix not in JAVASCRIPT_SUFFIXES or target.is_dir() or target.name == HELPER_MODULE:
        raise InputError(
            f"{target} is no name for a JavaScript file. Give -o a name that ends in .mjs, .js, .cjs or .ts."
        )


def _port_name(module: Path, root: Path, suffix: str) -> Path:
    usual = {"__init__": "index", "__main__": "main"}.get(module.stem, module.stem)
    stem = module.stem if module.with_stem(usual).exists() else usual
    return module.relative_to(root).with_name(stem + suffix)


def by_rules(
    task: Task,
    recorded: Recorded,
    options: RunOptions,
    choices: Choices,
    control: Control,
    rewrites: Mapping[tuple[SourceFile, str], ModelRewrite] | None = None,
) -> RulesPort:
    """Runs none of the user's code."""
    if commonjs := next((task.targets[file] for file in task.chosen if task.targets[file].suffix == ".cjs"), None):
        raise InputError(f"The built-in translator writes ES modules, and {commonjs} would be CommonJS. Name it .mjs.")
    workspace = Workspace(task.subject, options, control)
    interpreter = Interpreter(workspace.python, workspace.import_path)
    settings = CompilerSettings(
        interpreter,
        _add_module_members(recorded.tested, task, interpreter),
        task.supplied,
        {place: rewrite.body for place, rewrite in (rewrites or {}).items()},
        _needed_by_others(task),
        task.targets.keys() - task.chosen,
        choices.camel_case,
        choices.camel_case_fields,
        [name for name in PASSES if name != CALLER_TYPES_PASS or not choices.dynamic],
        None if recorded.tested.is_checked_build else partial(_format_texts, task.subject, options, control),
    )
    made = translate_modules(task.targets, task.helper_module, settings, control)
    return RulesPort(task, made, settings.interpreter, recorded, workspace.interpreter, choices, rewrites or {})


def _format_texts(subject: Subject, options: RunOptions, control: Control, texts: Mapping[str, str]) -> dict[str, str]:
    with Workspace(subject, options, control) as workspace:
        return formatted(texts, workspace)


def add_untested_reads(port: RulesPort, options: RunOptions, control: Control) -> RulesPort:
    """Return `port` with the data that SOURCE reads outside its tests. It runs SOURCE only if that may add a file."""
    if all(file.reason for file in port.data_files) and not any(map(has_unlisted_candidates, port.modules)):
        return port
    trace_untested_reads(port.recorded.reads, port.task.subject, port.recorded.recordings.values(), options, control)
    return replace(port)  # Without the cached selection.


def _add_module_members(tested: Tested, task: Task, interpreter: Interpreter) -> Tested:
    """Of a standard module that the tests pass as a value, SOURCE may read any member whose name it spells."""
    modules = [name.removesuffix(":") for name in tested.library_names if name.endswith(":")]
    spelled = (
        {name for file in task.targets for name in re.findall(r"\.([^\W\d_]\w*)", file.text)} if modules else set()
    )
    members = {
        f"{module}:{name}" for module in modules for name in spelled.intersection(interpreter.members_of(module))
    }
    return replace(tested, library_names=members.union(tested.library_names)) if members else tested


def _needed_by_others(task: Task) -> Needs:
    """Ports that share a folder share its helper module."""
    helper_module = task.helper_module
    if not helper_module.is_file():
        return Needs()
    needs = needs_of(helper_module.read_text(encoding="utf-8", errors="replace"))
    removed_helpers = find_removed_helpers(needs) if needs else set()
    if needs:
        needs.helpers -= removed_helpers
    if needs and task.keeps_helpers:
        return needs
    ours = {task.targets[file].resolve() for file in task.chosen}
    try:
        files = map(Path, list_files(helper_module.parent, is_javascript_module, with_tests=True))
        others = [each for each in files if each.resolve() not in ours and _imports_helpers(each, helper_module)]
    except InputError:  # The folder is too large to search, or holds a file that cannot be read.
        return needs or Needs()
    if others and (needs is None or removed_helpers):
        author = "an earlier release wrote and this one" if needs else "this translator did not write and"
        raise InputError(
            f"{others[0]} uses {helper_module}, which {author} would replace. "
            "Translate the whole folder again, or give -o another folder."
        )
    return needs if others and needs else Needs()


def _imports_helpers(port: Path, helper_module: Path) -> bool:
    found = (port.parent / each for each in _HELPER_IMPORT.findall(read_source(port).text))
    return helper_module.resolve() in map(Path.resolve, found)


def is_untouched(helper_module: Path) -> bool:
    """Whether the file is as the workbench wrote it, so that nothing is lost by writing it again."""
    try:
        return is_as_written(read_source(helper_module).text)
    except InputError:
        return False
