"""What the rules cover, and what blocks the most."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.control import Control
from workbench.errors import SetupError
from workbench.execution.options import RunOptions
from workbench.execution.probes import counters, counting_sites
from workbench.execution.python_environments import PythonInterpreter
from workbench.execution.repeats import finish_repeat, start_repeat
from workbench.execution.workspace import Workspace
from workbench.syntax.outline import Program
from workbench.syntax.program import python_program
from workbench.translate.by_rules import RulesPort
from workbench.translate.compiler.results import Assumption, Gap, TypeCoverage
from workbench.translate.trial_load import LoadFailure, load_imports, load_modules

Place = tuple[str, int]  # A file, and the line of a `def` or 0 for the top level.


@dataclass(frozen=True)
class Blocker:
    gap: Gap
    calls: int  # Of the tests, that enter the function that has it. At the top level, any function of its module.


@dataclass(frozen=True)
class TranslationPlan:
    functions: int  # Methods and nested functions too.
    without_rule: int
    blocks: tuple[Blocker, ...]  # Those that hold up the most calls come first.
    python: PythonInterpreter
    load_failures: tuple[LoadFailure, ...]
    load_error: str | None  # Why loading could not be tried.
    library_gaps: tuple[Assumption, ...]  # Uses of standard functions that have a branch with no rule.
    type_coverage: TypeCoverage | None = None

    @property
    def is_clear(self) -> bool:
        return not (self.blocks or self.load_failures)


def plan_of(port: RulesPort, options: RunOptions, control: Control) -> TranslationPlan:
    spans = {str(module.source.path): module.function_lines for module in port.modules}
    places = {gap: _place(gap, spans.get(gap.file, ())) for gap in port.gaps}
    calls = _calls_entering(port, options, control) if port.untranslated else Counter()
    blocks = (Blocker(gap, 0 if gap.is_import else calls[place]) for gap, place in places.items())
    blocked = {place for gap, place in places.items() if place[1] and not gap.is_import}
    try:
        load_failures, load_error = _find_load_failures(port, options, control), None
    except SetupError as error:
        load_failures, load_error = (), str(error)
    return TranslationPlan(
        sum(map(len, spans.values())),
        len(blocked),
        tuple(sorted(blocks, key=lambda each: -each.calls)),
        port.python,
        load_failures,
        load_error,
        tuple(each for each in port.assumptions if each.kind == "library" and each.text.endswith("has no rule")),
        port.made.type_coverage,
    )


def _find_load_failures(port: RulesPort, options: RunOptions, control: Control) -> tuple[LoadFailure, ...]:
    """The port of a module of the user's is loaded only if the tests have run, and imported that module."""
    control.report("Loading the imports in Node")
    subject = port.task.subject
    imported = {subject.source[index] for each in port.recorded.recordings.values() for index in each.modules.values()}
    with Workspace(subject, replace(options, sandbox=True), control) as workspace:
        failures = load_imports(port, workspace)
        errors = {failure.error for failure in failures}
        if imported:
            failures += (each for each in load_modules(port, imported, workspace) if each.error not in errors)
    return tuple(failures)


def _place(gap: Gap, spans: Sequence[tuple[int, int]]) -> Place:
    return gap.file, max((first for first, last in spans if first <= gap.line <= last), default=0)


def _calls_entering(port: RulesPort, options: RunOptions, control: Control) -> Mapping[Place, int]:
    subject, counts = port.task.subject, Counter[Place]()
    program = python_program(subject.source_root, subject.source)
    owners = [statement.scope for statement in program.statements]
    with Workspace(subject, options, control) as workspace:
        for recording in filter(None, (port.recorded.recall(workspace, suite) for suite in subject.suites)):
            run = start_repeat(
                workspace, recording, sites=counting_sites(program), counters=counters(program), owners=owners
            )
            repeat = finish_repeat(workspace, recording, run)
            for path, count in Counter(repeat.paths).items():
                entered = {each for scope in repeat.entered.get(str(path), ()) for each in _places(program, scope)}
                counts.update(dict.fromkeys(entered, count))
    return counts


def _places(program: Program, scope: int) -> list[Place]:
    header = program.scopes[scope].header
    if header is None:
        return []
    statement = program.statements[header]
    file = str(program.files[statement.file].path)
    return [(file, 0), *((file, line) for line in statement.lines)]
