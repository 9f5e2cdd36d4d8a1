import importlib
import json
from importlib import metadata, util


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: importlib.import_module("json").dumps is json.dumps)
show(lambda: metadata.version("pytest"))
show(lambda: metadata.version("no-such-distribution"))
show(lambda: importlib.import_module(".a"))
show(lambda: (util.find_spec("json").name, util.find_spec("no_such_module")))
