"""Resolving a port's imports as Node, TypeScript and bundlers do: with no extension, and by a tsconfig's `paths`."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

IMPORT = re.compile(r"""(\b(?:from|import|require)\s*\(?\s*["'])([^"'\s\0]{1,200})(?=["'])""")
_EXTENSIONS = (".ts", ".js", ".mts", ".mjs", ".cjs", ".json")
_CONFIGURATION_NAMES = ("tsconfig.json", "jsconfig.json")
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*|/\*.*?\*/)*[]}])', re.DOTALL)
_MAX_EXTENDS_DEPTH = 10


def read_json_object(path: Path) -> dict[str, Any]:
    """Comments and trailing commas are allowed. Returns an empty dict for a file that Node or `tsc` would report."""
    try:
        document = json.loads(_JSON_EXTRAS.sub(lambda match: match[1] or "", path.read_text(encoding="utf-8-sig")))
    except OSError, ValueError:
        return {}
    return document if isinstance(document, dict) else {}


def _read_compiler_options(path: Path, depth: int = 0) -> dict[str, Any]:
    """`baseUrl` is made absolute, and `pathsBase` is the directory of the file that has `paths`."""
    document, options = read_json_object(path), dict[str, Any]()
    parents = document.get("extends", []) if depth < _MAX_EXTENDS_DEPTH else []
    for parent in parents if isinstance(parents, list) else [parents]:
        options |= _read_compiler_options(path.parent / f"{str(parent).removesuffix('.json')}.json", depth + 1)
    own = document.get("compilerOptions")
    if isinstance(own, dict) and isinstance(own.get("baseUrl"), str):
        options["baseUrl"] = path.parent / own["baseUrl"]
    if isinstance(own, dict) and isinstance(own.get("paths"), dict):
        options |= {"paths": own["paths"], "pathsBase": path.parent}
    return options


class Resolver:
    def __init__(self, unsaved_paths: Collection[str] = ()) -> None:
        """`unsaved_paths` are absolute, and count as files whether or not they are on the disk."""
        self.unsaved_paths = unsaved_paths
        self._options: dict[Path, dict[str, Any]] = {}

    def _get_options(self, directory: Path) -> dict[str, Any]:
        if directory not in self._options:
            path = next((path for name in _CONFIGURATION_NAMES if os.path.isfile(path := directory / name)), None)
            is_outermost = directory == directory.parent or directory.name == "node_modules"
            inherited = {} if path or is_outermost else self._get_options(directory.parent)
            self._options[directory] = _read_compiler_options(path) if path else inherited
        return self._options[directory]

    def _list_aliased_paths(self, directory: Path, specifier: str) -> Iterator[Path]:
        options = self._get_options(directory)
        patterns = options.get("paths", {})
        for pattern in sorted(patterns, key=lambda pattern: ("*" in pattern, -pattern.find("*"))):
            prefix, star, suffix = pattern.partition("*")
            match = re.fullmatch(f"{re.escape(prefix)}({'.*' * len(star)}){re.escape(suffix)}", specifier)
            for target in patterns[pattern] if match and isinstance(patterns[pattern], list) else ():
                assert match
                yield options.get("baseUrl", options["pathsBase"]) / str(target).replace("*", match[1], 1)
        if "baseUrl" in options:
            yield options["baseUrl"] / specifier

    def find_file(self, path: Path, *, prefers_typescript: bool = False) -> str | None:
        """Return the real path of the file that an import of `path` stands for."""
        name = os.path.normpath(path)
        extensions = _EXTENSIONS if prefers_typescript else sorted(_EXTENSIONS, key=lambda suffix: "ts" in suffix)
        source = re.sub(r"\.(m?)js$", r".\1ts", name)  # TypeScript names a file by what it compiles to.
        candidates = [source, name] if prefers_typescript else [name, source]
        candidates += (stem + extension for stem in (name, f"{name}/index") for extension in extensions)
        real_paths = map(os.path.realpath, candidates)
        return next((real for real in real_paths if real in self.unsaved_paths or os.path.isfile(real)), None)

    def resolve(self, importer: str, specifier: str) -> str | None:
        """Return None for an installed package, a built-in module, or a file that does not exist."""
        directory, is_typescript = Path(importer).parent, importer.endswith("ts")
        is_relative = re.match(r"\.\.?(/|$)", specifier)
        paths = [directory / specifier] if is_relative else self._list_aliased_paths(directory, specifier)
        return next(filter(None, (self.find_file(path, prefers_typescript=is_typescript) for path in paths)), None)

    def resolve_imports(self, importer: str, text: str) -> dict[str, str]:
        """Return the file for each specifier in `text`, which is that of the file at the absolute path `importer`."""
        specifiers = dict.fromkeys(specifier for _, specifier in IMPORT.findall(text))
        return {specifier: path for specifier in specifiers if (path := self.resolve(importer, specifier))}

    def rewrite_imports(self, importer: str, text: str, rename: Callable[[str], str]) -> str:
        """Return `text` with each import of a file as a whole relative path, after `rename` of that path."""
        paths = self.resolve_imports(importer, text)

        def rewrite(match: re.Match[str]) -> str:
            if match[2] not in paths:
                return match[0]
            relative = rename(Path(os.path.relpath(paths[match[2]], os.path.dirname(importer))).as_posix())
            return match[1] + (relative if relative.startswith("../") else f"./{relative}")

        return IMPORT.sub(rewrite, text)
