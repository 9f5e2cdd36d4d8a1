"""The latest check in full, for when a project is opened again and for the first answer after an edit.

The history has its report. The calls and steps are cached in the per-user folder, because they are pickled, and a
project's own folder may come from someone else.
"""

import pickle
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from workbench import __version__
from workbench.control import Control
from workbench.errors import InputError
from workbench.paths import user_home
from workbench.pinpoint.details.call_index import CallIndex
from workbench.pinpoint.quick import QuickAnswer, try_edits
from workbench.pinpoint.report import Report
from workbench.project.history import timeline
from workbench.project.history.database import digest
from workbench.project.location import Location
from workbench.project.project import Project
from workbench.syntax.files import write_bytes

MOST_PROJECTS = 10


@dataclass(frozen=True)
class LastCheck:
    report: Report
    changed: frozenset[str]  # The files that have changed since, whose lines it can no longer point at.


def _cache(location: Location, suffix: str) -> Path:
    return user_home() / "checks" / f"{digest(f'{__version__} {location.key}'.encode())[:16]}.{suffix}"


def _latest_run(project: Project) -> dict[str, Any] | None:
    return next(iter(project.database.rows("SELECT id, report, inputs FROM runs ORDER BY id DESC LIMIT 1")), None)


def keep_check(location: Location, report: Report) -> Report:
    """Returns the report without what only the cache needs."""
    shown = replace(report, details=replace(report.details, indexes=()))
    with location.open() as project, suppress(InputError, OSError):
        _cache(location, "report").parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_bytes(_cache(location, "report"), pickle.dumps((_latest_run(project), shown)), keep=False)
        if report.details.indexes:  # A port that does not load has none, and the earlier ones still serve.
            write_bytes(_cache(location, "calls"), pickle.dumps(report.details.indexes), keep=False)
        reports = sorted(_cache(location, "report").parent.glob("*.report"), key=lambda path: -path.stat().st_mtime)
        for old in reports[MOST_PROJECTS:]:
            old.with_suffix(".calls").unlink(missing_ok=True)
            old.unlink()
    return shown


def last_check(location: Location) -> LastCheck | None:
    with location.entered() as project:
        if (latest := _latest_run(project)) is None:
            return None
        run, hashes = timeline.details(project.database, latest["id"]), project.look().hashes
    changed = frozenset(name for name, now in hashes.items() if run["inputs"]["files"].get(name) != now)
    with suppress(Exception):  # Damaged bytes can raise anything, and this is only a cache.
        cached, report = pickle.loads(_cache(location, "report").read_bytes())
        if cached == latest:
            return LastCheck(report, changed)
    return LastCheck(Report.from_json(run["report"]), changed)


@lru_cache(maxsize=1)
def _indexes(path: Path, written: int) -> Sequence[CallIndex]:
    return [packed.open() for packed in pickle.loads(path.read_bytes())]


def load_calls(location: Location) -> int:
    """Ahead of an edit, so that the answer to it need not wait. Returns the number of recordings."""
    return len(_calls(location))


def _calls(location: Location) -> Sequence[CallIndex]:
    with suppress(Exception):
        return _indexes(path := _cache(location, "calls"), path.stat().st_mtime_ns)
    return ()


def quick_answer(
    location: Location, texts: Mapping[str, str], control: Control, *, sandbox: bool
) -> QuickAnswer | None:
    with chdir(location.root):
        return try_edits(_calls(location), texts, control, sandbox=sandbox)
