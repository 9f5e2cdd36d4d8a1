"""Which line a finding names. The port's wrong line carries a comment."""

import pytest
from helpers import marked

CASES = {
    "last write, not where it is noticed": (
        """
        def f(xs):
            scale = len(xs) // 2
            total = sum(xs)
            return total * scale
        """,
        """
        export function f(xs) {
          const scale = xs.length / 2; // wrong
          const total = xs.reduce((a, b) => a + b);
          return total * scale;
        }
        """,
        "f([1, 2, 3])",
    ),
    "past a harmless difference": (
        """
        def f(n):
            label = str(n) + "!"
            steps = [0] * n
            value = n * 3
            return value
        """,
        """
        export function f(n) {
          const label = "other";
          const steps = [];
          const value = n * 4; // wrong
          return value;
        }
        """,
        "f(2)",
    ),
    "past a harmless other path": (
        """
        def f(xs):
            found = False
            for x in xs:
                if x < 0:
                    found = True
                    break
            size = len(xs) + found
            return size
        """,
        """
        export function f(xs) {
          let found = false;
          for (const x of xs) {
            if (x < 0) {
              found = true;
            }
          }
          const size = xs.length - found; // wrong
          return size;
        }
        """,
        "f([1, -1, 2])",
    ),
    "the condition, not its body": (
        """
        def f(n):
            out = []
            if n >= 3:
                out.append("big")
            return out
        """,
        """
        export function f(n) {
          const out = [];
          if (n > 3) { // wrong
            out.push("big");
          }
          return out;
        }
        """,
        "f(3); f(9)",
    ),
    "the loop's header": (
        """
        def f(n):
            total = 0
            for i in range(n):
                total += i
            return total
        """,
        """
        export function f(n) {
          let total = 0;
          for (let i = 0; i <= n; i++) // wrong
            total += i;
          return total;
        }
        """,
        "f(3)",
    ),
    "an exception from equal state": (
        "def f(xs):\n    n = len(xs)\n    xs.append(n)",
        "export function f(xs) {\n  const n = xs.length;\n  xs.append(n); // wrong\n}",
        "f([1])",
    ),
    "an exception from unequal state": (
        "def f(rows):\n    last = rows[-1]\n    n = 1\n    return last[n]",
        "export function f(rows) {\n  const last = rows[-1]; // wrong\n  const n = 1;\n  return last[n];\n}",
        "f([[1, 2]])",
    ),
    "inside a helper, through a temporary": (
        """
        def halves(n):
            low = n // 2
            return low, n - low
        def f(n):
            a, b = halves(n)
            return a * b
        """,
        """
        function halves(n) {
          const low = n / 2; // wrong
          return [low, n - low];
        }
        export function f(n) {
          const both = halves(n);
          return both[0] * both[1];
        }
        """,
        "f(5)",
    ),
    "in the call that built the object": (
        """
        class Stack:
            def __init__(self):
                self._items = []
            def push(self, item):
                self._items.append(item)
            def pop(self):
                return self._items.pop()
        """,
        """
        export class Stack {
          #items;
          constructor() {
            this.#items = [];
          }
          push(item) {
            this.#items.unshift(item); // wrong
          }
          pop() {
            return this.#items.pop();
          }
        }
        """,
        "s = Stack(); s.push(1); s.push(2); s.pop()",
    ),
    "in a module's table": (
        "RATES = {'a': 1, 'b': 2}\ndef f(key):\n    return RATES[key]",
        "const RATES = { a: 1, b: 3 }; // wrong\nexport function f(key) {\n  return RATES[key];\n}",
        "f('b')",
    ),
    "in a generator": (
        "def f(n):\n    for i in range(n):\n        square = i * i\n        yield square",
        "export function* f(n) {\n  for (let i = 0; i < n; i++) {\n    const square = i * 2; // wrong\n    yield square;\n  }\n}",
        "list(f(4))",
    ),
    "in a forEach with renamed variables": (
        """
        def f(prices):
            total = 0
            for price in prices:
                net = price - 1
                total += net * 2
            return total
        """,
        """
        export function f(list) {
          let acc = 0;
          list.forEach((p) => {
            const n = p + 1; // wrong
            acc += n * 2;
          });
          return acc;
        }
        """,
        "f([3, 4])",
    ),
    "in an async function": (
        "async def f(n):\n    half = n // 2\n    return half + 1",
        "export async function f(n) {\n  await null;\n  const half = n / 2; // wrong\n  return half + 1;\n}",
        "import asyncio\nasyncio.run(f(3))",
    ),
    "what is printed": (
        "def f(n):\n    print('a')\n    print(n)\n    print('c')",
        "export function f(n) {\n  console.log('a');\n  console.log(-n); // wrong\n  console.log('c');\n}",
        "f(1)",
    ),
    "late in a long loop": (
        """
        def f(n):
            total = 0
            for i in range(n):
                step = i % 7
                if i > 150_000:
                    step = i // 2
                total += step
            return total
        """,
        """
        export function f(n) {
          let total = 0;
          for (let i = 0; i < n; i++) {
            let step = i % 7;
            if (i > 150000) {
              step = i / 2; // wrong
            }
            total += step;
          }
          return total;
        }
        """,
        "f(200_000)",
    ),
    "after a long loop": (
        "def f(n):\n    total = 0\n    for i in range(n):\n        total += i\n    mean = total // n\n    return mean + 1",
        "export function f(n) {\n  let total = 0;\n  for (let i = 0; i < n; i++) total += i;\n  const mean = total / n; // wrong\n  return mean + 1;\n}",
        "f(50_000)",
    ),
    "in a whole program": (
        "def mean(xs):\n    return sum(xs) // len(xs)\nvalue = mean([1, 2])\nassert value == 1",
        "function mean(xs) {\n  return xs.reduce((a, b) => a + b) / xs.length; // wrong\n}\nconst value = mean([1, 2]);\nif (value !== 1) throw new Error('no');",
        None,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_wrong_line(project, name):
    assert project.assert_located(*CASES[name]).target_lines == tuple(marked(CASES[name][1]))


@pytest.mark.parametrize("name", ["last write, not where it is noticed", "an exception from equal state"])
def test_plain_algorithm(project, name):
    project.assert_located(*CASES[name], plain=True)


def test_plain_algorithm_narrows_level_by_level(project):
    python = "def f(n):\n    t = 0\n    for i in range(n):\n        if i:\n            a = i + 1\n            t += a\n    return t"
    javascript = "export function f(n) {\n  let t = 0;\n  for (let i = 0; i < n; i++) {\n    if (i) {\n      var a = i + 2; // wrong\n      t += a;\n    }\n  }\n  return t;\n}"
    assert project.check(python, javascript, "f(3)", plain=True).findings[0].target_lines == (5,)


def test_plain_algorithm_stops_at_a_harmless_difference(project):
    assert project.check(*CASES["past a harmless difference"], plain=True).findings[0].target_lines == (2,)


def test_finding_holds_values_types_and_the_first_differing_element(project):
    python = "def f(n):\n    grid = {'rows': [[n, 1], [2, n // 2]]}\n    return grid"
    javascript = "export function f(n) {\n  const grid = { rows: [[n, 1], [2, n / 2]] }; // wrong\n  return grid;\n}"
    finding = project.assert_located(python, javascript, "f(3)")
    [variable] = finding.variables
    assert (finding.call, finding.source_lines) == ("f(3)", (2,))
    assert (variable.python, variable.javascript) == ("{'rows': [[3, 1], [2, 1]]}", "{rows: [[3, 1], [2, 1.5]]}")
    element = variable.element
    assert (element.name, element.python_type, element.javascript) == ("grid['rows'][1][1]", "int", "1.5")


def test_independent_mistakes_are_grouped_counted_and_ranked(project):
    python = """
        def half(n):
            return n // 2
        def quarter(n):
            return half(half(n))
        def sign(n):
            return -1 if n < 0 else 1
        def first(xs):
            return sorted(xs)[0]
    """
    javascript = """
        export function half(n) {
          return n / 2;
        }
        export function quarter(n) {
          return half(half(n));
        }
        export function sign(n) {
          return n <= 0 ? -1 : 1;
        }
        export function first(xs) {
          return xs.sort()[0];
        }
    """
    report = project.check(python, javascript, "first([2, 1]); sign(0); half(1); half(2); half(3); quarter(6)")
    found = [(finding.kind, finding.target_lines, finding.calls_broken) for finding in report.findings]
    assert found == [("value", (2,), 3), ("value", (8,), 1), ("arguments", (11,), 1)]


def test_two_mistakes_in_one_function_of_a_large_suite(project):
    python = "def f(n):\n    if n % 2:\n        return n // 2\n    return -n % 4"
    javascript = "export function f(n) {\n  if (n % 2) {\n    return n / 2;\n  }\n  return -n % 4;\n}"
    report = project.check(python, javascript, "for n in range(2000): f(n)")
    assert [(finding.target_lines, finding.calls_broken) for finding in report.findings] == [((3,), 1000), ((5,), 500)]


JOURNAL = """
    class Journal:
        def __init__(self, limit=5):
            self.limit = limit
            self.count = 0
            self._log = []
        def add(self, item):
            self.count += 1
            self._log.append(item)
        def latest(self):
            return self._log[::-1][0]
        def first(self):
            return self._log[0]
"""
JOURNAL_PORT = """
    export class Journal {
      constructor(limit = 5) {
        this.limit = limit;
        this.count = 0;
        this.log = [];
      }
      add(item) {
        this.count += 1;
        this.log.push(item);
      }
      latest() {
        return this.log.toReversed()[0];
      }
      first() {
        return this.log[0];
      }
    }
"""


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("limit = 5", "limit = 6", 2),
        ("count += 1", "count = 1", 8),
        ("toReversed", "reverse", 12),
        ("this.log.push(item);", "", 8),
    ],
)
def test_wrong_state_is_one_finding_where_it_arose(project, right, wrong, line):
    tests = "j = Journal(); j.add(1); j.add(2); j.latest(); j.first(); j.count"
    report = project.check(JOURNAL, JOURNAL_PORT.replace(right, wrong), tests)
    assert [finding.target_lines[0] for finding in report.findings] == [line]


def test_a_loop_s_else_is_no_difference(project):
    project.assert_located(
        """
        def place(rows, items):
            queue = sorted(items)
            while queue:
                item = queue.pop()
                for row in rows:
                    if sum(row) + item <= 500:
                        row.append(item)
                        break
                else:
                    rows.append([item])
            return rows
        """,
        """
        export function place(rows, items) {
          const queue = [...items].sort(); // wrong
          next: while (queue.length) {
            const item = queue.pop();
            for (const row of rows) {
              if (row.reduce((a, b) => a + b) + item <= 500) {
                row.push(item);
                continue next;
              }
            }
            rows.push([item]);
          }
          return rows;
        }
        """,
        "place([], [250, 90, 400])",
    )


@pytest.mark.parametrize("head", ["first[T = int](items: list[T]) -> T", "first(items)"])
def test_python_that_the_grammar_lacks(project, head):
    project.assert_located(
        f"def {head}:\n    items = *[items[0]],\n    return items[0]\n\ndef half(n):\n    part = n // 2\n    return first([part])\n",
        """
        export function first(items) {
          return items[0];
        }
        export function half(n) {
          const part = n / 2; // wrong
          return first([part]);
        }
        """,
        "half(3)",
    )


def test_a_clock_reading_is_blamed_last(project):
    python = """
        import time
        def clip(text, deadline): return text if deadline else ""
        def head(text):
            deadline = time.time() + 1
            size = len(text) - 1
            return clip(text[:size], deadline)
    """
    port = """
        const clip = (text, deadline) => (deadline ? text : "");
        export function head(text) {
          const deadline = Date.now() + 1000;
          const size = text.length - 1; // wrong
          return clip(text.slice(0, size), deadline);
        }
    """
    project.assert_located(python, port, "head('a\\U0001f600')")


def test_a_clock_reading_is_blamed_after_a_difference_that_passing_calls_also_have(project):
    python = """
        import time
        def clip(size, deadline): return min(size, 3) if deadline else 0
        def measure(text):
            deadline = time.time() + 1
            size = len(text)
            return clip(size, deadline)
    """
    port = """
        const clip = (size, deadline) => (deadline ? Math.min(size, 3) : 0);
        export function measure(text) {
          const deadline = Date.now() + 1000;
          const size = text.length; // wrong
          return clip(size, deadline);
        }
    """
    project.assert_located(python, port, "measure('abc\\U0001f600'); measure('\\U0001f600')")
