"""What the built-in translator writes, and that it behaves as the Python does."""

import json
import subprocess
from pathlib import Path

import pytest
from helpers import code, options, translate

from workbench.errors import InputError
from workbench.execution.runtimes import find_node
from workbench.syntax.files import SourceFile
from workbench.translate.by_rules import Choices
from workbench.translate.compiler.port import translate_modules

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


def unseen(python):
    """The port, made with no tests."""
    return translate_modules({SourceFile(Path("lib.py"), code(python)): Path("lib.mjs")}, Path("h.mjs")).modules[0]


def ported(project, python, tests, **choices):
    source, suite = project.write("lib.py", python), project.write("calls.py", "from lib import *\n" + code(tests))
    return translate(source, Path("lib.mjs"), None, suite, options(), choices=Choices(**choices))


def in_node(script):
    """What a script prints that has the port as `lib`."""
    Path("use.mjs").write_text(f'import * as lib from "./lib.mjs";\n{script}')
    done = subprocess.run([find_node(None).path, "use.mjs"], capture_output=True, text=True)
    return done.stdout.strip() or done.stderr


@pytest.mark.parametrize("target", ["port.mjs", "port.ts"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_whole_programs_print_the_same(project, program, target):
    source = project.write(program.name, program.read_bytes())
    done = translate(source, Path(target), choices=Choices(camel_case=program.stem == "classes"))
    assert (done.untranslated, done.report.findings, done.report.verdict) == ((), (), "same")


def test_a_port_keeps_the_pythons_names_comments_and_shape(project):
    python = '''
        def tally(text, banned):
            """Counts the words."""
            counts = {}  # by word
            for word in str(text).split():
                # Short words do not count.
                if len(word) > 1 and word not in banned:
                    counts[word] = counts.get(word, 0) + 1

            return [f"{word}: {n}" for word, n in counts.items() if n]
    '''
    done = ported(project, python, "tally('to be to a', ['be'])")
    assert (done.report.verdict, done.assumptions) == ("same", ())
    assert Path("lib.mjs").read_text().partition("\n\n")[2] == code("""
        /** Counts the words. */
        export function tally(text, banned) {
          const counts = new Dict(); // by word
          for (const word of split(str(text))) {
            // Short words do not count.
            if (len(word) > 1 && !isIn(word, banned)) {
              counts.set(word, (counts.get(word) ?? 0) + 1);
            }
          }

          return collect(iterate(items(counts)), ([word, n]) => `${word}: ${n}`, ([word, n]) => n !== 0);
        }
    """)


def test_a_class_with_no_machinery_is_a_javascript_class(project):
    python = """
        class Stack:
            def __init__(self):
                self.items = []

            @property
            def top(self):
                return self.items[-1]

            def push(self, item):
                self.items.append(item)
                return self.top
    """
    assert ported(project, python, "Stack().push(1)").report.verdict == "same"
    assert Path("lib.mjs").read_text().partition("\n\n")[2] == code("""
        export class Stack {
          static name = "Stack";
          constructor() {
            this.items = [];
          }

          get top() {
            return at(this.items, -1);
          }

          push(item) {
            append(this.items, item);
            return this.top;
          }
        }
    """)


def test_values_that_the_tests_did_not_try_keep_pythons_meaning(project):
    python = """
        def rest(a, b): return a % b, a // b
        def pick(items, i): return items[i]
        def price(table, name): return table[name]
        def hashed(a, b): return a * b % 1_000_000_007
    """
    done = ported(project, python, "rest(7, 2); pick([1, 2], 0); price({'a': 1}, 'a'); hashed(2, 3)")
    script = """
        const thrown = (work) => { try { work(); } catch (error) { return error.name; } };
        console.log(JSON.stringify([lib.rest(-7, 2), lib.pick([1, 2], -1), thrown(() => lib.pick([], 0)),
          thrown(() => lib.price(new Map(), "a")), lib.hashed(999999999, 999999998)]));
    """
    assert done.report.verdict == "same"
    assert json.loads(in_node(script)) == [[1, -4], 2, "IndexError", "KeyError", 999999999 * 999999998 % 1_000_000_007]


@pytest.mark.parametrize(
    ("body", "written"),
    [
        ("for i in range(1, n): print(i - 1)", "print(i - 1)"),
        ("for i in range(n, 0, -1): print(i - 1)", "print(sub(i, 1))"),
        (
            "print(len(xs) % 3, len(xs) * len(xs), n % 3)",
            "print(len(xs) % 3, mul(len(xs), len(xs)), mod(n, 3))",
        ),
        (
            "print(0 * -len(xs), (len(xs) - 1) % 2)",
            "print(mul(0, 0 - len(xs)), mod(len(xs) - 1, 2))",
        ),
        ("i = 0\nwhile xs[i]: i += 1", "i += 1"),
        ("i = 1\nwhile xs[i]: i *= 2", "i = mul(i, 2)"),
        ("i = 0\nif n: i = None\nprint(i < 1)", "lt(i, 1)"),
        ("ys = []\nif ys: ys.append(1)", "if (ys.length > 0) ys.push(1);"),
    ],
)
def test_the_plain_form_is_used_only_where_the_code_proves_it(body, written):
    assert written in unseen("def f(xs: list[int], n: int):\n  " + body.replace("\n", "\n  ")).text


def test_javascript_callers_pass_and_get_bare_numbers_and_arrays(project):
    python = """
        def mean(a, b): return (a + b) / 2
        def label(point, scale): return f"{point} at {scale}", point + (0,)
        def halve(values):
            for i in range(len(values)): values[i] /= 2
    """
    done = ported(project, python, "mean(1, 2); label((1, 2), 0.5); halve([1])")
    script = "const xs = [4, 1]; lib.halve(xs); console.log(lib.mean(1, 3), lib.label([1, 2], 2), xs);"
    assert in_node(script) == "2 [ '(1, 2) at 2.0', [ 1, 2, 0 ] ] [ 2, 0.5 ]"
    assert [(item.kind, item.lines, item.text) for item in done.assumptions] == [
        ("types", (2,), "in a call from JavaScript, point is tuple, scale is float")
    ]


def test_what_javascript_cannot_do_is_reported_at_its_line():
    python = """
        class Handle:
            def __del__(self): pass
        def names(people):
            print(id(people))
            return list(set(people))
    """
    found = [(item.kind, item.function, item.lines) for item in unseen(python).assumptions]
    assert found == [("finaliser", "Handle.__del__", (2,)), ("identity", "names", (4,)), ("order", "names", (5,))]


def test_tuples_are_keys_also_in_a_callers_set(project):
    python = "def free(walls, x, y):\n    return [p for p in ((x + 1, y), (x, y + 1)) if p not in walls]\n"
    assert ported(project, python, "free({(1, 0)}, 0, 0)").report.verdict == "same"


def test_a_function_with_no_rule_throws_and_is_never_called_same(project):
    python = """
        import socket
        HOST = socket.gethostname()
        def double(n): return 2 * n
        def risky(text):
            return eval(text)
    """
    done = ported(project, python, "double(2)")
    assert [(gap.function, gap.line, gap.what) for gap in done.untranslated] == [
        ("", 2, "socket.gethostname"),
        ("risky", 5, "eval"),
    ]
    assert (done.report.verdict, done.report.calls["passed"]) == ("unknown", 1)
    assert "ReferenceError]: This was not translated, for lack of a rule: lib.py:5: eval" in in_node("lib.risky('1')")
    assert "lib.py:2: socket.gethostname" in in_node("lib.HOST.length")
    # The port's throw must not pass for the exception that Python raises.
    assert ported(project, python, "try: risky('1 +')\nexcept SyntaxError: pass").report.verdict == "differs"


def test_a_set_of_numbers_has_pythons_order_and_one_of_strings_is_reported(project):
    done = ported(project, "def unique(items):\n    return list(set(items))\n", "assert len(unique(['a', 'b'])) == 2")
    assert (done.report.verdict, [item.kind for item in done.assumptions]) == ("same", ["order"])
    numbers = [9, 100, -3, 2]
    assert json.loads(in_node(f"console.log(JSON.stringify(lib.unique({numbers})))")) == list(set(numbers))


def test_names_are_kept_or_camel_cased_and_never_clash(project):
    python = """
        MAX_SIZE = 3
        def at(new, *, per_item=1): return new[-per_item]
        def last_item(all_items, lastItem=None): return at(all_items, per_item=MAX_SIZE - 2)
    """
    assert (
        ported(project, python, "last_item([1, 2]); at([1, 2], per_item=2)", camel_case=True).report.verdict == "same"
    )
    text = Path("lib.mjs").read_text()
    assert "at as pyAt" in text and "function at(new_, { perItem = 1 } = {})" in text
    assert "function last_item(allItems, lastItem = null)" in text and "MAX_SIZE" in text


def test_the_users_text_stays_text(project):
    python = 'def f(x):\n    """*/ throw 1; /* \u2028 \\0"""\n    # sourceMappingURL=a\u2028throw 2\n    return f"`${{x}}\\\\{x}$" + "\u2028\\ud800</script>"\n'
    assert ported(project, python, "f('$')").report.verdict == "same"


def test_files_as_people_save_them(project):
    text = "# -*- coding: latin-1 -*-\r\ndef größe(wörter):\r\n\t# zählt\r\n\treturn len(wörter) + 0x10  # é\r\n"
    source = project.write("my folder/maße.py", text.encode("latin-1"))
    tests = project.write("my folder/calls.py", "\ufefffrom maße import *\r\ngröße(['ä'])\r\n".encode())
    assert translate(source, Path("out #1/maße.mjs"), None, tests, options()).report.verdict == "same"
    assert (
        Path("out #1/maße.mjs").read_text().partition("\n\n")[2]
        == "export function größe(wörter) {\n  // zählt\n  return len(wörter) + 0x10; // é\n}\n"
    )


def test_async_functions(project):
    python = """
        import asyncio
        async def later(n):
            await asyncio.sleep(0)
            return n + 1
        async def both(n):
            return sum(await asyncio.gather(later(n), later(2 * n)))
    """
    assert ported(project, python, "import asyncio\nasyncio.run(both(2))").report.verdict == "same"


def test_argparse(project):
    python = """
        import argparse
        def read(words):
            parser = argparse.ArgumentParser(prog="tool")
            parser.add_argument("files", nargs="+")
            parser.add_argument("-n", "--dry-run", action="store_true")
            parser.add_argument("-v", action="count", default=0)
            parser.add_argument("--size", type=int, default=4)
            given = parser.parse_args(words)
            return given.files, given.dry_run, given.v, given.size + 1
    """
    assert (
        ported(
            project, python, "read(['a', 'b']); read(['-nvv', '--si=7', 'a']); read(['a', '--size', '-2'])"
        ).report.verdict
        == "same"
    )


def test_each_statement_and_function_can_be_taken_by_itself():
    port = unseen("""
        class Ring:
            def step(self, n: int, size: int):
                if n:
                    return n % size
    """)
    function, (_, _, condition, result) = port.functions["Ring.step"], port.statements
    assert function.text == "step(n, size) {\n  if (bool(n)) {\n    return mod(n, size);\n  }\n  return null;\n}"
    assert (condition.source_lines, condition.target_lines, condition.own_lines) == ((3, 4), (6, 8), (6,))
    assert (result.function, result.text, result.helpers) == ("Ring.step", "return mod(n, size);", {"mod": "mod"})


def test_node_follows_the_source_map_to_the_python(project):
    ported(project, "def check(n):\n\n    # no\n    if n:\n        raise ValueError(n)\n", "check(0)", link=True)
    Path("use.mjs").write_text('import { check } from "./lib.mjs";\ncheck(1);')
    assert (
        "lib.py:5:9"
        in subprocess.run(
            [find_node(None).path, "--enable-source-maps", "use.mjs"], capture_output=True, text=True
        ).stderr
    )


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(InputError, match="nests too deeply"):
        unseen("x = " + "1 + " * 20_000 + "1")
