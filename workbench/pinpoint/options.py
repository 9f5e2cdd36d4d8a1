"""What the user can tell a check."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from workbench.execution.options import RunOptions


@dataclass(frozen=True)
class LineRange:
    first: int
    last: int
    file: Path | None = None  # Any of the port's files, if not given.

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"(?:(.+):)?(\d{1,9})(?:-(\d{1,9}))?", text)
        if not found or int(found[3] or found[2]) < int(found[2]):
            raise ValueError(f"{text!r} is not of the form 12, 12-20 or port.js:12-20.")
        return cls(int(found[2]), int(found[3] or found[2]), Path(found[1]) if found[1] else None)

    def holds(self, file: Path, line: int) -> bool:
        named = self.file is None or file.absolute().parts[-len(self.file.parts) :] == self.file.parts
        return named and self.first <= line <= self.last


@dataclass(frozen=True)
class Options:
    """Ignoring changes where findings point, and never the verdict. Accepting changes the verdict."""

    run: RunOptions = field(default_factory=RunOptions)
    ignored_variables: tuple[str, ...] = ()
    ignored_lines: tuple[LineRange, ...] = ()
    accepted: tuple[str, ...] = ()  # A function's name, a call as a report shows it, or a test; `*` matches any text.
    plain: bool = False  # TransMap's Algorithm 1 without our changes.
    explores: bool = True  # Whether `translate` and `repair` try generated inputs on a port that passes.
    detailed: bool = False  # Whether the report keeps every call, and the steps that lead to each finding.
    acceptance_reasons: Mapping[str, str] = field(default_factory=dict)  # By pattern of `accepted`.
    data_patterns: tuple[str, ...] = ()  # Absolute globs for the data files that are to ship with the port.
