"""Finds the Python interpreters that the tests run users' code in."""

import shutil
import subprocess
import sys
from functools import cache

import pytest


@cache
def find_python(version):
    """Return the path of Python `version`, such as "3.11". A missing interpreter fails the test."""
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    if command := shutil.which(f"python{version}"):
        # A version manager's shim is slow to start, and may stand for no interpreter.
        process = subprocess.run([command, "-c", "import sys; print(sys.executable)"], capture_output=True, text=True)
        if process.returncode == 0:
            return process.stdout.strip()
    return pytest.fail(f"The tests need python{version} on PATH.")
