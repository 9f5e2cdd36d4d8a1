"""Saying why the window cannot open, where Qt would abort."""

import ctypes
import os
import sys

from workbench.errors import SetupError

# What Qt's wheel expects of the system, with the Debian or Ubuntu package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def require_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise SetupError(
            "There is no display for the window: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "Run it on a desktop or through `ssh -X`, or use the commands that `workbench --help` lists."
        )


def missing_libraries(wanted: dict[str, str]) -> SetupError | None:
    missing = [name for name in wanted if sys.platform == "linux" and not _loads(name)]
    if not missing:
        return None
    return SetupError(
        f"The window needs system libraries that are missing: {', '.join(missing)}. On Debian or Ubuntu, "
        f"run `sudo apt install {' '.join(map(wanted.__getitem__, missing))}`; elsewhere, install their packages."
    )


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def import_failure(error: ImportError) -> SetupError:
    remedy = "Install it with `pip install PySide6-Essentials`."
    return missing_libraries(QT_LIBRARIES) or SetupError(
        f"The window needs Qt, which does not load ({error}). {remedy}"
    )


def start_failure() -> SetupError:
    """For Qt's own finding that no platform plugin starts."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform and not platform.startswith(("xcb", "wayland")):
        return SetupError(f"Qt cannot start with QT_QPA_PLATFORM={platform}. Unset that variable.")
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or "(none is set)"
    return missing_libraries(X11_LIBRARIES) or SetupError(
        f"The display {display} does not answer. Check DISPLAY, and that you may open windows there."
    )
