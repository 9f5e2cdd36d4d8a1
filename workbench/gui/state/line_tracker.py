"""Following lines through edits, so that marks stay on the code that they are about."""

from functools import cached_property


class LineTracker:
    """Relates a file's lines at one moment to its lines now. Both count from 1; 0 stands for none."""

    def __init__(self, count: int) -> None:
        self._origins = list(range(1, count + 1))

    def splice(self, first: int, old: int, new: int, *, whole_lines: bool) -> None:
        """An edit that began in line `first` replaced `old` line breaks with `new`."""
        kept = self._origins[first - 1 + (old if whole_lines else 0) :][:1] or [0]
        self._origins[first - 1 : first + old] = [0] * new + kept if whole_lines else kept + [0] * new
        self.__dict__.pop("_places", None)

    def then(self, line: int) -> int:
        return self._origins[line - 1] if 0 < line <= len(self._origins) else 0

    def now(self, line: int) -> int:
        return line if self.then(line) == line else self._places.get(line, 0)

    @cached_property
    def _places(self) -> dict[int, int]:
        return dict(zip(self._origins, range(1, len(self._origins) + 1), strict=True))
