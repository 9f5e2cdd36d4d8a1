"""Which of the tests' dicts a built-in translation gets as plain objects. It must take both those and Maps."""

import json
from functools import lru_cache

from workbench.execution.recording import Recording
from workbench.execution.values import Value


def _fits(key: Value) -> bool:
    """An object puts keys that are whole numbers first."""
    return isinstance(key, str) and not key.isdecimal()


@lru_cache(maxsize=2)
def handles_as_objects(recording: Recording) -> list[int]:
    """Every other one of those that an object can hold, for as long as the recording shows them."""
    fitting: dict[int, bool] = {}
    waiting = [json.loads(line) for line in recording.text.split(b"\n") if b'["map","dict",' in line]
    while waiting:
        value = waiting.pop()
        if type(value) is list and value[:2] == ["map", "dict"] and len(value) > 3 and "id" in value[3]:
            keys, handle = value[2][::2], value[3]["id"]
            fitting[handle] = fitting.get(handle, True) and bool(keys) and all(map(_fits, keys))
        members = value.values() if type(value) is dict else value
        waiting += [each for each in members if type(each) in (list, dict)]
    return sorted(handle for handle, fits in fitting.items() if fits)[::2]
