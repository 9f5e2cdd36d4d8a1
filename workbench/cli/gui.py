"""`workbench gui`."""

import os
import sys
from pathlib import Path

import click

from workbench.cli.common import EXIT_UNKNOWN, PATH, json_option, print_failure, print_json
from workbench.display import import_failure, require_display
from workbench.errors import InputError, SetupError


@click.command("gui")
@click.argument("project", type=PATH, required=False)
@json_option
def command(project: Path | None = None, as_json: bool = False) -> int:
    """Open the window, on the folder PROJECT or as it was left. `workbench` alone does the same."""
    if project and not project.exists():
        raise InputError(f"{project} does not exist. Check the path.")
    require_display()
    try:
        from workbench.gui.app import run
    except ImportError as error:
        raise import_failure(error) from error
    status = run(project, _give_up)
    if as_json:
        print_json({})
    return status


def _give_up(error: SetupError) -> None:
    print_failure(str(error))
    sys.stdout.flush()
    os._exit(EXIT_UNKNOWN)
