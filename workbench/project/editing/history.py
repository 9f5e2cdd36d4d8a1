"""Reading and restoring from the history, for a process that holds no project open."""

from workbench.project.history import timeline
from workbench.project.history.database import Row
from workbench.project.location import Location


def entries(location: Location, limit: int) -> list[Row]:
    with location.entered() as project:
        project.notice_edits()
        return timeline.page(project.database, limit=limit)


def run_details(location: Location, number: int) -> Row:
    with location.entered() as project:
        return timeline.details(project.database, number)


def revision_diff(location: Location, first: int, second: int | None) -> str:
    with location.entered() as project:
        return project.revisions.diff(first, second)


def restore(location: Location, number: int) -> str:
    """Returns the file's name."""
    with location.entered() as project:
        return project.revisions.restore(number)[0]
