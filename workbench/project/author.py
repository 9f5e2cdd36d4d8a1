"""Who made a revision of a file."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Author:
    kind: Literal["user", "model", "translator", "repair", "workbench"] = "user"
    model: str | None = None
    prompt: str | None = None
    note: str | None = None
