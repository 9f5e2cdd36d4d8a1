import contextlib
import io
import os
import sys


@contextlib.contextmanager
def noted(name):
    print("enter", name)
    try:
        yield name
    except KeyError:
        print("handled")
    finally:
        print("exit", name)


with contextlib.suppress(ValueError), contextlib.ExitStack() as stack:
    stack.callback(print, "callback")
    print(stack.enter_context(noted("a")))
    with noted("b"):
        raise KeyError
    raise ValueError
with contextlib.redirect_stdout(io.StringIO()) as stream, contextlib.closing(io.StringIO()):
    noted("c")(print)("inside")
print(repr(stream.getvalue()))

try:
    contextlib.ExitStack().enter_context(1)
except TypeError as error:
    print(error)
with contextlib.ExitStack() as exits, contextlib.chdir("/"):
    exits.push(contextlib.suppress(KeyError))
    exits.push(lambda *details: print(details[0], os.getcwd() == "/no-such-directory"))
    raise KeyError
if sys.version_info >= (3, 12):
    try:
        with contextlib.suppress(KeyError):
            raise ExceptionGroup("both", [KeyError(), ValueError()])
    except ExceptionGroup as group:
        print(group.exceptions)
