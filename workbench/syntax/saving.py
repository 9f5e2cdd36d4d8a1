"""Turning edited text back into bytes, in the form that its file had."""

import codecs
import difflib
import io
import re
import tokenize
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from workbench.errors import InputError
from workbench.syntax.files import MAX_FILE_BYTES

_ENDING = re.compile(rb"\r\n|\r|\n")
_NAMES = {b"\r\n": "CRLF", b"\r": "CR", b"\n": "LF"}


def _encoding(path: Path, data: bytes) -> str:
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    head = _ENDING.sub(b"\n", data[:4000]).decode("ascii", "ignore").encode()
    return tokenize.detect_encoding(io.BytesIO(head).readline)[0] if path.suffix == ".py" else "utf-8"


def describe_form(path: Path, data: bytes) -> str:
    """Such as `UTF-8, CRLF`."""
    endings = Counter(_ENDING.findall(data)) or [b"\n"]
    encoding = _encoding(path, data).upper().replace("-SIG", " with BOM")
    return f"{encoding}, {' and '.join(map(_NAMES.__getitem__, endings))}"


def encode_like(path: Path, text: str, original: bytes) -> bytes:
    """`text` has LF line ends. A Python file's coding line decides its encoding, also when it has just been edited."""
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    try:
        encoding = _encoding(path, mark + text[:4000].encode(errors="ignore")).removesuffix("-sig")
        lines = text.encode(encoding).split(b"\n")
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise InputError(
            f"{path} is not saved: line {line} has {text[error.start]!a}, which {error.encoding} cannot hold. "
            "Remove it, or change the coding line to utf-8."
        ) from None
    except (SyntaxError, LookupError) as error:
        raise InputError(f"{path} is not saved: {error}. Correct its coding line.") from None
    if encoding != "utf-8" and encoding == _encoding(path, original):
        lines = _spelled_as_before(lines, _ENDING.split(original), encoding)
    endings = _endings(lines, original.removeprefix(mark))
    data = mark + b"".join(line + ending for line, ending in zip(lines, [*endings[:-1], b""], strict=True))
    if len(data) > MAX_FILE_BYTES or b"\0" in data:
        problem = "it holds a NUL character" if b"\0" in data else f"it is larger than {MAX_FILE_BYTES // 10**6} MB"
        raise InputError(f"{path} is not saved: {problem}, and so could not be opened again. Remove that part.")
    return data


def _spelled_as_before(lines: list[bytes], old: list[bytes], encoding: str) -> list[bytes]:
    """Some encodings, such as cp932, have two spellings for a character. Those that were there keep theirs."""
    before, after = ([line.decode(encoding, "replace") for line in side] for side in (old, lines))
    if [line.encode(encoding, "replace") for line in before] == old:
        return lines
    spelled = lines[:]
    for _, start, end, first, last in difflib.SequenceMatcher(None, before, after).get_opcodes():
        known = dict(pair for line in old[start:end] for pair in _characters(line, encoding))
        for at in range(first, last):
            twin = start + at - first
            if twin < end and before[twin] == after[at]:
                spelled[at] = old[twin]
                continue
            joined = b"".join(known.get(character) or character.encode(encoding) for character in after[at])
            if joined.decode(encoding, "replace") == after[at]:  # Not so where the encoding shifts between states.
                spelled[at] = joined
    return spelled


def _characters(line: bytes, encoding: str) -> Iterator[tuple[str, bytes]]:
    decoder, start = codecs.getincrementaldecoder(encoding)("replace"), 0
    for end in range(1, len(line) + 1):
        if character := decoder.decode(line[end - 1 : end]):
            yield character, line[start:end]
            start = end


def _endings(lines: list[bytes], original: bytes) -> list[bytes]:
    """The usual one for each line. In a file that mixes them, a line that was there keeps its own."""
    old = _ENDING.findall(original)
    counts = Counter(old)
    endings = [max(counts, key=counts.__getitem__, default=b"\n")] * len(lines)
    if len(counts) > 1:
        matcher = difflib.SequenceMatcher(None, _ENDING.split(original)[:-1], lines[:-1])
        for _, start, end, first, last in matcher.get_opcodes():
            if end - start == last - first:
                endings[first:last] = old[start:end]
    return endings
