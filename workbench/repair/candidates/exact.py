"""The last resort for a port by hand: the translator's own code for a statement, a function or a class.

It calls the run time, so it needs no plain form. What it hands to the port's other code is made plain again.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from tree_sitter import Node

from workbench.execution.recording import Recording
from workbench.execution.replay import module_kind
from workbench.execution.workspace import Workspace
from workbench.repair.candidates.patterns import parse, splice
from workbench.repair.candidates.runtime_files import RUNTIME, TO_PORT, RuntimeFiles
from workbench.repair.candidates.translated import Code, Pieces, site_at, sites_of_leads
from workbench.repair.site import Candidate, Site
from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.javascript_head import FUNCTIONS
from workbench.syntax.outline import Statement
from workbench.syntax.program import folder_of
from workbench.translate.compiler.linking.bundle import Needs
from workbench.translate.compiler.port import CompilerSettings
from workbench.translate.compiler.results import ModulePort, Part
from workbench.translate.compiler.specialise.passes import PASSES

MAX_FUNCTIONS = 6
_WORD = re.compile(r"(?<![\w$])(?<![^.]\.)[A-Za-z_$][\w$]*")
_DEFINED = re.compile(r"(?m)^(?:export )?(?:const|(?:async )?function\*?) ([\w$]+)")
_LIBRARY_IMPORT = re.compile(r'(?m)^import (?:\* as ([\w$]+)|\{([^}]*)\}) from "[./]+(py-modules/[^"]+)";')
_SHAPES = re.compile(r'((?:, "[\w\[\], .]+")+)\);$')
_GIVE_PLAIN = {*dir(str), "str", "repr", "len", "bool", "int"} - {"partition", "rpartition"}
_LITERALS = ("string", "template_string", "number", "true", "false", "null")


class ExactPieces(Pieces):
    helper_module = Path(RUNTIME)

    def __init__(self, workspace: Workspace, recordings: Sequence[Recording]) -> None:
        super().__init__(workspace, recordings)
        self._runtimes: dict[bool, RuntimeFiles] = {}

    @cached_property
    def _settings(self) -> CompilerSettings:
        needs, passes = Needs(helpers={"boundary"}), frozenset(PASSES) - {"face"}
        return replace(self._as_translate_would(), shared=needs, passes=passes)

    def candidates(self, site: Site) -> Iterator[Candidate]:
        """From the smallest to the largest, first at the suspect and then at what it depends on."""
        if site.imported or site.number in site.state.pairs.target.unparsed or not self._parts(site):
            return
        sites = [site, *sites_of_leads(site)]
        scopes = list(dict.fromkeys(other.scope for other in sites))[:MAX_FUNCTIONS]
        functions = [next(other for other in sites if other.scope is scope) for scope in scopes]
        statements = (
            candidate
            for other in sites
            for statement in other.statements(other.finding.target_lines)
            for candidate in self._for_statement(other, statement, self._mapped(other, statement))
        )
        larger = chain(*map(self.blocks, sites), *map(self.functions, functions), self._classes(site))
        for candidate in chain(self.omitted(site), statements, larger):
            if text := self._with_imports(site, candidate.text):
                yield Candidate("exact", f"{candidate.title.removesuffix(' anew')}, exactly", text)

    def _classes(self, site: Site) -> Iterator[Candidate]:
        """All its methods at once, for a field that they must hold in another form."""
        target = site.state.pairs.target
        owner = target.scopes[site.scope.parent] if site.scope and site.scope.parent is not None else None
        if owner is None or owner.kind != "class":
            return
        paired = (target.scopes[at] for at in sorted(site.state.pairs.scopes.values(), reverse=True))
        headers = (scope.header for scope in paired if scope.parent == owner.id and scope.header is not None)
        methods = [site_at(site, target.statements[header]) for header in headers]
        for stores in (True, False):
            data = site.file.data
            for method, (span, code) in ((each, found) for each in methods for found in self._bodies(each)):
                form = self._form(method, code, code.text, _converters(site)[0], stores=stores)
                data = data[: span[0]] + site.code_style.laid_out(form, site.margin_at(span)).encode() + data[span[1] :]
            yield Candidate("exact", f"Translate `{owner.name}`", data.decode())

    def _forms(self, site: Site, code: Code) -> Iterator[str]:
        texts = [code.text]
        if code.is_body:
            texts += [_with_shapes(text, code.part) for text in (code.text, self._with_definitions(site, code))]
        forms = (self._form(site, code, text, converter) for text in texts for converter in _converters(site))
        return iter(dict.fromkeys(forms))

    def _form(self, site: Site, code: Code, text: str, converter: str, *, stores: bool = True) -> str:
        """In the port's names. With `stores`, what it puts into fields is made plain too."""
        before, after = ("async function* _() ", "") if code.is_body else ("", " {}" if code.is_head else "")
        port, namespace = self._port(site), self._namespace(site)
        helpers = {alias: name for part in port.statements for name, alias in part.helpers.items()}
        helpers |= {"py$boundary": "boundary"}
        root = parse(before + text + after)
        top = children_of(root)[0].child_by_field_name("body") if code.is_body else root
        given = _handed_over(top or root, is_body=code.is_body, stores=stores) if not code.is_head else ()
        plain = {node: f"{namespace}.{converter}({text_of(node)})" for node in given if not _is_plain(node, helpers)}
        root = parse(splice(root, plain))
        own = set(_DEFINED.findall(re.sub(r"(?m)^ +", "", text)))
        parts = dict(filter(None, (_in_the_port(node, site, namespace, helpers, own) for node in walk(root))))
        named = site.code_style.named(splice(root, parts), self._renames(site))
        return named.removeprefix(before).removesuffix(after)

    def _with_definitions(self, site: Site, code: Code) -> str:
        """The body with its own copies of the module's constants and functions, which the port may hold otherwise."""
        source = site.state.pairs.source
        written = [name for item in source.statements for name in item.usage.writes if _is_shared(site, item, name)]
        parts = (part for part in self._parts(site) if part is not code.part and "." not in part.function)
        outermost = (part for part in parts if part.is_function or not part.function)
        defined = {found[1]: part for part in outermost if (found := _DEFINED.search(part.text))}
        needed, waiting = set[str](), [code.text]
        for text in waiting:
            new = {name for name in _WORD.findall(text) if name in defined and written.count(name) < 2} - needed
            needed |= new
            waiting += (defined[name].text for name in new)
        texts = (re.sub(r"(?m)^export ", "", part.text) for name, part in defined.items() if name in needed)
        return "{" + "".join(f"\n  {line}" for text in texts for line in text.split("\n")) + code.text[1:]

    def _with_imports(self, site: Site, text: str) -> str | None:
        """None if it needs a module that the file cannot load."""
        runtime, name = self._runtime(site), self._namespace(site)
        folder, is_commonjs = (
            runtime.specifier(folder_of(self.workspace.subject.target_root), site.file.path),
            runtime.is_commonjs,
        )
        new = set(_WORD.findall(text)) - site.code_style.words
        entry = f'"{folder}/{runtime.entry}"'
        lines = [f"const {name} = require({entry});" if is_commonjs else f"import * as {name} from {entry};"]
        lines = lines if name in new else []
        for whole, listed, path in _LIBRARY_IMPORT.findall(self._port(site).text):
            wanted = [each.strip() for each in listed.split(",") if new.intersection(each.split()[-1:])]
            if whole in new or wanted:
                names = f"* as {whole}" if whole else f"{{ {', '.join(wanted)} }}"
                lines.append(f'import {names} from "{folder}/{path}";')
        if is_commonjs and any(line.startswith("import") for line in lines):
            return None
        self.workspace.add_folder(runtime.folder, runtime.texts)
        rows, at = text.split("\n"), _import_line(site)
        lines = [site.code_style.laid_out(site.code_style.named(line, {}), "") for line in lines]
        return "\n".join([*rows[:at], *lines, *rows[at:]])

    def _runtime(self, site: Site) -> RuntimeFiles:
        assert self._translation
        is_commonjs = module_kind(site.file, is_program=True) == "commonjs"
        runtime = RuntimeFiles(self._translation, self._settings.interpreter, is_commonjs)
        return self._runtimes.setdefault(is_commonjs, runtime)

    def _namespace(self, site: Site) -> str:
        """The name that an earlier fix gave the run time, or else a free one."""
        runtime = self._runtime(site)
        entry = re.escape(f"{runtime.folder}/{runtime.entry}")
        if found := re.search(rf"([\w$]+) (?:from |= require\()\S+{entry}", site.file.text):
            return found[1]
        names = (f"py{number if number > 1 else ''}" for number in count(1))
        return next(name for name in names if name not in site.identifiers)

    def _port(self, site: Site) -> ModulePort:
        assert site.source
        return self._ports[str(site.source.path)]


def _converters(site: Site) -> Sequence[str]:
    """The port's own way with dicts first."""
    return TO_PORT if "Map" in site.code_style.words else TO_PORT[::-1]


def _import_line(site: Site) -> int:
    """The line after the port's directives and imports, from 0."""
    line = 0
    for node in children_of(site.root):
        if node.type not in ("hash_bang_line", "import_statement") and not text_of(node).startswith(("'use ", '"use ')):
            break
        line = node.end_point[0] + 1
    return line


def _is_shared(site: Site, statement: Statement, name: str) -> bool:
    scope = site.state.pairs.source.scopes[statement.scope]
    return scope.kind == "module" or name not in scope.variables


def _with_shapes(body: str, part: Part) -> str:
    """The tests show which whole numbers are floats and which arrays are tuples, which the arguments cannot say."""
    shapes, header = _SHAPES.search(part.text), re.search(r"function [\w$]+\(([^()]*)\)", part.text)
    if not shapes or not header or "boundary" not in part.helpers:
        return body
    names = ", ".join(each.partition("=")[0].strip() for each in header[1].split(","))
    inner = body.replace("\n", "\n  ")
    return f"{{\n  return py$boundary(({names}) => {inner}{shapes[1]})({names});\n}}"


def _handed_over(node: Node, *, is_body: bool, stores: bool) -> Iterator[Node]:
    """The values that leave the code: results and fields, and from less than a function also its variables."""
    for child in (child for child in children_of(node) if child.type not in (*FUNCTIONS, "function_declaration")):
        field, text = child.child_by_field_name, text_of(child)
        if child.type == "return_statement":
            yield from children_of(child)
        elif child.type in ("variable_declarator", "assignment_expression"):
            if not is_body or (stores and text.startswith("this.")):
                yield from filter(None, [field("value") or field("right")])
        elif (
            child.type == "call_expression"
            and not is_body
            and re.search(r"\b(setAt|append|push)$", text_of(field("function")))
        ):
            yield from children_of(field("arguments"))[-1:]
        else:
            yield from _handed_over(child, is_body=is_body, stores=stores)


def _is_plain(node: Node, helpers: Mapping[str, str]) -> bool:
    called = text_of(node.child_by_field_name("function")) if node.type == "call_expression" else ""
    return node.type in _LITERALS or helpers.get(called) in _GIVE_PLAIN or text_of(node) == "[]"


def _in_the_port(
    node: Node, site: Site, namespace: str, helpers: Mapping[str, str], own: Collection[str]
) -> tuple[Node, str] | None:
    """What must be written otherwise outside a translated module. `own` are the functions that the code defines."""
    text, parent = text_of(node), node.parent
    if node.type == "identifier" and text in helpers:
        return node, f"{namespace}.{helpers[text]}"
    if re.fullmatch(r"[\w$]+\.exact", text) and node.type == "member_expression":
        return None if text.removesuffix(".exact") in own else (node, text.removesuffix(".exact"))
    called = text_of(parent.prev_sibling) if parent and children_of(parent)[1:2] == [node] else ""
    if node.type == "string" and helpers.get(called) in ("callMethod", "getattr", "setattr"):
        member = site.code_style.named(f"_.{text[1:-1]}", site.renames)[2:]
        return node, f'"{member}"'
    return None
