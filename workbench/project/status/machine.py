"""What a verdict rests on outside the project: the interpreter, Node and the installed packages of both."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from workbench import __version__
from workbench.errors import WorkbenchError
from workbench.execution.python_environments import find_python
from workbench.execution.runtimes import find_node
from workbench.project.history.database import digest
from workbench.project.history.memory import fingerprint
from workbench.project.layout import Layout

_NEEDED = ("dependencies", "peerDependencies", "optionalDependencies")
_PACKAGE = re.compile(rb"""\b(?:from|import|require)\s*\(?\s*["']((?:@[\w.~-]+/)?\w[\w.~-]*)["'/]""")


def describe_machine(layout: Layout) -> dict[str, str | None]:
    """Each part by the name that a message gives it. None of the user's code runs."""
    run = layout.settings.options.run
    parts: dict[str, str | None] = {"the workbench": __version__, "Python": None, "Node": None}
    with suppress(WorkbenchError):
        python = Path(find_python(run.python, [layout.root / layout.source_root]).path)
        environment = layout.name(python) if layout.root in python.parents else str(python)
        parts["Python"] = f"{environment}, {fingerprint(layout, os.path.realpath(python))}"
        if not layout.settings.tests:  # A whole program's run does not note what it imports.
            installed = sorted(path.name for path in python.parent.parent.glob("lib/python*/site-packages/*-info"))
            parts["Python's list of packages"] = digest(json.dumps(installed).encode())
    with suppress(WorkbenchError):
        parts["Node"] = find_node(run.node).release
    for package in _node_packages(layout):
        parts[layout.name(package)] = digest(json.dumps(sorted(_files(package))).encode())
    return parts


def machine_change(layout: Layout, parts: Mapping[str, str | None], read: Mapping[str, str | None]) -> str | None:
    """The first thing that is no longer as a run found it. `read` has the files outside that its tests read."""
    now = describe_machine(layout)
    changed = [name for name in {**now, **parts} if now.get(name) != parts.get(name)]
    first = next(iter(changed), None) or next((name for name in read if fingerprint(layout, name) != read[name]), None)
    return first and f"{first} changed"


def _node_packages(layout: Layout) -> list[Path]:
    """The installed packages that the port imports, and those that they depend on."""
    found: list[Path] = []
    folders = {(layout.root / name).parent for name in layout.ports}
    if not any((outer / "node_modules").is_dir() for folder in folders for outer in (folder, *folder.parents)):
        return found

    def add(start: Path, names: Iterable[str]) -> None:
        for name in sorted(names):
            places = (folder / "node_modules" / name for folder in (start, *start.parents))
            if (place := next(filter(os.path.isdir, places), None)) and place.resolve() not in found:
                found.append(place.resolve())

    for port in (layout.root / name for name in layout.ports):
        with suppress(OSError):
            add(port.parent, map(bytes.decode, _PACKAGE.findall(port.read_bytes())))
    for package in found:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            manifest = json.loads((package / "package.json").read_bytes())
            add(package, (name for key, names in manifest.items() if key in _NEEDED for name in names))
    return found


def _files(package: Path) -> Iterator[tuple[str, int, int]]:
    for folder, folders, names in os.walk(package):
        folders[:] = set(folders) - {"node_modules", ".git"}
        for path in (os.path.join(folder, name) for name in names):
            with suppress(OSError):
                found = os.stat(path)
                yield os.path.relpath(path, package), found.st_size, found.st_mtime_ns
