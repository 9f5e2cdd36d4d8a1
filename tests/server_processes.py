"""Real model servers as child processes, each on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import httpx2
import platformdirs
import pytest

STARTUP_TIMEOUT_SECONDS = 300


def find_server_program(name: str) -> str:
    """Prefer the build that `.ci/run` installs, then PATH. Skip the test if there is none."""
    directories = platformdirs.user_cache_path("migration-workbench-tests").glob("servers/*/bin")
    program = shutil.which(name, path=os.pathsep.join([*map(str, directories), os.environ["PATH"]]))
    return program or pytest.skip(f"{name} is not installed; .ci/install-model-servers installs it")


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def run_server(command: Sequence[object], port: int, environment: Mapping[str, str] | None = None) -> Iterator[str]:
    """Yield the server's address once it is ready. On exit, kill its process group."""
    address = f"http://127.0.0.1:{port}/v1"
    with subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0
    ) as process:
        try:
            _wait_until_ready(process, address)
            yield address
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _wait_until_ready(process: subprocess.Popen[bytes], address: str) -> None:
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(f"{address}/models", trust_env=False).status_code != 503:  # 503 while the model loads.
                return
        time.sleep(0.2)
    pytest.fail(f"{process.args} did not become ready; its exit status is {process.returncode}")
