"""Every version of every file of a project, and who made it."""

import difflib
import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from workbench.errors import HistoryError, InputError
from workbench.project.author import Author
from workbench.project.history.database import Database, Row, digest
from workbench.syntax.files import MAX_FILE_BYTES, write_bytes


class Revisions:
    def __init__(self, database: Database, root: Path) -> None:
        self.database, self.root = database, root

    def _heads(self) -> dict[str, str | None]:
        rows = self.database.rows("SELECT files.path, content FROM files JOIN revisions ON id = revision")
        return {row["path"]: row["content"] for row in rows}

    def _read(self, path: str) -> bytes | None:
        try:
            return (self.root / path).read_bytes()
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise InputError(
                f"Cannot read {self.root / path}: {error.strerror}. Check it and its permissions."
            ) from error

    def _add(self, path: str, data: bytes | None, author: Author) -> int:
        """Returns the file's latest revision, which is a new one if the content is."""
        database = self.database
        head = database.rows(
            "SELECT id, content FROM files JOIN revisions ON id = revision WHERE files.path = ?", [path]
        )
        content = None if data is None else database.store(data)
        if content == (head[0]["content"] if head else None):
            return int(head[0]["id"]) if head else 0
        number = database.new_entry()
        prompt = database.store(author.prompt.encode()) if author.prompt else None
        row = {"id": number, "path": path, "content": content, "author": author.kind, "model": author.model}
        database.insert("revisions", [{**row, "prompt": prompt, "note": author.note}])
        database.insert("files", [{"path": path, "revision": number}], replace=True)
        return number

    def notice_edits(self, hashes: Mapping[str, str]) -> None:
        """Makes revisions of what changed outside the workbench. `hashes` has the project's files as they are now."""
        heads = self._heads()
        changed = [path for path, now in hashes.items() if heads.get(path) != now]
        changed += [
            path
            for path, content in heads.items()
            if content and path not in hashes and not (self.root / path).exists()
        ]
        if changed:
            with self.database.transaction():
                for path in changed:
                    data = self._read(path)
                    if len(data or b"") <= MAX_FILE_BYTES:
                        self._add(path, data, Author())

    def notice_known_files(self) -> None:
        self.notice_edits(
            {path: now for path in self._heads() if self._is_within(path) and (now := hash_file(f"{self.root}/{path}"))}
        )

    def write(self, path: str, data: bytes, author: Author) -> int:
        """Replaces a file atomically, after what was there is safely in the history."""
        if not self._is_within(path):
            raise InputError(
                f"{path} is hidden or outside the project, so it is not written. Choose a path in {self.root}."
            )
        file = self.root / path
        while True:
            with self.database.transaction():
                self._add(path, kept := self._read(path), Author())
            replaced = False
            try:
                with self.database.transaction():
                    if self._read(path) != kept:
                        continue  # Edited in between, and so not kept yet.
                    number = self._add(path, data, author)
                    write_bytes(file, data, keep=False)
                    replaced = True
            except HistoryError:
                if replaced:
                    with suppress(InputError, OSError):
                        file.unlink() if kept is None else write_bytes(file, kept, keep=False)
                raise
            return number

    def _is_within(self, path: str) -> bool:
        """A history may come from someone else, so its paths are not trusted."""
        file = Path(os.path.realpath(self.root / path))
        return self.root in file.parents and not any(part.startswith(".") for part in file.relative_to(self.root).parts)

    def get(self, number: int) -> Row:
        found = self.database.rows("SELECT * FROM revisions JOIN entries USING (id) WHERE id = ?", [number])
        if not found:
            raise InputError(f"There is no revision {number}. `workbench history` lists them.")
        return found[0]

    def data(self, revision: Row) -> bytes:
        return self.database.content(revision["content"]) if revision["content"] else b""

    def restore(self, number: int) -> tuple[str, int]:
        """Returns the file's path and its new latest revision."""
        revision = self.get(number)
        if revision["content"] is None:
            raise InputError(f"Revision {number} is the deletion of {revision['path']}. Restore an earlier one.")
        author = Author(note=f"restored from {number}")
        return revision["path"], self.write(revision["path"], self.data(revision), author)

    def diff(self, first: int, second: int | None) -> str:
        """From one revision to another; with only one, what that revision changed."""
        if second is None:
            new = self.get(first)
            sql = "SELECT * FROM revisions WHERE path = ? AND id < ? ORDER BY id DESC LIMIT 1"
            old = next(iter(self.database.rows(sql, [new["path"], first])), {**new, "id": "nothing", "content": None})
        else:
            old, new = self.get(first), self.get(second)
        texts = (self.data(revision).decode(errors="replace").split("\n") for revision in (old, new))
        old_name, new_name = (f"{revision['path']} ({revision['id']})" for revision in (old, new))
        before, after = ([*lines[:-1], *filter(None, lines[-1:])] for lines in texts)
        return "\n".join(difflib.unified_diff(before, after, old_name, new_name, lineterm=""))


def hash_file(path: str) -> str | None:
    """None for what is not a readable plain file."""
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return (
                    digest(file.read())
                    if os.path.getsize(path) <= MAX_FILE_BYTES
                    else hashlib.file_digest(file, "sha256").hexdigest()
                )
    except OSError:
        pass
    return None
