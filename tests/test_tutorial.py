import re
import shlex
import shutil
import subprocess

from helpers import COMMAND, ROOT

from workbench.paths import RESOURCES


def test_the_tutorial_s_commands_print_what_it_says(tmp_path):
    shutil.copytree(RESOURCES / "examples", tmp_path, dirs_exist_ok=True)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    steps, folder = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE), tmp_path
    assert len(steps) > 10
    for line, shown in steps:
        program, *words = shlex.split(line)
        if program == "cd":
            folder /= words[0]
            continue
        command = [*(COMMAND if program == "workbench" else [program]), *words]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == ("differs:" in shown), (line, done.stdout, done.stderr)
        assert [part for part in shown.splitlines() if part not in done.stdout] == [], (line, done.stdout)
