"""Kills, rivals, full disks and damage lose nothing."""

import multiprocessing
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from helpers import COMMAND

from workbench.errors import HistoryError, WorkbenchError
from workbench.project.author import Author
from workbench.project.history import timeline
from workbench.project.project import Project

FORK = multiprocessing.get_context("fork")
PORT, HISTORY = Path("js/share.mjs"), Path(".workbench/history.sqlite")
NOBODY = 65534
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def closed(shop):
    """SQLite's connections must not cross a fork."""
    shop.database.close()


def version(label):
    return f"// {label}\n".encode() * 3000 + b"// end\n"


def keep_writing(name, count, told):
    with Project(Path()) as project:
        for number in range(count):
            label = f"{name}-{number}"
            os.write(told, f"{project.revisions.write(str(PORT), version(label), Author('repair'))} {label}\n".encode())


def assert_kept(lines):
    with Project(Path()) as project:
        assert project.database.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
        for number, label in map(str.split, lines):
            assert project.revisions.data(project.revisions.get(int(number))) == version(label)


def test_kills_at_random_moments_lose_no_committed_revision(closed):
    chance = random.Random(4)
    for attempt in range(60):
        heard, told = os.pipe()
        writer = FORK.Process(target=keep_writing, args=(attempt, 10**6, told))
        writer.start()
        os.close(told)
        with open(heard) as pipe:
            lines = [pipe.readline()]
            time.sleep(chance.uniform(0, 0.03))
            writer.kill()
            writer.join()
            assert_kept(lines + pipe.readlines())
        assert PORT.read_bytes().endswith(b"// end\n")


def test_two_processes_both_succeed_even_in_making_the_file(closed):
    shutil.rmtree(HISTORY.parent)
    heard, told = os.pipe()
    writers = [FORK.Process(target=keep_writing, args=(name, 25, told)) for name in "ab"]
    for step in (FORK.Process.start, FORK.Process.join):
        for writer in writers:
            step(writer)
    os.close(told)
    with open(heard) as pipe:
        lines = pipe.readlines()
    assert ([writer.exitcode for writer in writers], len(lines)) == ([0, 0], 50)
    assert_kept(lines)


def test_two_checks_at_once(project, closed):
    checks = [subprocess.Popen([*COMMAND, "pinpoint"], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [check.wait() for check in checks] == [1, 1]
    assert [entry["kind"] for entry in project.ask("history")[1]["entries"][:3]] == ["run", "run", "revision"]


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def message_under(restrict):
    """What a write says in a process that `restrict` has hindered."""

    def attempt(answer):
        with Project(Path()) as project:
            restrict()
            try:
                project.revisions.write(str(PORT), version("new") * 5, Author())
            except WorkbenchError as error:
                answer.send(str(error))

    heard, told = FORK.Pipe(duplex=False)
    process = FORK.Process(target=attempt, args=(told,))
    process.start()
    process.join()
    return heard.recv() if heard.poll() else "no error"


@pytest.mark.parametrize("room", [100, 160_000])
def test_full_disk(closed, room):
    """With little room the file cannot be written; with more it can, and the history then cannot grow."""
    before = snapshot()
    message = message_under(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "make room" in message.lower()
    assert snapshot() == before


def test_read_only_folder(project, closed):
    before = snapshot()
    for path in (project.folder, *project.folder.rglob("*")):
        path.chmod(0o555)
    try:
        # Root may write anywhere. As someone else, it may not even pass through the folders above this one.
        message = message_under(lambda: os.geteuid() == 0 and os.seteuid(NOBODY))
        assert project.ask("history")[1]["entries"]
    finally:
        for path in (project.folder, *project.folder.rglob("*")):
            path.chmod(0o755)
    assert "writable" in message or "permissions" in message
    assert snapshot() == before


def overwrite(offset, data):
    with HISTORY.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def execute(sql):
    with sqlite3.connect(HISTORY) as connection:
        connection.execute(sql)
    connection.close()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda: overwrite(0, b"not a database"), "is damaged"),
        (lambda: os.truncate(HISTORY, 20_000), "is damaged"),
        (lambda: overwrite(HISTORY.stat().st_size - 8192, b"\xff" * 8192), "is damaged"),
        (lambda: execute("PRAGMA application_id = 7"), "other program's"),
        (lambda: execute("PRAGMA user_version = 99"), "newer workbench"),
    ],
)
def test_unusable_history_is_left_alone(project, closed, harm, message):
    harm()
    PORT.write_text("// edited")
    before = snapshot()
    for words in (
        ["status"],
        ["history"],
        ["pinpoint"],
        ["history", "restore", "1"],
        ["history", "prune", "--keep", "1"],
    ):
        done = project.run(*words)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert message in done.stderr
    assert snapshot() == before


def test_altered_content_is_never_restored(closed):
    execute("UPDATE contents SET data = 'altered'")
    with Project(Path()) as project, pytest.raises(HistoryError, match="altered"):
        project.revisions.restore(1)


def test_format_1_opens_whole(project):
    """The fixture is never made again: every later release must open it as it is."""
    shutil.copytree(Path(__file__).with_name("format-1"), project.folder, dirs_exist_ok=True)
    HISTORY.parent.mkdir()
    Path("history.sqlite").rename(HISTORY)
    with Project(Path()) as opened:
        entries = [timeline.details(opened.database, entry["id"]) for entry in reversed(timeline.page(opened.database))]
        assert [entry.get("verdict") or entry["author"] for entry in entries] == ["user"] * 3 + [
            "model",
            "differs",
            "user",
            "same",
        ]
        assert "def half(n)" in entries[3]["prompt"]
        assert entries[4]["report"]["findings"][0]["cause_id"] == "floor-division"
        assert opened.status().objection[0] == "stale"  # It was checked by another release, on another machine.
        assert opened.database.rows("SELECT name, state FROM functions") == [{"name": "half", "state": "same"}]
        opened.revisions.restore(entries[3]["id"])
    assert project.ask("pinpoint")[1]["findings"][0]["target_lines"] == [2]
