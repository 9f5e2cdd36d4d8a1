"""The modules that Python could import besides its environment's, for a port that imports by a computed name."""

import inspect
import os
import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workbench.translate.compiler.loading.program import LoadedProgram

_CHANGES_THE_SEARCH = re.compile(
    r"sys\.path|from sys import .*\b(path|modules)\b|meta_path|path_hooks|__path__|addsitedir"
    r"|sys\.modules(\[.*\]\s*=[^=]|\.setdefault|\.update)"
)


@dataclass
class Importable:
    packages: set[str] = field(default_factory=set)  # SOURCE's, with everything in them listed.
    modules: set[str] = field(default_factory=set)  # Those in them that are no packages.
    others: set[str] = field(default_factory=set)  # Names that may exist, with anything inside.

    @property
    def checksums(self) -> set[str]:
        """Of the others, as absent.mjs gives them. A port is published, and the user's folders may be private."""
        return {str(int.from_bytes(name.encode(errors="replace")) % 999983) for name in self.others}


def importable(program: LoadedProgram) -> Importable | None:
    """None if the code changes where Python looks, so that no module is sure to be missing."""
    if any(_CHANGES_THE_SEARCH.search(each.file.text) for each in program.sources):
        return None
    interpreter, found = program.interpreter, Importable()
    tops = {each.name.partition(".")[0] for each in program.sources}
    try:
        for top in tops:
            location = interpreter.find(top)
            if location and location.path and location.folder:
                _add_package(found, top, location.folder)
        for folder in interpreter.added_folders:
            found.others.update(each.name for each in pkgutil.iter_modules([folder]))
            found.others.update(each.name for each in _subfolders(Path(folder)))
    except OSError:
        return None
    # Folders are packages too, and these two are there once the Python has run and the port is written.
    written = Path(os.path.abspath(program.helper_module)).parents
    found.others.update(each.name for each in written if str(each.parent) in interpreter.added_folders)
    found.others.update(["__pycache__", *tops])
    found.others -= found.packages
    return found


def _add_package(found: Importable, name: str, folder: Path) -> None:
    found.packages.add(name)
    found.modules.update(f"{name}.{stem}" for file in folder.iterdir() if (stem := inspect.getmodulename(file)))
    # A compiled module may be for another version of Python than the workbench's.
    compiled = (file for file in folder.iterdir() if file.suffix in (".so", ".pyd"))
    found.others.update([f"{name}.__pycache__", *(f"{name}.{file.name.partition('.')[0]}" for file in compiled)])
    for inner in _subfolders(folder):
        found.modules.discard(f"{name}.{inner.name}")
        if (inner / "__init__.py").is_file() and not inner.is_symlink():
            _add_package(found, f"{name}.{inner.name}", inner)
        else:
            found.others.add(f"{name}.{inner.name}")


def _subfolders(folder: Path) -> Iterator[Path]:
    return (each for each in folder.glob("*") if "." not in each.name and each.is_dir())
