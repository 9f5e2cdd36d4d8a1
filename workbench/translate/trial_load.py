"""Loading a planned port, or only what it imports, in sandboxed Node in a scratch directory."""

import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.errors import SetupError
from workbench.execution.insertions import javascript_text
from workbench.execution.recording import error_text
from workbench.execution.workspace import Workspace
from workbench.pinpoint.findings.load_locations import FileLine, LoadLocator
from workbench.syntax.files import SourceFile
from workbench.syntax.program import HELPER_MODULE
from workbench.translate.by_rules import RulesPort
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.results import ModulePort
from workbench.translate.import_probes import ImportProbe, is_user_code, list_import_probes

LOAD_TIMEOUT_SECONDS = 60
_ABSENCE_ERRORS = ("ImportError", "ModuleNotFoundError", "AttributeError")


@dataclass(frozen=True)
class LoadFailure:
    file: str  # The user's line that imports or runs what fails.
    line: int
    what: str  # The module, or its member.
    error: str
    chain: tuple[str, ...]  # Each `file:line` beyond the user's, in the Python where it has one. The last one fails.


@dataclass(frozen=True)
class _Outcome:
    error: Mapping[str, Any]
    steps: Sequence[tuple[ModulePort | None, int]]  # Each module, or None for the helper module, and a line of it.

    def format_chain(self) -> tuple[str, ...]:
        steps = (step for step in self.steps if step[0] is None or step[0].kind != "source")
        return tuple(f"{module.source.path if module else HELPER_MODULE}:{line}" for module, line in steps)


def load_imports(port: RulesPort, workspace: Workspace) -> list[LoadFailure]:
    """Return the imports of standard modules and installed packages that fail. None of the user's code runs."""
    directory = workspace.new_stem().with_suffix(".probes")
    probes: dict[SourceFile, ImportProbe] = {
        SourceFile(directory / f"_import_probe_{index}.py", probe.text): probe
        for index, probe in enumerate(list_import_probes(port))
    }
    if not probes:
        return []
    targets = {file: file.path.with_suffix(".mjs") for file in probes}
    task = replace(port.task, targets=targets, helper_module=directory / HELPER_MODULE, chosen=probes)
    settings = CompilerSettings(port.interpreter, port.recorded.tested)
    made = translate_modules(targets, task.helper_module, settings, workspace.control)
    entries = [module for module in made.modules if not module.gaps]  # The plan lists the others already.
    failures: dict[tuple[str, str], LoadFailure] = {}
    trial = replace(port, task=task, made=made)
    for entry, outcome in _load_entries(trial, entries, workspace, excluded=[*filter(is_user_code, made.dependencies)]):
        probe, error = probes[entry.source], error_text(outcome.error)
        if not (probe.is_conditional and outcome.error["type"] in _ABSENCE_ERRORS):
            failure = LoadFailure(probe.file, probe.line, probe.name, error, outcome.format_chain())
            failures.setdefault((probe.module, error), failure)
    return list(failures.values())


def load_modules(port: RulesPort, sources: Collection[SourceFile], workspace: Workspace) -> list[LoadFailure]:
    """Return the failures of the ports of `sources`, whose top levels run."""
    failures: dict[str, LoadFailure] = {}
    for entry, outcome in _load_entries(port, [each for each in port.modules if each.source in sources], workspace):
        own = ((module, line) for module, line in reversed(outcome.steps) if module and module.kind == "source")
        module, line = next(own, (entry, 1))
        error, path = error_text(outcome.error), module.source.path
        failures.setdefault(error, LoadFailure(str(path), line, path.stem, error, outcome.format_chain()))
    return list(failures.values())


def _load_entries(
    port: RulesPort, entries: Sequence[ModulePort], workspace: Workspace, excluded: Sequence[ModulePort] = ()
) -> Iterator[tuple[ModulePort, _Outcome]]:
    """Yield each of `entries` that fails. What imports one of the `excluded` modules is not loaded or judged."""
    root, directory = port.task.helper_module.parent, workspace.new_stem().with_suffix(".port")

    def relocate(target: Path) -> str:
        return str(directory / os.path.relpath(target, root))

    absent = {module.target for module in excluded}
    texts = {
        path: javascript_text(SourceFile(path, text)) for path, text in port.texts.items() if ".d." not in path.name
    }
    for path, content in ({path: text.encode() for path, text in texts.items()} | port.data).items():
        if path not in absent and (destination := Path(os.path.normpath(relocate(path)))).is_relative_to(directory):
            destination.parent.mkdir(parents=True, exist_ok=True)
            destination.write_bytes(content)
    own_texts = {relocate(module.target): texts[module.target] for module in port.modules}
    modules = {relocate(module.target): module for module in (*port.modules, *port.made.dependencies)}
    files = [{"path": path, "text": text, "kind": "module"} for path, text in own_texts.items()]
    job = {"files": files, "entries": [relocate(module.target) for module in entries], "statements": 0}
    run = workspace.start_node(job, "trial-load.mjs")
    status = run.child.wait_within(workspace.control, LOAD_TIMEOUT_SECONDS)
    lines = run.lines("outcomes")
    if not lines:
        raise SetupError(f"Node stopped with status {status} before it loaded anything. Try another with --node.")
    for entry, failure in zip(entries, map(json.loads, lines[1:]), strict=False):
        # The sandbox, and the files that are left out, are no fault of the port's.
        if failure and "unresolved" not in failure and failure["load"].get("code") != "ERR_ACCESS_DENIED":
            location = LoadLocator(failure, own_texts).locate()
            steps = [*location.chain, location.failing] if location else []
            yield entry, _Outcome(failure["load"], [*_map_to_python(steps, modules)])
    if len(lines) <= len(entries):
        ending = (
            f"did not end within {LOAD_TIMEOUT_SECONDS} seconds"
            if status is None
            else f"ended Node with status {status}"
        )
        yield entries[len(lines) - 1], _Outcome({"type": "Error", "message": f"loading {ending}"}, [])


def _map_to_python(
    steps: Sequence[FileLine], modules: Mapping[str, ModulePort]
) -> Iterator[tuple[ModulePort | None, int]]:
    """A JavaScript `import` has no Python statement as its origin, and is left out unless it is what fails."""
    for step in steps:
        module = modules.get(step.path)
        if module is None:
            yield None, step.line
        elif (step.line <= len(module.origins) and module.origins[step.line - 1]) or step == steps[-1]:
            yield module, next((origin[0] for origin in reversed(module.origins[: step.line]) if origin), 1)
