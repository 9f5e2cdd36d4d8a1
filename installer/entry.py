"""Where the bundled application starts."""

import os
import runpy
import sys
from pathlib import Path

from workbench.paths import RESOURCES


def restore_environment() -> None:
    """PyInstaller points the library paths into the bundle, which would break the user's own Python and Node."""
    if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is None:
        os.environ.pop("LD_LIBRARY_PATH", None)
    else:
        os.environ["LD_LIBRARY_PATH"] = original
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):  # Qt also has them from a file built into it.
        os.environ.pop(name, None)
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # Each worker sets its own paths up again.


def main() -> None:
    restore_environment()
    # Workers are started with `sys.executable`, which here is this application and not Python.
    if sys.argv[1:3] == ["-P", "-c"]:
        exec(sys.argv[3], {"__name__": "__main__"})
    elif sys.argv[1:] and Path(sys.argv[1]).parent == RESOURCES / "python":
        del sys.argv[0]
        sys.path.insert(0, str(RESOURCES / "python"))
        runpy.run_path(sys.argv[0], run_name="__main__")
    else:
        from workbench.cli.main import main as command_line

        command_line()


main()
