"""A port loads as it would under `node`, and a suite runs as it would under `pytest`."""

import subprocess

import pytest
from helpers import options

from workbench.pinpoint.check import check_port

PYTHON = "def wrap(a, n):\n    return a % n\ndef f(a):\n    return wrap(a, 3)\n"
IMPORTS = 'import { wrap } from "./helper.cjs";\nexport const f = (a) => wrap(a, 3);\n'
REQUIRES = 'const { wrap } = require("./helper.mjs");\nexports.f = (a) => wrap(a, 3);\n'
WRAP = "(a, n) => ((a % n) + n) % n"


def check(project, files):
    for name, text in files.items():
        project.write(f"js/{name}", text)
    tests = project.write("test_lib.py", "from lib import *\nassert f(-1) == 2")
    return check_port(project.write("lib.py", PYTHON), project.folder / "js", tests, options())


@pytest.mark.parametrize(
    "files",
    [
        {"lib.mjs": IMPORTS, "helper.cjs": f"module.exports = {{ wrap: {WRAP} }};"},
        {"lib.mjs": IMPORTS, "helper.cjs": f"exports.wrap = {WRAP};"},
        {"lib.mjs": IMPORTS, "helper.cjs": 'module.exports = require("./inner.cjs");', "inner.cjs": f"exports.wrap = {WRAP};"},
        {"lib.cjs": REQUIRES, "helper.mjs": f"export const wrap = {WRAP};"},
        {"lib.js": "exports.f = (a) => a + 3;", "package.json": '{"type": "module"}'},
        {"lib.js": "export const f = (a) => a + 3;", "package.json": '{"type": "commonjs"}'},
        {"lib.js": "export const f = (a) => a + 3;"},
    ],
)  # fmt: skip
def test_it_loads_only_if_node_loads_it(project, files):
    report = check(project, files)
    loads = subprocess.run(["node", f"js/{next(iter(files))}"], capture_output=True).returncode == 0
    assert (report.verdict == "same") == loads


def test_import_meta_main_is_as_node_has_it(project):
    report = project.check("print(1)\n", "if (import.meta.main) console.log(1);\n")
    prints = subprocess.run(["node", "port.mjs"], capture_output=True).stdout == b"1\n"
    assert (report.verdict == "same") == prints


def test_a_required_module_is_traced(project):
    helper = "export function wrap(a, n) {\n  return a % n;\n}\n"
    finding = check(project, {"lib.cjs": REQUIRES, "helper.mjs": helper}).findings[0]
    assert (finding.target_file.rpartition("/")[2], finding.target_lines) == ("helper.mjs", (2,))


@pytest.mark.parametrize(
    "settings",
    [
        "addopts = --ff",
        "addopts = --lf --strict-config\ncache_dir = .cache",
        "addopts = -p no:xdist",
        "addopts = -n 2 --dist loadfile",
        "addopts = --cov=lib --cov-branch --cov-fail-under=100",
    ],
)
def test_the_options_of_a_suite(project, settings):
    project.write("pytest.ini", f"[pytest]\n{settings}\n")
    tests = "def test_it(cache):\n    cache.set('a/b', f(-1))\n    assert cache.get('a/b', 0) == 2\n"
    project.assert_same(PYTHON, "export const f = (a) => a + 3;", tests)
    assert not list(project.folder.glob(".*"))


def test_a_suite_without_a_cache(project):
    project.write("pytest.ini", "[pytest]\naddopts = -p no:cacheprovider --strict-config\n")
    project.assert_same(PYTHON, "export const f = (a) => a + 3;", "def test_it():\n    f(-1)\n")


def test_recording_does_not_break_a_deadline_of_hypothesis(project):
    tests = """
        import time
        from hypothesis import given, settings, strategies
        @settings(deadline=1, max_examples=3, database=None)
        @given(strategies.integers(-3, -1))
        def test_it(a):
            time.sleep(0.01)
            f(a)
    """
    project.assert_same(PYTHON, "export const f = (a) => a + 3;", tests)


ENTRY = '// The entry.\nimport { wrap } from "./inner.mjs";\nexport const f = (a) => wrap(a, 3);\n'
INNER = 'import "./py-helpers.mjs";\nexport { wrap } from "./py-modules/first.mjs";\n'
LAYERS = {
    "index.mjs": ENTRY,
    "inner.mjs": INNER,
    "py-helpers.mjs": "export function refuse() {\n  throw new Error('refused');\n}\n",
    "py-modules/first.mjs": '// import "./second.mjs";\n\nexport { wrap } from "./second.mjs";\n',
    "py-modules/second.mjs": f"export const wrap = {WRAP};\n",
}
TO_SECOND = ["index.mjs:2", "inner.mjs:2", "py-modules/first.mjs:3"]


@pytest.mark.parametrize(
    ("name", "line", "kind", "chain"),
    [
        ("py-modules/second.mjs", 'import { refuse } from "../py-helpers.mjs"; refuse();', "exception", TO_SECOND),
        ("py-modules/second.mjs", 'import "./absent.mjs";', "missing", TO_SECOND),
        ("py-modules/second.mjs", 'import { absent } from "../py-helpers.mjs";', "missing", TO_SECOND),
        ("py-modules/second.mjs", "const = 1;", "syntax", TO_SECOND),
        ("py-helpers.mjs", "refuse();", "exception", ["index.mjs:2", "inner.mjs:1"]),
        ("inner.mjs", "null.size;", "exception", ["index.mjs:2"]),
    ],
)
def test_load_failure_is_reported_at_its_line_with_the_import_chain(project, name, line, kind, chain):
    (finding,) = check(project, {**LAYERS, name: LAYERS[name] + line}).findings
    root = f"{project.folder}/js/"
    assert (finding.kind, finding.target_file) == (kind, root + name)
    assert finding.target_lines == (LAYERS[name].count("\n") + 1,)
    assert [step.removeprefix(root) for step in finding.import_chain] == chain


def test_program_whose_dependency_fails_to_load(project):
    project.write("lib.py", "print(1)")
    project.write("port.mjs", 'import "./py-modules/broken.mjs";\nconsole.log(1);')
    project.write("py-modules/broken.mjs", "// Broken.\nnull.size;")
    output = project.run("pinpoint", "lib.py", "port.mjs").stdout
    assert "--> py-modules/broken.mjs:2" in output and "imported by  port.mjs:1" in output
