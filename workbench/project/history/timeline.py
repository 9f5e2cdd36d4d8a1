"""Reading and pruning the history."""

from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError
from workbench.project.history.database import Database, Row

PAGE = 20
LAST_ID = 2**63 - 1
_COLUMNS = (
    "id, at, path, content IS NULL AS deleted, author, model, note, verdict, passed, failed, skipped, accepted, seconds"
)
_REVISION_FIELDS = ("id", "at", "path", "deleted", "author", "model", "note")
_RUN_FIELDS = ("id", "at", "verdict", "passed", "failed", "skipped", "accepted", "seconds")
# Each column that names a row of `contents`.
_USES = {"revisions": ("content", "prompt"), "runs": ("inputs", "map", "report"), "recordings": ("calls", "details")}


def _entry(row: Row) -> Row:
    if row["path"] is None:
        return {"kind": "run", **{name: row[name] for name in _RUN_FIELDS}}
    return {"kind": "revision", **{name: row[name] for name in _REVISION_FIELDS}, "deleted": bool(row["deleted"])}


def page(database: Database, path: str | None = None, before: int = LAST_ID, limit: int = PAGE) -> list[Row]:
    """The newest entries first, or one file's revisions."""
    tables = "revisions JOIN entries USING (id)" if path else "entries LEFT JOIN revisions USING (id)"
    sql = (
        f"SELECT {_COLUMNS} FROM {tables} LEFT JOIN runs USING (id) "
        f"WHERE id < :before {'AND path = :path' if path else ''} ORDER BY id DESC LIMIT :limit"
    )
    return list(map(_entry, database.rows(sql, {"before": before, "path": path, "limit": limit})))


def runs(database: Database, limit: int) -> list[Row]:
    """The newest first."""
    sql = f"SELECT {', '.join(_RUN_FIELDS)} FROM runs JOIN entries USING (id) ORDER BY id DESC LIMIT ?"
    return database.rows(sql, [limit])


def details(database: Database, number: int) -> Row:
    """An entry with all that is kept of it: a revision's text and prompt, or a run's report and timings."""
    entry = next(iter(page(database, before=number + 1, limit=1)), None)
    if entry is None or entry["id"] != number:
        raise InputError(f"The history has no entry {number}. `workbench history` lists them.")
    if entry["kind"] == "revision":
        [row] = database.rows("SELECT content AS text, prompt FROM revisions WHERE id = ?", [number])
        return {**entry, **{name: key and database.content(key).decode(errors="replace") for name, key in row.items()}}
    [run] = database.rows("SELECT versions, inputs, report FROM runs WHERE id = ?", [number])
    timings = database.rows("SELECT stage, seconds FROM timings WHERE run = ? ORDER BY rowid", [number])
    recordings = database.rows("SELECT suite, reused FROM recordings WHERE run = ?", [number])
    return {
        **entry,
        "versions": run["versions"],
        "inputs": database.json(run["inputs"]),
        "report": database.json(run["report"]),
        "timings": {row["stage"]: row["seconds"] for row in timings},
        "recordings": [{**row, "reused": bool(row["reused"])} for row in recordings],
    }


@dataclass(frozen=True)
class Pruned:
    revisions: int
    runs: int


def prune(database: Database, keep: int, days: float, *, dry_run: bool = False) -> Pruned:
    """Removes what is older than `days` and not among the latest `keep` runs, or `keep` versions of its file."""
    values: dict[str, Any] = {"keep": keep, "age": f"-{days} days"}
    old = "SELECT id FROM ({}) JOIN entries USING (id) WHERE newer >= :keep AND at <= datetime('now', :age)"
    # A deletion is no version, so the last text of a deleted file stays.
    newer = "count({}) OVER ({} ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS newer"
    revisions = old.format(f"SELECT id, {newer.format('content', 'PARTITION BY path')} FROM revisions")
    runs = old.format(f"SELECT id, {newer.format('id', '')} FROM runs")
    if dry_run:
        return Pruned(len(database.rows(revisions, values)), len(database.rows(runs, values)))
    with database.transaction():
        counts = []
        for doomed in (revisions, runs):
            database.rows(f"DELETE FROM entries WHERE id IN ({doomed})", values)
            counts.append(database.rows("SELECT changes() AS deleted")[0]["deleted"])  # RETURNING needs SQLite 3.35.
        used = (f"SELECT {name} FROM {table} WHERE {name} NOT NULL" for table, names in _USES.items() for name in names)
        database.rows(f"DELETE FROM contents WHERE hash NOT IN ({' UNION '.join(used)})")
    database.compact()
    return Pruned(*counts)
