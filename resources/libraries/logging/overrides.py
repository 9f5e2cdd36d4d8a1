"""The parts of `logging` that look inside the interpreter. A port has no frames, one thread and one process."""

from _port_support import _untranslated

_srcfile = None
_handlers = {}
logMultiprocessing = False
logAsyncioTasks = False


def currentframe():
    return None


def _register_at_fork_reinit_lock(instance):
    pass


def _addHandlerRef(handler):
    pass


def shutdown():
    """A port writes at once, so nothing is left to flush."""


class _UnknownLocation:
    """The value of a record's field that the port lacks. Reading the value throws."""

    def __init__(self, field):
        self.field = field

    def __repr__(self):
        return _untranslated(f"the {self.field} of a log record")

    def __format__(self, spec):
        return repr(self)

    def __index__(self):
        return repr(self)

    def __eq__(self, other):
        return repr(self)

    def __getattr__(self, name):
        return repr(self)
