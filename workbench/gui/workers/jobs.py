"""The commands, as jobs that can be handed to a worker process. This imports nothing of Qt."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.commands import evaluate as evaluating
from workbench.commands import explore as exploring
from workbench.commands import polish as polishing
from workbench.commands import repair as repairing
from workbench.commands import sync as syncing
from workbench.commands import translate as translating
from workbench.commands.map import map_port
from workbench.commands.pinpoint import pinpoint
from workbench.commands.sync import Synced
from workbench.control import Control
from workbench.explore.search import Effort
from workbench.mapping.by_model import MapRow, Method, map_rows
from workbench.pinpoint.details.container import Details
from workbench.pinpoint.report import Finding, Report
from workbench.polish.job import Polish
from workbench.project.editing.proposals import Proposal, only_chosen, proposal, proposal_of
from workbench.project.history.last_check import keep_check
from workbench.project.location import Location
from workbench.project.project import Project
from workbench.repair import wording
from workbench.repair.job import Repair
from workbench.translate.by_rules import Choices
from workbench.translate.compiler.results import Assumption, Gap, KeptName, TypeCoverage
from workbench.translate.merging.merge import Resolution


def run_command[T](
    location: Location,
    command: Callable[..., T],
    *arguments: Any,
    sandbox: bool = True,
    detailed: bool = True,
    **more: Any,
) -> T:
    """`command` gets the open project first. A `detailed` check keeps every call, and the steps to each finding."""
    with location.entered() as project:
        options = project.options
        project.override(replace(options, detailed=detailed, run=replace(options.run, sandbox=sandbox)), None)
        return command(project, *arguments, **more)


@dataclass(frozen=True)
class Translated:
    report: Report
    assumptions: tuple[Assumption, ...]
    untranslated: tuple[Gap, ...]
    kept_names: tuple[KeptName, ...]
    type_coverage: TypeCoverage | None = None


def check(project: Project, control: Control, location: Location, *, fresh: bool) -> Report:
    return keep_check(location, pinpoint(project, control, fresh=fresh)[0])


def explore(project: Project, control: Control, location: Location, seed: int) -> Report:
    return keep_check(location, exploring.explore(project, control, Effort(seed=seed))[0].report)


def translate(
    project: Project, control: Control, location: Location, source: str | None, model: str | None, choices: Choices
) -> Translated:
    """Without the port's texts, which the window reads from disk."""
    done = translating.translate(project, control, Path(source) if source else None, None, model, choices)
    return Translated(
        keep_check(location, done.report), done.assumptions, done.untranslated, done.kept_names, done.type_coverage
    )


def sync(
    project: Project,
    control: Control,
    location: Location,
    resolutions: Mapping[str, Resolution],
    only: tuple[str, str] | None,
) -> tuple[Synced, list[Proposal]]:
    """With each conflict for review. `only` is a module and one of its functions."""
    done = syncing.sync(project, control, resolutions, Path(only[0]) if only else None, only[1:] if only else ())
    about = "You and the Python changed the same lines. Your version stays unless you take the new one."
    if only:
        about = "You have edited this function. Your version stays unless you take the new one."
    shown = [
        proposal(f"`{step.name}`", about, path.as_posix(), step.mine, step.theirs) for path, step in done.conflicts
    ]
    return replace(done, report=keep_check(location, done.report)), shown


def repair(project: Project, control: Control, only: Finding | None) -> tuple[Repair, list[Proposal]]:
    done = repairing.repair(project, control, only=only)
    return done, [proposal_of(wording.title(fix), wording.evidence(fix), fix.before, fix.after) for fix in done.fixes]


def polish(project: Project, control: Control, model: str, only: list[str]) -> tuple[Polish, list[Proposal]]:
    done = polishing.polish(project, control, model, only)
    return done, [proposal_of(f"Simplify `{x.function}`", x.evidence, x.before, x.after) for x in done.rewrites]


def apply(project: Project, done: Repair | Polish, chosen: Collection[int]) -> None:
    if isinstance(done, Polish):
        polishing.apply_rewrites(project, replace(done, rewrites=only_chosen(done.rewrites, chosen)))
    else:
        after = done.after if len(chosen) == len(done.fixes) else done.before  # Only all of them were proved together.
        repairing.apply_fixes(project, replace(done, fixes=only_chosen(done.fixes, chosen), after=after))


def evaluate(project: Project, control: Control, module: str, text: str) -> Report:
    report = evaluating.evaluate(project, control, Path(module), text)
    return replace(report, details=Details(report.details.pages))


def map_module(project: Project, control: Control, source: str, model: str | None, method: Method) -> list[MapRow]:
    model = None if method == "structure" else model
    return map_rows(*map_port(project, control, None, model, method, Path(source)), Path(source))
