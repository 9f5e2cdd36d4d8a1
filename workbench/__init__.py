"""Migration Workbench. The names in `__all__` are public, as docs/commands.md describes; all else may change."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "check_port": "pinpoint.check",
    "explore_port": "explore.job",
    "map_files": "mapping.source_map",
    "Options": "pinpoint.options",
    "RunOptions": "execution.options",
    "Control": "control",
    "WorkbenchError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)
