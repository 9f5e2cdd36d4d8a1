"""`match` statements, as chains of conditions."""

import ast
from collections.abc import Callable
from functools import partial, reduce

from workbench.translate.compiler.lower.assignments import is_stable
from workbench.translate.compiler.lower.class_ancestry import find_class
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.dataclass_analysis import analyse_dataclass
from workbench.translate.compiler.lower.expressions import constant
from workbench.translate.compiler.lower.names import name_target, qualified_name, static_target
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    AttributeName,
    Binary,
    Const,
    Evaluate,
    Expression,
    If,
    Index,
    Op,
    Statement,
    Var,
    assigning,
)

Subject = Callable[[], Expression]
_SELF_MATCHING_TYPES = ("bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple")


@lowers(ast.Match)
def _match(cx: Context, node: ast.Match) -> list[Statement]:
    head: list[Statement] = []
    subject: Subject = partial(cx.value, node.subject)
    if not _is_repeatable(cx, node):
        temporary = cx.temporary("subject")
        head, subject = [assigning(Var(temporary), subject())], partial(Var, temporary)
    branches = [_lower_case(cx, case, subject) for case in node.cases]
    chain: list[Statement] = []
    for tests, body in reversed(branches):
        chain = [If(_join_tests(tests), body, chain, origin=node)] if tests else body
    return [*head, *chain]


def _is_repeatable(cx: Context, node: ast.Match) -> bool:
    """Return whether the subject is a variable that no pattern or guard assigns. Tests then narrow its type."""
    if not (cx.lowering.is_typed and isinstance(node.subject, ast.Name) and is_stable(cx, node.subject)):
        return False
    heads = (head for case in node.cases for head in (case.pattern, case.guard) if head)
    children = [child for head in heads for child in ast.walk(head)]
    captured_names = {getattr(child, field, None) for child in children for field in ("name", "rest")}
    has_assignment = any(isinstance(child, ast.NamedExpr) for child in children)
    is_evaluated = not isinstance(node.cases[0].pattern, ast.MatchAs)
    return is_evaluated and not has_assignment and node.subject.id not in captured_names


def _lower_case(cx: Context, case: ast.match_case, subject: Subject) -> tuple[list[Expression], list[Statement]]:
    """Return the conditions of `case` and its body."""
    lowering = _PatternLowering(cx)
    tests = lowering.list_tests(case.pattern, subject)
    if case.guard:
        return [*tests, *lowering.bind_in_condition(), cx.test(case.guard)], cx.block(case.body)
    bindings = [Evaluate(capture, origin=case.body[0]) for capture in lowering.captures]
    return tests, [*bindings, *cx.block(case.body)]


def _join_tests(tests: list[Expression]) -> Expression:
    return reduce(partial(Binary, "&&"), tests) if tests else Const(True)


class _PatternLowering:
    """As in Python, names are bound only once the whole pattern has matched."""

    def __init__(self, cx: Context) -> None:
        self.cx = cx
        self.captures: list[Assign] = []

    def bind_in_condition(self) -> list[Expression]:
        return [Binary(",", capture, Const(True)) for capture in self.captures]

    def _capture(self, name: str | None, subject: Subject) -> None:
        if target := name_target(self.cx, name) if name else None:
            self.captures.append(Assign(target, subject()))

    def list_tests(self, pattern: ast.pattern, subject: Subject) -> list[Expression]:
        """Return the conditions that all hold if `pattern` matches."""
        cx = self.cx
        match pattern:
            case ast.MatchValue(value):
                return [Op("eq", [subject(), cx.value(value)])]
            case ast.MatchSingleton(value):
                return [Binary("===", subject(), constant(value))]
            case ast.MatchAs(ast.pattern() as inner, name):
                tests = self.list_tests(inner, subject)
                self._capture(name, subject)
                return tests
            case ast.MatchAs(name=name) | ast.MatchStar(name):
                self._capture(name, subject)
                return []
            case ast.MatchOr(choices):
                return [reduce(partial(Binary, "||"), (self._lower_choice(choice, subject) for choice in choices))]
            case ast.MatchSequence(items):
                return self._test_sequence(items, subject)
            case ast.MatchMapping(keys, values, rest):
                parts = Op("matchMapping", [subject(), Array([cx.value(key) for key in keys])])
                return self._test_parts(parts, [*values, ast.MatchAs(None, rest)])
        assert isinstance(pattern, ast.MatchClass)
        return self._test_class(pattern, subject)

    def _lower_choice(self, pattern: ast.pattern, subject: Subject) -> Expression:
        lowering = _PatternLowering(self.cx)
        return _join_tests([*lowering.list_tests(pattern, subject), *lowering.bind_in_condition()])

    def _test_sequence(self, items: list[ast.pattern], subject: Subject) -> list[Expression]:
        stars = [Const(index) for index, item in enumerate(items) if isinstance(item, ast.MatchStar)]
        if stars or not self.cx.lowering.is_typed:
            return self._test_parts(Op("matchSequence", [subject(), Const(len(items)), *stars]), items)
        tests: list[Expression] = [Op("isSequence", [subject()]), Op("eq", [Op("len", [subject()]), Const(len(items))])]
        for index, item in enumerate(items):
            tests += self.list_tests(item, partial(_read_item, subject, index))
        return tests

    def _find_field_names(self, pattern: ast.MatchClass) -> list[str] | None:
        """Return the field for each subpattern, if the class is a dataclass whose every instance has them."""
        statement = find_class(self.cx, pattern.cls)
        cls = analyse_dataclass(statement) if statement and statement.node.decorator_list else None
        if cls is None or not (cls.options.init and cls.options.match_args) or self.cx.mentions("__match_args__"):
            return None
        positional = [field.name for field in cls.parameters if not field.kw_only]
        names = [*positional[: len(pattern.patterns)], *pattern.kwd_attrs]
        is_complete = len(set(names)) == len(pattern.patterns) + len(pattern.kwd_attrs)
        return (
            names
            if is_complete and {field.name for field in cls.stored_fields if field.init}.issuperset(names)
            else None
        )

    def _test_class(self, pattern: ast.MatchClass, subject: Subject) -> list[Expression]:
        cx, patterns = self.cx, [*pattern.patterns, *pattern.kwd_patterns]
        is_builtin = qualified_name(static_target(cx, pattern.cls)) in _SELF_MATCHING_TYPES
        parts: list[Subject] | None = None
        if is_builtin and len(patterns) <= 1 and not pattern.kwd_attrs:
            parts = [subject] * len(patterns)
        elif not patterns and find_class(cx, pattern.cls):
            parts = []
        elif (field_names := self._find_field_names(pattern)) is not None:
            parts = [partial(_read_field, subject, name) for name in field_names]
        if parts is None or not cx.lowering.is_typed:
            names = Array([Const(name) for name in pattern.kwd_attrs])
            matched = Op("matchClass", [subject(), cx.value(pattern.cls), Const(len(pattern.patterns)), names])
            return self._test_parts(matched, patterns)
        tests: list[Expression] = [Op("isinstance", [subject(), cx.value(pattern.cls)])]
        for inner, part in zip(patterns, parts, strict=True):
            tests += self.list_tests(inner, part)
        return tests

    def _test_parts(self, matched: Expression, patterns: list[ast.pattern]) -> list[Expression]:
        """`matched` gives an array with a value for each of `patterns`, or null."""
        parts = self.cx.temporary("parts")
        tests: list[Expression] = [Binary("!==", Assign(Var(parts), matched), Const(None))]
        for index, pattern in enumerate(patterns):
            tests += self.list_tests(pattern, lambda index=index: Index(Var(parts), Const(index)))  # type: ignore[misc]
        return tests


def _read_item(subject: Subject, index: int) -> Expression:
    return Op("at", [subject(), Const(index)])


def _read_field(subject: Subject, name: str) -> Expression:
    return Op("getattr", [subject(), AttributeName(name)])
