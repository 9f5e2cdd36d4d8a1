"""What a model is told about a function beside its code: its types, its recorded calls and what the check found."""

import ast
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from workbench.execution.recording import Call, Recording, call_text, callee
from workbench.execution.values import Value, descendants, kind_of, pairs, show, type_name
from workbench.pinpoint.report import Finding
from workbench.syntax.files import SourceFile
from workbench.translate.model.asking import prompt_texts
from workbench.translate.model.segments import Function

MOST_CALLS_READ, MOST_CALLS_SHOWN = 200, 3
MOST_CALL_LENGTH = 140  # Characters. A longer call teaches little for its tokens.
MOST_PROBLEM = 200
MOST_DEPTH = 3


@dataclass(frozen=True)
class PromptEvidence:
    types: str = ""  # Such as `words: list[str], size: int -> int`.
    calls: Sequence[str] = ()
    has_big_integers: bool = False  # In its results.

    def text(self, *, with_calls: bool = True) -> str:
        texts = prompt_texts("segment")
        lines = [texts["types"] + self.types] if self.types else []
        if with_calls and self.calls:
            lines += [texts["calls"], *self.calls]
        return "\n".join(lines)


def evidence_of(file: SourceFile, name: str, recordings: Iterable[Recording]) -> PromptEvidence:
    """`name` is such as `Stack.push`. The tests' values speak for a parameter before its annotation does."""
    node = definition_of(file, name)
    if node is None:
        return PromptEvidence()
    seen = [
        (call, dict(pairs(json.loads(outcome))))
        for call, outcome in _calls_of(file, name.removesuffix(".__init__"), recordings)[:MOST_CALLS_READ]
    ]
    results = [parts["result"] for call, parts in seen if "result" in parts and call["op"] != "new"]
    texts = (_ending(call, parts) for call, parts in seen)
    short = [text for text in dict.fromkeys(texts) if len(text) <= MOST_CALL_LENGTH]
    return PromptEvidence(
        _signature(node, "." in name, [call for call, _ in seen], results),
        short[:: max(len(short) // MOST_CALLS_SHOWN, 1)][:MOST_CALLS_SHOWN],
        any(isinstance(part, list) and part[0] == "int" for result in results for part in descendants(result)),
    )


@lru_cache(maxsize=4)
def _tree(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError, RecursionError:  # It is meant for a newer Python.
        return ast.Module([], [])


def definition_of(file: SourceFile, name: str) -> Function | None:
    node: ast.AST | None = _tree(file.text)
    for part in name.split("."):
        inner = getattr(node, "body", ())
        node = next((item for item in inner if isinstance(item, Function | ast.ClassDef) and item.name == part), None)
    return node if isinstance(node, Function) else None


def _calls_of(file: SourceFile, name: str, recordings: Iterable[Recording]) -> list[tuple[Call, bytes]]:
    stem = file.path.parent.name if file.path.stem == "__init__" else file.path.stem

    def is_here(call: Call) -> bool:
        on = call.get("on")
        is_of_a_module = isinstance(on, list) and on[:2] == ["ref", "module"]
        return not is_of_a_module or (call.get("home") or call["on"][2]).rpartition(".")[2] == stem

    return [
        (call, outcome)
        for recording in recordings
        for call, outcome in zip(recording.calls, recording.outcomes, strict=True)
        if call["op"] in ("call", "new") and "skip" not in call and callee(call) == name and is_here(call)
    ]


def _ending(call: Call, parts: dict[str, Value]) -> str:
    if parts["raised"]:
        return f"{call_text(call)} raises an error"
    return f"{call_text(call)} returns {show(parts.get('result'), 'python')}"


def _signature(node: Function, is_method: bool, calls: Sequence[Call], results: Sequence[Value]) -> str:
    positional = [*node.args.posonlyargs, *node.args.args]
    if is_method and "staticmethod" not in map(ast.unparse, node.decorator_list):
        positional = positional[1:]
    listed = []
    for at, parameter in enumerate([*positional, *node.args.kwonlyargs]):
        values = [call["args"][at] for call in calls if at < min(len(call["args"]), len(positional))]
        values += [call["keywords"][parameter.arg] for call in calls if parameter.arg in call.get("keywords", {})]
        if kind := _type_of(values) or _declared(parameter.annotation):
            listed.append(f"{parameter.arg}: {kind}")
    result = _type_of(results) or _declared(node.returns)
    return f"{', '.join(listed)} -> {result}".strip() if result else ", ".join(listed)


def _declared(annotation: ast.expr | None) -> str:
    return ast.unparse(annotation) if annotation else ""


def _type_of(values: Sequence[Value], depth: int = 0) -> str:
    groups: dict[str, list[Value]] = {}
    for value in values:
        groups.setdefault("None" if value is None else type_name(value, "python"), []).append(value)
    names = []
    for name, members in groups.items():
        inner = ""
        collections = [each for each in members if kind_of(each) in ("seq", "set", "map")]
        if depth < MOST_DEPTH and collections:
            step = 2 if kind_of(collections[0]) == "map" else 1
            columns = ([item for each in collections for item in each[2][at::step]] for at in range(step))
            inner = ", ".join(filter(None, (_type_of(column, depth + 1) for column in columns)))
        names.append(f"{name}[{inner}]" if inner else name)
    return " | ".join(names)


def problem_of(finding: Finding) -> str:
    """In a line, for a prompt."""
    if finding.variables:
        value = finding.variables[0]
        sentences = [f"{value.name} must be {value.python}, not {value.javascript}."]
    else:
        sentences = [finding.message.rstrip(".") + "."]
        if finding.call and finding.expected:
            sentences.append(f"{finding.call} {finding.expected} in Python.")
    return " ".join(" ".join(sentences).split())[:MOST_PROBLEM]
