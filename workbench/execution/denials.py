"""Access that Node's sandbox denied to the port."""

from collections.abc import Mapping
from typing import Any

_ACTIONS = {
    "FileSystemRead": "read",
    "FileSystemWrite": "write",
    "ChildProcess": "start",
    "WorkerThreads": "start a worker thread",
    "Net": "use the network",
}


def is_denial(error: Mapping[str, Any]) -> bool:
    return error.get("code") == "ERR_ACCESS_DENIED"


def describe_denial(denial: Mapping[str, Any]) -> str:
    """`denial` has Node's `permission` and `resource`, or only its `message` for an API that is disabled."""
    if action := _ACTIONS.get(denial.get("permission", "")):
        access = f"the port tries to {action} {denial.get('resource', '')}".rstrip()
    else:
        access = f"the port needs access ({denial.get('message') or denial.get('permission')})"
    return f"{access}, which the sandbox denies; allow it with --no-sandbox"
