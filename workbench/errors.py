"""Failures that the user can act on. Each message names the cause and the remedy."""


class WorkbenchError(Exception):
    """The base of every expected failure."""


class InputError(WorkbenchError):
    """A file, folder or option cannot be used."""


class ChangedOnDiskError(InputError):
    """Saving would replace a version of the file that the user has not seen."""


class SetupError(WorkbenchError):
    """A program, package or model that the work needs is missing or unusable."""


class PythonFailedError(WorkbenchError):
    """The Python side does not work, so there is nothing to hold the port to."""


class HistoryError(WorkbenchError):
    """A project's history cannot be read or written. It is left as it was."""


class CancelledError(WorkbenchError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Stopped before the end. Run the command again to finish.")

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return CancelledError, ()
