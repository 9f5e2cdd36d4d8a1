"""A statement that the port lacks is found and added, though it never ran."""

from helpers import code


def test_a_missing_call_is_confirmed_by_adding_it(project):
    finding = project.assert_located(
        """
        def fill(cells, at):
            cells[at] = at
            if at == len(cells) - 1:
                return
            fill(cells, at + 1)
        """,
        """
        export function fill(cells, at) {
          cells[at] = at;
          if (at === cells.length - 1) return; // wrong
        }
        """,
        "fill([9, 9, 9], 0)",
    )
    assert finding.source_lines == (5,)
    assert finding.experiment == "With `fill(cells, at + 1)` added after line 3, the calls of this finding agree."


def test_an_empty_block_that_stands_for_no_python(project):
    report = project.check(
        """
        from collections import defaultdict

        def sizes(words):
            groups = defaultdict(list)
            for word in words:
                groups[word[0]].append(word)
            return [len(group) for group in groups.values()]
        """,
        """
        export function sizes(words) {
          const groups = {};
          for (const word of words) {
            if (!groups[word[0]]) {
            }
            groups[word[0]].push(word);
          }
          return Object.values(groups).map((group) => group.length);
        }
        """,
        "sizes(['ab', 'ac', 'b'])",
    )
    assert (report.findings[0].target_lines, report.findings[0].message) == ((4,), "this block is empty")


def test_an_added_statement_has_a_line_of_its_own_in_the_right_block(project):
    python = """
        def marks(n):
            seen = [0] * n
            seen[0] = 7
            total = 0
            for i in range(n):
                for j in range(i):
                    if j % 2: total += j
                seen[i] += total
            return seen
        """
    port = """
        export function marks(n) {
          const seen = Array(n).fill(0);
          seen[0] = 7;
          let total = 0;
          for (let i = 0; i < n; i++) {
            for (let j = 0; j < i; j++) {
              if (j % 2) total += j;
            }
            seen[i] += total;
          }
          return seen;
        }
        """
    for left_out in ("seen[0] = 7;", "seen[i] += total;"):
        project.check(python, "\n".join(row for row in port.split("\n") if left_out not in row), "marks(5)")
        assert project.repair().repaired[0].text == code(port)


def test_a_statement_that_an_inner_function_lacks(project):
    finding = project.assert_located(
        """
        def evens(n):
            found = []
            def visit(k):
                if k % 2 == 0:
                    found.append(k)
            for k in range(n):
                visit(k)
            return found
        """,
        """
        export function evens(n) {
          const found = [];
          function visit(k) {
            if (k % 2 === 0) { // wrong
            }
          }
          for (let k = 0; k < n; k++) {
            visit(k);
          }
          return found;
        }
        """,
        "evens(3)",
    )
    assert finding.source_lines == (5,)
