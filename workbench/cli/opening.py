"""From a command's paths and options to what it works on."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from workbench.cli.check_options import options_from
from workbench.cli.common import explicit_paths, open_project
from workbench.project.migration import GivenFiles, Migration
from workbench.project.settings.project_file import find_root


@contextmanager
def open_migration(
    source: Path | None, target: Path | None, tests: Path | None, given: dict[str, Any], *, writes: bool = False
) -> Iterator[Migration]:
    """The files, or with no paths the project. What a command `writes` inside a project goes into its history."""
    paths = explicit_paths(source, target)
    with ExitStack() as stack:
        if paths:
            history = stack.enter_context(open_project()) if writes and find_root(Path.cwd()) else None
            yield GivenFiles(*paths, tests, options_from(given), history=history)
        else:
            project = stack.enter_context(open_project())
            project.override(options_from(given, project.options), tests)
            yield project
