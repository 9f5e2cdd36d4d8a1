"""A mistake that shows late in a long loop, and one in a large suite, against the untraced run of both programs.

python tests/benchmarks/scale.py
"""

import json
import sys
import tempfile

from measuring import WORKBENCH, measure, write

LOOP = """\
def checksum(count, turn):
    total = 0
    for i in range(count):
        part = i % 7
        if i >= turn:
            part = (turn - i) % 7
        total = (total * 31 + part) % 1000003
    return total
"""
LOOP_PORT = """\
export function checksum(count, turn) {
  let total = 0;
  for (let i = 0; i < count; i++) {
    let part = i % 7;
    if (i >= turn) {
      part = (turn - i) % 7;
    }
    total = (total * 31 + part) % 1000003;
  }
  return total;
}
"""


def trial(name, calls, javascript_calls):
    with tempfile.TemporaryDirectory() as folder:
        once = LOOP_PORT + javascript_calls
        write(folder, lib_py=LOOP, port_mjs=LOOP_PORT, calls_py=f"from lib import checksum\n{calls}", once_mjs=once)
        plain = min(
            measure([sys.executable, "calls.py"], folder)[0] + measure(["node", "once.mjs"], folder)[0]
            for _ in range(3)
        )
        seconds, megabytes, said = measure(
            [WORKBENCH, "pinpoint", "lib.py", "port.mjs", "--tests", "calls.py", "--json"], folder
        )
    assert json.loads(said)["findings"][0]["target_lines"] == [6], said
    print(f"{name}: {seconds:.1f} s, {seconds / plain:.1f} times the untraced {plain:.2f} s, peak {megabytes:.0f} MB")


def main():
    for steps in (1_000_000, 10_000_000):
        call = f"checksum({steps + 1000}, {steps})"
        trial(f"after {steps:,} loop steps", call, call)
    for count in (2000, 20_000):
        arguments = f"n % 20, 3 + 20 * (n != {count - 105})"
        trial(
            f"one of {count:,} calls",
            f"for n in range({count}): checksum({arguments})",
            f"for (let n = 0; n < {count}; n++) checksum({arguments});",
        )


if __name__ == "__main__":
    main()
