"""What was found in a folder that has no port yet. None of its code runs."""

from dataclasses import dataclass

from workbench.execution.python_environments import find_python
from workbench.project.location import Location


@dataclass(frozen=True)
class FirstLook:
    sources: tuple[str, ...]
    modules: int
    tests: tuple[str, ...]
    test_files: int
    python: str | None  # None for the workbench's own.
    target: str


def first_look(location: Location) -> FirstLook:
    with location.entered() as project:
        layout = project.look()
    settings = layout.settings
    python = find_python(settings.options.run.python, [layout.root / layout.source_root])
    own = None if python.origin == "workbench" else python.path
    return FirstLook(settings.sources, len(layout.sources), settings.tests, len(layout.tests), own, settings.target)
