"""The exported package, in real Node and npm."""

import json
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from helpers import Scripted

from workbench.commands import translate as translating
from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.runtimes import find_node
from workbench.project.export.identity import check_name, check_version
from workbench.project.project import Project

PYTHON = '''
class Stack:
    def __init__(self, items):
        self.items = list(items)

    def pop(self):
        return self.items.pop()

    @property
    def top(self):
        return self.items[-1]

def tally(words, weight=1, *, lower=False):
    """</pre><script>alert(1)</script>"""
    return {word: weight * 0.1 * 3 for word in words}

def evens(limit):
    yield from range(0, limit, 2)

def shout(text: str, times: int | None = None) -> list[str]:
    return [text.upper()]

def markup():
    return "<img src=x onerror=alert(1)>"
'''
BODY = """
class Stack {
  constructor(items) { this.items = [...items]; }
  pop() {
    if (this.items.length === 0) throw new RangeError("empty");
    return this.items.pop();
  }
  get top() { return this.items.at(-1); }
}
function tally(words, weight = 1, { lower = false } = {}) {
  return new Map(words.map((word) => [word, weight * 0.3]));
}
function* evens(limit) {
  for (let n = 0; n < limit; n += 2) yield n;
}
function shout(text, times = null) {
  return [text.toUpperCase()];
}
const markup = () => "<b>other</b>";
"""
NAMES = "{ Stack, tally, evens, shout, markup }"
TESTS = """
import pytest
from lib import *

def test_all():
    stack = Stack([1])
    assert stack.top == stack.pop() == 1
    with pytest.raises(IndexError):
        stack.pop()
    tally(["a", "b"], 2, lower=True), list(evens(3)), markup()
"""


def run(*words, cwd):
    return subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=300)


def export(project, name="js/lib.mjs", ending=f"export {NAMES};\n"):
    for file, text in (("lib.py", PYTHON), (name, BODY + ending), ("test_lib.py", TESTS)):
        project.write(file, text)
    status, said = project.ask(
        "export", "lib.py", name, "--tests", "test_lib.py", "--accept", "markup", "-o", "the pkg"
    )
    assert (status, said["verdict"]) == (0, "same"), said
    return project.folder / "the pkg"


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("js/lib.mjs", f"export {NAMES};\n"),
        ("js/lib.js", ""),
        ("js/lib.js", f"const api = {NAMES};\nif (typeof module) {{ module.exports = api; }}\n"),
    ],
)
def test_any_kind_of_port_becomes_modules_whose_tests_catch_a_change(project, name, ending):
    package = export(project, name, ending)
    shutil.rmtree(project.folder / "js")
    assert run("node", "--test", cwd=package).returncode == 0
    used = run(
        "node", "--input-type=module", "-e", "import { shout } from 'lib'; console.log(shout('a')[0])", cwd=package
    )
    assert used.stdout == "A\n", used.stderr
    port = package / name.replace("js/", "lib/")
    port.write_text(port.read_text().replace("n += 2", "n += 1"))
    failed = run("node", "--test", cwd=package)
    assert failed.returncode == 1 and "JavaScript: " in failed.stdout


def test_calls_that_have_no_result_are_listed(project):
    project.write(
        "lib.py",
        "class Box:\n    @property\n    def size(self):\n        return self._size\n    @size.setter\n    def size(self, size):\n        self._size = size\n",
    )
    project.write(
        "lib.mjs",
        "export class Box {\n  get size() { return this._size; }\n  set size(size) { this._size = size; }\n}\n",
    )
    project.write("calls.py", "from lib import Box\nbox = Box()\nbox.size = 2\nassert box.size == 2\n")
    assert project.ask("export", "lib.py", "lib.mjs", "--tests", "calls.py", "-o", "out")[1]["verdict"] == "same"
    assert run("node", "--test", cwd=project.folder / "out").returncode == 0


def test_a_whole_program_is_its_own_test(project):
    project.write("p.py", "def square(n):\n    return n * n\nprint(square(3))\n")
    project.write("p.js", "function square(n) {\n  return n * n;\n}\nconsole.log(square(3));\n")
    assert project.ask("export", "p.py", "p.js", "-o", "out")[0] == 0
    assert run("node", "--test", cwd=project.folder / "out").returncode == 0
    project.write("out/lib/p.js", "console.log(8);\n")
    assert run("node", "--test", cwd=project.folder / "out").returncode == 1


def test_types_maps_and_manifest(project):
    package = export(project)
    types = " ".join((package / "lib/lib.d.mts").read_text().split()).replace("( ", "(").replace(", )", ")")
    for line in (
        "constructor(items: number[]);",
        "get top(): number;",
        "tally(words: string[], weight?: number, options?: { lower?: boolean }): Map<string, number>;",
        "evens(limit: number): Generator<number>;",
        "shout(text: string, times?: number | null): string[];",
    ):
        assert line in types
    thrown = run(
        "node", "--enable-source-maps", "--input-type=module", "-e", "(await import('lib')).shout(1)", cwd=package
    )
    assert "python/lib.py:20" in thrown.stderr
    packed = json.loads(run("npm", "pack", "--json", "--offline", cwd=package).stdout)[0]
    assert {"index.d.ts", "lib/lib.mjs.map"} <= {file["path"] for file in packed["files"]}
    assert not [file for file in package.rglob("*.*") if str(project.folder).encode() in file.read_bytes()]


def published(package):
    [packed] = json.loads(run("npm", "pack", "--dry-run", "--json", "--offline", cwd=package).stdout)
    return {file["path"]: (package / file["path"]).read_text() for file in packed["files"]}


def test_the_python_and_the_tests_values_are_published_only_when_asked(project):
    project.write("lib.py", "def keep(row):\n    return row or {}  # python_secret\n")
    project.write("lib.mjs", "export function keep(row) {\n  return row;\n}\n")
    project.write("calls.py", "import lib\nlib.keep({'tests_secret': 'tests_secret'})\n")
    for asked in (("source", "tests"), (), ("source",), ("tests",)):
        words = (word for kind in asked for word in ("--publish", kind))
        assert project.run("export", "lib.py", "lib.mjs", "--tests", "calls.py", "-o", "out", *words).returncode == 0
        text = str(published(project.folder / "out"))
        assert ("python_secret" in text, "tests_secret" in text) == ("source" in asked, "tests" in asked)
        with open("out/lib/lib.mjs.map", "a") as edited:  # So that the next export keeps a backup of it.
            edited.write(" ")


def test_a_function_with_no_port_is_a_difference_though_no_test_calls_it(project):
    project.write(
        "lib.py", "def old():\n    return _one()\ndef _one():\n    return 1\ndef novel(a):\n    return a.upper()\n"
    )
    project.write("lib.mjs", "export const old = () => 1;\n")
    words = [
        "export",
        "lib.py",
        "lib.mjs",
        "--tests",
        project.write("calls.py", "import lib\nlib.old()\n"),
        "-o",
        "out",
    ]
    status, said = project.ask(*words)
    assert (status, [(found["kind"], found["source_lines"]) for found in said["findings"]]) == (1, [("missing", [5])])
    assert "`novel` is not defined" in Page(project.folder / "out/report.html").text
    assert project.ask(*words, "--accept", "novel")[0] == 0


def test_names_and_versions_are_those_that_npm_and_node_take(project):
    project.write("events.py", "def one():\n    return 1\nprint(one())\n")
    project.write("events.mjs", "export const one = () => 1;\nconsole.log(one());\n")
    words = ["export", "events.py", "events.mjs", "-o", "out"]
    assert project.ask(*words, "--package-version", "1.0.0-rc.1+b.05")[1]["name"] == "events-port"
    assert "index.js" in published(project.folder / "out")
    assert "Node has a module" in project.ask(*words, "--name", "events")[1]["error"]
    for name in ("node_modules", "a~b", "-a", "@Scope/a", "@a/.b"):
        with pytest.raises(InputError, match="npm takes no package"):
            check_name(name, find_node(None))
    for version in ("1.0.0-rc_1", "01.0.0", "1.0.0-01", "1.0.0-a..b", "1.0.0+", f"{2**53}.0.0"):
        with pytest.raises(InputError, match="npm takes no version"):
            check_version(version)


def test_a_built_in_translation_is_exported_with_its_helpers_libraries_and_data(project):
    project.write("kit/__init__.py", "from .text import Odd, lines, lines as wrapped\n")
    project.write("kit/data/words.txt", "alpha beta gamma")
    project.write(
        "kit/text.py",
        """
        import os, textwrap

        class Odd(Exception):
            def __init__(self, code: int):
                self.code = code

        class Made(metaclass=type("Meta", (type,), {})):
            pass

        def lines(width):
            with open(os.path.join(os.path.dirname(__file__), "data", "words.txt")) as file:
                return textwrap.wrap(file.read(), width)
        """,
    )
    project.write("test_kit.py", "import kit\ndef test_it():\n    assert kit.lines(10) == ['alpha beta', 'gamma']\n")
    for words in (["init", "--javascript"], ["translate"], ["export", "-o", "out"]):
        assert project.run(*words).returncode == 0
    shutil.rmtree("js")
    package = project.folder / "out"
    assert {"lib/py-helpers.mjs", "lib/py-modules/textwrap.mjs", "lib/data/words.txt"} <= published(package).keys()
    assert run("npm", "test", cwd=package).returncode == 0
    types = (package / "lib/text.d.mts").read_text()
    for line in ("function lines(width: number): string[];", "constructor(code: number);", "const Made: any;"):
        assert line in types
    used = run("node", "--input-type=module", "-e", "console.log((await import('kit')).wrapped(5).join())", cwd=package)
    assert used.stdout == "alpha,beta,gamma\n", used.stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_report_keeps_markup_as_text_and_says_what_is_unchecked(project):
    page = Page(export(project) / "report.html")
    assert page.tags.isdisjoint({"script", "img", "b", "link"})
    for words in (
        "</pre><script>alert(1)</script>",
        "returns '<img src=x",
        "1 accepted",
        "shoutno test reaches it",
        "lib.py20",
    ):
        assert words in page.text


def test_the_report_says_who_wrote_each_line(project):
    project.write("lib.py", "def half(n):\n    return n // 2\n")
    project.write("test_lib.py", "from lib import half\nhalf(5)\n")
    with Project.create(project.folder) as opened:
        translating.translate(opened, Control(), None, None, Scripted("function half(n) {\n  return n / 2;\n}"))
    project.run("repair", "--apply")
    assert project.ask("export", "-o", "out")[0] == 0
    text = Page(project.folder / "out/report.html").text
    assert "The model scripted31, 3-5" in text and "A proved repair12" in text


def test_an_export_replaces_only_its_own_files(project):
    package = export(project)
    (package / "README.md").write_text("Mine.")
    (package / "NOTES").write_text("Mine too.")
    export(project, "js/other.mjs")
    assert (package / "README.md.1.bak").read_text() == "Mine." and (package / "NOTES").exists()
    assert not (package / "lib/lib.mjs").exists() and len(list(package.rglob("*.bak"))) == 1
    for more, said in ((["-o", "js"], "holds other files"), (["-o", "new", "--name", "A B"], "npm takes no package")):
        status, answer = project.ask("export", "lib.py", "js/lib.mjs", *more)
        assert status == 2 and said in answer["error"]
