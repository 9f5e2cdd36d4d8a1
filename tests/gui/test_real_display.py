"""The installed command on an X server of its own, driven by real key presses."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from helpers import COMMAND

from workbench.project.examples import copy_example
from workbench.project.history.timeline import page


@pytest.fixture
def screen():
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    with server:
        yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


def test_check_fix_and_check_again_by_keyboard(screen):
    def xdotool(*words):
        return subprocess.run(
            ["xdotool", *words], env=screen, check=True, capture_output=True, text=True, timeout=120
        ).stdout

    def verdicts():
        with location.open() as project:
            return [entry["verdict"] for entry in page(project.database) if entry["kind"] == "run"]

    def until(holds, step=lambda: None):
        deadline = time.monotonic() + 120
        while not holds():
            assert time.monotonic() < deadline and app.poll() is None
            step()
            time.sleep(0.3)

    def is_edited():
        return "*" in xdotool("getwindowname", window)

    location = copy_example("shift_rota")
    app = subprocess.Popen([*COMMAND, "gui", location.root], env=screen, stderr=subprocess.PIPE, text=True)
    try:
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "shift_rota").split()[0]
        xdotool("windowfocus", "--sync", window, "key", "F5")
        until(verdicts)
        # F4 goes to the wrong line once the finding has arrived, and only then does typing reach the port.
        until(is_edited, lambda: xdotool("key", "F4", "shift+End", "Delete"))
        xdotool("type", "const seat = ((turn % team.length) + team.length) % team.length;")
        xdotool("key", "F5")
        until(lambda: len(verdicts()) == 2)
        assert verdicts() == ["same", "differs"]
        xdotool("key", "ctrl+q")
        assert app.wait(60) == 0 and "Traceback" not in app.stderr.read()
    finally:
        app.kill()
        app.communicate()
    assert not list(Path(screen["WORKBENCH_HOME"]).glob("drafts/*"))
