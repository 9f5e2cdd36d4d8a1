"""What the editors ask of the text: colours, definitions, and the bytes to save."""

from pathlib import Path

import pytest
from helpers import javascript_of, python_of
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import InputError
from workbench.syntax.colouring import JAVASCRIPT, PYTHON, colour_line, left_open
from workbench.syntax.definitions import find_definition
from workbench.syntax.saving import encode_like


@pytest.mark.parametrize(
    ("grammar", "line", "opened", "wanted", "left"),
    [
        (PYTHON, "def f(x=rb'#'):  # it's", "", ["def", "f", "rb'#'", "# it's"], ""),
        (PYTHON, 'a.if_ = 1e3 + """x', "", ["1e3", '"""x'], '"""'),
        (PYTHON, "\\''' ''' or x.is", "'''", ["\\''' '''", "or"], ""),
        (JAVASCRIPT, "x = a / b / c; y = /[/`]+/g.test(`", "", [" /[/`]+/g", "`"], "`"),
        (JAVASCRIPT, "*/ map.delete('/*') // `", "/*", ["*/", "'/*'", "// `"], ""),
    ],
)
def test_colours(grammar, line, opened, wanted, left):
    parts, after = colour_line(grammar, line, opened)
    assert ([line[start:end] for start, end, _ in parts], after, left_open(grammar, line, opened)) == (
        wanted,
        left,
        left,
    )


def test_definitions_follow_scopes():
    python = python_of("""
        size = 1
        class Box:
            size = 2
            def __init__(self,
                         width):
                self.width = width
            def area(self):
                return self.width * size
        """)
    javascript = javascript_of("""
        function f(xs) {
          for (const x of xs) print(x);
          for (const x of xs) {
            g(x);
          }
        }
        const g = (x) => x;
        """)
    asked = [
        (python, 8, "size", False),
        (python, 8, "width", True),
        (python, 6, "width", False),
        (python, 8, "len", False),
    ]
    asked += [(javascript, 4, "x", False), (javascript, 4, "g", False)]
    found = [find_definition(program, 0, line, name, is_member=dotted) for program, line, name, dotted in asked]
    assert found == [(0, 1), (0, 6), (0, 5), None, (0, 3), (0, 7)]


@given(st.lists(st.tuples(st.sampled_from(["a", "é", " b"]), st.sampled_from(["\n", "\r\n", "\r"]))), st.booleans())
def test_unchanged_text_is_saved_as_the_same_bytes(lines, marked):
    original = ("\ufeff" * marked + "".join(map("".join, lines))).encode()
    assert encode_like(Path("a.js"), "".join(f"{line}\n" for line, _ in lines), original) == original


def test_an_edited_coding_line_decides_the_encoding():
    original = b"# coding: latin-1\r\n'\xe9'\r\n"
    assert encode_like(Path("a.py"), "# coding: utf-8\n'€'\n", original) == "# coding: utf-8\r\n'€'\r\n".encode()
    with pytest.raises(InputError, match="Correct its coding line"):
        encode_like(Path("a.py"), "# coding: nonsense\n", original)
