"""A child's timeout counts computing and sleeping, and not waiting for a processor."""

import os
import sys
from contextlib import ExitStack

import psutil
import pytest

from workbench.control import Control
from workbench.processes import Child


def start_child(tmp_path, statement):
    return Child([sys.executable, "-c", statement], log=tmp_path / "log", memory_mb=512)


@pytest.mark.parametrize("statement", ["while True: pass", "import time; time.sleep(1000)"])
def test_an_endless_child_times_out(tmp_path, statement):
    with start_child(tmp_path, statement) as child:
        assert child.wait_within(Control(), 0.2) is None


def test_a_starved_child_is_charged_no_more_than_its_processor_time(tmp_path):
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\nwhile True: pass"
    with ExitStack() as stack:
        children = [stack.enter_context(start_child(tmp_path, pin)) for _ in range(4)]
        stopwatch, used_seconds = children[0].start_stopwatch(), []

        def is_overdue():
            seconds = stopwatch.read_seconds()
            used_seconds.append(sum(psutil.Process(stopwatch.pid).cpu_times()[:2]))
            return seconds > 0.3

        children[0].wait(Control(), is_overdue)
    assert used_seconds[-1] >= 0.3
