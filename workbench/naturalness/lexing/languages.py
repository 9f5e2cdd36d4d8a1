"""The two languages, by name and by file."""

from pathlib import Path

from workbench.errors import InputError
from workbench.naturalness.lexing.javascript import JAVASCRIPT
from workbench.naturalness.lexing.python import PYTHON
from workbench.naturalness.lexing.tokens import Language

LANGUAGES = {language.name: language for language in (PYTHON, JAVASCRIPT)}
SUFFIXES = {".py": PYTHON, ".pyw": PYTHON, ".js": JAVASCRIPT, ".mjs": JAVASCRIPT, ".cjs": JAVASCRIPT}


def language_of(path: Path, text: str = "") -> Language:
    """By the suffix, or else by a first line such as `#!/usr/bin/env python3`."""
    if language := SUFFIXES.get(path.suffix.lower()):
        return language
    first = text.partition("\n")[0] if text.startswith("#!") else ""
    if "python" in first or "node" in first:
        return PYTHON if "python" in first else JAVASCRIPT
    raise InputError(f"{path} is neither Python nor JavaScript. Give a file that ends in {', '.join(SUFFIXES)}.")
