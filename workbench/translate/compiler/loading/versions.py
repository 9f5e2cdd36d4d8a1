"""The differences between interpreter versions, as `resources/python_versions.toml` lists them."""

import json
import re
import tomllib
from functools import cache

from workbench.paths import RESOURCES

type Version = tuple[int, ...]
type Value = bool | int | str | list[str]

OLDEST_VERSION: Version = (3, 9)
_FIELD_PATTERN = re.compile(r"\{(\d)\}")


@cache
def load_version_table() -> dict[str, dict[Version, Value]]:
    """Return each entry's values, keyed by the first version that has the value."""
    table: dict[str, dict[Version, Value]] = {}
    sections = tomllib.loads((RESOURCES / "python_versions.toml").read_text(encoding="utf-8"))
    for name, entry in (item for section in sections.values() for item in section.items()):
        if name in table:
            raise LookupError(f"python_versions.toml defines {name} twice")
        values = {"3.9": False, entry: True} if isinstance(entry, str) else entry
        table[name] = {_parse_version(version): value for version, value in values.items()}
    return table


def _parse_version(text: str) -> Version:
    return tuple(map(int, text.split(".")))


@cache
def select_behaviour(version: Version) -> dict[str, Value]:
    """Return the value of every entry for `version`."""
    supported_version = max(version, OLDEST_VERSION)
    return {
        name: values[max(first for first in values if first <= supported_version)]
        for name, values in load_version_table().items()
    }


def generate_versions_module(version: Version) -> str:
    """Return the text of `runtime/versions.mjs` for `version`."""
    declarations = []
    for name, value in select_behaviour(version).items():
        all_texts = " ".join(map(str, load_version_table()[name].values()))
        field_count = max((int(index) + 1 for index in _FIELD_PATTERN.findall(all_texts)), default=0)
        if field_count:
            template = _FIELD_PATTERN.sub(r"${field\1}", re.sub(r"[\\`]|\$(?=\{)", r"\\\g<0>", str(value)))
            parameters = ", ".join(f"field{index}" for index in range(field_count))
            declarations.append(f"export const {name} = ({parameters}) => `{template}`;\n")
        else:
            annotation = {bool: "boolean", int: "number", str: "string", list: "string[]"}[type(value)]
            declarations.append(f"/** @type {{{annotation}}} */\nexport const {name} = {json.dumps(value)};\n")
    return "".join(declarations)
