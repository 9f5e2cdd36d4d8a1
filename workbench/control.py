"""What long work takes from its caller: somewhere to report progress, and a way to be stopped."""

from collections.abc import Callable

from workbench.errors import CancelledError


class Control:
    """A progress callback and a cancel token. `cancel` may be called from any thread."""

    def __init__(
        self, progress: Callable[[str], None] | None = None, writing: Callable[[str], None] | None = None
    ) -> None:
        """`writing` is given the whole of what a model has written so far, whenever that changes."""
        self._progress, self._writing = progress, writing
        self._cancelled = False

    def cancel(self) -> None:
        self._cancelled = True

    def check(self) -> None:
        if self._cancelled:
            raise CancelledError

    def report(self, message: str) -> None:
        self.check()
        if self._progress:
            self._progress(message)

    def show_writing(self, text: str) -> None:
        if self._writing:
            self._writing(text)
