"""A constant pattern becomes a regex literal where JavaScript's engine is sure to match as Python's does."""

import re
import warnings
from importlib import import_module
from typing import Any

from workbench.translate.compiler.loading.modules import LibraryMember
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import Builtin, Call, Const, Expression, LibraryRef, Member, Node, Op

# The position of `flags`, for each function of `re` that takes a pattern first.
_FLAGS_AT = {"compile": 1, "search": 2, "match": 2, "fullmatch": 2, "findall": 2, "finditer": 2, "split": 3, "sub": 4}
_FIND_ONCE = ("search", "match", "fullmatch")
_GIVE_TEXT = ("findall", "split", "sub")
_UNICODE = {"DIGIT": r"\p{Nd}", "WORD": r"\p{L}\p{N}_", "SPACE": r"\p{space}\x1c-\x1f"}
_ASCII = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\t-\r "}
_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f", "\v": r"\v"}


class _InexactError(Exception):
    pass


def _require(holds: object) -> None:
    if not holds:
        raise _InexactError


def _character(code: int, special: str) -> str:
    _require(not 0xD800 <= code <= 0xDFFF)
    text = chr(code)
    if text in special or text == "\\":
        return f"\\{text}"
    return _ESCAPES.get(text) or (text if " " <= text <= "~" else f"\\u{{{code:x}}}")


def _groups_in(part: Any) -> set[int]:
    if isinstance(part, tuple) and part and str(part[0]) == "SUBPATTERN" and part[1][0]:
        return {part[1][0], *_groups_in(part[1][3])}
    is_nested = isinstance(part, tuple | list) or hasattr(part, "getwidth")
    return {group for each in part for group in _groups_in(each)} if is_nested else set()


class _Writer:
    """As `native.mjs` does while a port runs. `captured` holds the groups that every way to a point has set."""

    def __init__(self, flags: int, names: dict[str, int]) -> None:
        _require(not flags & re.IGNORECASE and all(name.isascii() for name in names))
        self.flags, self.names = flags, {index: name for name, index in names.items()}

    def sequence(self, parts: Any, captured: set[int], *, is_whole: bool = True) -> str:
        texts = [self.part(str(kind), detail, captured) for kind, detail in parts]
        is_bare = is_whole and len(parts) == 1 and str(parts[0][0]) == "BRANCH"
        return texts[0][3:-1] if is_bare else "".join(texts)

    def part(self, kind: str, detail: Any, captured: set[int]) -> str:
        match kind:
            case "LITERAL":
                return _character(detail, "^$.*+?()[]{}|/")
            case "NOT_LITERAL":
                return f"[^{_character(detail, ']')}]"
            case "ANY":
                return r"[\s\S]" if self.flags & re.DOTALL else r"[^\n]"
            case "IN":
                return self.choice(detail)
            case "AT":
                return self.anchor(str(detail))
            case "BRANCH":
                return f"(?:{'|'.join(self.sequence(each, set(captured), is_whole=False) for each in detail[1])})"
            case "SUBPATTERN":
                index, added, removed, body = detail
                _require(not added and not removed)
                opening = "(?:" if not index else f"(?<{self.names[index]}>" if index in self.names else "("
                text = f"{opening}{self.sequence(body, captured)})"
                captured.add(index)
                return text
            case "ASSERT" | "ASSERT_NOT":
                _require(not _groups_in(detail[1]))
                marks = ("<" if detail[0] < 0 else "") + ("=" if kind == "ASSERT" else "!")
                return f"(?{marks}{self.sequence(detail[1], captured)})"
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self.repeat(*detail, captured) + ("?" if kind == "MIN_REPEAT" else "")  # type: ignore[call-arg]
        raise _InexactError

    def choice(self, members: Any) -> str:
        is_negated, texts = str(members[0][0]) == "NEGATE", list[str]()
        members = members[is_negated:]
        for kind, detail in members:
            if str(kind) == "CATEGORY":
                if "_NOT_" in str(detail):
                    _require(len(members) == 1)
                    is_negated = not is_negated
                texts.append((_ASCII if self.flags & re.ASCII else _UNICODE)[str(detail).rpartition("_")[2]])
            elif str(kind) != "LITERAL" or detail != ord("-"):
                ends = detail if str(kind) == "RANGE" else [detail]
                texts.append("-".join(r"\x2d" if each == ord("-") else _character(each, "]") for each in ends))
        texts += ["-"] if any(str(kind) == "LITERAL" and detail == ord("-") for kind, detail in members) else []
        text = re.sub(r"^\^", r"\^", "".join(texts)) if not is_negated else "".join(texts)
        return text if not is_negated and text in (r"\d", r"\w", r"\p{Nd}") else f"[{'^' if is_negated else ''}{text}]"

    def anchor(self, name: str) -> str:
        by_line = self.flags & re.MULTILINE
        known = {
            "AT_BEGINNING_STRING": "^",
            "AT_END_STRING": "$",
            "AT_BOUNDARY": r"\b" if self.flags & re.ASCII else "",
        }
        known |= {"AT_BEGINNING": r"(?<=^|\n)" if by_line else "^", "AT_END": r"(?=\n|$)" if by_line else r"(?=\n?$)"}
        _require(known.get(name))
        return known[name]

    def repeat(self, least: int, most: Any, body: Any, outer: set[int]) -> str:
        captured = outer if least else set(outer)
        text = self.sequence(body, captured, is_whole=False)
        # JavaScript refuses a round that matches nothing, and clears the captures on every round.
        _require(body.getwidth()[0] > 0 and (most == 1 or _groups_in(body) <= captured))
        text = f"(?:{text})" if len(body) > 1 or str(body[0][0]).endswith("REPEAT") else text
        last = "" if str(most) == "MAXREPEAT" else most
        counts = f"{{{least}}}" if least == last else f"{{{least},{last}}}"
        return text + {"{0,}": "*", "{1,}": "+", "{0,1}": "?"}.get(counts, counts)


def regex_literal(pattern: str, flags: int, *, may_be_empty: bool) -> str | None:
    """After an empty match Python tries a longer one in the same place, which JavaScript cannot."""
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern, flags)
            parsed = import_module("re._parser").parse(pattern, flags)
        _require(len(parsed) and (may_be_empty or parsed.getwidth()[0] > 0))
        return f"/{_Writer(parsed.state.flags, parsed.state.groupdict).sequence(parsed, set())}/u"
    except _InexactError, re.error, Warning, ValueError, OverflowError, RecursionError:
        return None


def _member_of_re(node: Expression) -> LibraryMember | None:
    return (
        node.member
        if isinstance(node, LibraryRef) and node.member.namespace.name == "re" and node.member.piece
        else None
    )


def _flags(node: Expression) -> int | None:
    match node:
        case Op("bitOr", [left, right]):
            first, second = _flags(left), _flags(right)
            return None if first is None or second is None else first | second
        case Const(int(value)):
            return value
        case Builtin("undefined"):
            return 0
    member = _member_of_re(node)
    return int(re.RegexFlag[member.name]) if member and member.name in re.RegexFlag.__members__ else None


def regex_literals(facts: Facts) -> None:
    """A literal does not have the pattern's own text and flags, so it stands only where nothing can ask for those."""
    texts = {each.value for nodes in facts.nodes.values() for each in nodes if isinstance(each, Const)}
    is_asked = bool({"pattern", "flags", "re", "scanner"} & {*texts, *facts.tested.attribute_names})
    is_asked |= any(name.startswith("re:") for name in facts.tested.library_names)

    def change(node: Node) -> Node:
        member = _member_of_re(node.callee) if isinstance(node, Call) else None
        if not isinstance(node, Call) or member is None or member.name not in _FLAGS_AT:
            return node
        name, at = member.name, _FLAGS_AT[member.name]
        pattern, flags = node.arguments[0], _flags(node.arguments[at]) if len(node.arguments) > at else 0
        is_hidden = name in _GIVE_TEXT and (name != "sub" or isinstance(node.arguments[1], Const))
        if not isinstance(pattern, Const) or not isinstance(pattern.value, str) or flags is None:
            return node
        if r"\z" in pattern.value and not facts.program.interpreter.behaviour["hasLowercaseEndAnchor"]:
            return node
        literal = regex_literal(pattern.value, flags, may_be_empty=name in _FIND_ONCE)
        if literal and re.search(r"\\p\{[LN]", literal) and not facts.program.interpreter.behaviour["hasLatestUnicode"]:
            return node
        maker = facts.program.find_implementation(member.namespace, "literal")
        if literal is None or (is_asked and not is_hidden) or not isinstance(maker, LibraryMember):
            return node
        made = Call(LibraryRef(maker), [Builtin(literal)])
        return made if name == "compile" else Call(Member(made, name), node.arguments[1:at])

    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, change)
