"""Choosing a binding for each function by trial. One replay tries an alternative for every function that fails."""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from workbench.execution.manifest import Binding, Manifest, get_binding_key
from workbench.execution.recording import Call, Recording
from workbench.execution.replay import Replay, Replayer
from workbench.pinpoint.bindings.alternatives import list_alternatives, list_library_classes, list_representations
from workbench.pinpoint.bindings.declared import DeclaredBindings
from workbench.pinpoint.verdict.call_states import CallStates
from workbench.syntax.declarations import Declarations

MAX_ROUNDS = 2  # A function may need two changes, such as an options object and BigInts.
MAX_TRIAL_CALLS = 1000  # Of a longer recording, the trials replay a sample of the tests.
TRIAL_CALL_SECONDS = 0.5
SAMPLED_TESTS = 4  # For each function and each way to fail, and as many that pass.
_COMMENT_LINE = re.compile(r"^[ \t]*(//|/\*|\* ).*", re.MULTILINE)
type Classify = Callable[[Replay], CallStates]


def get_port_text(port: Replayer) -> str:
    return _COMMENT_LINE.sub("", "\n".join(file.text for file in port.workspace.target))


def _list_recorded_classes(recording: Recording) -> list[str]:
    lines = (json.loads(line) for line in recording.text.split(b"\n") if b'"codec":' in line)
    return list_library_classes(value for line in lines for value in _list_values(line))


def _list_values(line: Call | list[object]) -> list[object]:
    if isinstance(line, list):
        return [line]
    fields = (
        value for definition in line.get("defines", {}).values() for value in definition.get("fields", {}).values()
    )
    answers = (entry.get("result") for entry in line.get("callbacks", ()))
    return [*line["args"], *line.get("keywords", {}).values(), line.get("fields"), *fields, *answers]


def _read_declared_bindings(port: Replayer) -> DeclaredBindings:
    recording, workspace = port.recording, port.workspace
    return DeclaredBindings(
        Declarations(workspace.target), recording.calls, recording.outcomes, workspace.options.manifest
    )


def guess_manifest(port: Replayer) -> Replayer:
    """Return `port` with what its text and its declared types suggest."""
    port_text = get_port_text(port)
    values = {name: list_representations(name, port_text)[0] for name in _list_recorded_classes(port.recording)}
    declared = _read_declared_bindings(port)
    values |= dict(
        pair for pair, _ in reversed(Counter(declared.derive_manifest(values).list_bound_values()).most_common())
    )
    return replace(port, inferred=declared.derive_manifest(values) | port.inferred)


def _get_family(key: str) -> str:
    """Return the class for its constructor and methods, or else the function itself."""
    return key.partition(".")[0]


def _get_scored_key(call: Call) -> str:
    """A step of an iterator counts for the function that made it."""
    return str(call.get("maker") or get_binding_key(call))


def _score_calls(call_states: CallStates) -> Counter[str]:
    """Return how badly each function does. A throw counts more than a wrong result, which at least got to the end.

    A call that is not compared counts too, or a constructor that throws would hide the failures of its methods.
    """
    calls, scores = call_states.recording.calls, Counter[str]()
    for index, failure in call_states.failures.items():
        scores[_get_scored_key(calls[index])] += 2 + (failure.symptom == "threw")
    for index in call_states.skipped:
        scores[_get_scored_key(calls[index])] += 3
    return scores


def _sum_family(scores: Counter[str], family: str) -> int:
    return sum(score for key, score in scores.items() if _get_family(key) == family)


def _list_unsampled(call_states: CallStates) -> frozenset[int]:
    """Return the calls outside the sample, which has the shortest tests and all calls that are in no test."""
    calls = call_states.recording.calls
    if len(calls) <= MAX_TRIAL_CALLS:
        return frozenset()
    symptoms = {index: failure.symptom for index, failure in call_states.failures.items()}
    sizes, tests = Counter(call["test"] for call in calls), dict[tuple[str, str | None], set[str]]()
    for index in (*symptoms, *call_states.passed):
        tests.setdefault((get_binding_key(calls[index]), symptoms.get(index)), set()).add(calls[index]["test"])
    # No binding cures the hang of a function that works otherwise, and each trial would wait for it.
    hanging = {test for key, symptom in tests if symptom is None for test in tests.get((key, "timeout"), ())}
    sample = {
        test
        for group in tests.values()
        for test in sorted(sorted(group - hanging), key=sizes.__getitem__)[:SAMPLED_TESTS]
    }
    return frozenset(index for index, call in enumerate(calls) if call["test"] and call["test"] not in sample)


class _Search:
    def __init__(self, port: Replayer, replay: Replay, classify: Classify) -> None:
        self.port = replace(port, omitted=_list_unsampled(classify(replay)))
        self.is_abridged = bool(self.port.omitted or replay.fatal)  # Then no trial may judge the port.
        if self.is_abridged:
            self.port = replace(self.port, hurry=min(TRIAL_CALL_SECONDS, port.workspace.options.call_seconds))
        self.classify, self.port_text = classify, get_port_text(port)
        self.trials = [] if self.is_abridged else [(port.inferred, replay)]

    def run_trial(self, manifest: Manifest) -> Replay:
        replay = next((replay for tried, replay in self.trials if tried == manifest), None)
        if replay is None:
            self.trials.append((manifest, replay := replace(self.port, inferred=manifest).replay()))
        return replay

    def score(self, manifest: Manifest) -> Counter[str]:
        return _score_calls(self.classify(self.run_trial(manifest)))

    def list_failing_families(self, manifest: Manifest) -> set[str]:
        """No binding helps a function that is missing."""
        calls, failures = self.port.recording.calls, self.classify(self.run_trial(manifest)).failures
        return {
            _get_family(_get_scored_key(calls[index])) for index in failures if failures[index].symptom != "missing"
        }

    def is_improvement(self, trial: Manifest) -> bool:
        """Return whether `trial` does better, and loses none of the calls that pass."""
        passed = [self.classify(self.run_trial(manifest)).passed for manifest in (self.port.inferred, trial)]
        return passed[0] <= passed[1] and self.score(trial).total() < self.score(self.port.inferred).total()

    def choose_representations(self) -> None:
        """For the port as a whole, since values pass from one function to another."""
        declared = _read_declared_bindings(self.port)
        for name in sorted(self.port.inferred.values.keys() - self.port.workspace.options.manifest.values.keys()):
            for representation in list_representations(name, self.port_text):
                trial = self.port.inferred | declared.derive_manifest(
                    {**self.port.inferred.values, name: representation}
                )
                if self.list_failing_families(self.port.inferred) and self.is_improvement(trial):
                    self.port = replace(self.port, inferred=trial)

    def list_choices(self, families: set[str] | None) -> dict[str, list[Binding]]:
        """A constructor's arguments may only show their effect in later methods, so a whole family is included."""
        calls, failures = self.port.recording.calls, self.classify(self.run_trial(self.port.inferred)).failures
        failing = self.list_failing_families(self.port.inferred)
        groups: dict[str, list[int]] = {}
        for index, call in enumerate(calls):
            key = get_binding_key(call)
            if (
                index not in self.port.omitted
                and "internal" not in call
                and _get_family(key) in (failing if families is None else failing & families)
            ):
                groups.setdefault(key, []).append(index)
        return {
            key: list_alternatives(
                self.port,
                [calls[index] for index in indices],
                [failures[index] for index in indices if index in failures],
                self.port_text,
            )
            for key, indices in groups.items()
        }

    def choose_bindings(self, families: set[str] | None) -> set[str]:
        """Improve the bindings of `families`, or of all. Returns those that improved."""
        base, choices = self.port.inferred, self.list_choices(families)
        best, scores, improved = dict[str, Binding](), self.score(base), set[str]()
        for attempt in range(max(map(len, choices.values()), default=0)):
            failing = self.list_failing_families(base | Manifest(best))
            changes = {
                key: bindings[attempt]
                for key, bindings in choices.items()
                if attempt < len(bindings) and _get_family(key) in failing
            }
            new_scores = self.score(base | Manifest(best | changes))
            better = {
                family
                for family in map(_get_family, changes)
                if _sum_family(new_scores, family) < _sum_family(scores, family)
            }
            best |= {key: binding for key, binding in changes.items() if _get_family(key) in better}
            scores = self.score(base | Manifest(best))
            improved |= better
        self.port = replace(self.port, inferred=base | Manifest(best))
        return improved


def infer_manifest(port: Replayer, replay: Replay, classify: Classify) -> tuple[Replayer, Replay]:
    """`replay` is that of `port`. Returns the port with the best manifest, and the one replay that judges all calls."""
    if port.recording.is_program or not classify(replay).failures:
        return port, replay
    search, families = _Search(port, replay, classify), None
    search.choose_representations()
    for _ in range(MAX_ROUNDS):
        families = search.choose_bindings(families)
    if search.port.inferred == port.inferred:
        return port, replay
    best = replace(port, inferred=search.port.inferred)
    best_replay = best.replay() if search.is_abridged else search.run_trial(best.inferred)
    is_better = _score_calls(classify(best_replay)).total() < _score_calls(classify(replay)).total()
    return (best, best_replay) if is_better else (port, replay)
