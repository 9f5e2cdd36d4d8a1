"""Having a model translate a function one statement at a time, for when it strays from the Python given the whole.

The frame comes from the Python: the signature, the declarations, the braces and the bare jumps, such as `break`.
Every expression is the model's.
"""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.control import Control
from workbench.llm.worker import Model, Prompt
from workbench.translate.model.answers import answer_start
from workbench.translate.model.asking import RETRY_TEMPERATURE, Staged, prompt_texts
from workbench.translate.model.assembly import parse
from workbench.translate.model.segments import Function, Segment, own_nodes

MOST_DRAWS = 3  # For a line that is plainly wrong.
_STRING = re.compile(r"""(["']).*?\1""")
_SHARED = re.compile(r"(?<![\w.\[])(?:[2-9]|\d\d+)(?![\w.:])|<<|>>|[/^]")
_BITS = ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift
_PYTHON_WORDS = {*filter(str.islower, dir(builtins)), "True", "False", "None", "and", "or", "not", "is", "self", "math"}


class _NoFrameError(Exception):
    """The function holds a statement whose shape differs between the languages, such as `with`."""


@dataclass
class _Step:
    frame: str  # What stands on the line before the model's text.
    python: str = ""  # Empty for a line that is all frame.
    start: str = ""  # Put into the model's mouth.
    names: frozenset[str] = frozenset()  # The variables that it must mention.
    line: str = ""
    wrong: list[str] = field(default_factory=list)


class Stepwise:
    def __init__(self, segment: Segment, steps: Sequence[_Step]) -> None:
        self.segment, self.steps = segment, steps
        self.begun, self.prompt = False, ""
        self._undo: tuple[_Step, str] | None = None
        self._redrawn: Counter[int] = Counter()

    @classmethod
    def of(cls, segment: Segment) -> Stepwise | None:
        if segment.kind not in ("function", "method") or not segment.opening.endswith("{"):
            return None
        node = next(node for node in ast.walk(ast.parse(segment.python)) if isinstance(node, Function))
        margin = "    " if segment.owner else ""
        _bracket_bits(node)
        try:
            return cls(segment, [*_function(node, f"{margin}    "), _Step(f"{margin}}}")])
        except _NoFrameError:
            return None

    @property
    def text(self) -> str:
        lines = (step.frame + step.line for step in self.steps)
        return "\n".join([answer_start(self.segment), *lines, *("}" if self.segment.owner else "")])

    def write(self, model: Model, control: Control) -> None:
        for index, step in enumerate(self.steps):
            if step.python:
                self._draw(index, "", model, control)
        self.begun = True

    def rewrite(self, lines: Sequence[int], problem: str, model: Model, control: Control) -> bool:
        """Asks again for one of these lines of `text`, and leaves the others. False if none of them is the model's."""
        above = answer_start(self.segment).count("\n") + 2
        found = [n - above for n in lines if 0 <= n - above < len(self.steps) and self.steps[n - above].python]
        if not found:
            return False
        index = min(found, key=lambda index: self._redrawn[index] // 2)
        self._redrawn[index] += 1
        step = self.steps[index]
        self._undo = step, step.line
        step.wrong.append(step.line)
        # A note misleads as often as it helps, so every other try goes without.
        self._draw(index, problem * (self._redrawn[index] % 2), model, control)
        return True

    def undo(self) -> None:
        if self._undo:
            step, line = self._undo
            step.wrong.append(step.line)
            step.line, self._undo = line, None

    def _draw(self, index: int, problem: str, model: Model, control: Control) -> None:
        step, texts = self.steps[index], prompt_texts("statements")
        start = self._transcript(index, problem)
        self.prompt, before = f"{texts['request']}\n\n{start}", step.line
        lines = [answer_start(self.segment), *(done.frame + done.line for done in self.steps[:index])]
        control = Staged(control, above="\n".join([*lines, step.frame + step.start]))
        for _ in range(MOST_DRAWS):
            prompt = Prompt(
                [("user", texts["request"])],
                start,
                self.prompt,
                ["\n"],
                most_tokens=40 + len(step.python),
                temperature=RETRY_TEMPERATURE if step.wrong else 0,
                seed=len(step.wrong),
                forbid=_left_in_python(step),
                avoid=[line.removeprefix(step.start).strip() for line in step.wrong],
                drafts=step.wrong,
            )
            step.line = (step.start + model.complete(prompt, control).text.partition("\n")[0]).strip()
            if _is_plausible(step):
                return
            step.wrong.append(step.line)
        step.line = before or step.wrong[0]

    def _transcript(self, index: int, problem: str) -> str:
        """Each prompt goes on from the one before, so only its last lines have to be evaluated."""
        texts, shown = prompt_texts("statements"), set()
        pairs: list[Sequence[str]] = list(texts["examples"])
        for step in (step for step in self.steps[: index + 1] if step.python):
            for pattern, *pair in texts["idioms"]:
                if (pattern not in shown or (step is self.steps[index] and step.wrong)) and re.search(
                    pattern, step.python
                ):
                    shown.add(pattern)
                    pairs.append(pair)
            pairs.append((step.python, step.start if step is self.steps[index] else step.line))
        parts = [
            f"{texts['python']}{python}\n{texts['javascript']} {javascript}".rstrip() for python, javascript in pairs
        ]
        parts[-1] = (f"{texts['problem']}{problem}\n" if problem else "") + parts[-1]
        return "\n\n".join(parts)


def _left_in_python(step: _Step) -> str:
    """A pattern for what a model copies from the statement where it should have translated it."""
    quoted = " ".join(found[0] for found in _STRING.finditer(step.python))
    words = set(re.findall(r"(?<![\w.])\w+", step.python)) & _PYTHON_WORDS - step.names - {"super"}
    copied = [rf"(?<![\w.]){word}\b" for word in sorted(words) if word not in quoted]
    if re.match(r"\w+ = \[[^][]*\] \* ", step.python):
        copied.append(r"^\s*\[")
    if step.python.endswith(":"):
        copied += [r"\) \{ ?\S", *([r"^\s*[^\s(]"] if step.start in ("if", "while") else [])]
    return "|".join([*copied, *(["//"] if "//" not in quoted else []), r"^\s*(let|const|var)\b"])


def _is_plausible(step: _Step) -> bool:
    """Whether the line parses, and keeps the variables, the numbers and the operators that both languages have."""
    python = _STRING.sub("", step.python).replace("//", "/")
    if any(mark not in step.line for mark in _SHARED.findall(python)) or python.endswith(":") != step.line.endswith(
        "{"
    ):
        return False
    whole = f"async function* f() {{ for (;;) {{\n{step.line}\n{'}' if step.python.endswith(':') else ''} }} }}"
    return bool(step.line) and step.names <= set(re.findall(r"\w+", step.line)) and not parse(whole).has_error


def _bracket_bits(function: Function) -> None:
    """Bit operators and `not` bind differently in JavaScript, so the model is shown every bracket around them."""

    def bracketed(node: ast.expr, always: bool) -> ast.expr:
        wanted = isinstance(node, ast.BinOp) and (always or isinstance(node.op, _BITS))
        return ast.Name(f"({ast.unparse(node)})", ast.Load()) if wanted else node

    for node in reversed(list(ast.walk(function))):
        if isinstance(node, ast.BinOp) and isinstance(node.op, _BITS):
            node.left, node.right = bracketed(node.left, True), bracketed(node.right, True)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = bracketed(node.operand, True)
        elif isinstance(node, ast.Compare):
            node.left, *node.comparators = (bracketed(side, False) for side in (node.left, *node.comparators))


def _function(node: Function, margin: str, outer: frozenset[str] = frozenset()) -> Iterator[_Step]:
    own = list(own_nodes(node))
    given = {item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)}
    given |= {name for item in own if isinstance(item, ast.Global | ast.Nonlocal) for name in item.names}
    counters = {name for item in own if isinstance(item, ast.For) for name in ast.walk(item.target)}
    stored = [item for item in own if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store)]
    first = {item.id: item for item in reversed(stored) if item not in counters and item.id not in given}
    plain = {item.targets[0]: item for item in node.body if isinstance(item, ast.Assign)}
    if hoisted := [name for name, item in reversed(first.items()) if item not in plain]:
        yield _Step(f"{margin}let {', '.join(hoisted)};")
    variables = (outer | given | {item.id for item in stored}) - {"self", "cls", "_"}
    yield from _block(node.body, margin, variables, [plain[item] for item in first.values() if item in plain])


def _block(
    body: Sequence[ast.stmt], margin: str, variables: frozenset[str], declaring: Sequence[ast.stmt] = ()
) -> Iterator[_Step]:
    def step(frame: str, python: str, start: str) -> _Step:
        words = re.findall(r"(?<![\w.])\w+", _STRING.sub("", python))
        # A comprehension's own variables may go, as when it becomes `fill`.
        bound = re.findall(r"\w+", " ".join(re.findall(r" for (.+?) in ", python)))
        return _Step(frame, python, start, variables.intersection(words).difference(bound))

    inner = f"{margin}    "
    for node in body:
        python = ast.unparse(node).strip().partition("\n")[0]
        if isinstance(node, ast.If):
            frame, rest = margin, list[ast.stmt]([node])
            while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
                yield step(frame, f"if {ast.unparse(branch.test)}:", "if")
                yield from _block(branch.body, inner, variables)
                frame, rest = f"{margin}}} else ", branch.orelse
            if rest:
                yield from (_Step(f"{frame}{{"), *_block(rest, inner, variables))
        elif isinstance(node, ast.For | ast.While) and not node.orelse:
            unpacks = isinstance(node, ast.For) and isinstance(node.target, ast.Tuple)
            opening = "for (let [" if unpacks else python.partition(" ")[0]
            yield from (step(margin, python, opening), *_block(node.body, inner, variables))
        elif isinstance(node, ast.FunctionDef) and not node.decorator_list:
            yield from (step(margin, python, "function"), *_function(node, inner, variables))
        elif hasattr(node, "body") or isinstance(node, ast.Match | ast.Import | ast.ImportFrom):
            raise _NoFrameError
        else:
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if python in ("return", "break", "continue"):
                yield _Step(f"{margin}{python};")
            elif not is_text and not isinstance(node, ast.Pass | ast.Global | ast.Nonlocal):
                unpacks = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple)
                start = re.match(r"return\b|\w+ =(?= )|", python)
                yield step(
                    margin + ("let " if node in declaring else ""),
                    python,
                    ("[" if unpacks else "") or (start[0] if start else ""),
                )
            continue
        yield _Step(f"{margin}}}")
