"""Copying this machine's Node and Python into the bundle, in a form that runs from any folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from workbench.execution.runtimes import find_node

# Every Linux has these, and they must match its loader.
_SYSTEM = re.compile(r"ld-linux|lib(c|m|dl|rt|util|pthread|resolv)\.so|linux-vdso")


def _run(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def _make_portable(programs: list[Path], libraries: Path) -> list[Path]:
    """Copies the libraries that the programs need, and points each at them. Returns the originals."""
    needed = {
        name: Path(path)
        for program in programs
        for name, path in re.findall(r"(\S+) => (/\S+)", _run("ldd", program))
        if not _SYSTEM.match(name)
    }
    libraries.mkdir(parents=True, exist_ok=True)
    copies = [Path(shutil.copy(path, libraries / name)) for name, path in needed.items()]
    for file in (*programs, *copies):
        file.chmod(0o755)
        _run("patchelf", "--set-rpath", f"$ORIGIN/{os.path.relpath(libraries, file.parent)}", file)
    return list(needed.values())


def check_node() -> None:
    """Debian's and Fedora's read parts of themselves from paths that are compiled in, and so cannot be carried."""
    node = find_node(None).path
    if outside := outside_files(json.loads(_run(node, "--print", "JSON.stringify(process.config)"))):
        sys.exit(
            f"{node} needs {outside[0]}, which an installer cannot carry. "
            "Set WORKBENCH_NODE to a Node from nodejs.org, and build again."
        )


def outside_files(config: dict[str, Any]) -> list[str]:
    """By Node's `process.config`."""
    defines = config["target_defaults"].get("defines", [])
    scripts = [define.partition("=")[2] for define in defines if define.startswith("NODE_SHARED_BUILTIN_")]
    return [*scripts, *filter(None, [config["variables"].get("icu_default_data")])]


def add_node(folder: Path) -> list[Path]:
    (folder / "bin").mkdir(parents=True)
    node = Path(shutil.copy(os.path.realpath(find_node(None).path), folder / "bin/node"))
    return _make_portable([node], folder / "lib")


def add_python(folder: Path, constraints: Path) -> list[Path]:
    """With the whole standard library but its own tests, and pytest."""
    standard = Path(sysconfig.get_path("stdlib"))
    copy = folder / "lib" / standard.name
    left_out = (
        "site-packages",
        "dist-packages",
        "test",
        "__pycache__",
        "*.a",
        "sitecustomize.py",
        "EXTERNALLY-MANAGED",
    )
    shutil.copytree(standard, copy, ignore=shutil.ignore_patterns(*left_out))
    (folder / "bin").mkdir()
    python = Path(shutil.copy(os.path.realpath(sys.executable), folder / "bin/python3"))
    modules = list(copy.glob("lib-dynload/*.so"))
    _run("strip", "--strip-debug", *modules)
    originals = _make_portable([python, *modules], folder / "lib")
    packages = _run(python, "-I", "-c", "import site; print(site.getsitepackages()[0])").strip()
    _run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-compile",
        "--constraint",
        constraints,
        "--target",
        packages,
        "pytest",
    )
    # An installation cannot be written to, so each start would compile again. Hashes outlast an archive's times.
    compiling = ["-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "-s", folder, "-f", folder / "lib"]
    subprocess.run([python, "-I", *map(str, compiling)], capture_output=True, check=False)  # Some are bad on purpose.
    return originals
