"""Choosing the data files of a port: those that the code reads, the package declares or the user names."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workbench.errors import InputError
from workbench.syntax.program import JAVASCRIPT_SUFFIXES, TEST_FOLDERS, list_files
from workbench.translate.compiler.results import ModulePort
from workbench.translate.data.declarations import Declarations
from workbench.translate.data.patterns import find_ignored_files, find_private_files, is_hidden, is_matched

MAX_MEGABYTES = 200
Reason = Literal["named", "declared", "read"]
_FINDS_DATA = re.compile(r"\b(__file__|get_data|resources)\b")
_PATH_LITERAL = re.compile(r"""["']([\w][\w./ -]*)["']""")
_CODE_SUFFIXES = (".py", ".pyc", ".pyi", ".so", ".pyd", ".typed", ".bak", *JAVASCRIPT_SUFFIXES)


@dataclass(frozen=True)
class DataFile:
    source: Path
    target: Path
    reason: Reason | None  # None for a file that is left out.
    is_ignored: bool = False  # By git.
    is_listed: bool = False  # Whether the code was seen to list its directory.


@dataclass(frozen=True)
class Evidence:
    """What entitles a file to ship, apart from the package's declarations."""

    read_files: Collection[Path] = ()  # Real paths.
    listed_directories: Collection[Path] = ()  # Real paths.
    patterns: Collection[str] = ()  # The user's, as absolute globs.
    named_files: Collection[Path] = ()  # The matches of `patterns`.
    earlier_reasons: Mapping[Path, Reason] = field(default_factory=dict)  # By absolute target.


def select_data_files(modules: Sequence[ModulePort], evidence: Evidence) -> list[DataFile]:
    """Return every file that `modules` could find beside themselves, each with the reason why it ships, if any."""
    if not evidence.named_files and not any(_FINDS_DATA.search(module.source.text) for module in modules):
        return []
    paths = {module.source.path for module in modules}
    files: dict[Path, DataFile] = {}
    for module in modules:
        initializer = module.source.path.with_name("__init__.py")
        if module.source.path == initializer or initializer not in paths:
            for file in _select_beside(module, evidence):
                if file.reason or file.target not in files:
                    files[file.target] = file
    return list(files.values())


def has_unlisted_candidates(module: ModulePort) -> bool:
    """Return whether `module` may read files that only a run reveals, since it is in no package."""
    return bool(_FINDS_DATA.search(module.source.text)) and not module.source.path.with_name("__init__.py").is_file()


def _select_beside(module: ModulePort, evidence: Evidence) -> Iterator[DataFile]:
    directory, output_directory = module.source.path.parent, module.target.parent
    real_directory, real_output_directory = directory.resolve(), output_directory.resolve()
    candidates = [
        path
        for path in dict.fromkeys(_list_candidates(module, evidence))
        if not path.name.endswith(_CODE_SUFFIXES) and os.path.isfile(path)
        if not path.resolve().is_relative_to(real_output_directory)
    ]
    if not candidates:
        return
    declarations = Declarations(module.source.path)
    private_files = find_private_files(candidates, module.source.path)
    ignored_files = find_ignored_files(map(Path.resolve, private_files), module.source.path)
    for path in candidates:
        target, is_private = output_directory / path.relative_to(directory), path in private_files
        reason = evidence.earlier_reasons.get(Path(os.path.abspath(target)))
        patterns = evidence.patterns
        spellings = (path, real_directory / path.relative_to(directory))
        if reason == "named" or any(is_matched(spelling, patterns, is_private=is_private) for spelling in spellings):
            reason = "named"
        elif declarations.is_declared(path, is_private=is_private):
            reason = "declared"
        elif path.resolve() in evidence.read_files and not is_hidden(path, directory):  # Such as `.env`.
            reason = "read"
        is_listed = path.parent.resolve() in evidence.listed_directories
        yield DataFile(path, target, reason, path.resolve() in ignored_files, is_listed)


def _list_candidates(module: ModulePort, evidence: Evidence) -> Iterator[Path]:
    """Yield a package's files. The directory of a lone module may hold anything, so only what it refers to counts."""
    directory = module.source.path.parent
    if (directory / "__init__.py").is_file():
        yield from map(Path, list_files(directory, lambda name: not name.endswith(_CODE_SUFFIXES)))
    else:
        yield from (directory / name for name in _PATH_LITERAL.findall(module.source.text) if ".." not in name)
    for relative_path in _list_relative_paths(evidence.read_files, directory):
        if TEST_FOLDERS.isdisjoint(relative_path.parts) and "site-packages" not in relative_path.parts:
            yield directory / relative_path
    yield from (directory / relative_path for relative_path in _list_relative_paths(evidence.named_files, directory))


def _list_relative_paths(paths: Collection[Path], directory: Path) -> Iterator[Path]:
    for base in dict.fromkeys((Path(os.path.abspath(directory)), directory.resolve())):
        yield from (path.relative_to(base) for path in sorted(paths) if path.is_relative_to(base))


def read_data_files(files: Sequence[DataFile]) -> dict[Path, bytes]:
    """Return the content of those that ship, by target."""
    shipped = [file for file in files if file.reason]
    try:
        if sum(file.source.stat().st_size for file in shipped) > MAX_MEGABYTES << 20:
            raise InputError(
                f"The package's data files have more than {MAX_MEGABYTES} MB. Declare only those that it reads."
            )
        return {file.target: file.source.read_bytes() for file in shipped}
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.") from error
