"""A first answer after an edit of the port, from a few of the calls that reach it. It never decides a verdict."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.insertions import javascript_text
from workbench.execution.recording import call_text, error_text
from workbench.execution.values import encode
from workbench.execution.workspace import Workspace
from workbench.pinpoint.details.call_index import CallIndex
from workbench.pinpoint.verdict.judge import Failure, judge
from workbench.syntax.files import SourceFile, read_source

# A test's calls build on each other, so whole tests are taken, up to this many calls or this much of Python's time.
MOST_CALLS, MOST_PYTHON_SECONDS = 100, 0.02
PATIENCE_SECONDS = 2.0


@dataclass(frozen=True)
class QuickAnswer:
    reaching: int  # Calls that reach the edit.
    agreeing: int = 0
    differing: int = 0
    example: str | None = None  # A call that differs.
    load_error: str | None = None


def try_edits(
    indexes: Sequence[CallIndex], texts: Mapping[str, str], control: Control, *, sandbox: bool
) -> QuickAnswer | None:
    """`texts` has the files that are open. None unless only the port has changed since the calls were indexed."""
    answer = None
    for index in indexes:
        try:
            source, target = (
                [_now(file, texts) for file in side] for side in (index.subject.source, index.subject.target)
            )
            code = list(map(javascript_text, target))
        except InputError:
            return None
        changed = [at for at, file in enumerate(index.subject.target) if file.text != target[at].text]
        if not changed or [file.text for file in source] != [file.text for file in index.subject.source]:
            return None
        changes = {at: _changes(index.subject.target[at], target[at]) for at in changed}
        reaching = {call for at in changed for call in _reaching(index, at, changes[at])} & (
            index.passed | index.failed
        )
        if reaching:
            edited = {statement for at in changed for statement in _edited(index, at, changes[at])}
            return _replay(index, code, reaching, _chosen(index, reaching, edited), control, sandbox)
        answer = QuickAnswer(0)
    return answer


def _now(file: SourceFile, texts: Mapping[str, str]) -> SourceFile:
    name = file.path.as_posix()
    return SourceFile(file.path, texts[name]) if name in texts else read_source(file.path)


def _changes(checked: SourceFile, now: SourceFile) -> list[tuple[int, int]]:
    """Of the lines that were checked, as slices."""
    opcodes = SequenceMatcher(None, checked.lines, now.lines).get_opcodes()
    return [(start, end) for tag, start, end, _, _ in opcodes if tag != "equal"]


def _edited(index: CallIndex, number: int, changes: Sequence[tuple[int, int]]) -> Iterator[int]:
    """The Python's statements for the changed lines, or for the line after an added one."""
    lines = (line for start, end in changes for line in range(start + 1, max(end, start + 1) + 1))
    return (index.counterparts[number, line] for line in lines if (number, line) in index.counterparts)


def _reaching(index: CallIndex, number: int, changes: Sequence[tuple[int, int]]) -> Iterator[int]:
    """An edit outside the functions that have a counterpart counts for all of its file's."""
    spans = index.spans.get(number, ())
    for start, end in changes:
        around = [span for span in spans if span.first <= min(start + 1, end) and max(start + 1, end) <= span.last]
        hit = [max(around)] if around else [x for x in spans if x.first <= end and start < x.last] or spans
        yield from (
            (call for span in hit for call in index.callers.get(span.scope, ())) if hit else index.passed | index.failed
        )


def _chosen(index: CallIndex, reaching: Collection[int], edited: Collection[int]) -> list[int]:
    """Tests with a call that differed come first, then those that run an edited statement, and then the cheapest."""
    last = {index.tests[call]: call for call in sorted(reaching)}
    tests: dict[str, list[int]] = {}
    for call, test in enumerate(index.tests):
        if call <= last.get(test, -1):
            tests.setdefault(test, []).append(call)
    urgent = {index.tests[call] for call in index.failed if call in reaching}
    direct = {index.tests[call] for call in reaching if index.runs_any(call, edited)}
    cost = {test: sum(index.seconds[call] for call in calls) for test, calls in tests.items()}
    chosen, seconds = list[int](), 0.0
    for test in sorted(tests, key=lambda test: (test not in urgent, test not in direct, cost[test], len(tests[test]))):
        if chosen and (len(chosen) + len(tests[test]) > MOST_CALLS or seconds + cost[test] > MOST_PYTHON_SECONDS):
            break
        chosen += tests[test]
        seconds += cost[test]
    return sorted(_with_setup(index, chosen))


def _with_setup(index: CallIndex, chosen: Sequence[int]) -> set[int]:
    """With the calls that made their objects and set them up, as a module or a shared fixture does for many tests."""
    setup: dict[int, list[int]] = {}
    for call, objects in enumerate(index.objects[: max(chosen) + 1]):
        for calls in (setup.setdefault(handle, []) for handle in objects):
            if not calls or index.tests[calls[0]] == index.tests[call]:
                calls.append(call)
    needed, waiting = set(chosen), list(chosen)
    for call in waiting:
        earlier = {other for handle in index.objects[call] for other in setup[handle] if other < call} - needed
        needed |= earlier
        waiting += earlier
    return needed


def _replay(
    index: CallIndex,
    code: Sequence[str],
    reaching: Collection[int],
    chosen: Sequence[int],
    control: Control,
    sandbox: bool,
) -> QuickAnswer:
    options = replace(index.options, sandbox=sandbox)
    # Objects that the tests made are described once, by whichever call met them first.
    earlier = (line for line in index.lines[: 2 * chosen[-1] : 2] if b'"defines"' in line)
    definitions = {handle: value for line in earlier for handle, value in json.loads(line).get("defines", {}).items()}
    lines = [encode({"skip": True, "defines": definitions}), b"null"]
    lines += (line for call in chosen for line in index.lines[2 * call : 2 * call + 2])
    files = [{**file, "text": text} for file, text in zip(index.job["files"], code, strict=True)]
    with Workspace(index.subject, options, control) as workspace:
        calls = workspace.new_stem().with_suffix(".calls")
        calls.write_bytes(b"\n".join([*lines, b""]))
        run = workspace.start_node({**index.job, "files": files, "calls": str(calls), "last": len(chosen)})
        run.child.wait_within(control, PATIENCE_SECONDS)
        outcomes, summary = run.lines("outcomes")[2:], run.summary() or {}
    if "load" in summary:
        return QuickAnswer(len(reaching), load_error=error_text(summary["load"]))
    verdicts = {
        call: judge(call, index.lines[2 * call + 1], outcome)
        for call, outcome in zip(chosen, outcomes, strict=False)
        if call in reaching
    }
    differing = [call for call, verdict in verdicts.items() if isinstance(verdict, Failure)]
    example = call_text(json.loads(index.lines[2 * differing[0]]), 60) if differing else None
    return QuickAnswer(len(reaching), sum(verdict is None for verdict in verdicts.values()), len(differing), example)
