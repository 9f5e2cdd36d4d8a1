"""The representations of the library classes that generated calls pass and the tests do not."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from workbench.execution.manifest import REPRESENTATIONS, Manifest
from workbench.execution.recording import Recording
from workbench.execution.replay import Replayer
from workbench.execution.values import Value, descendants
from workbench.explore.library_values import get_class_name
from workbench.pinpoint.bindings.alternatives import list_representations
from workbench.pinpoint.bindings.inference import get_port_text


@dataclass(frozen=True)
class Agreement:
    share: float  # Of some generated calls.
    disagreeing_classes: Set[str]  # The classes of the values in the other calls.


def list_recorded_values(recordings: Sequence[Recording]) -> Iterator[Value]:
    """Yield the library values in the arguments of the recorded calls."""
    for recording in (recording for recording in recordings if b'"codec":' in recording.text):
        for call in recording.calls:
            for argument in (*call.get("args", ()), *call.get("keywords", {}).values()):
                yield from filter(get_class_name, descendants(argument, into_library_values=False))


def choose_representations(port: Replayer, measure_agreement: Callable[[Replayer], Agreement]) -> Replayer:
    """Return `port` with a representation for each class that SOURCE names. Those that it has are kept."""
    source_text, port_text = "\n".join(file.text for file in port.workspace.source), get_port_text(port)
    if not re.search(r"\b(decimal|datetime)\b", source_text):
        return port
    class_names = [name for name in REPRESENTATIONS if re.search(rf"\b{name}\b(?!\.| import)", source_text)]
    candidates = {
        name: list_representations(name, port_text) for name in class_names if name not in port.manifest.values
    }
    if not candidates:
        return port
    port = replace(
        port, inferred=port.inferred | Manifest(values={name: names[0] for name, names in candidates.items()})
    )
    best_agreement = measure_agreement(port)
    for class_name, representations in candidates.items():
        for representation in representations[1:]:
            if class_name not in best_agreement.disagreeing_classes:
                break
            trial = replace(port, inferred=port.inferred | Manifest(values={class_name: representation}))
            if (agreement := measure_agreement(trial)).share > best_agreement.share:
                port, best_agreement = trial, agreement
    return port
