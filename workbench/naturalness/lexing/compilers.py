"""Whether a text compiles, according to CPython and Node. Neither runs it."""

import ast
import json
import os
import shutil
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.naturalness.lexing.languages import language_of
from workbench.naturalness.lexing.python import PYTHON
from workbench.naturalness.lexing.tokens import Edit
from workbench.paths import RESOURCES
from workbench.preferences import get_node_name
from workbench.processes import Child
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile

Dialect = Literal["module", "commonjs", "either"]

NODE_SECONDS = 60
NODE_MEMORY_MB = 2048
_WARNINGS = threading.Lock()  # The warning filters belong to the whole process.


@dataclass(frozen=True)
class Fault:
    line: int
    column: int
    message: str
    kind: str = "SyntaxError"


def dialect_of(path: Path) -> Dialect:
    return "module" if path.suffix == ".mjs" else "commonjs" if path.suffix == ".cjs" else "either"


@contextmanager
def _quietly() -> Iterator[None]:
    with _WARNINGS, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def python_tree(text: str) -> ast.Module:
    with _quietly():
        return ast.parse(text)


def python_fault(text: str, *, grammar_only: bool = False) -> Fault | None:
    try:
        with _quietly():
            compile(text, "<text>", "exec", ast.PyCF_ONLY_AST if grammar_only else 0, dont_inherit=True)
    except SyntaxError as error:
        return Fault(max(1, error.lineno or 1), max(1, error.offset or 1), error.msg, type(error).__name__)
    except ValueError as error:
        return Fault(1, 1, str(error))
    except RecursionError, MemoryError:
        return Fault(1, 1, "it is nested too deeply for Python's parser")
    return None


def node_program(chosen: str | None = None) -> str | None:
    return shutil.which(get_node_name(chosen))


@dataclass(frozen=True)
class NodeAnswer:
    faults: list[Fault | None]
    globals: frozenset[str]
    members: frozenset[str]  # Of the built-in objects.


def ask_node(
    jobs: Sequence[tuple[str, Dialect, Sequence[Edit]]], control: Control, node: str | None = None, enough: int = 0
) -> NodeAnswer:
    """A fault or None for each edit of each text. With `enough`, a text's edits end once so many have compiled."""
    program = node_program(node)
    if not program:
        raise SetupError("Node is needed to read JavaScript. Install Node 26 or later, or set WORKBENCH_NODE to one.")
    listed = [[text, dialect, [_in_utf16(text, edit) for edit in edits]] for text, dialect, edits in jobs]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NODE_")}
    with scratch_folder() as scratch:
        job, answer = Path(scratch, "job"), Path(scratch, "answer")
        job.write_text(json.dumps({"texts": listed, "enough": enough}))
        command = [program, "--experimental-vm-modules", str(RESOURCES / "node/parse.mjs"), str(job), str(answer)]
        with Child(command, log=Path(scratch, "log"), memory_mb=NODE_MEMORY_MB, environment=environment) as child:
            status = child.wait_within(control, NODE_SECONDS)
            if status is None:
                raise InputError(
                    f"Node took more than {NODE_SECONDS} s to parse the code. Give fewer or smaller files."
                )
            if status or not answer.exists():
                raise SetupError(f"{program} failed to parse the code. Check that it is Node 26 or later.")
        said = json.loads(answer.read_bytes())
    faults = [fault and Fault(*fault) for fault in said["faults"]]
    return NodeAnswer(faults, frozenset(said["globals"]), frozenset(said["members"]))


def _in_utf16(text: str, edit: Edit) -> list[Any]:
    ends = (at if text.isascii() else len(text[:at].encode("utf-16-le")) // 2 for at in (edit.start, edit.end))
    return [*ends, edit.replacement]


UNCHANGED = (Edit(0, 0, ""),)


def first_faults(files: Sequence[SourceFile], control: Control) -> list[Fault | None]:
    faults: dict[int, Fault | None] = {}
    scripts = []
    for number, file in enumerate(files):
        control.report(f"Compiling file {number + 1:,} of {len(files):,}")
        if language_of(file.path, file.text) is PYTHON:
            faults[number] = python_fault(file.text)
        else:
            scripts.append(number)
    for first in range(0, len(scripts), 200):
        batch = scripts[first : first + 200]
        jobs = [(files[number].text, dialect_of(files[number].path), UNCHANGED) for number in batch]
        faults.update(zip(batch, ask_node(jobs, control).faults, strict=True))
    return [faults[number] for number in range(len(files))]
