"""Rewrites that concern a name or a whole statement, which no pattern of one expression can state."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from workbench.repair.candidates.patterns import Step, bare, is_written, rewritten
from workbench.repair.site import Candidate, Site
from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.words import plain_name

_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_CONSTANT = (
    "number",
    "string",
    "true",
    "false",
    "null",
    "identifier",
    "unary_expression",
    "member_expression",
    "subscript_expression",
)
# With M for the variable's name.
_AS_MAP = (
    ("M[$K] = $V", "M.set($K, $V)"), ("M[$K] += $V", "M.set($K, M.get($K) + $V)"),
    ("M[$K] -= $V", "M.set($K, M.get($K) - $V)"), ("M[$K]++", "M.set($K, M.get($K) + 1)"),
    ("delete M[$K]", "M.delete($K)"), ("M[$K]", "M.get($K)"), ("$K in M", "M.has($K)"),
    ("M.hasOwnProperty($K)", "M.has($K)"), ("Object.hasOwn(M, $K)", "M.has($K)"),
    ("Object.keys(M).length", "M.size"), ("Object.keys(M)", "[...M.keys()]"), ("Object.values(M)", "[...M.values()]"),
    ("Object.entries(M)", "[...M]"),
)  # fmt: skip


def _field(node: Node, name: str) -> Node:
    return node.child_by_field_name(name) or node


def _rewrite(site: Site, title: str, parts: dict[Node, str]) -> Iterator[Candidate]:
    if parts:
        yield Candidate("rewrite", title, site.with_nodes(parts))


def for_the_error(site: Site) -> Iterator[Candidate]:
    """By what the port threw, or what it lacks."""
    said = site.state.thrown(site.finding)
    if site.finding.kind == "missing":
        yield from _missing(site)
    if found := re.match(r"([\w$]+) is not defined|Cannot access '([\w$]+)' before", said):
        yield from _unchained(site)
        yield from _declared(site, found[1] or found[2])
    if "constant variable" in said:
        yield from _variable(site)
    if "already been declared" in said or "before initialization" in said:
        for node in site.nodes(site.finding.target_lines):
            if node.type in _DECLARATIONS:
                yield from _rewrite(
                    site, "Assign to the variable, and do not declare it again", {node: text_of(node).split(None, 1)[1]}
                )
    if "Must call super" in said:
        for node in site.nodes(site.function_lines):
            if node.type == "method_definition" and (body := children_of(_field(node, "body"))):
                call = f"super();\n{site.margin(body[0].start_point[0] + 1)}{text_of(body[0])}"
                yield from _rewrite(site, "Call the parent's constructor first", {body[0]: call})


def for_statements(site: Site) -> Iterator[Candidate]:
    for node in site.nodes(site.function_lines):
        if node.type == "for_in_statement":
            yield from _loop(site, node)
        elif node.type in _DECLARATIONS:
            yield from _destructured(site, node)
        elif node.type == "regex":
            yield from _regex(site, node)
    yield from _getters(site)


def for_containers(site: Site) -> Iterator[Candidate]:
    """An object keeps its keys as text, and in an order of its own. A Map does neither."""
    for node in site.nodes(site.function_lines):
        value = _field(node, "value")
        if node.type == "variable_declarator" and text_of(value) in ("{}", "Object.create(null)"):
            name = text_of(_field(node, "name"))
            steps: list[Step] = [(re.sub(r"\bM\b", name, old), re.sub(r"\bM\b", name, new)) for old, new in _AS_MAP]
            inside = {part for part in site.nodes(site.function_lines) if not is_written(part)}
            uses = rewritten(site.root, steps, inside.__contains__)
            yield from _rewrite(site, f"Make `{name}` a Map", {**uses, value: "new Map()"})


def _missing(site: Site) -> Iterator[Candidate]:
    pairs, message = site.state.pairs, site.finding.message
    wanted = re.match(r"`(?:[\w.]+\.)?(\w+)`", message)
    line = next(iter(site.finding.target_lines), 0)
    scopes = (scope for scope in pairs.target.scopes if scope.file == site.number and scope.header is not None)
    own = next((scope for scope in scopes if pairs.target.statements[scope.header or 0].line == line), None)
    if not wanted or own is None or own.header is None:
        return
    if "is not exported" in message and "exports" in site.code_style.words:
        yield Candidate(
            "rewrite", f"Export `{own.name}`", f"{site.file.text.rstrip()}\nmodule.exports.{own.name} = {own.name};\n"
        )
    elif "is not exported" in message:
        start, data = pairs.target.statements[own.header].span[0], site.file.data
        yield Candidate("rewrite", f"Export `{own.name}`", (data[:start] + b"export " + data[start:]).decode())
    elif plain_name(own.name) != plain_name(wanted[1]):
        names = [node for node in walk(site.root) if node.type.endswith("identifier") and text_of(node) == own.name]
        yield from _rewrite(site, f"Rename `{own.name}` to `{wanted[1]}`", dict.fromkeys(names, wanted[1]))


def _unchained(site: Site) -> Iterator[Candidate]:
    """`let a = b = 0` declares only `a`."""
    for node in site.nodes(site.finding.target_lines):
        names, value = [text_of(_field(node, "name"))], _field(node, "value")
        while node.type == "variable_declarator" and value.type == "assignment_expression":
            names.append(text_of(_field(value, "left")))
            value = _field(value, "right")
        if len(names) > 1:
            rest = text_of(value) if value.type in _CONSTANT else names[0]
            parts = [f"{names[0]} = {text_of(value)}", *(f"{name} = {rest}" for name in names[1:])]
            yield from _rewrite(site, "Declare each variable of the chain", {node: ", ".join(parts)})


def _declared(site: Site, name: str) -> Iterator[Candidate]:
    title, nodes = f"Declare `{name}`", list(site.nodes(site.function_lines))
    for node in nodes:
        if node.type == "lexical_declaration" and name in map(
            text_of, (_field(part, "name") for part in children_of(node))
        ):
            yield from _rewrite(site, f"Keep `{name}` past its block, as Python does", {node.children[0]: "var"})
        elif node.type == "for_in_statement" and name in map(text_of, walk(left := _field(node, "left"))):
            kind = node.child_by_field_name("kind")
            yield from _rewrite(
                site, title, {kind: "var"} if kind else {left: f"{site.code_style.keyword} {text_of(left)}"}
            )
    written = [node for node in nodes if node.type == "identifier" and text_of(node) == name and is_written(node)]
    for node in written[:1]:
        outer = node.parent.parent if node.parent and node.parent.type == "array_pattern" else node.parent
        if outer and outer.parent and outer.parent.type in ("expression_statement", "for_statement"):
            for keyword in dict.fromkeys((site.code_style.keyword, "var")):
                yield from _rewrite(site, title, {outer: f"{keyword} {text_of(outer)}"})
        while outer and outer.type not in _FUNCTIONS:
            outer = outer.parent
        for first in children_of(_field(outer, "body") if outer else site.root)[:1]:
            declared = f"{site.code_style.keyword} {name};\n{site.margin(first.start_point[0] + 1)}{text_of(first)}"
            yield from _rewrite(site, title, {first: declared})


def _variable(site: Site) -> Iterator[Candidate]:
    written = {
        text_of(node)
        for node in site.nodes(site.function_lines)
        if is_written(node) and node.parent and node.parent.type != "variable_declarator"
    }
    for node in walk(site.root):
        names = (
            [_field(node, "left")]
            if node.type == "for_in_statement"
            else [_field(part, "name") for part in children_of(node)]
        )
        keyword = next((child for child in node.children if child.type == "const"), None)
        if keyword and written & {text_of(part) for name in names for part in walk(name)}:
            yield from _rewrite(site, "Declare it with `let`, since it is assigned to", {keyword: "let"})


def _loop(site: Site, node: Node) -> Iterator[Candidate]:
    operator, right = _field(node, "operator"), _field(node, "right")
    if operator.type == "in":
        yield from _rewrite(site, "Loop over the values, and not the indexes", {operator: "of"})
        yield from _rewrite(
            site, "Loop over the keys as numbers", {operator: "of", right: f"Object.keys({text_of(right)}).map(Number)"}
        )
    elif right.type == "identifier" or text_of(right).startswith("this."):
        yield from _rewrite(site, "Loop over the keys", {right: f"Object.keys({text_of(right)})"})
        if "break" in text_of(node) or "return" in text_of(node):
            unclosed = f"{{ [Symbol.iterator]: () => ({{ next: () => {text_of(right)}.next() }}) }}"
            yield from _rewrite(site, "Leave the generator open after the loop", {right: unclosed})


def _destructured(site: Site, node: Node) -> Iterator[Candidate]:
    """`let a, b = pair` leaves `a` undefined."""
    parts = children_of(node)
    values = [part.child_by_field_name("value") for part in parts]
    if len(parts) > 1 and values[-1] and not any(values[:-1]):
        names = ", ".join(text_of(_field(part, "name")) for part in parts)
        end = ";" if text_of(node).endswith(";") else ""
        text = f"{text_of(node.children[0])} [{names}] = {text_of(bare(values[-1]))}{end}"
        yield from _rewrite(site, "Unpack into all of the variables", {node: text})


def _regex(site: Site, node: Node) -> Iterator[Candidate]:
    pattern, flags = text_of(_field(node, "pattern")), text_of(node.child_by_field_name("flags"))
    whole = f"(?:{pattern})" if "|" in pattern else pattern
    outside = {"w": r"[\p{L}\p{N}_]", "W": r"[^\p{L}\p{N}_]", "d": r"\p{Nd}", "D": r"\P{Nd}"}
    inside = {"w": r"\p{L}\p{N}_", "d": r"\p{Nd}"}

    def widened(found: re.Match[str]) -> str:
        if found[0][0] == "[":
            return re.sub(r"\\(.)", lambda escape: inside.get(escape[1], escape[0]), found[0])
        return outside.get(found[0][1], found[0])

    ways = {
        "Match only at the start, as `re.match` does": (r"\bmatch\(", f"^{whole}", ""),
        "Match the whole text, as `re.fullmatch` does": (r"fullmatch\(", f"^{whole}$", ""),
        "Match letters and digits of every script": (
            r"\\[wWdD]",
            re.sub(r"\[(?:\\.|[^\]])*\]|\\.", widened, pattern),
            "u",
        ),
        "Match every occurrence": (r"\b(sub|findall|finditer|replace)\(", pattern, "g"),
    }
    for title, (python, new, flag) in ways.items():
        if re.search(python, site.python):
            yield from _rewrite(site, title, {node: f"/{new}/{flags}{('' if flag in flags else flag)}"})


def _getters(site: Site) -> Iterator[Candidate]:
    properties = {
        plain_name(name) for name in re.findall(r"property\s+def (\w+)", site.source.text if site.source else "")
    }
    for node in walk(site.root) if properties else ():
        name = _field(node, "name")
        if node.type == "method_definition" and node.children[0] == name and plain_name(text_of(name)) in properties:
            yield from _rewrite(
                site, f"Make `{text_of(name)}` a getter, since it is a property", {name: f"get {text_of(name)}"}
            )
    for node in (
        site.nodes(site.function_lines) if site.scope and re.search(r"=\s*(\[\]|\{\})\s*[,)]", site.python) else ()
    ):
        if (
            node.type == "assignment_pattern"
            and (value := _field(node, "right")).type in ("array", "object")
            and site.scope
        ):
            kept = f"({site.scope.name}.{text_of(_field(node, 'left'))} ??= {text_of(value)})"
            yield from _rewrite(site, "Keep one default for all calls, as Python does", {value: kept})
