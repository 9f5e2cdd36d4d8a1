"""What a report says before its findings: the API parity, and the port's conventions."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from workbench.pinpoint.parity.entries import ParityEntry
from workbench.pinpoint.report import Report

MAX_NAMED = 12
_PLURALS = {"class": "classes"}
_HEADINGS = {"missing": "no counterpart", "stub": "stubs", "differs": "other defaults"}


def _join_limited(texts: Sequence[str]) -> str:
    more = f", and {len(texts) - MAX_NAMED:,} more that --json lists" if len(texts) > MAX_NAMED else ""
    return ", ".join(texts[:MAX_NAMED]) + more


def format_parity(entries: Sequence[ParityEntry]) -> Iterator[str]:
    """Yield a heading and its lines, or nothing for a port that is complete."""
    if all(entry.state == "ported" for entry in entries):
        return
    totals, ported = Counter(entry.kind for entry in entries), Counter(e.kind for e in entries if e.state == "ported")
    counts = (f"{ported[kind]:,} of {total:,} {_PLURALS.get(kind, f'{kind}s')}" for kind, total in totals.items())
    yield f"the port has {', '.join(counts)}:"
    for state, heading in _HEADINGS.items():
        texts = [
            f"{entry.name} ({entry.detail})" if entry.detail else entry.name
            for entry in entries
            if entry.state == state
        ]
        yield from [f"{heading}: {_join_limited(texts)}"] * bool(texts)


def format_conventions(report: Report) -> Iterator[str]:
    lines = [
        *(f"{name} is passed as {representation}" for name, representation in report.manifest.values.items()),
        *(f"{name} {convention}" for name, convention in report.conventions.items()),
    ]
    for name, binding in report.manifest.to_json()["bindings"].items():
        # The port's own types show `parameters`.
        if settings := [f"{key} = {json.dumps(value)}" for key, value in binding.items() if key != "parameters"]:
            lines.append(f"{name}: {', '.join(settings)}")
    if lines:
        yield "conventions of the port, which are not findings:"
        yield from lines[:MAX_NAMED]
        yield from [f"and {len(lines) - MAX_NAMED:,} more; --json lists all"] * (len(lines) > MAX_NAMED)
