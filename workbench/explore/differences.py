"""The scenarios that differ: a few of each kind, each shrunk to a small one."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest

from workbench.execution.values import Value
from workbench.explore.distances import Distance
from workbench.explore.domains import Domain
from workbench.explore.generation import Trial
from workbench.explore.library_ranges import list_simpler
from workbench.explore.library_values import get_class_name
from workbench.explore.running import Pipeline, Result
from workbench.explore.scenarios import COLLECTIONS, Scenario, has_fixed_parts, with_members, without

MAX_KEPT = 40
MAX_OF_A_KIND = 4  # That take different paths through the port.
MAX_ROUNDS, MAX_VARIANTS = 25, 60


@dataclass(frozen=True)
class DifferingInput:
    scenario: Scenario  # Its last step differs.
    distance: Distance
    kind: Hashable
    budget: int
    python_fails: bool
    hangs: bool
    last: Result

    @property
    def size(self) -> tuple[int, int, int]:
        text = repr([step[2:] for step in self.scenario])
        return self.distance, len(text), sum(map(ord, text))


class Differences:
    def __init__(self, domains: Mapping[str, Domain], *, is_exact: bool) -> None:
        self.domains, self.is_exact = domains, is_exact
        self.found: dict[Hashable, dict[int, DifferingInput]] = {}  # By kind and distance, and then by path.

    def of(self, result: Result) -> DifferingInput:
        failure = result.failure
        assert failure
        is_crash = failure.symptom == "crash"  # Node did not say in which step.
        scenario = result.trial.scenario[: None if is_crash else result.failed_step + 1]
        distance = max(self.domains[step.key].distance(step) for step in scenario)
        distance = max(distance, Distance.EDGE) if result.has_big_integers else distance
        thrown = failure.error.get("type"), str(failure.error.get("stack", [])[:1])
        kind = scenario[-1].key, failure.symptom, thrown, failure.expected[3].get("type")
        hangs = is_crash or failure.symptom == "timeout"
        return DifferingInput(scenario, distance, kind, result.trial.budget, result.python_fails, hangs, result)

    def add(self, result: Result) -> None:
        if result.python_fails and result.failure and result.failure.symptom != "raised" and not self.is_exact:
            return  # Both fall over, and a port written by hand may do that in its own way.
        new = self.of(result)
        paths = self.found.setdefault((new.kind, new.distance), {})
        path = 0 if new.hangs else result.port["path"]
        if path not in paths or new.size < paths[path].size:
            paths[path] = new
            if len(paths) > MAX_OF_A_KIND:
                del paths[max(paths, key=lambda other: paths[other].size)]

    def shrunk(self, pipeline: Pipeline, left_out: Mapping[str, str]) -> list[DifferingInput]:
        """The nearest first. A scenario that calls a function in `left_out` is not run again."""
        groups = [sorted(paths.values(), key=lambda each: each.size) for paths in self.found.values()]
        groups.sort(key=lambda group: (group[0].python_fails, group[0].distance))
        turns = (each for turn in zip_longest(*groups) for each in turn if each)
        chosen = list(islice((each for each in turns if all(s.key not in left_out for s in each.scenario)), MAX_KEPT))
        active = [at for at, each in enumerate(chosen) if each.last.port]
        for _ in range(MAX_ROUNDS):
            trials = [(at, trial) for at in active for trial in self.variants(chosen[at])]
            active = []
            for (at, _), result in zip(trials, pipeline.run([trial for _, trial in trials]), strict=False):
                new = self.of(result) if result.failure and result.port else None
                if new and new.kind == chosen[at].kind and new.size < chosen[at].size:
                    chosen[at] = new
                    active += [] if at in active else [at]
            if not active:
                break
        distinct = {repr(each.scenario): each for each in chosen}
        return sorted(distinct.values(), key=lambda each: each.size)

    def variants(self, difference: DifferingInput) -> list[Trial]:
        """Smaller scenarios, none of which is farther from the known inputs."""
        scenario, distance = difference.scenario, difference.distance

        def with_smaller(at: int) -> Iterator[Scenario]:
            step, domain = scenario[at], self.domains[scenario[at].key]
            fewer = [
                step._replace(keywords={k: v for k, v in step.keywords.items() if k != name}) for name in step.keywords
            ]
            changed = (map(partial(step.giving, slot), _smaller(step.given(slot))) for slot in step.slots())
            for turn in zip_longest(fewer, *changed):
                for made in (domain.conformed(each, distance) for each in turn if each):
                    if made != step and domain.distance(made) <= distance:
                        yield (*scenario[:at], made, *scenario[at + 1 :])

        shorter = (without(scenario, at) for at in range(len(scenario) - 1))
        turns = zip_longest(shorter, *map(with_smaller, range(len(scenario))))
        scenarios = islice((each for turn in turns for each in turn if each), MAX_VARIANTS)
        return [Trial(each, distance, difference.budget) for each in scenarios]


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """Parts to leave out, the largest first."""
    size = length
    while size:
        yield from ((start, start + size) for start in range(0, length, size))
        size //= 2


def _smaller(value: Value) -> Iterator[Value]:
    if type(value) is int:
        near = (0, 1, 2, 3, abs(value) // 10, abs(value) // 2, abs(value) * 3 // 4, abs(value) - 1)
        yield from dict.fromkeys(size if value > 0 else -size for size in near if 0 <= size < abs(value))
    elif type(value) is float and abs(value) < 1e15:
        yield from (each for each in (1.0, float(int(value)), round(value, 1), round(value, 3)) if each != value)
    elif type(value) is str:
        yield from (value[:start] + value[end:] for start, end in _cuts(len(value)))
    elif get_class_name(value):
        yield from (simpler for simpler in list_simpler(value) if simpler[2] != value[2])
    elif type(value) is list and value[0] == "bytes":
        yield from ([*value[:2], value[2][: 2 * a] + value[2][2 * b :]] for a, b in _cuts(len(value[2]) // 2))
    elif type(value) is list and value[0] in COLLECTIONS:
        members, width = value[2], 2 if value[0] == "map" else 1
        is_fixed = has_fixed_parts(value)
        cuts = () if is_fixed else _cuts(len(members) // width)
        yield from (with_members(value, members[: a * width] + members[b * width :]) for a, b in cuts)
        for turn in zip_longest(*map(_smaller, members), fillvalue=...):
            for at, member in enumerate(turn):
                if member is not ...:
                    yield with_members(value, [*members[:at], member, *members[at + 1 :]])
