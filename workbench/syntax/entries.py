"""The files of an npm package that its entry reaches. Its other builds, bundles and sources are no part of the port."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from workbench.syntax.files import MAX_FILE_BYTES
from workbench.syntax.resolution import Resolver, read_json_object
from workbench.syntax.words import plain_name

_CONDITIONS = ("node", "import", "module-sync", "default", "require")


def _list_targets(exports: Any) -> Iterator[str]:
    """Yield the paths of one entry of `exports`: what Node imports first, and what it requires last."""
    if isinstance(exports, str):
        yield exports
    elif isinstance(exports, list):
        for alternative in exports:
            yield from _list_targets(alternative)
    elif isinstance(exports, dict):
        for condition in sorted((key for key in exports if key in _CONDITIONS), key=lambda key: key == "require"):
            yield from _list_targets(exports[condition])


def _get_module_key(path: str) -> str:
    stem = Path(path).parent.name if Path(path).stem in ("index", "__init__") else Path(path).stem
    return plain_name(stem.replace("-", ""))


def find_entry(directory: Path, port_paths: Collection[str], subpath: str = ".") -> str | None:
    """Return the one of `port_paths`, which are real paths, that the package.json in `directory` gives for `subpath`.

    `module` comes before `main`, which is then often a bundle in which no line can be found.
    """
    package = read_json_object(directory / "package.json")
    exports = package.get("exports")
    has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    targets = list(_list_targets(exports.get(subpath) if isinstance(exports, dict) and has_subpaths else exports))
    targets += (package[key] for key in ("module", "main") if subpath == "." and isinstance(package.get(key), str))
    if subpath == "." and package and not targets and "node_modules" in directory.absolute().parts:
        targets.append("index.js")  # In the user's own directory, that would leave out modules that it does not import.
    paths = (Resolver().find_file(directory.absolute() / target) for target in targets)
    return next((path for path in paths if path in port_paths), None)


def _list_reached(entries: Sequence[str]) -> set[str]:
    resolver, reached, pending = Resolver(), set(entries), list(entries)
    for path in pending:
        if os.access(path, os.R_OK) and os.path.getsize(path) <= MAX_FILE_BYTES:
            imported = resolver.resolve_imports(path, Path(path).read_text(encoding="utf-8", errors="replace"))
            pending += {*imported.values()} - reached
            reached.update(imported.values())
    return reached


def select_reached(directory: Path, names: Sequence[str], python_names: Sequence[str]) -> list[str] | None:
    """Return those of the files `names` that make up the package, or None if `directory` declares no entry.

    A module that is named like one of the Python files `python_names` counts even if the entry does not import it.
    """
    real_paths = {name: os.path.realpath(name) for name in names}
    port_paths = set(real_paths.values())
    entry = find_entry(directory, port_paths)
    if entry is None:
        return None
    reached = _list_reached([entry])
    unmatched = set(map(_get_module_key, python_names)) - set(map(_get_module_key, reached))
    directories = {os.path.dirname(path) for path in reached}
    others = [
        find_entry(directory, port_paths, f"./{Path(path).stem}") or path
        for path in sorted(port_paths - reached)
        if _get_module_key(path) in unmatched and Path(path).suffix == Path(entry).suffix
        if os.path.dirname(path) in directories
        or Path(path).parent.parent == Path(entry).parent != Path(os.path.realpath(directory))
    ]
    reached |= _list_reached(others)
    return [name for name in names if real_paths[name] in reached]
