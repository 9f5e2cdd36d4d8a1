"""Proposing fixes, and writing them."""

from pathlib import Path

from workbench.commands.shared.edited_files import as_saved, changed_files, copy_port, refuse_changes_since
from workbench.control import Control
from workbench.llm.opening import open_model
from workbench.naturalness.corpus.pending import remember
from workbench.pinpoint.report import Finding
from workbench.project.author import Author
from workbench.project.migration import Change, Migration, Written
from workbench.repair import job
from workbench.repair.job import Fix, Repair
from workbench.syntax.files import write_text
from workbench.syntax.program import folder_of


def repair(
    migration: Migration,
    control: Control,
    model: str | None = None,
    seconds: float | None = None,
    only: Finding | None = None,
) -> Repair:
    """Writes nothing."""
    subject, chosen = migration.subject(), model or migration.model
    opened = open_model(chosen) if chosen else None
    return job.repair(subject, migration.options, control, migration.memory(), model=opened, seconds=seconds, only=only)


def author_of(fix: Fix, done: Repair) -> Author:
    return Author("repair", done.model if fix.prompt else None, fix.prompt, "; ".join(fix.titles))


def apply_fixes(migration: Migration, done: Repair) -> Written:
    """Writes over the port. In a project each fix is a revision; elsewhere each file gets a backup."""
    refuse_changes_since(done.original, "Repair again.")
    if done.fixes and done.after.verdict == "same":
        remember(done.repaired)
    changes = [
        Change(file.path, as_saved(file), author_of(fix, done))
        for fix in done.fixes
        for file in changed_files(fix.before, fix.after)
    ]
    added = _write_added(done, migration.subject().target_root)  # First, so that the port loads at every moment.
    return migration.save_all(changes) | added | dict.fromkeys(migration.keep(done.found))


def write_copy(done: Repair, target: Path, output: Path) -> Written:
    """The whole port, unless it is wrong and nothing was proved."""
    if not done.fixes and done.after.verdict != "same":
        return {}
    return copy_port(done.repaired, target, output) | _write_added(done, output)


def _write_added(done: Repair, port: Path) -> Written:
    folder = folder_of(port)
    return {folder / name: write_text(folder / name, text) for name, text in done.added.items()}
