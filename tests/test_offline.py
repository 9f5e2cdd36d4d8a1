"""Unless it is given a server, no command but `models get` uses the network.

Every process of each runs with a library that would notice.
"""

import os
import shutil
import socket
import subprocess
import sys

import pytest
from helpers import COMMAND, ROOT, leaves

from workbench.cli.main import workbench as commands
from workbench.paths import RESOURCES

VARIANT = '[[variant]]\ninstruction = "Pair the lines"\n'
# In an order in which each has something to work on.
JOURNEY = """
doctor; init; status; pinpoint; explore --count 50; map; repair --apply; polish --model MODEL --only turnNumber --attempts 1; export -o ../package; translate rota.py --replace; sync
history list; history show 1; history diff 1; history restore 1; history prune --keep 9
learn rota.py --corpus own; typos rota.py rota.mjs --corpus own; run --corpus own rota.py
mutate rota.py --count 1 --corpus own; corpus info --corpus own; corpus score rota.py --corpus own
corpus export own.arpa --corpus own; corpus rebuild --corpus own; corpus forget rota.py --corpus own
models import MODELS; models list; models settings; models try MODEL --examples 1 --attempts 1
prompts score --model MODEL --examples 1 --variants mine.toml --only-mine; prompts show --model MODEL; models remove MODELS
"""
WINDOW = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
application = QApplication([])
from person import Person
person = Person(Path.cwd())
person.press("F5")
assert person.session.report
person.leave()
"""


@pytest.fixture
def watched(tmp_path):
    spy, folder = tmp_path / "spy.so", shutil.copytree(RESOURCES / "examples/shift_rota", tmp_path / "rota")
    warnings = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run(
        ["cc", *warnings, "-shared", "-fPIC", "-o", spy, ROOT / "tests/native/network_spy.c", "-ldl"], check=True
    )
    (log := tmp_path / "log").touch()
    (folder / "mine.toml").write_text(VARIANT)

    def run(*words, **variables):
        environment = {**os.environ, "LD_PRELOAD": str(spy), "NETWORK_LOG": str(log), **variables}
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
        return done, log.read_text()

    return run


def test_no_other_command_uses_the_network(watched, model_file):
    lines = [part.strip() for line in JOURNEY.strip().splitlines() for part in line.split(";")]
    names = {name.removeprefix("workbench ") for name, _ in leaves(commands, ["workbench"])} - {
        "models get",
        "models connect",
        "gui",
    }
    assert [name for name in names if not any(line.startswith(name) for line in lines)] == []
    for line in lines:
        words = [{"MODEL": model_file, "MODELS": model_file.parent}.get(word, word) for word in line.split()]
        done, used = watched(*COMMAND, *words)
        assert (used, done.returncode in (0, 1)) == ("", True), (line, done.stderr)
    done, used = watched(sys.executable, "-c", WINDOW, QT_QPA_PLATFORM="offscreen", PYTHONPATH=str(ROOT / "tests"))
    assert (used, done.returncode) == ("", 0), done.stderr


def test_the_watch_does_notice_a_download(watched):
    with socket.create_server(("127.0.0.1", 0)) as own:
        hub = f"http://127.0.0.1:{own.getsockname()[1]}"
        direct = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"), "")
        done, used = watched(*COMMAND, "models", "get", "smollm2-135m", HF_ENDPOINT=hub, **direct)
    assert done.returncode == 2 and "127.0.0.1" in used
