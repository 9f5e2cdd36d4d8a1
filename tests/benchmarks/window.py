"""How long the window's event loop stalls, and what a key costs, with 100 and with 10,000 lines in each editor.

xvfb-run -a .venv/bin/python tests/benchmarks/window.py
"""

import gc
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parent.parent))
from person import Person

from workbench.project.project import Project

PYTHON = '''def step_{n}(values, limit):
    """Sums what is under the limit."""
    total = {n}
    for value in values:
        if value < limit:
            total += value % 7
    return total



'''
PORT = """/** Sums what is under the limit. */
export function step_{n}(values, limit) {{
  let total = {n};
  for (const value of values) {{
    if (value < limit) total += value % {divisor};
  }}
  return total;
}}


"""
TESTS = """import big

def test_all():
    for n in range(0, {count}, 2):
        for limit in range(10):
            getattr(big, f"step_{{n}}")([1, 5, 8, 9], limit)
"""


class Stalls:
    """The longest gap between the ticks of a 2 ms timer: on the clock, and in the interface thread's own CPU time."""

    def __init__(self):
        self.timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        now = time.perf_counter(), time.thread_time()
        self.worst = [max(worst, new - old) for worst, new, old in zip(self.worst, now, self.last, strict=True)]
        self.last = now

    def during(self, name, action):
        self.worst, self.last = [0, 0], (time.perf_counter(), time.thread_time())
        action()
        self.tick()
        print(f"  {name:<38}{1000 * self.worst[0]:6.0f} ms ({1000 * self.worst[1]:.0f} of CPU)")


def make_project(folder, lines):
    count = lines // 10
    folder.mkdir()
    (folder / "big.py").write_text("".join(PYTHON.format(n=n) for n in range(count)))
    (folder / "big.mjs").write_text("".join(PORT.format(n=n, divisor=6 if n % 50 == 4 else 7) for n in range(count)))
    (folder / "test_big.py").write_text(TESTS.format(count=count))
    Project.create(folder).database.close()
    return folder


def key_cost(person):
    """The mean CPU time from a key to the painted window, with the timers that typing starts, less that of waiting."""
    editor, costs = person.port.editor, []
    editor.setFocus()
    editor.go_to(editor.blockCount() // 2 + 3)
    for character in [*"total += 1;\n" * 15, *[""] * 40]:
        start, until = time.thread_time(), time.perf_counter() + 0.05
        person.type(character)
        while time.perf_counter() < until:
            QApplication.processEvents()
            time.sleep(0.01)
        costs.append(time.thread_time() - start)
    return 1000 * (statistics.mean(costs[:-40]) - statistics.median(costs[-40:]))


def measure(folder):
    person, costs = Person(typos=True), []
    gc.freeze()  # As the application does.
    stalls = Stalls()

    def open_it():
        person.window.open_paths([folder])
        person.wait()

    def type_during_check():
        person.press("F5", wait=False)
        key_cost(person)
        person.wait()

    def move_about():
        person.port.editor.setFocus()
        for keys in (
            "Ctrl+End",
            "Ctrl+Home",
            "PgDown",
            "F4",
            "F4",
            "Alt+Left",
            "Ctrl+3",
            "Ctrl+4",
            "Ctrl+1",
        ):
            person.press(keys)
        person.page.tree.tree.expandAll()
        person.wait()

    def type_alone():
        stalls.timer.setInterval(20)  # Or its own ticks would be most of the cost.
        costs.append(key_cost(person))
        stalls.timer.setInterval(2)
        person.wait()

    stalls.during("opening", open_it)
    stalls.during("a check", lambda: person.press("F5"))
    stalls.during("moving about, panels, the tree", move_about)
    stalls.during("typing", type_alone)
    stalls.during("typing during a check", type_during_check)
    print(f"  a key costs {costs[0]:.2f} ms; {person.window.bars.detail.text()}")
    person.leave()
    return costs[0]


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        costs = []
        for size in (100, 10_000):
            os.environ["WORKBENCH_HOME"] = f"{scratch}/home-{size}"
            print(f"{size:,} lines; the longest stall in:")
            costs.append(measure(make_project(Path(scratch, f"lines-{size}"), size)))
        print(f"typing costs {costs[1] / costs[0]:.2f} times as much in the long file")
