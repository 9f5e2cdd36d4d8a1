"""The files that an exact translation needs beside a port by hand: the translator's run time, and library modules."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.syntax.program import DEPENDENCY_FOLDER
from workbench.translate.compiler.linking.bundle import HEADER
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.results import Ports
from workbench.translate.package_files import python_licence

RUNTIME = "runtime.mjs"
TO_PORT = ("toPlain", "toObjects")
_HEADER = "// What the port needs of Python's behaviour. `workbench repair` wrote this file."
_TO_PORT = """
/** A value for the port's own code: floats as bare numbers, and tuples as arrays. It is copied only if it changes. */
function forThePort(value, asObjects, around = []) {
  if (value instanceof Number) return +value;
  const maker = value?.constructor;
  if ((maker !== Array && maker !== Map) || around.includes(value)) return value;
  const before = [...value.values()];
  const after = before.map((item) => forThePort(item, asObjects, [...around, value]));
  const isSame = !Object.isFrozen(value) && after.every((item, at) => Object.is(item, before[at]));
  if (maker === Array) return isSame ? value : after;
  const entries = [...value.keys()].map((key, at) => [key, after[at]]);
  if (asObjects && entries.every(([key]) => typeof key !== "object")) return Object.fromEntries(entries);
  return isSame ? value : new Map(entries);
}

const toPlain = (value) => forThePort(value, false);
const toObjects = (value) => forThePort(value, true);
"""


@dataclass(frozen=True, eq=False)
class RuntimeFiles:
    ports: Ports
    interpreter: Interpreter
    is_commonjs: bool

    @property
    def entry(self) -> str:
        return RUNTIME.replace(".mjs", ".cjs") if self.is_commonjs else RUNTIME

    @cached_property
    def texts(self) -> Mapping[str, str]:
        """By their paths in the folder. Library modules are ES modules, which CommonJS cannot be relied on to load."""
        code, _, listed = self.ports.helper_text.partition(HEADER)[2].rpartition("export {\n")
        code, listed = f"{_HEADER}{code}{_TO_PORT}\n", "".join(f"  {name},\n" for name in TO_PORT) + listed
        if self.is_commonjs:
            code = code.replace("import.meta.url", 'require("node:url").pathToFileURL(__filename).href')
            listed = re.sub(r"(\S+) as (\S+),", r"\2: \1,", listed)
            return {self.entry: f'"use strict";\n{code}module.exports = {{\n{listed}'}
        texts = {self.entry: f"{code}export {{\n{listed}"}
        texts |= {port.target.as_posix(): port.text for port in self.ports.dependencies}
        licence = python_licence(self.ports.dependencies, self.interpreter)
        return texts | {path.as_posix(): data.decode(errors="replace") for path, data in licence.items()}

    @cached_property
    def folder(self) -> str:
        """Named by its contents, so that it never takes the place of one that another port or fix needs."""
        digest = hashlib.sha256("".join(self.texts.values()).encode()).hexdigest()
        return f"{DEPENDENCY_FOLDER}/exact-{digest[:8]}"

    def specifier(self, root: Path, importer: Path) -> str:
        """Of the folder, from one of the port's files. `root` is the port's own folder."""
        relative = Path(os.path.relpath(root / self.folder, importer.parent)).as_posix()
        return relative if relative.startswith("../") else f"./{relative}"
