"""Differences go through an ordinary check, without probes and with fresh children, which also locates them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import starmap

from workbench.execution.recording import PendingRecording, Recording, python_summary
from workbench.execution.replay import Replayer
from workbench.execution.suites import Suite
from workbench.explore.differences import DifferingInput
from workbench.explore.spelling import KEPT_HEADING, calling_test, name_of_test
from workbench.pinpoint.acceptance.acceptor import Acceptor
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.details.container import Details
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding

MAX_HANGING = 2  # Each takes seconds to confirm.
END_IMPORTS = "__wb_end_imports__"  # As in workbench_child/exploring/guard.py.
_IMPORT = re.compile(r"^ +(import [\w.]+)$", re.MULTILINE)


@dataclass(frozen=True)
class Confirmed:
    finding: Finding
    differences: Sequence[DifferingInput]  # The one that the finding shows comes first.
    details: Details  # Of all that were confirmed with it.


def confirmed(port: Replayer, options: Options, differences: Sequence[DifferingInput]) -> list[Confirmed]:
    """One for each line. Those on the nearest inputs come first."""
    hanging = {each.scenario[-1].key: each for each in reversed(differences) if each.hangs}
    # After a hang no more calls of that function are made, so those come last.
    tried = [*(each for each in differences if not each.hangs), *list(hanging.values())[-MAX_HANGING:]]
    workspace = port.workspace
    recording = _record_inputs(port, dict(enumerate(tried)))
    if recording is None or not recording.calls:
        return []
    numbers = [int(call["test"].rpartition("_")[2]) for call in recording.calls]
    acceptor = Acceptor(workspace.subject.acceptance_file, options)
    comparison = Comparison(replace(port, recording=recording), options, acceptor)
    comparison.preference = lambda at: tried[numbers[at]].size
    details = comparison.report().details
    found = []
    for group in comparison.groups:
        inputs = [tried[at] for at in dict.fromkeys(numbers[at] for at in (group.failure.call, *group.calls))]
        found.append(Confirmed(replace(group.finding, test=None), inputs, details))
    return sorted(found, key=lambda each: (min(one.distance for one in each.differences), -len(each.differences)))


def _record_inputs(port: Replayer, inputs: Mapping[int, DifferingInput]) -> Recording | None:
    """Record `inputs`, by test number. One that attempts an effect only in a fresh process is left out."""
    workspace = port.workspace
    while inputs:
        tests = "".join(starmap(_numbered, inputs.items()))
        imports = "".join(f"{statement}\n" for statement in sorted(set(_IMPORT.findall(tests))))
        file = workspace.new_stem().with_suffix(".py")
        file.write_text(f"{KEPT_HEADING}{tests}\n{imports}{END_IMPORTS}()\n", encoding="utf-8")
        pending = PendingRecording(workspace, Suite("unittest", file), path=port.recording.import_path)
        denied_tests = python_summary(workspace, pending.run, "The generated calls").get("denied_tests", ())
        allowed = {number: item for number, item in inputs.items() if f"test_{number:04}" not in denied_tests}
        if len(allowed) == len(inputs):
            return pending.finish()
        inputs = allowed
    return None


def _numbered(number: int, difference: DifferingInput) -> str:
    return calling_test(difference).replace(name_of_test(difference.scenario), f"test_{number:04}", 1)
