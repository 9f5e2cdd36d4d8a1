"""A package's name and version, as npm takes them and Node resolves them."""

import json
import os
import re
import subprocess

from workbench.errors import InputError, SetupError
from workbench.execution.runtimes import NodeRuntime

_NAME = re.compile(r"(@[a-z\d][a-z\d_.-]*/[a-z\d_-]|[a-z\d])[a-z\d_.-]*", re.ASCII)
_LONGEST_NAME, _LONGEST_VERSION = 214, 256
_FORBIDDEN = ("node_modules", "favicon.ico")
_NUMBER = r"(0|[1-9]\d{0,14})"
_LABEL = r"(0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)"
_VERSION = re.compile(
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_LABEL}(\.{_LABEL})*)?(\+[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?", re.ASCII
)


def check_version(version: str) -> None:
    if len(version) > _LONGEST_VERSION or not _VERSION.fullmatch(version):
        raise InputError(f"npm takes no version {version!r}. Give one such as 1.0.0 or 1.0.0-rc.1.")


def check_name(name: str, node: NodeRuntime) -> None:
    if len(name) > _LONGEST_NAME or name in _FORBIDDEN or not _NAME.fullmatch(name):
        raise InputError(f"npm takes no package named {name!r}. Use lower-case letters, digits and hyphens.")
    if name in _built_in(node):
        raise InputError(
            f"Node has a module {name!r} of its own, which would be imported instead. Choose another name."
        )


def default_name(python_name: str, node: NodeRuntime) -> str:
    name = re.sub(r"[^a-z\d]+", "-", python_name.lower())[:_LONGEST_NAME].strip("-") or "port"
    return f"{name}-port" if name in _built_in(node) else name


def _built_in(node: NodeRuntime) -> list[str]:
    command = [node.path, "--print", "JSON.stringify(require('node:module').builtinModules)"]
    environment = {name: value for name, value in os.environ.items() if name != "NODE_OPTIONS"}
    try:
        said = subprocess.run(command, capture_output=True, timeout=60, stdin=subprocess.DEVNULL, env=environment)
        return list(json.loads(said.stdout))
    except OSError, subprocess.TimeoutExpired, ValueError:
        raise SetupError(f"{node.path} does not list its modules. Give another Node with --node.") from None
