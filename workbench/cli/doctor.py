"""`workbench doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, EXIT_UNKNOWN, json_option, print_json, progress, say
from workbench.commands.doctor import examine_machine
from workbench.project.settings.project_file import find_root


@click.command("doctor")
@json_option
def command(as_json: bool) -> int:
    """Check Python, Node, Qt's libraries, the processor, the C engines and the models, and give each remedy."""
    with progress() as control:
        found = examine_machine(find_root(Path.cwd()), control)
    if as_json:
        print_json({"checks": list(map(asdict, found))})
    else:
        say(*(f"{symptom.health:<9}{symptom.part:<11}{symptom.message}" for symptom in found))
    return EXIT_UNKNOWN if any(symptom.health == "faulty" for symptom in found) else EXIT_SAME
