"""The `workbench` command."""

import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

import click

from workbench import __version__
from workbench.cli.common import EXIT_UNKNOWN, print_failure
from workbench.cli.text_encoding import switch_to_utf8
from workbench.errors import CancelledError, WorkbenchError

# Each is imported only when it is used, which keeps the start quick.
COMMANDS = (
    "gui",
    "pinpoint",
    "explore",
    "map",
    "translate",
    "sync",
    "repair",
    "polish",
    "export",
    "init",
    "status",
    "history",
    "typos",
    "learn",
    "run",
    "mutate",
    "corpus",
    "models",
    "prompts",
    "doctor",
)
EXIT_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        found: click.Command | None = (
            importlib.import_module(f"workbench.cli.{name}").command if name in COMMANDS else None
        )
        return found


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="workbench")
@click.pass_context
def workbench(context: click.Context) -> object:
    """Port Python to JavaScript, prove the port with the Python tests, and find the line that is wrong.

    With no command, opens the window.
    """
    return None if context.invoked_subcommand else context.invoke(importlib.import_module("workbench.cli.gui").command)


def _fail(message: str, status: int) -> NoReturn:
    print_failure(message)
    sys.exit(status)


def main() -> None:
    switch_to_utf8()
    gc.set_threshold(50_000)  # The defaults spend a tenth of a large check on collecting.
    # Unwinding is what stops the children and removes the scratch folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = workbench.main(prog_name="workbench", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.UsageError as error:
        _fail(
            f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'workbench'} --help`.",
            EXIT_UNKNOWN,
        )
    except KeyboardInterrupt, click.Abort:
        _fail(str(CancelledError()), EXIT_INTERRUPTED)
    except WorkbenchError as error:
        _fail(str(error), EXIT_UNKNOWN)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = EXIT_UNKNOWN
    gc.freeze()  # Or the interpreter would walk everything once more on its way out.
    sys.exit(status)
