"""Encodings that the run time lacks, which a port takes from the interpreter's package `encodings`."""

import ast
import re
from encodings import aliases, normalize_encoding

from workbench.translate.compiler.loading.bindings import Imported
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.names import reference
from workbench.translate.compiler.tree import Const, Expression, Op, Variable

_OTHER_ENCODING = re.compile(
    r"punycode|idna|charmap|(cp|windows.?)(?!1252)\d+|iso.?8859.(?!1$)\d+|koi8.\w|mac.\w+|latin.?[2-9]", re.IGNORECASE
)


def encoding_name(cx: Context, node: ast.Constant) -> Expression | None:
    """For a string that names such an encoding: the same string, which first makes the encoding known."""
    if not isinstance(node.value, str) or not _OTHER_ENCODING.fullmatch(node.value):
        return None
    if cx.module.kind == "standard" and not cx.module.name.startswith("encodings."):
        return None
    if not re.search("encod|decod", cx.module.file.lines[node.lineno - 1], re.IGNORECASE):
        return None
    name = normalize_encoding(node.value.lower())
    entry = cx.module.program.imported(Imported(f"encodings.{aliases.aliases.get(name, name)}", "getregentry"))
    if not isinstance(entry, Variable):
        return None
    return Op("withEncoding", [Const(node.value), reference(cx, node, entry)])
