"""Seeded Python programs that print what they compute, to be run in CPython and as ports.

To see one: cd tests; python -m translate.generator SEED
"""

import random
import re
import sys
from collections.abc import Iterator
from textwrap import indent

from translate.grammar import CHANGES, FORMS, LITERALS, UNIONS

# A variable of the kind "number" or "any" changes its type as the program runs.
VARIABLE_KINDS = ("int", "int", "int", "float", "bool", "str", "list", "tuple", "dict", "set", "number", "any")
# Fewer operations, on values at the edges of the ranges that the translator reasons about.
EDGE_KINDS = ("whole", "whole", "whole", "flag", "mixed", "row")

# What keeps a value small when a loop feeds it back into itself.
BOUNDS = {
    "int": ("{} % 1_000_003", "{} % 1_000_000_007", "{} % 2**64", "{} & 0xFFFFFFFF"),
    "str": ("{}[:20]",),
    "list": ("{}[:8]",),
    "tuple": ("{}[:8]",),
    "whole": ("{} % 1_000_003", "{} % 2**53", "{} // 2**40"),
    "float": ("{}",),
    "flag": ("{}",),
    "bool": ("{}",),
}


def _options(listed: str) -> list[str]:
    return re.split(r" ; |\n\s*", listed.strip())


class Generator:
    def __init__(self, seed: int, kinds: tuple[str, ...] = VARIABLE_KINDS) -> None:
        self.kinds = kinds
        self.chance = random.Random(seed)
        self.variables: list[tuple[str, str]] = []  # Names and kinds.
        self.fixed: set[str] = set()  # Variables that are only read.

    def expression(self, kind: str, depth: int = 2) -> str:
        named = [name for name, own in self.variables if own == kind]
        if named and self.chance.random() < (0.75 if depth <= 0 else 0.3):
            return self.chance.choice(named)
        if kind in UNIONS:
            return self.filled(self.chance.choice(UNIONS[kind]), depth)
        if kind in LITERALS and (depth <= 0 or kind not in FORMS):
            return LITERALS[kind](self.chance)
        forms = _options(FORMS[kind])
        form = forms[0] if depth <= 0 else self.chance.choice(forms)
        # Before Python 3.12 an f-string cannot hold every expression.
        return self.filled(form, 0 if form.startswith(('f"', "f'")) else depth - self.chance.choice([1, 1, 2]))

    def filled(self, form: str, depth: int) -> str:
        return re.sub(r"<([a-z]+)>", lambda hole: self.expression(hole[1], depth), form)

    def assignment(self, in_loop: bool) -> str:
        names = [(name, kind) for name, kind in self.variables if name not in self.fixed]
        name, kind = self.chance.choice(names)
        if kind in CHANGES and self.chance.random() < 0.6:
            return self.filled(self.chance.choice(_options(CHANGES[kind])), 0 if in_loop else 1).replace("@", name)
        if not in_loop:
            return f"{name} = {self.expression(kind)}"
        if kind in BOUNDS:
            return f"{name} = {self.chance.choice(BOUNDS[kind]).format(self.expression(kind))}"
        return f"{name} = {self.expression(kind, 0)}"

    def block(self, depth: int, in_loop: bool) -> str:
        return indent("\n".join(self.statement(depth, in_loop) for _ in range(self.chance.randint(1, 3))), "    ")

    def loop(self, depth: int) -> str:
        name = f"i{depth}"
        heads = [
            f"for {name} in range(<small>):",
            f"for {name} in range(<small>, <small>, <small>):",
            f"for {name} in <list>[:5]:",
            f"for _, {name} in enumerate(<tuple>[:4]):",
            f"{name} = <count>\nwhile {name} > 0:\n    {name} -= 1",
        ]
        head = self.filled(self.chance.choice(heads), 1)
        self.variables.append((name, "int"))
        self.fixed.add(name)
        body = self.block(depth - 1, in_loop=True)
        self.variables.pop()
        ending = self.chance.choice(["", "", f"\nelse:\n    print('{name} ran out')"])
        return f"{head}\n{body}{ending}"

    def closure(self, in_loop: bool) -> str:
        """A variable that changes in the middle of a statement."""
        name, kind = self.chance.choice([each for each in self.variables if each[0] not in self.fixed])
        value = self.expression(kind, 0 if in_loop else 1)
        if " for " not in value and self.chance.random() < 0.5:
            return f"print(ascii([{name}, ({name} := {value}), {name}]))"
        inner = f"def change():\n    nonlocal {name}\n    {name} = {value}\n    return {name}"
        return f"{inner}\nprint(ascii([{name}, change(), {name}]))"

    def statement(self, depth: int, in_loop: bool) -> str:
        shapes = ["assign"] * 4 + ["print"] + (["jump"] if in_loop else [])
        match self.chance.choice([*shapes, "if", "if", "loop", "loop", "try", "closure"] if depth > 0 else shapes):
            case "if":
                test = self.expression(self.chance.choice(["bool", *self.kinds]), 1)
                return f"if {test}:\n{self.block(depth - 1, in_loop)}\nelse:\n{self.block(depth - 1, in_loop)}"
            case "loop":
                return self.loop(depth)
            case "try":
                ending = self.chance.choice(["else", "finally"])
                return f"{guarded(self.block(depth - 1, in_loop))}\n{ending}:\n{self.block(0, in_loop)}"
            case "closure":
                return self.closure(in_loop)
            case "jump":
                return f"if {self.expression(self.chance.choice(self.kinds), 1)}:\n    {self.chance.choice(['break', 'continue'])}"
            case "print":
                return f"print(ascii({self.expression(self.chance.choice(self.kinds))}))"
        return self.assignment(in_loop)

    def function(self, name: str) -> Iterator[str]:
        """A function, and calls of it."""
        self.variables, self.fixed = [], set()
        kinds = [self.chance.choice(self.kinds) for _ in range(self.chance.randint(3, 6))]
        names = [f"{kind}{number}" for number, kind in enumerate(kinds)]
        count = self.chance.randint(0, 2)
        calls = [", ".join(self.expression(kind, 0) for kind in kinds[:count]) for _ in range(1 + count)]
        starts = [f"{own} = {self.expression(kind, 0)}" for own, kind in zip(names[count:], kinds[count:], strict=True)]
        self.variables = list(zip(names, kinds, strict=True))
        steps = [guarded(indent(self.statement(2, in_loop=False), "    ")) for _ in range(self.chance.randint(3, 6))]
        body = indent("\n".join([*starts, *steps, f"return {', '.join(names)}"]), "    ")
        yield f"def {name}({', '.join(names[:count])}):\n{body}\n"
        yield from (guarded(f"    print('{name}', ascii({name}({arguments})))") for arguments in calls)


def guarded(body: str) -> str:
    return f"try:\n{body}\nexcept Exception as error:\n    print(type(error).__name__)"


def expressions_program(seed: int, count: int) -> str:
    """Operations on literals, one to a statement."""
    generator = Generator(seed)
    return "\n".join(guarded(f"    print({n}, ascii({generator.expression('value')}))") for n in range(count)) + "\n"


def functions_program(seed: int, count: int, kinds: tuple[str, ...] = VARIABLE_KINDS) -> str:
    """Variables that change in branches and loops, about which the translator tries to prove things."""
    generator = Generator(seed, kinds)
    return "\n".join(text for number in range(count) for text in generator.function(f"case{number}")) + "\n"


if __name__ == "__main__":
    print(functions_program(int(sys.argv[1]), 5))
