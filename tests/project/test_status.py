"""Checking a project, what is reused, and the status that follows."""

import os
import shutil
import venv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import Scripted

from workbench.commands import translate as translating
from workbench.control import Control
from workbench.project.history import timeline
from workbench.project.project import Project


def states(shop):
    return {function.name: function.state for functions in shop.status().modules.values() for function in functions}


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def runs_of_the_tests():
    return len(Path("ran.log").read_text())


@pytest.fixture
def finished(project, shop):
    project.write(
        "js/share.mjs",
        "export const half = (n) => Math.floor(n / 2);\nexport const third = (n) => Math.floor(n / 3);\n",
    )
    project.write(
        "js/tax.mjs", "import { cents } from './money.mjs';\nexport const tax = (amount) => cents(amount) * 2;\n"
    )
    project.write("js/rates.json", "1")
    assert shop.check(Control())[0].verdict == "same"
    assert shop.status().passes(strict=False)
    return shop


def test_states_before_and_after_a_check(shop):
    untranslated = {"third": "not-translated", "tax": "not-translated"}
    assert states(shop) == {"cents": "stale", "euros": "stale", "half": "stale", **untranslated}
    shop.check(Control())
    assert states(shop) == {"cents": "same", "euros": "never-exercised", "half": "differs", **untranslated}


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        (("shop/share.py", "n // 2", "n // 4"), {"half", "third"}),
        (("shop/money.py", "* 100", "* 10"), {"cents", "euros", "tax"}),
        (("js/money.mjs", "* 100", "* 10"), {"cents", "euros", "tax"}),
        (("tests/test_shop.py", "half(3)", "half(5)"), None),
        (("tests/amounts.txt", "2", "3"), None),
        (("workbench.toml", 'target = "js"', 'target = "jsx"'), None),
        (("js/rates.json", "1", "2"), None),
        (("workbench.toml", "# tolerance = 1e-13", "tolerance = 0"), None),
        (("workbench.toml", "# tolerance = 1e-13", "strict = true"), None),
    ],
)
def test_what_a_change_makes_stale(finished, change, stale):
    edit(*change)
    found = states(finished)
    assert {name for name, state in found.items() if state == "stale"} == (stale or found.keys())
    assert not finished.status().passes(strict=False)
    edit(change[0], change[2], change[1])
    assert finished.status().passes(strict=False)


def test_new_deleted_and_unrelated_files(project, finished):
    project.write("README.md", "about")
    edit("workbench.toml", "# The folder", "# Our folder")
    assert finished.status().passes(strict=False)
    project.write("shop/extra.py", "def novel(): pass")
    assert states(finished)["novel"] == "not-translated"
    Path("shop/extra.py").unlink()
    Path("js/share.mjs").unlink()
    assert states(finished)["half"] != "same"


def test_recording_and_alignments_are_reused_after_an_edit_of_the_port(finished):
    edit("js/money.mjs", "Math.trunc(amount * 100)", "amount * 99")
    report, extra = finished.check(Control())
    assert (report.verdict, runs_of_the_tests(), extra["reused"]["recordings"]) == ("differs", 1, ["tests"])
    total = len(finished.database.json(finished.database.rows("SELECT map FROM runs")[-1]["map"])["alignments"])
    assert extra["reused"]["alignments"] == total - 1
    finished.check(Control(), fresh=True)
    assert runs_of_the_tests() == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda: edit("shop/money.py", "* 100", "* 200"),
        lambda: edit("tests/test_shop.py", "share.half(3)", "share.half(2**70 + 3)"),
        lambda: edit("tests/amounts.txt", "2", str(2**53 + 1)),
        lambda: Path("tests/test_more.py").write_text("from shop.share import third\ndef test_it(): third(2**70)"),
    ],
)
def test_a_stale_recording_never_says_same(finished, change):
    change()
    assert finished.check(Control())[0].verdict == "differs"


def test_recording_rests_on_the_interpreter_listed_folders_and_the_environment(project, finished, monkeypatch):
    project.write("tests/cases/a", "")
    edit(
        "tests/test_shop.py",
        "share.half(3)",
        "import os; share.half(len(os.listdir('tests/cases')) + int(os.getenv('MORE', 0)))",
    )
    changes = [
        lambda: None,
        lambda: project.write("tests/cases/b", ""),
        lambda: monkeypatch.setenv("MORE", "1"),
        lambda: venv.create(".venv"),
    ]
    for count, change in enumerate(changes, 2):
        change()
        for _ in range(2):
            assert (finished.check(Control())[0].verdict, runs_of_the_tests()) == ("same", count)


def test_recording_rests_on_what_was_not_there(project, finished):
    guarded = "import os; os.path.exists('big') and share.half(2**70 + 3)\n        try: import extra\n        except ImportError: pass"
    edit("tests/test_shop.py", "share.half(3)", guarded)
    for name, text in (("big", ""), ("extra.py", "from shop.share import third\nthird(2**70)")):
        assert finished.check(Control())[0].verdict == "same"
        project.write(name, text)
        assert not finished.status().passes(strict=False)
        assert finished.check(Control())[0].verdict == "differs"
        Path(name).unlink()


def test_check_that_cannot_be_made_closes_the_gate(project, finished):
    assert project.run("pinpoint", "--node", "no-such-node").returncode == 2
    assert finished.status().objection == ("stale", "the last check could not be made")
    assert "no-such-node" in project.run("history", "show", finished.status().run).stdout
    assert finished.check(Control())[0].verdict == "same"


def test_no_module_is_overlooked(project, shop):
    project.write("elsewhere/linked.py", "def linked(): pass")
    Path("shop/link").symlink_to("../elsewhere")
    Path("shop/loop").symlink_to(".")
    project.write("shop/test/__init__.py", "def client(): pass")
    project.write("shop/index.py", "def index(): pass")
    assert {"linked", "client", "index"} < states(shop).keys()
    assert shop.look().port_name("shop/__init__.py") != shop.look().port_name("shop/index.py")
    project.write("shop/caf\udce9.py", "")
    assert "not valid UTF-8. Rename it" in project.run("status").stderr


def test_port_that_does_not_parse_and_that_no_test_loads(project, finished):
    project.write("js/tax.mjs", "export const tax = (amount => {")
    assert "js/tax.mjs" in finished.check(Control())[0].notes[0]
    assert states(finished)["tax"] == "unknown"


def test_recording_that_python_no_longer_repeats_is_made_again(project, finished):
    edit("shop/share.py", "return n // 2", "return n // 2 + __import__('os').access('flag', 0)")
    assert finished.check(Control())[0].verdict == "same"
    project.write("flag", "")
    assert finished.check(Control())[0].verdict == "differs"


def test_a_moved_project_works_and_reuses(project, finished, tmp_path_factory, monkeypatch):
    moved = tmp_path_factory.mktemp("new place") / "shop"
    monkeypatch.chdir(moved.parent)
    shutil.move(project.folder, moved)
    monkeypatch.chdir(moved / "js")
    with Project.find(Path()) as opened:
        assert opened.status().passes(strict=False)
        edit("share.mjs", "Math.floor(n / 2)", "n / 2")
        report, extra = opened.check(Control())
        assert (report.findings[0].target_file, extra["reused"]["recordings"]) == ("share.mjs", ["tests"])
        assert timeline.details(opened.database, extra["run"])["report"]["findings"][0]["target_file"] == "js/share.mjs"


def test_status_is_a_gate(project, shop):
    assert project.ask("pinpoint")[1]["verdict"] == "differs"
    done = project.run("status", "--junit", "status.xml")
    assert done.returncode == 1
    assert "differs            half  (js/share.mjs:2: " in done.stdout
    cases = {
        case.get("name"): [child.tag for child in case] for case in ElementTree.parse("status.xml").iter("testcase")
    }
    assert cases == {
        "cents": [],
        "euros": ["skipped"],
        **{name: ["failure"] for name in ("half", "third", "tax", "check")},
    }


def test_options_on_the_command_line_do_not_open_the_gate(project, finished):
    assert [project.run("status", *words).returncode for words in ([], ["--strict"])] == [0, 1]
    edit("js/share.mjs", "Math.floor(n / 2)", "n")
    assert project.run("pinpoint", "--accept", "half").returncode == 0
    assert project.ask("status")[1]["objection"] == "the last check had other settings"
    edit("workbench.toml", "accepted = []", 'accepted = ["half"]')
    assert project.run("status").returncode == 0


def test_translate_ports_the_modules_that_have_none(shop):
    model = Scripted("function tax(amount) {\n  return amount * 200;\n}")
    assert translating.translate(shop, Control(), None, None, model).targets == (Path("js/tax.mjs"),)
    revision = timeline.details(shop.database, timeline.page(shop.database, "js/tax.mjs")[0]["id"])
    assert (revision["author"], revision["model"], revision["text"]) == (
        "model",
        "scripted",
        Path("js/tax.mjs").read_text(),
    )
    assert "def tax(amount)" in revision["prompt"]
    assert states(shop)["tax"] == "never-exercised"


def test_several_scripts_are_one_check(project):
    project.write("lib.py", "def f(): return 1\ndef g():\n    return 2\ndef h():\n    return 3")
    project.write("js/lib.mjs", "export const f = () => 1, g = () => 2, h = () => 3;")
    for name in "fg":
        project.write(f"call_{name}.py", f"import lib\nlib.{name}()")
    project.write("workbench.toml", 'sources = ["."]\ntarget = "js"\ntests = ["call_f.py", "call_g.py"]')
    said = project.ask("pinpoint")[1]
    assert (said["verdict"], said["calls"]["passed"], said["unreached"]["source"]) == ("same", 2, {"lib.py": [5]})
    assert len(project.ask("map")[1]["pieces"]) > 0


def test_a_module_whose_port_was_deleted_is_translated_again(shop):
    shop.check(Control())
    Path("js/share.mjs").unlink()
    assert [function.state for function in shop.status().modules["shop/share.py"]] == ["not-translated"] * 2
    assert [file.path.name for file in shop.task(None, None).chosen] == ["share.py", "tax.py"]
    shutil.rmtree("js")
    settings = Path("workbench.toml")
    settings.write_text(settings.read_text().replace('target = "js"', 'target = "web"'))
    assert len(shop.task(None, None).chosen) == 3


def test_environment_that_is_a_link_to_a_folder_outside(finished, tmp_path_factory):
    outside = tmp_path_factory.mktemp("environment")
    venv.create(outside)
    Path(".venv").symlink_to(outside)
    assert [finished.check(Control())[1]["reused"]["recordings"] for _ in range(2)] == [[], ["tests"]]
    assert finished.status().passes(strict=False)


def test_another_interpreter_node_or_package_makes_everything_stale(project, finished, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "rounding.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(outside), os.environ.get("PYTHONPATH", "")]))
    edit("tests/test_shop.py", "import unittest", "import unittest, rounding")
    project.write("node_modules/pad/package.json", '{"main": "index.js", "dependencies": {"inner": "1"}}')
    project.write("node_modules/pad/index.js", "require('inner');")
    project.write("node_modules/inner/index.js", "")
    project.write("js/py-modules/bisect.mjs", "")
    edit("js/tax.mjs", "import {", "import 'pad';\nimport {")
    node = outside / "node"
    node.write_text("#!/bin/sh\necho v99.0.0\n")
    node.chmod(0o755)
    changes = {
        "rounding.py changed": lambda: (outside / "rounding.py").write_text("# 2.0"),
        "node_modules/inner changed": lambda: project.write("node_modules/inner/index.js", "// 2.0"),
        "js/py-modules/bisect.mjs changed": lambda: project.write("js/py-modules/bisect.mjs", "// mine"),
        "Python changed": lambda: venv.create(".venv"),
        "Node changed": lambda: monkeypatch.setenv("WORKBENCH_NODE", str(node)),
    }
    for said, change in changes.items():
        finished.check(Control())
        assert finished.status().passes(strict=False)
        change()
        assert finished.status().objection[1].endswith(said) and set(states(finished).values()) == {"stale"}


def test_a_function_that_changed_since_it_was_ported_is_stale_until_its_port_follows(project, finished):
    def stale():
        assert finished.check(Control())[0].verdict == "same"
        return {name for name, state in states(finished).items() if state == "stale"}

    edit("shop/money.py", "def cents(amount):", "def cents(amount: float) -> int:  # Whole.\n    '''Cents.'''")
    assert stale() == set()
    edit("shop/money.py", "    return int(", "    if amount < 0:\n        return 0\n    return int(")
    edit("shop/share.py", "def half", "PARTS = 3\ndef half")
    assert stale() == {"cents", "<module>"} and project.run("status").returncode == 1
    edit("js/money.mjs", "cents / 100", "cents * 0.01")
    project.run("pinpoint", "--node", "no-such-node")
    timeline.prune(finished.database, 1, 0)
    assert stale() == {"cents", "<module>"}
    status, said = project.ask("export", "-o", "out")
    assert (status, said["verdict"]) == (2, "unknown") and "changed since it was ported" in said["reason"]
    edit("js/money.mjs", "  return Math", "  if (amount < 0) return 0;\n  return Math")
    assert stale() == {"<module>"}
    project.run("translate", "shop/share.py", "--replace")
    assert stale() == set() and project.run("status").returncode == 0


def test_a_change_before_the_first_check_counts_too(shop):
    edit("shop/money.py", "cents / 100", "cents / 10")
    shop.check(Control())
    assert (states(shop)["euros"], states(shop)["cents"]) == ("stale", "same")


def test_what_runs_at_import_and_classes_that_are_raised_are_exercised(project):
    project.write(
        "lib.py",
        """
        from typing import TYPE_CHECKING, overload
        if TYPE_CHECKING:
            class Hint: pass
        RULES = []
        class Base(Exception): pass
        class Unknown(Base): pass
        class Spare(Exception): pass
        def _rule(word):
            RULES.append(word)
        _rule("a")
        @overload
        def find(word: str) -> int: ...
        def find(word):
            if word not in RULES:
                raise Unknown(word)
            return RULES.index(word)
        """,
    )
    project.write(
        "test_lib.py",
        "import lib, pytest\ndef test_it():\n    lib.find('a')\n    pytest.raises(lib.Unknown, lib.find, 'b')\n",
    )
    with Project.create(Path()) as opened:
        assert translating.translate(opened, Control(), None, None, None).report.verdict == "same"
        assert states(opened) == {
            "Spare": "never-exercised",
            **dict.fromkeys(["Base", "Unknown", "_rule", "find"], "same"),
        }
