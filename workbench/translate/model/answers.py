"""From what a model wrote to the code of one segment."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from textwrap import indent

from workbench.syntax.words import plain_name
from workbench.translate.model.assembly import Block, blocks_of, parse
from workbench.translate.model.segments import Segment, js_name

_FENCED = re.compile(r"^[ \t]*```[\w+-]*[ \t]*\n(.*?)(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_OWN_IMPORT = re.compile(r"""(from|import|require\()\s*["']\.""")
_MAIN_GUARDS = {
    False: "if (process.argv[1] && realpathSync(process.argv[1]) === realpathSync(new URL(import.meta.url))) {",
    True: "if (require.main === module) {",
}
NOT_TRANSLATED = "is not translated."
MAIN_IMPORT = 'import { realpathSync } from "node:fs";'


@dataclass(frozen=True)
class Answer:
    code: str
    imports: tuple[str, ...] = ()
    problem: str = ""  # Why it cannot stand in a module.
    line: int = 0  # Of the problem, in `code`.


def answer_start(segment: Segment) -> str:
    if segment.owner:
        return f"{class_head(segment)}\n    {segment.opening or 'static'}"
    return segment.opening


def class_head(segment: Segment, known: Collection[str] | None = None) -> str:
    """A base that is not `known`, such as ABC, has no counterpart to extend."""
    errors = ["Error" for base in segment.bases if base.endswith(("Error", "Exception"))]
    own = [js_name(base) for base in segment.bases if known is None or base.partition(".")[0] in known]
    return f"class {js_name(segment.owner)} {''.join(f'extends {base} ' for base in [*own, *errors][:1])}{{"


def without_chatter(start: str, written: str) -> str:
    """`written` goes on from `start`, unless the model began again, perhaps after some words and a fence."""
    fenced = _FENCED.search(written)
    head = re.match(r"(async )?(function\*?|class) [\w$]+", start)
    if fenced and fenced[1].strip() and not re.search(r"[;{}]", written[: fenced.start()]):
        return fenced[1].strip("\n")
    code = re.split(r"^[ \t]*```", written, maxsplit=1, flags=re.MULTILINE)[0]
    again = head and re.match(rf"\s*(export )?{re.escape(head[0])}\b", code)
    return (code if again else start + code).strip("\n").rstrip()


def read_answer(segment: Segment, text: str, taken: Collection[str], *, commonjs: bool = False) -> Answer:
    """`taken` are the names that other segments or imports declare, which models like to write out again."""
    text = re.sub(r"^export (default )?(?=async|function|class|const|let|var)", "", text, flags=re.MULTILINE)
    text = _without_broken_end(text)
    if line := _error_line(text):
        return Answer(text, problem="It is not valid JavaScript.", line=line)
    blocks = blocks_of(text)
    imports = [block for block in blocks if block.kind == "import_statement"]
    lines = tuple(block.text.strip().split("\n//")[-1] for block in imports if not _OWN_IMPORT.search(block.text))
    blocks = [block for block in blocks if block not in imports and block.mark != "the exports"]
    if segment.owner:
        blocks = _members(segment, blocks, taken)
    else:
        blocks = [block for block in blocks if segment.kind == "main" or not set(block.names) & set(taken)]
    if segment.kind in ("function", "class"):
        blocks = _definition(segment, blocks)
    code = "".join((block.gap if index else "") + block.text for index, block in enumerate(blocks))
    if segment.kind == "main":
        code = f"{_MAIN_GUARDS[commonjs]}\n{indent(code, '    ') if '`' not in code else code}\n}}"
        lines += (MAIN_IMPORT,) if not commonjs else ()
    return Answer(code, lines) if blocks else Answer(text, problem=f"It does not define {segment.key}.")


def _without_broken_end(text: str) -> str:
    """What follows the last whole definition may be prose, or an example that was cut off."""
    ends = [found.end() for found in re.finditer(r"^\}[;)]*$", text, re.MULTILINE)]
    if (
        not _error_line(text)
        or not ends
        or re.search(r"^\s*(function|class|const|let) ", text[ends[-1] :], re.MULTILINE)
    ):
        return text
    return text if _error_line(text[: ends[-1]]) else text[: ends[-1]]


def _error_line(text: str) -> int:
    node = parse(text)
    if not node.has_error:
        return 0
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0] + 1


def _members(segment: Segment, blocks: Sequence[Block], taken: Collection[str]) -> list[Block]:
    whole = next((block.text for block in blocks if block.kind == "class_declaration"), "{}")
    body = next((node.child_by_field_name("body") for node in parse(whole).children if node.type != "comment"), None)
    members = blocks_of(whole.encode()[body.start_byte + 1 : body.end_byte - 1].decode(), members=True) if body else []
    if segment.kind == "fields":
        return [block for block in members if block.kind != "method_definition"]
    own = member_mark(segment)
    wanted = [block for block in members if plain_name(block.mark) == plain_name(own)][:1]
    return wanted and wanted + [x for x in members if x.names and x not in wanted and f".{x.names[0]}" not in taken]


def member_mark(segment: Segment) -> str:
    words = segment.opening.partition("(")[0].replace("*", "").split() or [""]
    return ("set " if "set" in words[:-1] else "") + words[-1]


def _definition(segment: Segment, blocks: Sequence[Block]) -> list[Block]:
    """The function or class and the helpers that it names, without examples of its use."""
    wanted = plain_name(segment.key.partition(" ")[0])
    kept = [block for block in blocks if wanted in map(plain_name, block.names)][:1]
    for block in kept:
        words = set(re.findall(r"[\w$]+", block.text))
        for other in blocks:
            is_in_scope = other.kind.endswith("function_declaration") or _before(other, kept[0], blocks)
            if words.intersection(other.names) and is_in_scope and all(other.mark != known.mark for known in kept):
                kept.append(other)
    return [block for block in blocks if any(block is known for known in kept)]


def _before(block: Block, other: Block, blocks: Sequence[Block]) -> bool:
    return blocks.index(block) < blocks.index(other)


def stand_in(segment: Segment, reason: str, answer: str = "") -> str:
    """Code that lets the rest of the module load, and throws where this segment is needed."""
    throw = f"throw new ReferenceError({json.dumps(f'{segment.key} {NOT_TRANSLATED} {reason}')});"
    kept = "".join(f"// {line}".rstrip() + "\n" for line in answer.splitlines())
    if segment.kind == "method":
        parameters = "value" if member_mark(segment).startswith("set ") else ""
        return indent(f"{kept}{segment.opening.partition('(')[0]}({parameters}) {{\n    {throw}\n}}", "    ")
    if segment.kind in ("function", "class"):
        return f"{kept}function {js_name(segment.key.partition(' ')[0])}() {{\n    {throw}\n}}"
    note = f"{kept}// Not translated: {segment.key}."
    names = ", ".join(map(js_name, segment.defines))
    return indent(note, "    ") if segment.owner else note + (f"\nlet {names};" if names else "")


def doc_comment(doc: str, margin: str = "") -> str:
    lines = doc.replace("*/", "* /").splitlines()
    if len(lines) < 2:
        return "".join(f"{margin}/** {line} */\n" for line in lines)
    return indent("/**\n" + "".join(f" * {line}".rstrip() + "\n" for line in lines) + " */\n", margin)
