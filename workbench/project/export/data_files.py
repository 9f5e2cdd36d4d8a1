"""Which files besides code an export takes from the port's directory."""

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.subject import Subject
from workbench.pinpoint.options import Options
from workbench.project.local_imports import neighbours
from workbench.syntax.program import DEPENDENCY_FOLDER, JAVASCRIPT_SUFFIXES, folder_of, list_files
from workbench.translate.data.declarations import Declarations
from workbench.translate.data.manifest import read_manifest
from workbench.translate.data.omissions import OMISSIONS_FILE, REMEDY, create_omission_files, format_paths
from workbench.translate.data.patterns import expand_patterns, find_private_files, is_hidden, is_matched
from workbench.translate.data.reads import trace_untested_reads
from workbench.translate.data.selection import DataFile
from workbench.translate.edits import written_under
from workbench.translate.package_files import LICENCE_FILE
from workbench.translate.recorded import record_tests

_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n\0]+)["']""")


@dataclass(frozen=True)
class ExportedData:
    files: dict[str, bytes]  # By their paths in the package.
    omitted: tuple[Path, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        note = f"These files of the port are left out of the package: {format_paths(self.omitted)}. {REMEDY}"
        return (note,) if self.omitted else ()


def select_exported_data(subject: Subject, options: Options, control: Control, *, is_exact: bool) -> ExportedData:
    """`is_exact` says whether the built-in translator wrote the port."""
    root = folder_of(Path(os.path.abspath(subject.target_root)))
    source_root = folder_of(Path(os.path.abspath(subject.source_root)))
    modules = [Path(os.path.abspath(file.path)) for file in subject.target]
    referenced = neighbours(modules)
    copied = list(written_under(root)) if is_exact else []
    libraries = map(Path, list_files(root / DEPENDENCY_FOLDER, lambda name: not name.endswith(".bak"), with_tests=True))
    named = [
        root / path.relative_to(base)
        for path in expand_patterns(options.data_patterns)
        for base in (root, source_root)
        if path.is_relative_to(base)
    ]
    candidates = [
        path
        for path in dict.fromkeys([*referenced, *copied, *(libraries if is_exact else ()), *named])
        if path.suffix not in JAVASCRIPT_SUFFIXES and path.is_file()
    ]
    imported = set(_list_imported([*modules, *(path for path in referenced if path.suffix in JAVASCRIPT_SUFFIXES)]))
    private_files = find_private_files(candidates, root / modules[0].name)
    # A handwritten port names its data in its own text. A translation's strings are the Python's, and name anything.
    approved = imported | (set() if is_exact else set(referenced) - private_files) | read_manifest(root).keys()
    approved |= {path for path in candidates if path.name in (OMISSIONS_FILE, LICENCE_FILE)}
    originals = {path: source_root / path.relative_to(root) for path in candidates if path.is_relative_to(root)}
    approved |= {
        path for path in originals if is_matched(path, options.data_patterns, is_private=path in private_files)
    }
    if unapproved := {path: original for path, original in originals.items() if path not in approved}:
        approved |= _approve_by_originals(unapproved, subject, options, control)
    for path in candidates:
        if path not in originals and path in {*imported, *(() if is_exact else referenced)}:
            raise InputError(
                f"The port uses {path}, which is outside {root}. Move it in there, or give a folder that holds both."
            )
    omitted = [path for path in originals if path not in approved]
    contents = {path: _read_file(path) for path in originals if path in approved}
    for path, data in create_omission_files(DataFile(path, path, None) for path in omitted if is_exact).items():
        contents[path] = _merge_omissions(contents[path], data) if path in contents else data
    files = {f"lib/{path.relative_to(root).as_posix()}": data for path, data in contents.items()}
    return ExportedData(files, tuple(Path(os.path.relpath(path)) for path in omitted))


def _list_imported(modules: Sequence[Path]) -> Iterator[Path]:
    for module in modules:
        for specifier in _IMPORT.findall(_read_file(module).decode(errors="replace")):
            yield from (Path(os.path.normpath(module.parent / (specifier + suffix))) for suffix in ("", ".json"))


def _approve_by_originals(
    originals: dict[Path, Path], subject: Subject, options: Options, control: Control
) -> set[Path]:
    """Return the port's files whose counterparts in SOURCE are named, declared or read.

    The tests run again for this, which only files that the port's manifest lacks call for.
    """
    module = min((Path(os.path.abspath(file.path)) for file in subject.source), key=lambda path: len(path.parts))
    existing = [path for path in originals.values() if path.is_file()]
    declarations, private_files = Declarations(module), find_private_files(existing, module)
    approved = {
        path
        for path, original in originals.items()
        if original in existing
        if is_matched(original, options.data_patterns, is_private=original in private_files)
        or declarations.is_declared(original, is_private=original in private_files)
    }
    if approved == originals.keys():
        return approved
    recorded = record_tests(replace(subject, explored=()), options.run, control)
    trace_untested_reads(recorded.reads, subject, recorded.recordings.values(), options.run, control)
    read_files = recorded.reads.list_files({file.absolute for file in subject.source})
    source_root = folder_of(Path(os.path.abspath(subject.source_root)))
    return approved | {
        path
        for path, original in originals.items()
        if not is_hidden(original, source_root)
        if original.resolve() in read_files or _is_copy_of_dependency_data(path, recorded.reads.files)
    }


def _is_copy_of_dependency_data(path: Path, read_files: Collection[Path]) -> bool:
    namesakes = (other for other in read_files if other.name == path.name and other.is_file())
    return DEPENDENCY_FOLDER in path.parts and any(_read_file(other) == _read_file(path) for other in namesakes)


def _merge_omissions(earlier: bytes, added: bytes) -> bytes:
    try:
        table = json.loads(earlier)
        table["digests"] = sorted({*table["digests"], *json.loads(added)["digests"]})
    except ValueError, TypeError, KeyError:
        return added
    return json.dumps(table, indent=1).encode() + b"\n"


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
