"""The C comparison against its Python twin on a million steps, and its memory on one and ten million.

python tests/benchmarks/engine.py
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

from measuring import measure
from twin import Twin

from workbench.execution.engine import Rules, TraceCursor, TraceStatus

BLOCK = 10_000


def write_traces(folder, steps):
    """Steps hold an integer, a float and a string; every other one a list too, and one in ten a dict.

    The sides spell floats and collections differently, as real traces do. Only the last step differs.
    """
    chance, blocks = random.Random(1), ["", ""]
    for step in range(BLOCK):
        numbers, share = [chance.randrange(1000) for _ in range(8)], chance.randrange(400) / 4
        for side, (sequence, mapping) in enumerate((("list", "dict"), ("Array", "Map"))):
            line = [
                3 + step % 7,
                2,
                side,
                0,
                step % 9,
                [step % 9] * side,
                0,
                step,
                1,
                int(share) if side and share % 1 == 0 else share,
                2,
                "name",
            ]
            line += [3, ["seq", sequence, numbers]] * (step % 2) + [4, ["map", mapping, ["a", 1, "b", step]]] * (
                step % 10 == 0
            )
            blocks[side] += json.dumps(line, separators=(",", ":")) + "\n"
    for side, block in enumerate(blocks):
        with open(Path(folder, f"{side}.trace"), "w") as file:
            file.writelines([block] * (steps // BLOCK) + [f"[3,2,0,0,0,[],0,{side}]\n"])


def in_c(folder):
    with TraceCursor(Path(folder, "0.trace"), Path(folder, "1.trace"), Rules(1e-9, 1e-12, forgiving=True)) as cursor:
        assert cursor.next() == TraceStatus.PAIRED
        return cursor.current(0).line


def in_python(folder):
    with open(Path(folder, "0.trace")) as left, open(Path(folder, "1.trace")) as right:
        return next(Twin(1e-9, 1e-12, True).stops(left, right))[1]


def timed(compare, folder):
    started = time.perf_counter()
    assert compare(folder) == 1_000_000
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_traces(folder, 1_000_000)
        native, twin = min(timed(in_c, folder) for _ in range(3)), timed(in_python, folder)
        print(f"a million steps: C {native:.2f} s, Python {twin:.1f} s, {twin / native:.0f} times faster")
        for steps in (1_000_000, 10_000_000):
            write_traces(folder, steps)
            print(f"{steps:,} steps: peak {measure([sys.executable, __file__, folder], folder)[1]:.1f} MB")


if __name__ == "__main__":
    in_c(sys.argv[1]) if sys.argv[1:] else main()
