"""`workbench export`."""

from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options, data_option
from workbench.cli.common import PATH, json_option, progress, say
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.commands.export import export
from workbench.project.export.package import Private


@click.command("export")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, required=True, help="The package's folder: new, empty or an earlier export.")
@click.option("--name", help="The package's name.  [default: the Python's]")
@click.option("--package-version", metavar="X.Y.Z", help="The package's version.  [default: the Python's]")
@click.option(
    "--publish",
    type=click.Choice(["source", "tests"]),
    multiple=True,
    help="Let `npm publish` also upload the Python, or the tests with their values. With both, the report goes too.",
)
@data_option
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    output: Path,
    name: str | None,
    package_version: str | None,
    publish: tuple[Private, ...],
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Check the port, and write it as an npm package with types, source maps, tests and a report for a reviewer.

    With no paths, exports the project that you are in.
    """
    with progress() as control, open_migration(source, target, tests, given) as migration:
        done = export(migration, control, output, name, package_version, publish)
    if not as_json:
        kept = (f"A file that was edited there is now {backup}" for backup in done.backups)
        say(f"Wrote the package {done.name} to {done.folder}. The review is {done.folder / 'report.html'}.", *kept, "")
    fields = {"folder": str(done.folder), "name": done.name, "files": done.files, "backups": [*map(str, done.backups)]}
    return present(done.report, as_json, {**fields, "omitted_data": list(map(str, done.omitted_data))})
