"""The checks that the catalogue of causes names. Each asks whether the recorded values really show that gap."""

import ast
import math
import operator
import re
from collections.abc import Iterator
from typing import Any

from workbench.execution.engine import Grade
from workbench.execution.values import descendants, encode, kind_of, pairs
from workbench.pinpoint.causes.evidence import UNKNOWN, Evidence, is_number
from workbench.pinpoint.causes.origins import has_aliased_rows, has_composite_keys
from workbench.pinpoint.locate.blame import is_void
from workbench.pinpoint.verdict.judge import ONE_AND_THE_SAME

# These gaps can also make the port throw, on reading from `undefined`.
MAY_THROW = frozenset({"negative_index", "missing_entry", "absent_default", "chained_comparison"})
_EXACT = 2**53
_COLLECTIONS = (list, tuple, dict, set)
_SIGNS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq}


def _numbers(evidence: Evidence) -> bool:
    return all(is_number(side) and math.isfinite(min(abs(side), 1e308)) and side == side for side in evidence.first)


def _texts(evidence: Evidence) -> Iterator[str]:
    return (part for ours, _ in evidence.inputs.values() for part in descendants(ours) if isinstance(part, str))


def _as_text(value: Any) -> str:
    """What JavaScript's `String` makes of it."""
    if isinstance(value, list | tuple):
        return ",".join(map(_as_text, value))
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _reordered(evidence: Evidence) -> bool:
    ours, theirs = evidence.whole
    lists = isinstance(ours, list | tuple) and isinstance(theirs, list)
    return lists and sorted(map(_as_text, ours)) == sorted(map(_as_text, theirs))


# ---- Numbers.


def fraction_kept(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    if type(ours) is int and type(theirs) is float and math.isfinite(theirs) and not theirs.is_integer():
        return True
    inexact = any(
        is_number(left) and is_number(right) and right and left % right
        for left, right, _ in evidence.operations(ast.FloorDiv)
    )
    return inexact and not re.search(r"floor|trunc|parseInt|\|\s*0|>>|~~|\dn\b", evidence.javascript)


def negative_quotient(evidence: Evidence) -> bool:
    return any(
        is_number(result) and result < 0 and left % right for left, right, result in evidence.operations(ast.FloorDiv)
    )


def floored_below_zero(evidence: Evidence) -> bool:
    if any(is_number(given[0]) and given[0] < 0 and given[0] % 1 for _, given in evidence.calls("int") if given):
        return True
    return _numbers(evidence) and evidence.first[1] < 0 and evidence.first[0] == evidence.first[1] + 1


def negative_remainder(evidence: Evidence) -> bool:
    known = [(left, right, result) for left, right, result in evidence.operations(ast.Mod) if is_number(result)]
    if any((left < 0) != (right < 0) and result for left, right, result in known):
        return True
    moduli = [right for _, right, _ in evidence.operations(ast.Mod) if is_number(right)]
    ours, theirs = evidence.first
    return (
        _numbers(evidence)
        and theirs < 0 <= ours < _EXACT
        and any(math.isclose(ours - theirs, right) for right in moduli)
    )


def past_32_bits(evidence: Evidence) -> bool:
    bitwise = evidence.operations(ast.LShift, ast.RShift, ast.BitAnd, ast.BitOr, ast.BitXor)
    if any(type(part) is int and not -(2**31) <= part < 2**31 for parts in bitwise for part in parts):
        return True
    return (
        _numbers(evidence) and type(evidence.first[0]) is int and (evidence.first[0] - evidence.first[1]) % 2**32 == 0
    )


def past_53_bits(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    if type(ours) is int and abs(ours) > _EXACT and type(theirs) is int:
        return abs(ours - theirs) * 10**9 <= abs(ours)
    results = (result for _, _, result in evidence.operations(ast.Add, ast.Sub, ast.Mult, ast.Pow))
    return any(
        type(result) is int and _EXACT < abs(result) < 2**1023 and int(float(result)) != result for result in results
    )


def rounded_tie(evidence: Evidence) -> bool:
    for _, given in evidence.calls("round"):
        if given and type(given[0]) is float and all(type(digits) is int and abs(digits) < 20 for digits in given[1:]):
            scaled = given[0] * 10 ** sum(given[1:])
            if scaled % 1 == 0.5 and round(*given[:2]) * 10 ** sum(given[1:]) < scaled:
                return True
    return False


def digits_dropped(evidence: Evidence) -> bool:
    return _numbers(evidence) and type(evidence.first[0]) is float and float(evidence.first[1]).is_integer()


def divided_by_zero(evidence: Evidence) -> bool:
    return any(
        right == 0 and type(right) is not bool for _, right, _ in evidence.operations(ast.Div, ast.FloorDiv, ast.Mod)
    )


def bad_number_text(evidence: Evidence) -> bool:
    given = (arguments[0] for _, arguments in evidence.calls("int", "float") if len(arguments) == 1)
    return any(isinstance(text, str) and not re.fullmatch(r"\s*[-+]?[\d_]+\s*", text) for text in given) and (
        evidence.kind == "path" or "ValueError" in evidence.raised
    )


def whole_float_in_text(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    return isinstance(ours, str) and isinstance(theirs, str) and re.sub(r"(?<=\d)\.0(?!\d)", "", ours) == theirs


def concatenated(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    return (is_number(ours) or isinstance(ours, list | tuple)) and isinstance(theirs, str) and "[object " not in theirs


# ---- Order.


def sorted_as_text(evidence: Evidence) -> bool:
    theirs = evidence.whole[1]
    if not _reordered(evidence) or all(isinstance(item, str) for item in theirs):
        return False
    texts = [_as_text(item) for item in theirs]
    try:
        return sorted(texts) in (texts, texts[::-1]) and sorted(theirs, key=_as_text) != sorted(theirs)
    except TypeError:
        return False


def sorted_by_locale(evidence: Evidence) -> bool:
    lists = [evidence.whole[0]] if evidence.values else evidence.variables.values()
    for items in (
        items for items in lists if isinstance(items, list | dict) and all(isinstance(item, str) for item in items)
    ):
        if (
            sorted(items) != sorted(items, key=str.casefold)
            or not "".join(items).isalnum()
            or not "".join(items).isascii()
        ):
            return evidence.values is None or _reordered(evidence) or isinstance(evidence.whole[0], str)
    return False


def argument_reordered(evidence: Evidence) -> bool:
    unchanged = any(
        evidence.values and encode(ours) == encode(evidence.values[0]) for ours, _ in evidence.inputs.values()
    )
    return unchanged and _reordered(evidence)


def keys_reordered(evidence: Evidence) -> bool:
    for ours, theirs in evidence.inputs.values():
        if kind_of(ours) == kind_of(theirs) == "map" and theirs[1] == "Object":
            keys = [[str(key) for key, _ in pairs(side)] for side in (ours, theirs)]
            if keys[0] != keys[1] and sorted(keys[0]) == sorted(keys[1]) and any(key.isdigit() for key in keys[0]):
                return True
    return False


def keys_as_text(evidence: Evidence) -> bool:
    return is_number(evidence.first[0]) and evidence.first[1] == _as_text(evidence.first[0])


def indexes_for_items(evidence: Evidence) -> bool:
    theirs = evidence.first[1]
    return (
        isinstance(theirs, str)
        and theirs.isdigit()
        and any(isinstance(evidence.value(loop.iter), list | str | tuple) for loop in evidence.nodes(ast.For))
    )


# ---- Collections.


def empty_condition(evidence: Evidence) -> bool:
    tested = [node.test for kind in (ast.If, ast.While, ast.IfExp) for node in evidence.nodes(kind)]  # type: ignore[attr-defined]
    tested += [item for node in evidence.nodes(ast.BoolOp) for item in node.values]
    tested += [node.operand for node in evidence.nodes(ast.UnaryOp) if isinstance(node.op, ast.Not)]
    empty = [node for node in tested if isinstance(found := evidence.value(node), _COLLECTIONS) and not found]
    names = (
        ast.unparse(node).rpartition(".")[2].replace("_", "_?")
        for node in empty
        if isinstance(node, ast.Name | ast.Attribute)
    )
    return any(re.search(rf"(?<!keys\()\b{name}\b(?![.\[]|\?\.)", evidence.javascript, re.IGNORECASE) for name in names)


def _comparisons(evidence: Evidence, *kinds: type[ast.cmpop]) -> Iterator[tuple[Any, Any]]:
    for node in evidence.nodes(ast.Compare):
        for left, sign, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
            if isinstance(sign, kinds):
                yield evidence.value(left), evidence.value(right)


def membership_in_sequence(evidence: Evidence) -> bool:
    in_map = any(kind_of(theirs) == "map" and theirs[1] == "Map" for _, theirs in evidence.inputs.values())
    return in_map or any(
        isinstance(right, list | tuple | str | set) for _, right in _comparisons(evidence, ast.In, ast.NotIn)
    )


def inherited_key(evidence: Evidence) -> bool:
    keys = [left for left, _ in _comparisons(evidence, ast.In, ast.NotIn)] + [
        given[0] for _, given in evidence.calls("get") if given
    ]
    keys += [evidence.value(node.slice) for node in evidence.nodes(ast.Subscript)]
    return any(key in ("constructor", "toString", "valueOf", "hasOwnProperty", "__proto__") for key in keys)


def collections_equal(evidence: Evidence) -> bool:
    return any(
        isinstance(left, _COLLECTIONS) and left == right for left, right in _comparisons(evidence, ast.Eq, ast.NotEq)
    )


def sequences_ordered(evidence: Evidence) -> bool:
    ordered = _comparisons(evidence, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
    return any(isinstance(left, list | tuple) and isinstance(right, list | tuple) for left, right in ordered)


def chained_comparison(evidence: Evidence) -> bool:
    """Whether grouping from the left, as JavaScript does, changes the answer of a chain."""
    for node in (node for node in evidence.nodes(ast.Compare) if len(node.ops) == 2):
        first, second = (_SIGNS.get(type(sign)) for sign in node.ops)
        low, middle, high = map(evidence.value, (node.left, *node.comparators))
        if first and second and all(map(is_number, (low, middle, high))):
            if (first(low, middle) and second(middle, high)) != second(first(low, middle), high):
                return True
        elif evidence.kind == "path" or type(evidence.first[0]) is bool:
            return True
    return False


def composite_keys(evidence: Evidence) -> bool:
    held = [theirs for _, theirs in evidence.inputs.values()] + list(evidence.values[1:] if evidence.values else ())
    return any(map(has_composite_keys, held)) or any(
        isinstance(left, list | tuple) and isinstance(right, list) and left in right
        for left, right in _comparisons(evidence, ast.In, ast.NotIn)
    )


def rows_shared(evidence: Evidence) -> bool:
    if evidence.values is None and evidence.element is not None and ".fill(" in evidence.javascript:
        return isinstance(found := evidence.element.javascript, list) and found[2] == ONE_AND_THE_SAME
    return (
        evidence.values is not None
        and has_aliased_rows(evidence.values[1])
        and not has_aliased_rows(evidence.values[0])
    )


def negative_index(evidence: Evidence) -> bool:
    indexes = ((evidence.value(node.value), evidence.value(node.slice)) for node in evidence.nodes(ast.Subscript))
    negative = any(type(index) is int and index < 0 and not isinstance(owner, dict) for owner, index in indexes)
    return negative and (evidence.element is None or is_void(evidence.element.javascript))


def _absent(evidence: Evidence, *types: str) -> bool:
    for node in evidence.nodes(ast.Subscript):
        owner, key = evidence.value(node.value), evidence.value(node.slice)
        name = ast.unparse(node.value).removeprefix("self")
        if name in evidence.inputs and key is not UNKNOWN and isinstance(owner, dict | list | tuple | str):
            kind = evidence.inputs[name][0][1] if not isinstance(owner, str) else "str"
            if kind in types and evidence.value(node) is UNKNOWN and (isinstance(owner, dict) or type(key) is int):
                return not isinstance(owner, dict) or all(key != other for other in owner)
    return False


def missing_entry(evidence: Evidence) -> bool:
    raises = evidence.kind == "path" or evidence.raised.startswith(("KeyError", "IndexError"))
    return raises and _absent(evidence, "dict", "list", "tuple", "str", "OrderedDict")


def absent_default(evidence: Evidence) -> bool:
    return _absent(evidence, "defaultdict", "Counter") and (
        evidence.element is None or is_void(evidence.element.javascript)
    )


def holes(evidence: Evidence) -> bool:
    return (
        evidence.element is not None
        and evidence.element.grade == Grade.UNFILLED
        and evidence.element.javascript[1] == "hole"
    )


def number_for_list(evidence: Evidence) -> bool:
    return isinstance(evidence.first[0], list | str) and is_number(evidence.first[1])


def last_of_tuple(evidence: Evidence) -> bool:
    ours, theirs = evidence.whole
    if isinstance(ours, tuple) and ours and not isinstance(theirs, list):
        return bool(ours[-1] == theirs)
    return (
        bool(re.search(r"(^|[{;])\s*(let |var )?\w+(, *\w+)+ *=[^=].*,", evidence.javascript, re.MULTILINE))
        and evidence.kind == "value"
    )


def popped_elsewhere(evidence: Evidence) -> bool:
    return any(
        isinstance(items, list) and given and type(given[0]) is int and given[0] not in (-1, len(items) - 1)
        for items, given in evidence.calls("pop")
    )


# ---- Text.


def astral_text(evidence: Evidence) -> bool:
    return any(character > "\uffff" for text in _texts(evidence) for character in text)


def non_ascii_letters(evidence: Evidence) -> bool:
    return any(character.isalnum() and not character.isascii() for text in _texts(evidence) for character in text)


def split_on_whitespace(evidence: Evidence) -> bool:
    spaced = re.compile(r"\s" if re.search(r"split\(\)", evidence.javascript) else r"^$|^\s|\s$|\s\s|[^\S ]")
    return any(isinstance(text, str) and not given and spaced.search(text) for text, given in evidence.calls("split"))


def split_limited(evidence: Evidence) -> bool:
    limited = ((text, given) for text, given in evidence.calls("split") if isinstance(text, str) and len(given) == 2)
    return any(
        isinstance(mark, str) and mark and type(most) is int and text.count(mark) >= most
        for text, (mark, most) in limited
    )


def stripped_otherwise(evidence: Evidence) -> bool:
    for name in ("strip", "lstrip", "rstrip"):
        for text, given in evidence.calls(name):
            if (
                isinstance(text, str)
                and all(isinstance(item, str) for item in given)
                and getattr(text, name)(*given[:1]) != text.strip()
            ):
                return True
    return False


def several_matches(evidence: Evidence) -> bool:
    for text, given in evidence.calls("replace"):
        if isinstance(text, str) and len(given) == 2 and isinstance(given[0], str) and text.count(given[0]) > 1:
            return True
    return False


def dollar_in_replacement(evidence: Evidence) -> bool:
    return any(
        isinstance(given[1], str) and re.search(r"\$[$&`'\d]", given[1])
        for _, given in evidence.calls("replace")
        if len(given) > 1
    )


def matched_elsewhere(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    return evidence.kind == "path" or (ours in (None, False) and theirs not in (None, False))


def python_constants_in_text(evidence: Evidence) -> bool:
    ours, theirs = evidence.first
    spelled = {"True": "true", "False": "false", "None": "null"}
    return isinstance(ours, str) and re.sub("True|False|None", lambda found: spelled[found[0]], ours) == str(
        theirs
    ).replace("undefined", "null")


# ---- Calls.


def default_kept(evidence: Evidence) -> bool:
    defaults = (
        item
        for function in evidence.nodes(ast.FunctionDef)
        for item in (*function.args.defaults, *function.args.kw_defaults)
    )
    mutable = any(isinstance(item, ast.List | ast.Dict | ast.Set | ast.Call) for item in defaults)
    return mutable and bool(evidence.parameter) and isinstance(evidence.whole[0], _COLLECTIONS)


def keyword_misplaced(evidence: Evidence) -> bool:
    given = [evidence.value(word.value) for call in evidence.nodes(ast.Call) for word in call.keywords]
    named = any(word.arg == evidence.parameter for call in evidence.nodes(ast.Call) for word in call.keywords)
    return bool(evidence.parameter) and (named or evidence.whole[1] in given)


def counter_strays(evidence: Evidence) -> bool:
    return _numbers(evidence) and abs(evidence.first[0] - evidence.first[1]) == 1
