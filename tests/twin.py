"""The trace engine in plain Python: the same rules as native/, written for reading."""

import json
import math
import sys

SAME, ALIKE, RESPELLED, UNFILLED, DIFFERENT = range(5)
END, PAIRED, PARTED = range(3)
COLLECTIONS = ("seq", "set", "map", "obj")
JOINING_MARKS = ',[]() "\\|:_#'


def kind(value):
    if isinstance(value, list):
        return "hole" if value[:2] == ["none", "hole"] else value[0]
    return {type(None): "none", bool: "bool", int: "int", float: "float", str: "string"}[type(value)]


def is_number(value):
    return kind(value) in ("int", "float")


def is_nothing(value):
    return kind(value) in ("none", "hole")


def type_of(value):
    return value[1] if isinstance(value, list) else None


def payload(value):
    """A scalar's text, without quotes and without the `.0` of a whole float."""
    plain = value[2] if isinstance(value, list) else value
    if kind(value) == "float" and float(plain) == 0:
        return "0"
    text = json.dumps(plain, ensure_ascii=False)
    if isinstance(plain, str):
        return text[1:-1]
    return text.removesuffix(".0") if isinstance(plain, float) else text


def number(value):
    return float(value[2] if isinstance(value, list) else value)


def spelling(value):
    if kind(value) in COLLECTIONS:
        return "".join(map(spelling, value[2])) if kind(value) == "seq" else ""
    return "".join(character for character in payload(value) if character not in JOINING_MARKS)


def is_blank(value):
    if kind(value) in COLLECTIONS:
        return all(map(is_blank, value[2])) if kind(value) == "seq" else not value[2]
    if is_number(value) or kind(value) == "bool":
        return number(value) in (0, -1, math.inf, -math.inf)
    return is_nothing(value) or kind(value) == "cut" or value == ""


def stands_for_infinity(value):
    return abs(value) in (2**53 - 1, 2**63) or abs(value) >= sys.float_info.max


class Twin:
    def __init__(self, relative, absolute, forgiving):
        self.relative, self.absolute, self.forgiving = relative, absolute, forgiving

    def graded(self, grade):
        return grade if self.forgiving or grade == SAME else DIFFERENT

    def compare(self, left, right, depth=0):
        kinds = kind(left), kind(right)
        if is_nothing(left) and is_nothing(right):
            return SAME
        if is_number(left) and is_number(right):
            return self.graded(self.numbers(left, right))
        if kinds[0] == kinds[1]:
            return self.of_one_kind(left, right, depth)
        if not self.forgiving:
            return DIFFERENT
        if kinds[0] in COLLECTIONS and kinds[1] in COLLECTIONS:
            if "obj" in kinds:
                return self.unordered(left, right, "name", depth) if "map" in kinds else ALIKE
            if "set" in kinds:
                return max(self.unordered(left, right, "member", depth), RESPELLED)
            return self.unordered(left, right, "key", depth)
        return self.unlike(left, right, depth)

    def of_one_kind(self, left, right, depth):
        if kind(left) == "seq":
            return self.sequences(left[2], right[2], depth)
        if kind(left) in COLLECTIONS:
            return self.unordered(left, right, {"set": "member", "map": "key", "obj": "name"}[kind(left)], depth)
        if kind(left) == "opaque":
            return SAME if left == right else self.graded(ALIKE)
        return SAME if payload(left) == payload(right) else DIFFERENT

    def numbers(self, left, right):
        first, second = number(left), number(right)
        same = first == second
        if kind(left) == "float":
            if math.isfinite(first):
                same = abs(first - second) <= max(self.absolute, self.relative * abs(first))
            if first == second == 0:
                same = math.copysign(1, first) == math.copysign(1, second) or self.absolute > 0
            same = same or (math.isnan(first) and math.isnan(second))
            if same and type_of(right) == "BigInt":
                return ALIKE
        elif abs(first) >= 2**53:
            same = kind(right) == "int" and payload(left) == payload(right)
        if same:
            return SAME
        infinite = stands_for_infinity(first) and stands_for_infinity(second) and (first < 0) == (second < 0)
        return ALIKE if infinite else DIFFERENT

    def unlike(self, left, right, depth):
        kinds = {kind(left), kind(right)}
        if "cut" in kinds:
            return ALIKE
        if kind(right) == "hole":
            return UNFILLED
        if is_nothing(left) or is_nothing(right):
            return UNFILLED if depth and is_blank(left) and is_blank(right) else DIFFERENT
        if kinds & {"opaque", "cycle"}:
            return ALIKE
        if "bool" in kinds and kinds & {"int", "float"}:
            return ALIKE if number(left) == number(right) else DIFFERENT
        if "string" in kinds and not kinds & {"set", "map", "obj"}:
            return RESPELLED if spelling(left) == spelling(right) else DIFFERENT
        return DIFFERENT

    def missing(self, value):
        return self.graded(UNFILLED if is_blank(value) else DIFFERENT)

    def sequences(self, left, right, depth):
        grade = SAME
        for ours, theirs in zip(left, right, strict=False):
            if (kind(ours) == "cut") != (kind(theirs) == "cut") and self.forgiving:
                return grade
            grade = max(grade, self.compare(ours, theirs, depth + 1))
        return max([grade, *map(self.missing, left[len(right) :] + right[len(left) :])])

    def unordered(self, left, right, how, depth):
        ours, theirs = entries(left, how), entries(right, how)
        partners, grades = {}, [SAME]
        for spelled_alike in (True, False):
            for i, (key, text, value) in enumerate(ours):
                for j, (other_key, other_text, other_value) in enumerate(theirs):
                    if i in partners or j in partners.values() or (spelled_alike and text != other_text):
                        continue
                    if how == "name" or key is INDEX or other_key is INDEX:
                        grade = SAME if text == other_text else DIFFERENT
                    elif type_of(right) == "Object" and is_key_text(key, other_key):
                        grade = SAME
                    else:
                        grade = self.compare(key, other_key, depth)
                    if grade < UNFILLED:
                        partners[i] = j
                        grades += [grade, SAME if how == "member" else self.compare(value, other_value, depth + 1)]
        alone = [entry for i, entry in enumerate(ours) if i not in partners]
        alone += [entry for j, entry in enumerate(theirs) if j not in partners.values()]
        if how != "name":
            grades += [DIFFERENT if how == "member" else self.missing(value) for _, _, value in alone]
        return max(grades)

    def stops(self, left_lines, right_lines):
        """Where `wb_comparison_next` stops: the status, the line, and the grade of each slot."""
        line = -1
        left_lines, right_lines = iter(left_lines), iter(right_lines)
        while True:
            line += 1
            ours, theirs = (json.loads(next(lines, "[-1]")) for lines in (left_lines, right_lines))
            if ours[0] != theirs[0] or ours[0] < 0:
                yield PARTED if ours[0] != theirs[0] else END, line, {}
                return
            others = dict(zip(theirs[6::2], theirs[7::2], strict=True))
            held = zip(ours[6::2], ours[7::2], strict=True)
            grades = {slot: self.compare(value, others[slot]) for slot, value in held if slot in others}
            if ours[1] == 0 or max(grades.values(), default=SAME) > ALIKE:
                yield PAIRED, line, grades


INDEX = object()


def is_key_text(key, other):
    return kind(key) in ("none", "hole", "bool", "int", "float") and payload(key) == payload(other)


def entries(value, how):
    """Each member's key, the key's spelling, and its value."""
    members = value[2]
    if kind(value) in ("map", "obj"):
        found = list(zip(members[::2], members[1::2], strict=True))
    elif kind(value) == "seq" and how == "key":
        return [(INDEX, str(index), member) for index, member in enumerate(members)]
    else:
        found = [(member, None) for member in members]
    if how == "name":
        plain = {ord("_"): None, ord("#"): None, **{code: code + 32 for code in range(65, 91)}}
        return [(key, payload(key).translate(plain), item) for key, item in found]
    return [(key, spelling(key), item) for key, item in found]
