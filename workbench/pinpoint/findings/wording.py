"""A failed call in words, and values side by side."""

from workbench.execution.engine import Element, Rules
from workbench.execution.recording import Call, error_text
from workbench.execution.values import Language, Value, count_common_prefix, encode, kind_of, show, show_path, type_name
from workbench.pinpoint.locate.blame import Suspect
from workbench.pinpoint.report import Values
from workbench.pinpoint.verdict.judge import REORDERED, STACK_OVERFLOW, Failure
from workbench.syntax.outline import PRINTED, RESULT

_LABELS = {RESULT: "return value", PRINTED: "printed text"}
_LANGUAGES: tuple[Language, Language] = ("python", "javascript")
# A long string is shown from this many characters before it first differs.
_CONTEXT = 20


def label(name: str) -> str:
    return _LABELS.get(name, f"self{name}" if name.startswith(".") else name)


def side_by_side(name: str, pair: tuple[Value, Value], rules: Rules) -> Values:
    found = rules.first_difference(encode(pair[0]), encode(pair[1]))
    return _values(name, *pair, _element(name, pair[0], found) if found else None)


def _values(name: str, python: Value, javascript: Value, element: Values | None = None) -> Values:
    texts = show(python, "python"), show(javascript, "javascript")
    return Values(name, *texts, type_name(python, "python"), type_name(javascript, "javascript"), element)


def _element(name: str, whole: Value, found: Element) -> Values | None:
    name += show_path(found.path, whole)
    ours, theirs = found.python, found.javascript
    if isinstance(ours, str) and isinstance(theirs, str) and max(len(ours), len(theirs)) > 3 * _CONTEXT:
        same = count_common_prefix(ours, theirs)
        start, end = max(same - _CONTEXT, 0), same + 2 * _CONTEXT
        return _values(f"{name}[{start}:{end}]", ours[start:end], theirs[start:end])
    return _values(name, ours, theirs) if found.path or ours != whole else None


def headline(failure: Failure, suspect: Suspect) -> str:
    difference = suspect.difference
    if difference and difference.variable:
        name = difference.variable.python
        subject = f"the {_LABELS[name]}" if name in _LABELS else f"`{label(name)}`"
        if suspect.lacking:
            return f"the Python changes {subject} after this line, and the port does not"
        at_entry = difference.point.kind == "entry"
        return f"{subject} is given a different value here" if at_entry else f"{subject} differs after this line"
    if suspect.lacking:
        return "the Python has a statement after this line that the port lacks"
    if failure.remark == REORDERED:
        return "the port has the same keys in another order"
    if failure.symptom == "effects" and failure.element is not None:
        return f"the port leaves {failure.element.path[1]} otherwise than the Python"
    if failure.is_aliasing:
        return "the port uses one collection where the Python has separate ones"
    if suspect.kind == "exception" and failure.symptom == "threw":
        return error_text(failure.error)
    if suspect.kind == "exception":
        return f"the port {failure.actual[2]}" if failure.actual[0] == "opaque" else "the outcome differs from here on"
    if suspect.kind == "value":
        return "the outcome differs from here on"
    if suspect.statement.kind == "loop":
        endless = failure.symptom in ("timeout", "memory")
        return "this loop does not end" if endless else "this loop runs a different number of times"
    chooses = suspect.statement.kind in ("if", "switch")
    return "this condition goes the other way" if chooses else "the two programs part ways here"


def outcomes(failure: Failure, call: Call, rules: Rules) -> tuple[str, str, Values | None]:
    """What the Python did, what the port did, and where those first differ."""
    symptom = failure.symptom
    if symptom in ("arguments", "shared", "callbacks", "nested", "effects", "printed"):
        return _side_effects(failure, call, rules)
    results = failure.part(0, "result"), failure.part(1, "result")
    expected, actual = (ending(call, result, language) for result, language in zip(results, _LANGUAGES, strict=True))
    if failure.part(0, "raised"):
        expected = f"raises {error_text(failure.expected[3])}"
    if symptom == "threw":
        if field := failure.error.get("field"):
            return expected, f"throws {error_text(failure.error)}, whose `{field}` differs", None
        overflow = STACK_OVERFLOW in failure.error["message"]
        return expected, f"throws {error_text(failure.error)}" + (" (runaway recursion)" if overflow else ""), None
    if symptom == "result":
        if call["op"] == "next" and kind_of(results[1]) == "seq":
            results = results[0][2][1], results[1][2][1]
        return expected, actual, side_by_side("result", results, rules)
    return expected, actual if symptom == "raised" else failure.actual[2], None


def ending(call: Call, result: Value, language: Language) -> str:
    if call["op"] == "next" and kind_of(result) == "seq":
        return "ends" if result[2][0] else f"yields {show(result[2][1], language)}"
    verb = {"program": "exits with status", "get": "is"}.get(call["op"], "returns")
    return f"{verb} {show(result, language)}"


def _side_effects(failure: Failure, call: Call, rules: Rules) -> tuple[str, str, Values]:
    ours, theirs = failure.part(0, failure.symptom), failure.part(1, failure.symptom)
    name, verb = "printed text", "prints"
    if failure.symptom in ("nested", "effects") and failure.element is not None:
        name = "what a callback gets from SOURCE" if failure.symptom == "nested" else failure.element.path[1]
        ours, theirs, verb = failure.element.python, failure.element.javascript, f"leaves {name} as"
    elif failure.symptom != "printed" and failure.element is not None:
        position = failure.element.path[1]
        ours, theirs = (side[2][position] if position < len(side[2]) else None for side in (ours, theirs))
        if failure.symptom == "callbacks":
            ours, theirs = (seen and ["seq", "tuple", seen[2][1:]] for seen in (ours, theirs))
            expected, actual = (
                f"calls back with {show(seen, language)}" if seen else f"calls back only {position} times"
                for seen, language in zip((ours, theirs), _LANGUAGES, strict=True)
            )
            return expected, actual, side_by_side(f"callback {position + 1}", (ours, theirs), rules)
        name = "a collection of the tests'" if failure.symptom == "shared" else argument_names(call)[position]
        verb = f"leaves {name} as"
    texts = f"{verb} {show(ours, 'python')}", f"{verb} {show(theirs, 'javascript')}"
    return *texts, side_by_side(name, (ours, theirs), rules)


def argument_names(call: Call) -> list[str]:
    given = len(call["args"])
    names = call.get("parameters", [])[: min(given, call.get("star", given))]
    return [*names, *(f"argument {at + 1}" for at in range(len(names), given)), *call.get("keywords", {}), "self"]
