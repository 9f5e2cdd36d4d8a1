"""Where a port failed to load, in any file, and the imports that lead there."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import InputError
from workbench.syntax.files import read_source
from workbench.syntax.program import DEPENDENCY_FOLDER, HELPER_MODULE


class FileLine(NamedTuple):
    path: str  # Absolute.
    line: int


@dataclass(frozen=True)
class LoadLocation:
    failing: FileLine
    chain: tuple[FileLine, ...]  # The imports, and then the top-level statement, that lead to it. Outermost first.


class LoadLocator:
    """Interprets the result of `describeLoadFailure` in resources/node/load.mjs."""

    def __init__(self, failure: Mapping[str, Any], port_texts: Mapping[str, str]) -> None:
        """`port_texts` has the text of each of the port's own files, by its absolute path."""
        self.failure, self.port_texts = failure, port_texts

    def locate(self) -> LoadLocation | None:
        """Return None if the error carries no location. For a syntax error, use `trace_imports`."""
        failure = self.failure
        if "unresolved" in failure or "unlinked" in failure:
            failing = (
                self._find_import(*failure["unresolved"]) if "unresolved" in failure else FileLine(*failure["unlinked"])
            )
            return LoadLocation(failing, self.trace_imports(failing.path))
        frames = [FileLine(*frame) for frame in failure["frames"]]
        if not frames:
            return None
        # A frame of the run time or of an npm package shows who complained, and not what was wrong.
        failing = next((frame for frame in frames if self._is_translated(frame.path)), frames[-1])
        top_level = frames[-1]
        statement = [] if top_level.path == failing.path else [top_level]
        return LoadLocation(failing, (*self.trace_imports(top_level.path), *statement))

    def trace_imports(self, path: str) -> tuple[FileLine, ...]:
        """Return the import statements through which the file at `path` was first requested."""
        chain: list[FileLine] = []
        visited = {path}
        while (request := self.failure["requests"].get(path) or self._find_request(path)) and request[0] not in visited:
            chain.insert(0, self._find_import(*request))
            visited.add(path := request[0])
        return tuple(chain)

    def _is_translated(self, path: str) -> bool:
        return path in self.port_texts or Path(path).parent.name == DEPENDENCY_FOLDER

    def _find_request(self, path: str) -> Sequence[str] | None:
        """The replay loads the helper module and library modules before the port's files that import them."""
        if path in self.port_texts or not (Path(path).name == HELPER_MODULE or self._is_translated(path)):
            return None
        for importer, text in self.port_texts.items():
            specifier = os.path.relpath(path, os.path.dirname(importer))
            specifier = specifier if specifier.startswith("../") else f"./{specifier}"
            if specifier in text:
                return importer, specifier
        return None

    def _find_import(self, importer: str, specifier: str) -> FileLine:
        try:
            text = self.port_texts.get(importer) or read_source(Path(importer)).text
        except InputError:
            return FileLine(importer, 1)
        quoted = rf"""["'`]{re.escape(specifier)}["'`]"""
        found = re.search(rf"(?m)^(?!\s*(?://|\*)).*?\b(?:from|import|require)[\s(]*{quoted}", text)
        return FileLine(importer, text.count("\n", 0, found.end()) + 1 if found else 1)
