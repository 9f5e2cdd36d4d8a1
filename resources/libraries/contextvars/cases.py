import contextvars
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


variable = contextvars.ContextVar("name", default=1)
token = variable.set(2)
print(variable.get(), variable.reset(token), variable.get(), variable.get(3))
if sys.version_info >= (3, 14):
    request = contextvars.ContextVar("request", default=0)
    with request.set(1) as request_token:
        print(request.get(), request_token.var.name)
    print(request.get())
