"""How the two programs are run and compared."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from workbench.execution.manifest import Manifest


@dataclass(frozen=True)
class RunOptions:
    python: Path | None = None  # By default the one that `find_python` finds.
    node: Path | None = None  # By default WORKBENCH_NODE, the preferences, or else the one on PATH.
    sandbox: bool = True
    guarded: bool = False  # Whether the Python is stopped before it acts on the machine, as generated calls are.
    traces_reads: bool = field(default=False, kw_only=True)  # Whether the Python's summary lists what it read.
    samples_types: bool = field(default=False, kw_only=True)  # Whether it lists the types inside SOURCE's functions.
    # A call of the port's may take this long, plus SLOWDOWN times what the Python took.
    call_seconds: float = 3.0
    python_seconds: float = 600.0  # For the whole of the Python tests.
    memory_mb: int = 2048
    compare_output: bool = True
    # Some hundreds of units in the last place: what a library function or the order of a long sum can change.
    relative_tolerance: float = 1e-13
    absolute_tolerance: float = 0.0
    names: Mapping[str, str] = field(default_factory=dict)  # Python name to JavaScript name.
    manifest: Manifest = field(default_factory=Manifest)  # What the user says of it. The rest is inferred.

    @property
    def tolerance(self) -> dict[str, float]:
        """As comparator.mjs takes it."""
        return {"relative": self.relative_tolerance, "absolute": self.absolute_tolerance}
