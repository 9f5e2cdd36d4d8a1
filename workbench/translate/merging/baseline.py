"""The translation that a port began as, kept beside it so that later edits can be told from later translations."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from workbench.syntax.files import SourceFile, read_source, write_text

FOLDER = ".workbench-base"
MOST_EARLIER = 3


def _paths(port: Path) -> list[Path]:
    """The latest first. No JavaScript tool takes them for code."""
    return [port.parent / FOLDER / f"{port.name}{f'.{age}' if age else ''}.txt" for age in range(MOST_EARLIER + 1)]


def _texts(port: Path) -> list[str]:
    return [read_source(path).text for path in _paths(port) if path.is_file()]


def read_baseline(port: SourceFile) -> str | None:
    """The latest, unless the port is nearer to an earlier one, as it is when it has been reverted."""
    lines = Counter(port.lines)

    def distance(text: str) -> int:
        other = Counter(text.split("\n"))
        return (lines - other).total() + (other - lines).total()

    return min(_texts(port.path), key=distance, default=None)


def write_baseline(port: Path, text: str, *, alone: bool = False) -> None:
    """`alone` is for when the user has chosen to stay near an earlier one, which is then no base."""
    texts = list(dict.fromkeys([text, *(() if alone else _texts(port))]))
    for age, path in enumerate(_paths(port)):
        if age < len(texts):
            write_text(path, texts[age], keep=False)
        else:
            path.unlink(missing_ok=True)


def forget_baseline(port: Path) -> None:
    for path in _paths(port):
        path.unlink(missing_ok=True)


def ports_with_baselines(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        if FOLDER in folders:
            yield from (port for name in sorted(names) if _paths(port := Path(folder, name))[0].is_file())
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
