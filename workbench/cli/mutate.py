"""`workbench mutate`."""

import csv
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, counted, json_option, print_json, progress, say
from workbench.cli.corpus_options import warn_skipped
from workbench.errors import InputError
from workbench.execution.python_environments import find_python
from workbench.naturalness.evaluation.experiment import RUN_SECONDS, ExperimentPlan, experiment
from workbench.naturalness.evaluation.mutants import KINDS
from workbench.naturalness.evaluation.tables import Table, tables

WARNING = (
    "--run executes randomly changed code with your rights. It runs in a temporary copy, but can still delete or "
    "change any other file of yours and use the network."
)


@click.command("mutate")
@click.argument("path", type=PATH)
@click.option(
    "--count",
    type=click.IntRange(1, 100_000),
    default=ExperimentPlan.count,
    show_default=True,
    metavar="N",
    help="Mutants of each kind.",
)
@click.option(
    "--seed",
    type=int,
    default=ExperimentPlan.seed,
    show_default=True,
    metavar="N",
    help="The same seed gives the same mutants.",
)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(KINDS),
    multiple=True,
    metavar="KIND",
    help=f"Only this one of {', '.join(KINDS)}.",
)
@click.option("--unseen", is_flag=True, help="Mutate every fifth file and learn only the others.")
@click.option(
    "--corpus", type=PATH, metavar="FILE", help="Use this corpus, rather than learn the files for the occasion."
)
@click.option("--run", is_flag=True, help=f"Also run each mutant that compiles, for up to {RUN_SECONDS} s. Asks first.")
@click.option("--yes", is_flag=True, help="With --run, do not ask.")
@click.option("--python", type=PATH, help="With --run, the interpreter or virtual environment.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the tables as CSV, one value to a row.")
@json_option
def command(
    path: Path,
    count: int,
    seed: int,
    kinds: tuple[str, ...],
    unseen: bool,
    corpus: Path | None,
    run: bool,
    yes: bool,
    python: Path | None,
    as_csv: bool,
    as_json: bool,
) -> int:
    """Put random typos into copies of working code, and count how many the interpreter and `typos` locate.

    PATH is a folder or a file, and is not changed. The tables are those of the UnnaturalCode paper.
    """
    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.", click.get_current_context())
    if run:
        click.echo(f"warning: {WARNING}", err=True)
        if not yes and not (sys.stdin.isatty() and click.confirm("Run the mutants?", err=True)):
            raise InputError("Nothing was run. Add --yes to accept that risk, or leave out --run.")
    interpreter = find_python(python, [path]) if run else None
    if interpreter and interpreter.fallback_notice:
        click.echo(f"note: {interpreter.fallback_notice}", err=True)
    plan = ExperimentPlan(
        count, seed, tuple(dict.fromkeys(kinds)) or KINDS, unseen, corpus, interpreter.path if interpreter else None
    )
    with progress() as control:
        results = experiment(path, plan, control)
    warn_skipped(results.skipped)
    made = tables(results.trials)
    if as_json:
        print_json({**asdict(results), "tables": list(map(asdict, made))})
    elif as_csv:
        _print_csv(made)
    else:
        for table in made:
            _print_table(table)
        say(
            f"{counted(len(results.trials), 'mutant')} of {counted(results.files, 'file')}, "
            f"{'run' if run else 'compiled'}"
        )
    return EXIT_SAME


def _print_csv(made: Sequence[Table]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["table", "row", "column", "value"])
    for table in made:
        for row in table.rows:
            label = " ".join(cell for cell in row if isinstance(cell, str))
            cells = zip(table.columns, row, strict=True)
            writer.writerows([table.number, label, column, cell] for column, cell in cells if not isinstance(cell, str))


def _print_table(table: Table) -> None:
    if not table.rows:
        return
    rows = [
        table.columns,
        *([f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in table.rows),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if isinstance(cell, str) else ">" for cell in table.rows[0]]
    lines = (
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)) for row in rows
    )
    say(f"Table {table.number}. {table.title}", *lines, "")
