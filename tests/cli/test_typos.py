import csv
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND
from naturalness.stock import JAVASCRIPT, PYTHON

from workbench.control import Control
from workbench.naturalness.corpus import pending
from workbench.naturalness.corpus.corpus import update
from workbench.naturalness.corpus.learning import default_path, open_corpus
from workbench.naturalness.evaluation.mutants import KINDS


@pytest.fixture
def shop(project):
    """With an empty default corpus, so that no test waits for the starter."""
    update(default_path(), [], Control())
    project.write("code/stock.py", PYTHON)
    project.write("code/stock.mjs", JAVASCRIPT)
    return project


def test_typos_points_at_the_token(shop):
    assert shop.run("typos", "code").stdout == "No suspect in 2 files\n"
    text = "# coding: latin-1\n" + PYTHON.replace("amount - taken", "'é\x1b' + tkaen").replace("    ", "\t")
    shop.write("my code.py", text.replace("\n", "\r\n").encode("latin-1"))
    done = shop.run("typos", "my code.py")
    assert (done.returncode, done.stdout.splitlines()[:3]) == (
        1,
        [
            "my code.py:17:17: typo: `tkaen` is not defined",
            "  17 |         return 'é\\x1b' + tkaen",
            "     |                          ^^^^^ replace `tkaen` with `taken`",
        ],
    )
    [file] = shop.ask("typos", "my code.py", "--top", 2)[1]["files"]
    assert [(item["confident"], item["line"] == 17) for item in file["suspects"]] == [(True, True), (False, False)]
    assert file["window"]["bits"] > 0


def test_typos_mends_what_a_word_processor_left(shop):
    shop.write("pasted/a.js", "const greeting = \u201cgood day\u201d;\nconsole.log(greeting);\n")
    shop.write("pasted/b.py", "print(\u2018hi\u2019)\n")
    shop.write("pasted/c.py", "x =\u00a01\n")
    assert [file["suspects"][0]["suggestion"] for file in shop.ask("typos", "pasted")[1]["files"]] == [
        'replace `\u201cgood day\u201d` with `"good day"`',
        "replace `\u2018hi\u2019` with `'hi'`",
        "delete the invisible U+00A0",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["typos", "missing.py"], "does not exist"),
        (["typos", "notes.txt"], "neither Python nor JavaScript"),
        (["typos", "code", "--corpus", "missing"], "There is no corpus at missing"),
        (["learn", "code", "--corpus", "notes.txt"], "not a corpus"),
        (["corpus", "export", "out"], "holds no python"),
        (["corpus", "score", "notes.txt", "--arpa", "notes.txt"], "not valid ARPA"),
        (["mutate", "code", "--run"], "Add --yes"),
    ],
)
def test_bad_input_gets_one_message(shop, words, message):
    shop.write("notes.txt", "mine")
    done = shop.run(*words, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout, Path("notes.txt").read_text()) == (2, "", "mine")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_a_corpus_goes_out_as_arpa_and_scores_alike(shop):
    assert len(shop.ask("learn", "code", "--order", 4)[1]["files"]) == 2
    info = shop.ask("corpus", "info", "--verify")[1]
    assert (info["order"], info["languages"]["python"]["files"]) == (4, 1)
    assert (
        shop.run("corpus", "export", "a.arpa").returncode
        == shop.run("corpus", "export", "a.txt", "--text").returncode
        == 0
    )
    assert "--force" in shop.run("corpus", "export", "a.arpa").stderr
    [ours] = shop.ask("corpus", "score", "code/stock.py")[1]["files"]
    read = shop.ask("corpus", "score", "code/stock.py", "a.txt", "--arpa", "a.arpa")[1]["files"]
    assert [item["perplexity"] for item in read] == pytest.approx([ours["perplexity"]] * 2, rel=1e-4)
    assert shop.run("corpus", "forget", "code/stock.py").stdout == "Forgot 1 file\n"


@pytest.mark.parametrize(
    "ending", ["pass", "sys.exit(3)", "os.kill(os.getpid(), 15)", "raise KeyboardInterrupt", "print(sys.stdni)"]
)
def test_run_stands_in_for_python(shop, ending):
    shown = (
        "sys.argv, sys.path, __name__, input(), sorted(set(os.environ) - {'_'}), os.environ['PYTHONPATH'], sys.marked"
    )
    shop.write("site/sitecustomize.py", "import sys\nsys.marked = True\n")
    shop.write("main.py", f"import os, sys\nprint({shown}, flush=True)\n{ending}\n")
    given = {"input": "typed\n", "env": {**os.environ, "PYTHONPATH": "site"}}
    words = ["main.py", "--json", "-h", "--", "a b"]
    plain = subprocess.run([sys.executable, *words], capture_output=True, text=True, **given)
    ours = shop.run("run", *words, **given)
    assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout)
    assert ours.stderr.startswith(plain.stderr) and (ours.stderr != plain.stderr) == ("stdni" in ending)


@pytest.mark.parametrize("words", [["-mshown"], ["-X", "dev", "-I", "shown.py"], ["-uW", "ignore", "-E", "shown.py"]])
def test_run_leaves_pythons_options_to_python(shop, words):
    shop.write("shown.py", "import os, sys\nprint(sys.argv[1:], 'WORKBENCH_RUN_REPORT' in os.environ)\n")
    assert shop.run("run", "--timeout=60", "--memory", 900, *words, "--help").stdout == "['--help'] False\n"


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGUSR1"])
def test_run_passes_signals_to_the_script(shop, name):
    handler = f"signal.signal(signal.{name}, lambda *_: sys.exit(7))"
    shop.write("main.py", f"import signal, sys, time\n{handler}\nprint(flush=True)\ntime.sleep(20)\n")
    with subprocess.Popen([*COMMAND, "run", "main.py"], stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
    assert process.returncode == 7


def test_run_learns_what_ran_and_then_finds_the_change(shop):
    shop.write("code/main.py", "import stock\nstock.Stock(5).add('nails', 2)\nprint('done')\n")
    done = shop.run("run", "--json", "code/main.py")
    assert done.stderr == "done\n" and '"learned": ["code/main.py", "code/stock.py"]' in done.stdout
    shop.write("code/stock.py", PYTHON.replace("self.amounts = {}", "self.amonts = {}"))
    done = shop.run("run", "code/main.py")
    assert done.returncode == 1 and "AttributeError" in done.stderr
    assert "code/stock.py:9:14: typo" in done.stderr and "replace `amonts` with `amounts`" in done.stderr


def test_run_keeps_its_limits_and_leaves_no_script_behind(shop):
    shop.write("main.py", "import time\nprint('started', flush=True)\ntime.sleep(600)\n")
    assert shop.run("run", "--timeout", 1, "main.py").returncode == 124
    assert "MemoryError" in shop.run("run", "--memory", 100, "-c", "bytearray(10**9)").stderr
    with subprocess.Popen([*COMMAND, "run", "main.py"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGKILL)
        assert process.stdout.read() == b""  # The pipe closes only when the script has ended too.


def test_mutate_gives_the_same_tables_for_a_seed(shop):
    words = ["mutate", "code/stock.py", "--count", 2]
    said = shop.ask(*words)[1]
    assert [table["number"] for table in said["tables"]] == [2, 3, 4, 5, 6, 7]
    assert [row[:2] for row in said["tables"][0]["rows"]] == [*([kind, 2] for kind in KINDS), ["All", 22]]
    ours = sum(trial["our_line"] == trial["line"] for trial in said["trials"]) / 22
    assert ["2", "All", "Ours", str(round(ours, 4))] in csv.reader(io.StringIO(shop.run(*words, "--csv").stdout))
    assert (
        "Table 7." in shop.run("mutate", "code/stock.mjs", "--count", 1, "--kind", "DeleteSymbol", "--seed", 2).stdout
    )


def test_mutants_run_only_on_request_and_in_a_copy(shop):
    shop.write("kit/__init__.py", "")
    shop.write(
        "kit/main.py",
        "from . import __name__ as name\nopen('ran', 'w').close()\nwidth = 2\nprint(name, width + width, width * width)\n",
    )
    words = ["mutate", "kit", "--count", 5, "--kind", "InsertLetter"]
    compiled, ran = (shop.ask(*words, *more)[1]["trials"] for more in ([], ["--run", "--yes"]))
    assert {trial["error"] for trial in compiled} <= {None, "SyntaxError"}
    assert any(trial["error"] == "NameError" and trial["error_line"] for trial in ran)
    assert not list(Path().rglob("ran"))


def test_pinpoint_suggests_an_edit_and_learns_only_a_port_that_passes(project):
    project.write("stock.py", PYTHON)
    project.write("calls.py", "from stock import *\nboxes(Stock(3), 2)\n")
    project.write("stock.mjs", JAVASCRIPT.replace("room, amount", "room amount"))
    words = ["pinpoint", "stock.py", "stock.mjs", "--tests", "calls.py"]
    [finding] = project.ask(*words)[1]["findings"]
    assert (finding["target_lines"], finding["token"], finding["suggestion"]) == (
        [11],
        "room",
        "insert `,` after `room`",
    )
    assert not pending.waiting() and not default_path().exists()
    project.write("stock.mjs", JAVASCRIPT)
    assert project.run(*words).returncode == 0
    update(default_path(), [], Control())
    learned = open_corpus(None, Control(), Path("stock.py")).documents
    assert sorted(Path(name).name for name in learned) == ["stock.mjs", "stock.py"]


def test_a_translation_that_passes_is_learned_too(project):
    project.write("stock.py", PYTHON)
    project.write("calls.py", "from stock import *\nboxes(Stock(3), 2)\n")
    assert project.run("translate", "stock.py", "-o", "stock.mjs", "--tests", "calls.py").returncode == 0
    update(default_path(), [], Control())
    learned = open_corpus(None, Control(), Path("stock.py")).documents
    assert sorted(Path(name).name for name in learned) == ["stock.mjs", "stock.py"]


def test_in_a_project_typos_needs_no_paths(shop):
    assert "workbench init" in shop.run("typos").stderr
    shop.run("init", "--target", "code")
    assert [file["file"] for file in shop.ask("typos")[1]["files"]] == ["code/stock.py", "code/stock.mjs"]


def test_what_passes_in_one_project_serves_no_other_until_it_is_shared(project):
    update(default_path(), [], Control())
    for client in ("one", "two"):
        project.write(f"{client}/pyproject.toml", "")
    secret = project.write(
        "one/src/rates.py", "import os\n" + "print(os.sep and os.environ.get('X') and os.acme_rebate)\n" * 9
    )
    assert project.run("run", secret).returncode == 0

    def suggested(client):
        file = project.write(f"{client}/new.py", "import os\nprint(os.sep and os.environ.get('X') and os.acme_rebat)\n")
        return "`acme_rebate`" in project.run("typos", file, "--top", 10).stdout

    assert (suggested("one"), suggested("two")) == (True, False)
    project.run("learn", secret)
    assert suggested("two")
    project.run("corpus", "forget", "one")
    assert (suggested("one"), suggested("two")) == (False, False)
