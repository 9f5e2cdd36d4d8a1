"""A syntax finding, with the edit that the typo locator proposes."""

import contextlib
from dataclasses import replace
from pathlib import Path

from workbench.errors import CancelledError, WorkbenchError
from workbench.execution.runtimes import find_node
from workbench.execution.workspace import Workspace
from workbench.pinpoint.report import Finding
from workbench.syntax.typescript import is_typescript


def with_suggestion(finding: Finding, workspace: Workspace, text: str, *, strict: bool) -> Finding:
    """A syntax finding with the locator's token and edit. The line stays Node's, and no corpus is learned for this."""
    # Imported here, since few checks need them.
    from workbench.naturalness.corpus.learning import open_default
    from workbench.naturalness.typos.locator import examine

    if is_typescript(Path(finding.target_file)):
        return finding
    corpus = None
    with contextlib.suppress(WorkbenchError):  # The locator does without a damaged corpus.
        corpus = open_default(Path(finding.target_file))
    try:
        node = find_node(workspace.options.node).path
        seen = examine(
            text, "javascript", corpus, workspace.control, dialect="module" if strict else "commonjs", node=node
        )
    except CancelledError:
        raise
    except WorkbenchError:
        return finding
    if not seen.fault:
        return finding
    suspect = seen.suspects[0]
    elsewhere = f"on line {suspect.line}, " if suspect.line not in finding.target_lines else ""
    return replace(
        finding, token=suspect.token or None, suggestion=suspect.suggestion and elsewhere + suspect.suggestion
    )
