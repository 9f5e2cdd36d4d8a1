"""Telling the user, and the port at run time, which data files were left out."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.translate.data.selection import DataFile

# In each directory of a port that lacks a file. resources/libraries/os/omitted.mjs reads it.
OMISSIONS_FILE = ".workbench-omitted.json"
MAX_LISTED_FILES = 20
REMEDY = "To ship one, give --data PATH, or add it to `data` in workbench.toml."


def create_omission_files(files: Iterable[DataFile]) -> dict[Path, bytes]:
    """Return the content of each OMISSIONS_FILE. It discloses a name only if the code lists the directory."""
    tables: dict[Path, dict[str, list[str]]] = {}
    for file in sorted((file for file in files if not file.reason), key=lambda file: file.target):
        table = tables.setdefault(file.target.with_name(OMISSIONS_FILE), {"digests": [], "names": []})
        table["digests"].append(hashlib.sha256(os.fsencode(file.target.name)).hexdigest())
        if file.is_listed:
            table["names"].append(file.target.name)
    return {path: json.dumps(table, indent=1).encode() + b"\n" for path, table in tables.items()}


def describe_data_files(files: Sequence[DataFile]) -> tuple[str, ...]:
    """Return notes on the files that are left out, and on those that ship although git ignores them."""
    notes = []
    if omitted := [file.source for file in files if not file.reason]:
        notes.append(
            f"These data files are left out, and the port throws if it reads one: {format_paths(omitted)}. {REMEDY}"
        )
    if ignored := [file.source for file in files if file.reason == "read" and file.is_ignored]:
        notes.append(
            f"Git ignores these files, but the Python reads them, so they ship with the port: {format_paths(ignored)}. "
            "Check them before you publish it."
        )
    return tuple(notes)


def create_data_fields(files: Sequence[DataFile]) -> dict[str, object]:
    """Return the fields for a command's JSON."""
    return {
        "data": [{"file": str(file.source), "reason": file.reason} for file in files if file.reason],
        "omitted_data": [str(file.source) for file in files if not file.reason],
    }


def format_paths(paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - MAX_LISTED_FILES:,} more, which --json lists" if len(paths) > MAX_LISTED_FILES else ""
    return ", ".join(map(str, paths[:MAX_LISTED_FILES])) + more
