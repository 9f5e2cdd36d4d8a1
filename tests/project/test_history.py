import re
import sqlite3
from pathlib import Path

import pytest

from workbench.control import Control
from workbench.errors import HistoryError, InputError
from workbench.project.author import Author
from workbench.project.history import timeline

PORT = Path("js/share.mjs")


def versions(shop):
    return [
        shop.revisions.data(shop.revisions.get(entry["id"]))
        for entry in reversed(timeline.page(shop.database, str(PORT)))
    ]


def test_list_show_diff_restore(project, shop):
    first = PORT.read_bytes()
    PORT.write_bytes(first.replace(b"n / 2", b"n >> 1"))
    project.run("pinpoint")
    run, edited, *_ = project.ask("history")[1]["entries"]
    assert (run["verdict"], edited["path"], edited["author"]) == ("same", str(PORT), "user")
    assert "n >> 1" in project.run("history", "show", edited["id"]).stdout
    assert "tests: recorded" in project.run("history", "show", run["id"]).stdout
    assert "-  return n / 2;\n+  return n >> 1;" in project.run("history", "diff", edited["id"]).stdout
    page = project.ask("history", "list", PORT, "--limit", "1")[1]
    [oldest] = project.ask("history", "list", PORT, "--before", page["next"])[1]["entries"]
    PORT.write_bytes(b"unsaved \xff\0\r\n")
    assert project.run("history", "restore", oldest["id"]).returncode == 0
    assert PORT.read_bytes() == first
    assert versions(shop)[2:] == [b"unsaved \xff\0\r\n", first]
    assert "no revision" in project.run("history", "restore", run["id"]).stderr


def test_deleted_file_and_broken_project_file_can_be_restored(project, shop):
    before = {path: path.read_bytes() for path in (PORT, Path("workbench.toml"))}
    PORT.unlink()
    assert project.ask("history")[1]["entries"][0]["deleted"]
    project.write("workbench.toml", "[")
    assert project.ask("history")[1]["entries"][0]["path"] == "workbench.toml"
    for path, data in before.items():
        project.run("history", "restore", project.ask("history", "list", path)[1]["entries"][-1]["id"])
        assert path.read_bytes() == data


def test_content_is_stored_once_and_reads_as_text(shop):
    for data in (b"one", b"two", b"one"):
        shop.revisions.write(str(PORT), data, Author())
    assert shop.database.rows("SELECT count(*) AS found FROM contents WHERE data = 'one'") == [{"found": 1}]
    assert shop.database.rows("SELECT what, how FROM timeline ORDER BY id DESC")[0] == {
        "what": str(PORT),
        "how": "user",
    }


def test_prune_keeps_the_latest_and_what_they_use(project, shop):
    for number in range(3):
        PORT.write_text(f"export const half = (n) => {number};")
        shop.check(Control())
    Path("js/money.mjs").unlink()
    before = shop.status()
    assert project.ask("history", "prune", "--keep", "1", "--older-than", "1")[1]["runs"] == 0
    for words in (["--dry-run"], []):
        said = project.ask("history", "prune", "--keep", "1", *words)[1]
        assert (said["revisions"], said["runs"]) == (3, 2)
    assert (versions(shop), shop.status()) == ([PORT.read_bytes()], before)
    assert not shop.database.rows("SELECT 1 FROM contents WHERE data = 'export const half = (n) => 0;'")
    shop.revisions.restore(timeline.page(shop.database, "js/money.mjs")[-1]["id"])
    assert shop.check(Control())[1]["reused"]["recordings"] == ["tests"]


@pytest.mark.parametrize("path", ["../outside", ".git/hooks/pre-commit"])
def test_history_from_someone_else_writes_only_project_files(shop, path):
    with sqlite3.connect(shop.database.path) as connection:
        connection.execute("UPDATE revisions SET path = ? WHERE id = 1", [path])
    with pytest.raises(InputError, match="hidden or outside"):
        shop.revisions.restore(1)
    assert not Path(path).exists()


def test_opening_runs_none_of_the_projects_code(project, shop):
    project.write("shop/money.py", "open('ran', 'w')")
    for words in (["status"], ["history"], ["map"]):
        assert project.run(*words).stderr == ""
    assert not Path("ran").exists() and not Path("ran.log").exists()


def test_no_statement_needs_a_recent_sqlite(shop):
    statements = []
    shop.database._connection.set_trace_callback(statements.append)
    for _ in range(2):
        shop.check(Control())
    assert timeline.prune(shop.database, 1, 0).runs == 1
    assert not [
        text for text in statements if re.search(r"\b(RETURNING|STRICT|MATERIALIZED|sqlite_schema)\b", text[:600])
    ]
    with pytest.raises(HistoryError, match=r"too old .* The history is sound"):
        shop.database.rows("DELETE FROM entries WORDS OF A LATER RELEASE")
