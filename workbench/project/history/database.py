"""The history file: opening it safely, transactions, and contents stored once."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlite_utils

from workbench.errors import HistoryError
from workbench.project.history.schema import APPLICATION_ID, FORMAT, migrations

FOLDER, FILE = ".workbench", "history.sqlite"
WAIT_SECONDS = 120  # For another process's write.
Row = dict[str, Any]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Database:
    """Every failure of SQLite's leaves as a HistoryError. Writes go inside `transaction`."""

    def __init__(self, root: Path) -> None:
        self.path = root / FOLDER / FILE
        self._verified = False
        with self._explained():
            if not self.path.parent.is_dir():
                self.path.parent.mkdir(exist_ok=True)
                (self.path.parent / ".gitignore").write_text("*\n")
            self._connection = sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with self._explained():
            # No plug-in is loaded, and the file's own views and triggers get no function that has effects.
            self._tables = sqlite_utils.Database(self._connection, execute_plugins=False)
            for setting in ("trusted_schema = OFF", "foreign_keys = ON", "synchronous = FULL"):
                self._connection.execute(f"PRAGMA {setting}")
        if self._format() < FORMAT:
            with self.transaction():
                self._format()  # Another process may have been first.
                migrations.apply(self._tables)

    def _format(self) -> int:
        [found] = self.rows(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) AS tables "
            "FROM pragma_user_version, pragma_application_id"
        )
        if found["tables"] and found["application_id"] != APPLICATION_ID:
            raise self.damaged("it is some other program's database")
        if found["user_version"] > FORMAT:
            raise HistoryError(
                f"{self.path} has format {found['user_version']}, from a newer workbench; "
                f"this one reads up to {FORMAT}. Upgrade the workbench. Nothing was changed."
            )
        return int(found["user_version"])

    def close(self) -> None:
        self._connection.close()

    def damaged(self, cause: str) -> HistoryError:
        return HistoryError(
            f"{self.path} is damaged ({cause}). Put back a copy of it, or move it away to start a new history. "
            "Nothing was changed."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise self._explanation(error) from error

    def _explanation(self, error: OSError | sqlite3.Error) -> HistoryError:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return HistoryError(
                f"Another process has held {self.path} for {WAIT_SECONDS} seconds. End it and try again."
            )
        if isinstance(error, OSError) or name.startswith(
            ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
        ):
            cause = error.strerror if isinstance(error, OSError) else error
            return HistoryError(
                f"Cannot write {self.path} ({cause}). Make room on the disk, or make the folder writable. "
                "Nothing was changed."
            )
        if name == "SQLITE_ERROR" and "syntax error" in str(error):  # The statements are ours, not the file's.
            return HistoryError(
                f"This Python's SQLite, {sqlite3.sqlite_version}, is too old for that ({error}). "
                "Use a Python with SQLite 3.25 or later. The history is sound, and nothing was changed."
            )
        return self.damaged(str(error))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Holds the write lock from the start, so that what is read inside stays true."""
        with self._explained():
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                self._verify()
                yield
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def _verify(self) -> None:
        """Writing to a damaged file could lose what can still be saved from it."""
        if not self._verified:
            [[said]] = self._connection.execute("PRAGMA quick_check(1)").fetchall()
            if said != "ok":
                raise self.damaged(said.splitlines()[-1])
            self._verified = True

    def rows(self, sql: str, values: Sequence[object] | Mapping[str, object] = ()) -> list[Row]:
        with self._explained():
            cursor = self._connection.execute(sql, values)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def insert(self, table: str, rows: Sequence[Row], *, replace: bool = False) -> None:
        if rows:
            self._tables.table(table).insert_all(rows, replace=replace)

    def new_entry(self) -> int:
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        return self._connection.execute("INSERT INTO entries (at) VALUES (?)", [now]).lastrowid or 0

    def store(self, data: bytes) -> str:
        """The hash that the bytes are now kept under."""
        stored: str | bytes = data
        if b"\0" not in data and (text := data.decode(errors="replace")).encode() == data:
            stored = text
        self._connection.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", [key := digest(data), stored])
        return key

    def store_json(self, value: object) -> str:
        return self.store(json.dumps(value).encode())

    def content(self, key: str) -> bytes:
        found = self.rows("SELECT CAST(data AS BLOB) AS data FROM contents WHERE hash = ?", [key])
        if not found or digest(found[0]["data"]) != key:
            raise self.damaged(f"the content {key[:12]} is missing or altered")
        return bytes(found[0]["data"])

    def json(self, key: str) -> Any:
        return json.loads(self.content(key))

    def compact(self) -> None:
        self.rows("VACUUM")
