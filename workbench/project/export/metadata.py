"""What the Python's own packaging says of it, in npm's fields."""

import os
import re
import tomllib
from collections.abc import Sequence
from configparser import ConfigParser
from configparser import Error as ConfigError
from dataclasses import dataclass, field
from email import message_from_string
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.syntax.files import SourceFile

MAX_LEVELS = 3  # From SOURCE up to the folder of its distribution, as past `src/`.
_DESCRIBING = ("PKG-INFO", "pyproject.toml", "setup.cfg", "setup.py")
_LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying|notice)([.-][\w.-]+)?")
_SPDX = re.compile(r"\(?[\w.+-]+( (AND|OR|WITH) \(?[\w.+-]+\)?)*")
_VERSION = re.compile(
    r"(?i)v?(\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?(?:[._-]?(a|b|rc|dev)[a-z]*[._-]?(\d{0,15}))?"
)
_IN_CODE = re.compile(r"""(?m)^__version__ *(?:: *str *)?= *["']([^"']+)["']""")


@dataclass(frozen=True)
class Metadata:
    fields: dict[str, str] = field(default_factory=dict)  # Of `version`, `description`, `author` and `license`.
    licence_files: dict[str, bytes] = field(default_factory=dict)


def metadata_of(root: Path, source: Sequence[SourceFile]) -> Metadata:
    start = Path(os.path.abspath(root))
    folders = [start, *start.parents][not start.is_dir() :][:MAX_LEVELS]
    home = next((each for each in folders if any((each / name).is_file() for name in _DESCRIBING)), None)
    versions = (found[1] for file in source if (found := _IN_CODE.search(file.text)))
    said = {"version": next(versions, "")}
    files: dict[str, bytes] = {}
    for name, read in (("setup.cfg", _setup_cfg), ("PKG-INFO", _pkg_info), ("pyproject.toml", _pyproject)):
        try:
            given = read((home / name).read_text(encoding="utf-8-sig")) if home and (home / name).is_file() else {}
        except (OSError, ValueError, ConfigError, TypeError, AttributeError) as error:
            raise InputError(f"Cannot read {Path(home or '', name)}: {error}. Mend it, and export again.") from None
        said |= {key: " ".join(text.split()) for key, text in given.items() if isinstance(text, str) and text.strip()}
    for path in sorted(home.iterdir()) if home else ():
        if _LICENCE_FILE.fullmatch(path.name) and path.is_file() and path.suffix != ".py":
            files[path.name] = path.read_bytes()
    if not _SPDX.fullmatch(said.get("license", "")) or said["license"] in ("BSD", "GPL", "LGPL", "UNKNOWN"):
        said["license"] = f"SEE LICENSE IN {next(iter(files))}" if files else ""
    said["version"] = _semantic(said["version"])
    return Metadata({key: text for key, text in said.items() if text}, files)


def _semantic(version: str) -> str:
    """Empty for one that npm has no form for."""
    if not (found := _VERSION.fullmatch(version)):
        return ""
    release = ".".join(str(int(each or 0)) for each in found.groups()[:3])
    return f"{release}-{found[4].lower()}.{int(found[5] or 0)}" if found[4] else release


def _person(name: str | None, email: str | None) -> str:
    return f"{name} <{email}>" if name and email and "<" not in email else name or email or ""


def _pyproject(text: str) -> dict[str, Any]:
    whole = tomllib.loads(text)
    project = whole.get("project") or whole.get("tool", {}).get("poetry", {})
    author, licence = next(iter(project.get("authors", ())), None), project.get("license")
    return {
        "version": project.get("version"),
        "description": project.get("description"),
        "author": _person(author.get("name"), author.get("email")) if isinstance(author, dict) else author,
        "license": licence.get("text") if isinstance(licence, dict) else licence,
    }


def _pkg_info(text: str) -> dict[str, Any]:
    said = message_from_string(text)
    return {
        "version": said["Version"],
        "description": said["Summary"],
        "author": _person(said["Author"], said["Author-email"]),
        "license": said["License-Expression"] or said["License"],
    }


def _setup_cfg(text: str) -> dict[str, Any]:
    parser = ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    listed = parser["metadata"] if parser.has_section("metadata") else {}
    said = {key: value for key, value in listed.items() if not value.startswith(("attr:", "file:"))}
    named = {key: said.get(key) for key in ("version", "description", "license")}
    return {**named, "author": _person(said.get("author"), said.get("author_email"))}
