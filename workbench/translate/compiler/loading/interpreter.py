"""What the translator needs to know of the user's Python: its version, and where its modules are."""

import ast
import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from workbench.errors import SetupError
from workbench.paths import RESOURCES
from workbench.scratch import scratch_folder
from workbench.translate.compiler.linking.interface import Interface
from workbench.translate.compiler.linking.scripts import VERSIONS_SCRIPT
from workbench.translate.compiler.loading.versions import Value, Version, generate_versions_module, select_behaviour

MOST_SECONDS = 60
_QUESTIONS = """
import json, os, sys
print(json.dumps({
    "path": sys.path[1:], "library": os.path.dirname(os.__file__), "builtin": sys.builtin_module_names,
    "facts": {"sys.version_info": sys.version_info[:], "sys.hexversion": sys.hexversion, "sys.platform": sys.platform,
              "sys.implementation.name": sys.implementation.name, "os.name": os.name},
}))
"""
_DESCRIBE = ("-I", "-S", "-W", "ignore", str(RESOURCES / "python" / "describe_modules.py"))


def _output(python: str, *arguments: str) -> str:
    return _run_python(python, arguments, os.environ.get("PYTHONPATH"))


@cache
def _run_python(python: str, arguments: tuple[str, ...], _python_path: str | None) -> str:
    """The child inherits `_python_path`, which is a parameter so that it is part of the cache's key."""
    try:
        with scratch_folder() as empty:  # So that no file of the user's is imported.
            done = subprocess.run(
                [python, "-X", "utf8", *arguments],
                capture_output=True,
                stdin=subprocess.DEVNULL,
                cwd=empty,
                timeout=MOST_SECONDS,
                check=True,
            )
    except (OSError, subprocess.SubprocessError) as error:
        raise SetupError(f"{python} does not answer as Python does. Give --python an interpreter that runs.") from error
    return done.stdout.decode()


@cache
def _describe(python: str, *arguments: str) -> Any:
    return ast.literal_eval(_output(python, *_DESCRIBE, *arguments).splitlines()[-1])


@cache
def _holds_compiled_modules(folder: Path) -> bool:
    return any(name.endswith((".so", ".pyd")) for _, _, names in os.walk(folder) for name in names)


@dataclass(frozen=True)
class Location:
    path: Path | None  # The source file. None for a compiled module, and for a package that is only a folder.
    folder: Path | None  # For a package.
    is_standard: bool

    @property
    def is_compiled(self) -> bool:
        return self.path is None and self.folder is None


@dataclass(frozen=True)
class Interpreter:
    """It is started only when a question needs it, and runs none of the user's code."""

    python: str
    import_path: Sequence[str] = ()

    @cached_property
    def _answers(self) -> dict[str, Any]:
        answers: dict[str, Any] = json.loads(_output(self.python, "-c", _QUESTIONS).splitlines()[-1])
        return answers

    @cached_property
    def facts(self) -> dict[str, Any]:
        facts = self._answers["facts"]
        return {**facts, "sys.version_info": tuple(facts["sys.version_info"])}

    @property
    def library(self) -> Path:
        return Path(self._answers["library"])

    @cached_property
    def added_folders(self) -> list[str]:
        """Where it looks besides its environment: SOURCE's folders, PYTHONPATH and the user's own packages."""
        isolated = json.loads(_output(self.python, "-I", "-c", "import json, sys; print(json.dumps(sys.path))"))
        return [each for each in (*self.import_path, *self._answers["path"]) if each not in isolated]

    @property
    def version(self) -> Version:
        return tuple(self.facts["sys.version_info"][:3])

    @property
    def behaviour(self) -> dict[str, Value]:
        """The entries of the version table for this interpreter."""
        return select_behaviour(self.version)

    def generate_script(self, path: Path) -> str:
        """Return the text of `versions.mjs`, or of the `NAME.mjs` that a `NAME.mjs.py` prints."""
        if path == VERSIONS_SCRIPT:
            return generate_versions_module(self.version)
        return _output(self.python, "-I", f"{path}.py")

    def members_of(self, standard_module: str) -> dict[str, bool]:
        """Each name, and whether it is a function or a class. It is empty if there is no such module."""
        members: dict[str, bool] = _describe(self.python, "members", standard_module)
        return members

    def has_member(self, standard_module: str, name: str) -> bool:
        members = self.members_of(standard_module)
        if name in members or "__getattr__" not in members:
            return name in members
        return bool(_describe(self.python, "members", standard_module, name))

    def describe_interface(self, standard_modules: Iterable[str]) -> Interface:
        return Interface(**_describe(self.python, "interface", *sorted(standard_modules)))

    def has_compiled_parts(self, name: str) -> bool:
        top = self.find(name.partition(".")[0])
        return bool(top and top.folder and _holds_compiled_modules(top.folder))

    def version_of(self, distribution: str) -> str | None:
        found = metadata.distributions(name=distribution, path=[*self.import_path, *self._answers["path"]])
        return next((each.version for each in found), None)

    def is_shadowed(self, name: str) -> bool:
        """Whether a module of the user's own hides the standard one of that name."""
        top = name.partition(".")[0]
        return any(
            os.path.isfile(f"{folder}/{top}.py") or os.path.isfile(f"{folder}/{top}/__init__.py")
            for folder in self.import_path
        )

    def find(self, name: str, *, only_standard: bool = False) -> Location | None:
        if name in self._answers["builtin"]:
            return Location(None, None, is_standard=True)
        folders = [self.library] if only_standard else map(Path, [*self.import_path, *self._answers["path"]])
        bare = None
        for folder in folders:
            stem = folder.joinpath(*name.split("."))
            is_standard = folder == self.library or folder.name == "lib-dynload"
            if (stem / "__init__.py").is_file():
                return Location(stem / "__init__.py", stem, is_standard)
            if stem.with_name(f"{stem.name}.py").is_file():
                return Location(stem.with_name(f"{stem.name}.py"), None, is_standard)
            if any(file.suffix in (".so", ".pyd") for file in stem.parent.glob(f"{stem.name}.*")):
                return Location(None, None, is_standard)
            if bare is None and stem.is_dir():
                bare = Location(None, stem, is_standard)
        return bare
