"""The Python's comments and blank lines, handed out in order."""

import ast
import re
from collections import deque

from workbench.syntax.files import SourceFile

# Python's own tokenizer would take longer than the whole translation.
_STRING_OR_COMMENT = re.compile(
    r'''#.*|"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\[\s\S]|'(?!\'\'))*+\'\'\''''
    r"""|"(?:[^"\\\n]|\\[\s\S])*+"|'(?:[^'\\\n]|\\[\s\S])*+'"""
)
_FOR_PYTHON = re.compile(r"#!|#.*coding[:=]|#\s*(type:|noqa|ruff:|pragma|pylint:|fmt:)")


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def comment(text: str) -> str:
    """The space keeps the user's words from being read as a directive, such as that of a source map."""
    return f"// {printable(text[1:].removeprefix(' ').expandtabs(4))}".rstrip()


class Comments:
    def __init__(self, file: SourceFile, *, is_kept: bool) -> None:
        self.rows = file.lines
        self.waiting: deque[tuple[int, str]] = deque()
        line, counted = 1, 0
        for found in _STRING_OR_COMMENT.finditer(file.text if is_kept else ""):
            if found[0][0] == "#" and not _FOR_PYTHON.match(found[0]):
                line, counted = line + file.text.count("\n", counted, found.start()), found.start()
                self.waiting.append((line, comment(found[0])))

    def _gap_above(self, line: int) -> list[str]:
        return [""] if line > 1 and not self.rows[line - 2].strip() else []

    def until(self, last: int) -> list[str]:
        """The comments up to a line, with an empty string for each gap above one."""
        taken = []
        while self.waiting and self.waiting[0][0] <= last:
            line, text = self.waiting.popleft()
            taken += [*self._gap_above(line), text]
        return taken

    def before(self, statement: ast.stmt | ast.ExceptHandler) -> list[str]:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        starts_line = not self.rows[first - 1].encode()[: statement.col_offset].strip()
        return self.until(first - 1) + (self._gap_above(first) if starts_line else [])

    def on(self, line: int) -> str:
        return self.waiting.popleft()[1] if self.waiting and self.waiting[0][0] == line else ""

    def closing(self, last: ast.stmt | ast.ExceptHandler) -> list[str]:
        """The comments that follow a block's last statement, and are indented like it."""
        line = end = last.end_lineno or 0
        while self.waiting and line < len(self.rows) and self.rows[line].lstrip()[:1] in ("", "#"):
            line += 1
            row = self.rows[line - 1]
            if row.strip():
                if len(row) - len(row.lstrip()) < last.col_offset:
                    break
                end = line
        return self.until(end)
