"""One recording against one port, from the replay to the report."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from workbench.execution.denials import describe_denial, is_denial
from workbench.execution.engine import Rules
from workbench.execution.probes import counters, counting_sites
from workbench.execution.recording import Recording, callee, is_call
from workbench.execution.repeats import Repeat, finish_repeat, start_repeat
from workbench.execution.replay import LOADING, Replay, Replayer
from workbench.execution.suites import Suite
from workbench.execution.tracepoints import plan_points
from workbench.execution.tracing import trace_calls
from workbench.execution.workspace import Run
from workbench.pinpoint.acceptance.acceptor import Acceptor
from workbench.pinpoint.bindings.inference import guess_manifest, infer_manifest
from workbench.pinpoint.details.container import Details, Packed
from workbench.pinpoint.findings.grouping import FindingMaker, Group, ranked
from workbench.pinpoint.findings.loading import import_findings, load_finding
from workbench.pinpoint.locate.confirming import Confirmer, can_experiment
from workbench.pinpoint.locate.locator import Locator
from workbench.pinpoint.locate.transmap import narrow
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding, Reach, Report, Verdict
from workbench.pinpoint.verdict.call_states import CallClassifier, CallStates
from workbench.pinpoint.verdict.coverage import check_program, reach_of, unreached
from workbench.pinpoint.verdict.rounding import list_rounded_calls, verify_rounding

# One repeat can agree by luck, so a wrong answer from a module that may depend on chance is repeated more often.
_CHANCY = re.compile(
    r"\b(set|frozenset|hash|id)\(|\b(random|secrets|uuid|time|datetime)\b|\{[^{}:]+(,|\bfor\b)[^{}:]+\}"
)
_MORE_SEEDS = (2, 3, 4, 5)
_MAX_NAMED_TESTS = 5


class OutdatedRecordingError(Exception):
    """Python no longer does what a stored recording says."""


def _run_notes(recording: Recording) -> list[str]:
    notes = []
    if failed := list(recording.remarks.get("failed", ())):
        listed = ", ".join(failed[:_MAX_NAMED_TESTS]) + (", …" if len(failed) > _MAX_NAMED_TESTS else "")
        notes.append(f"Tests that fail in Python ({len(failed)}) do not judge the port: {listed}.")
    if skipped := recording.remarks.get("skipped"):
        notes.append(f"Tests that are skipped in Python ({skipped}) do not judge the port.")
    if serial := dict.fromkeys(call["test"] for call in recording.calls if "serial" in call):
        notes.append(
            f"In {len(serial)} of the tests, threads make calls that overlap. "
            "The port is held to what Python does when it makes them one at a time."
        )
    if shallow := sum("shallow" in call for call in recording.calls):
        notes.append(
            f"In {shallow} of the calls, Python runs into a recursion limit that the tests have lowered. "
            "The port is held to what Python does at the usual limit."
        )
    return notes


class Comparison:
    def __init__(
        self,
        port: Replayer,
        options: Options,
        acceptor: Acceptor,
        *,
        suite: Suite | None = None,
        check_entries: bool = False,
        reused: bool = False,
    ) -> None:
        """With `check_entries`, a whole program must also enter the same functions. `suite` made the recording."""
        self.port, self.options, self.check_entries = port, options, check_entries
        self.acceptor, self.suite, self.reused = acceptor, suite, reused
        self.workspace, self.recording, self.map = port.workspace, port.recording, port.source_map
        tolerance = options.run.relative_tolerance, options.run.absolute_tolerance
        self.strict, self.forgiving = Rules(*tolerance, forgiving=False), Rules(*tolerance, forgiving=True)
        self.exact = self.workspace.exact_helpers is not None
        self.has_object_model = self.workspace.has_object_model
        self.port = port if self.exact else guess_manifest(port)
        self.classifier = CallClassifier(self.recording, options, self.strict, exact=self.has_object_model)
        # Known after `report`, unless the port does not load.
        self.call_states: CallStates | None = None
        self.groups: list[Group] = []
        self.confirmer: Confirmer | None = None
        self.replay = Replay([])
        self.preference: Callable[[int], Any] | None = None  # Which call a finding shows, if not the cheapest.

    def report(self) -> Report:
        workspace, classifier = self.workspace, self.classifier
        workspace.control.report("Running the port")
        # The verdict comes from this run of the port as it is; probes only explain it.
        node, python = self.port.start(), self.start_counting()
        replay = self.port.replay(node)
        load_error = (replay.load_failure or {}).get("load", {})
        if denial := load_error if is_denial(load_error) else replay.denied.get(LOADING):
            reason = f"While it loads, {describe_denial(denial)}, or give TARGET as a folder that holds it all."
            return Report("unknown", reason=reason)
        if replay.load_failure is not None:
            finding = load_finding(self.port, replay.load_failure)
            verdict: Verdict = "syntax-error" if finding.kind == "syntax" else "differs"
            calls = (
                index
                for index, call in enumerate(self.recording.calls)
                if is_call(call) and index not in classifier.left_out
            )
            unrun = CallStates(self.recording, frozenset(), {}, dict.fromkeys(calls, "the port does not load"))
            return Report(verdict, {"skipped": len(unrun.skipped)}, (finding,), details=self.details(unrun, (), []))
        repeat = finish_repeat(workspace, self.recording, python)
        known = len(classifier.unusable)
        classifier.note_repeat(repeat, range(len(self.recording.calls)))
        if self.reused and len(classifier.unusable) > known:
            raise OutdatedRecordingError
        if not self.exact:
            self.port, replay = infer_manifest(self.port, replay, classifier.classify)
        if not self.has_object_model:
            failures = classifier.classify(replay).failures
            self.repeat_more([index for index, failure in failures.items() if failure.element is not None])
        elif not self.recording.allows_for_chance:
            self.repeat_more(range(len(self.recording.calls)))
        self.check_rounding(replay)
        call_states = self.acceptor.accept_calls(classifier.classify(replay), self.strict)
        if call_states.failures and call_states.failures.keys() <= classifier.rounding.rejected:
            # With the tolerance, the traces would agree.
            self.strict, self.forgiving = Rules(0, 0, forgiving=False), Rules(0, 0, forgiving=True)
        if any(repeat.costs[index] for index in call_states.uncompared if index < len(repeat.costs)):
            repeat = finish_repeat(workspace, self.recording, self.start_counting(call_states.uncompared))
        workspace.control.report(
            "Tracing the calls that differ" if call_states.failures else "Measuring what was reached"
        )
        groups, hits = self.find(call_states, replay, repeat)
        findings = [*(group.finding for group in groups), *import_findings(self.port, replay, repeat)]
        report = self.conclude(call_states, repeat, findings, hits)
        if self.recording.is_program and call_states.passed and report.findings:  # It ended alike, and did other work.
            call_states = replace(call_states, passed=frozenset(), skipped={0: report.findings[0].message})
        self.call_states, self.groups, self.replay = call_states, groups, replay
        details = self.details(call_states, replay.outcomes, groups, repeat)
        conventions = {
            name: text for name, text in replay.conventions.items() if name not in self.options.run.manifest.bindings
        }
        report = replace(report, details=details, manifest=self.port.inferred, conventions=conventions)
        if names := dict.fromkeys(
            callee(self.recording.calls[at]) for at in replay.reordered if at in call_states.passed
        ):
            note = f"The tests do not look at the order of a dict's keys, which differs for {', '.join(names)}."
            report = replace(report, notes=(*report.notes, note))
        report = replace(
            report, notes=(*report.notes, *self.rounding_notes(call_states, replay), *_run_notes(self.recording))
        )
        if replay.replaced and report.findings:
            note = (
                f"The port replaces {', '.join(replay.replaced)}, which the check also uses. That may be the cause of "
                "these findings. Give the port functions of its own instead."
            )
            report = replace(report, notes=(*report.notes, note))
        return report

    def list_comparable(self) -> list[int]:
        """Return the indices of the calls that judge an edit of the port."""
        accepted = self.call_states.accepted if self.call_states else {}
        return [index for index in self.classifier.comparable() if index not in accepted]

    def check_rounding(self, replay: Replay) -> None:
        if self.suite is None or "unasserted" in self.recording.remarks:
            return
        if rounded := list_rounded_calls(replay.outcomes, self.classifier.classify(replay).passed):
            self.classifier.note_rounding(
                verify_rounding(self.workspace, self.suite, self.recording, replay.outcomes, rounded)
            )

    def rounding_notes(self, call_states: CallStates, replay: Replay) -> list[str]:
        rounded = list_rounded_calls(replay.outcomes, call_states.passed)
        rejected = sorted(self.classifier.rounding.rejected & call_states.failures.keys())
        groups = {
            "agree only within the tolerance for rounding": rounded,
            "differ by rounding and a test fails on that": rejected,
        }
        return [
            f"In {len(indices):,} of the calls, floats {text}: "
            f"{', '.join(dict.fromkeys(callee(self.recording.calls[index]) for index in indices))}."
            for text, indices in groups.items()
            if indices
        ]

    def start_counting(self, uncounted: Collection[int] = ()) -> Run:
        owners = [statement.scope for statement in self.map.source.statements]
        sites, size = counting_sites(self.map.source), counters(self.map.source)
        # The object model is given the hashes that the recorded Python had. Any other port may not depend on them.
        seed = 0 if self.has_object_model and self.recording.allows_for_chance else 1
        return start_repeat(
            self.workspace,
            self.recording,
            sites=sites,
            counters=size,
            owners=owners,
            uncounted=uncounted,
            hash_seed=seed,
        )

    def repeat_more(self, doubtful: Collection[int]) -> None:
        if doubtful and any(_CHANCY.search(file.text) for file in self.workspace.source):
            runs = [start_repeat(self.workspace, self.recording, hash_seed=seed) for seed in _MORE_SEEDS]
            for run in runs:
                self.classifier.note_repeat(finish_repeat(self.workspace, self.recording, run), doubtful)

    def find(
        self, call_states: CallStates, replay: Replay, repeat: Repeat
    ) -> tuple[list[Group], Collection[int] | None]:
        """The findings, and the port's coverage."""
        plan = plan_points(self.map, self.options.ignored_variables)
        maker = FindingMaker(self.port, self.strict, self.forgiving)
        locator = Locator(self.port, plan, replay, repeat, self.forgiving, self.options.ignored_lines)
        if not self.options.plain or not call_states.failures:
            located, hits = locator.locate(call_states)
            if self.preference:
                located = {index: located[index] for index in sorted(located, key=self.preference)}
            groups = maker.grouped(call_states.failures, located, locator.failure_keys)
            # Experiments apply the tolerance to every call, so any edit would seem to mend a rejected one.
            if (
                groups
                and can_experiment(self.port)
                and self.classifier.rounding.rejected.isdisjoint(call_states.failures)
            ):
                self.confirmer = Confirmer(locator, maker, call_states.passed, self.options.ignored_variables)
            return self.confirmer.confirmed(groups) if self.confirmer else groups, hits
        first, divergence = call_states.failures[min(call_states.failures)], None
        if first.symptom != "missing":
            leave = locator.leave - {first.call}
            divergence = narrow(self.port, plan, self.forgiving, first.call, leave, first.call in replay.fatal)
        hits = trace_calls(
            self.port, plan, {}, leave=locator.leave, uncounted=call_states.uncompared, to_the_end=True
        ).hits
        finding = replace(maker.plain(first, divergence), calls_broken=len(call_states.failures), calls_traced=1)
        return [Group(finding, first, None, list(call_states.failures))], hits

    def details(
        self, call_states: CallStates, outcomes: Sequence[bytes], groups: list[Group], repeat: Repeat | None = None
    ) -> Details:
        if not self.options.detailed:
            return Details()
        # Imported here, since the command line never needs them and its start is timed.
        from workbench.pinpoint.details.call_index import index_calls
        from workbench.pinpoint.details.call_log import log_calls
        from workbench.pinpoint.details.explanations import explain

        self.workspace.control.report("Collecting the calls and steps")
        places = {index: group.finding.place for group in groups for index in group.calls}
        pages = log_calls(self.port, call_states, outcomes, self.strict, places)
        indexes = (
            (Packed(index_calls(self.port, call_states, repeat)),) if repeat and not self.recording.is_program else ()
        )
        return Details(pages, explain(groups, call_states, self.strict, self.forgiving), indexes)

    def conclude(
        self, call_states: CallStates, repeat: Repeat, findings: list[Finding], hits: Collection[int] | None
    ) -> Report:
        ours = {number for number, count in enumerate(repeat.hits) if count}
        report = Report(
            "same",
            call_states.counts(),
            ranked(findings),
            call_states.listed(),
            unreached(self.map.source, ours) if repeat.hits else {},
            unreached(self.map.target, hits) if hits is not None else {},
            call_states.doubt(),
            ("The port's coverage could not be measured.",) if hits is None else (),
            reach_of(self.map, call_states, repeat, hits) if self.workspace.subject.project else Reach(),
        )
        if self.recording.is_program and call_states.passed:
            report = check_program(report, self.port, ours, hits, repeat.callers if self.check_entries else None)
        if report.findings:
            return replace(report, verdict="differs", reason=None)
        return replace(report, verdict="unknown") if report.reason else report
