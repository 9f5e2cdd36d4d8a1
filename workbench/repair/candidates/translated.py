"""Candidates from the built-in translator: for a statement, for a block, and for a whole function."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from textwrap import dedent

from workbench.errors import InputError
from workbench.execution.recording import Recording
from workbench.execution.workspace import Workspace
from workbench.mapping.gaps import MAX_GAPS, gaps_for
from workbench.pinpoint.findings.source_lines import placed
from workbench.repair.candidates.code_style import DECLARATION, declared_with, gist, keeping
from workbench.repair.candidates.kinds import Kinds, annotated_kinds
from workbench.repair.candidates.patterns import parse
from workbench.repair.candidates.plain_forms import plain_forms
from workbench.repair.exact_helpers import calls_fewer
from workbench.repair.site import Candidate, Means, Site
from workbench.repair.spans import body_span, function_span, head_span, parameters_span, whole_span
from workbench.syntax.builder import children_of
from workbench.syntax.outline import Span, Statement
from workbench.syntax.program import HELPER_MODULE
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.results import ModulePort, Part, Ports
from workbench.translate.compiler.specialise.passes import PASSES
from workbench.translate.recorded import tested_by

MAX_FORMS = 8  # Of one piece.
MAX_LOOKALIKES = 2  # Python statements that are tried for the suspect besides the one that the map gives.
# The plain forms take one operation at a time, and a port by hand has a face of its own.
_PASSES = frozenset(PASSES) - {"chains", "shortcuts", "regexes", "face"}
_DOCUMENTATION = re.compile(r"^/\*\*[\s\S]*?\*/\n")
_ELSE = re.compile(r"^\} else ")


@dataclass(frozen=True)
class Code:
    """Some of a part's JavaScript."""

    text: str
    part: Part
    is_head: bool = False  # Of a condition or a loop, without its body.
    is_body: bool = False  # Of a function, with its braces.


class Pieces:
    helper_module = Path(HELPER_MODULE)

    def __init__(self, workspace: Workspace, recordings: Sequence[Recording]) -> None:
        self.workspace, self.recordings = workspace, recordings
        self._kinds: dict[tuple[Path, str], Kinds] = {}
        self._plain: dict[tuple[Path, str, str, frozenset[str]], list[str]] = {}

    @cached_property
    def _settings(self) -> CompilerSettings:
        # As a built-in translation was made, so that the pieces need the helpers that it has.
        return self._as_translate_would() if self.workspace.exact_helpers else CompilerSettings(passes=_PASSES)

    def _as_translate_would(self) -> CompilerSettings:
        calls = [recording for recording in self.recordings if not recording.is_program]
        interpreter = Interpreter(self.workspace.python, self.workspace.import_path)
        return CompilerSettings(interpreter, tested_by(calls, is_run=not self.workspace.subject.tests))

    @cached_property
    def _translation(self) -> Ports | None:
        files = self.workspace.subject.source
        # Beside the helper module, wherever the Python is.
        top = os.path.commonpath([file.path.absolute().parent for file in files])
        targets = {file: file.path.absolute().relative_to(top).with_suffix(".mjs") for file in files}
        try:
            return translate_modules(targets, self.helper_module, self._settings, self.workspace.control)
        except InputError:  # The Python is newer than the workbench's own, or nests too deeply.
            return None

    @cached_property
    def _ports(self) -> Mapping[str, ModulePort]:
        return {str(port.source.path): port for port in self._translation.modules} if self._translation else {}

    def _parts(self, site: Site) -> Sequence[Part]:
        port = self._ports.get(str(site.source.path)) if site.source else None
        return [part for part in port.statements if "untranslated" not in part.helpers] if port else ()

    def _own(self, site: Site, part: Part) -> Code:
        assert site.source
        lines = self._ports[str(site.source.path)].text.split("\n")
        own = [lines[number - 1] for number in part.own_lines if not lines[number - 1].lstrip().startswith("//")]
        text = _ELSE.sub("", dedent("\n".join(own)))
        if is_head := bool(re.match(r"(if|for|while) \(", text) and len(own) < part.text.count("\n")):
            text = text.partition("{\n")[0].removesuffix("{").rstrip()
        return Code(text, part, is_head)

    def _at(self, site: Site, lines: Sequence[int]) -> list[Part]:
        return [part for part in self._parts(site) if part.source_lines[0] in lines and not part.is_function]

    def _mapped(self, site: Site, statement: Statement) -> list[Part]:
        piece = site.state.pairs.target_pieces.get(statement.id)
        return self._at(site, [item.line for item in piece.source]) if piece else []

    def at_the_suspect(self, site: Site) -> Iterator[Candidate]:
        for statement in site.statements(site.finding.target_lines):
            mapped = self._mapped(site, statement)
            yield from self._for_statement(site, statement, mapped)
            words, first = gist(site.state.pairs.target.text(statement)), next(iter(site.finding.source_lines), 0)
            near = [
                p
                for p in self._parts(site)
                if abs(p.source_lines[0] - first) < 40 and p not in mapped and not p.is_function
            ]
            own = {part.function for part in self._parts(site) if part.source_lines[0] <= first <= part.source_lines[1]}
            near = [part for part in near if part.function in own]
            near.sort(key=lambda part: -difflib.SequenceMatcher(None, words, gist(self._own(site, part).text)).ratio())
            for part in near[:MAX_LOOKALIKES]:
                yield from self._for_statement(site, statement, [part])

    def omitted(self, site: Site) -> Iterator[Candidate]:
        if lacking := site.state.lacking(site.finding):
            yield from self._added(site, lacking)

    def _added(self, site: Site, lacking: Statement) -> Iterator[Candidate]:
        """The Python's statement that the port lacks, on a line of its own."""
        title = f"Add line {lacking.line} of the Python, which the port lacks"
        gaps = [gap for gap in gaps_for(site.state.pairs, lacking) if gap.beside.file == site.number]
        for gap, part in product(gaps[:MAX_GAPS], self._at(site, [lacking.line])[:1]):
            for form in self._forms(site, Code(part.text, part)):
                yield Candidate("piece", title, site.with_line(gap, form))

    def at_the_leads(self, site: Site) -> Iterator[Candidate]:
        """For a cause in another function than the symptom."""
        for other in sites_of_leads(site):
            yield from self.at_the_suspect(other)

    def other_functions(self, site: Site) -> Iterator[Candidate]:
        for other in {other.scope: other for other in sites_of_leads(site)}.values():
            yield from self.functions(other)

    def translations(self, site: Site, statement: Statement) -> list[Candidate]:
        """Of the statement's own Python. None if the statement is one of them already."""
        parts = self._mapped(site, statement)
        span = head_span(site, statement) if statement.kind in ("if", "loop") else whole_span(site, statement)
        forms = (form for part in parts for form in self._forms(site, self._own(site, part)))
        if span is None or gist(site.text_at(span)) in map(gist, forms):
            return []
        return list(self._for_statement(site, statement, parts))

    def in_the_function(self, site: Site) -> Iterator[Candidate]:
        """The nearest statements first; then those that only one side has."""
        pairs, line = site.state.pairs, next(iter(site.finding.target_lines), 0)
        statements = site.statements(site.function_lines)
        for statement in sorted(statements, key=lambda item: abs(item.line - line) * (1 + (item.line > line))):
            yield from self._for_statement(site, statement, self._mapped(site, statement))
        pieces = [piece for item in statements if (piece := pairs.target_pieces.get(item.id))]
        for piece in dict.fromkeys(pieces):
            for item in (item for item in piece.source if item is not piece.source_anchor):
                yield from self._added(site, item)
            for item in (item for item in piece.target if item is not piece.target_anchor and item.kind == "simple"):
                if span := whole_span(site, item):
                    yield Candidate("piece", "Remove a statement that the Python does not have", site.without(span))

    def _for_statement(self, site: Site, statement: Statement, parts: Sequence[Part]) -> Iterator[Candidate]:
        codes = [self._own(site, part) for part in parts]
        simple = [code for code in codes if not code.is_head]
        if len(simple) == len(codes) > 1:
            helpers = {name: alias for code in codes for name, alias in code.part.helpers.items()}
            codes.append(Code("\n".join(code.text for code in codes), replace(parts[0], helpers=helpers)))
        piece = site.state.pairs.target_pieces.get(statement.id)
        for code in codes:
            spans = [head_span(site, statement)] if code.is_head else [whole_span(site, statement)]
            if not code.is_head and piece and len(run := [s for s in piece.target if s.parent == statement.parent]) > 1:
                ends = whole_span(site, run[0]), whole_span(site, run[-1])
                spans += [(ends[0][0], ends[1][1])] if ends[0] and ends[1] else []
            is_whole = (
                statement.kind in ("if", "loop")
                and not code.is_head
                and not (piece and code.part in parts and piece.source_anchor.kind == "simple")
            )
            for span in filter(None, spans if not is_whole and statement.kind not in ("function", "class") else ()):
                yield from self._replacing(site, span, code, bare=statement.bare)

    def _replacing(self, site: Site, span: Span, code: Code, *, bare: bool) -> Iterator[Candidate]:
        old = site.text_at(span)
        margin, declared = site.margin_at(span), DECLARATION.match(old.removeprefix("for (").removeprefix("for("))
        title = f"Translate line {code.part.source_lines[0]} of the Python anew"
        for form in self._forms(site, code):
            if gist(form) == gist(old) or not form or (not code.is_head and _orphans(site, span, form)):
                continue
            keywords = (
                [declared[1], *(["let"] if declared[1] == "const" else [])]
                if declared
                else [None, site.code_style.keyword]
            )
            texts = [declared_with(form, keyword) for keyword in keywords]
            if declared and not code.is_head and not DECLARATION.match(form) and re.match(r"[\w$]+ = |\[", form):
                texts.insert(0, f"{declared[1]} {form}")
            for text in dict.fromkeys(texts):
                text = f"{{ {text} }}" if bare and not code.is_head and ";\n" in text else text
                is_joined = "\n" not in old and (bare or code.is_head or len(children_of(parse(text))) == 1)
                yield Candidate(
                    "piece", title, site.with_span(span, site.code_style.laid_out(text, margin, joined=is_joined))
                )

    def _kinds_in(self, port: ModulePort, function: str) -> Kinds:
        if (port.source.path, function) not in self._kinds:
            own = port.functions.get(function)
            lines = port.source.lines[own.source_lines[0] - 1 : own.source_lines[1]] if own else ()
            names = {alias: name for part in port.statements for name, alias in part.helpers.items()}
            body = own and body_span(own.text)
            texts = [own.text.encode()[slice(*body)].decode(), port.text] if own and body else [port.text]
            annotated = annotated_kinds(dedent("\n".join(lines)))
            self._kinds[port.source.path, function] = Kinds(map(parse, texts), annotated, names)
        return self._kinds[port.source.path, function]

    def _forms(self, site: Site, code: Code) -> Iterator[str]:
        """In the port's names, and with no helpers but those that it can import. None of those is given up."""
        assert site.source
        port, body = self._ports[str(site.source.path)], " {}" if code.is_head else ""
        key = port.source.path, code.part.function, code.text, frozenset(site.imported)
        if key not in self._plain:
            methods = set(re.findall(r"(?m)^\s+def (\w+)\(self\b", port.source.text))
            forms = plain_forms(code.text + body, self._kinds_in(port, code.part.function), methods, site.imported)
            at_hand, used = site.imported | site.importable, set(re.findall(r"[\w$]+", code.text))
            if site.imported and at_hand.issuperset(used.intersection(code.part.helpers.values())):
                forms = iter([code.text + body])
            kept = (form for form in forms if not calls_fewer(code.text, form, at_hand))
            self._plain[key] = list(dict.fromkeys(kept))[:MAX_FORMS]
        for form in self._plain[key]:
            yield site.code_style.named(form, self._renames(site)).removesuffix(body)

    def _renames(self, site: Site) -> Mapping[str, str]:
        # The methods of a class that is not a plain JavaScript one take `self`.
        return site.renames if "self" in site.code_style.words else {**site.renames, "self": "this"}

    def parameters(self, site: Site) -> Iterator[Candidate]:
        """The Python's own, with their order and defaults."""
        pairs = site.state.pairs
        for left, right in pairs.scopes.items():
            ours, theirs = pairs.source.scopes[left].header, pairs.target.scopes[right].header
            header = pairs.target.statements[theirs] if theirs is not None else None
            if ours is None or header is None or header.file != site.number or header.line not in site.function_lines:
                continue
            lines, old = pairs.source.statements[ours].lines, parameters_span(site.text_at(header.span))
            for part in (part for part in self._parts(site) if part.source_lines[0] in lines):
                if old and (new := parameters_span(part.text)):
                    listed = site.code_style.named(f"function f{part.text.encode()[slice(*new)].decode()} {{}}", {})[
                        10:-3
                    ]
                    span = header.span[0] + old[0], header.span[0] + old[1]
                    yield Candidate("piece", "Take the Python's parameters", site.with_span(span, listed))

    def blocks(self, site: Site) -> Iterator[Candidate]:
        """The suspect with all that it holds, and then each statement around it."""
        for suspect in site.statements(site.finding.target_lines[:1]):
            for statement in (suspect, *site.state.pairs.target.ancestors(suspect)):
                span = whole_span(site, statement) if statement.kind not in ("function", "class") else None
                for part in self._mapped(site, statement)[:1] if span else ():
                    assert span
                    title = f"Translate the statement at line {part.source_lines[0]} of the Python anew"
                    yield from self._large(site, span, Code(_ELSE.sub("", part.text), part), "piece", title)

    def functions(self, site: Site) -> Iterator[Candidate]:
        for part in (
            part for part in self._functions(site) if site.finding.kind == "missing" and "." not in part.function
        ):
            code = _DOCUMENTATION.sub("", part.text)
            code = code if re.search(r"(?m)^export ", site.file.text) else code.removeprefix("export ")
            if "exports" in site.code_style.words:
                code += f"\nmodule.exports.{part.function} = {part.function};"
            end = len(site.file.data)
            yield from self._large(site, (end, end), Code(f"\n{code}\n", part), "function", f"Add `{part.function}`")
            return
        for span, body in self._bodies(site):
            yield from self._large(site, span, body, "function", f"Translate `{body.part.function}` anew")

    def _functions(self, site: Site) -> list[Part]:
        first = next(iter(site.finding.source_lines), 0)
        return [p for p in self._parts(site) if p.is_function and p.source_lines[0] <= first <= p.source_lines[1]]

    def _bodies(self, site: Site) -> Iterator[tuple[Span, Code]]:
        """Where the body of the site's function is, and its translation."""
        for part in self._functions(site):
            code = _DOCUMENTATION.sub("", part.text)
            if (span := function_span(site)) and (body := body_span(code)):
                yield span, Code(code.encode()[slice(*body)].decode(), part, is_body=True)

    def _large(self, site: Site, span: Span, code: Code, means: Means, title: str) -> Iterator[Candidate]:
        """Of each form, first the way to write it that changes the fewest lines."""
        code = replace(code, text=re.sub(r"(?m)^ *//.*\n", "", code.text))  # The port keeps its own comments.
        for form in self._forms(site, code):
            ways = [re.sub(r"\b(let|const) ", "var ", form), form] if site.code_style.keyword == "var" else [form]
            for way in ways:
                new = site.with_span(span, site.code_style.laid_out(way, site.margin_at(span)))
                for text in dict.fromkeys(["\n".join(keeping(site.file.lines, new.split("\n"))), new]):
                    yield Candidate(means, title, text)


def site_at(site: Site, statement: Statement) -> Site:
    finding = placed(site.state.pairs, site.finding.kind, site.finding.message, statement.file, statement.lines)
    return replace(site, finding=finding)


def sites_of_leads(site: Site) -> Iterator[Site]:
    """Those outside the suspect's function, or at the top level those that are not the suspect."""
    own = site.function_lines if site.scope else site.finding.target_lines
    leads = site.state.leads(site.finding)
    return (site_at(site, lead) for lead in leads if lead.file == site.number and lead.line not in own)


def _orphans(site: Site, span: Span, new: str) -> bool:
    """Whether a variable that the Python lacks would still be built up, and no longer be used."""
    dropped = set(gist(site.text_at(span))) - set(gist(new)) - set(re.findall(r"\w+", site.python))
    others = (item for item in site.statements(site.function_lines) if item.span[1] <= span[0] and item.kind != "loop")
    writes = [name for item in others for name in item.usage.writes if name in dropped]
    return len(writes) > len(set(writes))
