"""The results of an experiment, as UnnaturalCode's Tables 2 to 7."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from workbench.naturalness.evaluation.experiment import Trial
from workbench.naturalness.evaluation.mutants import KINDS, TOKEN_TYPES

Cell = str | int | float
_SHARES = ("Mutants", "Py", "Py Only", "Ours", "Ours Only", "Both", "Either", "None", "Window")
_DISTANCES = (0, 1, 2, 5, 10, 20)


@dataclass(frozen=True)
class Table:
    number: int  # As in the paper.
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


def tables(trials: Sequence[Trial]) -> list[Table]:
    failing = [trial for trial in trials if trial.error]
    errors = [error for error, _ in Counter(trial.error or "None" for trial in trials).most_common()]
    return [
        _located(2, "Mutations located, by kind", "Kind", KINDS, trials, lambda trial: trial.kind),
        _located(3, "Mutations that cause an error located, by kind", "Kind", KINDS, failing, lambda trial: trial.kind),
        _located(
            4, "The same, by the type of the token", "Token", TOKEN_TYPES, failing, lambda trial: trial.token_type
        ),
        _frequencies(errors, trials),
        _located(6, "Mutations located, by error", "Error", errors, trials, lambda trial: trial.error or "None"),
        _distances(failing),
    ]


def _share(flags: Iterable[bool]) -> float:
    listed = list(flags)
    return round(sum(listed) / len(listed), 4)


def _located(
    number: int,
    title: str,
    label: str,
    keys: Sequence[str],
    trials: Sequence[Trial],
    key_of: Callable[[Trial], str | None],
) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for key in (*keys, "All"):
        if group := [trial for trial in trials if key_of(trial) == key or (key == "All" and key_of(trial))]:
            found = [(trial.error_line == trial.line, trial.our_line == trial.line) for trial in group]
            flags = [
                (py, py and not ours, ours, ours and not py, py and ours, py or ours, not (py or ours), trial.in_window)
                for (py, ours), trial in zip(found, group, strict=True)
            ]
            rows.append((key, len(group), *map(_share, zip(*flags, strict=True))))
    return Table(number, title, (label, *_SHARES), tuple(rows))


def _frequencies(errors: Sequence[str], trials: Sequence[Trial]) -> Table:
    groups = {
        kind: group for kind in KINDS[:3] if (group := [item.error or "None" for item in trials if item.kind == kind])
    }
    rows = (
        (
            error,
            *(
                cell
                for group in groups.values()
                for cell in (_share(seen == error for seen in group), group.count(error))
            ),
        )
        for error in errors
        if any(error in group for group in groups.values())
    )
    columns = (name for kind in groups for name in (kind, f"{kind} count"))
    return Table(5, "How often each error follows a token's mutation", ("Error", *columns), tuple(rows))


def _distances(trials: Sequence[Trial]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for kind in KINDS:
        group = [trial for trial in trials if trial.kind == kind]
        for name, field in (("Py", "error_line"), ("Ours", "our_line"), ("Window", "window_line")) if group else ():
            gaps = [abs(line - trial.line) if (line := getattr(trial, field)) else float("inf") for trial in group]
            within = (_share(gap <= most for gap in gaps) for most in _DISTANCES)
            rows.append((kind, name, *within, _share(gap > _DISTANCES[-1] for gap in gaps)))
    columns = ("0", *(f"0-{most}" for most in _DISTANCES[1:]), f">{_DISTANCES[-1]}")
    return Table(7, "Lines from the answer to a mutation that causes an error", ("Kind", "By", *columns), tuple(rows))
