"""The types that a port declares, in its TypeScript or in the `.d.ts` files beside its JavaScript."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tree_sitter import Node

from workbench.errors import InputError
from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.typescript import is_typescript, parse_typescript
from workbench.syntax.words import plain_name

MAX_EXPANSION_DEPTH = 4
_DECLARATION_SUFFIXES = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_FUNCTIONS = ("function_declaration", "function_signature", "generator_function_declaration", "variable_declarator")
_METHODS = ("method_definition", "method_signature")
_OWNERS = ("class_declaration", "abstract_class_declaration", "interface_declaration", "type_alias_declaration")

# The name and the type of each parameter or field, in order. A destructured parameter has its pattern for a name.
type Members = Sequence[tuple[str, str]]


def _get_type_text(node: Node) -> str:
    """An optional parameter or field also takes `undefined`."""
    type_text = text_of(node.child_by_field_name("type")).removeprefix(":").strip()
    is_optional = any(child.type in ("?", "=") for child in node.children)
    return f"{type_text} | undefined" if type_text and is_optional else type_text


def _get_return_type(function: Node) -> str:
    annotation = (function.child_by_field_name("value") or function).child_by_field_name("return_type")
    return text_of(annotation).removeprefix(":").strip()


def _list_parameters(function: Node) -> Members | None:
    parameters = (function.child_by_field_name("value") or function).child_by_field_name("parameters")
    if parameters is None:
        return None
    return [(text_of(item.child_by_field_name("pattern")), _get_type_text(item)) for item in children_of(parameters)]


def _list_fields(node: Node) -> Members:
    signatures = (item for item in children_of(node) if item.type == "property_signature")
    return [(text_of(item.child_by_field_name("name")), _get_type_text(item)) for item in signatures]


def _list_typed_files(files: Sequence[SourceFile]) -> Iterator[SourceFile]:
    """Yield the TypeScript among `files`, and the declaration files in the directories of the others."""
    yield from (file for file in files if is_typescript(file.path))
    patterns = {(file.path.parent, _DECLARATION_SUFFIXES.get(file.path.suffix)) for file in files}
    paths = (path for directory, suffix in patterns if suffix for path in directory.glob(f"*{suffix}"))
    for path in sorted(paths):
        with suppress(InputError):
            yield read_source(path)


class Declarations:
    """Names are compared as `plain_name` gives them. Of several declarations with one name, the first counts."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._parameters: dict[str, Members] = {}
        self._return_types: dict[str, str] = {}
        self._fields: dict[str, Members] = {}
        self._definitions: dict[str, str] = {}  # The text of each interface and type alias.
        for file in _list_typed_files(files):
            for node in walk(parse_typescript(file)):
                name = text_of(node.child_by_field_name("name")) if node.type in (*_FUNCTIONS, *_OWNERS) else ""
                if node.type in _OWNERS:
                    self._add_type(name, node)
                elif name and (parameters := _list_parameters(node)) is not None:
                    self._parameters.setdefault(plain_name(name), parameters)
                    self._return_types.setdefault(plain_name(name), _get_return_type(node))

    def _add_type(self, name: str, node: Node) -> None:
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        if body is None:
            return
        if node.type in ("interface_declaration", "type_alias_declaration"):
            self._fields.setdefault(plain_name(name), _list_fields(body))
            self._definitions.setdefault(name, re.sub(r"/\*.*?\*/|//[^\n]*", "", text_of(body), flags=re.DOTALL))
        for method in (item for item in children_of(body) if item.type in _METHODS):
            member = text_of(method.child_by_field_name("name"))
            key = plain_name(name) if member == "constructor" else f"{plain_name(name)}.{plain_name(member)}"
            self._parameters.setdefault(key, _list_parameters(method) or ())
            self._return_types.setdefault(key, _get_return_type(method))

    def get_parameters(self, name: str) -> Members:
        """`name` is `function`, `Class` or `Class.method`. An interface has its fields for parameters."""
        key = ".".join(map(plain_name, name.split(".")))
        return self._parameters.get(key) or self._fields.get(key) or ()

    def get_return_type(self, name: str) -> str:
        return self._return_types.get(".".join(map(plain_name, name.split("."))), "")

    def list_fields(self, type_text: str) -> Members:
        """Return the fields of the object type `type_text`, which may name an interface as `Partial<Options>` does."""
        if type_text.startswith("{"):
            fields = re.findall(r"([\w$]+)(\??)\s*:\s*((?:<[^>]*>|[^;,}\n])*)", type_text)
            return [(name, f"{text} | undefined" if mark else text) for name, mark, text in fields]
        if re.search(r"\[\]|Array<|Map<|Set<|Record<", type_text):
            return ()
        return [field for name in re.findall(r"[\w$]+", type_text) for field in self._fields.get(plain_name(name), ())]

    def expand_type(self, type_text: str) -> str:
        """Return `type_text` followed by the definitions of the interfaces and aliases that it names."""
        texts, seen = [type_text], set[str]()
        for _ in range(MAX_EXPANSION_DEPTH):
            names = set(re.findall(r"[\w$]+", texts[-1])) - seen
            seen |= names
            texts.append(" ".join(self._definitions[name] for name in sorted(names & self._definitions.keys())))
        return " ".join(texts)
