"""Finding the Node that runs the port."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.errors import SetupError
from workbench.preferences import get_node_name
from workbench.syntax.erasure.stripping import TYPE_STRIPPER

MINIMUM_NODE_VERSION = 26
REQUIRED_NODE = f"Node {MINIMUM_NODE_VERSION} or later"


@dataclass(frozen=True)
class NodeRuntime:
    path: str
    version: tuple[int, ...]

    @property
    def release(self) -> str:
        return ".".join(map(str, self.version))


def find_node(chosen: Path | None) -> NodeRuntime:
    """Return the Node to use. TypeScript is read with the same one from then on."""
    name = get_node_name(chosen)
    path = shutil.which(name)
    if path is None:
        where = "Node is not on PATH" if name == "node" else f"{name} is not a program"
        raise SetupError(f"{where}. Install {REQUIRED_NODE}, or give its path with --node.")
    node = _identify(os.path.abspath(path))
    TYPE_STRIPPER.select_node(node.path if chosen else None)
    return node


@cache
def _identify(path: str) -> NodeRuntime:
    try:
        said = subprocess.run([path, "--version"], capture_output=True, timeout=20, stdin=subprocess.DEVNULL).stdout
    except OSError, subprocess.TimeoutExpired:
        said = b""
    found = re.match(rb"v(\d+)\.(\d+)\.(\d+)", said)
    if not found:
        raise SetupError(f"{path} does not answer as Node does. Give the path of {REQUIRED_NODE} with --node.")
    node = NodeRuntime(path, tuple(map(int, found.groups())))
    if node.version[0] < MINIMUM_NODE_VERSION:
        raise SetupError(f"{path} is Node {node.release}. Install {REQUIRED_NODE}, or give one with --node.")
    return node
