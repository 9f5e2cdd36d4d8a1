"""Proposing rewrites, and writing or undoing them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.commands.shared.edited_files import as_saved, changed_files, copy_port, refuse_changes_since, renew_maps
from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.subject import Subject
from workbench.llm.opening import open_model
from workbench.polish import job, journal
from workbench.polish.job import ATTEMPTS, Polish
from workbench.project.author import Author
from workbench.project.migration import Change, Migration, Written
from workbench.repair.job import diff_of


@dataclass(frozen=True)
class Undone:
    subject: Subject  # As it is now.
    functions: Sequence[str]
    diff: str
    written: Written


def polish(
    migration: Migration, control: Control, model: str | None, only: Collection[str] = (), attempts: int = ATTEMPTS
) -> Polish:
    """Writes nothing."""
    subject, model = migration.subject(), model or migration.model
    if not model:
        raise InputError("Polishing needs a model. Give --model; `workbench models list` shows the names.")
    for file in subject.target:  # One that is damaged should stop the work before it starts, not after.
        journal.read_journal(file.path)
    opened, memory = open_model(model), migration.memory()
    return job.polish(subject, opened, migration.options, control, memory, only=only, attempts=attempts)


def write_copy(done: Polish, output: Path) -> Written:
    """The whole port, unless it is wrong and nothing was proved."""
    is_wanted = done.rewrites or done.report.verdict == "same"
    return copy_port(done.polished, done.subject.target_root, output) if is_wanted else {}


def apply_rewrites(migration: Migration, done: Polish) -> Written:
    """Writes over the port. In a project each rewrite is a revision; elsewhere each file gets a backup."""
    refuse_changes_since(done.original, "Polish again.")
    for rewrite in done.rewrites:  # First, so that nothing is written that could not be undone.
        journal.note(rewrite)
    changes = [
        Change(file.path, as_saved(file), Author("model", done.model, rewrite.prompt, f"polished {rewrite.function}"))
        for rewrite in done.rewrites
        for file in changed_files(rewrite.before, rewrite.after)
    ]
    written = migration.save_all(changes)
    renew_maps(replace(done.subject, target=done.polished), written)
    return written


def undo_rewrites(migration: Migration, only: Collection[str]) -> Undone:
    subject = migration.subject()
    results = [journal.undone(file, only) for file in subject.target]
    names = [name for _, own, _ in results for name in own]
    if (missing := sorted(set(only) - set(names))) or not names:
        what = f"{missing[0]} is not" if missing else "No function is"
        raise InputError(f"{what} as `polish` left it, so nothing is undone. A backup or the history has the old text.")
    written: Written = {}
    for file, own, remaining in results:
        if own:
            author, data = Author("workbench", note=f"undid the polish of {', '.join(own)}"), as_saved(file)
            written[file.path] = migration.save(file.path, data, author)
            journal.write_journal(file.path, remaining)
    files = tuple(file for file, _, _ in results)
    renew_maps(replace(subject, target=files), written)
    return Undone(replace(subject, target=files), names, diff_of(tuple(subject.target), files), written)
