"""The report for a reviewer: one HTML page that needs nothing else, and runs no script."""

import html
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from string import Template

from workbench import __version__
from workbench.paths import RESOURCES
from workbench.phrases import counted, printable, ranges
from workbench.pinpoint.details.call_log import LoggedCall
from workbench.pinpoint.report import CallState
from workbench.project.export.authorship import lines_by_author
from workbench.project.export.proof import ExportProof
from workbench.project.status.functions import function_states

MAX_ROWS = 300  # Of calls, in one table.
_VERDICTS = {"same": "Same", "differs": "Differs", "unknown": "Could not tell"}
_CALLS: dict[CallState, str] = {
    "passed": "in agreement",
    "failed": "different",
    "accepted": "accepted as different",
    "skipped": "not compared",
}
_STATES = {
    "accepted": "not proved: a difference was accepted",
    "never-exercised": "no test reaches it",
    "not-translated": "not ported",
    "unknown": "could not tell",
}


class Html(str):
    """Markup of our own. Any other string that goes into the page is escaped."""


def _tag(name: str, *content: object, **attributes: str) -> Html:
    given = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(value)}"' for key, value in attributes.items() if value
    )
    inner = "".join(part if isinstance(part, Html) else html.escape(printable(str(part))) for part in content)
    return Html(
        f"<{name}{given}>{inner}</{name}>" + ("\n" if name not in ("span", "code", "td", "th", "a", "strong") else "")
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    body = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("table", _tag("tr", *(_tag("th", heading) for heading in headings)), *body)


def _code(text: object) -> Html:
    return _tag("code", text)


def _name(path: Path | str) -> str:
    """Without the folders of this machine."""
    name = Path(os.path.relpath(path))
    return name.name if name.parts[:1] == ("..",) else name.as_posix()


def review_page(proof: ExportProof, title: str, authors: Mapping[Path, list[str]] | None) -> str:
    """`authors` has each line's writer for each of the port's files, where there is a history."""
    calls = list(proof.report.details.calls())
    parts = (
        _verdict(proof),
        *_findings(proof),
        *_functions(proof, calls),
        *_unchecked(proof, calls),
        *_writers(authors),
        *_sources(proof),
    )
    now = f"{datetime.now(UTC):%Y-%m-%d at %H:%M} UTC"
    made = f"Checked on {now} by Migration Workbench {__version__}, with Node {proof.node}."
    page = Template((RESOURCES / "export" / "report.html").read_text(encoding="utf-8"))
    return page.substitute(title=html.escape(title), made=html.escape(made), body="".join(parts))


def _verdict(proof: ExportProof) -> Html:
    report, run = proof.report, proof.options.run
    counts = ", ".join(f"{report.calls[state]:,} {text}" for state, text in _CALLS.items() if report.calls.get(state))
    total = counted(sum(report.calls.values()), "call")
    lines = [
        f"{total} recorded in Python and replayed on the port: {counts}." if counts else "No call was compared.",
        "That says nothing of inputs that the tests never pass.",
    ]
    rules = (
        "Results, exceptions and changed arguments are compared"
        f"{', and so is printed text' if run.compare_output else '; printed text is not'}. "
        f"Floats agree within {run.relative_tolerance:g} relative or {run.absolute_tolerance:g} absolute. "
        "Of an exception, all that the tests look at is compared."
    )
    said = (" ".join(lines), *filter(None, [report.reason]), rules, *report.notes)
    return _tag(
        "div",
        _tag("strong", _VERDICTS[report.verdict]),
        *(_tag("p", text) for text in said),
        class_=f"verdict {report.verdict}",
    )


def _findings(proof: ExportProof) -> Iterator[Html]:
    if findings := proof.report.findings:
        yield _tag("h2", "What differs")
        places = (":".join(map(str, (_name(found.target_file), *found.target_lines[:1]))) for found in findings)
        rows = (
            (_code(place), found.message, *(_code(text or "") for text in (found.call, found.expected, found.actual)))
            for place, found in zip(places, findings, strict=True)
        )
        yield _table(("Where", "Finding", "Call", "Python", "JavaScript"), rows)


def _functions(proof: ExportProof, calls: Sequence[LoggedCall]) -> Iterator[Html]:
    direct = Counter(
        (_name(call.definition[0]), call.definition[1]) for call in calls if call.definition and call.state == "passed"
    )
    # The calls of a constructor are recorded as calls of its class.
    made = Counter(
        (_name(call.definition[0]), call.call.partition("(")[0])
        for call in calls
        if call.definition and call.state == "passed"
    )
    rows = []
    for function in function_states(proof.pairs, proof.report, _name):
        count = direct[function.module, function.line] or made[function.module, function.name.removesuffix(".__init__")]
        state = _tag("span", _STATES.get(function.state, function.state), class_=function.state)
        through = "only through other functions" if function.state == "same" else ""
        rows.append((_code(function.module), _code(function.name), state, f"{count:,}" if count else through))
    yield _tag("h2", "What was proved")
    yield _table(("Module", "Function", "State", "Calls that agree"), rows)


def _unchecked(proof: ExportProof, calls: Sequence[LoggedCall]) -> Iterator[Html]:
    report = proof.report
    yield _tag("h2", "What no test reached")
    unreached = {**report.unreached_source, **report.unreached_target}
    rows = [(_code(_name(file)), ranges(lines)) for file, lines in unreached.items()]
    measured = not any("measure" in note for note in report.notes)
    yield (
        _table(("File", "Lines"), rows)
        if rows
        else _tag("p", "Every statement on both sides was reached." if measured else "See the notes above.")
    )
    yield _tag("h2", "Differences that were accepted")
    if patterns := proof.options.accepted:
        yield _tag("p", "Accepted as ", *(Html(_code(pattern) + " ") for pattern in patterns))
    yield from _calls([call for call in calls if call.state == "accepted"], "None.")
    if skipped := [call for call in calls if call.state == "skipped"]:
        yield _tag("h2", "Calls that could not be compared")
        yield from _calls(skipped, "")


def _calls(calls: Sequence[LoggedCall], none: str) -> Iterator[Html]:
    rows = [(*map(_code, (call.call, call.expected, call.actual)), call.remark, call.test) for call in calls[:MAX_ROWS]]
    yield _table(("Call", "Python", "JavaScript", "Reason", "Test"), rows) if rows else _tag("p", none)
    if len(calls) > MAX_ROWS:
        yield _tag("p", f"And {len(calls) - MAX_ROWS:,} more, which the package's tests list as skipped.")


def _writers(authors: Mapping[Path, list[str]] | None) -> Iterator[Html]:
    yield _tag("h2", "Who wrote what")
    if authors is None:
        yield _tag("p", "Not known: the port was exported outside a project, so it has no history.")
        return
    written = (
        (path, author, lines) for path, each in authors.items() for author, lines in lines_by_author(each).items()
    )
    yield _table(
        ("File", "Written by", "Lines", "Which"),
        (
            (_code(_name(path)), author, f"{len(lines):,}", ranges(_without_gaps(lines, authors[path])))
            for path, author, lines in written
        ),
    )


def _without_gaps(lines: list[int], authors: list[str]) -> list[int]:
    """With the blank lines between two of one writer's, which keeps the list short."""
    gaps = (range(a + 1, b) for a, b in pairwise(lines) if not any(authors[a : b - 1]))
    return sorted([*lines, *(line for gap in gaps for line in gap)])


def _sources(proof: ExportProof) -> Iterator[Html]:
    yield _tag("h2", "The code")
    yield _tag("p", "A ring marks each line that no test reached.", class_="muted")
    unreached = {**proof.report.unreached_source, **proof.report.unreached_target}
    for file in (*proof.subject.source, *proof.subject.target):
        marked = set(unreached.get(str(file.path), ()))
        lines = enumerate(file.text.rstrip("\n").split("\n"), 1)
        spans = (
            _tag("span", text, data_line=str(line), class_="unreached" if line in marked else "")
            for line, text in lines
        )
        yield _tag("details", _tag("summary", _code(_name(file.path))), _tag("pre", *spans))
