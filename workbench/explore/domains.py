"""The inputs that one function is for."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from workbench.execution.values import Value
from workbench.explore import hints
from workbench.explore.distances import Distance
from workbench.explore.interface import ExploredFunction, Interface, Parameter
from workbench.explore.mutation import Mutator
from workbench.explore.relations import relations_in
from workbench.explore.scenarios import NotPortableError, ScenarioStep, Slot, portable, replacing_in_step
from workbench.explore.shapes import Shape

MAX_GUESSES = 20
_BY_PLACE = ("positional_only", "var_positional")
Samples = dict[str, list[Value]]  # By the name of a parameter.


def _kind(value: Value) -> object:
    return value[1] if type(value) is list else type(value)


def parameter_name(function: ExploredFunction, slot: Slot) -> str:
    if isinstance(slot, str):
        return slot
    positional = [each.name for each in function.parameters if each.is_positional]
    rest = next((each.name for each in function.parameters if each.kind == "var_positional"), f"#{slot}")
    return positional[slot] if slot < len(positional) else rest


def seen_in(function: ExploredFunction, steps: Sequence[ScenarioStep]) -> Samples:
    seen: Samples = {}
    for step in steps:
        step = replacing_in_step(step, lambda value: ["object", value[1], None])
        for slot in step.slots():
            seen.setdefault(parameter_name(function, slot), []).append(step.given(slot))
    return seen


class Domain:
    def __init__(
        self,
        function: ExploredFunction,
        steps: Sequence[ScenarioStep],
        tree: ast.AST | None,
        interface: Interface,
        elsewhere: Samples,
        options: Mapping[str, Samples],
    ) -> None:
        """`steps` are its recorded calls, and `elsewhere` what the tests passed to other functions.

        `options` has the keys that SOURCE reads from the dicts of each name, which may be this function's `**` one.
        """
        self.function, self.steps = function, steps
        self.relations = relations_in(steps) if steps else []
        self.shapes: dict[str, Shape] = {}
        self.others: Samples = {}  # Of types that the tests did not pass, and that the function has a use for.
        for name, samples in seen_in(function, steps).items():
            self.shapes[name] = Shape(samples, may_be_sorted=not (tree and hints.sorts(tree, name)))
        self.declared = {each.name: _declared(each, tree, interface) for each in function.parameters}
        self.learned: Samples = {}
        unknown: dict[str, list[list[Value]]] = {}
        for parameter in function.parameters:
            name, declared = parameter.name, self.declared[parameter.name]
            if tree and hints.asks_for_type(tree, name):
                self.others[name] = [None, 3, "abc"]  # It has an answer for any other type too.
            if name in self.shapes:
                kinds = set(map(_kind, self.shapes[name].samples))
                self.others.setdefault(name, []).extend(value for value in declared if _kind(value) not in kinds)
            elif any(value is not None for value in declared):
                kinds = set(map(_kind, declared))
                alike = [value for value in elsewhere.get(name, ()) if _kind(value) in kinds][:50]
                self.shapes[name] = Shape(declared + alike, is_seen=False)
            elif parameter.is_required:
                unknown[name] = [*filter(None, [elsewhere.get(name)]), *hints.guesses(tree, name, interface)]
            elif parameter.kind == "var_keyword":
                for key, defaults in options.get(name, {}).items():
                    self.shapes.setdefault(key, Shape(defaults or elsewhere.get(key) or [True], is_seen=False))
            else:
                guessed = elsewhere.get(name) or next(iter(hints.guesses(tree, name, interface)), [])
                if guessed or declared:
                    self.shapes[name] = Shape(declared + guessed[:50], is_seen=False)
        ranked = [list(enumerate(choices)) for choices in unknown.values()]
        orders = sorted(islice(product(*ranked), 500), key=lambda choice: sum(rank for rank, _ in choice))
        # Types to try for the parameters of which nothing is known. The first for which Python returns is kept.
        self.guesses: list[Mapping[str, Shape]] = [
            {name: Shape(samples, is_seen=False) for name, (_, samples) in zip(unknown, choice, strict=True)}
            for choice in orders[:MAX_GUESSES]
        ]
        self.is_settled = not unknown

    def settle(self, guess: int) -> None:
        self.shapes = {**self.guesses[guess], **self.shapes}
        self.is_settled = True

    def learn(self, given: Mapping[str, Value]) -> None:
        """From a call that SOURCE's own code made, which says more than any guess."""
        for parameter in (each for each in self.function.parameters if each.name in given):
            with suppress(NotPortableError):
                value, name = portable(given[parameter.name]), parameter.name
                self.learned.setdefault(name, []).append(value)
                self.shapes[name] = Shape(self.learned[name] + self.declared.get(name, []), is_seen=False)
        self.is_settled |= all(each.name in self.shapes for each in self.function.parameters if each.is_required)

    def is_chosen(self, guess: int) -> bool:
        return self.guesses[guess].items() <= self.shapes.items()

    def shape(self, slot: Slot) -> Shape | None:
        return self.shapes.get(parameter_name(self.function, slot))

    def new_step(self, on: Value, mutator: Mutator, guess: int = 0) -> ScenarioStep:
        function = self.function
        if self.steps:
            step = replacing_in_step(mutator.pick(self.steps), lambda value: ["object", value[1], None])
            return step._replace(on=on) if function.on is None else step
        shapes = self.shapes if self.is_settled else {**self.guesses[guess], **self.shapes}
        make = mutator.fresh if self.is_settled else lambda shape: mutator.pick(shape.samples)
        args, keywords = list[Value](), dict[str, Value]()
        for parameter in function.parameters:
            if parameter.kind == "var_positional" and parameter.name in shapes and len(args) == self.positional:
                args += [make(shapes[parameter.name]) for _ in range(mutator.below(3))]
            elif parameter.is_required and parameter.is_positional:
                args.append(make(shapes[parameter.name]))
            elif parameter.is_required:
                keywords[parameter.name] = make(shapes[parameter.name])
        return ScenarioStep(function.key, function.op, on, function.name, args, keywords)

    @property
    def positional(self) -> int:
        return sum(each.is_positional for each in self.function.parameters)

    def changed(self, step: ScenarioStep, mutator: Mutator) -> ScenarioStep:
        slots, way = step.slots(), mutator.below(20)
        if way < 3 or not slots:
            taken = {parameter_name(self.function, slot) for slot in slots}
            by_place = {each.name for each in self.function.parameters if each.kind in _BY_PLACE}
            if free := [name for name in self.shapes if name not in taken | by_place and name.isidentifier()]:
                return step.giving(name := mutator.pick(free), mutator.fresh(self.shapes[name]))
            if not slots:
                return step
        if way == 3 and step.keywords and self.function.parameters:
            name = mutator.pick(list(step.keywords))
            if not any(each.name == name and each.is_required for each in self.function.parameters):
                return step._replace(keywords={key: value for key, value in step.keywords.items() if key != name})
        slot = mutator.pick(slots)
        value, name = step.given(slot), parameter_name(self.function, slot)
        shape = self.shapes.get(name) or Shape([value])
        if way == 4 and self.others.get(name) and mutator.distance:
            return step.giving(slot, mutator.pick(self.others[name]))
        if way == 5 and _kind(other := step.given(mutator.pick(slots))) == _kind(value):
            return step.giving(slot, other)
        if way == 6:
            for each in slots:
                step = step.giving(each, mutator.fresh(self.shape(each) or Shape([step.given(each)])))
            return step
        return step.giving(slot, mutator.fresh(shape) if way < 10 else mutator.changed(value, shape))

    def setting(self, step: ScenarioStep, name: str, mutator: Mutator) -> ScenarioStep:
        """With another value for the parameter, which is often one of the mutator's constants."""
        shape, constants = self.shapes[name], mutator.constants
        slot = next((slot for slot in step.slots() if parameter_name(self.function, slot) == name), name)
        kinds = set(map(type, [*shape.samples, *self.others.get(name, ())]))
        fitting = [each for each in (*constants.words, *constants.numbers) if type(each) in kinds]
        by_place = any(each.name == name and each.kind in _BY_PLACE for each in self.function.parameters)
        if slot == name and (by_place or not name.isidentifier()):
            return step
        return step.giving(slot, mutator.pick(fitting) if fitting and mutator.random() < 0.5 else mutator.fresh(shape))

    def conformed(self, step: ScenarioStep, distance: Distance) -> ScenarioStep:
        for _ in range(
            2 if self.relations else 1
        ):  # Making two lists as long as each other may spoil the order of one.
            for slot in step.slots():
                if type(value := step.given(slot)) in (list, str) and (shape := self.shape(slot)):
                    step = step.giving(slot, shape.conformed(value, distance))
            for relation in self.relations:
                step = relation.applied(step) if distance <= relation.until else step
        return step

    def distance(self, step: ScenarioStep) -> Distance:
        found = [shape.distance(step.given(slot)) for slot in step.slots() if (shape := self.shape(slot))]
        found += [
            Distance(min(each.until + 1, Distance.EXTREME)) for each in self.relations if each.applied(step) != step
        ]
        return max(found, default=Distance.USUAL)


def _declared(parameter: Parameter, tree: ast.AST | None, interface: Interface) -> list[Value]:
    if parameter.kind == "var_keyword":
        return []
    found = hints.annotated(parameter.annotation, interface) if parameter.annotation else []
    with suppress(NotPortableError):
        found = [*found, *(portable(value) for value in parameter.defaults or ())]
    return found + (hints.tested_for(tree, parameter.name, interface) if tree else [])
