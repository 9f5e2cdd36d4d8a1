"""A report for the terminal, laid out like a compiler's error. Everything of the user's goes in as plain text."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from workbench.cli.common import counted, printable
from workbench.cli.parity_view import format_conventions, format_parity
from workbench.errors import InputError
from workbench.phrases import ranges
from workbench.pinpoint.report import Finding, Report, Values
from workbench.pinpoint.strength import Strength
from workbench.syntax.files import read_source

CONTEXT_LINES = 2
MAX_LINES = 14
MAX_LINE_LENGTH = 400
MAX_LISTED = 10
_VERDICT_STYLES = {"same": "bold green", "differs": "bold red", "syntax-error": "bold red", "unknown": "bold yellow"}


def new_console() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style, overflow="fold")


def show_report(report: Report) -> None:
    console = new_console()
    for heading, *lines in filter(None, map(list, (format_parity(report.parity), format_conventions(report)))):
        console.print(text(heading, "bold"))
        for line in lines:
            _indented(console, text(line))
        console.print()
    for finding in report.findings:
        _show_finding(console, finding)
    if report.skipped:
        console.print(text("not compared:", "bold yellow"))
        for skipped in report.skipped[:MAX_LISTED]:
            more = f" and {skipped.count - 1:,} more" if skipped.count > 1 else ""
            _indented(console, text(f"{skipped.call}{more}: {skipped.reason}"))
        _show_rest(console, len(report.skipped))
    _show_unreached(console, {**report.unreached_source, **report.unreached_target})
    if report.strength:
        _show_exploring(console, report.strength, report.python_fails)
    for note in report.notes:
        console.print(text(f"note: {note}"))
    if report.python and report.python.fallback_notice:
        console.print(text(f"note: {report.python.fallback_notice}"), soft_wrap=True)
    console.print(text(report.verdict, _VERDICT_STYLES[report.verdict]) + text(f": {_summary(report)}"), soft_wrap=True)


def print_trimmed(console: Console, content: RenderableType) -> None:
    """Prints without the spaces that tables pad their lines with."""
    for segments in console.render_lines(content, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def _indented(console: Console, content: Text | Table) -> None:
    print_trimmed(console, Padding(content, (0, 0, 0, 2), expand=False))


def _show_rest(console: Console, total: int) -> None:
    if total > MAX_LISTED:
        _indented(console, text(f"and {total - MAX_LISTED} more; --json lists all"))
    console.print()


def _summary(report: Report) -> str:
    words = {"passed": "agree", "failed": "differ", "accepted": "accepted", "skipped": "not compared"}
    parts = [
        f"{count:,} {words[state]}{'s' if count == 1 and state in ('passed', 'failed') else ''}"
        for state, count in report.calls.items()
        if count
    ]
    calls = f"of {counted(sum(report.calls.values()), 'call')}, {', '.join(parts)}" if parts else ""
    if report.verdict == "unknown":
        return report.reason or ""
    return f"{counted(len(report.findings), 'finding')}; {calls}" if report.findings else calls


def _show_unreached(console: Console, unreached: Mapping[str, Sequence[int]]) -> None:
    if unreached:
        console.print(text("not reached by any compared call, and so not checked:", "bold"))
        for file, lines in list(unreached.items())[:MAX_LISTED]:
            _indented(console, text(f"{file}: {ranges(lines)}"))
        _show_rest(console, len(unreached))


def _show_exploring(console: Console, strength: Strength, python_fails: Sequence[Finding]) -> None:
    one_way: dict[str, list[int]] = {}
    for branch in (*strength.source.unreached_branches, *strength.target.unreached_branches):
        one_way.setdefault(branch.file, []).append(branch.line)
    lists = {
        "conditions that were not both true and false:": [
            f"{file}: {ranges(dict.fromkeys(lines))}" for file, lines in one_way.items()
        ],
        "not explored:": [f"{each.function}: {each.reason}" for each in strength.unexplored],
        "where Python only falls over, the port does otherwise; this does not decide the verdict:": [
            f"{each.target_file}:{each.target_lines[0] if each.target_lines else 1}: {each.call} "
            f"{each.expected}; the port {each.actual}"
            for each in python_fails
        ],
    }
    for heading, lines in lists.items():
        if lines:
            console.print(text(heading, "bold"))
            for line in lines[:MAX_LISTED]:
                _indented(console, text(line))
            _show_rest(console, len(lines))
    for sentence in strength.sentences():
        console.print(text(sentence), soft_wrap=True)


def _show_finding(console: Console, finding: Finding) -> None:
    console.print(text(f"error[{finding.kind}]", "bold red") + text(f": {finding.message}", "bold"), soft_wrap=True)
    place = ":".join(
        str(part) for part in (finding.target_file, *finding.target_lines[:1], finding.target_column) if part
    )
    console.print(text("  --> ", "blue") + text(place), soft_wrap=True, end="\n\n")
    _labelled(console, [("imported by", step) for step in reversed(finding.import_chain)])
    if finding.call:
        breaks = f" (and {counted(finding.calls_broken - 1, 'other call')})" if finding.calls_broken > 1 else ""
        element = finding.outcome.element if finding.outcome else None
        first = f"{element.name} is {element.python} in Python, {element.javascript} in JavaScript" if element else None
        rows = [
            ("call", finding.call + breaks),
            ("test", finding.test),
            ("expected", finding.expected),
            ("actual", finding.actual),
        ]
        _labelled(console, [*rows, ("first at", first)])
    panes = Table.grid(padding=(0, 3), expand=True)
    panes.add_column(ratio=1)
    panes.add_column(ratio=1)
    panes.add_row(
        _pane(finding.source_file, finding.source_lines, "bold"),
        _pane(finding.target_file, finding.target_lines, "bold red"),
    )
    _indented(console, panes)
    console.print()
    _labelled(console, [("shows at", finding.symptom), ("by way of", finding.route)])
    if finding.variables or finding.inputs:
        _show_variables(console, finding)
    _labelled(console, [("cause", finding.cause), ("confirmed", finding.experiment), ("try", finding.suggestion)])


def _labelled(console: Console, rows: Sequence[tuple[str, str | None]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for label, content in rows:
        if content:
            table.add_row(text(label, "cyan"), text(content))
    if table.row_count:
        _indented(console, table)
        console.print()


@cache
def _lines(file: str) -> list[str]:
    try:
        return read_source(Path(file)).text.rstrip().split("\n")
    except InputError:
        return []


def _pane(file: str, marked: Sequence[int], style: str) -> Table:
    lines = _lines(file)
    near = {
        at for line in marked for at in range(line - CONTEXT_LINES, line + CONTEXT_LINES + 1) if 0 < at <= len(lines)
    }
    shown = {number: lines[number - 1].expandtabs(4).rstrip() for number in sorted(near)[:MAX_LINES]}
    margin = min((len(line) - len(line.lstrip()) for line in shown.values() if line), default=0)
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True, justify="right")
    table.add_row("", text(file, "underline"))
    for number, line in shown.items():
        gutter = text(f"> {number} |", style) if number in marked else text(f"{number} |", "blue")
        table.add_row(gutter, text(line[margin : margin + MAX_LINE_LENGTH], style if number in marked else ""))
    if not shown:
        table.add_row("", text("(no counterpart)", "dim"))
    return table


def _show_variables(console: Console, finding: Finding) -> None:
    table = Table.grid(padding=(0, 3))
    table.add_row("", "", text("Python", "underline"), text("JavaScript", "underline"))

    def add(role: str, values: Values, style: str) -> None:
        sides = ((values.python, values.python_type), (values.javascript, values.javascript_type))
        cells = (text(value, style) + text(f"  ({kind})", "dim") for value, kind in sides)
        table.add_row(text(role, "cyan"), text(values.name), *cells)

    for values in finding.inputs:
        add("before", values, "")
    for values in finding.variables:
        add("after", values, "bold")
        if values.element:
            add("first at", values.element, "bold")
    _indented(console, table)
    console.print()
