"""A finding names the line that made a wrong value, where another line is the first to show it."""

import pytest
from helpers import marked

FEE = (
    """
    def total(price, member):
        fee = 0 if member else price // 10
        return price + fee
    """,
    """
    export function total(price, member) {
      let fee = 0;
      if (member) { // wrong
        fee = Math.floor(price / 10);
      }
      return price + fee;
    }
    """,
    "total(100, False)\ntotal(50, True)",
)
CLOSURES = (
    """
    def scalers(factors):
        return [lambda x, f=f: x * f for f in factors]

    def count_over(factors, value, limit):
        count = 0
        for scale in scalers(factors):
            if scale(value) > limit:
                count += 1
        return count
    """,
    """
    function scalers(factors) {
      const out = [];
      for (var f of factors) { // wrong
        out.push((x) => x * f);
      }
      return out;
    }
    export function count_over(factors, value, limit) {
      let count = 0;
      for (const scale of scalers(factors)) {
        if (scale(value) > limit) {
          count += 1;
        }
      }
      return count;
    }
    """,
    "count_over([1, 2, 5], 10, 15)\ncount_over([9, 1], 2, 5)",
)
CASES = {
    "a condition that one expression became": FEE,
    "a closure over a shared loop variable": CLOSURES,
    "a port that takes plain objects": (
        """
        def names(table):
            if len(table) == 0:
                return []
            return [key.upper() for key in table]
        """,
        """
        export function names(table) {
          if (Object.keys(table).length === 0) return [];
          return Object.keys(table).map((key) => key.upper()); // wrong
        }
        """,
        "names({'a': 1})\nnames({})",
    ),
    "the start of a loop that stands for min": (
        """
        def cheapest(prices):
            return min(price * 2 for price in prices)
        """,
        """
        export function cheapest(prices) {
          let best = 0; // wrong
          for (const price of prices) {
            best = Math.min(best, price * 2);
          }
          return best;
        }
        """,
        "cheapest([3, 1, 2])\ncheapest([7])",
    ),
    "the update in a loop that stands for a comprehension": (
        """
        def squares(xs):
            return [x * x for x in xs if x > 0]
        """,
        """
        export function squares(xs) {
          const out = [];
          for (const x of xs) {
            if (x > 0) {
              out.push(x + x); // wrong
            }
          }
          return out;
        }
        """,
        "squares([3, -1, 5])",
    ),
    "a method taken from its string": (
        """
        def count(text, words):
            starts = text.startswith
            total = 0
            for word in words:
                if starts(word):
                    total += 1
            return total
        """,
        """
        export function count(text, words) {
          const starts = text.startsWith; // wrong
          let total = 0;
          for (const word of words) {
            if (starts(word)) {
              total += 1;
            }
          }
          return total;
        }
        """,
        "count('abc', ['a', 'b'])",
    ),
    "a method taken from its pattern at import": (
        """
        import re
        match = re.compile("[a-z]+").match

        def is_word(text):
            found = match(text)
            return found is not None
        """,
        """
        const match = /^[a-z]+/.exec; // wrong

        export function is_word(text) {
          const found = match(text);
          return found !== null;
        }
        """,
        "is_word('abc')",
    ),
    "an offset into a slice": (
        """
        import re
        WORD = re.compile("[a-z]+ ?")

        def ends(text):
            k, out = 0, []
            while k < len(text):
                m = WORD.match(text, k)
                k += m.end() - m.start()
                out.append(k)
            return out
        """,
        """
        const WORD = /[a-z]+ ?/;

        export function ends(text) {
          let k = 0;
          const out = [];
          while (k < text.length) {
            const m = WORD.exec(text.slice(k + 1)); // wrong
            k += m[0].length;
            out.push(k);
          }
          return out;
        }
        """,
        "ends('one three five')",
    ),
    "values that are rounded before they are formatted": (
        """
        def clock(seconds):
            return "%d:%d" % (seconds // 60, seconds % 60)
        """,
        """
        export function clock(seconds) {
          const minutes = Math.round(seconds / 60); // wrong
          const rest = seconds % 60;
          return `${minutes}:${rest}`;
        }
        """,
        "clock(100)\nclock(30)\nclock(61)",
    ),
    "two values that are rounded wrongly": (
        """
        def clock(seconds):
            return "%d:%d" % (seconds // 3600, seconds % 3600 // 60)
        """,
        """
        export function clock(seconds) {
          const hours = Math.round(seconds / 3600); // wrong
          const minutes = Math.round((seconds % 3600) / 60); // wrong
          return `${hours}:${minutes}`;
        }
        """,
        "clock(5500)\nclock(2030)\nclock(60)",
    ),
    "a list that is too long": (
        """
        def padded(n):
            cells = [0 for _ in range(n)]
            label = "n" * n
            width = len(label) + 1
            return width + len(cells)
        """,
        """
        export function padded(n) {
          const cells = [];
          for (let i = 0; i <= n; i++) { // wrong
            cells.push(0);
          }
          const label = "n".repeat(n);
          const width = label.length + 1;
          return width + cells.length;
        }
        """,
        "padded(3)\npadded(0)",
    ),
    "a function that the Python lacks": (
        """
        def middle(xs):
            result = sum(xs) // len(xs)
            return result
        """,
        """
        function total(items) {
          let sum = 0;
          for (let i = 1; i < items.length; i++) { // wrong
            sum += items[i];
          }
          return sum;
        }
        export function middle(xs) {
          const result = Math.floor(total(xs) / xs.length);
          return result;
        }
        """,
        "middle([10, 20, 60])",
    ),
    "a method that changes a field": (
        """
        class Account:
            def __init__(self):
                self.entries = []

            def pay(self, amount):
                self.entries.append(-amount)

        def run(amounts):
            account = Account()
            for amount in amounts:
                account.pay(amount)
            return account.entries
        """,
        """
        class Account {
          constructor() {
            this.entries = [];
          }
          pay(amount) {
            const list = this.entries;
            list.push(amount); // wrong
          }
        }
        export function run(amounts) {
          const account = new Account();
          for (const amount of amounts) {
            account.pay(amount);
          }
          return account.entries;
        }
        """,
        "run([1, 2])",
    ),
    "a wrong variable in a callback": (
        """
        def day_number(lengths, day):
            return sum(lengths) + day
        """,
        """
        export function day_number(lengths, day) {
          const before = lengths.reduce((sum, length) => sum + day, 0); // wrong
          return before + day;
        }
        """,
        "day_number([31, 28], 5)",
    ),
    "a statement that is left out": (
        """
        def odd_sum(xs):
            total = 0
            for x in xs:
                if x % 2:
                    total += x
            return total
        """,
        """
        export function odd_sum(xs) {
          let total = 0;
          for (const x of xs) {
            if (x % 2) { // wrong
            }
          }
          return total;
        }
        """,
        "odd_sum([1, 2, 3])",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_line_that_made_the_mistake_is_named_and_mended(project, name):
    project.assert_located(*CASES[name])
    assert project.repair().after.verdict == "same"


def test_the_symptom_and_the_steps_to_it_are_shown(project):
    finding = project.assert_located(*CLOSURES)
    assert finding.experiment == "With `let` in place of `var` on line 3, the calls of this finding agree."
    assert (finding.symptom, finding.steps) == ("line 11: this condition goes the other way", (3, 4, 6, 10, 11))
    shown = project.run("pinpoint", "lib.py", "port.mjs", "--tests", "test_lib.py").stdout
    assert all(words in shown for words in ("shows at   line 11", "by way of  line 4", "With `let` in place of"))


@pytest.mark.parametrize(
    ("step", "given"),
    [
        ("if (x % 2 === 1) { // wrong\n    total += x * (n + 1);\n  }", "branch at"),
        ("if (x > 2) {\n    total += x ** 3 + n; // wrong\n  }", "values after"),
    ],
)
def test_the_python_s_own_value_or_branch_tells_a_harmless_difference_from_the_mistake(project, step, given):
    python = """
        def weighted(xs):
            total = 0
            for n, x in enumerate(xs, 1):
                if x > 2:
                    total += x * n
            return total
        """
    port = f"export function weighted(xs) {{\n let total = 0;\n for (let n = 0; n < xs.length; n++) {{\n  const x = xs[n];\n  {step}\n }}\n return total;\n}}"
    finding = project.assert_located(python, port, "weighted([1, 4, 7, 6, 2])")
    assert finding.experiment.startswith(f"With the Python's {given} line {finding.target_lines[0]}")


def test_typescript_that_adds_code_when_it_runs(project):
    typed = FEE[1].replace(
        "export function total(price, member)",
        "enum É { A }\n    export function total(price: number, member: boolean)",
    )
    assert "`!member`" in project.assert_located(FEE[0], typed, FEE[2], target="port.ts").experiment


def test_no_edited_port_runs_outside_the_sandbox(project):
    assert project.check(*FEE, sandbox=False).findings[0].experiment is None


def test_a_whole_program_is_not_mended_by_changing_its_checks(project):
    python = FEE[0] + "\n    assert total(100, False) == 110\n    assert total(50, True) == 50\n"
    checks = "\n    if (total(100, false) !== 110) throw new Error('no');\n    if (total(50, true) !== 50) throw new Error('no');\n"
    finding = project.check(python, FEE[1] + checks).findings[0]
    assert finding.target_lines[0] in marked(FEE[1])
    assert "`!member`" in finding.experiment


def test_a_whole_program_is_not_mended_by_skipping_a_test(project):
    python = """
        def size(xs):
            return len(xs)
        def check_size():
            assert size([1]) == 1
        check_size()
        """
    port = """
        function size(xs) {
          return xs.size; // wrong
        }
        function checkSize() {
          if (size([1]) !== 1) throw new Error("no");
        }
        checkSize();
        """
    assert project.assert_located(python, port, None).target_lines == (2,)


def test_one_of_the_assignments_that_stand_for_a_tuple_s(project):
    project.assert_located(
        """
        def corner(rows):
            size = len(rows)
            row, column = size - 1, 0
            return rows[row][column]
        """,
        """
        export function corner(rows) {
          const size = rows.length;
          let row, column;
          row = size; // wrong
          column = 0;
          return rows[row][column];
        }
        """,
        "corner([[1, 2], [3, 4]])",
    )


def test_a_loop_that_fills_what_the_python_makes_at_once(project):
    project.assert_located(
        """
        from collections import Counter

        def rarest(text):
            counts = Counter(text)
            least = 99
            for count in counts.values():
                least = min(least, count)
            return least
        """,
        """
        export function rarest(text) {
          const counts = new Map();
          let least = 99;
          for (let i = 0; i > text.length; i++) { // wrong
            counts.set(text[i], (counts.get(text[i]) ?? 0) + 1);
          }
          for (const count of counts.values()) {
            least = Math.min(least, count);
          }
          return least;
        }
        """,
        "rarest('abab'), rarest('c')",
    )
