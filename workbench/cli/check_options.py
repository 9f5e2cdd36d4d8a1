"""The options of every command that checks a port."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from workbench.cli.common import PATH
from workbench.execution.manifest import read_manifest
from workbench.execution.options import RunOptions
from workbench.pinpoint.options import LineRange, Options
from workbench.translate.data.patterns import join_pattern

_DEFAULTS = RunOptions()


def parse_pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if not re.fullmatch(r"[\w.]+=[\w.$#]+", text):
            raise click.BadParameter(f"{text!r} is not of the form python_name=javaScriptName.")
    return dict(text.split("=") for text in given)


def _parse_lines(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> tuple[LineRange, ...]:
    try:
        return tuple(map(LineRange.parse, given))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _only_one(_context: click.Context, _option: click.Parameter, given: tuple[Path, ...]) -> Path | None:
    if len(given) > 1:
        raise click.BadParameter("give it once, with their folder; a project's workbench.toml can list several.")
    if given and "::" in str(given[0]):
        raise click.BadParameter("give a whole file, not one test in it.")
    return given[0] if given else None


def _number[Command: Callable[..., Any]](
    name: str, default: float, most: float, text: str, *, zero: bool = False
) -> Callable[[Command], Command]:
    def not_nan(_context: click.Context, _option: click.Parameter, given: float) -> float:
        if given != given:
            raise click.BadParameter("it must be a number.")
        return given

    kind = click.FloatRange(0, most, min_open=not zero)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", callback=not_nan, help=text)


pair_option = click.option(
    "--pair",
    multiple=True,
    metavar="PY=JS",
    callback=parse_pairs,
    help="Pair a Python name with the port's name for it.",
)
explore_option = click.option(
    "--no-explore", is_flag=True, help="Judge the port by the tests alone, without trying generated inputs."
)
data_option = click.option(
    "--data", multiple=True, metavar="PATH", help="Ship this data file, directory or glob pattern with the port."
)
_OPTIONS = (
    click.option(
        "--tests",
        type=PATH,
        multiple=True,
        callback=_only_one,
        help="A pytest or unittest file or folder, a doctest file, or a plain script.",
    ),
    click.option("--python", type=PATH, help="The interpreter or virtual environment for the Python."),
    click.option("--node", type=PATH, help="The Node for the port."),
    click.option("--ignore-output", is_flag=True, help="Leave printed text out of the comparison."),
    click.option("--ignore-variable", multiple=True, metavar="NAME", help="Never blame this variable."),
    click.option(
        "--ignore-lines",
        multiple=True,
        metavar="[FILE:]A-B",
        callback=_parse_lines,
        help="Look past differences that these lines of the port make.",
    ),
    click.option(
        "--accept",
        multiple=True,
        metavar="CALL",
        help="Accept the differences that a function, call or test has now, and no later ones; * matches any text.",
    ),
    click.option("--reason", metavar="TEXT", help="Why the differences of --accept are acceptable."),
    pair_option,
    click.option("--bindings", type=PATH, metavar="FILE", help="A TOML file that says how the port's API differs."),
    _number("--tolerance", _DEFAULTS.relative_tolerance, 1, "Relative tolerance for floats.", zero=True),
    _number("--absolute-tolerance", _DEFAULTS.absolute_tolerance, 1e300, "Absolute tolerance for floats.", zero=True),
    _number(
        "--timeout", _DEFAULTS.call_seconds, 1e6, "Seconds for one call of the port, on top of 20 times the Python's."
    ),
    _number("--python-timeout", _DEFAULTS.python_seconds, 1e6, "Seconds for the Python tests."),
    click.option(
        "--memory",
        type=click.IntRange(64, 1 << 20),
        default=_DEFAULTS.memory_mb,
        show_default=True,
        metavar="MB",
        help="Memory for each side.",
    ),
    click.option("--no-sandbox", is_flag=True, help="Let the port write files, read anywhere and start programs."),
    click.option("--plain", is_flag=True, help="Locate with TransMap's Algorithm 1 as published."),
)


def check_options[Command: Callable[..., Any]](command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def options_from(given: dict[str, Any], base: Options | None = None) -> Options:
    """What the user typed replaces a setting of `base`, or adds to a list of it."""
    base, context = base or Options(), click.get_current_context()
    settings = {
        "python": (
            "python",
            given["python"] and Path(os.path.abspath(given["python"]) if given["python"].exists() else given["python"]),
        ),
        "node": ("node", given["node"]),
        "no_sandbox": ("sandbox", False),
        "timeout": ("call_seconds", given["timeout"]),
        "python_timeout": ("python_seconds", given["python_timeout"]),
        "memory": ("memory_mb", given["memory"]),
        "ignore_output": ("compare_output", False),
        "tolerance": ("relative_tolerance", given["tolerance"]),
        "absolute_tolerance": ("absolute_tolerance", given["absolute_tolerance"]),
    }
    typed: dict[str, Any] = dict(
        value for name, value in settings.items() if context.get_parameter_source(name) != ParameterSource.DEFAULT
    )
    if given["bindings"]:
        typed["manifest"] = base.run.manifest | read_manifest(given["bindings"])
    reason = (given["reason"] or "").strip()
    if given["reason"] is not None and not (reason and given["accept"]):
        raise click.UsageError("--reason needs a text, and an --accept that it explains.")
    return Options(
        replace(base.run, names={**base.run.names, **given["pair"]}, **typed),
        base.ignored_variables + given["ignore_variable"],
        base.ignored_lines + given["ignore_lines"],
        base.accepted + given["accept"],
        given["plain"],
        explores=not given.get("no_explore"),
        data_patterns=(*base.data_patterns, *(join_pattern(Path.cwd(), text) for text in given.get("data", ()))),
        acceptance_reasons=dict.fromkeys(given["accept"], reason) if reason else {},
    )
