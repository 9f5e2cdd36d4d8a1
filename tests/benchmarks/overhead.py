"""The whole `pinpoint` process against running the Python calls once and the JavaScript once.

python tests/benchmarks/overhead.py CASES.jsonl.gz [EVERY]
"""

import gzip
import json
import statistics
import sys
import tempfile

from measuring import WORKBENCH, measure, write


def javascript(value):
    if isinstance(value, list):
        return f"[{', '.join(map(javascript, value))}]"
    if not isinstance(value, dict):
        return json.dumps(value)
    if "dict" in value:
        return "{" + ", ".join(f"{json.dumps(key)}: {javascript(item)}" for key, item in value["dict"].items()) + "}"
    return str(value.get("int") or value["float"])


def main(path, every="1"):
    with gzip.open(path, "rt") as file:
        cases = list(map(json.loads, file))[:: int(every)]
    ours, plain = [], []
    for case in cases:
        calls = (f"try {{ {call['name']}(...{javascript(call['args'])}); }} catch {{}}" for call in case["calls"])
        with tempfile.TemporaryDirectory() as folder:
            once = "\n".join([case["target"], *calls])
            write(folder, source_py=case["source"], calls_py=case["tests"], target_js=case["target"], once_mjs=once)
            if measure(["node", "once.mjs"], folder, limit=2) is None:
                continue  # A port that does not end has no plain time.
            plain.append(measure([sys.executable, "calls.py"], folder)[0] + measure(["node", "once.mjs"], folder)[0])
            ours.append(
                measure([WORKBENCH, "pinpoint", "source.py", "target.js", "--tests", "calls.py", "--json"], folder)[0]
            )
    ratios = sorted(first / second for first, second in zip(ours, plain, strict=True))
    print(
        f"{len(ours)} of {len(cases)} cases: pinpoint {statistics.fmean(ours):.3f} s, plain {statistics.fmean(plain):.3f} s"
    )
    print(
        f"ratio of totals {sum(ours) / sum(plain):.1f}, median {statistics.median(ratios):.1f}, 95th percentile {ratios[len(ratios) * 95 // 100]:.1f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
