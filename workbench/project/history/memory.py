"""What a project's check takes from earlier ones: alignments, and recordings whose every input is unchanged."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench import __version__
from workbench.errors import SetupError
from workbench.execution.recording import Recording, read_recording
from workbench.execution.suites import Suite
from workbench.execution.workspace import Workspace
from workbench.mapping.memo import Alignments
from workbench.pinpoint.check import Memory
from workbench.project.history.database import Database, digest
from workbench.project.history.revisions import hash_file
from workbench.project.layout import Layout

CHANGED_MEANWHILE = "changed while the tests ran"
_PASSING = ("/proc/", "/dev/", "/sys/")


@dataclass(frozen=True)
class Used:
    calls: bytes
    details: Mapping[str, Any]
    reused: bool


def fingerprint(layout: Layout, name: str) -> str | None:
    """Of something that the tests read. `$NAME` is an environment variable, and a folder's name ends in a slash."""
    if name.startswith("$"):
        value = os.environ.get(name[1:])
        return None if value is None else digest(os.fsencode(value))
    path = os.path.join(layout.root, name)
    try:
        if name.endswith("/"):
            return digest(json.dumps(sorted(set(os.listdir(path)) - {"__pycache__"})).encode())
        if os.path.isdir(path):
            return "a folder"
        if not is_own(name):
            found = os.stat(path)
            return f"{found.st_size} bytes at {found.st_mtime_ns}"
    except OSError:
        return None
    return hash_file(path)


def is_own(name: str) -> bool:
    """Whether it is a file or folder of the project itself, and not of the machine or of an installed package."""
    return not (name.startswith("$") or os.path.isabs(name) or "site-packages" in name)


class ProjectMemory(Memory):
    def __init__(self, database: Database, layout: Layout, *, fresh: bool) -> None:
        self.database, self.layout, self.fresh = database, layout, fresh
        self.started = time.time_ns()
        self.used: dict[str, Used] = {}
        latest = [] if fresh else database.rows("SELECT map FROM runs WHERE map NOT NULL ORDER BY id DESC LIMIT 1")
        self.alignments = Alignments(database.json(latest[0]["map"])["alignments"] if latest else None)

    def _suite_name(self, suite: Suite) -> str:
        return ", ".join(self.layout.name(path) for path in (suite.path, *suite.others) if path) or "doctests"

    def _portable(self, path: str) -> str:
        """Relative inside the project, so that it can be moved."""
        name = self.layout.name(path)
        return path if name.split("/")[0] == ".." else name

    def _basis(self, workspace: Workspace) -> dict[str, Any]:
        """What every recording rests on, whatever its tests read."""
        layout = self.layout
        return {
            "workbench": __version__,
            "python": [self._portable(workspace.python), fingerprint(layout, os.path.realpath(workspace.python))],
            "sources": [[name, layout.hashes.get(name)] for name in layout.sources],
            "tests": {name: layout.hashes.get(name) for name in layout.tests},
            "configuration": layout.configuration,
            "environment": [fingerprint(layout, name) for name in ("$PYTHONPATH", "$PYTEST_ADDOPTS")],
        }

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        name = self._suite_name(suite)
        sql = "SELECT calls, details FROM recordings WHERE suite = ? ORDER BY run DESC LIMIT 1"
        for row in [] if self.fresh else self.database.rows(sql, [name]):
            details = self.database.json(row["details"])
            unchanged = all(fingerprint(self.layout, read) == was for read, was in details["read"].items())
            if unchanged and details["basis"] == self._basis(workspace):
                self.used[name] = Used(self.database.content(row["calls"]), details, reused=True)
                file = workspace.new_stem().with_suffix(".calls")
                try:
                    file.write_bytes(self.used[name].calls)
                except OSError as error:
                    raise SetupError(
                        f"Cannot write {file}: {error.strerror}. Set TMPDIR to a folder with room."
                    ) from error
                folders = [os.path.normpath(self.layout.root / folder) for folder in details["path"]]
                return read_recording(file, details["modules"], folders, details["seconds"])
        return None

    def keep(self, workspace: Workspace, suite: Suite, recording: Recording) -> None:
        found = recording.dependencies
        names = [*map(self._portable, found["files"]), *(self._portable(folder) + "/" for folder in found["folders"])]
        names = [name for name in names if not name.startswith((*_PASSING, str(workspace.folder)))]
        read = {name: self._settled(name) for name in names}
        read.update({f"${name}": fingerprint(self.layout, f"${name}") for name in found["variables"]})
        details = {
            "basis": self._basis(workspace),
            "read": read,
            "modules": recording.modules,
            "path": [self._portable(folder) for folder in recording.import_path],
            "seconds": round(recording.seconds, 2),
        }
        self.used[self._suite_name(suite)] = Used(recording.file.read_bytes(), details, reused=False)

    def _settled(self, name: str) -> str | None:
        path = os.path.join(self.layout.root, name)
        changed = os.path.isfile(path) and self.started <= os.stat(path).st_mtime_ns <= time.time_ns()
        return CHANGED_MEANWHILE if changed else fingerprint(self.layout, name)
