"""A data file ships only if the code reads it, the package declares it or the user names it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import options, translate

from workbench.errors import InputError
from workbench.execution.runtimes import find_node
from workbench.translate.data.declarations import Declarations
from workbench.translate.edits import note_written

SECRET = "PRIVATE_MARKER"
MONEY = """
    import os
    DIRECTORY = os.path.dirname(__file__)
    def load_text(name):
        try:
            with open(os.path.join(DIRECTORY, name)) as stream:
                return stream.read()
        except FileNotFoundError:
            return "default"
    def list_names(name):
        return sorted(os.listdir(os.path.join(DIRECTORY, name)))
"""


@pytest.fixture
def shop(project):
    project.write("shop/__init__.py", "")
    project.write("shop/money.py", MONEY)
    project.write("shop/rate.txt", "7")
    project.write("shop/server.key", SECRET)
    project.write(".gitignore", "*.key\n")
    project.write("calls.py", "from shop.money import *\nassert load_text('rate.txt') == '7'\n")
    subprocess.run(["git", "init", "-q"], check=True)
    return project


def translate_shop(**given):
    return translate(Path("shop"), Path("js"), None, Path("calls.py"), options(**given))


def find_text(directory, text=SECRET):
    return sorted(
        str(path) for path in Path(directory).rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    )


def evaluate_in_node(expression, module="./js/money.mjs"):
    script = f"const port = await import('{module}'); try {{ console.log({expression}) }} catch (error) {{ console.log(error.code) }}"
    command = [find_node(None).path, "--input-type=module", "-e", script]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_unread_files_are_listed_and_stay_out_of_the_port_and_the_package(shop, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", SECRET)
    shop.write("calls.py", Path("calls.py").read_text() + "open('shop/server.key').read()\n")  # Not by SOURCE.
    status, fields = shop.ask("translate", "shop", "-o", "js", "--tests", "calls.py", "--no-explore")
    assert (status, fields["omitted_data"]) == (0, ["shop/server.key"])
    assert fields["data"] == [{"file": "shop/rate.txt", "reason": "read"}]
    assert any("shop/server.key" in note and "--data" in note for note in fields["notes"])
    assert shop.run("export", "shop", "js", "--tests", "calls.py", "-o", "out").returncode == 0
    assert find_text("js") + find_text("out") + find_text("out/lib", "server.key") == []
    assert find_text("out", str(shop.folder)) == []
    results = [
        evaluate_in_node(f"port.load_text('{name}')", "./out/lib/money.mjs") for name in ("rate.txt", "server.key", "x")
    ]
    assert results == ["7", "ERR_UNTRANSLATED", "default"]


def test_a_listing_is_complete_or_throws(shop):
    for name in ("listed/a.txt", "listed/b.txt", "unlisted/c.txt"):
        shop.write(f"shop/{name}", SECRET)
    shop.write("calls.py", "from shop.money import *\nassert list_names('listed') == ['a.txt', 'b.txt']\n")
    assert (translate_shop().report.verdict, find_text("js")) == ("same", [])
    assert evaluate_in_node("port.list_names('unlisted')") == "ERR_UNTRANSLATED"


def test_files_that_are_read_at_import_ship_even_for_an_untested_module(shop):
    shop.write("shop/extra.py", "from .money import load_text\nTABLE = load_text('table.txt')\n")
    shop.write("shop/table.txt", "rows")
    assert translate_shop().report.verdict == "same"
    assert evaluate_in_node("port.TABLE", "./js/extra.mjs") == "rows"


def test_files_that_the_standard_library_reads_for_the_code_ship(shop):
    shop.write("shop/table.txt", "rows")
    shop.write(
        "shop/__init__.py",
        """
        import pkgutil
        from importlib import resources
        def load_both():
            return pkgutil.get_data("shop", "rate.txt"), resources.files("shop").joinpath("table.txt").read_text()
        """,
    )
    shop.write("calls.py", "import shop\nassert shop.load_both() == (b'7', 'rows')\n")
    assert (translate_shop().report.verdict, find_text("js")) == ("same", [])


def test_a_handwritten_port_exports_the_data_that_it_names_unless_git_ignores_it(shop):
    shop.write("lib.py", "def get_one():\n    return 1\n")
    shop.write("calls.py", "import lib\nlib.get_one()\n")
    shop.write("js/lib.mjs", 'export const get_one = () => 1, PATHS = ["./words.txt", "./server.key"];')
    shop.write("js/words.txt", "one")
    shop.write("js/server.key", SECRET)
    command = ("export", "lib.py", "js/lib.mjs", "--tests", "calls.py", "-o", "out")
    assert shop.ask(*command, "--data", "js/server.key")[1]["omitted_data"] == []
    assert shop.ask(*command)[1]["omitted_data"] == ["js/server.key"]
    assert (find_text("out"), Path("out/lib/words.txt").read_text()) == ([], "one")


def test_a_program_without_tests_keeps_its_data(project):
    project.write("tool.py", MONEY + "    if __name__ == '__main__':\n        print(load_text('ra' + 'te.txt'))\n")
    project.write("rate.txt", "7")
    assert translate(Path("tool.py"), Path("js/tool.mjs"), options=options()).report.verdict == "same"
    assert Path("js/rate.txt").read_text() == "7"


def test_a_wildcard_takes_in_no_ignored_file_and_no_link_out_of_the_package(shop):
    shop.write("pyproject.toml", '[tool.setuptools.package-data]\nshop = ["**/*"]\n')
    shop.write("shop/data/words.txt", "one")
    Path("shop/data/link.txt").symlink_to(shop.folder / shop.write("elsewhere.txt", SECRET))
    translation = translate_shop(data_patterns=(f"{shop.folder}/shop/*",))
    assert (translation.report.verdict, find_text("js"), Path("js/data/words.txt").read_text()) == ("same", [], "one")


def test_an_ignored_file_that_the_code_reads_ships_with_a_note(shop):
    shop.write("calls.py", "from shop.money import *\nload_text('server.key')\n")
    report = translate_shop().report
    assert report.verdict == "same"
    assert any(note.startswith("Git ignores") and "shop/server.key" in note for note in report.notes)


def test_named_files_ship_and_survive_a_sync(shop):
    shop.write("shop/notes.txt", "named")
    shop.write("workbench.toml", 'sources = ["shop"]\ntarget = "js"\ntests = ["calls.py"]\ndata = ["shop/n*.txt"]\n')
    assert shop.run("translate", "--no-explore", "--data", "shop/server.key").returncode == 0
    status, fields = shop.ask("sync", "--no-explore")
    assert (status, fields["omitted_data"], find_text("js")) == (0, [], ["js/server.key"])
    assert Path("js/notes.txt").read_text() == "named"


def test_a_name_that_matches_no_file_is_refused(shop):
    with pytest.raises(InputError, match=r"No file matches .*absent\.txt"):
        translate_shop(data_patterns=(f"{shop.folder}/shop/absent.txt",))


def test_private_files_that_are_already_in_a_port_are_not_exported_and_sync_removes_the_copies(shop):
    translate_shop()
    # As the earlier release left a port: every file copied, and no record of why.
    for name in (".workbench-data.json", ".workbench-omitted.json"):
        Path("js", name).unlink()
    note_written({shop.write("js/server.key", SECRET): SECRET.encode()})
    shop.write("js/py-modules/by-hand.txt", SECRET)
    status, fields = shop.ask("export", "shop", "js", "--tests", "calls.py", "-o", "out")
    assert (status, sorted(fields["omitted_data"])) == (0, ["js/py-modules/by-hand.txt", "js/server.key"])
    assert (find_text("out"), Path("out/lib/rate.txt").read_text()) == ([], "7")
    assert shop.run("sync", "shop", "js", "--tests", "calls.py", "--no-explore").returncode == 0
    assert find_text("js") == ["js/py-modules/by-hand.txt"]


def test_a_dependency_ships_the_files_in_its_record(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    site = next(Path("env").glob("lib/*/site-packages"))
    project.write(f"{site}/money/__init__.py", MONEY)
    project.write(f"{site}/money/rate.txt", "7")
    project.write(f"{site}/money/cache.txt", SECRET)
    project.write(f"{site}/money-1.0.dist-info/RECORD", "money/__init__.py,,\nmoney/rate.txt,,\n")
    project.write("shop/__init__.py", "import money\ndef get_text(name):\n    return money.load_text(name)\n")
    project.write("calls.py", "import shop\nshop.get_text('absent')\n")
    assert translate_shop(python=Path("env")).report.verdict == "same"
    assert (find_text("js"), evaluate_in_node("port.get_text('rate.txt')", "./js/index.mjs")) == ([], "7")
    assert json.loads(Path("js/.workbench-data.json").read_text()) == {"py-modules/rate.txt": "declared"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[tool.setuptools.package-data]\n"*" = ["data/*.txt"]'),
        ("pyproject.toml", '[tool.poetry]\ninclude = [{ path = "src/shop/data/*.txt", format = "wheel" }]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\nartifacts = ["*.txt", "!notes.txt"]'),
        ("pyproject.toml", '[tool.flit.sdist]\ninclude = ["src/shop/data/"]\nexclude = ["**/*.csv"]'),
        ("pyproject.toml", '[tool.pdm.build]\nincludes = ["src/shop/data/*.txt"]'),
        ("setup.cfg", "\ufeff[options.package_data]\r\nshop =\r\n    x.md, data/*.txt\r\n"),
        ("setup.py", "from setuptools import setup\nsetup(package_data={'': ['data/*.txt']})"),
        ("MANIFEST.in", "graft src  # All of it.\nglobal-exclude *.csv\nexclude src/shop/notes.txt"),
        ("MANIFEST.in", "recursive-include src/shop/data *.md \\\n  *.txt"),
    ],
)
def test_each_packaging_format_declares_data(project, name, text):
    project.write(name, text)
    declarations = Declarations(project.write("src/shop/__init__.py", ""))
    names = ("data/words.txt", "data/users.csv", "notes.txt")
    assert [name for name in names if declarations.is_declared(Path("src/shop", name), is_private=False)] == [names[0]]


def test_a_damaged_declaration_gets_one_message(project):
    project.write("pyproject.toml", '[tool.setuptools.package-data]\nshop = "*.txt"')
    with pytest.raises(InputError, match=r"pyproject.toml: expected a list of patterns, got '\*\.txt'"):
        Declarations(project.write("shop/__init__.py", ""))


def test_a_file_that_exists_nowhere_is_compared(project):
    project.write("lib.py", "import os\ndef exists(path): return os.path.exists(path)")
    project.write("test_lib.py", "from lib import *\nassert not exists('absent.txt')")
    answer = project.ask("translate", "lib.py", "-o", "js/lib.mjs", "--tests", "test_lib.py")[1]
    assert (answer["verdict"], answer["skipped"]) == ("same", [])
