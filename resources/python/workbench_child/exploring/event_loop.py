"""An event loop for generated calls. Its clock is virtual, so that sleeping takes no time."""

from __future__ import annotations

import asyncio
import selectors
from collections.abc import Callable
from typing import Any, NoReturn

# The total for one scenario. A difference is confirmed in real time.
MAX_SLEEP_SECONDS = 0.5


class _VirtualSelector(selectors.SelectSelector):
    def __init__(self, on_timeout: Callable[[], NoReturn]) -> None:
        super().__init__()
        self.on_timeout = on_timeout
        self.now, self.deadline = 0.0, MAX_SLEEP_SECONDS

    def select(self, timeout: float | None = None) -> list[Any]:
        if timeout is None or self.now + timeout > self.deadline:
            self.on_timeout()
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self, on_timeout: Callable[[], NoReturn], on_executor: Callable[[], NoReturn]) -> None:
        """`on_timeout` ends a call that waits for too long, and `on_executor` one that would start a thread."""
        self.selector, self.on_executor = _VirtualSelector(on_timeout), on_executor
        super().__init__(self.selector)
        self.set_exception_handler(lambda _loop, _context: None)

    def time(self) -> float:
        return self.selector.now

    def call_soon_threadsafe(self, *args: Any, **keywords: Any) -> Any:  # type: ignore[override]
        """The base class would write to a socket, which the guard reports as an effect."""
        return self.call_soon(*args, **keywords)

    def run_in_executor(self, *_: Any) -> NoReturn:  # type: ignore[override]
        self.on_executor()

    def end_scenario(self) -> None:
        """Cancel the tasks that the scenario left, so that they do not run during the next."""
        self.selector.deadline = self.selector.now + MAX_SLEEP_SECONDS
        if tasks := asyncio.all_tasks(self):
            for task in tasks:
                task.cancel()
            self.run_until_complete(asyncio.wait(tasks))
