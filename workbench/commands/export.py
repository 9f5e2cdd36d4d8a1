"""Writing a port as an npm package."""

from collections.abc import Collection
from pathlib import Path

from workbench.control import Control
from workbench.project.export import job
from workbench.project.export.authorship import authors_of
from workbench.project.export.package import Private
from workbench.project.migration import Migration
from workbench.project.project import Project


def export(
    migration: Migration,
    control: Control,
    folder: Path,
    name: str | None = None,
    version: str | None = None,
    published: Collection[Private] = (),
) -> job.Export:
    """A project's history adds who wrote each line, and which functions changed after they were ported."""
    subject, options = migration.subject(), migration.options
    authors = None
    if isinstance(migration, Project):
        authors = {file.path: authors_of(migration, migration.name_of(file.path)) for file in subject.target}
    return job.export(subject, options, folder, control, name, version, authors, published, migration.outdated)
