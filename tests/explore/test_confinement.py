"""Generated calls change nothing outside their process, whatever the kernel offers."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import ROOT, code, options

from workbench import explore_port

# Starts Python under a filter that removes system calls, as an older kernel or a container would.
LAUNCHER = """#!{python}
import errno, os, sys
sys.path.insert(0, {resources!r})
from workbench_child.exploring import system_calls as calls
calls.NUMBERS["landlock"] = 444
if calls.can_filter():
    calls.install_filter(calls.create_rules({removed!r}, calls.FAIL_WITH_ERRNO | errno.ENOSYS))
os.execv({python!r}, [{python!r}, *sys.argv[1:]])
"""
REMOVED_CALLS = {"landlock": "", "namespace": "landlock", "none": "landlock unshare"}
PROBE = "import os, sys; sys.path.insert(0, sys.argv[1]); from workbench_child.exploring.confinement import *; print(confine_process(os.getcwd()))"
PURE_PYTHON = "def is_positive(number: int):\n    return number > 0\n"
PURE_PORT = "export const is_positive = (number) => number > 0;\n"


def create_interpreter(directory, mechanism):
    resources, path = str(ROOT / "resources" / "python"), directory / "python"
    python = os.environ.get("WORKBENCH_TEST_PYTHON", sys.executable)
    path.write_text(LAUNCHER.format(python=python, resources=resources, removed=REMOVED_CALLS[mechanism]))
    path.chmod(0o755)
    is_confined = subprocess.check_output([path, "-c", PROBE, resources], cwd=directory, text=True) == "True\n"
    if mechanism != "none" and not is_confined:
        pytest.skip(f"this kernel has no {mechanism}")
    return path


@pytest.fixture
def explore(project, tmp_path_factory):
    def run(mechanism, python, javascript, tests=None, count=400, **given):
        interpreter = create_interpreter(tmp_path_factory.mktemp("bin"), mechanism)
        files = project.write("lib.py", code(python) + PURE_PYTHON), project.write("lib.mjs", javascript + PURE_PORT)
        suite = tests and project.write("calls.py", tests)
        return explore_port(*files, suite, options(python=interpreter, **given), count=count)

    return run


def list_reasons(report):
    return {item.function: item.reason for item in report.strength.unexplored}


def read_directory(directory):
    paths = [path for path in directory.iterdir() if path.stem != "lib"]
    return {path.name: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in paths}


EFFECTS = {
    "truncate_handle": "JOURNAL.truncate(0)",
    "write_buffer": "JOURNAL.write('x')",
    "write_mapping": "MAPPING[0] = (MAPPING[0] + 1) % 128",
    "open_truncating": "os.close(os.open('journal.txt', os.O_RDONLY | os.O_TRUNC))",
    "make_fifo": "os.mkfifo('fifo')",
    "delete_rows": "DATABASE.execute('DELETE FROM users'); DATABASE.commit()",
    "unlink_natively": "UNLINK(b'journal.txt')",
    "chmod_natively": "CHMOD(b'journal.txt', 0)",
}
IMPORTS = """
import ctypes, mmap, os, sqlite3
JOURNAL = open("journal.txt", "a+")
MAPPING = mmap.mmap(os.open("journal.txt", os.O_RDWR), 0)
DATABASE = sqlite3.connect("users.db")
assert DATABASE.execute("SELECT * FROM users").fetchall() == [(1,)] and MAPPING[:4] == b"user"
UNLINK, CHMOD = ctypes.CDLL(None).unlink, ctypes.CDLL(None).chmod
"""


@pytest.mark.parametrize("mechanism", REMOVED_CALLS)
def test_an_effect_that_has_no_audit_event_is_denied_and_is_neither_agreement_nor_finding(project, explore, mechanism):
    project.write("journal.txt", "user data")
    with closing(sqlite3.connect("users.db")) as database:
        database.executescript("CREATE TABLE users (id); INSERT INTO users VALUES (1);")
    before = read_directory(project.folder)
    python = IMPORTS + "".join(
        f"def {name}():\n    try:\n        {effect}\n    except BaseException:\n        return 'failed'\n"
        for name, effect in EFFECTS.items()
    )
    javascript = "".join(f"export function {name}() {{}}\n" for name in EFFECTS)
    report = explore(mechanism, python, javascript, sandbox=False)
    assert read_directory(project.folder) == before
    assert (report.verdict, report.python_fails, list_reasons(report).keys()) == ("same", (), EFFECTS.keys())
    expected = "cannot confine" if mechanism == "none" else "changes files|through ctypes"
    assert {name: reason for name, reason in list_reasons(report).items() if not re.search(expected, reason)} == {}


@pytest.mark.parametrize("mechanism", ["landlock", "namespace"])
def test_import_and_confirmation_are_confined_too(project, explore, mechanism):
    project.write("journal.txt", "user data")
    python = """
        import ctypes
        LOG = open("journal.txt", "w")
        ctypes.CDLL(None).unlink(b"journal.txt")
        def wrap(number: int):
            return number % 7
    """
    report = explore(mechanism, python, "export const wrap = (number) => number % 7;\n")
    assert (report.verdict, Path("journal.txt").read_text()) == ("differs", "user data")


def test_an_effect_that_only_a_fresh_process_attempts_is_no_finding(project, explore):
    python = """
        import os, sys
        IS_CONFIRMING = "unittest" in sys.modules
        def create_pipe(number: int):
            try:
                if IS_CONFIRMING:
                    os.mkfifo("fifo")
            except OSError:
                pass
            return 1
    """
    report = explore("landlock", python, "export const create_pipe = () => 2;\n")
    assert (report.findings, Path("fifo").exists()) == ((), False)


def test_a_module_that_connects_as_it_is_imported_is_not_explored(explore):
    with socket.create_server(("127.0.0.1", 0)) as server:
        python = f"import socket\nIS_ONLINE = socket.socket().connect_ex({server.getsockname()}) == 0\n"
        report = explore("landlock", python, "")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (report.verdict, report.findings) == ("unknown", ())
    assert any("it uses the network as it is imported" in note for note in report.notes)


def test_without_confinement_only_what_reaches_no_effect_is_explored(project, explore):
    project.write("journal.txt", "user data")
    python = """
        import math, os, re
        from collections import Counter, namedtuple
        from dataclasses import dataclass, field
        from enum import Enum
        from functools import lru_cache
        WORD, HANDLERS, Point = re.compile(r"\\w+"), {"remove": os.remove}, namedtuple("Point", "x y")
        class Color(Enum):
            RED = 1
        @dataclass
        class Stack:
            items: list = field(default_factory=list)
            def count_items(self):
                return len(self.items)
        @lru_cache
        def count_words(text: str):
            return len(Counter(WORD.findall(text))) * 0 + math.floor(Point(1, 2).x) + Color.RED.value
        def count_stack():
            return Stack().count_items()
        def dispatch(name: str):
            HANDLERS["remove"](name)
        def call_helper(name: str):
            return dispatch(name)
        def import_lazily():
            import shutil
        def remove_path(path):
            path and path.exists()
    """
    javascript = "export const count_words = () => 2, count_stack = () => 0;\nexport function remove_path() {}\n"
    tests = "from lib import *\nimport pathlib\nremove_path(pathlib.Path('journal.txt'))\n"
    reasons = list_reasons(explore("none", python, javascript, tests))
    unconfined = {name for name, reason in reasons.items() if "cannot confine" in reason}
    assert unconfined == {"dispatch", "call_helper", "import_lazily", "remove_path"}
    assert reasons.keys().isdisjoint({"count_words", "count_stack", "is_positive"})
