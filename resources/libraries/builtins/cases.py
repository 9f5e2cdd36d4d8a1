import json


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


group = BaseExceptionGroup("both", [ValueError(1), ExceptionGroup("inner", [KeyError(2), ValueError(3)])])
show(lambda: (group, str(group), group.message, group.exceptions, group.split(KeyError), group.subgroup(OSError)))
show(lambda: ExceptionGroup("a", []))
show(lambda: ExceptionGroup("a", [SystemExit()]))
try:
    raise group
except Exception as error:
    print(type(error))
name = "json"
print(__import__("json").dumps is json.dumps, __import__(name).__name__)
