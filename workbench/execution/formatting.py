"""Formatting code with Prettier, and following each line to where it went."""

import json
from collections.abc import Mapping
from pathlib import Path

from workbench.errors import SetupError
from workbench.execution.runtimes import find_node
from workbench.execution.workspace import NODE_OVERHEAD_MB, Workspace
from workbench.paths import RESOURCES
from workbench.syntax.builder import walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript

SECONDS = 600
TOOLS = RESOURCES / "tools"
NOT_FORMATTED = (
    "The package is not formatted, because the workbench was installed without Prettier. "
    "Install the workbench again where npm is on the PATH."
)
_ANCHORS = frozenset({"identifier", "this", "return", "throw", "break", "continue"})  # Prettier keeps these in order.


def has_prettier() -> bool:
    return (TOOLS / "node_modules" / "prettier" / "standalone.mjs").is_file()


def formatted(texts: Mapping[str, str], workspace: Workspace) -> dict[str, str]:
    """By path. A text that Prettier cannot read stays as it is."""
    if not has_prettier():
        return dict(texts)
    stem = workspace.new_stem()
    job, answer = stem.with_suffix(".job"), stem.with_suffix(".answer")
    job.write_text(json.dumps(texts), encoding="ascii")
    command = [find_node(workspace.options.node).path, str(TOOLS / "format.mjs"), str(job), str(answer)]
    run = workspace.start(command, stem, workspace.node_environment, workspace.options.memory_mb + NODE_OVERHEAD_MB)
    if run.child.wait_within(workspace.control, SECONDS) != 0:
        raise SetupError(f"Prettier did not finish: {run.child.log_tail(300)}. Raise --memory, or take fewer modules.")
    return dict(json.loads(answer.read_bytes()))


def earlier_lines(before: str, now: str) -> dict[int, int]:
    """For each line of the formatted text, the line that its first name stood on."""

    def lines(text: str) -> list[int]:
        root = parse_javascript(SourceFile(Path("port.mjs"), text))
        return [
            line for _, line in sorted((n.start_byte, n.start_point[0] + 1) for n in walk(root) if n.type in _ANCHORS)
        ]

    return dict(reversed(list(zip(lines(now), lines(before), strict=False))))
