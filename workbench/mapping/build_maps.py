"""The source maps that a compiler leaves beside a built port, which lead back to the files that the user edits."""

import json
import os
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from workbench.mapping.v3 import LINK, decode_segment
from workbench.syntax.files import SourceFile

_SOURCE_SUFFIXES = (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
_BUNDLER_PREFIX = re.compile(r"^\w+://[^/]*/")
_CHECKOUT_SECONDS = 5  # Files that are unpacked or checked out together get times this far apart, in any order.


@dataclass(frozen=True)
class BuildMap:
    lines: Mapping[int, tuple[str, int]]  # For a line of the built file, the path and line of its source.
    outdated: tuple[str, ...]  # The sources that have changed since the build.


def _read_document(file: SourceFile) -> tuple[Any, Path] | None:
    url = next((line.removeprefix(LINK).strip() for line in file.lines[:-6:-1] if line.startswith(LINK)), None)
    if url is None:
        return None
    if url.startswith("data:"):
        return json.loads(b64decode(url.partition(",")[2])), file.path.parent
    path = file.path.parent / unquote(url)
    return json.loads(path.read_bytes()), path.parent


def _list_origins(mappings: str) -> Iterator[tuple[int, int, int]]:
    """Yield each segment's line in the built file, the index of its source, and its line there."""
    source_index = source_line = 0
    for line, segments in enumerate(mappings.split(";"), 1):
        for deltas in map(decode_segment, segments.split(",")):
            if len(deltas) >= 4:
                source_index, source_line = source_index + deltas[1], source_line + deltas[2]
                yield line, source_index, source_line + 1


def _is_outdated(file: SourceFile, source_path: str, built_text: str | None) -> bool:
    if built_text is None:
        return os.path.getmtime(source_path) > os.path.getmtime(file.path) + _CHECKOUT_SECONDS
    return (
        Path(source_path).read_text(encoding="utf-8-sig").splitlines() != built_text.removeprefix("\ufeff").splitlines()
    )


def read_build_map(file: SourceFile) -> BuildMap | None:
    """Return None if `file` links to no valid map. Sources that are not scripts on the disk are left out."""
    try:
        if (linked := _read_document(file)) is None:
            return None
        document, directory = linked
        names = (_BUNDLER_PREFIX.sub("../", unquote(name)) for name in document["sources"])
        paths = (os.path.normpath(directory / (document.get("sourceRoot") or "") / name) for name in names)
        sources = {
            index: path
            for index, path in enumerate(paths)
            if path.endswith(_SOURCE_SUFFIXES) and os.path.isfile(path) and os.path.realpath(path) != file.absolute
        }
        origins = [origin for origin in _list_origins(document["mappings"]) if origin[1] in sources] if sources else []
        contents = dict(enumerate(document.get("sourcesContent") or ()))
        outdated = tuple(path for index, path in sources.items() if _is_outdated(file, path, contents.get(index)))
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None
    return BuildMap({line: (sources[index], source_line) for line, index, source_line in reversed(origins)}, outdated)
