"""Whether this machine has what the workbench needs, and what to do where it has not."""

import json
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workbench import display
from workbench.control import Control
from workbench.errors import SetupError, WorkbenchError
from workbench.paths import RUNTIMES, user_home
from workbench.phrases import counted
from workbench.processes import Child
from workbench.scratch import scratch_folder

# A limit leaves the main work possible, and a fault does not.
Health = Literal["fine", "limited", "faulty"]
Answer = tuple[Health, str]

OLDEST_PYTHON = (3, 9)
BASELINE = ("avx2", "bmi2", "fma", "f16c")  # What the installer's llama.cpp is built for: x86-64-v3.
PROBE_SECONDS = 30
_PYTHON_ORIGINS = {
    "chosen": "from the project's settings",
    "project": "the project's environment",
    "uv workspace": "the uv workspace's environment",
    "workbench": "the workbench's own, since no environment of yours was found",
}
_PYTHON_PROBE = (
    "import importlib.util as u, json, sys; print(json.dumps([sys.version_info[:3], bool(u.find_spec('pytest'))]))"
)


@dataclass(frozen=True)
class Symptom:
    part: str
    health: Health
    message: str  # With the remedy, unless it is fine.


def examine_machine(root: Path | None, control: Control) -> list[Symptom]:
    """`root` is that of a project, whose own Python is then the one that is tried. None of its code runs."""
    checks: dict[str, Callable[[], Answer]] = {
        "Python": lambda: _python(root, control),
        "Node": _node,
        "C engines": _engines,
        "Window": _window,
        "Processor": _processor,
        "Models": lambda: _models(control),
        "Folders": _folders,
    }
    found = []
    for part, check in checks.items():
        control.report(f"Checking: {part}")
        try:
            found.append(Symptom(part, *check()))
        except ImportError as error:
            found.append(Symptom(part, "faulty", f"A part of the workbench does not load ({error}). Install it again."))
        except WorkbenchError as error:
            found.append(Symptom(part, "faulty", str(error)))
    control.check()
    return found


def _last_line(command: Sequence[str], control: Control) -> tuple[int | None, str]:
    """In an empty folder, so that no module of the user's is imported."""
    with (
        scratch_folder() as scratch,
        Child(command, log=Path(scratch, "log"), memory_mb=4096, folder=scratch) as child,
    ):
        return child.wait_within(control, PROBE_SECONDS), child.log_tail().rpartition("\n")[2]


def _python(root: Path | None, control: Control) -> Answer:
    from workbench.execution.python_environments import find_python
    from workbench.project.settings.project_file import read_settings

    interpreter = find_python(read_settings(root).options.run.python if root else None, [root or Path.cwd()])
    python = interpreter.path
    try:
        version, has_pytest = json.loads(_last_line([python, "-c", _PYTHON_PROBE], control)[1])
    except ValueError, TypeError:
        raise SetupError(f"{python} does not answer as Python 3 does. Choose another with --python.") from None
    origin = _PYTHON_ORIGINS.get(interpreter.origin, f"from {interpreter.origin}")
    name = f"{'.'.join(map(str, version))} at {python} ({origin})"
    if tuple(version) < OLDEST_PYTHON:
        raise SetupError(f"{name} is too old. Choose Python 3.9 or later with --python.")
    if not has_pytest:
        return "limited", f"{name} has no pytest. Install it there to use pytest suites; other tests work without."
    return "fine", f"{name}, with pytest"


def _node() -> Answer:
    from workbench.execution.runtimes import find_node

    node = find_node(None)
    return "fine", f"{node.release} at {node.path}"


def _engines() -> Answer:
    from workbench.execution.engine import Grade, Rules
    from workbench.naturalness.engine import NgramModel

    if Rules(0, 0, forgiving=False).grade(b"1", b"2") == Grade.SAME or NgramModel.empty(3).order != 3:
        raise SetupError("They give wrong answers. Install the workbench again.")
    return "fine", "the trace engine and the n-gram engine load and answer"


def _window() -> Answer:
    try:
        import PySide6.QtWidgets
    except ImportError as error:
        return "limited", str(display.import_failure(error))
    try:
        if not os.environ.get("WAYLAND_DISPLAY") and (missing := display.missing_libraries(display.X11_LIBRARIES)):
            raise missing
        display.require_display()
    except SetupError as error:
        return "limited", str(error)
    return "fine", f"Qt {PySide6.__version__} and its system libraries load"


def _processor() -> Answer:
    name = f"{platform.machine()}, {counted(os.cpu_count() or 1, 'core')}"
    try:
        flags = Path("/proc/cpuinfo").read_text().split()
    except OSError:
        return "fine", name
    if platform.machine() != "x86_64" or not (lacking := [flag for flag in BASELINE if flag not in flags]):
        return "fine", name
    remedy = (
        "so the installer's llama.cpp cannot run. Install from source to use models"
        if RUNTIMES
        else "so models are slow"
    )
    return "limited", f"{name}, without {', '.join(lacking).upper()}, {remedy}. Nothing else needs those."


def _models(control: Control) -> Answer:
    from workbench.llm.catalogue import INSTALL_HINT, installed_models
    from workbench.llm.servers import saved_servers

    servers = [f"{name} (a server, which was not asked)" for name in saved_servers()]
    status, said = _last_line([sys.executable, "-P", "-c", "import llama_cpp; print(llama_cpp.__version__)"], control)
    if status != 0 and servers:
        return "fine", f"{', '.join(servers)}. No GGUF file runs, since llama-cpp-python does not load"
    if status != 0:
        return (
            "limited",
            f"llama-cpp-python does not load ({said or f'status {status}'}), so no model runs. {INSTALL_HINT}",
        )
    if not (models := [*installed_models(), *servers]):
        return (
            "limited",
            "There is none. The built-in translator needs none; `workbench models import` adds a GGUF file.",
        )
    return "fine", f"{', '.join(models)}, with llama-cpp-python {said}"


def _folders() -> Answer:
    try:
        user_home().mkdir(parents=True, exist_ok=True)
        for folder in (user_home(), None):
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(b"room")
    except OSError as error:
        remedy = "Set WORKBENCH_HOME, or TMPDIR for temporary files, to a folder with room."
        raise SetupError(f"Cannot write in {error.filename or user_home()}: {error.strerror}. {remedy}") from error
    return "fine", f"your data goes into {user_home()}, with {shutil.disk_usage(user_home()).free / 1e9:.1f} GB free"
