"""Generator cleanup, coroutines and the current exception: what is instrumented, and what JavaScript callers see."""

import subprocess
from pathlib import Path

import pytest
from helpers import code
from translate.differential import run_port, run_python, write_port

from workbench.execution.runtimes import find_node

READ_ROWS = """
def read_rows(events):
    try:
        yield 1
        yield 2
    finally:
        events.append("closed")
"""


def translate_text(directory, text, **settings):
    source = directory / "source.py"
    source.write_text(text)
    return write_port(source, directory, **settings)


def run_script(directory, script=""):
    path = directory / "use.mjs"
    path.write_text(f'import * as port from "./port.mjs";\n{script}')
    return subprocess.run([find_node(None).path, "--expose-gc", path], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("name", ["coroutines", "current_exception", "generator_cleanup"])
def test_programs_match_without_specialisation(tmp_path, python, name):
    source = Path(__file__).with_name("programs") / f"{name}.py"
    assert run_port(write_port(source, tmp_path, python, passes=())) == run_python(python, source)


def test_code_that_cannot_observe_cleanup_or_exceptions_is_not_instrumented(tmp_path):
    text = code("""
        def count_up():
            try:
                yield 1
            except ValueError:
                print("invalid")
        def get_first():
            for item in count_up():
                return item
    """)
    port = translate_text(tmp_path, text)
    assert "for (const item of iterate(count_up())) {" in port.text
    assert not any(helper in port.text for helper in ("Reference", "CleanupScope", "Handler"))


@pytest.mark.parametrize(
    "body",
    [
        "pending = [read_rows(events)]; next(pending[0]); pending.clear()",
        "rows = read_rows(events); next(rows); holder = {'rows': rows}",
        "rows = read_rows(events); advance = lambda: next(rows); advance()",
        "next([read_rows][0](events))",
        "next([wrap][0](events))",
    ],
    ids=["list", "dict", "closure", "unknown callee", "unknown caller"],
)
def test_an_abandoned_generator_with_unknown_references_throws(tmp_path, body):
    wrap = "def wrap(events):\n    return enumerate(read_rows(events))\n"
    translate_text(tmp_path, f"{READ_ROWS}{wrap}def run(events):\n    {body}\n")
    process = run_script(tmp_path, "port.run([]);")
    assert process.returncode == 1
    assert "source.py:3: a generator was left suspended" in process.stderr


def test_an_abandoned_generator_throws_when_it_is_collected(tmp_path):
    port = translate_text(tmp_path, f"{READ_ROWS}def run(events):\n    next([read_rows(events)][0])\n")
    assert [(item.kind, item.function, item.lines) for item in port.assumptions] == [("generator", "run", (9,))]
    script = """
        process.on("uncaughtException", (error) => (console.log(error.code), process.exit()));
        port.run([]);
        setInterval(gc, 1);
    """
    assert run_script(tmp_path, script).stdout == "ERR_UNTRANSLATED\n"


def test_a_module_variable_is_released_at_exit(tmp_path, python):
    text = "def read():\n    try:\n        yield 1\n    finally:\n        print('closed')\nrows = read()\nprint(next(rows))\n"
    assert run_port(translate_text(tmp_path, text)) == run_python(python, tmp_path / "source.py") == ["1", "closed", ""]


def test_a_javascript_caller_owns_the_generator_that_it_gets(tmp_path):
    translate_text(
        tmp_path, f"{READ_ROWS}def double(events):\n    for row in read_rows(events):\n        yield 2 * row\n"
    )
    script = """
        const events = [];
        for (const row of port.double(events)) break;
        port.read_rows(events).next();
        port.double(events).next();
        console.log(events);
    """
    process = run_script(tmp_path, script)
    assert (process.returncode, process.stdout) == (0, "[ 'closed' ]\n")


def test_a_javascript_caller_gets_a_started_promise(tmp_path):
    text = code("""
        async def record(events, name="default"):
            events.append(name)
            return 1 // len(name)
        def forward(events):
            return record(events, "forwarded")
        class Recorder:
            async def record(self, events, name="method"):
                events.append(name)
    """)
    translate_text(tmp_path, text)
    script = """
        const events = [];
        const promise = port.record(events);
        new port.Recorder().record(events, { name: "options" });
        console.log(promise instanceof Promise, events.join());
        await port.record(events, "").catch((error) => console.log(error.name));
        const coroutine = port.forward(events);
        console.log(await coroutine.finally(() => {}), await coroutine.then(String), events.length);
    """
    assert run_script(tmp_path, script).stdout == "true default,options\nZeroDivisionError\n0 0 4\n"


def test_concurrent_javascript_calls_have_their_own_current_exception(tmp_path):
    text = code("""
        import sys
        async def pause():
            return None
        async def describe(name):
            before = sys.exc_info()[1]
            try:
                raise ValueError(name)
            except ValueError:
                await pause()
                return f"{before} {sys.exc_info()[1]}"
    """)
    translate_text(tmp_path, text)
    script = 'console.log((await Promise.all([port.describe("a"), port.describe("b")])).join());'
    assert run_script(tmp_path, script).stdout == "None a,None b\n"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("asyncio.sleep(0).send(None)", "driving a coroutine"),
        ("asyncio.gather(asyncio.sleep(0)).cancel()", "asyncio.Future.cancel"),
        ("asyncio.gather(asyncio.sleep(30))", "cancelling the tasks"),
    ],
)
def test_cancellation_and_manual_scheduling_throw(tmp_path, body, cause):
    translate_text(tmp_path, f"import asyncio\nasync def main():\n    {body}\nasyncio.run(main())\n")
    process = run_script(tmp_path)
    assert process.returncode == 1
    assert f"for lack of a rule: {cause}" in process.stderr
