"""Scenarios run in Python, then on the port, and judged."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

from workbench.execution.denials import describe_denial, is_denial
from workbench.execution.type_mismatches import is_argument_mismatch, is_position_overflow
from workbench.explore.children import WarmChild
from workbench.explore.generation import Trial
from workbench.explore.scenarios import title_of
from workbench.pinpoint.verdict.judge import Failure, Unreplayable, judge

SECONDS = 0.1  # Of processor time for a scenario in Python, and a little more for each unit of its budget.
SECONDS_A_UNIT = 5e-6
_BIG_INTEGER = b'["int","int"'
_CRASH = ["opaque", "crash", "stops Node or does not end"]
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(slots=True)
class Result:
    trial: Trial
    python: dict[str, Any]  # The child's line about the run.
    lines: Sequence[bytes] = ()  # Two for each call, as in a recording.
    port: dict[str, Any] = field(default_factory=dict)
    agreed: int = 0  # Calls.
    failure: Failure | None = None
    obstacle: str | None = None  # Why the port could not be given the next call.

    @property
    def supplied(self) -> list[int]:
        """The agreeing calls that ran none of the port's code, such as making a value of an interface."""
        return [index for index in self.port.get("supplied", ()) if index < self.agreed]

    @property
    def failed_step(self) -> int:
        return int(self.python["steps"][self.agreed])

    @property
    def python_fails(self) -> bool:
        """Whether Python only falls over on the call that differs, rather than raising on purpose."""
        error = self.failure.expected[3] if self.failure else {}
        return "type" in error and (not error["meant"] or error["type"] == "AssertionError")

    @property
    def has_big_integers(self) -> bool:
        return _BIG_INTEGER in self.lines[2 * self.agreed + 1]


def _is_outside_declared_types(result: Result, message: str) -> bool:
    """Return whether `message` rejects the generated input itself, and not a value derived from it."""
    if is_position_overflow(message):
        return any(_BIG_INTEGER in line for line in result.lines[::2])
    return is_argument_mismatch(message, title_of(result.trial.scenario[result.failed_step].key))


def text_of(trial: Trial) -> str:
    return _encode([trial.scenario, trial.budget, SECONDS + SECONDS_A_UNIT * trial.budget, trial.is_sampled])


Batch = Sequence[tuple[Trial, str]]  # Each with its text.


class Pipeline:
    def __init__(self, python: WarmChild, node: WarmChild, folder: Path) -> None:
        self.python, self.node = python, node
        self.names = (folder / f"batch{number}" for number in count())

    def run(self, trials: Sequence[Trial]) -> list[Result]:
        return [
            result for results in self.stream([[(trial, text_of(trial)) for trial in trials]]) for result in results
        ]

    def stream(self, batches: Iterable[Batch]) -> Iterator[list[Result]]:
        """Python runs one batch while Node runs the one before and the next is made. The order is always the same."""
        batches = iter(batches)
        batch, earlier = next(batches, None), list[Result]()
        while batch is not None or earlier:
            if batch:
                request = next(self.names)
                request.write_text(f"[{','.join(text for _, text in batch)}]", encoding="ascii")
                self.python.send(request)
            following = next(batches, None)
            if earlier:
                yield self.judged(earlier)
            earlier = []
            if batch:
                earlier = self.ran(batch)
                request.unlink()
                self.expected = self.python.answers
                self.node.send(self.expected)
            batch = following

    def ran(self, batch: Batch) -> list[Result]:
        lines, results = iter(self.python.receive()), list[Result]()
        for (trial, _), first in zip(batch, lines, strict=False):
            said = json.loads(first)
            results.append(Result(trial, said, list(islice(lines, 2 * len(said["steps"])))))
        if len(results) < len(batch):
            results.append(Result(batch[len(results)][0], {"steps": [], "dropped": "hangs", "cost": 0, "returned": 0}))
        return results

    def judged(self, results: list[Result]) -> list[Result]:
        lines, is_first_unanswered = iter(self.node.receive()), True
        self.node.answers.unlink()
        self.expected.unlink()
        for result in results:
            if (first := next(lines, None)) is None:
                if is_first_unanswered and result.lines:
                    result.failure = Failure(0, "crash", json.loads(result.lines[1]), _CRASH)
                is_first_unanswered = False
                continue
            result.port = json.loads(first)
            for expected, actual in zip(result.lines[1::2], list(islice(lines, len(result.lines) // 2)), strict=True):
                if (found := judge(result.agreed, expected, actual)) is None:
                    result.agreed += 1
                    continue
                if isinstance(found, Unreplayable):
                    result.obstacle = found.reason
                elif is_denial(found.error):
                    result.obstacle = describe_denial(found.error)
                elif _is_outside_declared_types(result, str(found.error.get("message"))):
                    result.obstacle = "the generated arguments are outside the port's declared types"
                else:
                    result.failure = found
                break
        return results
