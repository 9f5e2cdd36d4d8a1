"""What a model has translated of one module, kept beside its port so that no finished segment is asked for twice."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from workbench.errors import InputError
from workbench.syntax.files import write_text
from workbench.translate.model.assembly import Part

FORMAT = 1


@dataclass(frozen=True)
class SegmentEntry:
    fingerprint: str  # Of the Python.
    model: str
    code: str
    imports: tuple[str, ...] = ()
    prompt: str = ""
    attempts: int = 0
    problem: str = ""  # Why `code` only stands in for a translation.


@dataclass
class Journal:
    target: Path
    entries: dict[str, SegmentEntry] = field(default_factory=dict)
    written: list[Part] | None = None  # What the port was made of when it was last written.
    finished: bool = False

    @classmethod
    def read(cls, target: Path) -> Self:
        """One that is damaged counts as empty, since all that it saves is time, and the port gets a backup."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            stored = json.loads(journal_file(target).read_bytes())
            if stored["format"] > FORMAT:
                raise InputError(f"{journal_file(target)} is from a later workbench. Upgrade, or give --again.")
            entries = {key: _entry(fields) for key, fields in stored["entries"].items()}
            written = None if stored["written"] is None else list(map(_part, stored["written"]))
            return cls(target, entries, written, bool(stored["finished"]))
        return cls(target)

    def save(self) -> None:
        entries = {key: asdict(entry) for key, entry in self.entries.items()}
        written = None if self.written is None else list(map(asdict, self.written))
        stored = {"format": FORMAT, "finished": self.finished, "entries": entries, "written": written}
        write_text(journal_file(self.target), json.dumps(stored), keep=False)


def _entry(fields: dict[str, Any]) -> SegmentEntry:
    texts = (str(fields[name]) for name in ("fingerprint", "model", "code"))
    imports = tuple(map(str, fields["imports"]))
    return SegmentEntry(
        next(texts),
        next(texts),
        next(texts),
        imports,
        str(fields["prompt"]),
        int(fields["attempts"]),
        str(fields["problem"]),
    )


def _part(fields: dict[str, Any]) -> Part:
    return Part(str(fields["key"]), str(fields["code"]), tuple(map(_part, fields["members"])))


def journal_file(target: Path) -> Path:
    return target.with_name(f".{target.name}.segments.json")


def forget(target: Path) -> None:
    """For when something else writes the port, whose text must not be taken for the user's edits of the model's."""
    with suppress(OSError):
        journal_file(target).unlink()
