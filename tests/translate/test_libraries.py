"""Each library's cases print the same in CPython and as a port."""

import re

import pytest
from interpreters import find_python
from translate.differential import pair_with_versions, run_port, run_python, write_port

from workbench.paths import RESOURCES
from workbench.translate.compiler.loading.libraries import library_rules

LIBRARIES = RESOURCES / "libraries"
CASES = sorted(LIBRARIES.glob("*/cases*.py"))


@pytest.mark.parametrize(
    ("source", "version"), pair_with_versions(CASES, lambda path: f"{path.parent.name}/{path.stem}")
)
def test_cases_print_alike(tmp_path, source, version):
    python = find_python(version)
    port = write_port(source, tmp_path, python)
    assert port.gaps == ()
    assert re.findall(r"@(?:type|param|returns|this|ts-).*", (tmp_path / "py-helpers.mjs").read_text("utf-8")) == []
    expected = run_python(python, source)
    assert any(expected)
    assert run_port(port) == expected


def test_every_library_has_cases():
    assert {rule.parent for rule in LIBRARIES.glob("*/library.toml")} == {source.parent for source in CASES}


def test_every_module_is_in_the_manual():
    manual = (RESOURCES.parent / "docs" / "libraries.md").read_text(encoding="utf-8")
    public = [name for name, rule in library_rules().items() if not rule.alias and "._" not in f".{name}"]
    assert [name for name in public if f"`{name}`" not in manual] == []


def test_a_member_with_no_rule_is_reported(tmp_path):
    source = tmp_path / "program.py"
    source.write_text("import os\nimport threading\nos.fork()\nthreading.Thread()\n", encoding="utf-8")
    assert [(gap.line, gap.what) for gap in write_port(source, tmp_path).gaps] == [
        (3, "os.fork"),
        (4, "threading.Thread"),
    ]
