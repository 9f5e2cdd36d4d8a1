"""Following each line's origin through a formatter that keeps the words and the braces in order."""

import re

from workbench.translate.compiler.printing.statements import Line

_TOKEN = re.compile(r"(?<![\w.])[^\W\d][\w$]*|(?<=\.)[^\W\d]\w*|[{}]")


def follow_lines(lines: list[Line], formatted_text: str) -> list[Line]:
    """Return the lines of `formatted_text`, each with the origin of its first token, or `lines` if tokens differ."""
    sources = [line for line in lines for _ in _TOKEN.findall(line.text)]
    texts = formatted_text.removesuffix("\n").split("\n")
    counts = [len(_TOKEN.findall(text)) for text in texts]
    if sum(counts) != len(sources):
        return lines
    followed, index, source = list[Line](), 0, Line("")
    for text, count in zip(texts, counts, strict=True):
        source = sources[index] if count else source
        followed.append(Line(text, source.origin, source.is_own and bool(text)))
        index += count
    return followed
