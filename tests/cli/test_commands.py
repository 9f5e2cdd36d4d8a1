import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import COMMAND, ROOT

EXAMPLE = ("pinpoint", "rota.py", "rota.mjs", "--tests", "test_rota.py")


@pytest.fixture
def example(project):
    shutil.copytree(ROOT / "resources/examples/shift_rota", project.folder, dirs_exist_ok=True)
    return project


def test_report_reads_like_a_compiler_error(example):
    done = example.run(*EXAMPLE)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (1, "")
    assert lines[:2] == ["error[value]: `seat` differs after this line", "--> rota.mjs:9"]
    assert "> 10 | seat = turn % len(team) > 9 | const seat = turn % team.length;" in lines
    assert "after seat 2 (int) -1 (number)" in lines
    assert lines[-1] == "differs: 1 finding; of 4 calls, 3 agree, 1 differs"
    assert not any(line.endswith(" ") for line in done.stdout.splitlines())


def test_json_and_exit_codes(example):
    status, said = example.ask(*EXAMPLE)
    assert (status, said["format"], said["verdict"]) == (1, 1, "differs")
    assert said["calls"] == {"passed": 3, "failed": 1, "skipped": 0, "accepted": 0}
    [finding] = said["findings"]
    assert (finding["target_file"], finding["target_lines"], finding["source_lines"]) == ("rota.mjs", [9], [10])
    assert finding["variables"][0].items() >= {"name": "seat", "python": "2", "javascript": "-1"}.items()
    assert example.ask(*EXAMPLE, "--accept", "test_rota_reaches*")[0] == 0
    assert example.ask(*EXAMPLE[:3])[0] == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("pinpoint", "gone.py", "rota.mjs"), "gone.py does not exist"),
        (("pinpoint", "rota.py"), "Missing argument 'TARGET'"),
        ((*EXAMPLE, "--ignore-lines", "9-2"), "not of the form 12"),
        ((*EXAMPLE, "--pair", "seat"), "python_name=javaScriptName"),
        ((*EXAMPLE, "--tolerance", "nan"), "must be a number"),
        (("translate", "rota.py", "-o", "new.mjs", "--model", "smollm2-135m"), "workbench models get smollm2-135m"),
        (("models", "get", "nobody/nothing"), "not in the catalogue"),
    ],
)
def test_bad_input_is_one_message(example, words, message):
    done = example.run(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert message in example.ask(*words)[1]["error"]


def test_users_text_stays_text(project):
    project.write("a.py", "print('[bold red]x[/] :smile:')")
    project.write("a.mjs", "console.log('\x1b[2J'); // [link=x]")
    shown = project.run("pinpoint", "a.py", "a.mjs").stdout
    assert "[bold red]x[/] :smile:" in shown
    assert "[link=x]" in shown
    assert "\x1b" not in shown


def test_map(example):
    status, said = example.ask("map", "rota.py", "rota.mjs", "--write")
    assert (status, said["written"]) == (0, ["rota.mjs.map"])
    assert {
        "source_file": "rota.py",
        "source_lines": [19],
        "target_file": "rota.mjs",
        "target_lines": [18, 19],
    } in said["pieces"]
    assert "seat = turn % len(team)" in example.run("map", "rota.py", "rota.mjs").stdout


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_is_left_behind(project, stop):
    project.write("a.py", "print(1)")
    project.write(
        "a.cjs",
        """
        const child = require("child_process").spawn(process.execPath, ["-e", "for (;;);"], { stdio: "ignore" });
        require("fs").writeFileSync("pids", `${process.pid} ${child.pid} end`);
        for (;;);
        """,
    )
    scratch = project.folder / "scratch"
    scratch.mkdir()
    words = [*COMMAND, "pinpoint", "a.py", "a.cjs", "--no-sandbox", "--timeout", "100"]
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as process:
        assert eventually(lambda: Path("pids").exists() and Path("pids").read_text().endswith("end"))
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert eventually(lambda: not any(map(is_running, Path("pids").read_text().split()[:2])))
    assert stop == signal.SIGKILL or (process.returncode, list(scratch.iterdir())) == (130, [])


def test_doctor_gives_each_fault_its_remedy(project, monkeypatch):
    status, said = project.ask("doctor")
    assert status == 0 and {"Python", "Node", "Window", "Processor", "C engines", "Models"} < {
        c["part"] for c in said["checks"]
    }
    project.write("lib.py", "x = 1\n")
    project.write("workbench.toml", 'sources = ["lib.py"]\ntarget = "js"\npython = "/bin/true"\n')
    monkeypatch.setenv("WORKBENCH_NODE", "/no/node")
    status, said = project.ask("doctor")
    faults = {check["part"]: check["message"] for check in said["checks"] if check["health"] == "faulty"}
    assert status == 2 and "Install Node 26" in faults["Node"] and "Choose another" in faults["Python"]
