"""A source map in the standard Source Map v3 format, which Node, debuggers and bundlers read."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote

from workbench.mapping.source_map import SourceMap
from workbench.syntax.files import SourceFile, write_bytes, write_text

_BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_MARK = "x_workbench"
LINK = "//# sourceMappingURL="


def _vlq(number: int) -> str:
    rest, digits = abs(number) << 1 | (number < 0), ""
    while True:
        rest, digit = divmod(rest, 32)
        digits += _BASE64[digit | (32 if rest else 0)]
        if not rest:
            return digits


def decode_segment(text: str) -> list[int]:
    numbers, value, shift = [], 0, 0
    for digit in map(_BASE64.index, text):
        value, shift = value | (digit & 31) << shift, shift + 5
        if not digit & 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers


def _utf16_column(file: SourceFile, line: int, byte_column: int) -> int:
    return len(file.lines[line - 1].encode()[:byte_column].decode(errors="ignore").encode("utf-16-le")) // 2


def source_map_v3(
    pairs: SourceMap, file: int, folder: Path, moved: tuple[SourceFile, Mapping[int, int]] | None = None
) -> str:
    """The map of one of the port's files, as it is to be saved in `folder`.

    With `moved` it is for another layout of the file, whose lines each come from the given line.
    """
    port = pairs.target.files[file]
    segments: dict[tuple[int, int], tuple[int, int, int]] = {}
    for piece in pairs.pieces:
        origin = piece.source_anchor
        place = origin.file, origin.line - 1, _utf16_column(pairs.source.files[origin.file], origin.line, origin.column)
        for item in (item for item in piece.target if item.file == file):
            for line in item.lines:
                segments[line, _utf16_column(port, line, item.column) if line == item.line else 0] = place
    if moved:
        port, places = moved[0], {line: place for (line, _), place in sorted(segments.items(), reverse=True)}
        segments = {(line, 0): places[earlier] for line, earlier in moved[1].items() if earlier in places}
    return _encoded(port, pairs.source.files, segments, folder)


def exact_v3(source: SourceFile, port: SourceFile, origins: Sequence[tuple[int, int] | None]) -> str:
    """The map of a port whose every line has a known origin: a line and a byte column of the Python."""
    segments = {
        (number, len(text) - len(text.lstrip())): (0, origin[0] - 1, _utf16_column(source, *origin))
        for number, (text, origin) in enumerate(zip(port.lines, origins, strict=False), 1)
        if origin
    }
    return _encoded(port, [source], segments, port.path.parent)


def _encoded(
    port: SourceFile, sources: Sequence[SourceFile], segments: dict[tuple[int, int], tuple[int, int, int]], folder: Path
) -> str:
    lines: list[list[str]] = [[] for _ in port.lines]
    last, last_column = (0, 0, 0), 0
    for (line, column), place in sorted(segments.items()):
        step = column - (last_column if lines[line - 1] else 0)
        lines[line - 1].append(
            "".join(map(_vlq, (step, *(now - before for now, before in zip(place, last, strict=True)))))
        )
        last, last_column = place, column
    fields = {
        "version": 3,
        "file": port.path.name,
        "sources": [_relative_url(source.path, folder) for source in sources],
        "sourcesContent": [source.text for source in sources],
        "names": [],
        _MARK: True,
        "mappings": ";".join(map(",".join, lines)),
    }
    return json.dumps(fields) + "\n"


def _relative_url(path: Path, folder: Path) -> str:
    return quote(Path(os.path.relpath(path, folder)).as_posix())


def write_v3(pairs: SourceMap, *, link: bool, save: Callable[[Path, bytes], object] | None = None) -> list[Path]:
    """Saves `NAME.map` beside each of the port's files. With `link`, adds the comment by which Node finds it.

    `save` writes a linked file, in place of writing it directly.
    """
    written = []
    for number, file in enumerate(pairs.target.files):
        path = file.path.with_name(f"{file.path.name}.map")
        save_map(path, source_map_v3(pairs, number, path.parent))
        written.append(path)
        comment = LINK + quote(path.name)
        if link and comment not in file.lines:
            (save or partial(write_bytes, keep=False))(file.path, _with_line(file.path, comment))
    return written


def save_map(path: Path, text: str) -> Path | None:
    """A map that the workbench did not write is kept as a backup, whose path is returned."""
    return write_text(path, text, keep=not _is_ours(path))


def _is_ours(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and _MARK.encode() in path.read_bytes()


def _with_line(path: Path, line: str) -> bytes:
    data = path.read_bytes()
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    return data + (b"" if data.endswith(b"\n") else ending) + line.encode() + ending
