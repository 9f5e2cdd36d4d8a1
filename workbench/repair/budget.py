"""Ending a search on time, even in the middle of a run of a port that hangs."""

import math
import time

from workbench.control import Control
from workbench.errors import CancelledError


class OutOfTimeError(CancelledError):
    """Unwinds whatever is under way, as the user's own stop would."""


class Budget(Control):
    def __init__(self, control: Control) -> None:
        super().__init__(control.report, control.show_writing)
        self._control, self.deadline = control, math.inf

    def check(self) -> None:
        self._control.check()
        if time.monotonic() > self.deadline:
            raise OutOfTimeError
