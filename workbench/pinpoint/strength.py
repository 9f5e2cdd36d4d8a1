"""How strong a proof is: what the tests and exploring reached on each side."""

from dataclasses import dataclass

from workbench.phrases import counted


@dataclass(frozen=True)
class Counts:
    total: int
    tests: int
    exploring: int  # Those that the tests did not reach.

    @property
    def unreached(self) -> int:
        return self.total - self.tests - self.exploring


@dataclass(frozen=True)
class Branch:
    """One outcome of a condition, or of a part of one that `and` or `or` joins."""

    file: str
    line: int
    outcome: bool


@dataclass(frozen=True)
class Reached:
    lines: Counts
    branches: Counts
    unreached_branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Unexplored:
    function: str
    reason: str


@dataclass(frozen=True)
class Strength:
    test_calls: int  # Compared.
    generated_calls: int  # Compared.
    dropped: int  # Inputs on which Python took too long or gave no one answer.
    seed: int
    source: Reached
    target: Reached
    unexplored: tuple[Unexplored, ...]

    def sentences(self) -> list[str]:
        said = [f"Compared {counted(self.test_calls, 'call')} of the tests and {self.generated_calls:,} generated."]
        for language, side in (("Python", self.source), ("JavaScript", self.target)):
            lines, branches = side.lines, side.branches
            said.append(
                f"{language}: the tests reach {lines.tests:,} of {counted(lines.total, 'line')} and "
                f"{branches.tests:,} of {counted(branches.total, 'branch')}; exploring adds {lines.exploring:,} and "
                f"{branches.exploring:,}; nothing reaches {lines.unreached:,} and {branches.unreached:,}."
            )
        return said
