"""The places in a port's text at which it throws for want of a rule."""

import re

_STUB = re.compile(r'(\buntranslated\(\s*"[^"]*?\.py):(\d+): ([^"]*)"')


def stubs_in(text: str) -> list[tuple[int, str]]:
    """The line of the Python, and what has no rule there."""
    return [(int(line), what) for _, line, what in _STUB.findall(text)]


def without_line_numbers(text: str) -> str:
    return _STUB.sub(r'\1: \3"', text)
