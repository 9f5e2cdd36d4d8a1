"""The recorded calls as the package's own test suite, with the code that replays them."""

import json
from collections.abc import Iterator, Sequence

from workbench.execution.recording import call_text
from workbench.execution.usage import usage_of
from workbench.paths import RESOURCES
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.verdict.rounding import list_rounded_calls
from workbench.project.export.exports import PortModule
from workbench.project.export.proof import ExportProof
from workbench.syntax.files import read_source
from workbench.syntax.program import HELPER_MODULE
from workbench.syntax.words import plain_name

_ADAPTER = "replay/port.adapter.mjs"
SPARE_SECONDS = 60  # For a suite's replay, on top of what a check allows each call for being slower than Python.


def recorded_suite(proof: ExportProof, modules: Sequence[PortModule]) -> Iterator[tuple[str, bytes]]:
    run, suites = proof.options.run, []
    for number, (comparison, recorded) in enumerate(zip(proof.comparisons, proof.recordings, strict=True), 1):
        yield (calls := f"replay/calls-{number}.jsonl"), recorded
        port, job = comparison.port, comparison.port.job()
        for file, module in zip(job["files"], modules, strict=True):
            file.update(path=module.path, text=None)
            file.update({"kind": "module", "hasExports": True} if module.kind == "script" else {})
        job.update(
            calls=calls,
            leave=sorted(
                comparison.replay.fatal.intersection(comparison.call_states.accepted if comparison.call_states else ())
            ),
        )
        job.update(
            reads=[],
            folders=[],
            linkTargets=[],
            support={},
            resolutions={},
            scratchLength=port.workspace.scratch_length,
        )
        job["adapter"] = job["adapter"] and _ADAPTER
        job["helpers"] = job["helpers"] and f"lib/{HELPER_MODULE}"
        waits = (port.patience(index) - run.call_seconds for index in range(len(port.recording.calls)))
        wanted = {plain_name(name.partition(":")[2]) for name in usage_of([port.recording]).patched}
        assigned = [name for module in modules for name in module.declared if plain_name(name) in wanted]
        passed = comparison.call_states.passed if comparison.call_states else ()
        rounded = list_rounded_calls(comparison.replay.outcomes, passed)
        suites.append(
            {
                "job": job,
                "seconds": SPARE_SECONDS + sum(waits),
                "assigned": assigned,
                "rounded": rounded,
                "tests": _tests(comparison),
            }
        )
    if run.manifest.adapter:
        yield _ADAPTER, read_source(run.manifest.adapter).data
    yield "replay/suites.json", json.dumps({"suites": suites}).encode()
    yield "replay/data.mjs", (RESOURCES / "export" / "data.mjs").read_bytes()
    yield "test/recorded.test.mjs", (RESOURCES / "export" / "recorded.test.mjs").read_bytes()
    unused = ("experiments.mjs", "parse.mjs", "strip-types.mjs", "trial-load.mjs")
    replayer = (file for file in sorted((RESOURCES / "node").rglob("*.mjs")) if file.name not in unused)
    yield from ((f"replay/{file.relative_to(RESOURCES / 'node').as_posix()}", file.read_bytes()) for file in replayer)


def _tests(comparison: Comparison) -> dict[str, list[tuple[int, str, str | None]]]:
    """Each Python test's calls: the number, the text, and why it is skipped."""
    call_states, tests = comparison.call_states, dict[str, list[tuple[int, str, str | None]]]()
    assert call_states
    accepted = {index: f"an accepted difference: {reason}" for index, reason in call_states.accepted.items()}
    skipped = {**call_states.skipped, **accepted}
    for index in sorted({*call_states.passed, *call_states.failures, *skipped}):
        call = comparison.recording.calls[index]
        tests.setdefault(call["test"] or "calls", []).append((index, call_text(call), skipped.get(index)))
    return tests
