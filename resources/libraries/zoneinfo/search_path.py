"""Where time zones are looked for: the usual folders of the machine that runs the port."""

import os

TZPATH = tuple(
    os.environ.get("PYTHONTZPATH", "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo").split(
        ":"
    )
)


def reset_tzpath(to=None):
    global TZPATH
    if to is not None:
        TZPATH = tuple(map(os.fspath, to))


class _AbsentResources:
    """Stands for `importlib.resources` where it would read the package `tzdata`, which a port does not carry."""

    @staticmethod
    def files(package, *path_names):
        raise ImportError(f"No module named {package!r}")

    open_text = files
