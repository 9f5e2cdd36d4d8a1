"""The model's part in `--engine auto`: the functions that have no rule, and those that fail the check."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError
from workbench.execution.subject import Subject
from workbench.explore.job import explore
from workbench.explore.search import Effort
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Model
from workbench.pinpoint.check import check
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding, Report
from workbench.syntax.program import python_program
from workbench.translate.by_rules import RulesPort, by_rules
from workbench.translate.compiler.results import Body
from workbench.translate.model.evidence import problem_of
from workbench.translate.model.filling import Place, rewrites_for
from workbench.translate.scratch_copy import open_scratch_copy

MOST_FAILING = 8  # Functions that the model is asked for because they differ. Each costs a check.
ROUNDS = 3  # For each function. All but the first carry a finding, and draw several answers.
THOROUGHLY = Effort(seconds=10.0, count=3000)  # Out to the extreme inputs, where a model's plain JavaScript fails.


def with_model(port: RulesPort, model: Model, options: Options, control: Control) -> RulesPort:
    """A function of the model's is kept only if compared calls enter it, and none of them faults it."""
    everything = replace(port.task, chosen=list(port.task.targets))
    best = _Trial(by_rules(everything, port.recorded, options.run, port.choices, control), options, control)
    missing = [(module.source, gap.function) for module in port.modules for gap in module.gaps if gap.function]
    tried: set[Place] = set()
    while len(tried) < len(set(missing)) + MOST_FAILING:
        suspects = (place for place in _suspects(best, missing) if place[0] in port.task.chosen)
        if (place := next((place for place in suspects if place not in tried), None)) is None:
            break
        tried.add(place)
        best = _improved(best, place, model, is_missing=place in missing)
    rewrites = best.port.rewrites
    return by_rules(port.task, port.recorded, options.run, port.choices, control, rewrites) if rewrites else port


@dataclass(frozen=True)
class _Trial:
    """A port, checked in a scratch folder. Findings name the Python's files as the user does."""

    port: RulesPort
    options: Options
    control: Control

    @cached_property
    def tested(self) -> Report:
        return self._report(lambda subject: check(subject, self.options, self.control, self.port.recorded)[0])

    @cached_property
    def explored(self) -> Report:
        if not (self.options.explores and self.port.task.subject.suites):
            return self.tested
        return self._report(lambda x: explore(x, self.options, THOROUGHLY, self.control, self.port.recorded).report)

    def _report(self, run: Callable[[Subject], Report]) -> Report:
        with open_scratch_copy(self.port) as subject:
            try:
                return run(subject)
            except InputError, PythonFailedError:  # The check of the written port will say why.
                return Report("unknown")

    def places(self, finding: Finding) -> list[Place]:
        return [
            (module.source, name)
            for module in self.port.modules
            if str(module.source.path) == finding.source_file
            for name, part in module.functions.items()
            if any(part.source_lines[0] <= line <= part.source_lines[1] for line in finding.source_lines)
        ]

    def finding_at(self, place: Place, report: Report) -> Finding | None:
        return next((finding for finding in report.findings if place in self.places(finding)), None)

    def enters(self, place: Place) -> bool:
        (file, name), report = place, self.explored
        first, last = next(each for each in self.port.modules if each.source == file).functions[name].source_lines
        program, unreached = python_program(file.path, [file]), report.unreached_source.get(str(file.path), ())
        inside = (item for item in program.statements if item.runs and program.scopes[item.scope].kind == "function")
        reached = (item for item in inside if first <= item.line <= last and item.line not in unreached)
        return bool(report.calls.get("passed")) and any(reached)


def _suspects(trial: _Trial, missing: list[Place]) -> Iterator[Place]:
    yield from missing
    yield from (place for finding in trial.tested.findings for place in trial.places(finding))


def _improved(best: _Trial, place: Place, model: Model, *, is_missing: bool) -> _Trial:
    port, options, control = best.port, best.options, best.control
    finding = None if is_missing else best.finding_at(place, best.tested)
    problem, seen = problem_of(finding) if finding else "", set[Body]()
    for attempt in range(ROUNDS):
        try:
            rewrites = rewrites_for(port, place, model, attempt, problem, control)
        except TooLongError:
            break
        for rewrite in (each for each in rewrites if each.body not in seen):
            seen.add(rewrite.body)
            rewritten = {**port.rewrites, place: rewrite}
            candidate = replace(
                best, port=by_rules(port.task, port.recorded, options.run, port.choices, control, rewritten)
            )
            if finding := _objection(candidate, best, place):
                problem = problem_of(finding)
            elif _faults(candidate.tested) <= _faults(best.tested):
                if not candidate.enters(place):
                    return best  # Nothing could prove another answer either.
                if is_missing or _faults(candidate.tested) < _faults(best.tested):
                    return candidate
    return best


def _objection(candidate: _Trial, best: _Trial, place: Place) -> Finding | None:
    """A finding in the function itself, or one that generated inputs show elsewhere only since it was rewritten."""
    if candidate.tested.verdict == "syntax-error":
        return next(iter(candidate.tested.findings), None)
    if finding := candidate.finding_at(place, candidate.tested) or candidate.finding_at(place, candidate.explored):
        return finding
    tested = {(each.source_file, each.source_lines) for each in candidate.tested.findings}
    for finding in candidate.explored.findings:
        if (finding.source_file, finding.source_lines) not in tested and not any(
            (each.source_file, each.source_lines) == (finding.source_file, finding.source_lines)
            for each in best.explored.findings
        ):
            return finding
    return None


def _faults(report: Report) -> tuple[bool, int]:
    return report.verdict == "syntax-error", max(report.calls.get("failed", 0), report.verdict == "differs")
