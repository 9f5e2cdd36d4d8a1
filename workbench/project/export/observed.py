"""The values that went into and came out of each function of the port."""

import ast
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from workbench.execution.manifest import Binding, get_binding_key
from workbench.execution.recording import Call, callee
from workbench.execution.values import IDENTITY, Value, descendants, kind_of, pairs
from workbench.pinpoint.findings.source_lines import called_scope
from workbench.project.export.proof import ExportProof
from workbench.syntax.words import plain_name

MAX_CALLS = 500  # Of one function.
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Seen:
    """Arguments are the Python's values, by the plain names of its parameters; the rest are the port's own."""

    calls: int = 0
    style: Binding = field(default_factory=Binding)
    arguments: dict[str, list[Value]] = field(default_factory=lambda: defaultdict(list))
    results: list[Value] = field(default_factory=list)
    items: list[Value] = field(default_factory=list)  # That its generators gave.


class Observed:
    """Functions go by the port's scopes, and variables and fields by the plain names of their owner and themselves."""

    def __init__(self, proof: ExportProof) -> None:
        self.pairs = pairs_ = proof.pairs
        self.functions: dict[int, Seen] = defaultdict(Seen)
        self.members: dict[tuple[str, str], list[Value]] = defaultdict(list)
        self.called: set[str] = set()
        self.is_exact = any(each.exact for each in proof.comparisons)
        self._definitions: dict[tuple[int, int], Function] = {}
        for number, file in enumerate(pairs_.source.files):
            with suppress(SyntaxError, RecursionError):
                functions = (node for node in ast.walk(ast.parse(file.text)) if isinstance(node, Function))
                self._definitions.update({(number, node.lineno): node for node in functions})
        for comparison, call, index in proof.agreeing():
            outcome = dict(pairs(json.loads(comparison.replay.outcomes[index])))
            if call["op"] != "program" and "internal" not in call and not outcome["raised"]:
                self._note(
                    call, outcome.get("result"), comparison.port.manifest.bindings.get(get_binding_key(call), Binding())
                )

    def _note(self, call: Call, result: Value, style: Binding) -> None:
        source = self.pairs.source
        if call["op"] == "call" and call["on"][1] == "module":
            self.called.add(plain_name(call["name"]))
        if call["op"] == "get":
            self.members[plain_name(callee(call).rpartition(".")[0]), plain_name(call["name"])].append(result)
        scope = called_scope(source, call)
        if scope and call["op"] == "new":
            scope = next((s for s in source.scopes if s.parent == scope.id and s.name == "__init__"), scope)
        seen = self.functions[self.pairs.scopes.get(scope.id, -1) if scope else -1]
        if (calls := seen.calls + 1) > MAX_CALLS:
            return
        seen.calls = calls
        for value in descendants(result):
            for name, held in pairs(value) if kind_of(value) == "obj" else ():
                if name != IDENTITY:
                    self.members[plain_name(value[1]), plain_name(name)].append(held)
        if call["op"] == "next":
            seen.items += [result[2][1]] if kind_of(result) == "seq" and not result[2][0] else []
        elif "maker" not in call:
            names, seen.style = call.get("parameters", []), style
            for at, value in enumerate(call["args"]):
                seen.arguments[plain_name(names[at]) if at < call.get("star", len(names)) else "*"].append(value)
            for name, value in call.get("keywords", {}).items():
                seen.arguments[plain_name(name)].append(value)
            seen.results.append(result)

    def definition(self, scope: int) -> Function | None:
        """The Python of one of the port's functions."""
        source = self.pairs.source
        headers = (source.scopes[left].header for left, right in self.pairs.scopes.items() if right == scope)
        statement = next((source.statements[header] for header in headers if header is not None), None)
        lines = statement.lines if statement else ()
        return next(
            (
                self._definitions[key]
                for line in lines
                if statement and (key := (statement.file, line)) in self._definitions
            ),
            None,
        )
