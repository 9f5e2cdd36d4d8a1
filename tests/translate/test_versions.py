"""The table of differences between interpreter versions."""

import re

from workbench.paths import RESOURCES
from workbench.translate.compiler.loading.versions import (
    OLDEST_VERSION,
    generate_versions_module,
    load_version_table,
    select_behaviour,
)


def test_an_entry_has_the_value_of_the_latest_version_that_is_not_newer():
    versions = [(3, 9, 0), (3, 13, 2), (3, 14, 0), (3, 99, 0)]
    assert [select_behaviour(version)["floatModuloMessage"] for version in versions] == [
        "float modulo",
        "float modulo by zero",
        "division by zero",
        "division by zero",
    ]
    assert [select_behaviour((3, 11, patch))["raisesLoneErrorBare"] for patch in (3, 4)] == [False, True]


def test_a_message_takes_the_same_fields_in_every_version():
    assert "notInListMessage = (field0) => `${field0} is not in list`;" in generate_versions_module((3, 11))
    assert "notInListMessage = (field0) => `list.index(x): x not in list`;" in generate_versions_module((3, 15))


def test_every_entry_covers_the_oldest_version_and_is_used():
    directories = (RESOURCES / "runtime", RESOURCES / "libraries", RESOURCES.parent / "workbench" / "translate")
    paths = (
        path for directory in directories for path in directory.rglob("*") if path.suffix in (".mjs", ".py", ".toml")
    )
    words = {word for path in paths for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))}
    table = load_version_table()
    assert [name for name, values in table.items() if min(values) != OLDEST_VERSION or name not in words] == []
