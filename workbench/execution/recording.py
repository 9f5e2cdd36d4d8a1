"""The calls that the Python tests make into SOURCE, with how each ended."""

import json
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.execution.pytest_configuration import DoctestFlags, read_doctest_flags
from workbench.execution.suites import Suite, has_doctests, import_root, package_name
from workbench.execution.values import Value, encode, kind_of, show
from workbench.execution.workspace import Run, Workspace

Call = Mapping[str, Any]
_PYTEST_ERROR = re.compile(r"^(?:E +|ERROR: |.*: error: |Exit: |INTERNALERROR> (?=\S))(.+)", re.MULTILINE)
_ALLOWS_FOR_CHANCE = re.compile(rb"\bassert|\bseed\(")


@dataclass(frozen=True, eq=False)
class Recording:
    file: Path  # Two lines to a call: what was called, and its outcome.
    calls: Sequence[Call]
    outcomes: Sequence[bytes]
    modules: Mapping[str, int]  # The name that each of SOURCE's files was imported by.
    import_path: Sequence[str]
    seconds: float
    dependencies: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Files, folders and variables read.
    text: bytes = b""  # Of the file, which goes with its workspace.

    @cached_property
    def remarks(self) -> Mapping[str, Any]:
        """What the first call says about the whole run: the tests that `failed` or were `skipped`, and its `hashes`."""
        return self.calls[0].get("run", {}) if self.calls else {}

    @property
    def allows_for_chance(self) -> bool:
        """Tests that pass whatever the order of a set or the random numbers show that callers do not mind those.

        A script that only makes calls shows nothing of the kind.
        """
        return "unasserted" not in self.remarks

    @property
    def is_program(self) -> bool:
        return bool(self.calls) and self.calls[0]["op"] == "program"


def is_call(call: Call) -> bool:
    """Not so a change that the tests made to shared state, in which none of SOURCE's code ran."""
    return call["op"] != "update" and "stored" not in call


def callee(call: Call) -> str:
    """What is called, such as `Stack.push`."""
    on = call.get("on")
    if "maker" in call:
        return f"{call['maker']}(…)" + ("" if call["name"] == "__call__" else f".{call['name']}")
    if not on or call["op"] == "new" or on[1] == "module":
        return str(call["name"])
    return f"{_owner(on)}.{call['name']}"


def _owner(on: Value) -> str:
    if not isinstance(on, list):
        return type(on).__name__
    return str(on[1]) if kind_of(on) != "ref" else show(on, "python").partition(".")[0]


def call_text(call: Call, width: int = 200) -> str:
    """The call as the tests might have written it."""
    op, name = call["op"], callee(call)
    if op == "program":
        return name
    if op == "update":
        return f"the tests change a collection that they had from {name}"
    if op in ("copy", "define"):
        return f"copy.{call['name']}({show(call['on'], 'python', width)})" if op == "copy" else f"class {call['name']}"
    if op == "unpickle":
        return f"pickle.loads(pickle.dumps({show(call['on'], 'python', width)}))"
    if op == "is":
        return f"isinstance({show(call['on'], 'python', width)}, {call['name']})"
    if op in ("get", "delete"):
        return name if op == "get" else f"del {name}"
    given = [show(value, "python", width) for value in call["args"]]
    if op == "set":
        return f"{name} = {given[0]}"
    given += [f"{key}={show(value, 'python', width)}" for key, value in call.get("keywords", {}).items()]
    listed = ", ".join(given)
    return f"{name.removesuffix('.__call__')}({listed if len(listed) <= width else listed[: width - 1] + '…'})"


def error_text(error: Mapping[str, Any]) -> str:
    """An exception as either child describes it."""
    return f"{error['type']}: {error['message']}".removesuffix(": ")


class PendingRecording:
    """The tests, running. Other work can go on until `finish`."""

    def __init__(
        self, workspace: Workspace, suite: Suite, path: Sequence[str] = (), substitutions: Sequence[Any] = ()
    ) -> None:
        """`path` has more folders to import from. The tests get the floats of `substitutions` instead of SOURCE's."""
        self.workspace, self.suite = workspace, suite
        self.file = workspace.new_stem().with_suffix(".calls")
        self.started = time.monotonic()
        tests = Path(os.path.abspath(suite.path)) if suite.path else None
        project = workspace.subject.project
        here = project or Path.cwd()
        beside = [] if tests is None else [tests if tests.is_dir() else tests.parent, import_root(tests), here]
        documented = [
            name for name, file in zip(workspace.modules, workspace.source, strict=True) if has_doctests(file)
        ]
        doctest_paths = [str(tests)] if tests else [file.absolute for file in workspace.source]
        self.doctest_flags = read_doctest_flags(doctest_paths) if suite.style == "doctest" else DoctestFlags((), ())
        self.run = workspace.start_python(
            {
                "do": "record",
                "style": suite.style,
                "tests": str(tests or ""),
                "others": [os.path.abspath(path) for path in suite.others],
                "project": str(project or ""),
                "package": package_name(tests) if tests else "",
                "fallback": not suite.needs_pytest,
                "documented": [] if tests else documented,
                "doctest_flags": self.doctest_flags.names,
                "path": list(dict.fromkeys([*workspace.import_path, *map(str, beside), *path])),
                "calls": str(self.file),
                "substitutions": substitutions,
            }
        )

    def wait_for_summary(self) -> dict[str, Any]:
        """For a run in which tests may fail. The summary is empty if Python did not get to the end."""
        self.run.child.wait_within(self.workspace.control, self.workspace.options.python_seconds)
        return self.run.summary() or {}

    def finish(self) -> Recording:
        what = f"The tests in {self.suite.path}" if self.suite.path else "The doctests"
        summary = python_summary(self.workspace, self.run, what)
        if "overflow" in summary:
            raise InputError(f"{what} make more than {summary['overflow']:,} calls. Check one part of them at a time.")
        if reason := summary["abort_reason"]:
            if "," not in reason:  # No hook was told of the exception, so only the output has it.
                output = self.run.child.log_tail()
                causes = _PYTEST_ERROR.findall(output) or output.splitlines() or ["with no message"]
                reason += f", {causes[-1][:300]}"
            raise PythonFailedError(
                f"{what} cannot judge a port, because pytest stopped on {reason.rstrip('.')}. "
                + _remedy(self.workspace, reason)
            )
        failures = summary["failures"]
        if failures and not summary.get("passed"):
            test, report = failures[0]
            more = f" and {len(failures) - 1} more" if len(failures) > 1 else ""
            raise PythonFailedError(
                f"{what} fail in Python, so they cannot judge a port: {test} ({report}){more}. "
                + _remedy(self.workspace, report)
            )
        seconds = time.monotonic() - self.started
        remarks = {"failed": dict(reversed(failures)), "skipped": summary["skipped"], "hashes": summary["hashes"]}
        remarks["umask"] = summary["umask"]
        if (
            self.suite.path
            and self.suite.style == "script"
            and not _ALLOWS_FOR_CHANCE.search(self.suite.path.read_bytes())
        ):
            remarks["unasserted"] = True
        self.amend(remarks, summary["looks"])
        recording = read_recording(self.file, summary["modules"], summary["path"], seconds)
        # Imported here, since a repeat needs this module.
        from workbench.execution.adjustments import at_the_usual_limit, one_at_a_time

        if summary["overlapped"]:
            recording = one_at_a_time(self.workspace, recording, summary["overlapped"])
        recording = at_the_usual_limit(self.workspace, recording)
        if dependencies := summary["dependencies"]:
            dependencies["files"] += self.doctest_flags.searched_files
        return replace(recording, dependencies=dependencies)

    def amend(self, remarks: Mapping[str, Any], looks: Mapping[str, Any]) -> None:
        """Adds what was known only after each call. It goes in the file, so that a stored recording has it too."""
        lines = self.file.read_bytes().split(b"\n")
        news: dict[int, dict[str, Any]] = {int(at): {"caught": seen} for at, seen in looks["calls"].items() if seen}
        for at, line in enumerate(lines[:-1:2] if looks["tests"] else ()):
            if marks := looks["tests"].get(json.loads(line)["test"]):
                news.setdefault(at, {})["looks"] = marks
        if lines[0]:
            news[0] = {"run": remarks, **news.get(0, {})}
        for at, fields in news.items():
            lines[2 * at] = encode(fields)[:-1] + b"," + lines[2 * at][1:]
        self.file.write_bytes(b"\n".join(lines))


def read_recording(file: Path, modules: Mapping[str, int], import_path: Sequence[str], seconds: float) -> Recording:
    text = file.read_bytes()
    lines = text.split(b"\n")[:-1]
    calls = json.loads(b"[" + b",".join(lines[::2]) + b"]")
    return Recording(file, calls, lines[1::2], modules, import_path, seconds, text=text)


def python_summary(workspace: Workspace, run: Run, what: str) -> dict[str, Any]:
    """Waits for a run that has to succeed. `what` is the subject of the message if it does not."""
    options = workspace.options
    status = run.child.wait_within(workspace.control, options.python_seconds)
    summary = run.summary()
    if status is None:
        raise PythonFailedError(
            f"{what} did not end within {options.python_seconds:g} seconds in Python. "
            "Raise the limit with --python-timeout."
        )
    if summary is None:
        last = (run.child.log_tail().splitlines() or ["no message"])[-1][:300]
        raise SetupError(
            f"{what} stopped {workspace.python} before the end (status {status}: {last}). "
            "Check that they run by themselves with that interpreter, or choose another with --python."
        )
    if error := summary.get("error"):
        raise python_failure(workspace, error, what)
    return summary


def python_failure(workspace: Workspace, error: Mapping[str, Any], what: str) -> PythonFailedError:
    names = {file.absolute: str(file.path) for file in workspace.source}
    place = f" at {names.get(error['file'], error['file'])}, line {error['line']}" if error.get("file") else ""
    report = error_text(error)
    return PythonFailedError(f"{what} stopped in Python{place}, with {report}. {_remedy(workspace, report)}")


def _remedy(workspace: Workspace, report: str) -> str:
    if "ModuleNotFoundError" in report:
        own = "choose your own environment with --python, or leave out the tests that need it"
        if workspace.interpreter.origin == "workbench":
            return (
                f"No environment of yours was found, so the Python is the workbench's own, {workspace.python}. "
                f"Activate one, {own}."
            )
        return f"Install it for {workspace.python}, {own}."
    if "unrecognized arguments" in report:
        return "pytest's configuration needs a plugin that is missing. Choose an environment that has it with --python."
    if "MemoryError" in report:
        return f"The memory limit is {workspace.options.memory_mb} MB; raise it with --memory."
    return "Make the Python work first."
