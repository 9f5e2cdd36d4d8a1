"""Packages, folders of tests, and the user's own interpreter."""

import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from helpers import options

from workbench.errors import PythonFailedError
from workbench.pinpoint.check import check_port


@pytest.fixture
def shop(project):
    project.write("src/shop/__init__.py", "from .cart import Cart\nfrom .money import cents\n")
    project.write("src/shop/money.py", "UNIT = 100\n\ndef cents(amount):\n    return round(amount * UNIT)\n")
    project.write(
        "src/shop/cart.py",
        """
        from . import money

        class Cart:
            def __init__(self):
                self._prices = []

            def add(self, price):
                self._prices.append(money.cents(price))

            def total(self):
                return sum(self._prices)
        """,
    )
    project.write(
        "tests/conftest.py", "import pytest\nfrom shop import Cart\n@pytest.fixture\ndef cart(): return Cart()"
    )
    project.write("tests/test_cart.py", "def test_total(cart):\n    cart.add(0.125)\n    assert cart.total() == 12")
    project.write(
        "tests/test_money.py", "from shop import money\ndef test_cents(): assert money.cents(2) == 2 * money.UNIT"
    )
    project.write("js/index.js", "export * from './cart.js';\nexport * from './lib/money.cjs';")
    project.write(
        "js/cart.js",
        """
        import { cents } from "./lib/money.cjs";

        export class Cart {
          #prices = [];
          add(price) {
            this.#prices.push(cents(price));
          }
          total() {
            return this.#prices.reduce((a, b) => a + b, 0);
          }
        }
        """,
    )
    return project


def money(rounding):
    return f"const UNIT = 100;\nfunction cents(amount) {{\n  return {rounding}(amount * UNIT);\n}}\nmodule.exports = {{ UNIT, cents }};"


def test_finding_names_the_files(shop):
    shop.write("js/lib/money.cjs", money("Math.round"))
    [finding] = check_port(Path("src/shop"), Path("js"), Path("tests")).findings
    assert (finding.target_file, finding.target_lines) == ("js/lib/money.cjs", (3,))
    assert (finding.source_file, finding.source_lines) == ("src/shop/money.py", (4,))
    assert (finding.test, finding.cause_id) == ("tests/test_cart.py::test_total", "round-half-even")


def test_right_package_is_the_same_and_nothing_is_left_in_the_project(shop):
    shop.write("js/lib/money.cjs", money("Math.floor"))
    before = sorted(shop.folder.rglob("*"))
    assert check_port(Path("src/shop"), Path("js"), Path("tests")).verdict == "same"
    assert sorted(shop.folder.rglob("*")) == before


def test_one_module_of_a_package(shop):
    shop.write("js/lib/money.cjs", money("Math.floor"))
    report = check_port(Path("src/shop/money.py"), Path("js/lib/money.cjs"), Path("tests"))
    assert (report.verdict, report.calls["passed"]) == ("same", 3)


def test_syntax_error_names_its_file(shop):
    shop.write("js/lib/money.cjs", money("Math.floor ^^"))
    finding = check_port(Path("src/shop"), Path("js"), Path("tests")).findings[0]
    assert (finding.kind, finding.target_file, finding.target_lines) == ("syntax", "js/lib/money.cjs", (3,))


def test_package_ported_into_one_file(shop):
    merged = "export const UNIT = 100, cents = (n) => Math.floor(n * UNIT);\nexport class Cart { t = 0; add(p) { this.t += cents(p); } total() { return this.t; } }"
    assert check_port(Path("src/shop"), shop.write("all.mjs", merged), Path("tests")).verdict == "same"


@pytest.mark.parametrize(
    "style", ["def test_it(): assert textwrap.dedent('a') == 'mine'", "assert textwrap.dedent('a') == 'mine'"]
)
def test_source_named_like_a_standard_module(project, style):
    source = project.write("textwrap.py", "def dedent(text): return 'mine'")
    tests = project.write("test_it.py", f"import textwrap\n{style}")
    report = check_port(source, project.write("port.mjs", "export const dedent = () => 'mine';"), tests)
    assert (report.verdict, report.calls["passed"]) == ("same", 1)


def test_project_environment_is_found_by_itself(project):
    venv.create(project.folder / ".venv")
    packages = next((project.folder / ".venv").glob("lib/*/site-packages"))
    (packages / "only_here.py").write_text("VALUE = 7")
    case = "import only_here\ndef f(): return only_here.VALUE", "export const f = () => 7;"
    project.assert_same(*case, "f()", python=None)
    with pytest.raises(PythonFailedError, match=r"pytest.*--python"):
        project.check(*case, "def test_f(): assert f()", python=None)


def test_chosen_interpreter(project):
    python = os.environ.get("WORKBENCH_TEST_PYTHON", "python3")
    version = subprocess.check_output([python, "-c", "import sys; print(sys.version_info[1])"], text=True).strip()
    source = project.write("lib.py", "import sys\ndef minor():\n    found = sys.version_info[1]\n    return found")
    target = project.write("port.mjs", "export function minor() {\n  const found = 0;\n  return found;\n}")
    report = check_port(
        source, target, project.write("calls.py", "import lib\nlib.minor()"), options(python=Path(python))
    )
    assert report.findings[0].variables[0].python == version


def test_function_is_taken_from_where_the_tests_import_it(project):
    for name, text in {
        "__init__": "from .square import area",
        "square": "def area(n): return n * n",
        "line": "def area(n): return 0",
    }.items():
        project.write(f"shapes/{name}.py", text)
    project.write("js/square.mjs", "export const area = (n) => n * n;")
    project.write("js/line.mjs", "export const area = (n) => 0;")
    tests = project.write("calls.py", "from shapes import area\narea(3)")
    for module, verdict in (("square", "same"), ("line", "differs")):
        project.write("js/index.mjs", f"export {{ area }} from './{module}.mjs';")
        assert check_port(Path("shapes"), Path("js"), tests).verdict == verdict


def test_project_in_the_chosen_interpreter(project):
    project.write("lib.py", "def f(): return 1")
    project.write("js/lib.mjs", "export const f = () => 1;")
    project.write(
        "test_lib.py", "import lib, pathlib\ndef test_f(): assert lib.f() and pathlib.Path('lib.py').exists()"
    )
    project.run("init")
    assert (
        project.ask("pinpoint", "--python", os.environ.get("WORKBENCH_TEST_PYTHON", sys.executable))[1]["verdict"]
        == "same"
    )


@pytest.fixture
def bare_python(project):
    """An environment with pytest and none of its plugins."""
    venv.create(project.folder / ".venv", symlinks=True)
    [packages] = project.folder.glob(".venv/lib/*/site-packages")
    for name in ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments"):
        file = Path(importlib.util.find_spec(name).origin)
        place = file.parent if file.name == "__init__.py" else file
        (packages / place.name).symlink_to(place)


@pytest.mark.parametrize("words", ["--cov=shop --cov-report term-missing -n auto", "-n2 --cov-branch --cov"])
def test_options_of_absent_coverage_and_parallel_plugins_are_passed_over(shop, bare_python, words):
    shop.write("pytest.ini", f"[pytest]\naddopts = -k 'not total' {words}")
    shop.write("js/lib/money.cjs", money("Math.floor"))
    report = check_port(Path("src/shop"), Path("js"), Path("tests"))
    assert (report.verdict, report.calls["passed"]) == ("same", 2)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("pytest.ini", "[pytest]\naddopts = --reruns=2", "unrecognized arguments: --reruns=2.*needs a plugin"),
        ("tests/conftest.py", "import absent", "No module named 'absent'.*--python"),
        ("pytest.ini", "[pytest]\nminversion = 99", "a usage error, .*requires pytest-99"),
        ("tests/conftest.py", "def pytest_configure():\n    1 / 0", "an internal error, ZeroDivisionError"),
        (
            "tests/conftest.py",
            "def pytest_runtest_logfinish():\n    raise KeyError('plugin')",
            "an internal error, KeyError: 'plugin' at .*conftest.py, line 2",
        ),
        (
            "tests/conftest.py",
            "import pytest\ndef pytest_runtest_logfinish():\n    pytest.exit('no database')",
            "an interruption, Exit: no database",
        ),
    ],
)
def test_why_pytest_did_not_finish_is_said(shop, name, text, cause):
    shop.write(name, text)
    with pytest.raises(PythonFailedError, match=cause):
        check_port(Path("src/shop"), Path("js"), Path("tests"))
