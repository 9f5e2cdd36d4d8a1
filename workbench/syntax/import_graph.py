"""Which modules of a package import which, as their text shows."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from workbench.syntax.files import SourceFile

_IMPORT = re.compile(r"^[ \t]*(?:lazy[ \t]+)?(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*|.*)", re.MULTILINE)


def import_graph(files: Sequence[SourceFile]) -> dict[Path, list[Path]]:
    paths = {Path(os.path.abspath(file.path)): file.path for file in files}
    return {
        file.path: list(dict.fromkeys(paths[x] for x in _named(file) if x in paths and paths[x] != file.path))
        for file in files
    }


def _named(file: SourceFile) -> Iterator[Path]:
    folders = Path(os.path.abspath(file.path)).parents
    for package, names in _IMPORT.findall(file.text):
        level = len(package) - len(package.lstrip("."))
        for name in re.findall(r"[\w.]+|\*", re.sub(r"#.*|\bas \w+", "", names)):
            parts = [part for part in f"{package}.{name}".split(".") if part]
            for folder in folders[level - 1 : level] if level else folders:
                modules = (folder.joinpath(*parts[:end]) for end in range(len(parts), -1 if level else 0, -1))
                found = (path for module in modules for path in (Path(f"{module}.py"), module / "__init__.py"))
                if nearest := next(filter(os.path.isfile, found), None):
                    yield nearest
                    break


def import_order(graph: Mapping[Path, Sequence[Path]], starts: Sequence[Path] | None = None) -> list[Path]:
    """Each module after those that it imports, as far as cycles allow. With `starts`, only what those reach."""
    order, seen = list[Path](), set[Path]()
    waiting = [(path, False) for path in reversed(list(graph) if starts is None else starts)]
    while waiting:
        path, is_done = waiting.pop()
        if is_done:
            order.append(path)
        elif path not in seen:
            seen.add(path)
            waiting += [(path, True), *((other, False) for other in reversed(graph[path]))]
    return order
