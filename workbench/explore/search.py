"""The search: generate, run and compare, keeping what reaches something new and what differs."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.control import Control
from workbench.explore.differences import Differences
from workbench.explore.distances import Distance
from workbench.explore.generation import Generator, PoolEntry, Trial
from workbench.explore.running import Batch, Pipeline, Result, text_of
from workbench.explore.scenarios import title_of
from workbench.pinpoint.strength import Unexplored

SECONDS = 5.0
MIN_BATCH, MAX_BATCH = 16, 400
BATCH_COST = 60_000
BYTES_A_UNIT = 8  # Large values cost time too, on both sides.
ATTEMPTS = 12  # For each place in a batch. A function with few inputs soon has none that are new.
MAX_EMPTY_BATCHES = 20
MAX_HANGS = 3  # Of one function, each of which costs seconds.
MAX_REMEMBERED = 2_000_000
_CLASS_NAME = re.compile(rb'\["seq","(\w+)"')
_REASONS = {
    "chance": "it depends on the clock or on chance",
    "costly": "it takes too long",
    "slow": "it takes too long",
    "hangs": "it takes too long",
    "invalid": "its values cannot be compared",
}


@dataclass(frozen=True)
class Effort:
    """The search ends at the first of the limits that it has."""

    seconds: float | None = SECONDS
    count: int | None = None  # Of generated inputs.
    seed: int = 0
    farthest: Distance = Distance.EXTREME


def effort_of(seconds: float | None, count: int | None, seed: int) -> Effort:
    return Effort(seconds or (None if count else SECONDS), count, seed)


class InputSearch:
    def __init__(self, generator: Generator, pipeline: Pipeline, control: Control, *, is_exact: bool) -> None:
        self.generator, self.pipeline, self.control, self.is_exact = generator, pipeline, control, is_exact
        self.differences = Differences(generator.domains, is_exact=is_exact)
        self.reached: tuple[set[int], set[int]] = set(), set()
        self.generated = self.agreed = self.dropped = self.cost = 0
        self.disagreed = 0  # Calls that differ, or that the port could not be given.
        self.disagreeing_classes: set[str] = set()  # Of the library values and sequences in their scenarios.
        self.agreeing: set[str] = set()  # The functions of which a call agreed.
        self.compared: set[str] = set()
        self.obstacles: dict[str, str] = {}
        self.stopped: dict[str, str] = {}
        self.hangs: Counter[str] = Counter()

    def run(self, effort: Effort) -> None:
        said = time.monotonic()
        for results in self.pipeline.stream(self.batches(effort)):
            for result in results:
                self.note(result)
            if time.monotonic() > said + 1:
                said = time.monotonic()
                self.control.report(f"Exploring: {self.agreed:,} calls agree")

    def batches(self, effort: Effort) -> Iterator[Batch]:
        deadline = time.monotonic() + effort.seconds if effort.seconds else float("inf")
        seen, empty = set[int](), 0
        while time.monotonic() < deadline and self.generated != effort.count and empty < MAX_EMPTY_BATCHES:
            # By what earlier scenarios cost, and not by the clock, so that a run can be repeated.
            size = min(MAX_BATCH, MIN_BATCH + self.generated // 2, BATCH_COST * (self.generated + 1) // (self.cost + 1))
            size = min(max(size, MIN_BATCH), (effort.count or 1 << 60) - self.generated)
            batch: list[tuple[Trial, str]] = []
            for _ in range(ATTEMPTS * size):
                if (trial := self.generator.next()) and (mark := hash(text := text_of(trial))) not in seen:
                    seen.add(mark)
                    batch.append((trial, text))
                    if len(batch) == size:
                        break
            if len(seen) > MAX_REMEMBERED:
                seen.clear()
            self.generated += len(batch)
            empty = 0 if batch else empty + 1
            yield batch

    def note(self, result: Result) -> None:
        generator, trial, said = self.generator, result.trial, result.python
        scenario = trial.scenario
        said["cost"] += sum(map(len, result.lines)) // BYTES_A_UNIT
        self.cost += said["cost"]
        if "samples" in said:
            generator.learn(said["samples"])
        key = scenario[min(said["returned"], len(scenario) - 1)].key
        if not result.lines:
            self.note_dropped(key, result)
            return
        if trial.guess is not None:
            domain = generator.domains[scenario[-1].key]
            if said["returned"] == len(scenario) and not domain.is_settled:
                domain.settle(trial.guess)
            if not domain.is_settled or not domain.is_chosen(trial.guess):
                return
        self.agreed += result.agreed - len(result.supplied)
        self.agreeing.update(scenario[index].key for index in said["steps"][: result.agreed])
        if result.obstacle or result.failure:
            self.disagreed += 1
            self.disagreeing_classes.update(map(bytes.decode, _CLASS_NAME.findall(b"".join(result.lines))))
        if result.obstacle:
            self.obstacles[scenario[result.failed_step].key] = result.obstacle
        elif result.failure and self.is_left_out(result):
            self.stop(scenario[result.failed_step].key, "the port has no such function, and the tests do not call it")
        elif result.failure or result.port:
            self.compared.update(step.key for step in scenario[: said["returned"] + 1])
            if result.failure:
                self.differences.add(result)
            if result.failure and result.failure.symptom == "crash":
                self.note_hang(key, trial)
            if "reached" in said or "reached" in result.port:
                self.keep(result)
            elif scenario[-1].op == "new" and len(scenario) - 1 in result.supplied and key in generator.keys:
                generator.keys.remove(key)  # The pool has enough values of this interface, and they compare nothing.

    def is_left_out(self, result: Result) -> bool:
        """A port written by hand may arrange its helpers as it likes."""
        assert result.failure
        domain = self.generator.domains[result.trial.scenario[result.failed_step].key]
        return result.failure.symptom == "missing" and not self.is_exact and not domain.steps

    def keep(self, result: Result) -> None:
        trial, said = result.trial, result.python
        self.reached[0].update(said.get("reached", ()))
        self.reached[1].update(result.port.get("reached", ()))
        scenario = trial.scenario[: said["returned"] + 1]
        # No step can follow one that raises.
        objects = said.get("objects", ()) if said["returned"] == len(scenario) and not result.failure else ()
        self.generator.keep(PoolEntry(scenario, trial.distance, said["cost"], objects), said.get("reached", ()))

    def note_dropped(self, key: str, result: Result) -> None:
        said = result.python
        if said.get("stopped"):
            self.stop(key, said["stopped"])
            return
        self.dropped += said["dropped"] != "invalid"
        self.obstacles.setdefault(key, _REASONS[said["dropped"]])
        if said["dropped"] == "hangs":  # The child did not say in which step.
            for step in result.trial.scenario:
                self.note_hang(step.key, result.trial)
        elif said["dropped"] == "slow":
            self.lower_ceiling(key, result.trial)

    def lower_ceiling(self, key: str, trial: Trial) -> None:
        ceilings = self.generator.ceilings
        ceilings[key] = min(ceilings.get(key, Distance.EXTREME), Distance(max(trial.distance - 1, Distance.WIDER)))

    def note_hang(self, key: str, trial: Trial) -> None:
        self.hangs[key] += 1
        self.lower_ceiling(key, trial)
        if self.hangs[key] == MAX_HANGS:
            self.generator.retire(key)

    def stop(self, key: str, reason: str) -> None:
        self.stopped.setdefault(key, reason)
        self.generator.retire(key)

    def unexplored(self) -> tuple[Unexplored, ...]:
        reasons = dict(self.stopped)
        for key, domain in self.generator.domains.items():
            if key not in self.compared:
                owners = self.generator.owners.get(key, ())
                is_callable = domain.function.on is not None or any(kind in self.generator.holders for kind in owners)
                lacking = "no call of it was made in the time" if is_callable else "no object to call it on was made"
                unfit = (
                    "no arguments were found for which it returns" if not domain.is_settled and is_callable else None
                )
                reasons.setdefault(key, self.obstacles.get(key) or unfit or lacking)
        return tuple(Unexplored(title_of(key), reason) for key, reason in reasons.items())
