"""Text added around spans of a program's files."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from workbench.syntax.files import SourceFile
from workbench.syntax.outline import Span
from workbench.syntax.typescript import erased


class Insertions:
    """Spans that begin or end together must be wrapped from the outside in."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.files = files
        # For each file and offset: the texts that end there, and those that start there.
        self.inserts: list[dict[int, tuple[list[str], list[str]]]] = [defaultdict(lambda: ([], [])) for _ in files]

    def wrap(self, file: int, span: Span, opening: str, closing: str) -> None:
        if span[0] == span[1]:
            opening, closing = opening + closing, ""
        self.inserts[file][span[0]][1].append(opening)
        self.inserts[file][span[1]][0].append(closing)

    def texts(self) -> list[str]:
        """As JavaScript."""
        texts = []
        for file, inserts in zip(self.files, self.inserts, strict=True):
            parts, done, code = [], 0, erased(file)
            added = dict(code.additions)
            for offset in sorted({*inserts, *added}):
                closings, openings = inserts.get(offset, ((), ()))
                parts += [code.data[done:offset].decode(), added.get(offset, ""), *reversed(closings), *openings]
                done = offset
            texts.append("".join(parts) + code.data[done:].decode())
        return texts


@lru_cache(maxsize=64)
def javascript_text(file: SourceFile) -> str:
    return Insertions([file]).texts()[0]
