"""Prints what a port needs to know of the user's interpreter, as a JavaScript module."""

import json
import re
import sys


def read_fields(sequence):
    """Return the items of a struct sequence by name, in order."""
    return dict(zip(re.findall(r"(\w+)=", repr(sequence)), sequence))


# This script's own options and environment set these flags. A port has the defaults.
RESET_FLAGS = ("dont_write_bytecode", "ignore_environment", "isolated", "no_user_site", "safe_path")
FLAGS = {name: type(value)() if name in RESET_FLAGS else value for name, value in read_fields(sys.flags).items()}
ATTRIBUTE_FLAGS = ("context_aware_warnings", "gil", "lazy_imports", "thread_inherit_context")

FACTS = {
    "pythonVersion": list(sys.version_info),
    "pythonHexVersion": sys.hexversion,
    "pythonVersionText": sys.version,
    "pythonExecutable": sys.executable,
    "pythonPlatform": sys.platform,
    "pythonPrefix": sys.prefix,
    "pythonBasePrefix": sys.base_prefix,
    "pythonCacheTag": sys.implementation.cache_tag,
    "standardModuleNames": sorted(getattr(sys, "stdlib_module_names", ())),
    "builtinModuleNames": sys.builtin_module_names,
    "defaultFlags": FLAGS,
    "attributeFlags": {name: getattr(sys.flags, name) for name in ATTRIBUTE_FLAGS if hasattr(sys.flags, name)},
    "hashAlgorithm": sys.hash_info.algorithm,
}
for name, value in FACTS.items():
    print(f"/** @type {{any}} */\nexport const {name} = {json.dumps(value)};")
