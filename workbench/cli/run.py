"""`workbench run`."""

import os
import signal
import sys
from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import PATH, json_option, print_json, printable, progress
from workbench.cli.corpus_options import corpus_option, show_suspect
from workbench.errors import WorkbenchError
from workbench.execution.python_environments import find_python
from workbench.naturalness.typos.script import learn_from, run_script, suspect_of

EXIT_TIMED_OUT = 124  # As timeout(1) has it.
DAY = 86_400


class _Run(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Ends the options at the first word that is not one of ours, or click would find `-h` in `-mhttp.server`."""
        ours = {name: item for item in self.get_params(ctx) if isinstance(item, click.Option) for name in item.opts}
        end = 0
        while end < len(args) and (option := ours.get(args[end].partition("=")[0])):
            end += 1 if option.is_flag or "=" in args[end] else 2
        if end < len(args) and args[end] != "--":
            args = [*args[:end], "--", *args[end:]]
        return super().parse_args(ctx, args)


@click.command("run", cls=_Run)
@click.argument("words", metavar="SCRIPT [ARGUMENT]...", type=click.UNPROCESSED, nargs=-1, required=True)
@corpus_option
@click.option("--python", type=PATH, help="The interpreter or virtual environment. By default, as for `pinpoint`.")
@click.option(
    "--timeout", type=click.IntRange(1, 365 * DAY), default=DAY, metavar="N", help="Stop it after N seconds, not a day."
)
@click.option(
    "--memory", type=click.IntRange(16, 1 << 30), metavar="MB", help="Allow it this much, not all the machine has."
)
@json_option
def command(
    words: tuple[str, ...], corpus: Path | None, python: Path | None, timeout: int, memory: int | None, as_json: bool
) -> int:
    """Run a script as `python` would: learn it if it succeeds, and point at a likely typo if it fails.

    Put these options first. All that follows goes to Python, so `workbench run -m pytest` works too.
    """
    near = [Path(words[0]).parent if os.path.isfile(words[0]) else Path.cwd()]
    interpreter = find_python(python, near)
    ending = run_script(interpreter.path, words, timeout, memory, quiet=as_json)
    if ending.status > 0 and ending.lines and interpreter.fallback_notice:  # Only after an uncaught exception.
        click.echo(f"workbench: {printable(interpreter.fallback_notice)}", err=True)
    found = None
    try:
        with progress() as control:
            if ending.status == 0:
                learn_from(ending, corpus, control)
            elif ending.status > 0:
                found = suspect_of(ending, corpus, control)
    except WorkbenchError as error:  # The script's exit code stands.
        click.echo(f"workbench: {printable(str(error))}", err=True)
    if ending.timed_out:
        click.echo(f"workbench: stopped after {timeout} s. Allow more with --timeout.", err=True)
    status = EXIT_TIMED_OUT if ending.timed_out else ending.status
    if as_json:
        learned = [str(file.path) for file in ending.files if status == 0]
        print_json(
            {
                "status": status,
                "python": asdict(interpreter),
                "learned": learned,
                "suspect": found and {"file": str(found[0].path), **asdict(found[1])},
            }
        )
    elif found:
        click.echo(err=True)
        show_suspect(*found, err=True)
    if status < 0:  # A shell tells death by a signal from an exit code.
        sys.stdout.flush()
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status
