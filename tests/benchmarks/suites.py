"""How much of real libraries' own, unmodified test suites can be replayed. Fetches two of them with pip.

python tests/benchmarks/suites.py
"""

import importlib.util
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from workbench.control import Control
from workbench.execution.engine import Rules
from workbench.execution.options import RunOptions
from workbench.execution.recording import PendingRecording
from workbench.execution.repeats import finish_repeat, start_repeat
from workbench.execution.subject import Subject
from workbench.execution.suites import identify_suite
from workbench.execution.workspace import Workspace
from workbench.pinpoint.options import Options
from workbench.pinpoint.verdict.call_states import CallClassifier
from workbench.syntax.program import python_files

FETCHED = {"inflection==0.5.1": ("inflection", "test_inflection.py"), "roman==5.1": ("src/roman.py", "src/tests.py")}
STANDARD = ("colorsys", "textwrap", "graphlib")


def fetch(requirement, folder):
    words = [
        "download",
        "--quiet",
        "--no-deps",
        "--no-binary",
        requirement.partition("=")[0],
        "--dest",
        folder,
        requirement,
    ]
    subprocess.run([sys.executable, "-m", "pip", *words], check=True, stderr=subprocess.DEVNULL)
    with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return next(path for path in Path(folder).iterdir() if path.is_dir())


def report(name, source, tests):
    """A call counts if it was recorded in full and Python, from the recording alone, gives the same outcome."""
    files = python_files(source, tests)
    with Workspace(Subject(source, files, source, [], []), RunOptions(), Control()) as workspace:
        recording = PendingRecording(workspace, identify_suite(tests, files)).finish()
        classifier = CallClassifier(recording, Options(), Rules(1e-9, 1e-12, forgiving=False))
        repeat = finish_repeat(workspace, recording, start_repeat(workspace, recording, hash_seed=1))
    calls = [index for index, call in enumerate(recording.calls) if call["op"] != "update"]
    classifier.note_repeat(repeat, calls)
    total = len(calls)
    print(
        f"{name}: {total - len(classifier.unusable):,} of {total:,} calls, {1 - len(classifier.unusable) / total:.1%}"
    )
    for reason in sorted(set(classifier.unusable.values())):
        print(f"    {list(classifier.unusable.values()).count(reason)}: {reason}")


def copied(name, folder):
    modules = (name, f"test.test_{name}")
    return [Path(shutil.copy(importlib.util.find_spec(module).origin, folder)) for module in modules]


def for_each_library(report):
    for requirement, (source, tests) in FETCHED.items():
        with tempfile.TemporaryDirectory() as folder:
            root = fetch(requirement, folder)
            report(requirement, root / source, root / tests)
    for name in STANDARD:
        with tempfile.TemporaryDirectory() as folder:
            report(name, *copied(name, folder))


if __name__ == "__main__":
    for_each_library(report)
