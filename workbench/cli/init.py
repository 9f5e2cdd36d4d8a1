"""`workbench init`."""

from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, counted, json_option, print_json, say
from workbench.project.project import Project
from workbench.project.settings.project_file import FILE_NAME


@click.command("init")
@click.argument("folder", type=PATH, default=".")
@click.option("--target", metavar="FOLDER", help="The port's folder, from the project's root.")
@click.option(
    "--javascript", is_flag=True, help="Translate to JavaScript with Python's names, not to camelCase TypeScript."
)
@json_option
def command(folder: Path, target: str | None, javascript: bool, as_json: bool) -> int:
    """Make a project of a folder: find its Python modules and tests, and write workbench.toml."""
    with Project.create(folder, target, javascript=javascript) as project:
        layout = project.look()
    settings, file = layout.settings, str(folder / FILE_NAME)
    if as_json:
        found = {"sources": settings.sources, "target": settings.target, "tests": settings.tests}
        print_json({"file": file, **found, "modules": layout.sources})
        return EXIT_SAME
    step = "workbench pinpoint" if layout.ports else "workbench translate, or write the port"
    say(
        f"Wrote {file}",
        f"  sources  {', '.join(settings.sources)} ({counted(len(layout.sources), 'module')})",
        f"  tests    {', '.join(settings.tests) or 'none found; list them in the file'}",
        f"  target   {settings.target} ({counted(len(layout.ports), 'file')})",
        f"Next: {step}" if folder == Path() else f"Next, in that folder: {step}",
    )
    return EXIT_SAME
