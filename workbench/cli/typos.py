"""`workbench typos`."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import (
    EXIT_DIFFERS,
    EXIT_SAME,
    PATH,
    counted,
    json_option,
    open_project,
    print_json,
    progress,
    say,
)
from workbench.cli.corpus_options import corpus_option, show_suspect, warn_skipped
from workbench.naturalness.typos.locator import examine_files


@click.command("typos")
@click.argument("paths", metavar="[FILE]...", type=PATH, nargs=-1)
@corpus_option
@click.option("--top", type=click.IntRange(1, 100), metavar="N", help="List each file's best N suspects, however weak.")
@click.option("--window", is_flag=True, help="Also print each file's least natural 20 tokens, as UnnaturalCode does.")
@json_option
def command(paths: tuple[Path, ...], corpus: Path | None, top: int | None, window: bool, as_json: bool) -> int:
    """Find typos in Python and JavaScript files or folders, without running them.

    With no paths, looks at the modules and the port of the project that you are in. The first use learns a corpus from
    Python's standard library and the JavaScript that comes with Node.
    """
    if not paths:
        with open_project() as project:
            paths = tuple(project.code())
    with progress() as control:
        results, skipped = examine_files(paths, corpus, control, top)
    count = sum(len(seen.suspects) for _, seen in results)
    warn_skipped(skipped)
    if as_json:
        files = [
            {
                "file": str(file.path),
                "suspects": list(map(asdict, seen.suspects)),
                "window": seen.window and asdict(seen.window),
            }
            for file, seen in results
        ]
        print_json({"files": files, "skipped": skipped})
    else:
        for file, seen in results:
            for suspect in seen.suspects:
                show_suspect(file, suspect)
            if window and (worst := seen.window):
                code = " ".join(file.text[worst.start : worst.end].split())[:200]
                say(
                    f"{file.path}:{worst.line}:{worst.column}: window: "
                    f"{worst.bits} bits a token, to line {worst.end_line}",
                    f"  {code}",
                )
        say(f"{counted(count, 'suspect') if count else 'No suspect'} in {counted(len(results), 'file')}")
    return EXIT_DIFFERS if count else EXIT_SAME
