"""A TypeScript port relies on its declared types, and is still exact where an annotation is wrong."""

import subprocess
from pathlib import Path

from workbench.execution.runtimes import find_node

PARSER = """
    import json
    def _double(value: str):
        return value + value
    def _shout(text: str):
        try:
            return text + "!"
        except Exception:
            return ""
    def read_double(text: str):
        return _double(json.loads(text))
    def read_shout(text: str):
        try:
            return _shout(json.loads(text))
        except Exception:
            return "caught"
    def _is_one(count: int):
        return count == 1
    def read_is_one(text: str):
        return _is_one(json.loads(text))
    def increment(count: int):
        return count + 1
"""


def translate_library(project, python, calls, *options):
    project.write("lib.py", python)
    project.write("calls.py", f"from lib import *\n{calls}\n")
    answer = project.ask("translate", "lib.py", "-o", "ts/lib.ts", "--tests", "calls.py", "--no-explore", *options)[1]
    assert answer["verdict"] == "same"
    return Path("ts/lib.ts").read_text(), answer["types"]


def evaluate(expression):
    script = f"try {{ console.log({expression}); }} catch (error) {{ console.log(error.message); }}"
    Path("use.mjs").write_text(f'import * as lib from "./ts/lib.ts";\n{script}')
    return subprocess.run([find_node(None).path, "use.mjs"], capture_output=True, text=True).stdout.strip()


def test_only_the_annotation_that_the_tests_refute_is_dropped(project):
    text, types = translate_library(project, PARSER, """read_double("2"); read_shout('"a"'); increment(1)""")
    assert types["refuted_annotations"] == ["_double(value)"]
    assert ('"_double(value)"' in text, '"_shout(text)"' in text) == (False, True)
    assert evaluate('lib.read_double("[1]")') == "[ 1, 1 ]"
    assert evaluate('lib.read_shout("1")').startswith("The port assumes that _shout(text) is str, but got int.")
    assert evaluate('lib.read_is_one("true")').startswith("The port assumes that _is_one(count) is int, but got bool.")
    assert evaluate("lib.increment(0.5)").startswith("The port assumes that an operand is int, but got float.")
    assert evaluate("lib.increment(2 ** 53 - 1)") == "9007199254740992n"


def test_the_dynamic_option_assumes_nothing_and_sync_keeps_it(project):
    translate_library(project, PARSER, """read_shout('"a"'); increment(1)""", "--dynamic")
    assert evaluate('[lib.increment(0.5), lib.read_shout("1")]') == "[ 1.5, '' ]"
    project.write("workbench.toml", 'format = 1\nsources = ["lib.py"]\ntarget = "ts"\ntests = ["calls.py"]\n')
    project.write("lib.py", Path("lib.py").read_text().replace("count + 1", "count + 2"))
    assert project.ask("sync", "--no-explore")[1]["verdict"] == "same"
    assert evaluate("lib.increment(0.5)") == "2.5"


def test_a_value_that_python_refuses_is_refused_alike_and_stays_out_of_the_signature(project):
    python = "def count_words(text):\n    return len(text.split())\n"
    calls = "count_words('a b')\ntry: count_words(None)\nexcept AttributeError: pass"
    assert "function count_words(text: string): number {" in translate_library(project, python, calls)[0]


def test_tests_that_break_the_declared_types_get_the_dynamic_port(project):
    python = """
        class Basket:
            def __init__(self):
                self.items = ["a"]
            def repeat_last(self):
                return self.items[-1] + self.items[-1]
    """
    calls = "basket = Basket()\nbasket.items.append([1])\nassert basket.repeat_last() == [1, 1]"
    text, types = translate_library(project, python, calls)
    assert ("add(" in text, types["dynamic_reason"]) == (True, "the tests use values outside the declared types")


def test_the_plan_gives_the_typed_share_and_the_causes_by_their_reads(project):
    python = """
        import json
        class Proxy:
            def __getattr__(self, name: str):
                return self
        def _square(value):
            return value * value
        def read(text: str):
            return _square(json.loads(text))
    """
    project.write("lib.py", python)
    types = project.ask("translate", "lib.py", "--plan", "--typescript")[1]["types"]
    assert types["typed_share"] == 0.25
    assert [(cause["subject"], cause["line"]) for cause in types["causes"]] == [("json.loads()", 8), ("Proxy", 2)]
    assert (
        "Proxy is dynamic: it defines __getattr__."
        in project.run("translate", "lib.py", "--plan", "--typescript").stdout
    )
    assert project.ask("translate", "lib.py", "--plan")[1]["types"] is None
