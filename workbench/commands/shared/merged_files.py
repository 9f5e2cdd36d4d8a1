"""Writing the ports that a merge changed, and the files that they need."""

from collections.abc import Mapping
from pathlib import Path

from workbench.commands.shared.edited_files import as_saved, renew_maps
from workbench.commands.shared.translated_files import save_translated
from workbench.mapping.v3 import save_map
from workbench.project.author import Author
from workbench.project.migration import Migration, Written
from workbench.syntax.files import SourceFile
from workbench.syntax.program import HELPER_MODULE
from workbench.translate.by_rules import RulesPort, is_untouched
from workbench.translate.data.manifest import update_manifest
from workbench.translate.edits import is_as_written
from workbench.translate.merging.baseline import write_baseline
from workbench.translate.merging.module import MergedModule


def save_merged(
    migration: Migration,
    port: RulesPort,
    present: Mapping[SourceFile, SourceFile],
    merged: Mapping[SourceFile, MergedModule],
) -> tuple[Written, list[str]]:
    """And a note for each of the files beside the ports that was edited, and is therefore left."""
    targets, notes = port.task.targets, []
    texts = {
        targets[file]: each.text
        for file, each in merged.items()
        if file not in present or present[file].text != each.text
    }
    pure = {
        path: as_saved(SourceFile(path, text)) if path.exists() else text.encode()
        for path, text in texts.items()
        if text == port.texts.get(path)
    }
    needs_support = port.task.chosen or any(HELPER_MODULE in text for text in texts.values())
    support = {path: text.encode() for path, text in port.texts.items() if path not in targets.values()} | port.data
    for path, data in support.items() if needs_support else ():
        if not path.is_file() or (path.read_bytes() != data and _is_unedited(migration, path)):
            pure[path] = data
        elif path.read_bytes() != data:
            notes.append(f"{path} was edited by hand, so it is left as it is. Delete it to have it written anew.")
    written = save_translated(migration, port, pure)
    if needs_support:
        update_manifest(port.task.helper_module.parent, port.data_files)
    for path in texts.keys() - pure.keys():
        author = Author("workbench", note="a new translation, merged with the edits")
        written[path] = migration.save(path, as_saved(SourceFile(path, texts[path])), author)
    for file, each in merged.items():
        if each.baseline is not None:
            write_baseline(targets[file], each.baseline, alone=any(step.outcome == "kept" for step in each.steps))
    for path in texts.keys() & pure.keys():
        save_map(map_path := path.with_name(f"{path.name}.map"), port.maps[map_path])
    if edited := texts.keys() - pure.keys():
        renew_maps(migration.subject(), edited)
    return written, notes


def _is_unedited(migration: Migration, path: Path) -> bool:
    return is_as_written(path) or is_untouched(path) or migration.is_as_translated(path)
