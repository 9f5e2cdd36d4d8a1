"""Collecting the licences of what the bundle carries."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from workbench.execution.formatting import TOOLS
from workbench.execution.runtimes import find_node

_NOTICE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
_BUILD_TOOLS = {"pip", "setuptools", "patchelf", "altgraph", "migration-workbench"}
_COMMON = Path("/usr/share/common-licenses")


def collect_licences(folder: Path, system_libraries: Iterable[Path]) -> None:
    node = Path(os.path.realpath(find_node(None).path)).parent.parent
    prettier = TOOLS / "node_modules/prettier"
    files = {
        "Python": [Path(sysconfig.get_path("stdlib"), "LICENSE.txt")],
        "Node": [node / "LICENSE", *(node / "share/doc").glob("node*/[Lc][Io][Cp]*")],
        "Prettier": [prettier / "LICENSE", prettier / "THIRD-PARTY-NOTICES.md"],
        # Qt's wheel names the LGPL and does not hold it. Debian's notices point to these texts too.
        "common": list(_COMMON.glob("*")),
    }
    index = []
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        if package.name.lower() not in _BUILD_TOOLS:
            notices = (
                file for file in package.files or () if _NOTICE.search(file.name) and file.suffix not in (".py", ".pyc")
            )
            files[package.name] = [Path(file.locate()) for file in notices]
            stated = (
                package.metadata.get_all("License-Expression")
                or package.metadata.get_all("License")
                or ["see its folder"]
            )
            index.append(
                f"{package.name} {package.version}: {stated[0].splitlines()[0] if stated[0] else 'see its folder'}"
            )
    for owner in sorted({name for library in system_libraries if (name := _owner(library))}):
        files[owner] = [Path("/usr/share/doc", owner, "copyright")]
        index.append(f"{owner}: a library of the system that the bundle was built on; see its folder")
    for name, paths in files.items():
        for number, path in enumerate(filter(Path.is_file, paths)):
            (place := folder / name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, place / (f"{number}-{path.name}" if (place / path.name).exists() else path.name))
    lacking = [name for name in ("Python", "Node") if not (folder / name).exists()]
    if lacking:
        raise SystemExit(
            f"The licence of {' and '.join(lacking)} is not beside it. Install it from its makers' own archive."
        )
    heading = "The bundle carries Python, Node, Prettier and these. Qt is linked dynamically, and may be replaced.\n\n"
    (folder / "README").write_text(heading + "\n".join(index) + "\n", encoding="utf-8")


def _owner(library: Path) -> str | None:
    """The Debian package that holds a library."""
    real = os.path.realpath(library)
    for path in (real, real.removeprefix("/usr")) if shutil.which("dpkg-query") else ():
        found = subprocess.run(["dpkg-query", "--search", path], capture_output=True, text=True)
        if found.returncode == 0:
            return found.stdout.partition(":")[0]
    return None
