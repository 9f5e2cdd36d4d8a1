"""A write that is killed leaves the old file and nothing else."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.syntax.files import write_text

# The kernel kills it in mid-write, at the file size limit.
KILLED_WRITER = """
import resource, signal
from pathlib import Path
from workbench.syntax.files import write_bytes
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
write_bytes(Path("port.mjs"), bytes(100_000))
"""


def test_a_killed_write_leaves_no_temporary_file(project):
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no unnamed files")
    port = project.write("port.mjs", "old")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER]).returncode == -signal.SIGXFSZ
    assert (os.listdir(), port.read_text()) == (["port.mjs"], "old")


def test_the_next_write_removes_the_drafts_of_ended_processes_only(project):
    with subprocess.Popen(["true"]) as ended:
        kept = [f".port.mjs.{os.getppid()}.tmp", ".port.mjs.notes.tmp"]
    for name in (*kept, f".port.mjs.{ended.pid}.tmp"):
        project.write(name, "partial")
    write_text(Path("port.mjs"), "new")
    assert sorted(os.listdir()) == [*kept, "port.mjs"]
