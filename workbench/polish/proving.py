"""Holding a rewritten port to the recorded calls, and to generated ones."""

from dataclasses import dataclass

from workbench.explore.job import explore_after
from workbench.explore.search import Effort
from workbench.pinpoint.report import Finding, Report
from workbench.polish.functions import PortFunction
from workbench.repair.prover import Files, Prover, State

# Exploring spreads over the whole port, so a larger one gets more.
INPUTS, INPUTS_A_FUNCTION, MOST_INPUTS = 3000, 1000, 200_000
INPUTS_A_SECOND = 500  # Fewer than this, and the time ends the search.


@dataclass(frozen=True)
class Objection:
    reason: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Proof:
    state: State
    report: Report  # With the generated calls, if the recorded ones agree.

    @property
    def generated_calls(self) -> int:
        return self.report.strength.generated_calls if self.report.strength else 0

    def objection_to(self, earlier: Proof) -> Objection | None:
        """Where Python only falls over, a port that did likewise must still do so."""
        if self.state.report.verdict != "same":
            return Objection("the rewrite fails the tests", next(iter(self.report.findings), None))
        known = {_place(finding) for finding in (*earlier.report.findings, *earlier.report.python_fails)}
        for finding in (*self.report.findings, *self.report.python_fails):
            if _place(finding) not in known:
                return Objection(f"the rewrite differs on {finding.call or 'a generated input'}", finding)
        if self.state.report.calls != earlier.state.report.calls or not self.generated_calls:
            return Objection("fewer calls can be compared after the rewrite")
        return None

    def weakness(self, function: PortFunction, ours: int) -> str | None:
        """Why the calls do not vouch for all of a function. `ours` is the scope of its Python."""
        source, report = self.state.pairs.source, self.report
        scope = source.scopes[ours]
        name, path = source.qualified_name(scope), source.files[scope.file].path
        inside = (item for item in source.statements if scope in source.enclosing(source.scopes[item.scope]))
        lines = {line for item in inside for line in item.lines}
        for finding in report.findings:
            if finding.source_file == str(path) and lines.intersection(finding.source_lines):
                return f"it differs from the Python on {finding.call}"
        for each in report.strength.unexplored if report.strength else ():
            if f".{each.function}".endswith(f".{name.removesuffix('.__init__')}"):
                return f"it is not explored: {each.reason}"
        if missed := lines.intersection(report.unreached_source.get(str(path), ())):
            return f"no call reaches line {min(missed)} of {path.name}"
        if set(function.lines).intersection(report.unreached_target.get(str(function.file.path), ())):
            return "no call reaches part of its JavaScript"
        return None

    def unreached_branches(self, function: PortFunction) -> int:
        branches = self.report.strength.target.unreached_branches if self.report.strength else ()
        return sum(each.file == str(function.file.path) and each.line in function.lines for each in branches)


def _place(finding: Finding) -> object:
    """Without the port's lines, which rewrites move."""
    return finding.source_file, finding.source_lines


def prove(prover: Prover, files: Files, seed: int = 0) -> Proof:
    state = prover.check(files)
    if state.report.verdict != "same":
        return Proof(state, state.report)
    functions = sum(scope.kind == "function" for scope in state.pairs.source.scopes)
    count = min(INPUTS + INPUTS_A_FUNCTION * functions, MOST_INPUTS)
    effort = Effort(count / INPUTS_A_SECOND, count, seed)
    done = explore_after(state.report, state.comparisons, state.pairs, prover.workspace, prover.options, effort)
    return Proof(state, done.report)
