"""Edits that put a statement of the Python's into the port, word for word, where the port seems to lack it."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from workbench.mapping.gaps import MAX_GAPS, code_above, gaps_for
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.locate.likeness import gain_of_adding
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit
from workbench.syntax.words import plain_name

MIN_PORTED = 1.2  # A statement whose piece has this score is taken to be there.
_OVER = re.compile(r"for (?:\w+, *(\w+) in enumerate\(([\w.\[\]]+)\)|(\w+) in ([\w.\[\]]+)) *:")
# Only a guess at the JavaScript, since the calls decide. The built-in translator is too slow to run for a finding.
_SPELLINGS = (
    (r"\bself\b", "this"),
    (r"\bTrue\b", "true"),
    (r"\bFalse\b", "false"),
    (r"\bNone\b", "null"),
    (r"\band\b", "&&"),
    (r"\bor\b", "||"),
    (r"\bnot ", "!"),
    (r"\.append\(", ".push("),
    (r"\.popleft\(|\.pop\(0(?=\))", ".shift("),
    (r"(?<![\w.])(?:math\.)?(min|max|abs|sqrt)\s*\(", r"Math.\1("),
    (r"\blen\(([\w.\[\]]+)\)", r"\1.length"),
    (r"\b([\w.]+)\[-1\]", r"\1[\1.length - 1]"),
    (r"\[([^\[\]]+) for (\w+) in ([\w.]+)\]", r"\3.map((\2) => \1)"),
    (r"^(.+?) *//= *(.+)", r"\1 = Math.floor(\1 / (\2))"),
    (r"([\w.\[\]]+|\([^()]*\)) *// *([\w.\[\]]+|\([^()]*\))", r"Math.floor(\1 / \2)"),
    (r"^([^=(]+,[^=(]+?) *= *(.+,.+)", r"[\1] = [\2]"),
)


def additions(pairs: SourceMap, scope: int) -> Iterator[tuple[SmallEdit, int]]:
    """For the Python's scope, each with its gain in likeness."""
    target = pairs.target
    for lacking in pairs.source.bodies[scope]:
        if lacking.kind not in ("simple", "break", "continue") or _is_ported(pairs, lacking):
            continue
        if (text := _word_for_word(pairs, lacking)) and (gain := gain_of_adding(pairs, lacking)) > 0:
            for gap in gaps_for(pairs, lacking)[:MAX_GAPS]:
                offset = sum(len(line.encode()) + 1 for line in target.files[gap.beside.file].lines[: gap.line])
                statement, line = code_above(target, gap)
                yield SmallEdit(statement, (offset, offset), f";{text};\n", "", line, lacking), gain


def _is_ported(pairs: SourceMap, statement: Statement) -> bool:
    piece = pairs.source_pieces.get(statement.id)
    if piece is None or piece.source_anchor is not statement:
        return False
    # An assignment of several variables is often ported as one for each, none of which is much like it.
    written = {plain_name(name) for item in piece.target if item.kind != "declare" for name in item.usage.writes}
    ours = set(map(plain_name, statement.usage.writes))
    return piece.score >= MIN_PORTED or (len(ours) > 1 and ours <= written)


def _by_index(text: str, pairs: SourceMap, loop: Statement, names: Collection[str]) -> str:
    """Where the port counts through what the Python iterates over, with a subscript in place of the item."""
    found, piece = _OVER.match(pairs.source.head_source(loop)), pairs.source_pieces.get(loop.id)
    counter = next(iter(piece.target_anchor.usage.writes), None) if piece else None
    if not found or not counter or plain_name(found[1] or found[3]) in names:
        return text
    return re.sub(rf"(?<![\w.]){found[1] or found[3]}\b", f"{found[2] or found[4]}[{counter}]", text)


def _word_for_word(pairs: SourceMap, statement: Statement) -> str | None:
    """In the port's names. None if that is not JavaScript, or sets a variable that the port does not have."""
    target = pairs.target
    text = " ".join(pairs.source.head_source(statement).rstrip("; ").split("\n"))
    around = list(target.enclosing(target.scopes[pairs.scopes[statement.scope]]))
    known = {name for scope in around for item in target.bodies[scope.id] for name in item.usage.writes}
    known |= {*target.scopes_named, *(name for scope in around for name in scope.variables)}
    names = {plain_name(name.lstrip(".")): name.lstrip(".") for name in sorted(known)}
    names |= {plain_name(old): new for new, old in pairs.renames.get(statement.scope, {}).items()}
    if any(name[0] != "." and plain_name(name) not in names for name in statement.usage.writes):
        return None
    for loop in (item for item in pairs.source.ancestors(statement) if item.kind == "loop"):
        text = _by_index(text, pairs, loop, names)
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\w+", lambda word: word[0] if word[0] in known else names.get(plain_name(word[0]), word[0]), text)
    return None if "//" in text or parse_javascript(SourceFile(Path(), text)).has_error else text
