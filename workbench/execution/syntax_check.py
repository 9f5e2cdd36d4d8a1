"""Where Node finds a syntax error."""

import re
from dataclasses import dataclass

from workbench.execution.runtimes import find_node
from workbench.execution.workspace import NODE_OVERHEAD_MB, Workspace

CHECK_SECONDS = 30


@dataclass(frozen=True)
class SyntaxFault:
    line: int
    column: int | None
    message: str


def locate_syntax_error(workspace: Workspace, text: str, *, module: bool, strict: bool) -> SyntaxFault | None:
    """Parses the text without running it."""
    stem = workspace.new_stem()
    file = stem.with_suffix(".mjs" if module else ".cjs")
    prefix = '"use strict";' if strict and not module else ""
    file.write_bytes((prefix + text).encode())
    command = [find_node(workspace.options.node).path, "--check", str(file)]
    run = workspace.start(command, stem, workspace.node_environment, workspace.options.memory_mb + NODE_OVERHEAD_MB)
    run.child.wait_within(workspace.control, CHECK_SECONDS)
    said = run.child.log_tail(10**7)
    found = re.search(rf"{re.escape(file.name)}:(\d+)\n.*\n([ \t]*\^)?", said)
    if not found:
        return None
    line = int(found[1])
    column = len(found[2]) - (len(prefix) if line == 1 else 0) if found[2] else None
    return SyntaxFault(line, column, "".join(re.findall(r"^SyntaxError: (.*)", said, re.MULTILINE)[-1:]))
