"""The text of expressions, on one line where that fits."""

from collections.abc import Callable
from typing import Protocol

from workbench.syntax.typescript import is_typescript
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.printing import words
from workbench.translate.compiler.printing.names import Names
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    AttributeName,
    Binary,
    Builtin,
    Call,
    Cast,
    ClassDef,
    Conditional,
    Const,
    Entry,
    Exports,
    Expression,
    Function,
    Index,
    LibraryRef,
    Member,
    NonNull,
    Object,
    Op,
    Parameter,
    PlainClass,
    Runtime,
    Spread,
    Template,
    Unary,
    Var,
)

WIDTH = 120
INDENT = "  "
COMMA, ASSIGNMENT, CONDITION, UNARY, CALL, ATOM = 1, 2, 3, 15, 17, 18
_LEVELS = {
    ",": COMMA,
    "??": 4,
    "||": 4,
    "&&": 5,
    "|": 6,
    "^": 7,
    "&": 8,
    "===": 9,
    "!==": 9,
    "<<": 11,
    ">>": 11,
    "+": 12,
    "-": 12,
    "**": 14,
}
_LEVELS |= dict.fromkeys(("<", "<=", ">", ">=", "instanceof"), 10) | dict.fromkeys("*/%", 13)
Definitions = Function | ClassDef | PlainClass


class Blocks(Protocol):
    """Prints what holds statements."""

    def definition(self, node: Definitions, depth: int) -> str: ...

    def as_arrow(self, node: Function) -> tuple[str, Expression] | None:
        """The head and the value of a function that is a single expression."""

    def is_inside(self, function: Function) -> bool: ...


def level_of(node: Expression) -> int:
    if isinstance(node, Binary):
        return _LEVELS[node.operator]
    if isinstance(node, Unary):
        return ASSIGNMENT if node.operator.startswith("yield") else UNARY
    if isinstance(node, Const) and isinstance(node.value, (int, float)) and not isinstance(node.value, bool):
        return UNARY
    if isinstance(node, (Assign, Spread, Entry, PlainClass)) or (
        isinstance(node, Function) and not node.needs_signature
    ):
        return ASSIGNMENT
    return CONDITION if isinstance(node, Conditional | Cast) else ATOM


def _operand_levels(node: Binary) -> tuple[int, int]:
    level = _LEVELS[node.operator]

    def needed(operand: Expression, least: int) -> int:
        other = operand.operator if isinstance(operand, Binary) else None
        is_mixed = other in ("??", "||", "&&") and other != node.operator and level <= 5
        is_unclear = other is not None and (
            node.operator in ("&", "|", "^", "<<", ">>") or (other == "%" and level >= 12)
        )
        return ATOM if is_mixed or is_unclear else least

    is_associative = node.operator in ("??", "||", "&&")
    return needed(node.left, level), needed(node.right, level if is_associative else level + 1)


class Expressions:
    def __init__(self, names: Names, blocks: Blocks) -> None:
        self.names, self.blocks = names, blocks
        self._flat: dict[Expression, str | None] = {}

    def text(self, node: Expression, depth: int, used: int = 0, level: int = ASSIGNMENT) -> str:
        """`used` is how much of the line is taken besides its margin."""
        text = self.flat(node, 0)
        if text is None or len(INDENT) * depth + used + len(text) > WIDTH:
            text = self._broken(node, depth, used)
        return f"({text})" if level_of(node) < level else text

    def flat(self, node: Expression, level: int = ASSIGNMENT) -> str | None:
        """None if it holds statements."""
        if node not in self._flat:
            try:
                self._flat[node] = self._compose(node, self._flat_part)
            except _NotFlatError:
                self._flat[node] = None
        text = self._flat[node]
        return f"({text})" if text is not None and level_of(node) < level else text

    def _flat_part(self, node: Expression, level: int) -> str:
        if (text := self.flat(node, level)) is None:
            raise _NotFlatError
        return text

    def _listed(
        self, node: Expression, part: Callable[[Expression, int], str]
    ) -> tuple[str, list[Expression], str] | None:
        """The opening, the items and the closing of a call or a literal."""
        if isinstance(node, Op):
            if node.name == "load":
                return f"{part(node.arguments[0], CALL)}.$load(", [], ")"
            return f"{self.names.helper(node.name)}(", node.arguments, ")"
        if isinstance(node, Call):
            named = node.callee if isinstance(node.callee, Runtime) else None
            level = ATOM + 1 if node.is_new and not _is_member_chain(node.callee) else CALL
            callee = self.names.helper(named.name, is_method=named.is_method) if named else part(node.callee, level)
            return f"{'new ' if node.is_new else ''}{callee}(", node.arguments, ")"
        if isinstance(node, Array):
            return "[", node.items, "]"
        return ("{", node.entries, "}") if isinstance(node, Object) else None

    def _compose(self, node: Expression, part: Callable[[Expression, int], str]) -> str:
        if listed := self._listed(node, part):
            opening, items, closing = listed
            inside = ", ".join(part(each, ASSIGNMENT) for each in items)
            return f"{{ {inside} }}" if opening == "{" and items else f"{opening}{inside}{closing}"
        match node:
            case Var():
                return self._variable(node)
            case AttributeName(value):
                self.names.needs.attributes.add(value)
                return words.string(self.names.spelling.attribute(value))
            case Const(value, spelling):
                return spelling or words.literal(value)
            case Member(owner, name, is_attribute):
                return f"{part(owner, CALL)}.{self.names.spelling.attribute(name) if is_attribute else name}"
            case Index(owner, key):
                return f"{part(owner, CALL)}[{part(key, COMMA)}]"
            case Binary(operator, left, right):
                left_level, right_level = _operand_levels(node)
                return f"{part(left, left_level)}{'' if operator == ',' else ' '}{operator} {part(right, right_level)}"
            case Unary(operator, value):
                separator = "" if operator in ("!", "-") else " "
                return f"{operator}{separator}{part(value, level_of(node) + (operator == '-'))}"
            case Conditional(test, then, otherwise):
                return f"{part(test, CONDITION + 1)} ? {part(then, CONDITION + 1)} : {part(otherwise, CONDITION)}"
            case Assign():
                head, value = self.assignment(node, part)
                return head + (part(value, ASSIGNMENT) if value else "")
            case Cast(value, text):
                return f"{part(value, UNARY)} as {text}"
            case NonNull(value):
                return f"{part(value, CALL)}{'!' if is_typescript(self.names.module.target) else ''}"
            case Spread(value):
                return f"...{part(value, ASSIGNMENT)}"
            case Entry(key, value):
                name = words.property_key(self.names.option_key(key) if isinstance(key, Parameter) else key)
                text = part(value, ASSIGNMENT)
                return name if text == name and isinstance(value, Var) else f"{name}: {text}"
            case Template(pieces):
                texts = (each.value if isinstance(each, Const) else None for each in pieces)
                inside = "".join(
                    words.template_text(text) if isinstance(text, str) else f"${{{part(each, COMMA)}}}"
                    for each, text in zip(pieces, texts, strict=True)
                )
                return f"`{inside}`"
            case Function() if arrow := self.blocks.as_arrow(node):
                return arrow[0] + part(arrow[1], ATOM + 1 if isinstance(arrow[1], Object) else ASSIGNMENT)
        return self._named(node)

    def assignment(self, node: Assign, part: Callable[[Expression, int], str]) -> tuple[str, Expression | None]:
        """Its text up to the value, and the value if there is still one."""
        target, value = part(node.target, CALL), node.value
        if (
            isinstance(value, Binary)
            and value.operator in ("+", "-", "*", "/")
            and _is_same_variable(value.left, node.target)
        ):
            return f"{target} {value.operator}= ", value.right
        return f"{target} = ", value

    def _variable(self, node: Var) -> str:
        function = node.variable.constant
        is_wrapped = isinstance(function, Function) and function.is_wrapped
        is_wrapped &= not node.is_as_offered
        is_read = (
            not node.reaching
            or node.reaching[0].node is None
            or getattr(node.reaching[0].node, "target", None) is not node
        )
        if is_wrapped and is_read and isinstance(function, Function) and not self.blocks.is_inside(function):
            name = self.names.reference(node)
            is_sure = node.variable.module.is_rewritten or node.variable.module is self.names.module
            return f"{name}.exact" if is_sure else f"({name}.exact ?? {name})"
        return self.names.reference(node)

    def _named(self, node: Expression) -> str:
        match node:
            case Builtin(name):
                return name
            case Runtime(name):
                self.names.needs.values.add(name)
                return self.names.helper(name)
            case LibraryRef():
                return self.names.member(node)
            case Exports(Module() as module):
                return self.names.namespace(module)
            case Exports(namespace):
                assert not isinstance(namespace, Module)
                return self.names.library(namespace, "*")
        raise _NotFlatError

    def _broken(self, node: Expression, depth: int, used: int) -> str:
        def part(each: Expression, level: int) -> str:
            return self.text(each, depth, used, level)

        if isinstance(node, (Function, ClassDef, PlainClass)):
            arrow = self.blocks.as_arrow(node) if isinstance(node, Function) else None
            if arrow is None:
                return self.blocks.definition(node, depth)
            return arrow[0] + self.text(
                arrow[1], depth, used + len(arrow[0]), ATOM + 1 if isinstance(arrow[1], Object) else ASSIGNMENT
            )
        margin = "\n" + INDENT * (depth + 1)
        if isinstance(node, Binary) and node.operator in ("&&", "||", "??", "+") and self.flat(node) is not None:
            left_level, right_level = _operand_levels(node)
            is_chain = isinstance(node.left, Binary) and node.left.operator == node.operator
            left = self._broken(node.left, depth, used) if is_chain else part(node.left, left_level)
            return f"{left} {node.operator}{margin}{self.text(node.right, depth + 1, 3, right_level)}"
        if isinstance(node, Conditional):
            test = part(node.test, CONDITION + 1)
            then, otherwise = (self.text(each, depth + 1, 3, CONDITION) for each in (node.then, node.otherwise))
            return f"{test}{margin}? {then}{margin}: {otherwise}"
        if isinstance(node, Assign):
            head, value = self.assignment(node, part)
            return head + (self.text(value, depth, used + len(head)) if value else "")
        if listed := self._listed(node, part):
            return self._broken_list(*listed, depth, used)
        return self._compose(node, part)

    def _broken_list(self, opening: str, items: list[Expression], closing: str, depth: int, used: int) -> str:
        if not items:
            return opening + closing
        flats = [self.flat(each) for each in items]
        # A function or a literal that is the only long argument stays on the line of the call.
        long = [at for at, each in enumerate(flats) if each is None] or [len(items) - 1]
        others = [each or "" for at, each in enumerate(flats) if at != long[0]]
        taken = used + len(opening) + sum(len(each) + 2 for each in others)
        hugs = (
            flats[long[0]] is None
            or isinstance(items[long[0]], (Array, Object))
            or (len(items) == 1 and isinstance(items[0], Call) and items[0].is_new)
        )
        if closing == ")" and len(long) == 1 and hugs and (taken + len(INDENT) * depth < WIDTH - 20 or long[0] == 0):
            flats[long[0]] = self.text(items[long[0]], depth, taken)
            return f"{opening}{', '.join(filter(None, flats))}{closing}"
        margin = INDENT * (depth + 1)
        rows = [f"{self.text(each, depth + 1, 1)}," for each in items]
        if all(isinstance(each, Const) and not isinstance(each.value, str) for each in items):
            rows = _filled(rows, WIDTH - len(margin))
        return "\n".join([opening, *(margin + row for row in rows), INDENT * depth + closing])


def _is_member_chain(node: Expression) -> bool:
    """`new` takes the first argument list that it meets."""
    return _is_member_chain(node.owner) if isinstance(node, Member) else not isinstance(node, Call | Op | NonNull)


def _is_same_variable(first: Expression, second: Expression) -> bool:
    if isinstance(first, Member) and isinstance(second, Member):
        return first.name == second.name and _is_same_variable(first.owner, second.owner)
    if isinstance(first, Builtin) and isinstance(second, Builtin):
        return first.name == second.name
    return isinstance(first, Var) and isinstance(second, Var) and first.variable is second.variable


def _filled(pieces: list[str], width: int) -> list[str]:
    rows = pieces[:1]
    for piece in pieces[1:]:
        if len(rows[-1]) + 1 + len(piece) <= width:
            rows[-1] += f" {piece}"
        else:
            rows.append(piece)
    return rows


class _NotFlatError(Exception):
    pass
