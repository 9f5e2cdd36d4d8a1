"""Erasing TypeScript's types with Node."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import pytest

from workbench.errors import InputError, SetupError
from workbench.execution.insertions import javascript_text
from workbench.syntax.erasure import stripping
from workbench.syntax.erasure.stripping import TypeStripper
from workbench.syntax.files import SourceFile
from workbench.syntax.program import javascript_program
from workbench.syntax.typescript import erased

PATH = Path("port.ts")


def list_stripper_children(pid: int) -> set[psutil.Process]:
    children = (child for child in psutil.Process(pid).children() if child.status() != psutil.STATUS_ZOMBIE)
    return {child for child in children if any("strip-types.mjs" in word for word in child.cmdline())}


@pytest.fixture
def stripper() -> Iterator[TypeStripper]:
    yield (stripper := TypeStripper())
    stripper.close()


def start_child(stripper: TypeStripper) -> psutil.Process:
    earlier_children = list_stripper_children(os.getpid())
    assert stripper.strip_types(PATH, "let a: A") == b"let a   "
    [child] = list_stripper_children(os.getpid()) - earlier_children
    return child


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufefftype É = 'é中😀\u2028'\nconst a: 'é😀' = 'é😀\u2028'; console.log(a.length)", "4"),
        ("enum A { X = 2 as number, 'a-b', default, Y = X * 4 } console.log(A['a-b'], A.default, A[8])", "3 4 Y"),
        ("declare enum A { X }\nconst enum B { X }\nconsole.log(typeof A, B.X)", "undefined 0"),
        ("class A { constructor(private readonly é: 1, b = 2) {} }\nconsole.log(new A(1))", "A { 'é': 1 }"),
        ("const f = () => <A>{ a: 1, b: <number>2 };\nconsole.log(f())", "{ a: 1, b: 2 }"),
        ("import { A /* */, sep, B as C } from 'node:path';\nlet a: A | C; console.log({ sep })", "{ sep: '/' }"),
        ("import path, { A } from 'node:path'\nconsole.log(path.sep)", "/"),
        ("let a = 1\nimport { A } from 'absent';\n[a] = [2]; console.log(a)", "2"),
        ("import { type A } from 'absent'; export { type B } from 'absent'; console.log(1)", "1"),
        ("import { sep } from 'node:path'; interface A {}\nexport { A, sep }; console.log(1)", "1"),
        ("import type { A } from 'absent'; type B = 1; const B = 2; export { A, B }; console.log(B)", "2"),
    ],
)
def test_erased_text_keeps_its_offsets_and_runs(text: str, expected: str) -> None:
    file = SourceFile(PATH, text)
    assert list(map(len, erased(file).data.split(b"\n"))) == list(map(len, file.data.split(b"\n")))
    assert erased(file).data.index(b"console") == file.data.index(b"console")
    assert not javascript_program(PATH, [file]).unparsed
    result = subprocess.run(["node", "--input-type=module"], input=javascript_text(file).encode(), capture_output=True)
    assert result.stdout.decode().strip() == expected, result.stderr


@pytest.mark.parametrize("text", ["import {} from 'a';", "export { undeclared };", "export { a } from 'a';"])
def test_imports_and_exports_that_name_no_type_stay(text: str) -> None:
    assert erased(SourceFile(PATH, text)).data.decode() == text


@pytest.mark.parametrize(
    "text", ["@sealed class A {}", "namespace A { export let a }", "import a = require('a')", "let a = <A>\n1"]
)
def test_syntax_that_needs_a_compiler_is_refused_with_its_line(text: str) -> None:
    with pytest.raises(InputError, match=r"port\.ts, line 2, needs a TypeScript compiler"):
        erased(SourceFile(PATH, f"enum B {{}}\n{text}"))


@pytest.mark.parametrize(("ending", "line"), [("  return a % * 2;\n}\n", 3), ("  return a;\n", 3)])
def test_a_file_with_a_syntax_error_has_its_line_and_an_outline(ending: str, line: int) -> None:
    file = SourceFile(PATH, f"enum A {{ X }}\nexport function f(a: 'é') {{\n{ending}")
    error, program = erased(file).syntax_error, javascript_program(PATH, [file])
    assert error and error.line == line
    assert program.unparsed == {0}
    assert [statement.kind for statement in program.statements] == ["simple", "function", "return"]


def test_one_child_serves_all_requests_and_restarts_after_a_crash(stripper: TypeStripper) -> None:
    child = start_child(stripper)
    assert stripper.strip_types(PATH, "let b: B;\n" * 50_000) == b"let b   ;\n" * 50_000
    assert child.is_running()
    child.kill()
    assert start_child(stripper) != child


def test_a_child_that_hangs_is_replaced(stripper: TypeStripper, monkeypatch: pytest.MonkeyPatch) -> None:
    child = start_child(stripper)
    child.suspend()
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"more than 0\.2 s"):
        patch.setattr(stripping, "TIMEOUT_SECONDS", 0.2)
        stripper.strip_types(PATH, "let b: B")
    assert not child.is_running()
    start_child(stripper)


def test_text_that_crashes_node_gets_one_message(stripper: TypeStripper) -> None:
    with pytest.raises(InputError, match=r"Node stopped while it stripped the types of port\.ts"):
        stripper.strip_types(PATH, "(" * 100_000)
    start_child(stripper)


def test_a_missing_node_gets_one_message(stripper: TypeStripper, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("WORKBENCH_NODE", "absent-node")
    with pytest.raises(SetupError, match="Node is needed to read TypeScript"):
        stripper.strip_types(PATH, "let a: A")


def test_the_child_ends_when_the_workbench_is_killed() -> None:
    script = f"import {stripping.__name__} as module; print(module.TYPE_STRIPPER.strip_types('a', 'a')); input()"
    with subprocess.Popen([sys.executable, "-uc", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline() == b"b'a'\n"
        [child] = list_stripper_children(process.pid)
        process.send_signal(signal.SIGKILL)
    _, alive = psutil.wait_procs([child], timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
