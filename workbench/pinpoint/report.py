"""What a check found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, field, fields, replace
from typing import Any, Literal

from workbench.execution.manifest import Manifest
from workbench.execution.python_environments import PythonInterpreter
from workbench.pinpoint.details.container import Details, FindingKey
from workbench.pinpoint.parity.entries import ParityEntry
from workbench.pinpoint.strength import Strength

Verdict = Literal["same", "differs", "syntax-error", "unknown"]
FindingKind = Literal["value", "path", "exception", "timeout", "missing", "arguments", "output", "syntax"]
CallState = Literal["passed", "failed", "skipped", "accepted"]


@dataclass(frozen=True)
class Values:
    """One thing as each side has it."""

    name: str
    python: str
    javascript: str
    python_type: str
    javascript_type: str
    element: Values | None = None  # The first differing element, where that is not the whole.


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    message: str
    target_file: str
    target_lines: tuple[int, ...]
    source_file: str
    source_lines: tuple[int, ...]
    call: str | None = None
    test: str | None = None
    expected: str | None = None
    actual: str | None = None
    outcome: Values | None = None  # Where the two outcomes first differ.
    variables: tuple[Values, ...] = ()  # What differs after the suspect line.
    inputs: tuple[Values, ...] = ()  # What the suspect line reads.
    cause: str | None = None
    cause_id: str | None = None
    calls_broken: int = 0
    calls_traced: int = 0  # The others are counted here because they fail as a traced call does.
    target_column: int | None = None
    token: str | None = None  # In a syntax error, the token that the typo locator suspects.
    suggestion: str | None = None  # The edit that it proposes there, in words.
    experiment: str | None = None  # The edit of the first line under which the calls agree, in words.
    # Where the mistake shows, if that is another line, and the lines from here to there. The values are from there.
    symptom: str | None = None
    steps: tuple[int, ...] = ()
    is_convention: bool = False  # Whether both sides fail or agree, and differ only in how they say so.
    built_location: str | None = None  # Its `file:line` in the compiled port, where a source map led elsewhere.
    import_chain: tuple[str, ...] = ()  # Where the port does not load: each `file:line` on the way, outermost first.

    @property
    def place(self) -> FindingKey:
        """What tells it from the other findings of a report."""
        return self.target_file, self.target_lines, self.message

    @property
    def route(self) -> str | None:
        """The steps between the mistake and its symptom, in words."""
        return ", then ".join(f"line {line}" for line in self.steps[1:-1]) or None

    def with_calls_of(self, other: Finding) -> Finding:
        broken, traced = self.calls_broken + other.calls_broken, self.calls_traced + other.calls_traced
        return replace(self, calls_broken=broken, calls_traced=traced)


@dataclass(frozen=True)
class Skipped:
    """Calls that were not compared, for one reason."""

    function: str
    reason: str
    call: str
    count: int
    unrepeatable: bool = False


@dataclass(frozen=True)
class Reach:
    """Python scopes, by what the calls showed of them."""

    agreed: frozenset[int] = frozenset()  # Entered by a call that agrees.
    entered: frozenset[int] = frozenset()  # Entered by any call.
    failed: frozenset[int] = frozenset()  # Called by the tests in a call that differs.
    skipped: frozenset[int] = frozenset()  # Called by the tests in a call that was not compared.
    accepted: frozenset[int] = frozenset()  # Entered by a call that was accepted.

    def __or__(self, other: Reach) -> Reach:
        return Reach(*(ours | theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    calls: Mapping[CallState, int] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    # For each file, the lines that no compared call reached.
    unreached_source: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    unreached_target: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    reason: str | None = None  # Why the verdict is `unknown`, and what to do.
    notes: tuple[str, ...] = ()
    reach: Reach = Reach()
    details: Details = field(default_factory=Details, compare=False, repr=False)
    strength: Strength | None = None  # If the port was explored.
    python_fails: tuple[Finding, ...] = ()  # On generated inputs where Python only falls over. They decide nothing.
    python: PythonInterpreter | None = None  # The interpreter that ran SOURCE.
    parity: tuple[ParityEntry, ...] = ()
    manifest: Manifest = field(default_factory=Manifest)  # As it was inferred, without what the user gave.
    conventions: Mapping[str, str] = field(default_factory=dict)  # The port's shape where it is not Python's, by name.

    @classmethod
    def from_json(cls, said: Mapping[str, Any]) -> Report:
        """Without the details, and without what exploring reached."""
        unreached = [
            {file: tuple(lines) for file, lines in said["unreached"][side].items()} for side in ("source", "target")
        ]
        findings, skipped = tuple(map(_finding, said["findings"])), tuple(Skipped(**each) for each in said["skipped"])
        calls = {state: count for state, count in said["calls"].items() if count}
        python = PythonInterpreter(**said["python"]) if said.get("python") else None
        reason, notes = said["reason"], tuple(said["notes"])
        return cls(said["verdict"], calls, findings, skipped, unreached[0], unreached[1], reason, notes, python=python)

    def to_json(self) -> dict[str, Any]:
        counts = Counter(self.calls)
        return {
            "verdict": self.verdict,
            "calls": {state: counts[state] for state in ("passed", "failed", "skipped", "accepted")},
            "findings": [asdict(finding) for finding in self.findings],
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "unreached": {"source": dict(self.unreached_source), "target": dict(self.unreached_target)},
            "parity": [asdict(entry) for entry in self.parity],
            "manifest": {**self.manifest.to_json(), "conventions": dict(self.conventions)},
            "reason": self.reason,
            "notes": list(self.notes),
            "python": self.python and asdict(self.python),
            "explored": self.strength and asdict(self.strength),
            "python_fails": [asdict(finding) for finding in self.python_fails],
        }


def _finding(said: Mapping[str, Any]) -> Finding:
    def values(each: Mapping[str, Any]) -> Values:
        return Values(**{**each, "element": each.get("element") and values(each["element"])})

    known = {each.name: said[each.name] for each in fields(Finding) if each.name in said}
    known |= {name: tuple(said.get(name, ())) for name in ("target_lines", "source_lines", "steps", "import_chain")}
    known |= {name: tuple(map(values, said.get(name, ()))) for name in ("variables", "inputs")}
    return Finding(**{**known, "outcome": said.get("outcome") and values(said["outcome"])})
