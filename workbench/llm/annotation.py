"""TransMap's prompt for mapping, as known text with a slot for each statement number."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.llm.worker import Slot
from workbench.paths import RESOURCES
from workbench.syntax.files import read_source

MOST_VARIANTS = 200
MOST_VARIANT_LENGTH = 500


@dataclass(frozen=True)
class Variant:
    instruction: str
    marker: str  # What stands before each number.


@dataclass(frozen=True)
class Pair:
    """Lines of both languages. The Python's are numbered from 1."""

    python: Sequence[str]
    javascript: Sequence[str]
    numbers: Sequence[Sequence[int]]  # For each JavaScript line, those that it may have.


@cache
def _texts() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "prompts" / "map.toml").read_text(encoding="utf-8"))


def bundled_variants() -> list[Variant]:
    return [Variant(instruction, marker) for instruction in _texts()["instructions"] for marker in _texts()["markers"]]


def _pair(example: dict[str, str]) -> Pair:
    lines = [line.rpartition(" ") for line in example["javascript"].split("\n")]
    return Pair(example["python"].split("\n"), [line[0] for line in lines], [[int(line[2])] for line in lines])


def examples() -> list[Pair]:
    return list(map(_pair, _texts()["example"]))


def worked_example() -> Pair:
    return _pair(_texts()["shot"])


def annotated(variant: Variant, pair: Pair) -> str:
    return "".join(slot.lead + slot.answers[0] for slot in _slots(variant, pair, ""))


def slots_for(variant: Variant, pair: Pair) -> list[Slot]:
    """The worked example comes first, and so is evaluated once for any number of pairs."""
    return _slots(variant, pair, f"{annotated(variant, worked_example())}\n\n")


def _slots(variant: Variant, pair: Pair, before: str) -> list[Slot]:
    python = "".join(f"{line}  # {variant.marker} {number}\n" for number, line in enumerate(pair.python, 1))
    head = f"{before}##### {variant.instruction}\n### Python\n{python}### JavaScript"
    return [
        Slot(f"{(head if index == 0 else '')}\n{line}  // {variant.marker} ", list(map(str, numbers)))
        for index, (line, numbers) in enumerate(zip(pair.javascript, pair.numbers, strict=True))
    ]


def read_variants(path: Path) -> list[Variant]:
    remedy = 'Give each variant as [[variant]] with instruction = "..." and, if you wish, marker = "...".'
    try:
        entries = tomllib.loads(read_source(path).text).get("variant")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. {remedy}") from None
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{path} holds no variants. {remedy}")
    if len(entries) > MOST_VARIANTS:
        raise InputError(f"{path} holds more than {MOST_VARIANTS} variants. Score fewer at a time.")
    variants = []
    for number, entry in enumerate(entries, 1):
        fields = {"marker": bundled_variants()[0].marker, **entry} if isinstance(entry, dict) else {}
        texts = [value.strip() for value in fields.values() if isinstance(value, str)]
        if fields.keys() != {"instruction", "marker"} or len(texts) != 2 or not all(texts):
            raise InputError(f"Variant {number} in {path} cannot be used. {remedy}")
        if any("\n" in text or len(text) > MOST_VARIANT_LENGTH for text in texts):
            raise InputError(
                f"Variant {number} in {path} is too long. Keep to one line of {MOST_VARIANT_LENGTH} characters."
            )
        variants.append(Variant(fields["instruction"].strip(), fields["marker"].strip()))
    return variants
