"""Listing SOURCE's public functions, classes, methods and constants, each with the state of its counterpart."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import cast

from workbench.execution.manifest import get_binding_key
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.parity.entries import ParityEntry, ParityKind, ParityState
from workbench.pinpoint.parity.signatures import FunctionNode, compare_signatures
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Scope
from workbench.syntax.words import plain_name

_DECLARATION = re.compile(
    r"\b(?:class|interface|type|enum|function|const|let|var|as) +([\w$]+)|([\w$]+) *(?:=(?![=>])|:)"
    r"""|(?:\| *|= *)["']([\w$-]+)["']|["']([\w$-]+)["'] *\|"""  # A union of strings, for an enum.
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name == "__init__"


def _has_logic(function: FunctionNode) -> bool:
    """Not so an abstract method or an overload."""
    statements = (item for item in function.body if not isinstance(item, ast.Pass | ast.Raise))
    return any(not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant)) for item in statements)


def _list_constants(body: Sequence[ast.stmt]) -> Iterator[str]:
    for node in body:
        targets = (
            node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
        )
        names = (part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
        yield from (name for name in names if name.isupper() and _is_public(name))


class _ParityTable:
    def __init__(self, source_map: SourceMap, replayed: Collection[str], unresolved: Collection[str]) -> None:
        self.source_map, self.source, self.target = source_map, source_map.source, source_map.target
        self.replayed, self.unresolved = replayed, unresolved
        self.scopes = {(scope.file, self.source.qualified_name(scope)): scope for scope in self.source.scopes}
        declarations = (match for file in self.target.files for match in _DECLARATION.finditer(file.text))
        self.declared_names = {plain_name(match[match.lastindex or 0].replace("-", "")) for match in declarations}
        enums = (body for file in self.target.files for body in re.findall(r"\benum +[\w$]+ *\{([^}]*)", file.text))
        self.declared_names.update(plain_name(name) for body in enums for name in re.findall(r"[\w$]+", body))
        self.parse_port = cache(lambda file: parse_javascript(self.target.files[file]))

    def find_counterpart(self, file: int, name: str) -> Scope | None:
        """The map also pairs functions by their bodies, which is only a guess."""
        scope = self.scopes.get((file, name))
        if scope is None or scope.id not in self.source_map.scopes:
            return None
        counterpart = self.target.scopes[self.source_map.scopes[scope.id]]
        is_named_alike = plain_name(counterpart.name) in (plain_name(scope.name), "constructor")
        return counterpart if is_named_alike or name in self.replayed else None

    def get_state(self, name: str, counterpart: Scope | None) -> ParityState:
        """A name that the map does not pair may still be declared or assigned in the port's text."""
        key = name.removesuffix(".__init__")
        if key in self.unresolved:
            return "missing"
        is_mentioned = plain_name(key.rpartition(".")[2]) in self.declared_names
        return "ported" if counterpart or key in self.replayed or is_mentioned else "missing"

    def list_entries(self, file: int, body: Sequence[ast.stmt], owner: str = "") -> Iterator[ParityEntry]:
        module = self.source.module_name(file)
        for name in dict.fromkeys(owner + name for name in _list_constants(body)):
            yield ParityEntry(module, name, "constant", self.get_state(name, None))
        definitions = {node.name: node for node in body if isinstance(node, _DEFINITIONS) and _is_public(node.name)}
        for node in definitions.values():
            name, is_class = owner + node.name, isinstance(node, ast.ClassDef)
            counterpart = self.find_counterpart(file, name)
            kind: ParityKind = "class" if is_class else "method" if owner else "function"
            entry = ParityEntry(module, name, kind, self.get_state(name, counterpart))
            if is_class:
                yield entry
                yield from self.list_entries(file, node.body, f"{name}.") if entry.state == "ported" else ()
            elif counterpart and counterpart.header is not None and entry.state == "ported":
                yield from self.compare_functions(entry, cast("FunctionNode", node), counterpart, counterpart.header)
            else:
                yield entry

    def compare_functions(
        self, entry: ParityEntry, function: FunctionNode, counterpart: Scope, header: int
    ) -> Iterator[ParityEntry]:
        kinds = [statement.kind for statement in self.target.bodies[counterpart.id]]
        if _has_logic(function) and (kinds == ["throw"] or (not kinds and function.name != "__init__")):
            yield ParityEntry(entry.module, entry.name, entry.kind, "stub")
            return
        yield entry
        definition = self.parse_port(counterpart.file).descendant_for_byte_range(*self.target.statements[header].span)
        yield from compare_signatures(entry, function, definition) if definition else ()


def _list_resolutions(comparison: Comparison) -> Iterator[tuple[str, bool]]:
    """Yield the name of each call that was replayed, and whether the port has a counterpart for it."""
    call_states, calls = comparison.classifier.classify(comparison.replay), comparison.recording.calls
    for index in (*call_states.passed, *call_states.failures, *comparison.replay.supplied):
        failure = call_states.failures.get(index)
        yield get_binding_key(calls[index]), failure is None or failure.symptom != "missing"


def list_parity(source_map: SourceMap, comparisons: Sequence[Comparison]) -> tuple[ParityEntry, ...]:
    """Return nothing for a built-in translation, which has all of SOURCE, or for a program, which has no interface."""
    compared = [item for item in comparisons if item.call_states and not (item.exact or item.recording.is_program)]
    if not compared or source_map.target.unparsed:
        return ()
    resolutions = {resolution for comparison in compared for resolution in _list_resolutions(comparison)}
    replayed = {name for name, is_resolved in resolutions if is_resolved}
    table = _ParityTable(source_map, replayed, {name for name, _ in resolutions} - replayed)
    files = [
        (index, file)
        for index, file in enumerate(source_map.source.files)
        if index not in source_map.source.unparsed
        if len(source_map.source.files) == 1 or _is_public(file.path.stem)
    ]
    with warnings.catch_warnings(action="ignore"):  # Such as an invalid escape, which the tests have shown already.
        return tuple(entry for index, file in files for entry in table.list_entries(index, ast.parse(file.text).body))
