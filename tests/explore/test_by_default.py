"""`translate` and `repair` explore briefly before they call a port done."""

from helpers import Scripted, options, translate

WRAP = "def wrap(n):\n    return n % 7\n"


def test_a_models_near_miss_is_caught(project):
    files = project.write("lib.py", WRAP), project.folder / "lib.mjs"
    tests = project.write("calls.py", "from lib import *\nwrap(3)\nwrap(20)")
    model = Scripted("export function wrap(n) {\n  return n % 7;\n}\n")
    assert translate(*files, model, tests, options()).report.verdict == "same"
    report = translate(*files, model, tests, options(explores=True)).report
    assert (report.verdict, report.findings[0].call) == ("differs", "wrap(-1)")


def test_translate_says_how_strong_the_proof_is_unless_told_not_to_explore(project):
    project.write("calls.py", "from lib import *\nwrap(3)")
    words = "translate", project.write("lib.py", WRAP), "-o", "lib.mjs", "--tests", "calls.py"
    status, said = project.ask(*words)
    assert (status, said["calls"]["passed"], said["explored"]["generated_calls"] > 50) == (0, 1, True)
    assert project.ask(*words, "--no-explore")[1]["explored"] is None


def test_a_lucky_fix_gives_way_to_one_that_holds_on_other_inputs(project):
    project.write("lib.py", "def digits(n):\n    return int(n / 2)\n")
    project.write("lib.mjs", "export function digits(n) {\n  return n / 2;\n}\n")
    project.write("calls.py", "from lib import *\ndigits(5)\ndigits(8)")
    project.write("beyond.py", "from lib import *\ndigits(-5)\ndigits(5)\ndigits(99)")
    status, said = project.ask("repair", "lib.py", "lib.mjs", "--tests", "calls.py", "-o", "out.mjs")
    assert (status, said["explored"]["generated_calls"] > 50) == (0, True)
    assert project.run("pinpoint", "lib.py", "out.mjs", "--tests", "beyond.py").returncode == 0


def test_a_repaired_port_with_another_mistake_is_not_called_the_same(project):
    project.write("lib.py", WRAP + "def less(n):\n    return n - 1\n")
    project.write(
        "lib.mjs", "export function wrap(n) {\n  return n % 7;\n}\nexport function less(n) {\n  return n + 1;\n}\n"
    )
    project.write("calls.py", "from lib import *\nwrap(3)\nless(5)")
    status, said = project.ask("repair", "lib.py", "lib.mjs", "--tests", "calls.py")
    assert (status, len(said["fixes"]), said["findings"][0]["call"]) == (1, 1, "wrap(-1)")


def test_members_of_a_set_that_differ_only_in_which_field_holds_what_are_told_apart(project):
    python = """
        class Point:
            def __init__(self, x, y):
                self.x, self.y = x, y
        def mirrored(x, y):
            return {Point(x, y), Point(y, x)}
    """
    project.write("calls.py", "from lib import *\nfor x in range(20):\n    mirrored(x, 3)")
    status, said = project.ask("translate", project.write("lib.py", python), "-o", "lib.mjs", "--tests", "calls.py")
    assert (status, said["findings"]) == (0, [])


def test_a_port_has_the_encodings_of_the_family_that_the_tests_choose_from(project):
    project.write("lib.py", "def read(data, encoding):\n    return data.decode(encoding)\n")
    project.write("calls.py", "from lib import *\nread(b'\\xe6', 'iso-8859-1')")
    project.write("beyond.py", "from lib import *\nread(b'\\xe6', 'iso-8859-2')\nread(b'\\xe6', 'cp1251')")
    project.run("translate", "lib.py", "-o", "lib.mjs", "--tests", "calls.py", "--no-explore")
    assert project.run("pinpoint", "lib.py", "lib.mjs", "--tests", "beyond.py").returncode == 0
