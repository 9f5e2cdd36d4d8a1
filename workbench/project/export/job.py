"""Exporting a port."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.formatting import NOT_FORMATTED, has_prettier
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject
from workbench.execution.workspace import Workspace
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.export.data_files import select_exported_data
from workbench.project.export.identity import check_name, check_version, default_name
from workbench.project.export.metadata import metadata_of
from workbench.project.export.package import WRITTEN_FILE, Private, package_files, source_name
from workbench.project.export.proof import Outdated, prove
from workbench.project.export.review import review_page
from workbench.project.history.database import digest
from workbench.project.history.revisions import hash_file
from workbench.syntax.files import write_bytes

VERSION = "0.1.0"  # Where the Python states none.


@dataclass(frozen=True)
class Export:
    folder: Path
    name: str
    files: tuple[str, ...]
    backups: tuple[Path, ...]  # Of files that had been edited since the last export.
    report: Report
    omitted_data: tuple[Path, ...] = ()


def export(
    subject: Subject,
    options: Options,
    folder: Path,
    control: Control,
    name: str | None = None,
    version: str | None = None,
    authors: Mapping[Path, list[str]] | None = None,
    published: Collection[Private] = (),
    changed: Outdated = lambda _: (),
) -> Export:
    """Checks the port, and writes the package whatever the verdict, which its report and its tests then show."""
    node = find_node(options.run.node)
    if name:
        check_name(name, node)
    metadata = metadata_of(subject.source_root, subject.source)
    version = metadata.fields.get("version", VERSION) if version is None else version
    check_version(version)
    earlier = _earlier_export(folder, subject)
    proof = prove(subject, options, control, changed)
    is_exact = any(comparison.exact for comparison in proof.comparisons)
    exported_data = select_exported_data(proof.subject, options, control, is_exact=is_exact)
    control.report("Writing the package")
    name = name or default_name(source_name(proof), node)
    with Workspace(proof.subject, options.run, control) as workspace:
        files = package_files(proof, name, version, metadata, published, workspace, exported_data.files)
    files["report.html"] = review_page(proof, f"{name} {version}: review of the port", authors).encode()
    # The list of files goes first, so that an export that is cut short can be made again.
    _write_digests(folder, {**dict.fromkeys(files, ""), **earlier})
    backups = [
        write_bytes(folder / path, data, keep=hash_file(str(folder / path)) != earlier.get(path))
        for path, data in files.items()
    ]
    for path in earlier.keys() - files.keys():
        if ".." not in Path(path).parts and not os.path.isabs(path) and hash_file(str(folder / path)) == earlier[path]:
            with suppress(OSError):
                (folder / path).unlink()
    _write_digests(folder, {path: digest(data) for path, data in files.items()})
    notes = (*proof.report.notes, *exported_data.notes, *(() if has_prettier() else [NOT_FORMATTED]))
    report = replace(proof.report, notes=notes)
    return Export(folder, name, tuple(sorted(files)), tuple(filter(None, backups)), report, exported_data.omitted)


def _write_digests(folder: Path, hashes: Mapping[str, str]) -> None:
    write_bytes(folder / WRITTEN_FILE, json.dumps(hashes, indent=1).encode(), keep=False)


def _earlier_export(folder: Path, subject: Subject) -> dict[str, str]:
    real = Path(os.path.realpath(folder))
    if (root := subject.target_root).is_dir() and real.is_relative_to(os.path.realpath(root)):
        raise InputError(
            f"{folder} is inside {root}, where its files would count as the port. Choose a folder outside."
        )
    try:
        if (folder / WRITTEN_FILE).exists():
            return dict(json.loads((folder / WRITTEN_FILE).read_bytes()))
        if not folder.exists() or not os.listdir(folder):
            return {}
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"Cannot export into {folder}: {error}. Choose a new or empty folder.") from None
    raise InputError(f"{folder} holds other files. Choose a new or empty folder, or one that holds an earlier export.")
