"""What polishing replaced, kept beside the port so that each function can be put back by itself."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench.errors import InputError
from workbench.polish.functions import function_named
from workbench.polish.helper_import import HelperImport, helper_import, restored
from workbench.polish.job import Rewrite
from workbench.syntax.files import SourceFile, write_text

FORMAT = 1


@dataclass(frozen=True)
class PolishEntry:
    function: str
    before: str  # Its body.
    after: str
    helpers: HelperImport | None


def _path(port: Path) -> Path:
    return port.with_name(f".{port.name}.polish.json")


def read_journal(port: Path) -> list[PolishEntry]:
    """The oldest comes first."""
    try:
        stored = json.loads(_path(port).read_bytes().decode("utf-8-sig"))
        if stored["format"] > FORMAT:
            raise InputError(f"{_path(port)} is from a later workbench. Upgrade, or delete it.")
        return list(map(_entry, stored["rewrites"]))
    except FileNotFoundError, NotADirectoryError:
        return []
    except OSError, ValueError, KeyError, TypeError:
        raise InputError(
            f"{_path(port)} cannot be read. Delete it; backups and the history still undo a polish."
        ) from None


def _entry(stored: dict[str, object]) -> PolishEntry:
    match stored:
        case {"function": str(name), "before": str(before), "after": str(after), "helpers": helpers}:
            match helpers:
                case {"text": str(text), "line": int(line)}:
                    return PolishEntry(name, before, after, HelperImport(text, line))
                case None:
                    return PolishEntry(name, before, after, None)
    raise ValueError("not a rewrite")


def write_journal(port: Path, entries: Sequence[PolishEntry]) -> None:
    text = json.dumps({"format": FORMAT, "rewrites": list(map(asdict, entries))}, indent=1)
    write_text(_path(port), text + "\n", keep=False)


def note(rewrite: Rewrite) -> None:
    old, new = (next(x for x in files if str(x.path) == rewrite.file) for files in (rewrite.before, rewrite.after))
    before, after = (function_named(file, rewrite.function) for file in (old, new))
    assert before and after
    entry = PolishEntry(rewrite.function, before.body, after.body, helper_import(old.text))
    write_journal(old.path, [*read_journal(old.path), entry])


def undone(file: SourceFile, only: Collection[str]) -> tuple[SourceFile, list[str], list[PolishEntry]]:
    """The file with the old bodies, their functions' names, and the entries that remain.

    A function that has been edited since it was polished is left as it is.
    """
    names, remaining = list[str](), list[PolishEntry]()
    for entry in reversed(read_journal(file.path)):
        function = function_named(file, entry.function) if not only or entry.function in only else None
        if function is None or function.body != entry.after:
            remaining.insert(0, entry)
            continue
        text = function.text_with(entry.before)
        file = SourceFile(file.path, restored(text, entry.helpers) if entry.helpers else text)
        names.insert(0, entry.function)
    return file, list(dict.fromkeys(names)), remaining
