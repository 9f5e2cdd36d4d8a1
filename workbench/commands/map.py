"""Mapping a port to its Python. Neither program runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.control import Control
from workbench.mapping.source_map import SourceMap
from workbench.mapping.v3 import write_v3
from workbench.pinpoint.check import map_subject
from workbench.project.author import Author
from workbench.project.migration import Migration

if TYPE_CHECKING:
    from workbench.mapping.by_model import Method


def map_port(
    migration: Migration,
    control: Control,
    names: Mapping[str, str] | None = None,
    model: str | None = None,
    method: Method = "both",
    only: Path | None = None,
) -> tuple[SourceMap, list[float | None]]:
    """With the project's pairs and pins. A model adds its confidence in each of the map's `line_pieces`.

    `only` is the one Python file that the model is asked about.
    """
    subject = migration.subject()
    pairs = map_subject(subject, {**migration.options.run.names, **(names or {})}, migration.memory().alignments)
    if not model:
        return pairs, []
    from workbench.llm.opening import open_named
    from workbench.mapping.by_model import map_with_model

    made = map_with_model(pairs, open_named(model), method, control, subject.pins, only)
    return made.pairs, made.line_confidences()


def write_maps(migration: Migration, pairs: SourceMap, *, link: bool) -> list[Path]:
    author = Author("workbench", note="linked to its source map")
    return write_v3(pairs, link=link, save=lambda path, data: migration.save(path, data, author, backup=False))
