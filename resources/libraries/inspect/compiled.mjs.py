"""Prints the signatures of the interpreter's compiled functions as a JavaScript module; null where it has none."""

import builtins
import functools
import inspect
import itertools
import json
import math
import operator

signatures = {}
for module in (math, functools, itertools, operator, builtins):
    for name, member in vars(module).items():
        if inspect.isbuiltin(member) or (inspect.isclass(member) and not issubclass(member, BaseException)):
            try:
                signatures[name] = str(inspect.signature(member))[1:-1]
            except ValueError:
                signatures[name] = None
print(f"export const compiledSignatures = {json.dumps(signatures)};")
