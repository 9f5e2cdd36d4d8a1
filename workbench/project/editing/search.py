"""Searching the Python, the port and the tests."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from workbench.errors import InputError
from workbench.project.location import Location
from workbench.syntax.files import read_source

MOST_MATCHES = 1000
MOST_SHOWN = 200  # Characters of a line.


class Match(NamedTuple):
    file: str
    line: int
    text: str


def search_pattern(wanted: str, *, match_case: bool, whole_words: bool) -> re.Pattern[str]:
    text = re.escape(wanted)
    return re.compile(rf"(?<![\w$]){text}(?![\w$])" if whole_words else text, re.NOFLAG if match_case else re.I)


def search(location: Location, texts: Mapping[str, str], pattern: re.Pattern[str]) -> list[Match]:
    """`texts` has the files that are open, which count as they are in their editors."""
    with location.entered() as project:
        layout = project.look()
    matches: list[Match] = []
    for name in (*layout.sources, *layout.ports, *layout.tests):
        with suppress(InputError):  # Opening a file that cannot be read says why.
            lines = (texts[name] if name in texts else read_source(location.root / name).text).split("\n")
            found = (
                Match(name, at, line.strip()[:MOST_SHOWN]) for at, line in enumerate(lines, 1) if pattern.search(line)
            )
            matches += islice(found, MOST_MATCHES - len(matches))
    return matches
