"""Replaying the tests on a port that assumes types, and withdrawing each assumption that they refute."""

from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.execution.options import RunOptions
from workbench.execution.replay import Replayer
from workbench.execution.type_mismatches import find_mismatch_subjects
from workbench.execution.workspace import Workspace
from workbench.pinpoint.check import map_subject
from workbench.pinpoint.report import Report
from workbench.translate.by_rules import RulesPort, by_rules
from workbench.translate.scratch_copy import open_scratch_copy

MAX_ROUNDS = 5  # A call shows only the first of its checks that fails.


@dataclass
class _Trial:
    port: RulesPort
    failure_count: int = 0
    failed_guards: frozenset[str] = frozenset()


def _run_trial(port: RulesPort, options: RunOptions, control: Control) -> _Trial:
    """What stops the replay is left to the check of the written port, which reports it."""
    trial = _Trial(port)
    control.report("Testing the assumed types")
    with (
        suppress(InputError, PythonFailedError, SetupError),
        open_scratch_copy(port) as subject,
        Workspace(subject, options, control) as workspace,
    ):
        source_map = map_subject(subject, options.names, port.recorded.alignments)
        for recording in filter(None, (port.recorded.recall(workspace, suite) for suite in subject.suites)):
            replay = Replayer(workspace, recording, source_map).replay()
            pairs = zip(recording.calls, replay.outcomes, strict=False)
            failures = [outcome for call, outcome in pairs if "skip" not in call and not outcome.endswith(b',"same"]')]
            trial.failure_count += len(recording.calls) if replay.load_failure else len(failures)
            texts = (str(replay.load_failure), *(outcome.decode(errors="replace") for outcome in failures))
            trial.failed_guards = trial.failed_guards.union(*map(find_mismatch_subjects, texts))
    return trial


def validate_types(port: RulesPort, options: RunOptions, control: Control) -> RulesPort:
    """Return `port`, or another translation of its task that agrees with more of the tests.

    `port.recorded` keeps what was refuted, for later translations.
    """
    recorded, coverage = port.recorded, port.made.type_coverage
    if coverage is None or coverage.dynamic_reason or not recorded.recordings:
        return port

    def translate_again() -> RulesPort:
        return by_rules(port.task, recorded, options, port.choices, control)

    def try_checked_build() -> _Trial:
        recorded.tested = replace(recorded.tested, is_checked_build=True)
        try:
            return _run_trial(translate_again(), options, control)
        finally:
            recorded.tested = replace(recorded.tested, is_checked_build=False)

    trial = try_checked_build() if coverage.has_trusted_types else _run_trial(port, options, control)
    for _ in range(MAX_ROUNDS):
        if trial.failed_guards.issubset(recorded.tested.failed_guards):
            break
        recorded.tested = replace(
            recorded.tested, failed_guards=trial.failed_guards.union(recorded.tested.failed_guards)
        )
        trial = try_checked_build()
    if trial.failure_count:
        recorded.tested = replace(recorded.tested, refutes_caller_types=True)
        dynamic_trial = _run_trial(translate_again(), options, control)
        if dynamic_trial.failure_count < trial.failure_count:
            return dynamic_trial.port
        recorded.tested = replace(recorded.tested, refutes_caller_types=False)
    return translate_again() if recorded.tested.failed_guards else port


def withdraw_refuted_types(port: RulesPort, report: Report, options: RunOptions, control: Control) -> RulesPort | None:
    """Return a translation without the assumptions that the explored inputs in `report` refute, if there are any."""
    recorded = port.recorded
    subjects = {subject for finding in report.findings for subject in find_mismatch_subjects(finding.actual or "")}
    if port.rewrites or subjects.issubset(recorded.tested.failed_guards):
        return None
    recorded.tested = replace(recorded.tested, failed_guards=subjects.union(recorded.tested.failed_guards))
    return by_rules(port.task, recorded, options, port.choices, control)
