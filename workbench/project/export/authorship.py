"""Who wrote each line of a file, as far as the history shows."""

import difflib
from collections import Counter

from workbench.project.project import Project

MAX_REVISIONS = 200  # The latest ones.
_AUTHORS = {
    "user": "A person, or a tool outside the workbench",
    "translator": "The built-in translator",
    "repair": "A proved repair",
    "workbench": "The workbench",
    "model": "The model",
}


def authors_of(project: Project, name: str) -> list[str]:
    """For each line. One that comes back, as by a restore, is still its first writer's."""
    sql = "SELECT * FROM revisions WHERE path = ? ORDER BY id DESC LIMIT ?"
    lines: list[str] = []
    authors: list[str] = []
    known: dict[str, list[str]] = {}
    for revision in reversed(project.database.rows(sql, [name, MAX_REVISIONS])):
        author = _AUTHORS.get(revision["author"], "Unknown")
        if revision["model"]:
            author += f"{', written by the model' if revision['author'] != 'model' else ''} {revision['model']}"
        text = project.revisions.data(revision).decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        new = text.split("\n")
        made = known.setdefault(text, [])
        if not made:
            made += [author] * len(new)
            for old, at, length in difflib.SequenceMatcher(None, lines, new).get_matching_blocks():
                made[at : at + length] = authors[old : old + length]
        lines, authors = new, made
    return [author if line.strip() else "" for line, author in zip(lines, authors, strict=True)]


def lines_by_author(authors: list[str]) -> dict[str, list[int]]:
    """The one who wrote most comes first."""
    order = (author for author, _ in Counter(filter(None, authors)).most_common())
    return {author: [line for line, other in enumerate(authors, 1) if other == author] for author in order}
