"""Bringing one module's port in step with a new translation."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from workbench.errors import InputError
from workbench.syntax.program import HELPER_MODULE
from workbench.syntax.words import plain_name
from workbench.translate.compiler.printing.words import camel
from workbench.translate.merging.imports import bound_twice, names_in, with_export_of, with_needed_imports
from workbench.translate.merging.merge import Merger, Resolution, Step
from workbench.translate.merging.units import Name, Unit, grafted, units_of

Resolver = Callable[[str], Resolution | None]
_NOTHING = Unit("", "", "", "", ())


@dataclass(frozen=True)
class MergedModule:
    text: str
    baseline: str | None  # None for a port that the built-in translator did not write.
    steps: tuple[Step, ...]


def _read(path: Path, text: str) -> Unit:
    if (units := units_of(path, text)) is None:
        raise InputError(f"{path} has a syntax error, so nothing can be merged into it. Correct the error first.")
    return units


def merge_module(
    path: Path, base: str, mine: str, theirs: str, resolve: Resolver, only: Collection[Name] = ()
) -> MergedModule:
    """With `only`, just those functions are translated again, whether or not their Python has changed."""
    if not only and base == theirs:
        return MergedModule(mine, theirs, ())
    old, ours, whole = units_of(path, base) or _NOTHING, _read(path, mine), _read(path, theirs)
    new, names = whole, [_spelled(whole, name) for name in only]
    if only:
        new = with_needed_imports(path, _with_functions(path, old, whole, names), whole)
        # Without a base, a function that differs from its translation is a conflict, and one that is gone is added.
        for name in [name for name in names if _texts(old, name) == _texts(new, name)]:
            old = _without(old, name)
    merger = Merger(resolve)
    merged, next_base = merger.file(old, ours, new)
    if only and (conflicts := [step for step in merger.steps if step.outcome == "conflict"]):
        return MergedModule(mine, base, tuple(conflicts))
    text = theirs if base == mine and not only else _finished(path, merged, ours, new)
    return MergedModule(text, theirs if text == theirs else next_base.text, tuple(merger.steps))


def merge_by_hand(
    path: Path, mine: str, theirs: str, resolve: Resolver, new: Collection[Name], changed: Collection[Name]
) -> MergedModule:
    """For a port with no base. It gains the `new` functions, and each that has `changed` is a conflict."""
    if not new and not changed:
        return MergedModule(mine, None, ())
    translated = _read(path, theirs)
    base = ours = _respelled(_read(path, mine), translated)
    new, changed = ([_spelled(translated, name) for name in names] for names in (new, changed))
    # A port without the helpers has values of its own kinds, which a function that uses them would not fit.
    added = [
        name
        for name in new
        if not ours.find(name) and (HELPER_MODULE in mine or not _needs_helpers(path, ours, translated, name))
    ]
    present = [name for name in changed if ours.find(name) and translated.find(name)]
    for name in present:
        base = _without(base, name)
    merger = Merger(resolve)
    merged, _ = merger.file(base, ours, _with_functions(path, ours, translated, [*added, *present]))
    steps = merger.steps
    # What the port has inlined, or has at its top level, can be anywhere in it.
    for label in (".".join(name) for name in changed if name not in (*added, *present)):
        if (resolution := resolve(label)) == "replace":
            return MergedModule(theirs, None, (Step(label, "updated", mine, theirs),))
        steps.append(Step(label, "kept" if resolution else "conflict", mine, theirs))
    return MergedModule(_finished(path, merged, ours, translated), None, tuple(steps))


def _finished(path: Path, merged: Unit, ours: Unit, theirs: Unit) -> str:
    file = with_needed_imports(path, merged, theirs, ours)
    if (name := bound_twice(file)) and not bound_twice(ours):
        raise InputError(
            f"{path} has a `{name}` of its own, and the new translation brings another. Rename yours first."
        )
    return file.text


def _plain(name: str) -> str:
    return "init" if name == "constructor" else plain_name(name)


def _spelled(file: Unit, name: Name) -> Name:
    """A Python name as the translation spells it."""
    names = [unit.name for unit in file.members or () if unit.name]
    alike = (each for each in names if _plain(each) == _plain(name[0]))
    first = next(chain((each for each in (name[0], camel(name[0])) if each in names), alike), name[0])
    return (first, *_spelled(next(iter(file.named(first)), _NOTHING), name[1:])) if name[1:] else (first,)


def _respelled(file: Unit, translated: Unit) -> Unit:
    """A port by hand may spell a function's name otherwise. It is then known by the translation's."""
    ours = {unit.name for unit in file.members or ()}
    spare = {_plain(unit.name): unit.name for unit in translated.members or () if unit.name not in ours}
    members = []
    for unit in file.members or ():
        if unit.name and not translated.named(unit.name) and (name := spare.get(_plain(unit.name))):
            unit = replace(unit, name=name, key=unit.key.removesuffix(unit.name) + name)
        inner = translated.named(unit.name)[:1] if unit.members is not None else []
        members.append(_respelled(unit, inner[0]) if inner else unit)
    return replace(file, members=tuple(members))


def _with_functions(path: Path, file: Unit, theirs: Unit, names: Sequence[Name]) -> Unit:
    """With what they use of the translation's top level and the file lacks."""
    before, waiting = file, list(names)
    for name in waiting:
        file = with_export_of(grafted(file, theirs, name), theirs, name[0])
        used = names_in(path, "".join(unit.text for unit in file.named(name[0])))
        waiting += [(x,) for x in sorted(used) if theirs.named(x) and not file.named(x) and (x,) not in waiting]
    # A class of the user's own stays without the statement that describes the translator's.
    known, own = (
        {unit.key for unit in before.members or ()},
        {name[0] for name in names if name[1:] and before.named(name[0])},
    )
    members = (unit for unit in file.members or () if unit.about not in own or unit.key in known)
    return replace(file, members=tuple(members))


def _needs_helpers(path: Path, ours: Unit, translated: Unit, name: Name) -> bool:
    return HELPER_MODULE in with_needed_imports(path, _with_functions(path, ours, translated, [name]), translated).text


def _texts(file: Unit, name: Name) -> list[str]:
    return [unit.text.strip() for unit in file.find(name)]


def _without(file: Unit, name: Name) -> Unit:
    found = file.named(name[0])
    kept = (unit for unit in file.members or () if name[1:] or unit not in found)
    return replace(file, members=tuple(_without(unit, name[1:]) if unit in found else unit for unit in kept))
