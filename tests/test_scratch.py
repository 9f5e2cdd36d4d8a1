import os
import subprocess
import time

from helpers import COMMAND


def test_the_folder_of_a_killed_run_goes_with_the_next_run_and_a_live_one_stays(project, tmp_path_factory, monkeypatch):
    temporary = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(temporary))
    (temporary / "workbench-mine").mkdir()
    project.write("slow.py", "import time\nopen('started', 'w')\ntime.sleep(100)\n")
    project.write("quick.py", "print(1)\n")
    project.write("port.js", "console.log(1);\n")
    with subprocess.Popen([*COMMAND, "pinpoint", "slow.py", "port.js"]) as slow:
        try:
            while not os.path.exists("started") and slow.poll() is None:
                time.sleep(0.05)
            assert project.run("pinpoint", "quick.py", "port.js").returncode == 0
        finally:
            slow.kill()
    assert len(os.listdir(temporary)) == 2
    assert project.run("pinpoint", "quick.py", "port.js").returncode == 0
    assert os.listdir(temporary) == ["workbench-mine"]
