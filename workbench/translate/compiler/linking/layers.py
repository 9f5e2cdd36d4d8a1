"""The layers of the run time. The base layer imports nothing from the object model above it."""

import re

from workbench.syntax.builder import text_of
from workbench.translate.compiler.linking.scripts import RUNTIME, VERSIONS_SCRIPT, Script, Scripts

BASE_DIRECTORY = RUNTIME / "base"
_TYPE_TAG = re.compile(r"/\*\* @type \{(.*)\} \*/")


def is_in_base_layer(script: Script) -> bool:
    return script.path.parent == BASE_DIRECTORY or script.path == VERSIONS_SCRIPT


def read_base_function_types() -> dict[str, str]:
    """Return the TypeScript type that each exported function of the base layer has in its `@type` tag."""
    scripts = Scripts(generate=lambda path: "")  # No generated file has an export of the run time.
    pieces = {
        name: script.declarations.get(name)
        for name, (script, _) in scripts.exported(scripts.runtime).items()
        if is_in_base_layer(script)
    }
    return {
        name: match[1]
        for name, piece in pieces.items()
        if piece and piece.kind == "function"
        for comment in piece.comments
        if (match := _TYPE_TAG.fullmatch(text_of(comment)))
    }
