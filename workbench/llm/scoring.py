"""TransMap's prompt scoring: which wording makes a model likeliest to give the right statement numbers."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from workbench.control import Control
from workbench.errors import InputError
from workbench.llm.annotation import Variant, bundled_variants, examples, read_variants, slots_for
from workbench.llm.opening import open_named
from workbench.llm.worker import FullModel
from workbench.paths import user_home
from workbench.syntax.files import write_text

FORMAT = 1


@dataclass(frozen=True)
class Ranked:
    variant: Variant
    mean_rank: float  # 1 is the best.
    scores: tuple[float, ...]  # For each example, the summed log-probability of its right numbers.


def _file(model: FullModel) -> Path:
    return user_home() / "prompts" / f"{hashlib.sha256(model.identity()).hexdigest()[:24]}.json"


def _read(file: Path) -> tuple[dict[str, float], list[Ranked]]:
    try:
        stored: dict[str, Any] = json.loads(file.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"{file} is from a later workbench. Upgrade, or delete it.")
        ranking = [
            Ranked(Variant(**item["variant"]), float(item["mean_rank"]), tuple(map(float, item["scores"])))
            for item in stored["ranking"]
        ]
        return {key: float(value) for key, value in stored["scores"].items()}, ranking
    except FileNotFoundError, NotADirectoryError:
        return {}, []
    except OSError, ValueError, KeyError, TypeError, AttributeError:
        raise InputError(f"{file} cannot be read. Delete it, and score the prompts again.") from None


def stored_ranking(name: str) -> list[Ranked]:
    """From the last scoring that was finished. The best is first."""
    return _read(_file(open_named(name)))[1]


def best_variant(model: FullModel) -> Variant:
    return next((item.variant for item in _read(_file(model))[1]), bundled_variants()[0])


def rank(variants: Sequence[Variant], table: Sequence[Sequence[float]]) -> list[Ranked]:
    """`table` has a row of scores for each variant. Those that tie on an example share their ranks."""
    columns = list(zip(*table, strict=True))

    def place(score: float, column: Sequence[float]) -> float:
        return sum(other > score for other in column) + (column.count(score) + 1) / 2

    ranked = (
        Ranked(x, fmean(map(place, row, columns, strict=True)), tuple(row))
        for x, row in zip(variants, table, strict=True)
    )
    return sorted(ranked, key=lambda item: (item.mean_rank, -sum(item.scores)))


def score_prompts(
    name: str, control: Control, own: Path | None = None, *, only_own: bool = False, count: int | None = None
) -> list[Ranked]:
    """Ranks the variants on the first `count` examples, and stores the ranking. No score is worked out twice."""
    if only_own and not own:
        raise InputError("There are no variants of yours to score. Give their file with --variants.")
    variants = list(dict.fromkeys([*(() if only_own else bundled_variants()), *(read_variants(own) if own else ())]))
    model, pairs = open_named(name), examples()[:count]
    file = _file(model)
    scores, ranking = _read(file)

    def save() -> None:
        stored = {"format": FORMAT, "model": model.name, "scores": scores, "ranking": list(map(asdict, ranking))}
        write_text(file, json.dumps(stored), keep=False)

    table: list[list[float]] = []
    for variant in variants:
        table.append(row := list[float]())
        for pair in pairs:
            slots = slots_for(variant, pair)
            key = hashlib.sha256(json.dumps(slots).encode()).hexdigest()[:24]
            if key not in scores:
                control.report(f"Variant {len(table)} of {len(variants)}, example {len(row) + 1} of {len(pairs)}")
                scores[key] = sum(model.score(slots, control))
                save()
            row.append(scores[key])
    ranking = rank(variants, table)
    save()
    return ranking
