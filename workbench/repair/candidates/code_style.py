"""Making translated code look like the file that it goes into."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from workbench.repair.candidates.patterns import parse, splice
from workbench.repair.hunks import changed_lines, patched
from workbench.syntax.builder import text_of, walk
from workbench.syntax.words import STRINGS, plain_name

DECLARATION = re.compile(r"\b(var|let|const) +")
MAX_JOINED = 160  # Characters. Code that replaces one line stays on one line up to this length.
_WORD = re.compile(r"[^\W\d][\w$]*")
_QUOTED_KEY = re.compile(r"""(?<=[\w)\]])\[["']([^\W\d]\w*)["']\]""")
_TOKEN = re.compile(r"[\w$.]+|[^\s;]")


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def gist(code: str) -> tuple[str, ...]:
    """The tokens without what is only a matter of style."""
    code = STRINGS.sub(lambda found: "" if found[0][0] == "/" else found[0], re.sub(r"/\*.*?\*/", "", code))
    code = re.sub(r"([=!]=)=", r"\1", DECLARATION.sub("", code)).replace("'", '"')
    return tuple(_TOKEN.findall(code.replace("++", " += 1").replace("--", " -= 1")))


class CodeStyle:
    def __init__(self, text: str) -> None:
        lines = [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith(("*", "/"))]
        margins = pairwise(map(margin_of, lines))
        steps = Counter(inner[len(outer) :] for outer, inner in margins if inner.startswith(outer) and inner != outer)
        self.step = max(steps, key=steps.__getitem__, default="  ")
        self.semicolons = 5 * sum(line.rstrip().endswith(";") for line in lines) > len(lines) or len(lines) < 4
        self.single_quotes = text.count("'") > 2 * text.count('"')
        keywords = DECLARATION.findall(text)
        self.keyword = "var" if 2 * keywords.count("var") > len(keywords) else "let"
        self._text = text
        self.words = set(_WORD.findall(text))
        self._spellings = {plain_name(word): word for word in sorted(self.words)}

    def named(self, code: str, renames: Mapping[str, str]) -> str:
        """With the port's names. `renames` has those that are more than another spelling."""
        root, parts = parse(code), {}
        for node in walk(root):
            name = text_of(node)
            if renames.get(name, name) == "this" and (owner := self._static_owner(node)):
                parts[node] = owner
            elif node.type == "identifier" or (node.type == "property_identifier" and "_" in name):
                known = name if name in self.words or "_" not in name else self._spellings.get(plain_name(name), name)
                parts[node] = renames.get(name if node.type == "identifier" else f".{name}", known).lstrip(".")
            elif node.type == "property_identifier":
                parts[node] = renames.get(f".{name}", name).lstrip(".")
            elif node.type == "string" and self.single_quotes and re.fullmatch(r'"[^"\'\\]*"', name):
                parts[node] = f"'{name[1:-1]}'"
        return _QUOTED_KEY.sub(lambda key: f".{key[1]}" if f".{key[1]}" in self._text else key[0], splice(root, parts))

    def _static_owner(self, this: Node) -> str | None:
        """Python reaches a static method through an instance, and JavaScript only through its class."""
        member = this.parent.child_by_field_name("property") if this.parent else None
        owners = self._methods.get(plain_name(text_of(member)), []) if member else []
        return owners[0] if len(owners) == 1 else None

    @cached_property
    def _methods(self) -> dict[str, list[str | None]]:
        """For each method of a name, its class if it is static."""
        found: dict[str, list[str | None]] = {}
        for node in (node for node in walk(parse(self._text)) if node.type == "method_definition"):
            owner = node.parent.parent.child_by_field_name("name") if node.parent and node.parent.parent else None
            static = text_of(owner) if owner and node.children[0].type == "static" else None
            found.setdefault(plain_name(text_of(node.child_by_field_name("name"))), []).append(static)
        return found

    def laid_out(self, code: str, margin: str, *, joined: bool = False) -> str:
        """For a place that already has the first line's margin."""
        if (
            joined
            and "//" not in code
            and "`" not in code
            and len(line := re.sub(r"\s*\n\s*", " ", code)) <= MAX_JOINED
        ):
            code = re.sub(r"([(\[]) |,? ([)\]])", r"\1\2", line) if '"' not in line and "'" not in line else line
        lines = []
        for line in code.split("\n"):
            depth = len(margin_of(line)) // 2
            line = line if self.semicolons else line.removesuffix(";")
            lines.append(margin + self.step * depth + line[2 * depth :] if line else "")
        return "\n".join(lines)[len(margin) :]


def declared_with(code: str, keyword: str | None) -> str:
    """Its outermost declarations, as one where they follow each other. With no keyword they become assignments."""
    lines = code.split("\n")
    if keyword and all(DECLARATION.match(line) and line.endswith(";") for line in lines):
        return f"{keyword} {', '.join(DECLARATION.sub('', line, 1)[:-1] for line in lines)};"
    return re.sub(
        r"(?m)^(for \()?(?:let|const) ", lambda found: (found[1] or "") + (f"{keyword} " if keyword else ""), code
    )


def keeping(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The new lines, with each that says the same as an old one left as that was."""
    made = list(new)
    # A closing brace is known only by its margin.
    before, after = (
        [(gist(line), (margin_of(line) if line.strip()[:1] == "}" else "")) for line in side] for side in (old, new)
    )
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    for tag, start, end, first, last in reversed(matcher.get_opcodes()):
        is_idle = all(
            not line.strip() or line.lstrip().startswith("//") for line in (*old[start:end], *new[first:last])
        )
        if tag == "equal" or is_idle:
            made[first:last] = old[start:end]
    return made


def with_comments(old: str, new: str) -> str:
    """Puts back each comment that the edit has dropped, beside the lines that took the place of its own."""
    hunks = changed_lines(old, new)
    if not any(
        mark in line
        for lines, _ in hunks
        for line in old.split("\n")[lines.start - 1 : lines.stop - 1]
        for mark in ("//", "/*")
    ):
        return new
    text, comments = (
        old.split("\n"),
        [part for node in walk(parse(old)) for part in node.children if part.type == "comment"],
    )
    for lines, replacement in hunks:
        lost = [part for part in comments if part.start_point[0] + 1 in lines and text_of(part) not in new]
        margin = margin_of(next(iter(replacement), text[min(lines.start, len(text)) - 1]))
        trailing = [part for part in lost if text[part.start_point[0]].rstrip().endswith(text_of(part))]
        if len(lost) == len(trailing) == len(lines) == len(replacement) == 1 and "//" not in replacement[0]:
            replacement[0] += f" {text_of(lost[0])}"
        else:
            replacement[:0] = (margin + text_of(part) for part in sorted(lost, key=lambda part: part.start_byte))
    return patched(old, hunks)
