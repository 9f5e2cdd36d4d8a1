from pathlib import Path

import pytest

from workbench.errors import InputError
from workbench.pinpoint.check import check_port
from workbench.project.local_imports import neighbours
from workbench.syntax.files import MAX_FILE_BYTES, SourceFile, read_source, write_text
from workbench.syntax.import_graph import import_graph

PYTHON = "def größe(text):\n\tmark = 'é'\n\tsize = len(text + mark) // 2\n\treturn size\n"
JAVASCRIPT = (
    "export function größe(text) {\n\tconst mark = 'é'; const size = (text + mark).length / 2;\n\treturn size;\n}\n"
)
FORMS = {
    "plain": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def check(project, python, javascript):
    source, target = project.write("mein ordner/lib.py", python), project.write("mein ordner/pört [1].mjs", javascript)
    [finding] = check_port(source, target, project.write("mein ordner/ruf.py", "import lib\nlib.größe('ab')")).findings
    return finding.source_lines, finding.target_lines, finding.cause_id


@pytest.mark.parametrize("form", FORMS)
def test_files_as_people_save_them(project, form):
    assert check(project, FORMS[form](PYTHON), FORMS[form](JAVASCRIPT)) == ((3,), (2,), "floor-division")


def test_coding_line(project):
    python = ("# -*- coding: latin-1 -*-\n" + PYTHON).encode("latin-1")
    assert check(project, python, JAVASCRIPT) == ((4,), (2,), "floor-division")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.py", "x = 1".encode("utf-16"), "UTF-16"),
        ("a.js", b"\n// \xe9", "line 2, is not valid UTF-8"),
        ("a.py", b"# coding: nonsense\n", "coding line"),
        ("a.js", b"\x7fELF\0", "NUL"),
        pytest.param("a.js", b" " * (MAX_FILE_BYTES + 1), "limit of 2 MB", id="too large"),
    ],
)
def test_unusable_file(project, name, content, message):
    with pytest.raises(InputError, match=message):
        read_source(project.write(name, content))


def test_writing_keeps_what_was_there(project):
    path = Path("out/a.js")
    assert [write_text(path, text) for text in ("one", "one", "two", "three")] == [
        None,
        None,
        Path("out/a.js.1.bak"),
        Path("out/a.js.2.bak"),
    ]
    assert [file.read_text() for file in sorted(path.parent.iterdir())] == ["three", "one", "two"]


def test_lazy_imports_are_edges_of_the_import_graph(project):
    texts = {"app.py": "lazy import first\nlazy from second import name", "first.py": "", "second.py": "name = 1"}
    app, *imported = files = [SourceFile(project.write(name, text), text) for name, text in texts.items()]
    assert import_graph(files)[app.path] == neighbours([app.path]) == [file.path for file in imported]
