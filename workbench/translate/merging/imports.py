"""The names that a merged port imports and exports."""

import re
from dataclasses import replace
from pathlib import Path

from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import SourceFile
from workbench.translate.merging.units import EXPORTS, Unit, parse, placed

WIDTH = 120
_LISTED = re.compile(r"((?:import|export)\s*)\{([^{}/]*)\}(.*)", re.DOTALL)
_NAMES = ("identifier", "shorthand_property_identifier", "type_identifier")


def listed(unit: Unit | None) -> list[str] | None:
    """What stands in the braces of a plain import or export."""
    found = _LISTED.fullmatch(unit.code) if unit else None
    return [" ".join(item.split()) for item in found[2].split(",") if item.strip()] if found else None


def with_listed(unit: Unit, items: list[str]) -> Unit:
    found = _LISTED.fullmatch(unit.code)
    if not found or items == listed(unit):
        return unit
    code = f"{found[1]}{{ {', '.join(items)} }}{found[3]}"
    if len(code) > WIDTH:
        code = "\n".join([f"{found[1]}{{", *(f"  {item}," for item in items), f"}}{found[3]}"])
    return replace(unit, code=code)


def names_in(path: Path, code: str) -> set[str]:
    return {text_of(node) for node in walk(parse(SourceFile(path, code))) if node.type in _NAMES}


def bound_twice(file: Unit) -> str | None:
    """A name that the file both imports and defines, or imports twice."""
    imported = [name for unit in file.members or () if unit.is_import for name in _bound(unit)]
    defined = {unit.name for unit in file.members or ()}
    return next((name for name in imported if name in defined or imported.count(name) > 1), None)


def with_needed_imports(path: Path, file: Unit, *others: Unit) -> Unit:
    """Imports what the file uses and one of the other versions imports."""
    members = list(file.members or ())
    used = names_in(path, "".join(member.text for member in members if not member.is_import))
    bound = {member.name for member in members}.union(*(_bound(member) for member in members if member.is_import))
    for other in others:
        for unit in (unit for unit in other.members or () if unit.is_import):
            if not (missing := _bound(unit) & used - bound):
                continue
            bound |= missing
            items = [item for item in listed(unit) or () if item.split()[-1] in missing]
            at = next((at for at, member in enumerate(members) if member.key == unit.key), None)
            if at is None or (present := listed(members[at])) is None:
                members = placed(members, with_listed(unit, items), other.members or ())
            else:
                members[at] = with_listed(members[at], sorted([*present, *items]))
    return replace(file, members=tuple(members))


def with_export_of(file: Unit, source: Unit, name: str) -> Unit:
    """Where `source` exports the name in a list at its end."""
    theirs = next((unit for unit in source.members or () if unit.key == EXPORTS), None)
    wanted = [item for item in listed(theirs) or () if name in item.split()]
    members = list(file.members or ())
    at = next((at for at, member in enumerate(members) if member.key == EXPORTS), None)
    if theirs and wanted and at is None:
        members.append(with_listed(theirs, wanted))
    elif at is not None and (present := listed(members[at])) is not None:
        members[at] = with_listed(members[at], list(dict.fromkeys([*present, *wanted])))
    return replace(file, members=tuple(members))


def _bound(unit: Unit) -> set[str]:
    names = (node for node in walk(parse(SourceFile(Path("import.mts"), unit.code))) if node.type == "identifier")
    return {text_of(node) for node in names if not (node.next_sibling and node.next_sibling.type == "as")}
