"""An edit in words, and the text to underline for it."""

from workbench.naturalness.edits.token_edits import Proposal
from workbench.naturalness.lexing.tokens import LAYOUT, Lexed

MAX_QUOTED = 40


def quoted(code: str) -> str:
    short = code.partition("\n")[0][:MAX_QUOTED]
    return f"`{short}{'...' if short != code else ''}`" if short != "`" else "a backtick"


def marked_span(lexed: Lexed, proposal: Proposal) -> tuple[int, int]:
    """The token that the edit changes. For an insertion, its neighbour on the same line."""
    edit, text = proposal.edit, lexed.text
    first, last = lexed.line_span(lexed.line_at(edit.start))
    removed = text[edit.start : edit.end]
    if removed.strip() and proposal.kind != "split":
        start = edit.end - len(removed.lstrip())
        return start, start + len(removed.strip())
    at = lexed.token_at(edit.end)
    near = [token for token in lexed.tokens[max(0, at - 2) : at + 4] if token.word not in LAYOUT]
    near = [token for token in near if first <= token.start < last]
    if not near:
        return first, last
    _, start, end = min(near, key=lambda token: max(token.start - edit.end, edit.end - token.end, 0))
    return start, end


def describe(lexed: Lexed, proposal: Proposal) -> str:
    kind, edit = proposal
    start, end = marked_span(lexed, proposal)
    token, new, old = lexed.text[start:end], edit.replacement.strip(), lexed.text[edit.start : edit.end]
    if kind == "indent":
        change = len(edit.replacement) - len(old)
        if len(set(old + edit.replacement)) > 1:
            return f"indent the line with {'tabs' if edit.replacement[:1] == chr(9) else 'spaces'}, like its neighbours"
        unit = "tab" if "\t" in old + edit.replacement else "space"
        return (
            f"indent the line {abs(change)} {unit}{'s' if abs(change) > 1 else ''} {'more' if change > 0 else 'less'}"
        )
    if kind in ("line", "close", "fill"):
        side = "" if kind == "fill" else " after this one" if edit.replacement[0] == "\n" else " before this one"
        return f"add a line with {quoted(new)}{side}" if token.strip() else f"put {quoted(new)} on this line"
    if kind == "split" or start < edit.start == edit.end < end:
        whole = lexed.text[start : edit.start] + edit.replacement + lexed.text[edit.end : end]
        return f"replace {quoted(token)} with {quoted(whole)}"
    if not old:
        return f"insert {quoted(new)} {'after' if edit.start >= end else 'before'} {quoted(token)}"
    if len(old) == 1 and not (old.isascii() or old.isprintable() or new):
        return f"delete the invisible U+{ord(old):04X}"
    return f"replace {quoted(old.strip())} with {quoted(new)}" if new else f"delete {quoted(old.strip())}"
