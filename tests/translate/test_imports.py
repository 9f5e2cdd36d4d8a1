"""Packages whose modules depend on each other, on data files and on other packages."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import options, translate

from workbench.execution.runtimes import find_node


def ported(project, files, tests, **run):
    for name, text in files.items():
        project.write(f"pack/{name}", text)
    done = translate(Path("pack"), Path("js"), None, project.write("calls.py", tests), options(**run))
    assert done.report.findings == ()
    return done


def in_node(script):
    done = subprocess.run([find_node(None).path, "--input-type=module", "-e", script], capture_output=True, text=True)
    return done.stdout.strip() or done.stderr


CYCLE = {
    "__init__.py": "from .shapes import Shape\n",
    "shapes.py": """
        SIDES = 3
        class Shape:
            def grown(self):
                from .squares import Square
                return Square().sides
        from . import names
    """,
    "squares.py": "from .shapes import SIDES, Shape\nclass Square(Shape):\n    sides = SIDES + 1\n",
    "names.py": "from .shapes import SIDES\nNAME = f'{SIDES}-gon'\n",
}


@pytest.mark.parametrize("first", ["index", "shapes", "squares", "names"])
def test_a_cycle_runs_in_pythons_order_whichever_module_is_imported_first(project, first):
    assert ported(project, CYCLE, "import pack\npack.Shape().grown()").report.verdict == "same"
    script = f"""
        await import("./js/{first}.mjs");
        const [{{ Shape }}, {{ NAME }}] = [await import("./js/index.mjs"), await import("./js/names.mjs")];
        console.log(new Shape().grown(), NAME);
    """
    assert in_node(script) == "4 3-gon"


def test_star_imports_branches_and_imports_by_name(project):
    files = {
        "__init__.py": """
            import importlib
            import sys
            from typing import TYPE_CHECKING
            from .words import *
            if TYPE_CHECKING:
                import socket
            if sys.version_info < (3,):
                text = unicode
            elif sys.platform == "no such system":
                import winreg
            else:
                text = str
            try:
                import no_such_speedups as speedups
            except ImportError:
                speedups = None
            PLUGINS = {"loud": "pack.loud"}
            def run(name):
                plugin = importlib.import_module(PLUGINS[name])
                return getattr(plugin, name)(text(GREETING)), speedups, "hidden" in globals(), words.hidden
        """,
        "words.py": "__all__ = ['GREETING']\nGREETING, hidden = 'hello', 1\n",
        "loud.py": "def loud(text):\n    return text.upper()\n",
    }
    done = ported(project, files, "import pack\nassert pack.run('loud') == ('HELLO', None, False, 1)")
    assert (done.report.verdict, done.port.gaps) == ("same", ())


LOADER = """
    from importlib import import_module
    KNOWN = "pack.loud"
    def load(name):
        try:
            return import_module(name).__name__
        except ModuleNotFoundError as error:
            return error.name, str(error)
"""
TRY_NAMES = """
import { load } from "./js/index.mjs";
console.log(%s.map((name) => { try { return `${load(name)}`; } catch (error) { return error.code; } }).join(" "));
"""


def test_a_computed_import_is_missing_only_where_python_lacks_the_module(project):
    project.write("beside/data.txt", "")
    files = {"__init__.py": LOADER, "loud.py": "", "quiet.py": "", "data/words.txt": ""}
    absent = ["e", "e.f", "a b", "pack.absent", "pack.absent.deeper", "pack.loud.inner", "pack."]
    done = ported(project, files, f"import pack\nfor name in {['pack.loud', *absent]}: pack.load(name)")
    assert done.report.verdict == "same"
    present = ["socket", "xml.dom", "pytest", "__main__", "pack.quiet", "pack.data", "calls", "beside", "js"]
    assert in_node(TRY_NAMES % present).split() == ["ERR_UNTRANSLATED"] * len(present)
    assert not [path for path in Path("js").rglob("*.mjs") if re.search(r'["/](beside|pytest)["/]', path.read_text())]


def test_no_module_is_called_missing_by_code_that_changes_where_python_looks(project):
    files = {"__init__.py": LOADER + "    import sys\n    sys.path.append('plugins')\n", "loud.py": ""}
    ported(project, files, "import pack\npack.load('pack.loud')")
    assert in_node(TRY_NAMES % ["e"]) == "ERR_UNTRANSLATED"


def test_an_imported_name_keeps_the_value_that_it_had(project):
    files = {
        "__init__.py": "from .state import level, raise_it\nfrom . import state\ndef both():\n    raise_it()\n    return level, state.level\n",
        "state.py": "level = 0\ndef raise_it():\n    global level\n    level += 1\n",
    }
    assert ported(project, files, "import pack\nassert pack.both() == (0, 1)").report.verdict == "same"


def test_data_files_go_with_the_port(project):
    files = {
        "__init__.py": """
            import os
            def words():
                with open(os.path.join(os.path.dirname(__file__), "data", "words.txt"), encoding="utf-8") as file:
                    return file.read().split()
        """,
        "data/words.txt": "één twee\n",
    }
    assert ported(project, files, "import pack\npack.words()").report.verdict == "same"
    assert Path("js/data/words.txt").read_text() == "één twee\n"


def test_a_statement_with_no_rule_does_not_stop_the_rest_from_loading(project):
    python = """
        import socket
        def _host(): return socket.gethostname()
        TABLE = {}
        TABLE["host"] = _host()
        LOUD = TABLE["host"].upper()
        def double(n): return 2 * n
    """
    done = ported(project, {"__init__.py": python}, "import pack\npack.double(2)")
    assert (done.report.verdict, done.report.calls["passed"]) == ("unknown", 1)
    for use in ("TABLE.size", "LOUD.length"):
        assert "lack of a rule: __init__.py:2: socket.gethostname" in in_node(f'(await import("./js/index.mjs")).{use}')


@pytest.fixture
def environment(project):
    """A Python with a package installed in it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    site = next(Path("env").glob("lib/*/site-packages"))
    project.write(f"{site}/plural/__init__.py", "from . import english\nfrom .rules import plural, unused\n")
    project.write(f"{site}/plural/english.py", "from . import rules\nrules.register('y', 'ies')\n")
    project.write(
        f"{site}/plural/rules.py",
        """
        import socket
        ENDINGS = {}
        def register(last, ending): ENDINGS[last] = ending
        def plural(word): return word[:-1] + ENDINGS.get(word[-1], word[-1] + "s")
        def unused(): return socket.gethostname()
        """,
    )
    project.write(f"{site}/plural-1.0.dist-info/RECORD", "plural/rules.py,,\n")
    project.write(f"{site}/plural-1.0.dist-info/LICENSE", "Anyone may use this.\n")
    return Path("env")


def test_a_dependency_is_translated_as_far_as_it_is_reached_with_its_licence(project, environment):
    files = {
        "__init__.py": "import plural\nfrom fractions import Fraction\ndef many(word):\n    return f'{Fraction(6, 4)} {plural.plural(word)}'\n"
    }
    done = ported(project, files, "import pack\nassert pack.many('city') == '3/2 cities'", python=environment)
    text = Path("js/py-modules/plural.rules.mjs").read_text()
    assert (done.report.verdict, "unused" in text, "// Anyone may use this." in text) == ("same", False, True)
    assert "Python Software Foundation" in Path("js/py-modules/fractions.mjs").read_text()


def test_a_compiled_dependency_is_named_and_can_be_supplied(project):
    project.write("ports.py", "import _socket\ndef swapped(port):\n    return _socket.htons(port) + 1\n")
    project.write("test_ports.py", "from ports import swapped\ndef test_swapped():\n    assert swapped(257) == 258\n")
    project.write("js/vendor/socket.mjs", "export const htons = (n) => ((n & 255) << 8) | (n >> 8);\n")
    settings = 'sources = ["ports.py"]\ntarget = "js"\ntests = ["test_ports.py"]\n'
    project.write("workbench.toml", settings)
    assert [gap["what"] for gap in project.ask("translate", "--plan")[1]["no_rule"]] == ["_socket", "_socket.htons"]
    project.write("workbench.toml", f'{settings}[dependencies]\n_socket = "js/vendor/socket.mjs"\n')
    status, said = project.ask("translate")
    assert (status, said["verdict"]) == (0, "same")
