"""Comparing a port with its Python on generated inputs."""

from pathlib import Path

from workbench.control import Control
from workbench.explore import job
from workbench.explore.explorer import Exploration
from workbench.explore.search import Effort
from workbench.project.migration import Migration


def explore(migration: Migration, control: Control, effort: Effort) -> tuple[Exploration, list[Path]]:
    """And the file in which a project keeps the inputs that differ, if any was new."""
    subject = migration.subject()
    if subject.suites:
        migration.update_status(control)  # That also keeps the tests' calls, which exploring starts from.
    done = job.explore(subject, migration.options, effort, control, migration.memory())
    if written := migration.keep(done.found):
        migration.update_status(control)
    return done, written
