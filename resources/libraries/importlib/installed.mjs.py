"""Prints the distributions and top-level modules of the user's environment, as a JavaScript module."""

import json
import os
import pkgutil
import re
import sys
from importlib import metadata

found = [each for each in metadata.distributions() if each.metadata["Name"]][::-1]
versions = {re.sub(r"[-_.]+", "-", each.metadata["Name"]).lower(): each.version for each in found}
print(f"export const installedVersions = {json.dumps(versions, sort_keys=True)};")
modules = {*sys.builtin_module_names, *(each.name for each in pkgutil.iter_modules())}
print(f"export const installedModules = {json.dumps(sorted(modules))};")

# Errs towards too many: frozen modules, packages that are only a folder, and what an editable install's hook may find.
possible = {*modules, *getattr(sys, "stdlib_module_names", ()), *sys.modules, "__hello__", "__phello__"}
possible.update(name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
possible.update(name for each in found for name in (each.read_text("top_level.txt") or "").split())
possible.update(name.replace("-", "_") for name in versions)
# As `checksum` in absent.mjs gives them, since a port is published and these names may be private.
checksums = {int.from_bytes(name.encode(errors="replace"), "big") % 999983 for name in possible if "." not in name}
print(f"export const possibleModules = {json.dumps(sorted(checksums))};")
