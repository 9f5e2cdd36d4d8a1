"""`workbench translate`."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options, data_option, explore_option
from workbench.cli.common import (
    EXIT_DIFFERS,
    EXIT_SAME,
    PATH,
    counted,
    json_option,
    print_json,
    progress,
    say,
)
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.cli.sync import present_sync
from workbench.commands.sync import EVERY, sync
from workbench.commands.translate import Translation, plan, translate
from workbench.project.migration import Migration
from workbench.project.settings.project_file import find_root
from workbench.translate.by_rules import Engine
from workbench.translate.compiler.results import Assumption, Gap, describe_kept_names
from workbench.translate.data.omissions import create_data_fields
from workbench.translate.model.whole_port import ATTEMPTS, ModelChoices
from workbench.translate.plan import TranslationPlan

MOST_NAMES = 3  # Of the functions that share an assumption.


@click.command("translate")
@click.argument("source", type=PATH, required=False)
@click.option("-o", "--output", "target", type=PATH, help="The JavaScript file to write, or the folder for a package.")
@click.option("--model", help="A name from `workbench models list`, a GGUF file or an address.")
@click.option(
    "--engine",
    type=click.Choice(["auto", "rules", "model"]),
    default="auto",
    show_default=True,
    help="What translates. auto is the rules, and then the model, if there is one, for what they leave or get wrong.",
)
@click.option("--plan", "only_plan", is_flag=True, help="List what has no rule or does not load, and write nothing.")
@click.option("--typescript", is_flag=True, help="Write a package as .ts files. For one file, end -o in .ts.")
@click.option("--dynamic", is_flag=True, help="Let TypeScript rely on no declared type, so that it takes any value.")
@click.option("--camel-case", is_flag=True, help="Turn snake_case names into camelCase.")
@click.option("--link", is_flag=True, help="End each port with the comment that names its source map.")
@click.option(
    "--assumptions", "every_assumption", is_flag=True, help="List each assumption with its function and lines."
)
@click.option(
    "--attempts",
    type=click.IntRange(1, 100),
    default=ATTEMPTS,
    show_default=True,
    help="With `--engine model`, how often each function may be tried.",
)
@click.option("--again", is_flag=True, help="With `--engine model`, translate what has not changed too.")
@click.option("--replace", is_flag=True, help="Replace files that were written or edited by hand, and keep a copy.")
@click.option(
    "--function",
    "functions",
    multiple=True,
    metavar="NAME",
    help="Translate only this function, method or class, into the port that is there.",
)
@data_option
@explore_option
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    model: str | None,
    engine: Engine,
    only_plan: bool,
    typescript: bool,
    dynamic: bool,
    camel_case: bool,
    link: bool,
    every_assumption: bool,
    attempts: int,
    again: bool,
    replace: bool,
    functions: tuple[str, ...],
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Translate a Python file or package, then check the port as `pinpoint` does.

    The built-in translator needs no model: it runs the tests, or else the program, and goes by the types that it sees.

    In a project, -o may be left out, and with no SOURCE each module that has no port is translated.
    """
    if functions:
        if only_plan or model or engine == "model":
            raise click.UsageError("--function uses the built-in translator, and goes with neither --plan nor a model.")
        with (
            progress() as control,
            open_migration(source if target else None, target, tests, given, writes=True) as migration,
        ):
            synced = sync(migration, control, {EVERY: "replace"} if replace else {}, source, functions)
        return present_sync(synced, as_json, "Give --replace to take the new translation.")
    choices = ModelChoices(
        engine, camel_case, link, attempts, again, replace=replace, typescript=typescript, dynamic=dynamic
    )
    with progress() as control, _open(source, target, tests, given, only_plan) as migration:
        if only_plan:
            done: TranslationPlan | Translation = plan(
                migration, control, source, run_tests=bool(tests), typescript=typescript
            )
        else:
            done = translate(migration, control, source, target, model, choices)
    if isinstance(done, TranslationPlan):
        return _present_plan(done, as_json)
    if not as_json:
        _show(done, every_assumption)
    return present(done.report, as_json, _fields(done) if as_json else None)


def _open(
    source: Path | None, target: Path | None, tests: Path | None, given: dict[str, Any], only_plan: bool
) -> AbstractContextManager[Migration]:
    """In a project even paths that are given may be its own."""
    if find_root(Path.cwd()) and (source or not target):
        return open_migration(None, None, tests, given)
    if source and only_plan:
        target = Path("port" if source.is_dir() else "port.mjs")
    if not (source and target):
        raise click.UsageError("Give SOURCE and -o, or run it in a project.", click.get_current_context())
    return open_migration(source, target, tests, given)


def _place(gap: Gap) -> str:
    where = f", in {gap.function}" if gap.function else ""
    return f"  {gap.file}:{gap.line}: {'import of ' if gap.is_import else ''}{gap.what}{where}"


def _present_plan(made: TranslationPlan, as_json: bool) -> int:
    if as_json:
        print_json(
            {
                "functions": made.functions,
                "functions_without_rule": made.without_rule,
                "no_rule": [{**asdict(each.gap), "calls": each.calls} for each in made.blocks],
                "load_failures": list(map(asdict, made.load_failures)),
                "load_error": made.load_error,
                "library_gaps": list(map(asdict, made.library_gaps)),
                "types": made.type_coverage and asdict(made.type_coverage),
                "python": asdict(made.python),
            }
        )
    else:
        say(*_describe_plan(made))
    return EXIT_SAME if made.is_clear else EXIT_DIFFERS


def _describe_plan(made: TranslationPlan) -> Iterator[str]:
    yield f"The rules cover {made.functions - made.without_rule:,} of {counted(made.functions, 'function')}."
    if made.load_failures:
        yield "Does not load:"
    for failure in made.load_failures:
        yield f"  {failure.file}:{failure.line}: {failure.what}: {failure.error}"
        yield from (f"    at {step}" for step in reversed(failure.chain))
    if made.blocks:
        yield "No rule for:"
    for each in made.blocks:
        yield _place(each.gap) + (f"; holds up {counted(each.calls, 'call')}" if each.calls else "")
    if made.is_clear:
        yield "Every import and construct has a rule."
    if made.library_gaps:
        yield "The port throws unless these hold:"
    yield from (f"  {each.file}:{each.lines[0]}: {each.text}" for each in made.library_gaps)
    yield from made.type_coverage.describe() if made.type_coverage else ()
    if made.load_error:
        yield f"note: The imports were not loaded. {made.load_error}"
    if made.python.fallback_notice:
        yield f"note: {made.python.fallback_notice}"


def _show(done: Translation, every_assumption: bool) -> None:
    lines = [f"Wrote {path}" for path in done.targets] + [f"What was there is now {path}" for path in done.backups]
    lines += [
        f"{rewrite.model} wrote {name}" for (_, name), rewrite in (done.port.rewrites if done.port else {}).items()
    ]
    if done.model_port:
        segments = done.model_port.segments
        asked, retried = (sum(item.attempts > least for item in segments) for least in (0, 1))
        kept = f" {len(segments) - asked:,} had not changed, and were kept." if asked < len(segments) else ""
        model = done.model_port.model
        lines.append(f"{model} was asked for {counted(asked, 'segment')}, {retried} more than once.{kept}")
    elif done.untranslated:
        lines += ["", "Not translated, so the port throws there:", *map(_place, done.untranslated)]
    if done.kept_names:
        lines += ["", "Not renamed to camelCase:", *(f"  {line}" for line in describe_kept_names(done.kept_names))]
    if done.type_coverage:
        lines += ["", *done.type_coverage.describe()]
    listed = _assumed(done.assumptions, every_assumption)
    say(
        *lines,
        *(["", "What JavaScript cannot do as Python does, so the port relies on this:", *listed] if listed else []),
        "",
    )


def _assumed(assumptions: Sequence[Assumption], every: bool) -> list[str]:
    """A line for each kind, or with `every` for each function's of each kind."""
    if every:
        return [
            f"  {item.file}:{','.join(map(str, item.lines))}: {item.function or 'top level'}: {item.text}"
            for item in assumptions
        ]
    places: dict[str, list[str]] = {}
    for item in assumptions:
        text = (
            "from JavaScript, arrays are tuples and whole numbers are floats where the tests passed only those"
            if item.kind == "types"
            else item.text
        )
        places.setdefault(text, []).append(item.function or item.file)
    lines = []
    for text, names in places.items():
        more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
        lines.append(f"  {text}: {', '.join(names[:MOST_NAMES])}{more}")
    return [*lines, "  --assumptions lists each with its lines."] if lines else []


def _fields(done: Translation) -> dict[str, Any]:
    port = done.port
    return {
        "written": list(map(str, done.targets)),
        "backup": done.backup and str(done.backup),
        "backups": list(map(str, done.backups)),
        "assumptions": list(map(asdict, done.assumptions)),
        "untranslated": list(map(asdict, done.untranslated)),
        "kept_names": list(map(asdict, done.kept_names)),
        "types": done.type_coverage and asdict(done.type_coverage),
        "segments": list(map(asdict, done.model_port.segments if done.model_port else ())),
        **create_data_fields(port.data_files if port else ()),
        "by_model": [{"file": str(file.path), "function": name} for file, name in (port.rewrites if port else ())],
    }
