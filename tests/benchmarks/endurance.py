"""200 edits and checks in one open window: the memory and open files of it and its workers.

QT_QPA_PLATFORM=offscreen .venv/bin/python tests/benchmarks/endurance.py
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parent.parent))
from person import Person


def family(pid):
    children = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(other for file in children for child in file.read_text().split() for other in family(child))]


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        person = Person(typos=True)
        person.click("Shift rota")
        for number in range(1, 201):
            person.retype(person.port, *("turn % team", "(turn + 3) % team")[:: 1 if number % 2 else -1])
            person.press("F5")
            person.press(f"Ctrl+{number % 4 + 1}")
            assert person.verdict == ("Same" if number % 2 else "Differs")
            if number in (20, 50, 100, 150, 200):
                own, *workers = family(os.getpid())
                files = sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in (own, *workers))
                memory = f"window {megabytes(own):.0f} MB, {len(workers)} workers {sum(map(megabytes, workers)):.0f} MB"
                print(f"after {number:3}: {memory}, {files} open files", flush=True)
        person.leave()
