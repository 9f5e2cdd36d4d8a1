"""Making a project of a folder: finding its modules, tests and port."""

import json
import os
import re
from collections import Counter
from pathlib import Path, PurePosixPath
from string import Template

from workbench.errors import InputError
from workbench.paths import RESOURCES
from workbench.project.settings.project_file import FILE_NAME, source_root
from workbench.syntax.files import read_source
from workbench.syntax.program import TEST_FOLDERS, is_javascript_module, is_python_module, is_test_name, list_files
from workbench.syntax.words import plain_name

_NOT_SOURCES = frozenset({"build", "dist", "doc", "docs", "examples", "benchmarks", "scripts", "tools", "venv", "env"})
_NEW_TARGET = "js"


def project_text(root: Path, target: str | None, *, javascript: bool = False) -> str:
    """The text of a project file for the folder. It selects TypeScript, unless the target has a port already."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Give the folder that holds your Python.")
    if (root / FILE_NAME).exists():
        raise InputError(f"{root} is a project already. Edit its {FILE_NAME}, or delete that to start again.")
    found = list_files(root, lambda name: name.endswith(".py") or is_javascript_module(name), with_tests=True)
    files = [PurePosixPath(Path(os.path.relpath(file, root)).as_posix()) for file in found]
    files = [file for file in files if file.parts[0] not in _NOT_SOURCES]
    code = [file for file in files if TEST_FOLDERS.isdisjoint(file.parts[:-1])]
    modules = [file for file in code if is_python_module(file.name)]
    tested = {word for file in files if is_test_name(file.name) for word in _words(root / file, "import")}
    sources = _sources(modules, tested)
    if not sources:
        raise InputError(f"{root} holds no Python modules. Give the folder that holds the Python to port.")
    tests = sorted({_test_place(file) for file in files if is_test_name(file.name)})
    target = target or _target(root, sources, code)
    has_port = any(is_javascript_module(file.name) and file.is_relative_to(os.path.normpath(target)) for file in code)
    values = {"sources": sources, "target": target, "tests": tests, "typescript": not (javascript or has_port)}
    template = Template((RESOURCES / "project.toml").read_text(encoding="utf-8"))
    return template.substitute({key: _toml(value) for key, value in values.items()})


def _toml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) < 100 else json.dumps(value, ensure_ascii=False, indent=4)


def _words(file: Path, beside: str = "") -> set[str]:
    """Those on the lines that hold `beside`."""
    try:
        lines = (line for line in read_source(file).lines if beside in line)
        return {plain_name(word) for line in lines for word in re.findall(r"\w+", line)}
    except InputError:
        return set()


def _sources(modules: list[PurePosixPath], tested: set[str]) -> list[str]:
    """Each outermost package, and the modules that are in none. Beside packages, only those that the tests import."""
    packages = {file.parent for file in modules if file.name == "__init__.py"}
    places = {next((folder for folder in reversed(file.parents) if folder in packages), None) for file in modules}
    loose = [file for file in modules if packages.isdisjoint(file.parents)]
    loose = [file for file in loose if not packages or plain_name(file.stem) in tested]
    if not packages and len({file.parts[0] if len(file.parts) > 1 else "" for file in loose}) == 1:
        return [os.path.commonpath([file.parent for file in loose]) or "."]
    return sorted(str(place) for place in (*places, *loose) if place)


def _test_place(file: PurePosixPath) -> str:
    return str(next((folder for folder in reversed(file.parents) if folder.name in TEST_FOLDERS), file))


def _target(root: Path, sources: list[str], code: list[PurePosixPath]) -> str:
    """The folder of a port that is under way: of JavaScript files that share a module's name and a function's."""
    top = source_root(root, sources)
    ports = {(plain_name(file.stem.replace("-", "")), file) for file in code if file.suffix != ".py"}
    votes: Counter[str] = Counter()
    for module in (file for file in code if file.suffix == ".py" and file.is_relative_to(top)):
        for port in sorted(file for stem, file in ports if stem == plain_name(module.stem)):
            defined = re.findall(r"^(?:def|class) (\w+)", (root / module).read_text(errors="replace"), re.MULTILINE)
            if not defined or not _words(root / port).isdisjoint(map(plain_name, defined)):
                inner = module.relative_to(top).parent.parts
                mirrored = inner and port.parent.parts[-len(inner) :] == inner
                votes[str(port.parents[len(inner) if mirrored else 0])] += 1
    return votes.most_common(1)[0][0] if votes else _NEW_TARGET
