"""Each package's usual job, in Python. work.mjs does the same on the ports. CPython and Pyodide run this file."""

import importlib
import json
import statistics
import sys
import time


def boolean_py(boolean, formulas):
    algebra = boolean.BooleanAlgebra()
    return [str(algebra.parse(formula).simplify()) for formula in formulas]


def diff_match_patch(module, pairs):
    differ, results = module.diff_match_patch(), []
    for old, new in pairs:
        diffs = differ.diff_main(old, new)
        differ.diff_cleanupSemantic(diffs)
        results.append(differ.patch_apply(differ.patch_make(old, diffs), f"A new beginning. {old}")[0])
    return results


def hpack(module, requests):
    encoder, decoder = module.Encoder(), module.Decoder()
    return [decoder.decode(encoder.encode(headers))[4][1] for headers in requests]


def isodate(module, moments):
    return [module.datetime_isoformat(module.parse_datetime(moment)) for moment in moments]


def json5(module, text):
    return module.dumps(module.loads(text))


def mistune(module, text):
    return module.html(text)


def semantic_version(module, texts):
    wanted = module.NpmSpec("^1.4.0 || >=3.2.0 <3.9.0")
    return [text for text in texts if wanted.match(module.Version(text))]


def sqids(module, lists):
    coder = module.Sqids()
    return [coder.decode(coder.encode(numbers)) for numbers in lists]


def sqlparse(module, queries):
    return [module.format(query, reindent=True, keyword_case="upper") for query in queries]


def tabulate(module, rows):
    return module.tabulate(rows, headers=["item", "count", "price", "code"], tablefmt="github")


def unidiff(module, text):
    return [[file.path, file.added, file.removed] for file in module.PatchSet(text)]


def measure(function, module, text, seconds):
    """The median time of a run, after as long a warm-up."""
    work, module, given = globals()[function], importlib.import_module(module), json.loads(text)
    for _ in range(2):
        times, end = [], time.perf_counter() + seconds
        while len(times) < 3 or time.perf_counter() < end:
            start = time.perf_counter()
            result = work(module, given)
            times.append(time.perf_counter() - start)
    return json.dumps({"seconds": statistics.median(times), "result": result})


if __name__ == "__main__":
    print(measure(**json.load(sys.stdin)))
