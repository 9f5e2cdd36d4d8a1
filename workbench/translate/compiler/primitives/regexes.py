"""The `re` module, on patterns that are strings."""

import re._constants as opcodes  # type: ignore[import-not-found]
import re._parser as parser  # type: ignore[import-not-found]
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from workbench.translate.compiler.inference.functions import Arguments
from workbench.translate.compiler.inference.heap import Heap, Reachable
from workbench.translate.compiler.inference.lattice import (
    DYNAMIC,
    NONE,
    POSITION,
    STR,
    Type,
    create_object_type,
    join_types,
)
from workbench.translate.compiler.primitives.registry import (
    ANY,
    TEXT,
    Operation,
    add_primitive,
    emit_rule,
    infer_result,
    result_rule,
)
from workbench.translate.compiler.tree import Const, Expression, LibraryRef, Member, Var, assert_not_none, is_op

PATTERNS, MATCHES = ("pattern",), ("match",)
# The number of groups if it is known, and the numbers and names of those that every match has.
Groups = tuple[int | None, frozenset[int | str]]
UNKNOWN_GROUPS: Groups = (None, frozenset())
_FLAGS_INDEX = {"compile": 1, "split": 3, "sub": 4}


class Regex(Reachable):
    """A pattern or a match."""

    def __init__(self, heap: Heap, kind: str, groups: Groups) -> None:
        super().__init__(heap, kind)
        self.groups, (self.group_count, self.required_groups) = groups, groups
        self.has_only_required_groups = self.group_count is not None and self.required_groups.issuperset(
            range(1, self.group_count + 1)
        )

    def get_replacement(self) -> Type:
        return get_regex_type(self.heap, self.kind)


def _list_required_groups(items: Any) -> Iterator[int]:
    for opcode, argument in items:
        if opcode is opcodes.SUBPATTERN:
            yield from filter(None, [argument[0]])
            yield from _list_required_groups(argument[-1])
        elif opcode in (opcodes.MAX_REPEAT, opcodes.MIN_REPEAT) and argument[0] > 0:
            yield from _list_required_groups(argument[-1])


@cache
def _read_groups(source: str) -> Groups:
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = parser.parse(source)
    except opcodes.PatternError, OverflowError:
        return UNKNOWN_GROUPS
    numbers = set(_list_required_groups(parsed))
    names = (name for name, number in parsed.state.groupdict.items() if number in numbers)
    return parsed.state.groups - 1, frozenset([*numbers, *names])


def _is_plain_flags(node: Expression) -> bool:
    """Return whether the flags in `node` are known to leave the structure of a pattern as it is."""
    if is_op(node, "bitOr"):
        return all(map(_is_plain_flags, node.arguments))  # type: ignore[attr-defined]
    return isinstance(node, LibraryRef) and node.member.name not in ("X", "VERBOSE")


def get_regex_type(heap: Heap, kind: str, groups: Groups = UNKNOWN_GROUPS) -> Type:
    return create_object_type(heap.get_object((kind, groups), lambda: Regex(heap, kind, groups)))


@result_rule("re.compile re.findall re.finditer re.fullmatch re.match re.search re.split re.sub", TEXT, ANY, ...)
def _infer_module_function(operation: Operation) -> Type:
    name, source = operation.name.removeprefix("re."), operation.operands[0]
    source = (source.variable.constant or source) if isinstance(source, Var) else source
    flags_index = _FLAGS_INDEX.get(name, 2)
    is_known = isinstance(source, Const) and all(map(_is_plain_flags, operation.operands[flags_index:]))
    groups = _read_groups(source.value) if is_known and isinstance(source, Const) else UNKNOWN_GROUPS
    pattern = get_regex_type(operation.program.heap, "pattern", groups)
    types = [pattern, *operation.types[1:flags_index]]
    return pattern if name == "compile" else infer_result(replace(operation, name=f".{name}", types=types))


def _get_match_type(operation: Operation) -> Type:
    patterns = operation.types[0].get_objects(Regex)
    return join_types(get_regex_type(operation.program.heap, "match", pattern.groups) for pattern in patterns)


@result_rule(".fullmatch .match .search", PATTERNS, ANY, ANY, ...)
def _infer_match(operation: Operation) -> Type:
    return _get_match_type(operation) | NONE


@result_rule(".finditer", PATTERNS, ANY, ANY, ...)
def _infer_matches(operation: Operation) -> Type:
    return operation.allocate("iterator", _get_match_type(operation))


@result_rule(".sub", PATTERNS, ANY, ANY, ANY, ...)
def _infer_substitution(operation: Operation) -> Type:
    replacement = operation.types[1].exclude("str")
    operation.program.call_value(operation.node, replacement, Arguments([_get_match_type(operation)]))
    return STR


@result_rule(".group at", MATCHES, None, ANY)
def _infer_group(operation: Operation) -> Type:
    group = operation.get_constant(1) if len(operation.types) > 1 else 0
    is_required = group == 0 or all(group in match.required_groups for match in operation.types[0].get_objects(Regex))
    return STR if is_required else STR | NONE


@result_rule(".groups", MATCHES)
def _infer_groups(operation: Operation) -> Type:
    matches = operation.types[0].get_objects(Regex)
    if len(matches) != 1 or not (count := matches[0].group_count):
        return operation.allocate("tuple", STR | NONE)
    return operation.allocate_tuple(
        *(STR if group in matches[0].required_groups else STR | NONE for group in range(1, count + 1))
    )


@result_rule(".span", MATCHES, None, ANY)
def _infer_span(operation: Operation) -> Type:
    return operation.allocate_tuple(POSITION, POSITION)


@result_rule(".split", PATTERNS, ANY, ANY, ...)
def _infer_pieces(operation: Operation) -> Type:
    is_total = all(pattern.has_only_required_groups for pattern in operation.types[0].get_objects(Regex))
    return operation.allocate("list", STR if is_total else STR | NONE)


@result_rule(".findall", PATTERNS, ANY, ANY, ...)
def _infer_found_texts(operation: Operation) -> Type:
    counts = {pattern.group_count for pattern in operation.types[0].get_objects(Regex)}
    rows = (
        STR if count in (0, 1) else operation.allocate_tuple(*[STR] * count) if count else DYNAMIC for count in counts
    )
    return operation.allocate("list", join_types(rows))


@result_rule(".groupdict", MATCHES)
def _infer_named_groups(operation: Operation) -> Type:
    return operation.allocate("dict", STR, STR | NONE)


@emit_rule(".findall .finditer .fullmatch .match .search", PATTERNS, ANY, None, ANY, ANY)
@emit_rule(".split", PATTERNS, ANY, None, ANY)
@emit_rule(".sub", PATTERNS, ANY, ANY, None, ANY)
@emit_rule(".end .group .groupdict .groups .span .start at", MATCHES, None, ANY)
def _emit_method_call(operation: Operation) -> Expression | None:
    if not operation.program.facts.is_typescript:
        return None
    call = operation.call_method("group" if operation.name == "at" else operation.name[1:])
    result = operation.node.type
    if operation.name in ("at", ".group") and result == STR and operation.get_constant(1) not in (..., 0):
        call.type = STR | NONE
        return assert_not_none(call)
    return call


@emit_rule("getattr", MATCHES, TEXT)
def _emit_match_property(operation: Operation) -> Expression | None:
    name = operation.get_constant(1)
    is_declared = name in ("lastgroup", "lastindex", "pos", "string") and operation.program.facts.is_typescript
    return Member(operation.operands[0], str(name)) if is_declared else None


add_primitive(".start .end", MATCHES, None, ANY, result=POSITION)
add_primitive("re.escape", TEXT, result=STR)
