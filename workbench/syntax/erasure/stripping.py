"""Node's `stripTypeScriptTypes`, served by one resident child for each workbench process."""

import atexit
import json
import os
import shutil
import socket
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import InputError, SetupError
from workbench.paths import RESOURCES
from workbench.preferences import get_node_name
from workbench.processes import POLL_SECONDS, Child

TIMEOUT_SECONDS = 30
MEMORY_LIMIT_MB = 2048
_BUFFER_BYTES = 1 << 16


@dataclass(frozen=True)
class StripFailure:
    line: int
    message: str
    is_unsupported: bool  # True for valid TypeScript that needs code generation, and False for a syntax error.


class _Connection:
    """A child that runs resources/node/strip-types.mjs."""

    def __init__(self, node_path: str) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NODE_")}
        with ExitStack() as stack:
            self._socket, child_socket = map(stack.enter_context, socket.socketpair())
            descriptor = child_socket.fileno()
            self._child = stack.enter_context(
                Child(
                    [node_path, str(RESOURCES / "node/strip-types.mjs"), str(descriptor)],
                    log=Path(os.devnull),
                    memory_mb=MEMORY_LIMIT_MB,
                    environment=environment,
                    descriptors=[descriptor],
                )
            )
            child_socket.close()
            self._socket.settimeout(POLL_SECONDS)
            self.close = stack.pop_all().close

    def send_request(self, text: str) -> bytes:
        """Return the response line. Raise ConnectionError if the child has ended, and TimeoutError if it hangs."""
        unsent, response = memoryview(f"{json.dumps(text)}\n".encode()), bytearray()
        stopwatch = self._child.start_stopwatch()
        while not response.endswith(b"\n"):
            if stopwatch.read_seconds() > TIMEOUT_SECONDS:
                raise TimeoutError
            with suppress(TimeoutError):
                if unsent:
                    unsent = unsent[self._socket.send(unsent) :]
                elif chunk := self._socket.recv(_BUFFER_BYTES):
                    response += chunk
                else:
                    raise ConnectionError
        return bytes(response)


class TypeStripper:
    """Starts its child on first use, and again after a crash or a timeout."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._node_path: str | None = None
        self._connection: _Connection | None = None

    def select_node(self, node_path: str | None) -> None:
        """Use `node_path` from now on. None selects the default Node."""
        with self._lock:
            if node_path != self._node_path:
                self.close()
                self._node_path = node_path

    def strip_types(self, path: Path, text: str) -> bytes | StripFailure:
        """Return `text` in UTF-8 with spaces for its types. `path` is for error messages."""
        with self._lock:
            try:
                try:
                    line = self._send_request(text)
                except ConnectionError:  # The child may have ended for a reason other than `text`.
                    line = self._send_request(text)
            except ConnectionError:
                raise InputError(
                    f"Node stopped while it stripped the types of {path}. Check that it is Node 26 or later, "
                    "or give the compiled files."
                ) from None
            except TimeoutError:
                raise InputError(
                    f"Node took more than {TIMEOUT_SECONDS} s to strip the types of {path}. Give the compiled files."
                ) from None
        response = json.loads(line)
        return StripFailure(**response["error"]) if "error" in response else str(response["code"]).encode()

    def _send_request(self, text: str) -> bytes:
        if self._connection is None:
            node_path = shutil.which(get_node_name(self._node_path))
            if node_path is None:
                raise SetupError(
                    "Node is needed to read TypeScript. Install Node 26 or later, or set WORKBENCH_NODE to one."
                )
            self._connection = _Connection(node_path)
        try:
            return self._connection.send_request(text)
        except BaseException:  # Otherwise the next request could get the response to this one.
            self.close()
            raise

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.close()


TYPE_STRIPPER = TypeStripper()
atexit.register(TYPE_STRIPPER.close)
