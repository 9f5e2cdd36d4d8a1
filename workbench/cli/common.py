"""What the commands share: exit codes, JSON and progress."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.control import Control
from workbench.phrases import counted as counted
from workbench.phrases import printable as printable

if TYPE_CHECKING:
    from workbench.project.project import Project

FORMAT = 1
EXIT_SAME, EXIT_DIFFERS, EXIT_UNKNOWN = 0, 1, 2
PATH = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def say(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))


def open_project() -> Project:
    """Imported here, because SQLite's helpers take longer to load than a small check takes."""
    from workbench.project.project import Project

    return Project.find(Path.cwd())


def explicit_paths(source: Path | None, target: Path | None) -> tuple[Path, Path] | None:
    """None where they are left to the project."""
    if source is not None and target is None:
        raise click.UsageError("Missing argument 'TARGET'.", click.get_current_context())
    return (source, target) if source and target else None


def print_json(fields: Mapping[str, Any]) -> None:
    print(json.dumps({"format": FORMAT, **fields}))


def print_failure(message: str) -> None:
    if "--json" in sys.argv:
        print_json({"verdict": "unknown", "error": message})
    click.echo(f"error: {printable(message, lines=True)}", err=True)


@contextmanager
def progress() -> Iterator[Control]:
    """Shows each stage on one line of a terminal's standard error, and clears it at the end."""
    if not sys.stderr.isatty():
        yield Control()
        return

    def show(message: str) -> None:
        click.echo(f"\r\x1b[K{printable(message)[:79]}", err=True, nl=False)

    try:
        yield Control(show)
    finally:
        show("")
