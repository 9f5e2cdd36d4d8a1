"""What a call does besides answering: files, variables, standard error, warnings, and work that outlives it."""

import socket

import pytest

SAVE = "def save(path, text):\n    path.write_text(text)\n"
OPEN = "def save(path, text):\n    with open(path, 'w') as file:\n        file.write(text)\n"
IN_TMP = "def test_it(tmp_path):\n    save(str(tmp_path / 'a.txt'), 'hi')\n    assert (tmp_path / 'a.txt').read_text() == 'hi'\n"
IN_CWD = "def test_it(tmp_path, monkeypatch):\n    monkeypatch.chdir(tmp_path)\n    save('a.txt', 'hi')\n    assert open('a.txt').read() == 'hi'\n"
WRITE = "fs.writeFileSync(path, text)"
VARIABLE = "import os\ndef save(name, text):\n    os.environ[name] = text\n"
SETS = "import os\ndef test_it():\n    save('MODE', 'x')\n    assert os.environ.pop('MODE') == 'x'\n    save('MODE', 'x')\n"
COMPLAIN = "import sys\ndef save(path, text):\n    print(text, file=sys.stderr)\n"
HEARS = "def test_it(capsys):\n    save('a', 'hi')\n    assert capsys.readouterr().err == 'hi\\n'\n"
WARN = "import warnings\ndef save(path, text):\n    if text:\n        warnings.warn(text, DeprecationWarning)\n"
WARNS = "import pytest\ndef test_it():\n    with pytest.warns(DeprecationWarning):\n        save('a', 'old')\n"
QUIET = "def test_it(recwarn):\n    save('a', '')\n    assert not recwarn\n"
IGNORES = "import warnings\ndef test_it():\n    with warnings.catch_warnings():\n        warnings.simplefilter('ignore', DeprecationWarning)\n        save('a', 'old')\n"
NOTHING = "def save(path, text):\n    pass\n"
CALLS = "save('a', 'hi')\nsave('b', 'hi')\n"


def port(body):
    return f'import fs from "node:fs";\nexport function save(path, text) {{\n  {body};\n}}\n'


@pytest.mark.parametrize(
    ("python", "tests", "right", "wrong"),
    [
        (OPEN, IN_TMP, WRITE, ""),
        (OPEN, IN_TMP, WRITE, f"{WRITE}, fs.writeFileSync(path + '.bak', text)"),
        (OPEN, IN_CWD, WRITE, "fs.writeFileSync(path, '')"),
        (VARIABLE, SETS, "process.env[path] = text", ""),
        (NOTHING, CALLS, "", "process.env.LEFT = text"),
        (COMPLAIN, HEARS, "console.error(text)", ""),
        (NOTHING, CALLS, "", "console.error(text)"),
        (WARN, WARNS, "process.emitWarning(text, 'DeprecationWarning')", ""),
        (WARN, WARNS, "console.warn(`Warning: ${text}`)", "process.emitWarning(text, 'SyntaxWarning')"),
        (WARN, QUIET, "if (text) console.warn(text)", "console.warn('old')"),
        (WARN, IGNORES, "process.emitWarning(text, 'DeprecationWarning')", "process.emitWarning(text, 'SyntaxWarning')"),
        (NOTHING, CALLS, "Promise.reject(new Error()).catch(() => {})", "(async () => { throw new Error('x'); })()"),
        (NOTHING, CALLS, "setInterval(() => {}, 60_000)", "setTimeout(() => { throw new Error('x'); }, 60_000)"),
        (NOTHING, CALLS, "clearTimeout(setTimeout(() => fs.x(), 9))", "setTimeout(() => console.log(text), 9)"),
    ],
    ids=["file", "extra-file", "folder", "variable", "extra-variable", "stderr", "extra-stderr", "warning", "warning-class", "extra-warning", "ignored-warning", "promise", "timer", "late-text"],
)  # fmt: skip
def test_an_effect_is_part_of_the_outcome(project, python, tests, right, wrong):
    project.assert_same(python, port(right), tests)
    report = project.check(python, port(wrong), tests)
    assert report.verdict == "differs"
    assert report.findings[0].target_lines[0] in (2, 3)


@pytest.mark.parametrize(
    ("python", "tests"),
    [
        (SAVE, IN_TMP.replace("str(", "(")),
        (OPEN, IN_CWD),
        (VARIABLE, SETS),
        (COMPLAIN, HEARS),
        (WARN, WARNS),
        (WARN.replace("Deprecation", "User"), IGNORES.replace("Deprecation", "User")),
    ],
)
def test_the_translator_keeps_effects(project, python, tests):
    project.write("lib.py", python)
    project.write("test_lib.py", f"from lib import *\n{tests}")
    assert project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "test_lib.py")[1]["verdict"] == "same"


@pytest.mark.parametrize(
    ("python", "tests", "reason"),
    [
        (OPEN, CALLS, "only files in the tests' temporary folders"),
        ("import os\ndef save(path, text):\n    os.system('true')\n", CALLS, "starts a process"),
        ("import logging\ndef save(path, text):\n    logging.warning('no %s', text)\n", "def test_it(caplog):\n    save('a', 'b')\n    assert 'no b' in caplog.text\n", "read its log"),
        (NOTHING, CALLS + "import os, sys\nos.system(sys.executable + ' -c pass')", "this process"),
        (NOTHING, CALLS + "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(1) as pool:\n    pool.starmap(save, [(1, 2)])", "this process"),
    ],
    ids=["file", "process", "log", "subprocess", "fork"],
)  # fmt: skip
def test_what_is_not_compared_is_listed(project, python, tests, reason):
    report = project.check(python, port(""), tests)
    assert report.verdict == "unknown"
    assert reason in report.skipped[0].reason


def test_calls_from_callbacks_and_threads_are_compared(project):
    python = "def each(work):\n    return work()\ndef twice(x):\n    return 2 * x\n"
    wrong = "export const each = (work) => work();\nexport const twice = (x) => x;\n"
    threaded = "from threading import Thread\ndef work():\n    thread = Thread(target=twice, args=[2])\n    thread.start()\n    thread.join()\neach(work)"
    for tests in ("assert each(lambda: twice(2)) == 4", threaded):
        assert project.check(python, wrong, tests).verdict == "differs"


@pytest.mark.parametrize(
    "command", ["'-c', 'import lib; lib.shout(input())'", "'-m', 'lib'", "'-u', 'lib.py'", "'script'"]
)
def test_calls_in_a_subprocess_are_compared(project, command):
    python = "def shout(text):\n    print(text.upper())\nif __name__ == '__main__':\n    shout(input())\n"
    project.write("script", "import lib\nlib.shout(input())\n")
    tests = f"import subprocess, sys\nassert subprocess.check_output([sys.executable, {command}], input=b'hi', env={{}}) == b'HI\\n'"
    project.assert_same(python, "export const shout = (text) => console.log(text.toUpperCase());", tests)
    assert project.check(python, "export const shout = (text) => console.log(text);", tests).verdict == "differs"


def test_text_printed_while_loading(project):
    report = project.check(NOTHING, port("") + 'console.log("debug");\n', CALLS)
    assert (report.verdict, report.findings[0].kind, report.findings[0].target_lines) == ("differs", "output", (5,))
    project.assert_same(NOTHING + "print('debug')\n", port("") + 'console.log("debug");\n', CALLS)
    assert project.check(NOTHING + "print('debug')\n", port(""), CALLS).verdict == "differs"


@pytest.mark.parametrize(
    "attempt",
    [
        "await fetch('http://127.0.0.1:PORT/')",
        "await fetch('http://127.0.0.1:PORT/').catch(() => {})",
        "(await import('node:net')).connect(PORT, '127.0.0.1')",
        "(await import('node:http')).get('http://127.0.0.1:PORT/')",
    ],
)
def test_the_port_cannot_open_a_connection(project, attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        body = attempt.replace("PORT", str(server.getsockname()[1]))
        report = project.check(
            "async def f():\n    pass\n", f"export async function f() {{ {body}; }}", "import asyncio\nasyncio.run(f())"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert report.verdict == "unknown"
    assert "sandbox" in report.skipped[0].reason
