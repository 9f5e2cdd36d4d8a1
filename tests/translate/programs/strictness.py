"""What CPython refuses, and a lenient run time would let through."""


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


def caught_by(classes):
    try:
        raise KeyError("a")
    except classes:
        return "caught"


kinds = [str, bytes]
show(lambda: isinstance("a", tuple(kinds)))
show(lambda: isinstance("a", kinds))
show(lambda: issubclass(str, kinds))
show(lambda: caught_by((KeyError, OSError)))
show(lambda: caught_by([KeyError, OSError]))
show(lambda: type(None)("a"))
show(lambda: bytearray().__setitem__(0, "a"))
