"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path

# The workbench starts Node without this, which halves its start-up, so the plain runs must too.
os.environ.pop("NODE_EXTRA_CA_CERTS", None)
WORKBENCH = str(Path(sys.executable).with_name("workbench"))
sys.path.insert(0, str(Path(__file__).parent.parent))


def measure(command, folder, limit=None):
    """Seconds, the peak megabytes of the largest process, and standard output. None if it ran past the limit."""
    with open(Path(folder, "output"), "w+") as output:
        started = time.perf_counter()
        words = ["timeout", str(limit), *command] if limit else command
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return None if limit and process.returncode == 124 else (seconds, usage.ru_maxrss / 1024, output.read())


def write(folder, **files):
    """`lib_py="…"` writes lib.py."""
    for name, text in files.items():
        Path(folder, ".".join(name.rsplit("_", 1))).write_text(text)
