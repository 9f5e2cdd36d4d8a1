"""Notes which files a script imported and how it failed, for `workbench run`.

Python imports this by itself as it starts, so the script needs no wrapper that would show in its tracebacks. It then
takes itself out of the environment and the path, and gives way to any real `sitecustomize`.
"""

import atexit
import os
import sys


def _report(path: str, pid: int, main: str) -> None:
    if os.getpid() != pid:
        return
    error, frames = getattr(sys, "last_value", None), []
    traceback = getattr(sys, "last_traceback", None)
    while traceback:
        frames.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno))
        traceback = traceback.tb_next
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    # Not through `getattr`, which would wake a lazy module.
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), type(sys))]
    files = [main, *(object.__getattribute__(module, "__dict__").get("__file__") for module in modules)]
    try:
        with open(path, "w") as report:
            report.write(ascii([[file for file in files if isinstance(file, str)], frames]))
    except OSError:
        pass


def _start() -> None:
    atexit.register(_report, os.environ.pop("WORKBENCH_RUN_REPORT"), os.getpid(), os.path.abspath(sys.argv[0]))
    here, parted, others = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    if parted:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(here)
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


_start()
