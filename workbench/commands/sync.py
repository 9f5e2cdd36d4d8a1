"""Bringing a port in step with its Python after that has changed, and keeping every edit that was made by hand."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from workbench.commands.repair import apply_fixes, repair
from workbench.commands.shared.edited_files import refuse_changes_since
from workbench.commands.shared.merged_files import save_merged
from workbench.commands.translate import check_written
from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.runtimes import find_node
from workbench.mapping.v3 import LINK
from workbench.pinpoint.check import map_subject
from workbench.pinpoint.report import Report
from workbench.project.migration import Migration, Ported, Written
from workbench.project.status.functions import listed_scopes
from workbench.syntax.digests import OUTSIDE, python_digests
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.import_graph import import_graph, import_order
from workbench.translate.by_rules import DYNAMIC_MARK, Choices, RulesPort, Task
from workbench.translate.compiler.printing.words import camel
from workbench.translate.compiler.results import Gap, ModulePort
from workbench.translate.data.selection import DataFile
from workbench.translate.job import draft_task
from workbench.translate.merging.baseline import forget_baseline, ports_with_baselines, read_baseline
from workbench.translate.merging.merge import Resolution, Step
from workbench.translate.merging.module import MergedModule, merge_by_hand, merge_module
from workbench.translate.merging.units import Name, units_of
from workbench.translate.stubs import stubs_in

EVERY = "*"


@dataclass(frozen=True)
class Synced:
    steps: tuple[tuple[Path, Step], ...]  # With the port's file.
    report: Report
    written: Written = field(default_factory=dict)
    data_files: Sequence[DataFile] = ()

    @property
    def conflicts(self) -> list[tuple[Path, Step]]:
        return [(path, step) for path, step in self.steps if step.outcome == "conflict"]


def sync(
    migration: Migration,
    control: Control,
    resolutions: Mapping[str, Resolution] | None = None,
    source: Path | None = None,
    only: Sequence[str] = (),
) -> Synced:
    """`resolutions` settles conflicts, by `FUNCTION`, `PORT:FUNCTION` or `*`.

    With `only`, just those functions of `source` are translated again.
    """
    options = migration.options
    find_node(options.run.node)
    task = replace(migration.whole_task(None), data_patterns=options.data_patterns)
    present = {file: read_source(path) for file, path in task.targets.items() if path.is_file()}
    if not present:
        raise InputError("There is no port to bring in step yet. First run `workbench translate`.")
    bases = {file: base for file, port in present.items() if (base := _base_of(migration, port)) is not None}
    wanted = _functions(task, source, only)
    task = replace(task, chosen=[*bases, *(() if only else _new_modules(task, present, bases))], keeps_helpers=True)
    texts = bases or {file: port.text for file, port in present.items()}
    is_camel_case = migration.style.camel_case or _is_camel_case(texts, task)
    choices = Choices("rules", camel_case=is_camel_case, link=any(LINK in base for base in bases.values()))
    is_dynamic = any(DYNAMIC_MARK in base for base in bases.values())
    choices = replace(choices, dynamic=is_dynamic, camel_case_fields=migration.style.camel_case)
    port = draft_task(task, None, options, control, choices)
    control.report("Merging")
    by_hand, settling = _ByHand(migration, present.keys() - bases.keys()), _Resolutions(resolutions or {})
    merged: dict[SourceFile, MergedModule] = {}
    for module in (module for module in port.made.modules if not only or module.source in wanted):
        file, path, resolve = module.source, module.target, partial(settling.of, module.target)
        if file in bases:
            merged[file] = merge_module(
                path, bases[file], present[file].text, port.texts[path], resolve, wanted.get(file, ())
            )
        elif file in present:
            new, changed = (wanted[file], wanted[file]) if only else by_hand.work(module)
            merged[file] = merge_by_hand(path, present[file].text, module.text, resolve, new, changed)
        elif file in task.chosen:
            merged[file] = MergedModule(port.texts[path], port.texts[path], (Step(OUTSIDE, "added", "", ""),))
        elif only:
            raise InputError(f"{file.path} has no port to add a function to. Translate the whole module first.")
    orphans = [] if only else list(_edited_orphans(task, settling))
    settling.refuse_unused()
    refuse_changes_since(tuple(present.values()), "Try again.")
    written, notes = save_merged(migration, port, present, merged)
    for path, step in orphans:
        if step.outcome == "kept":
            forget_baseline(path)
        else:
            notes.append(f"{path} has edits, and its Python is gone. Move them to where they belong, and delete it.")
    steps = [*((task.targets[file], step) for file, each in merged.items() for step in each.steps), *orphans]
    conflicts = [
        (file.path, x.name.partition("#")[0])
        for file, each in merged.items()
        for x in each.steps
        if x.outcome == "conflict"
    ]
    settled = {file.path for file in merged} - {path for path, _ in conflicts}
    port, ported = _with_gaps_of(port, merged), Ported() if only else Ported(settled, conflicts)
    report = check_written(migration, port, ported, control)
    if by_hand.files and not only and (added := _add_missing(migration, report, control, written)):
        steps, report = [*steps, *added], check_written(migration, port, Ported(), control)
    return Synced(tuple(steps), replace(report, notes=(*report.notes, *notes)), written, port.data_files)


class _Resolutions:
    def __init__(self, given: Mapping[str, Resolution]) -> None:
        self._given, self._used = given, {EVERY}

    def of(self, path: Path, name: str) -> Resolution | None:
        """One that names the file comes before one that names only the function."""
        parts = {key: key.rpartition(":") for key in self._given}
        exact = [
            key
            for key, (file, _, last) in parts.items()
            if file and last == name and Path(file).resolve() == path.resolve()
        ]
        keys = [key for key in (*exact, name, EVERY) if key in self._given]
        self._used.update(keys)
        return self._given[keys[0]] if keys else None

    def refuse_unused(self) -> None:
        if unused := sorted(self._given.keys() - self._used):
            raise InputError(
                f"No conflict is called `{unused[0]}`, so nothing is written. Sync again to see their names."
            )


def _edited_orphans(task: Task, settling: _Resolutions) -> Iterator[tuple[Path, Step]]:
    """Ports whose Python was renamed or deleted, so that their edits would silently go out of use."""
    wanted = {path.resolve() for path in task.targets.values()}
    for path in ports_with_baselines(task.subject.target_root) if task.subject.target_root.is_dir() else ():
        if path.resolve() not in wanted and (port := read_source(path)).text != read_baseline(port):
            yield path, Step(OUTSIDE, "kept" if settling.of(path, OUTSIDE) else "conflict", port.text, "")


def _base_of(migration: Migration, port: SourceFile) -> str | None:
    if (kept := read_baseline(port)) is not None:
        return kept
    return migration.last_translation(port.path)


def _functions(task: Task, source: Path | None, only: Sequence[str]) -> dict[SourceFile, list[Name]]:
    files = [file for file in task.targets if not source or file.path.resolve().is_relative_to(source.resolve())]
    defined = {file: python_digests(file).keys() for file in files} if only else {}
    found: dict[SourceFile, list[Name]] = {}
    for name in only:
        homes = [file for file in files if any(name in (each, each.rpartition(".")[0]) for each in defined[file])]
        if len(homes) != 1:
            where = " and ".join(str(file.path) for file in homes[:2])
            raise InputError(
                f"`{name}` is defined in {where}. Name the module too."
                if homes
                else f"{source or 'The project'} has no function `{name}`. Name it as in `total` or `Cart.add`."
            )
        found.setdefault(homes[0], []).append(tuple(name.split(".")))
    return found


def _new_modules(task: Task, present: Collection[SourceFile], translated: Collection[SourceFile]) -> list[SourceFile]:
    """Those without a port that the translated ones import. The others may have been left for later."""
    reached = import_order(import_graph(list(task.targets)), [file.path for file in translated])
    return [file for file in task.targets if file not in present and file.path in reached]


def _is_camel_case(texts: Mapping[SourceFile, str], task: Task) -> bool:
    """By the names that the ports define."""
    for file, text in texts.items():
        names = set(re.findall(r"\bdef (\w+)", file.text))
        units = units_of(task.targets[file], text)
        defined = {x.name for unit in (units and units.members) or () for x in (unit, *(unit.members or ()))}
        if not defined.isdisjoint(set(map(camel, names)) - names):
            return True
    return False


class _ByHand:
    """What has to change in the ports that the built-in translator did not write, as the map and the history tell."""

    def __init__(self, migration: Migration, files: Collection[SourceFile]) -> None:
        self.files, self._migration = files, migration
        self._missing, self._outdated = set[tuple[Path, str]](), set[tuple[str, str]]()
        if files:
            pairs = map_subject(migration.subject(), migration.options.run.names, migration.memory().alignments)
            self._outdated = migration.outdated(pairs)
            self._missing = {
                (pairs.source.files[scope.file].path, name)
                for scope, _, name in listed_scopes(pairs.source)
                # A private function may have been inlined.
                if scope.id not in pairs.scopes and scope.kind == "function" and not scope.name.startswith("_")
            }

    def work(self, module: ModulePort) -> tuple[list[Name], list[Name]]:
        """The functions that are new, and those that have changed."""
        path, names = module.source.path, module.functions
        new = (name for name in names if (path, name) in self._missing)
        changed = (name for home, name in sorted(self._outdated) if home == self._migration.name_of(path))
        return [tuple(name.split(".")) for name in new], [tuple(name.split(".")) for name in changed]


def _with_gaps_of(port: RulesPort, merged: Mapping[SourceFile, MergedModule]) -> RulesPort:
    """With the places that throw in the merged texts. Some that had no rule may have been written by hand."""

    def remaining(module: ModulePort) -> ModulePort:
        text = merged[module.source].text if module.source in merged else module.text
        left, translated = ({what for _, what in stubs_in(each)} for each in (text, module.text))
        gaps = [gap for gap in module.gaps if gap.what not in translated - left]
        gaps += (Gap(str(module.source.path), "", *stub) for stub in stubs_in(text) if stub[1] not in translated)
        return replace(module, gaps=tuple(gaps if module.source in port.task.chosen else ()))

    return replace(port, made=replace(port.made, modules=tuple(map(remaining, port.made.modules))))


def _add_missing(migration: Migration, report: Report, control: Control, written: Written) -> list[tuple[Path, Step]]:
    """A repair writes a function in the conventions of a port by hand, if the tests' calls prove it."""
    added = []
    for finding in (finding for finding in report.findings if finding.kind == "missing"):
        done = repair(migration, control, only=finding)
        if done.fixes:
            written |= {path: backup for path, backup in apply_fixes(migration, done).items() if path not in written}
            name = (finding.call or "").partition("(")[0]
            added.append((Path(finding.target_file), Step(name, "added", "", done.diff)))
    return added
