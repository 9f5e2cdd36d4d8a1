"""The text of the helper module."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from workbench.execution.manifest import Binding, Manifest, format_emitted_manifest
from workbench.syntax.builder import text_of
from workbench.translate.compiler.linking.encoding_tables import table_text
from workbench.translate.compiler.linking.interface import Usage
from workbench.translate.compiler.linking.layers import is_in_base_layer
from workbench.translate.compiler.linking.scripts import Piece, Script, Scripts, is_for_tsc
from workbench.translate.compiler.printing.words import GLOBALS, HOST_GLOBALS, RESERVED, property_key

HEADER = (
    "// What the port needs of Python's behaviour. `workbench translate` writes this file, and will write it again."
)
_NEEDS = "// needs: "
EVERY_MEMBER = "*"
PROTOCOL = "python"  # As a need, it links the object model.
# How a caller, and so the replay, passes values to a port that links only the base layer.
BASE_LAYER_MANIFEST = Manifest(
    strict=True, exact_types=True, defaults=Binding(dicts="Map", floats="boxed", tuples="frozen")
)


@dataclass
class Needs:
    """What ports use. The helper module states it, so that it can serve earlier ports when it is written again."""

    helpers: set[str] = field(default_factory=set)  # Exports of the run time.
    methods: set[str] = field(default_factory=set)  # Functions that call the method of their name.
    values: set[str] = field(default_factory=set)  # Helpers that are passed around as built-in functions.
    members: set[str] = field(default_factory=set)  # `module:name`, of any library or dependency.
    attributes: set[str] = field(default_factory=set)  # Names that may be looked up on built-in types.
    encodings: set[str] = field(default_factory=set)  # Those that need a table.

    def add(self, other: Needs) -> None:
        for name, items in vars(other).items():
            getattr(self, name).update(items)


def needs_of(text: str) -> Needs | None:
    """None unless this translator wrote the text."""
    try:
        listed = json.loads(text.partition("\n")[0].removeprefix(_NEEDS))
        return Needs(**{name: set(map(str, listed[name])) for name in vars(Needs())})
    except ValueError, KeyError, TypeError:
        return None


def find_removed_helpers(needs: Needs) -> set[str]:
    """Return the helpers that ports by an earlier release need and the run time no longer exports."""
    scripts = Scripts(generate=lambda path: "")  # No generated file has an export of the run time.
    return needs.helpers - scripts.exported(scripts.runtime).keys()


def is_as_written(text: str) -> bool:
    first, _, rest = text.partition("\n")
    return first.startswith(_NEEDS) and f'"{_digest(rest)}"' in first


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Library:
    """The members that ports use of a library in JavaScript."""

    members: Mapping[str, Piece]
    script: Script | None  # Where they are exported.
    is_compiled: bool  # In Python its functions are built in.


class _Bundle:
    def __init__(self, scripts: Scripts, entries: list[Script], attributes: Iterable[str]) -> None:
        """The attachments that can be kept are those of `entries` and of the files that they import."""
        self.scripts, self.entries = scripts, entries
        self.kept: set[Piece] = set()
        self.words = set(attributes)
        self.keeps_all = EVERY_MEMBER in self.words
        self.uses: dict[Script, dict[str, Piece]] = {}
        self.from_node: dict[tuple[str, str], set[tuple[Script, str]]] = {}
        self.attached: dict[Piece, list[Piece]] = {}
        self.waiting_entries: dict[str, list[Piece]] = {}
        self.waiting: list[Piece] = []
        for script in scripts.in_order(entries, set()):
            for piece in script.attachments:
                if owner := scripts.resolve(script, piece.name):
                    self.attached.setdefault(owner, []).append(piece)

    def keep(self, pieces: Iterable[Piece]) -> None:
        self.waiting += pieces
        while self.waiting:
            if (piece := self.waiting.pop()) not in self.kept:
                self.kept.add(piece)
                self._follow(piece)

    def _follow(self, piece: Piece) -> None:
        script = piece.script
        uses = self.uses.setdefault(script, {})
        self.waiting += self.attached.get(piece, ())
        for token in piece.tokens:
            if token.kind == "comment":
                continue
            if token.kind == "string":
                self.words.add(token.text)
                self.waiting += self.waiting_entries.pop(token.text, ())
            elif token.text not in uses and (found := self.scripts.resolve(script, token.text)):
                uses[token.text] = found
                self.waiting.append(found)
            elif token.text not in uses and token.text in script.imports:
                self.from_node.setdefault(script.imports[token.text], set()).add((script, token.text))
        for entry in piece.entries:
            if not entry.name or entry.name in self.words or self.keeps_all:
                self.waiting.append(entry)
            else:
                self.waiting_entries.setdefault(entry.name, []).append(entry)

    def ordered(self) -> list[Piece]:
        files = self.scripts.in_order(self.entries, {piece.script for piece in self.kept})
        pieces = (sorted([*each.declarations.values(), *each.attachments], key=_position) for each in files)
        return [piece for listed in pieces for piece in listed if piece in self.kept]


def _position(piece: Piece) -> int:
    return piece.node.start_byte


class _Names:
    """One name for each declaration, such that none hides another or is hidden by a local variable."""

    def __init__(self, bundle: _Bundle, pieces: list[Piece]) -> None:
        self.of: dict[Piece, str] = {}
        self.taken = set(RESERVED)
        self.renamed: dict[Script, dict[str, str]] = {script: {} for script in bundle.uses}
        words = {script: set[str]() for script in bundle.uses}
        for piece in bundle.kept:
            words[piece.script].update(token.text for token in piece.tokens if token.is_name)
        hidden = {
            piece
            for script, uses in bundle.uses.items()
            for local, piece in uses.items()
            if local != piece.name and piece.name in words[script]
        }
        from_javascript = {word for script in words for word in (words[script] & GLOBALS) - bundle.uses[script].keys()}
        self.from_host = sorted(from_javascript & HOST_GLOBALS)
        for piece in (each for each in pieces if each.kind != "attachment"):
            is_free = piece not in hidden and piece.name not in from_javascript
            self.of[piece] = self.fresh(piece.name, is_free=is_free)
        for script, uses in bundle.uses.items():
            self.renamed[script] = {local: self.of[piece] for local, piece in uses.items() if local != self.of[piece]}
        self.node_modules: dict[str, str] = {}  # The variable that holds each.
        for (specifier, name), users in sorted(bundle.from_node.items(), key=lambda item: item[0]):
            if specifier not in self.node_modules:
                self.node_modules[specifier] = self.fresh(specifier.replace(":", "_"))
            own = self.node_modules[specifier]
            for script, local in users:
                self.renamed[script][local] = own if name in ("*", "default") else f"{own}.{name}"

    def fresh(self, stem: str, *, is_free: bool = True) -> str:
        name, number = stem, 1
        while name in self.taken or not is_free:
            name, number, is_free = f"{stem}${number}", number + 1, True
        self.taken.add(name)
        return name

    def text(self, piece: Piece, *, start: int | None = None, end: int | None = None) -> str:
        data, renamed = piece.script.data, self.renamed[piece.script]
        parts, at, end = [], start or piece.node.start_byte, end or piece.node.end_byte
        for token in piece.script.tokens_between(at, end):
            if token.kind == "comment" and is_for_tsc(token.text):
                parts.append(data[at : token.start].decode())
                at = len(data) - len(data[token.end :].lstrip())
            elif token.is_name and renamed.get(token.text, token.text) != token.text:
                new = f"{token.text}: {renamed[token.text]}" if token.kind == "shorthand" else renamed[token.text]
                parts += [data[at : token.start].decode(), new]
                at = token.end
        return "".join([*parts, data[at:end].decode()])


def _comments(piece: Piece, margin: str) -> str:
    return "".join(f"{margin}{text}\n" for text in map(text_of, piece.comments) if not is_for_tsc(text))


def _statement(piece: Piece, bundle: _Bundle, names: _Names) -> str:
    if piece.kind == "class":
        return _comments(piece, "") + _named_class(piece, names)
    if not piece.entries:
        return _comments(piece, "") + names.text(piece)
    entries = [f"{_comments(each, '  ')}  {names.text(each)},\n" for each in piece.entries if each in bundle.kept]
    return f"{names.text(piece, end=piece.arguments[1].start_byte)}{{\n{''.join(entries)}}});" if entries else ""


def _statements(pieces: list[Piece], bundle: _Bundle, names: _Names, builtin: list[Piece], keep: str) -> list[str]:
    """Python can see the names of types and built-in functions, which a minifier would change."""
    named = {owner for owner, attached in bundle.attached.items() if attached and owner.kind == "function"}
    named |= {*builtin, *(each for each in pieces if each.kind == "class")}
    functions = [each for each in pieces if each in named and each.kind == "function"]
    return [_naming(functions, names, keep), *(_statement(piece, bundle, names) for piece in pieces)]


def _naming(functions: list[Piece], names: _Names, keep: str) -> str:
    tables: list[dict[str, str]] = []
    for piece in functions:
        table = next((each for each in tables if piece.name not in each), None)
        if table is None:
            tables.append(table := {})
        table[piece.name] = names.of[piece]
    rows = (("".join(f"  {key if key == own else f'{key}: {own}'},\n" for key, own in each.items())) for each in tables)
    return "\n".join(f"{keep}({{\n{each}}});" for each in rows)


def _named_class(piece: Piece, names: _Names) -> str:
    """Unlike a function, it does not exist before its declaration, and so states its own name."""
    body = piece.node.child_by_field_name("body")
    assert body
    inside = body.start_byte + 1
    members = names.text(piece, start=inside) if body.named_children else "\n}"
    return f'{names.text(piece, end=inside)}\n  static name = "{piece.name}";{members}'


def library_object(module: str) -> str:
    """The name under which the helper module exports a library."""
    return module.replace(".", "_")


def _describe_usage(bundle: _Bundle, needs: Needs) -> Usage:
    members: dict[str, set[str]] = {}
    for piece in bundle.kept:
        names = [entry.name for entry in piece.entries if entry in bundle.kept] + piece.class_member_names
        members.setdefault(piece.name, set()).update(names)
    member_names = (name.rpartition(":")[2] for name in needs.members)
    words = {*bundle.words, *members, *member_names, *(name for names in members.values() for name in names)}
    return Usage(words, members, needs.attributes | needs.methods, bundle.keeps_all)


def _get_export(scripts: Scripts, name: str) -> Piece:
    if (piece := scripts.export(scripts.runtime, name)) is None:
        raise LookupError(f"The run time does not export {name}")
    return piece


def fits_base_layer(scripts: Scripts, needs: Needs) -> bool:
    """Whether the base layer has every helper in `needs`."""
    return not needs.methods and all(is_in_base_layer(_get_export(scripts, name).script) for name in needs.helpers)


def link_base_layer(scripts: Scripts, needs: Needs, manifest: Manifest = BASE_LAYER_MANIFEST) -> str:
    """Return the text of a helper module without the object model, for `needs` that fit the base layer."""
    roots = {name: _get_export(scripts, name) for name in sorted(needs.helpers)}
    roots[PROTOCOL] = _get_export(scripts, "callerProtocol")
    bundle = _Bundle(scripts, [piece.script for piece in roots.values()], ())
    bundle.keep(roots.values())
    pieces = bundle.ordered()
    names = _Names(bundle, pieces)
    parts = [*_import_host_globals(names), *(_statement(piece, bundle, names) for piece in pieces)]
    exports = {name: names.of[piece] for name, piece in roots.items()}
    # A later port in the same directory may link the object model, which must then serve this one's tests.
    known_names = {name for script in scripts.in_order([scripts.runtime], set()) for name in script.member_names}
    header = f"{format_emitted_manifest(manifest)}\n{HEADER}"
    return _assemble_module([header, *parts], exports, needs, needs.attributes & known_names)


def _import_host_globals(names: _Names) -> list[str]:
    return [f"const {{ {', '.join(names.from_host)} }} = globalThis;"] if names.from_host else []


def _assemble_module(parts: list[str], exports: Mapping[str, str], needs: Needs, attributes: set[str]) -> str:
    listed = "".join(f"  {own}{'' if own == name else f' as {name}'},\n" for name, own in sorted(exports.items()))
    text = "\n\n".join(filter(None, [*parts, f"export {{\n{listed}}};"])) + "\n"
    stated = {name: sorted(items) for name, items in (vars(needs) | {"attributes": attributes}).items()}
    return f"{_NEEDS}{json.dumps({**stated, 'digest': _digest(text)})}\n{text}"


def helper_text(
    scripts: Scripts,
    needs: Needs,
    libraries: Mapping[str, Library],
    describe_interpreter: Callable[[Usage], dict[str, dict[str, object]]],
) -> str:
    runtime, exported = scripts.runtime, partial(_get_export, scripts)
    builtin = [exported(name) for name in sorted(needs.values)]
    builtin += [piece for each in libraries.values() if each.is_compiled for piece in each.members.values()]
    builtin = [piece for piece in builtin if piece.kind == "function"]
    wanted = ("method", needs.methods), ("markBuiltin", builtin), ("addTableCodec", needs.encodings)
    extra = [name for name, is_needed in (*wanted, ("markLibrary", libraries)) if is_needed]
    roots = {name: exported(name) for name in sorted({*needs.helpers, *extra})}
    entries = [runtime, *(library.script for _, library in sorted(libraries.items()) if library.script)]
    bundle = _Bundle(scripts, entries, needs.attributes | needs.methods)
    bundle.keep([*roots.values(), *builtin, *(piece for each in libraries.values() for piece in each.members.values())])
    bundle.keep([exported("keepNames"), exported("describeInterpreter")])
    bundle.keep([exported("nodeModule")] if bundle.from_node else [])
    pieces = bundle.ordered()
    names = _Names(bundle, pieces)
    parts = [f'const {own} = {names.of[exported("nodeModule")]}("{name}");' for name, own in names.node_modules.items()]
    parts[:0] = _import_host_globals(names)
    parts += _statements(pieces, bundle, names, builtin, names.of[exported("keepNames")])
    if builtin:
        parts.append(
            f"{names.of[roots['markBuiltin']]}({', '.join(dict.fromkeys(map(names.of.__getitem__, builtin)))});"
        )
    parts += [f"{names.of[roots['addTableCodec']]}({table_text(name)});" for name in sorted(needs.encodings)]
    tables = describe_interpreter(_describe_usage(bundle, needs))
    rows = "".join(f"  {name}: {json.dumps(table)},\n" for name, table in tables.items())
    parts.append(f"{names.of[exported('describeInterpreter')]}({{\n{rows}}});")
    exports = {name: names.of[roots[name]] for name in needs.helpers}
    for name in sorted(needs.methods):
        exports[name] = names.fresh(name, is_free=name not in GLOBALS)
        parts.append(f'const {exports[name]} = {names.of[roots["method"]]}("{name}");')
    for module, library in sorted(libraries.items()):
        exports[library_object(module)] = own = names.fresh(library_object(module))
        parts.append(f"const {own} = {{\n{''.join(_members(library, names))}}};")
        parts.append(f'{names.of[roots["markLibrary"]]}("{module}", {own});')
    known_names = {EVERY_MEMBER, *tables["members"], *(each.name for each in bundle.kept)}
    return _assemble_module([HEADER, *parts], exports, needs, needs.attributes & known_names)


def _members(library: Library, names: _Names) -> Iterable[str]:
    for name, piece in sorted(library.members.items()):
        own = names.of[piece]
        yield f"  {name},\n" if own == name else f"  {property_key(name)}: {own},\n"
        if name.startswith("get_") and f"set_{name[4:]}" in library.members:
            yield f"  get {name[4:]}() {{\n    return {own}();\n  }},\n"


def exported_names(helper_text: str) -> list[str]:
    return re.findall(r"([\w$]+),\n", helper_text.rpartition("\nexport {\n")[2])
