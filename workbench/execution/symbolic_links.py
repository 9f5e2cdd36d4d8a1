"""The symbolic links among the tests' temporary files.

Node's permission model lets no sandboxed process create a symbolic link. So the workbench creates one for each
target inside the temporary directory, and the replay hard-links it to the path at which the tests had it.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

SCRATCH_PLACEHOLDER = "/tmp/workbench-files"  # The temporary directory, as a recording names it.


def list_link_targets(calls: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return the recorded targets of the links that stay inside the temporary directory."""
    inside: dict[str, bool] = {}
    for call in calls:
        for name, entry in call.get("files", {}).items():
            if isinstance(content := entry["content"], list):
                destination = os.path.normpath(os.path.join(SCRATCH_PLACEHOLDER, os.path.dirname(name), content[0]))
                is_inside = Path(destination).is_relative_to(SCRATCH_PLACEHOLDER)
                inside[content[0]] = inside.get(content[0], True) and is_inside
    return [target for target, is_inside in inside.items() if is_inside]


def create_links(targets: Sequence[str], directory: Path, scratch: Path) -> None:
    """Create a link to each of `targets` in `directory`, named by its index. `scratch` replaces the placeholder."""
    directory.mkdir()
    for index, target in enumerate(targets):
        (directory / str(index)).symlink_to(target.replace(SCRATCH_PLACEHOLDER, str(scratch), 1))
