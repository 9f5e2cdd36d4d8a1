"""Choosing the next scenario: a change to one that reached something new, or a new call."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.execution.values import Value
from workbench.explore.constants import Code, Condition, Constants
from workbench.explore.coverage import Counters
from workbench.explore.distances import Distance
from workbench.explore.domains import Domain, Samples, seen_in
from workbench.explore.interface import Interface
from workbench.explore.mutation import Mutator
from workbench.explore.scenarios import (
    Scenario,
    ScenarioStep,
    joined,
    objects_in,
    renumbered,
    replacing_in_step,
    without,
)

MAX_STEPS = 20
SEED_BUDGET = 300_000  # Conditions and rounds of loops that Python may run in a scenario.
MAX_SAMPLED = 100  # Seeds, each of which then runs several times slower.
MIN_BUDGET = 4000
TRIES_OF_A_GUESS = 3
_DISTANCES = [Distance.USUAL] * 4 + [Distance.WIDER] * 3 + [Distance.EDGE] * 2 + [Distance.EXTREME]


@dataclass(frozen=True, slots=True)
class Trial:
    scenario: Scenario
    distance: Distance = Distance.USUAL
    budget: int = SEED_BUDGET
    is_sampled: bool = False  # Whether the arguments of the calls inside it are wanted.
    guess: int | None = None  # Which types it tries for the last step's parameters.


@dataclass(frozen=True, slots=True)
class PoolEntry:
    """A scenario that is worth changing."""

    scenario: Scenario
    distance: Distance
    cost: int
    objects: Sequence[Value] = ()  # Those in its results.


class Generator:
    def __init__(
        self,
        interface: Interface,
        seeds: Sequence[Scenario],
        code: Code,
        counters: Counters,
        mutator: Mutator,
        farthest: Distance,
    ) -> None:
        self.interface, self.code, self.counters = interface, code, counters
        self.mutator = mutator
        self.sampled = 0
        self.distances = [each for each in _DISTANCES if each <= farthest]
        self.seeds = deque(seeds)
        self.domains = _domains(interface, seeds, code)
        self.keys = [key for key, domain in self.domains.items() if domain.steps or domain.guesses]
        self.entries: dict[str, list[PoolEntry]] = {key: [] for key in self.domains}  # By the last step's function.
        self.holders: dict[str, list[PoolEntry]] = {}  # By the class of an object that they have.
        self.reachers: dict[int, list[PoolEntry]] = {}  # By a branch whose opposite nothing has reached.
        self.frontier: list[int] = []
        self.reached: set[int] = set()
        self.guessed: Counter[str] = Counter()
        self.ceilings: dict[str, Distance] = {}  # For functions on which far inputs take too long.
        self.retired: set[str] = set()
        self.owners: dict[str, list[str]] = {}  # The classes that have each method.
        for kind, members in interface.members.items():
            for key in members.values():
                self.owners.setdefault(key, []).append(kind)

    def note_reached(self, numbers: Iterable[int]) -> None:
        self.reached.update(numbers)

    def keep(self, entry: PoolEntry, reached: Sequence[int]) -> None:
        self.entries[entry.scenario[-1].key].append(entry)
        for kind in dict.fromkeys(found[1] for found in entry.objects):
            self.holders.setdefault(kind, []).append(entry)
        self.reached.update(reached)
        for number in reached:
            if number >= self.counters.statements and self.counters.opposite(number) not in self.reached:
                if number not in self.reachers:
                    self.frontier.append(number)
                self.reachers.setdefault(number, []).append(entry)

    def learn(self, samples: Mapping[str, Mapping[str, Value]]) -> None:
        for key, given in samples.items():
            if (domain := self.domains.get(key)) and not domain.steps:
                domain.learn(given)
                if domain.is_settled and key not in self.retired and key not in self.keys:
                    self.keys.append(key)

    def retire(self, key: str) -> None:
        self.retired.add(key)
        self.keys = [other for other in self.keys if other != key]

    def next(self) -> Trial | None:
        """None if this attempt came to nothing."""
        mutator = self.mutator
        if self.seeds and mutator.random() < 0.5:
            self.sampled += 1
            trial: Trial | None = Trial(self.seeds.popleft(), is_sampled=self.sampled <= MAX_SAMPLED)
        elif self.keys:
            mutator.distance = mutator.pick(self.distances)
            trial = self.towards_a_branch() if self.frontier and mutator.random() < 0.45 else self.of_a_function()
        else:
            return None
        if trial is None or not 0 < len(trial.scenario) <= MAX_STEPS:
            return None
        return None if self.retired and any(step.key in self.retired for step in trial.scenario) else trial

    def towards_a_branch(self) -> Trial | None:
        mutator = self.mutator
        number = self.frontier[at := mutator.below(len(self.frontier))]
        if self.counters.opposite(number) in self.reached:
            del self.frontier[at], self.reachers[number]
            return None
        entry = self.cheap(self.reachers[number])
        mutator.distance = max(mutator.distance, entry.distance)
        place, way = self.counters.place(number), mutator.random()
        condition = self.code.condition(*place)
        if way < 0.3 and (trial := self.with_a_parameter(entry, condition)):
            return trial
        has_hints = condition.constants.words or condition.constants.patterns
        return self.changed(entry, condition.constants if way < 0.65 and has_hints else self.code.near(*place))

    def with_a_parameter(self, entry: PoolEntry, condition: Condition) -> Trial | None:
        """Sets a parameter that is named like something in the condition, in any of the steps."""
        mutator, scenario = self.mutator, entry.scenario
        named = [
            (at, name)
            for at, step in enumerate(scenario)
            for name in self.domains[step.key].shapes
            if name in condition.names
        ]
        if not named:
            return None
        at, name = mutator.pick(named)
        mutator.constants, domain = condition.constants, self.domains[scenario[at].key]
        step = domain.conformed(domain.setting(scenario[at], name, mutator), mutator.distance)
        bound = self.bound((*scenario[:at], step, *scenario[at + 1 :]), at, entry)
        return Trial(bound, mutator.distance, min(MIN_BUDGET + 3 * entry.cost, SEED_BUDGET)) if bound else None

    def of_a_function(self) -> Trial | None:
        mutator = self.mutator
        key = mutator.pick(self.keys)
        domain, entries = self.domains[key], self.entries[key]
        constants = self.code.near(*domain.function.place) if domain.function.place else self.code.everywhere
        if entries and mutator.random() < 0.7 and (entry := self.cheap(entries)).distance <= mutator.distance:
            return self.changed(entry, constants)
        mutator.constants = constants
        return self.called(domain)

    def cheap(self, entries: Sequence[PoolEntry]) -> PoolEntry:
        first, second = self.mutator.pick(entries), self.mutator.pick(entries)
        return second if 2 * second.cost < first.cost else first

    def called(self, domain: Domain) -> Trial | None:
        """A new call of the function, on the object of an earlier scenario if it is a method."""
        mutator, function, guess = self.mutator, domain.function, None
        base, on = PoolEntry((), Distance.USUAL, 0), function.on
        if on is None:
            kinds = [kind for kind in self.owners.get(function.key, ()) if kind in self.holders]
            if not kinds:
                return None
            base = self.cheap(self.holders[kind := mutator.pick(kinds)])
            on = mutator.pick([found for found in base.objects if found[1] == kind])
        if not domain.is_settled and self.seeds and self.sampled < MAX_SAMPLED:
            return None  # The seeds may yet show what it takes.
        if not domain.is_settled:
            guess, attempt = divmod(self.guessed[function.key], TRIES_OF_A_GUESS)
            self.guessed[function.key] += 1
            guess %= len(domain.guesses)
            if self.guessed[function.key] > 4 * TRIES_OF_A_GUESS * len(domain.guesses) and not attempt:
                self.keys.remove(function.key)
        mutator.distance = min(mutator.distance, self.ceilings.get(function.key, Distance.EXTREME))
        step = domain.new_step(on, mutator, guess or 0)
        for _ in range(mutator.below(4) if guess is None else 0):
            step = domain.changed(step, mutator)
        scenario = self.bound((*base.scenario, domain.conformed(step, mutator.distance)), len(base.scenario), base)
        budget = MIN_BUDGET + 4 * base.cost + 4 * max((each.cost for each in self.entries[function.key][:3]), default=0)
        distance = max(mutator.distance, base.distance)
        return Trial(scenario, distance, min(budget, SEED_BUDGET), guess=guess) if scenario else None

    def changed(self, entry: PoolEntry, constants: Constants) -> Trial | None:
        mutator, scenario = self.mutator, entry.scenario
        mutator.constants = constants if mutator.random() < 0.8 else self.code.everywhere
        at = len(scenario) - 1 if mutator.random() < 0.4 else mutator.below(len(scenario))
        step, way = scenario[at], mutator.random()
        if way < 0.05 and at < len(scenario) - 1:
            return Trial(without(scenario, at), mutator.distance, MIN_BUDGET + 2 * entry.cost)
        if way < 0.25 and (receivers := [found for found in entry.objects if found[2][0] < len(scenario) - 1]):
            scenario, at = self.with_a_call(scenario, mutator.pick(receivers)), len(scenario) - 1
        else:
            if not step.args and not step.keywords and way < 0.8:
                at = mutator.pick([at for at, each in enumerate(scenario) if each.args or each.keywords] or [at])
            step, domain = scenario[at], self.domains[scenario[at].key]
            mutator.distance = min(mutator.distance, self.ceilings.get(step.key, Distance.EXTREME))
            for _ in range(mutator.pick((1, 1, 1, 2, 2, 4))):
                step = domain.changed(step, mutator)
            scenario = (*scenario[:at], domain.conformed(step, mutator.distance), *scenario[at + 1 :])
        bound = self.bound(scenario, at, entry)
        budget = min(MIN_BUDGET + 3 * entry.cost, SEED_BUDGET)
        return Trial(bound, max(mutator.distance, entry.distance), budget) if bound else None

    def with_a_call(self, scenario: Scenario, receiver: Value) -> Scenario:
        """Before the last step, which may then find the object in another state."""
        keys = self.interface.members.get(receiver[1], {}).values()
        domains = [self.domains[key] for key in keys if key in self.domains and self.domains[key].is_settled]
        if not domains:
            return scenario
        domain = self.mutator.pick(domains)
        step = domain.changed(domain.new_step(receiver, self.mutator), self.mutator)
        return (*scenario[:-1], domain.conformed(step, self.mutator.distance), scenario[-1])

    def bound(self, scenario: Scenario, at: int, entry: PoolEntry) -> Scenario | None:
        """Chooses the objects that a step still lacks: among the entry's own, or from another scenario, put first."""
        mutator = self.mutator
        kinds = [found[1] for value in scenario[at].values() for found in objects_in(value) if found[0] == "object"]
        if not kinds:
            return scenario
        objects = [found for found in entry.objects if found[2][0] < at]
        instead: dict[str, str] = {}  # The class itself or a subclass.
        for wanted in dict.fromkeys(kinds):
            held = [each for each in self.interface.family(wanted) if each in self.holders]
            if not held:
                return None
            instead[wanted] = kind = wanted if wanted in held and mutator.random() < 0.7 else mutator.pick(held)
            if mutator.random() < 0.6 or not any(found[1] == kind for found in objects):
                other = self.cheap(self.holders[kind])
                shift = len(other.scenario)
                scenario, at = joined(other.scenario, scenario), at + shift
                objects = [*other.objects, *(renumbered(found, shift.__add__) for found in objects)]

        def chosen(value: Value) -> Value:
            if value[0] == "result":
                return value
            return mutator.pick([found for found in objects if found[1] == instead[value[1]]])

        return (*scenario[:at], replacing_in_step(scenario[at], chosen), *scenario[at + 1 :])


def _domains(interface: Interface, seeds: Sequence[Scenario], code: Code) -> dict[str, Domain]:
    recorded: dict[str, dict[str, ScenarioStep]] = {}
    for step in (step for seed in seeds for step in seed):
        recorded.setdefault(step.key, {})[repr(step[4:])] = step
    elsewhere: Samples = {}
    for key, steps in recorded.items():
        for name, values in seen_in(interface.functions[key], list(steps.values())).items():
            elsewhere.setdefault(name, []).extend(values[:20])
    return {
        key: Domain(
            function,
            list(recorded.get(key, {}).values()),
            code.definitions.get((function.place[0], function.place[1])) if function.place else None,
            interface,
            elsewhere,
            code.options,
        )
        for key, function in interface.functions.items()
        if function.public or key in recorded
    }
