import tomllib
from pathlib import Path

import pytest

from workbench.errors import InputError
from workbench.project.settings.project_file import read_settings


@pytest.mark.parametrize(
    ("files", "sources", "target", "tests"),
    [
        (
            "src/pkg/__init__.py src/pkg/sub/__init__.py tests/unit/test_a.py setup.py docs/conf.py",
            ["src/pkg"],
            "js",
            ["tests"],
        ),
        ("a.py b.py test_a.py web/lib/a.mjs web/other.js .venv/x.py", ["."], "web/lib", ["test_a.py"]),
        ("pkg/__init__.py pkg/tests/test_a.py manage.py", ["pkg"], "js", ["pkg/tests"]),
        ("pkg/__init__.py pkg/util/text.py js/util/text.mjs", ["pkg"], "js", []),
        ('lib"é/a.py', ['lib"é'], "js", []),
    ],
)
def test_init_finds_the_modules_tests_and_port(project, files, sources, target, tests):
    for name in files.split():
        project.write(f"my project/{name}", "")
    assert project.ask("init", "my project")[0] == 0
    written = tomllib.loads(Path("my project/workbench.toml").read_text())
    assert (written["sources"], written["target"], written["tests"]) == (sources, target, tests)


def test_init_takes_a_module_beside_a_package_only_if_the_tests_import_it(project):
    for name in ("pkg/__init__.py", "extra.py", "assets/refresh.py"):
        project.write(name, "")
    project.write("test_a.py", "import extra, pkg\ndef test_it(): pkg.refresh()")
    assert project.ask("init")[1]["sources"] == ["extra.py", "pkg"]


def test_init_refuses_and_leaves_nothing(project):
    assert "no Python modules" in project.run("init").stderr
    project.write("a.py", "")
    assert "outside the project" in project.run("init", "--target", "../js").stderr
    assert list(project.folder.iterdir()) == [project.folder / "a.py"]
    assert "Run `workbench init`" in project.run("status").stderr
    project.write("workbench.toml", "mine")
    assert "already" in project.run("init").stderr
    assert Path("workbench.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tests = [", "not valid TOML"),
        ('test = ["a"]', "Did you mean `tests`"),
        ('tests = "a"', "list of strings"),
        ("tolerance = nan", "from 0 to 1"),
        ('ignore_lines = ["x"]', "not of the form"),
        ("format = 2\nnovelty = 1", "newer workbench"),
    ],
)
def test_bad_setting(project, text, message):
    project.write("workbench.toml", f'sources = ["."]\ntarget = "js"\n{text}')
    with pytest.raises(InputError, match=message):
        read_settings(project.folder)


def test_file_saved_on_windows(project):
    project.write("workbench.toml", "sources = ['src\\größe']\r\ntarget = './js/'\r\n".encode("utf-8-sig"))
    settings = read_settings(project.folder)
    assert (settings.sources, settings.target) == (("src/größe",), "js")
