"""A three-way merge of a port's file, function by function. Where the two sides collide, the user's stands."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.translate.merging.imports import listed, with_listed
from workbench.translate.merging.lines import merge_lines
from workbench.translate.merging.units import Name, Unit, aligned, placed
from workbench.translate.stubs import without_line_numbers

Outcome = Literal["added", "updated", "merged", "removed", "conflict", "kept"]
Resolution = Literal["keep", "replace"]
TOP_LEVEL = "<module>"


@dataclass(frozen=True)
class Step:
    """What became of one function, class or other statement."""

    name: str
    outcome: Outcome
    mine: str
    theirs: str


def _same(first: Unit | None, second: Unit | None) -> bool:
    return (first and _trimmed(first.text)) == (second and _trimmed(second.text))


def _trimmed(text: str) -> str:
    """Space at the end of a line is no edit, unless it may be in a template."""
    return text.strip() if "`" in text else "\n".join(line.rstrip(" \t") for line in text.strip().split("\n"))


class Merger:
    """`base` is the translation that `mine` was edited from, and `theirs` is the new one."""

    def __init__(self, resolve: Callable[[str], Resolution | None]) -> None:
        self.resolve = resolve
        self.steps: list[Step] = []
        self._conflicts = Counter[str]()

    def file(self, base: Unit, mine: Unit, theirs: Unit) -> tuple[Unit, Unit]:
        """The merged file, and its base for next time. That is `theirs`, but for the conflicts, which so stay open."""
        merged, next_base = self._members(base, mine, theirs, ())
        tail = merge_lines(base.tail, mine.tail, theirs.tail)
        return (
            replace(mine, members=merged, tail=mine.tail if tail is None else tail),
            replace(theirs, members=next_base),
        )

    def _members(self, base: Unit, mine: Unit, theirs: Unit, outer: Name) -> tuple[tuple[Unit, ...], tuple[Unit, ...]]:
        mine, theirs = (replace(side, members=tuple(aligned(side, base))) for side in (mine, theirs))
        sides = [{unit.key: unit for unit in side.members or ()} for side in (base, mine, theirs)]
        keys = dict.fromkeys([*sides[2], *sides[1], *sides[0]])
        results = {key: self._unit(sides[0].get(key), sides[1].get(key), sides[2].get(key), outer) for key in keys}
        merged = _ordered({key: pair[0] for key, pair in results.items()}, mine.members or (), theirs.members or ())
        # Statements run in order, so a new order is taken unless the user has one of their own.
        common = [[key for key in side if all(key in other for other in sides)] for side in sides]
        if common[0] == common[1] != common[2]:
            merged = _ordered({key: pair[0] for key, pair in results.items()}, theirs.members or (), mine.members or ())
        next_base = _ordered({key: pair[1] for key, pair in results.items()}, theirs.members or (), base.members or ())
        return merged, next_base

    def _unit(
        self, base: Unit | None, mine: Unit | None, theirs: Unit | None, outer: Name
    ) -> tuple[Unit | None, Unit | None]:
        if _same(mine, theirs) or _same(base, theirs):
            return mine, theirs
        some = mine or theirs
        assert some
        name = (*outer, some.name or some.about) if some.name or some.about else outer
        if base and mine and theirs and (inside := self._class(base, mine, theirs, name)):
            return inside
        if _same(base, mine):
            if some.name or not (some.is_import or some.about or listed(some)):
                self._note(name, "updated" if mine and theirs else "added" if theirs else "removed", mine, theirs)
            return theirs, theirs
        if base and theirs and without_line_numbers(base.text) == without_line_numbers(theirs.text):
            return mine, theirs
        if (names := _merge_names(base, mine, theirs)) or some.is_import:
            return names or mine, theirs  # What the code still needs of an import that the user dropped is added later.
        if base and mine and theirs and (body := merge_lines(base.body, mine.body, theirs.body)) is not None:
            merged = Unit(mine.key, mine.name, _lead(base, mine, theirs), body)
            self._note(name, "merged", mine, merged)
            return merged, theirs
        label = ".".join(name) or TOP_LEVEL
        self._conflicts[label] += 1  # Each has a name of its own, by which it is settled.
        name = (label if self._conflicts[label] == 1 else f"{label}#{self._conflicts[label]}",)
        resolution = self.resolve(name[0])
        if resolution == "replace":
            self._note(name, "updated" if theirs else "removed", mine, theirs)
            return theirs, theirs
        self._note(name, "kept" if resolution else "conflict", mine, theirs)
        return mine, theirs if resolution else base

    def _class(self, base: Unit, mine: Unit, theirs: Unit, name: Name) -> tuple[Unit, Unit] | None:
        """None unless all three are classes, written in the same way."""
        if any(side.members is None for side in (base, mine, theirs)):
            return None
        head, tail = merge_lines(base.code, mine.code, theirs.code), merge_lines(base.tail, mine.tail, theirs.tail)
        if head is None or tail is None or ("defineClass" in base.code) != ("defineClass" in theirs.code):
            return None
        merged, next_base = self._members(base, mine, theirs, name)
        lead = _lead(base, mine, theirs)
        return replace(mine, lead=lead, code=head, members=merged, tail=tail), replace(theirs, members=next_base)

    def _note(self, name: Name, outcome: Outcome, mine: Unit | None, theirs: Unit | None) -> None:
        old, new = (unit.text.strip("\n") if unit else "" for unit in (mine, theirs))
        self.steps.append(Step(".".join(name) or TOP_LEVEL, outcome, old, new))


def _lead(base: Unit, mine: Unit, theirs: Unit) -> str:
    """Comments are not worth a conflict, so the user's stand."""
    lead = merge_lines(base.lead, mine.lead, theirs.lead)
    return mine.lead if lead is None else lead


def _merge_names(base: Unit | None, mine: Unit | None, theirs: Unit | None) -> Unit | None:
    """Of a list of imports or exports."""
    old, ours, new = listed(base) or [], listed(mine), listed(theirs)
    if mine is None or ours is None or new is None:
        return None
    items = [item for item in new if item in ours or item not in old] + [x for x in ours if x not in (*old, *new)]
    return with_listed(mine, items)


def _ordered(units: dict[str, Unit | None], first: Sequence[Unit], second: Sequence[Unit]) -> tuple[Unit, ...]:
    """In the order of `first`, with the rest where `second` has them."""
    members = [unit for each in first if (unit := units[each.key])]
    known = {each.key for each in first}
    for each in second:
        if each.key not in known and (unit := units[each.key]):
            members = placed(members, unit, second)
    return tuple(
        replace(unit, lead=f"\n{unit.lead}") if at and not unit.lead[:1].isspace() else unit
        for at, unit in enumerate(members)
    )
