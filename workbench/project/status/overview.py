"""The modules of a project with their states, as the window lists them."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from workbench.pinpoint.details.container import Packed
from workbench.project.history import timeline
from workbench.project.history.database import digest
from workbench.project.location import Location
from workbench.project.settings.project_file import FILE_NAME, PortStyle
from workbench.project.status.functions import FunctionState, State
from workbench.project.status.summary import gravest


@dataclass(frozen=True)
class ModuleSummary:
    source: str
    port: str
    has_port: bool
    state: State | None  # None if it has no code.
    size: int
    functions: Packed[list[FunctionState]]


@dataclass(frozen=True)
class Overview:
    modules: tuple[ModuleSummary, ...]
    other_ports: tuple[str, ...]
    other_files: tuple[str, ...]
    counts: Mapping[State, int]
    verdict: str | None  # The latest check's, while it still holds.
    change: str | None  # Why it no longer does.
    model: str | None
    inputs: tuple[str, ...]  # The files and folders whose change may bear on the verdict.
    version: str  # Changes with the Python and the settings.
    style: PortStyle = field(default_factory=PortStyle)

    @property
    def has_port(self) -> bool:
        return bool(self.other_ports) or any(module.has_port for module in self.modules)

    def with_edits(self, names: Collection[str]) -> Overview:
        """With the modules that have unsaved edits, or whose ports have, as not checked."""
        modules, counts = list(self.modules), Counter(self.counts)
        for at, module in enumerate(modules):
            if module.size and (module.source in names or module.port in names):
                functions = module.functions.open()
                counts.subtract(function.state for function in functions)
                counts["stale"] += len(functions)
                stale = [replace(function, state="stale", detail="it has unsaved edits") for function in functions]
                modules[at] = replace(module, state="stale", functions=Packed(stale))
        return replace(self, modules=(*modules,), counts=counts)


def read_overview(location: Location) -> Overview:
    with location.entered() as project:
        layout, status = project.look(), project.status()
        stale = status.objection[1] if status.objection and status.objection[0] == "stale" else None
        run = timeline.details(project.database, status.run) if status.run else {}
    verdict = None if stale else run.get("verdict")
    inputs = {*layout.hashes, *layout.port_data, *run.get("inputs", {}).get("files", ())}
    modules = []
    for name in layout.sources:
        functions, port = status.modules.get(name, []), layout.port_name(name)
        state = gravest(functions) if functions else None
        modules.append(ModuleSummary(name, port, port in layout.hashes, state, len(functions), Packed(functions)))
    spare = sorted(set(layout.ports) - {module.port for module in modules})
    others = (*layout.tests, *([FILE_NAME] if not location.files else []))
    version = digest(str([layout.hashes.get(name) for name in (FILE_NAME, *layout.sources)]).encode())
    change = stale if status.run else None
    return Overview(
        (*modules,),
        (*spare,),
        others,
        status.counts,
        verdict,
        change,
        layout.settings.model,
        (*inputs,),
        version,
        layout.style,
    )
