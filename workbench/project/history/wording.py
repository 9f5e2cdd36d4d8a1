"""Entries of the history in words."""

from collections.abc import Iterator
from datetime import datetime

from workbench.project.history.database import Row


def local_time(entry: Row) -> str:
    return datetime.fromisoformat(f"{entry['at']}Z").astimezone().strftime("%Y-%m-%d %H:%M")


def summary(entry: Row) -> str:
    if entry["kind"] == "run":
        counts = ", ".join(
            f"{entry[state]:,} {state}" for state in ("passed", "failed", "skipped", "accepted") if entry[state]
        )
        return f"check: {entry['verdict']}{f' ({counts})' if counts else ''}"
    author = " ".join(filter(None, (entry["author"], entry["model"])))
    return f"{entry['path']}{' deleted' * entry['deleted']}, by {author}" + (
        f", {entry['note']}" if entry["note"] else ""
    )


def run_lines(run: Row) -> Iterator[str]:
    report = run["report"]
    yield from ([f"  {report['reason']}"] if report["reason"] else [])
    for finding in report["findings"]:
        place = ":".join(map(str, (finding["target_file"], *finding["target_lines"][:1])))
        yield f"  {place}: {finding['message']}"
        yield from (
            f"    {name:<9}{finding[name]}" for name in ("call", "expected", "actual", "cause") if finding[name]
        )
    yield from (f"  not compared: {skipped['call']}: {skipped['reason']}" for skipped in report["skipped"])
    yield from (f"  accepted: {pattern}" for pattern in run["inputs"]["settings"]["accepted"])
    yield from (
        f"  {used['suite']}: {'recording reused' if used['reused'] else 'recorded'}" for used in run["recordings"]
    )
    yield from (f"  {seconds:6.2f} s  {stage}" for stage, seconds in run["timings"].items())
    yield f"  {run['versions']}"
