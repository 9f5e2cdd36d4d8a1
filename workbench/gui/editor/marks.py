"""What is painted on and beside one editor's lines."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.gui.state.line_tracker import LineTracker


@dataclass
class Marks:
    """Lines are numbered as they were when the map, the report or the search for typos was made.

    The methods take the numbers that lines have now.
    """

    map_lines: LineTracker = field(default_factory=lambda: LineTracker(0))
    bands: Sequence[tuple[int, ...]] = ()
    band_of: Mapping[int, int] = field(default_factory=dict)
    pinned: Collection[int] = ()  # Bands.
    lit: int | None = None

    report_lines: LineTracker = field(default_factory=lambda: LineTracker(0))
    suspects: Mapping[int, str] = field(default_factory=dict)  # With what was found there.
    chosen: Collection[int] = ()
    unreached: Collection[int] = ()
    step: Collection[int] = ()

    typo_lines: LineTracker = field(default_factory=lambda: LineTracker(0))
    heat: Sequence[float] = ()
    typos: Mapping[int, str] = field(default_factory=dict)

    def heat_at(self, line: int) -> float:
        then = self.typo_lines.then(line)
        return self.heat[then - 1] if 0 < then <= len(self.heat) else 0

    def band_at(self, line: int) -> int | None:
        return self.band_of.get(self.map_lines.then(line))

    def lines_of(self, band: int) -> list[int]:
        return [now for line in self.bands[band] if (now := self.map_lines.now(line))]

    def symbol_at(self, line: int) -> tuple[str, str, str] | None:
        """The shape and ink of the gutter's mark, and what it means."""
        then = self.report_lines.then(line)
        if then in self.step:
            return "step", "accent", "The step that is shown"
        if then in self.suspects:
            return "differs", "bad", self.suspects[then]
        if typo := self.typos.get(self.typo_lines.then(line)):
            return "edit", "doubt", typo
        if then in self.unreached:
            return "never-exercised", "doubt", "No test reached this line, so it is not checked"
        return ("pinned", "muted", "Paired by hand") if self.band_at(line) in self.pinned else None
