"""The built-in translator on real libraries with their own suites, and its speed. Fetches two of them with pip.

python tests/benchmarks/translation.py [libraries|speed]
"""

import ast
import sys
import tempfile
import time

from suites import copied, for_each_library

from workbench.commands.translate import translate
from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.project.migration import GivenFiles
from workbench.translate.by_rules import Choices, by_rules, task_for
from workbench.translate.recorded import record_tests

TIMED = "difflib"  # About 2,000 lines.
ROUNDS = 9


def report(name, source, tests):
    done = translate(GivenFiles(source, source.with_name("port" if source.is_dir() else "port.mjs"), tests), Control())
    calls = done.report.calls
    passed, total = calls.get("passed", 0), sum(calls.values())
    print(f"{name}: {done.report.verdict}; {passed:,} of {total:,} calls agree, {passed / total:.1%}")
    for gap in done.untranslated:
        print(f"    no rule: {gap.what}")


def libraries():
    for_each_library(report)


def processor_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def speed():
    """Processor time, the least of several rounds, with the two taking turns. The tests have run before."""
    with tempfile.TemporaryDirectory() as folder:
        source, tests = copied(TIMED, folder)
        task, text = task_for(source, source.with_suffix(".mjs"), tests), source.read_text()
        recorded = record_tests(task.subject, RunOptions(), Control())
        rounds = [
            (
                processor_seconds(lambda: compile(ast.parse(text), source, "exec")),
                processor_seconds(lambda: compile(text, source, "exec")),
                processor_seconds(
                    lambda: (port := by_rules(task, recorded, RunOptions(), Choices(), Control())).texts | port.maps
                ),
            )
            for _ in range(ROUNDS)
        ]
    by_tree, direct, ours = (min(column) for column in zip(*rounds, strict=True))
    print(
        f"{TIMED}, {text.count(chr(10)):,} lines: {ours * 1000:.0f} ms, and {rounds[0][2] * 1000:.0f} ms the first time"
    )
    print(f"    {ours / direct:.1f} times compile(text), which takes {direct * 1000:.1f} ms")
    print(f"    {ours / by_tree:.1f} times compile(ast.parse(text)), which takes {by_tree * 1000:.1f} ms")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("libraries", "speed"):
        {"libraries": libraries, "speed": speed}[name]()
