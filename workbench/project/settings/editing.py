"""Changing settings in a project file, while its comments and layout stay."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from workbench.errors import InputError
from workbench.execution.python_environments import find_python
from workbench.execution.runtimes import find_node
from workbench.preferences import Preferences, write_preferences
from workbench.project.author import Author
from workbench.project.location import Location
from workbench.project.settings.project_file import parse_settings, python_path
from workbench.syntax.files import SourceFile, read_source, write_bytes
from workbench.syntax.saving import encode_like

Changes = Mapping[str, Any]  # None removes a setting.
Undoing = Callable[[], "Undoing"]


def _document(location: Location) -> tomlkit.TOMLDocument:
    with location.open():  # Two files get their settings file here.
        text = read_source(location.settings_file).text
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(f"{location.settings_file} is not valid TOML: {error}. Correct that line.") from None


def written_settings(location: Location) -> dict[str, Any]:
    """As the file gives them, without defaults."""
    written = _document(location).unwrap()
    location.settings()  # Refuses what is not valid.
    return written


def amend(location: Location, changes: Changes) -> Undoing:
    document, path = _document(location), location.settings_file
    before = {key: document.unwrap().get(key) for key in changes}
    for key, value in changes.items():
        if value is None:
            document.pop(key, None)
        elif value != before[key]:
            document[key] = tomlkit.item(value)
            if isinstance(listed := document[key], tomlkit.items.Array) and len(listed.as_string()) > 80:
                listed.multiline(True)
    text = tomlkit.dumps(document)
    parse_settings(location.root, SourceFile(path, text))
    data = encode_like(path, text, path.read_bytes())
    if location.files:
        write_bytes(path, data, keep=False)
    else:
        with location.open() as project:
            project.save(path, data, Author(note=f"changed {', '.join(changes)}"))
    return partial(amend, location, before)


def extend(location: Location, key: str, values: list[Any]) -> Undoing:
    """Adds to a list. Undoing it leaves what has been added since."""
    listed = written_settings(location).get(key, [])
    new = [value for value in values if value not in listed]
    amend(location, {key: listed + new})
    return partial(retract, location, key, new)


def retract(location: Location, key: str, values: list[Any]) -> Undoing:
    rest = [value for value in written_settings(location).get(key, []) if value not in values]
    amend(location, {key: rest if rest or key != "line_pairs" else None})
    return partial(extend, location, key, values)


def apply_settings(preferences: Preferences | None, location: Location | None, changes: Changes) -> None:
    """Changes nothing unless the Node, the folder and the Python that are newly chosen exist."""
    if preferences and preferences.node:
        find_node(Path(preferences.node))
    if preferences and preferences.model_folder and not Path(preferences.model_folder).is_dir():
        raise InputError(f"{preferences.model_folder} is not a folder. Choose the one that holds your GGUF files.")
    if location and changes.get("python"):
        find_python(python_path(location.root, changes["python"]), ())
    if location and changes:
        amend(location, changes)
    if preferences:
        write_preferences(preferences)
