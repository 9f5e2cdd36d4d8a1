"""The bundled examples, which open as copies."""

import shutil
import tomllib
from dataclasses import dataclass
from itertools import count

from workbench.errors import InputError
from workbench.paths import RESOURCES, user_home
from workbench.project.location import Location
from workbench.project.project import Project


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    about: str


def examples() -> list[Example]:
    listed = tomllib.loads((RESOURCES / "examples" / "examples.toml").read_text(encoding="utf-8"))
    return [Example(name, **fields) for name, fields in listed.items()]


def copy_example(name: str) -> Location:
    """A new copy each time, so that work on an earlier one stays."""
    folders = (user_home() / "examples" / (name + (f"-{number}" if number > 1 else "")) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    original = RESOURCES / "examples" / name
    try:
        for file in (file for file in original.rglob("*.*") if file.suffix in (".py", ".mjs")):
            copy = folder / file.relative_to(original)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)  # Without the modes, which in an installation are read-only.
    except OSError as error:
        raise InputError(f"Cannot copy the example to {folder}: {error.strerror}. Make room there.") from error
    with Project.create(folder) as project:
        return Location(project.root)
