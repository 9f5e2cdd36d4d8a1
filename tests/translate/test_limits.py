"""Where a port cannot give Python's result, it throws an error that names the cause."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import code
from translate.differential import run_port, run_python, write_port

from workbench.execution.runtimes import find_node
from workbench.syntax.files import read_source
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.port import translate_modules

THROWING_PROGRAMS = {
    "whose __del__": "class Counter:\n    def __del__(self): print('freed')\nprint('before')\nCounter()",
    "a weak reference callback": "import weakref\ndef f(): pass\nprint('before')\nweakref.ref(f, print)",
    "weak reference callback": "import weakref\ndef f(): pass\nprint('before')\nweakref.finalize(f, print)",
    "resizing a bytearray": "data = bytearray(2)\nview = memoryview(data)\ndata.append(1)\nprint('before')\nview[0]",
    "from chr() precedes": "text = chr(0xD83D) + chr(0xDE00)\nprint('before')\nlen(text)",
    "high surrogate precedes": "print('before')\nprint(len('\\ud83d\\ude00'))",
    "a warning filter by module": """
        import warnings
        warnings.filterwarnings("error", module="__main__")
        print("before")
        warnings.warn("old")
    """,
    "the lineno of a warning": """
        import warnings
        with warnings.catch_warnings(record=True) as log:
            warnings.warn("old")
        print("before")
        print(log[0].lineno)
    """,
    "the pathname of a log record": """
        import logging
        logging.basicConfig(format="%(pathname)s")
        print("before")
        logging.error("message")
    """,
    "logging with stack_info": "import logging\nprint('before')\nlogging.error('message', stack_info=True)",
    "the frames of a traceback": "import traceback\nprint('before')\ntraceback.format_tb(None)",
    "cmath.sqrt of an infinity": "import cmath\nprint('before')\ncmath.sqrt(cmath.inf)",
    "by a computed name": "limit = 1\nprint('before')\nglobals().pop('limit', None)",
    "source.py:2: eval": "print('before')\neval('1')\nprint('after')",
}


def run_node(*arguments, **environment):
    command = [find_node(None).path, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, env=os.environ | environment)


def translate_package(project, modules):
    sources = [read_source(project.write(f"shop/{name}.py", text)) for name, text in modules.items()]
    targets = {source: Path(f"{source.path.stem}.mjs").absolute() for source in sources}
    ports = translate_modules(targets, Path("py-helpers.mjs").absolute())
    for module in ports.modules:
        module.target.write_text(module.text)
    Path("py-helpers.mjs").write_text(ports.helper_text)
    return ports.modules


@pytest.mark.parametrize("cause", THROWING_PROGRAMS)
def test_a_port_throws_where_its_result_would_differ(tmp_path, cause):
    source, text = tmp_path / "source.py", THROWING_PROGRAMS[cause]
    source.write_text(code(text) if text.startswith("\n") else text)
    process = run_node(write_port(source, tmp_path).target)
    assert (process.returncode, process.stdout) == (1, "before\n")
    assert any("for lack of a rule" in line and cause in line for line in process.stderr.splitlines())


def test_a_finalizer_that_only_releases_is_an_assumption(tmp_path):
    source = tmp_path / "source.py"
    text = """
        class Connection:
            is_open = True
            def close(self):
                self.is_open = False
                print("closed")
            def __del__(self):
                if self.is_open:
                    self.close()
        Connection().close()
    """
    source.write_text(code(text))
    port = write_port(source, tmp_path)
    assert (port.gaps, [item.kind for item in port.assumptions]) == ((), ["finaliser"])
    assert run_port(port) == run_python(sys.executable, source)


def test_special_results_match_each_interpreter(tmp_path, python):
    source = Path(__file__).with_name("programs") / "special_results.py"
    assert run_port(write_port(source, tmp_path, python)) == run_python(python, source)


def test_the_version_table_lists_the_characters_that_an_interpreter_lacks(python):
    script = "import unicodedata; print(*(c for c in range(0x110000) if unicodedata.category(chr(c)) == 'Cn'))"
    unassigned, latest_unassigned = (
        set(map(int, subprocess.check_output([executable, "-c", script]).split()))
        for executable in (python, sys.executable)
    )
    entries = [value for name, value in Interpreter(python).behaviour.items() if name.startswith("charactersNewIn")]
    ranges = [[int(bound, 16) for bound in item.split("-")] for item in " ".join(entries).split()]
    assert {point for bounds in ranges for point in range(bounds[0], bounds[-1] + 1)} == unassigned - latest_unassigned


@pytest.mark.parametrize("zone", ["Africa/Lagos", "Asia/Jakarta", "America/Sao_Paulo", "Europe/Moscow", "UTC"])
def test_zone_abbreviations_are_the_c_librarys(tmp_path, monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    source = tmp_path / "source.py"
    source.write_text("import time\nprint(time.tzname[0], [time.localtime(t).tm_zone for t in (0, 12e8, 13.1e8, 4e9)])")
    assert run_port(write_port(source, tmp_path)) == run_python(sys.executable, source)


REGISTRY = (
    "handlers = []\ndef register(function):\n    handlers.append(function)\ndef count():\n    return len(handlers)\n"
)
PLUGIN = "from shop.registry import register\n@register\ndef handle():\n    pass\n"


def test_a_module_that_its_package_changes_runs_the_package(project):
    modules = {"__init__": "from shop import plugin\n", "registry": REGISTRY, "plugin": PLUGIN, "other": "LIMIT = 1\n"}
    ports = translate_package(project, modules)
    assert "$load" not in ports[-1].text
    script = 'console.log((await import("./registry.mjs")).count())'
    assert run_node("--input-type=module", "-e", script).stdout == "1\n"


def test_a_lazy_import_of_a_module_with_effects_throws(project):
    main = "from shop.registry import count\nlazy from shop.plugin import handle\n"
    ports = translate_package(project, {"__init__": "", "registry": REGISTRY, "plugin": PLUGIN, "main": main})
    assert [gap.line for gap in ports[-1].gaps] == [2]
    assert "a lazy import of shop.plugin" in run_node("main.mjs").stderr
