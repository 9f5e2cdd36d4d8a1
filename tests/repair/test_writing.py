"""`workbench repair`: what it prints and what it writes."""

import pytest

from workbench.commands.repair import apply_fixes, repair
from workbench.control import Control
from workbench.errors import ChangedOnDiskError
from workbench.project.project import Project

PORT = b"\xef\xbb\xbf// Caf\xc3\xa9.\r\nexport function half(n) {\r\n\treturn n / 2;\r\n}\r\n"
MENDED = PORT.replace(b"n / 2", b"Math.floor(n / 2)")
PATHS = ("lib.py", "js/lib.mjs", "--tests", "test_lib.py")


@pytest.fixture
def port(project):
    project.write("lib.py", "def half(n):\n    return n // 2\n")
    project.write("test_lib.py", "from lib import half\nassert half(5) == 2 and half(4) == 2\n")
    return project.folder / project.write("js/lib.mjs", PORT)


def test_it_proposes_and_writes_only_when_asked(project, port):
    done = project.run("repair", *PATHS)
    assert "fixes 1 call, and breaks none that agreed (1)" in done.stdout and "Nothing is written" in done.stdout
    status, said = project.ask("repair", *PATHS, "-o", "new port.mjs")
    assert (status, said["verdict"], said["verdict_before"], said["written"]) == (
        0,
        "same",
        "differs",
        ["new port.mjs"],
    )
    assert (port.read_bytes(), (project.folder / "new port.mjs").read_bytes()) == (PORT, MENDED)
    said = project.ask("repair", *PATHS, "--apply")[1]
    assert (port.read_bytes(), (project.folder / said["backups"][0]).read_bytes()) == (MENDED, PORT)


def test_where_nothing_is_proved_it_says_so_and_writes_nothing(project, port):
    project.write("lib.py", "import sqlite3\ndef half(n):\n    return sqlite3.SQLITE_INTERNAL\n")
    status, said = project.ask("repair", *PATHS, "-o", "out.mjs", "--apply")
    assert status == 1 and "No fix was proved" in said["shortfall"]
    assert port.read_bytes() == PORT and not (project.folder / "out.mjs").exists()
    assert "no name for a JavaScript file" in project.ask("repair", *PATHS, "-o", "lib.py")[1]["error"]


def test_in_a_project_each_fix_is_a_revision_that_can_be_undone(project, port):
    project.run("init")
    assert project.ask("repair", "--apply")[0] == 0 and project.ask("status")[0] == 0
    fix, original = project.ask("history", "list", "js/lib.mjs")[1]["entries"]
    assert (fix["author"], fix["note"]) == ("repair", "Round the quotient down")
    project.run("history", "restore", original["id"])
    assert port.read_bytes() == PORT


def test_a_file_that_changed_meanwhile_is_not_written_over(project, port):
    with Project.create(project.folder) as opened:
        done = repair(opened, Control())
        port.write_bytes(PORT + b"// Mine.\r\n")
        with pytest.raises(ChangedOnDiskError):
            apply_fixes(opened, done)
    assert port.read_bytes().endswith(b"// Mine.\r\n")
