"""Whether repair mends gaps between the languages that neither causes.toml nor rewrites.toml lists.

python tests/benchmarks/pitfalls.py [NAME...]

The cases are model-written. Each repaired port is written out and checked afresh, also on calls that repair never saw.
"""

import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from textwrap import dedent

from workbench import Options
from workbench.control import Control
from workbench.execution.subject import subject_of
from workbench.pinpoint.check import check_port
from workbench.repair.job import repair
from workbench.syntax.files import write_text

# The Python, the port, the calls that repair is given, and those that it is not.
CASES = {
    "title": (
        """
        def heading(text):
            words = text.strip()
            return words.title()
        """,
        r"""
        export function heading(text) {
          const words = text.trim();
          return words.replace(/(^| )\w/g, (start) => start.toUpperCase());
        }
        """,
        "heading(' war and peace'), heading(\"o'neil-SMITH\")",
        "heading('2nd x_y ÉCOLE')",
    ),
    "format": (
        """
        def price_tag(unit_price, count):
            return f"{unit_price * count:>12,.2f}"
        """,
        """
        function priceTag(unitPrice, count) {
            return (unitPrice * count).toFixed(2).padStart(12)
        }

        module.exports = { priceTag }
        """,
        "price_tag(1.5, 2), price_tag(999.99, 1200)",
        "price_tag(0.125, 1), price_tag(-1e6, 3)",
    ),
    "splitlines": (
        """
        def longest_line(text):
            best = 0
            for line in text.splitlines():
                best = max(best, len(line))
            return best
        """,
        r"""
        export function longest_line(text) {
          let best = 0;
          for (const line of text.split("\n")) {
            best = Math.max(best, line.length);
          }
          return best;
        }
        """,
        r"longest_line('ab\nc'), longest_line('ab\r\nc'), longest_line('a\x0cbc\u2028d')",
        r"longest_line('abc\x1cd\x85e')",
    ),
    "center": (
        """
        def banner(text, width):
            if len(text) > width:
                return text
            return text.center(width, "*")
        """,
        """
        export function banner(text, width) {
          if (text.length > width) {
            return text;
          }
          const left = Math.floor((width - text.length) / 2);
          return "*".repeat(left) + text + "*".repeat(width - text.length - left);
        }
        """,
        "banner('ab', 6), banner('ab', 5), banner('a', 4), banner('long', 2)",
        "banner('abcd', 9), banner('abc', 8)",
    ),
    "most_common": (
        """
        from collections import Counter

        def top(words, n):
            return dict(Counter(words).most_common(n))
        """,
        """
        export function top(words, n) {
          const counts = {};
          for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
          return Object.fromEntries(Object.entries(counts).sort((a, b) => a[1] - b[1]).reverse().slice(0, n));
        }
        """,
        "top(['a', 'b', 'b'], 1), top(['a', 'b', 'c'], 2)",
        "top(['x', 'y', 'y', 'z', 'w'], 3)",
    ),
    "textwrap": (
        """
        import textwrap

        def first_row(text, width):
            rows = textwrap.wrap(text, width)
            return rows[0]
        """,
        r"""
        export function first_row(text, width) {
          const rows = text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g"));
          return rows[0];
        }
        """,
        "first_row('one two three', 8), first_row('a well-known fact', 8)",
        "first_row('extraordinarily so', 6)",
    ),
    "pattern at import": (
        r"""
        import re
        DATE = re.compile(r"(?P<day>\d+)/(?P<month>\d+)")

        def swapped(text):
            return DATE.sub(r"\g<month>/\g<day>", text, count=2)
        """,
        r"""
        const DATE = /(?<day>\d+)\/(?<month>\d+)/g;

        export function swapped(text) {
          return text.replace(DATE, "$<month>/$<day>");
        }
        """,
        "swapped('1/2'), swapped('1/2 3/4 5/6')",
        "swapped('no 10/20, 7/8, 9/1 or 2/3')",
    ),
    "a float from another function": (
        """
        def mean(xs):
            return sum(xs) / len(xs)

        def report(xs):
            return "mean " + str({"n": len(xs), "value": mean(xs)})
        """,
        """
        function mean(xs) {
          return xs.reduce((a, b) => a + b, 0) / xs.length;
        }

        export function report(xs) {
          return `mean {'n': ${xs.length}, 'value': ${mean(xs)}}`;
        }
        """,
        "report([1, 2]), report([2, 4])",
        "report([10**17]), report([0])",
    ),
    "a function that the Python lacks": (
        """
        def same_word(a, b):
            if a.casefold() == b.casefold():
                return "same"
            return "other"
        """,
        """
        const fold = (text) => text.toLowerCase();

        export function same_word(a, b) {
          if (fold(a) === fold(b)) {
            return "same";
          }
          return "other";
        }
        """,
        "same_word('A', 'a'), same_word('a', 'b'), same_word('Straße', 'STRASSE')",
        "same_word('ﬁn', 'FIN')",
    ),
    "a cause in the callee": (
        """
        def parse(text):
            return int(text, 0)

        def total(texts):
            result = 0
            for text in texts:
                result += parse(text)
            return result
        """,
        """
        function parse(text) {
          return Number(text);
        }

        export function total(texts) {
          let result = 0;
          for (const text of texts) {
            result += parse(text);
          }
          return result;
        }
        """,
        "total(['1', '0x10']), total(['1_000', '-0b11'])",
        "total(['-0o1_7', '+0XF'])",
    ),
    "a field of another kind": (
        """
        from fractions import Fraction

        class Share:
            def __init__(self):
                self._part = Fraction(0)

            def add_part(self, n):
                self._part += Fraction(1, n)

            def describe(self):
                return str(self._part)

        def after(parts):
            share = Share()
            for n in parts:
                share.add_part(n)
            return share.describe()
        """,
        """
        class Share {
          constructor() {
            this._part = 0;
          }
          addPart(n) {
            this._part += 1 / n;
          }
          describe() {
            return String(this._part);
          }
        }

        export function after(parts) {
          const share = new Share();
          for (const n of parts) {
            share.addPart(n);
          }
          return share.describe();
        }
        """,
        "after([1]), after([2, 3])",
        "after([7, 7, 5])",
    ),
    "a float argument": (
        """
        def label(weight, unit):
            return "%r %s" % (weight, unit.swapcase())
        """,
        """
        export function label(weight, unit) {
          const other = [...unit].map((c) => (c === c.toLowerCase() ? c.toUpperCase() : c.toLowerCase()));
          return `${weight} ${other.join("")}`;
        }
        """,
        "label(1.5, 'Kg'), label(2.0, 'g'), label(1e-7, 'g')",
        "label(1e16, 'T')",
    ),
}


def write_calls(*calls):
    Path("calls.py").write_text("\n".join(["from source import *", *calls]))


def trial(python, port, calls, unseen):
    """The repair, and whether the port that it writes is the same."""
    source, tests = Path("source.py"), Path("calls.py")
    target = Path("target.cjs" if "module.exports" in port else "target.mjs")
    source.write_text(dedent(python).lstrip())
    target.write_text(dedent(port).lstrip())
    write_calls(calls)
    done = repair(subject_of(source, target, tests), Options(explores=False), Control())
    for name, text in {**done.added, target: done.repaired[0].text}.items():
        write_text(Path(name), text, keep=False)
    write_calls(calls, unseen)
    return done, done.before.verdict == "differs" and check_port(source, target, tests).verdict == "same"


def main():
    results = []
    for name in sys.argv[1:] or CASES:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            done, holds = trial(*CASES[name])
        results.append((done.after.verdict == "same", holds, bool(done.added)))
        print(f"{name}: {done.after.verdict}, holds {holds}, {time.monotonic() - began:.1f} s\n{done.diff}", flush=True)
    repaired, holding, exact = map(sum, zip(*results, strict=True))
    print(f"{len(results)} pitfalls: repaired {repaired}; also on unseen calls {holding}; by exact translation {exact}")


if __name__ == "__main__":
    main()
