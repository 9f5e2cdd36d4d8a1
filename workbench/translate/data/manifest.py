"""The record of why each data file is in a port, which later translations and exports go by."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from workbench.errors import InputError
from workbench.syntax.files import write_text
from workbench.translate.data.omissions import OMISSIONS_FILE
from workbench.translate.data.selection import DataFile, Reason
from workbench.translate.edits import is_as_written

MANIFEST_FILE = ".workbench-data.json"  # Beside the helper module.


def read_manifest(port_directory: Path) -> dict[Path, Reason]:
    """Return the reasons by absolute path, for the files that still exist. A damaged manifest approves no file."""
    try:
        reasons = dict(json.loads((port_directory / MANIFEST_FILE).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}
    paths = {Path(os.path.abspath(port_directory / name)): reason for name, reason in reasons.items()}
    return {path: reason for path, reason in paths.items() if os.path.isfile(path)}


def update_manifest(port_directory: Path, files: Sequence[DataFile]) -> None:
    """Record `files`, and remove the unedited copies that an earlier translation made of those that are left out."""
    earlier = read_manifest(port_directory)
    reasons = earlier | {Path(os.path.abspath(file.target)): file.reason for file in files}
    incomplete_directories = {file.target.parent for file in files if not file.reason}
    obsolete = [file.target for file in files if not file.reason and is_as_written(file.target)]
    obsolete += {
        file.target.with_name(OMISSIONS_FILE) for file in files if file.target.parent not in incomplete_directories
    }
    for path in obsolete:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot remove {path}: {error.strerror}. Check its permissions.") from error
    table = {os.path.relpath(path, port_directory): reason for path, reason in reasons.items() if reason}
    if table or earlier:
        write_text(port_directory / MANIFEST_FILE, json.dumps(table, indent=1, sort_keys=True) + "\n", keep=False)
