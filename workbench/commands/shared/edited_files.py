"""Writing edits that were proved: over the port, or as a copy of it."""

import os
from collections.abc import Collection
from pathlib import Path

from workbench.errors import ChangedOnDiskError, InputError
from workbench.execution.subject import Subject
from workbench.mapping.memo import Alignments
from workbench.mapping.v3 import save_map, source_map_v3
from workbench.pinpoint.check import map_subject
from workbench.project.local_imports import neighbours
from workbench.project.migration import Written
from workbench.repair.prover import Files
from workbench.syntax.files import SourceFile, read_source, write_bytes
from workbench.syntax.program import JAVASCRIPT_SUFFIXES
from workbench.syntax.saving import encode_like


def changed_files(before: Files, after: Files) -> list[SourceFile]:
    return [new for old, new in zip(before, after, strict=True) if old != new]


def as_saved(file: SourceFile) -> bytes:
    """In the encoding and line endings of the file on disk."""
    try:
        return encode_like(file.path, file.text, file.path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {file.path}: {error.strerror}. Put it back, and try again.") from error


def refuse_changes_since(files: Files, remedy: str) -> None:
    for file in files:
        if read_source(file.path).text != file.text:
            raise ChangedOnDiskError(f"{file.path} changed while the edits were proved, so none is applied. {remedy}")


def check_output(output: Path, target: Path) -> None:
    """Before the search, which takes a while."""
    if target.is_dir() and (output.is_file() or output.suffix in JAVASCRIPT_SUFFIXES):
        raise InputError(f"The port is the folder {target}, so -o must be a folder too. Or use --apply.")
    if not target.is_dir() and (output.is_dir() or output.suffix not in JAVASCRIPT_SUFFIXES):
        raise InputError(
            f"{output} is no name for a JavaScript file. Give -o a name that ends in .mjs, .js, .cjs or .ts."
        )


def copy_port(files: Files, target: Path, output: Path) -> Written:
    places = {output / os.path.relpath(file.path, target) if target.is_dir() else output: file for file in files}
    contents = {path: as_saved(file) for path, file in places.items()}
    if target.is_dir():  # Without these, the copy would not load.
        top = Path(os.path.abspath(target))
        others = [*neighbours(Path(os.path.abspath(file.path)) for file in files), top / "package.json"]
        contents.update(
            {
                output / p.relative_to(top): p.read_bytes()
                for p in others
                if p.is_relative_to(top) and os.access(p, os.R_OK)
            }
        )
    return {path: write_bytes(path, data) for path, data in contents.items()}


def renew_maps(subject: Subject, written: Collection[Path]) -> None:
    """A source map that lies beside a port would now send a debugger to the wrong lines."""
    maps = {
        at: file.path.with_name(f"{file.path.name}.map")
        for at, file in enumerate(subject.target)
        if file.path in written
    }
    if present := {at: path for at, path in maps.items() if path.is_file()}:
        pairs = map_subject(subject, {}, Alignments())
        for at, path in present.items():
            save_map(path, source_map_v3(pairs, at, path.parent))
