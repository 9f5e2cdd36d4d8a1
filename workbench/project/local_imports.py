"""The files that a file imports from beside it, as far as its text shows."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from workbench.syntax.files import MAX_FILE_BYTES
from workbench.syntax.program import JAVASCRIPT_SUFFIXES, MAX_FILES
from workbench.syntax.resolution import Resolver

_RELATIVE = re.compile(r"""["'`](\.\.?/[^"'`\n\0]{1,200})["'`]""")
_IMPORT = re.compile(r"^\s*(?:lazy\s+)?(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*|.*)", re.MULTILINE)
_ENDINGS = ("", ".js", ".json", "/index.js")


def neighbours(files: Iterable[Path]) -> list[Path]:
    """Directly or through others. A file too many does no harm, since these only tell when a verdict is stale."""
    found = list(files)
    given, seen = len(found), set(found)
    for file in found:
        with suppress(OSError):
            if len(found) < MAX_FILES and file.stat().st_size <= MAX_FILE_BYTES:
                named = {Path(os.path.normpath(path)) for path in _named(file)} - seen
                seen |= named
                found += sorted(filter(os.path.isfile, named))
    return found[given:]


def _named(file: Path) -> Iterator[Path]:
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix in JAVASCRIPT_SUFFIXES:
        yield from (file.parent / f"{name}{ending}" for name in _RELATIVE.findall(text) for ending in _ENDINGS)
        yield from map(Path, Resolver().resolve_imports(os.path.abspath(file), text).values())
    for package, names in _IMPORT.findall(text) if file.suffix == ".py" else ():
        for name in re.findall(r"[\w.]+", names):
            parts = [part for part in f"{package}.{name}".split(".") if part]
            modules = (folder.joinpath(*parts[:end]) for folder in file.parents[:3] for end in range(1, len(parts) + 1))
            yield from (path for module in modules for path in (module.with_suffix(".py"), module / "__init__.py"))
