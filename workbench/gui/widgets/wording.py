"""The window's words for states, counts and remedies."""

import re
from typing import NamedTuple

from workbench.phrases import counted
from workbench.pinpoint.quick import QuickAnswer
from workbench.pinpoint.report import Report


class Look(NamedTuple):
    word: str
    shape: str
    ink: str


# For functions, calls and verdicts.
STATES = {
    "same": Look("same", "same", "good"),
    "differs": Look("differs", "differs", "bad"),
    "syntax-error": Look("syntax error", "differs", "bad"),
    "unknown": Look("unknown", "unknown", "doubt"),
    "stale": Look("unchecked", "stale", "muted"),
    "not-translated": Look("no port", "not-translated", "muted"),
    "never-exercised": Look("untested", "never-exercised", "muted"),
    "passed": Look("agrees", "same", "good"),
    "failed": Look("differs", "differs", "bad"),
    "skipped": Look("not compared", "unknown", "doubt"),
    "accepted": Look("accepted", "accepted", "muted"),
}

# Messages name the command line's remedies. These are the window's.
_REMEDIES = {
    r"with --(python-timeout|timeout|memory|python|node)\b": "in Settings",
    r"[Gg]ive --python\b": "In Settings, give",
    r"with --accept and a new --reason": "in the Findings or Calls panel",
    r"with --accept\b": "in the Calls panel",
    r"with --no-sandbox\b": "by turning off Run > Use the Sandbox",
    r"with --tests\b": "as `tests` in workbench.toml, or in Compare Two Files",
    r"pass --pair \S+": "use Go > Pair These Lines on the first line of each",
    r"[Rr]un `workbench translate`": "use Translate",
    r"Allow more with --seconds": "Try again",
    r"with --model\b": "in Translate",
    r"Give --model\b": "Choose",
}


def in_window(message: str) -> str:
    for pattern, words in _REMEDIES.items():
        message = re.sub(pattern, words, message)
    return quoted(message)


def quoted(message: str) -> str:
    """Messages mark code with backticks, as is usual in a terminal."""
    return re.sub(r"`([^`\n]+)`", "\u201c\\1\u201d", message)


def early_words(answer: QuickAnswer) -> str:
    if answer.load_error:
        return f"The port does not load: {answer.load_error}."
    if not answer.reaching:
        return "No recorded call reaches the edit."
    tried = answer.agreeing + answer.differing
    head = f"The edited function is reached by {counted(answer.reaching, 'call')}."
    if answer.differing:
        return f"{head} {answer.differing:,} of {tried:,} tried first went wrong: {answer.example}"
    return f"{head} {tried:,} tried first, and no difference so far." if tried else head


def call_counts(report: Report) -> str:
    calls = report.calls
    others = (f"{calls[state]:,} {STATES[state].word}" for state in ("accepted", "skipped") if calls.get(state))
    total = sum(calls.values())
    return ", ".join([f"{calls.get('passed', 0):,} of {total:,} calls agree", *others]) if total else ""
