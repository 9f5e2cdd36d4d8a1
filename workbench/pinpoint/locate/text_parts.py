"""A string that the port builds from parts, which no tracepoint compares: the statement that added the wrong part."""

import re

from workbench.execution.values import count_common_prefix
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.pinpoint.locate.differences import CallDifferences
from workbench.pinpoint.verdict.judge import Failure

# The literal text with which an appended part begins.
_LEADING_LITERAL = re.compile(r"""(?:\.push\(|\+=)\s*(["'`])((?:(?!\1|\$\{)[^\\])+)""")


def blame_text_part(suspect: Suspect, blame: Blame, failure: Failure, account: CallDifferences) -> Suspect:
    """Return `suspect` unless it says no more than that such a string differs, and the parts' literals show where."""
    element, difference = failure.element, suspect.difference
    is_vague = suspect.statement.kind == "return" or (difference is not None and blame.changes_kind(difference))
    if not is_vague or element is None or not (type(element.python) is type(element.javascript) is str):
        return suspect
    ran = [item for _, item in blame.history.ran(account.last_line) if item.scope == suspect.statement.scope]
    statement = next((item for item in ran if item.kind == "return"), suspect.statement)
    writers = sorted(
        {item for item in ran if statement.usage.reads & item.usage.writes.keys()}, key=lambda item: item.id
    )
    if any(outer.kind == "loop" for writer in writers for outer in blame.target.ancestors(writer)):
        return suspect
    mismatch, cursor, culprit = count_common_prefix(element.python, element.javascript), 0, None
    for writer in writers:
        literal = _LEADING_LITERAL.search(blame.target.text(writer))
        start = element.javascript.find(literal[2], cursor) if literal else -1
        if start > mismatch:
            break
        # A part with no literal may begin anywhere after the last one that has.
        culprit, cursor = (writer, start + len(literal[2])) if literal and start >= 0 else (None, cursor)
    if culprit is None:
        return suspect
    return Suspect("value", culprit, steps=account.last_paired, also=(statement,))
