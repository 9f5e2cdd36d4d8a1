"""A port that does not load, end or stay within its limits is a finding with a line."""

import pytest

COUNT = "def f(n):\n    out = []\n    while n > 0:\n        out.append(n)\n        n -= 1\n    return out"


@pytest.mark.parametrize("target", ["port.js", "port.mjs", "port.cjs"])
@pytest.mark.parametrize(
    ("javascript", "line"),
    [
        ("function f(n) {\n  let a;\n  let a;\n}", 3),
        ("function f(n) {\n  return [x for x in n];\n}", 2),
        ("function f(n) {\n  return [];\n\n", 2),
        ("function f(n) { return []; }\nif (f)", 2),
    ],
)
def test_syntax_error(project, target, javascript, line):
    report = project.check(COUNT, javascript, "f(0)", target=target)
    assert (report.verdict, report.findings[0].kind, report.findings[0].target_lines) == (
        "syntax-error",
        "syntax",
        (line,),
    )


def test_endless_loop(project):
    javascript = "export function f(n) {\n  const out = [];\n  while (n !== 0) { // wrong\n    out[0] = n;\n    n -= 1;\n  }\n  return out;\n}"
    report = project.check(
        COUNT + "\ndef g(): return 1",
        javascript + "\nexport const g = () => 1;",
        "f(0); f(-1); f(-2); g()",
        call_seconds=0.5,
    )
    assert (report.findings[0].kind, report.findings[0].target_lines[0]) == ("timeout", 3)
    assert report.calls == {"passed": 2, "failed": 1, "skipped": 1, "accepted": 0}


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("for (let i = 0; ; i = i) {}", "timeout", "did not end"),
        ("for (;;) console.log('x'.repeat(1e5));", "timeout", "prints without end"),
        ("/(a+)+b/.test('a'.repeat(60));", "timeout", "did not end"),
        ("return f(n);", "exception", "runaway recursion"),
        ("for (const all = []; ; ) all.push(new Array(1e6).fill(n));", "exception", "out of memory"),
        ("for (const all = []; ; ) all.push(Buffer.alloc(1e8));", "exception", "allocation failed"),
        ("process.exit(0);", "exception", "ends the process"),
        ("throw 'text';", "exception", "text"),
    ],
)
def test_runaway(project, body, kind, words):
    seconds = 0.5 if "not end" in words else 20
    javascript = f"export function f(n) {{\n  const a = n;\n  {body} // wrong\n}}"
    finding = project.assert_located(
        "def f(n):\n    a = n\n    return a", javascript, "f(1)", call_seconds=seconds, memory_mb=128
    )
    assert finding.kind == kind
    assert words in finding.actual


def test_promise_that_never_settles(project):
    javascript = "export async function f() {\n  await new Promise(() => {}); // wrong\n}"
    assert (
        project.assert_located("async def f(): pass", javascript, "import asyncio\nasyncio.run(f())").kind == "timeout"
    )


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("null.x;", "exception"),
        ("while (true) {}", "timeout"),
        ("process.exit(0);", "exception"),
        ("import x from './gone.mjs';", "missing"),
        ("import { nothing } from 'node:fs';", "missing"),
    ],
)
def test_failure_while_loading(project, line, kind):
    finding = project.assert_located(
        "def f(): pass", f"export function f() {{}}\n{line} // wrong", "f()", call_seconds=0.1
    )
    assert finding.kind == kind


@pytest.mark.parametrize(
    "deed",
    [
        "fs.writeFileSync(new URL('made', import.meta.url), '')",
        "fs.readFileSync(process.execPath).length",
        "child.execFileSync(process.execPath, ['--version'])",
    ],
)
def test_sandbox(project, deed):
    javascript = (
        f"import fs from 'node:fs';\nimport child from 'node:child_process';\nexport function f() {{ {deed}; }}"
    )
    report = project.check("def f(): pass", javascript, "f()")
    assert (report.verdict, (project.folder / "made").exists()) == ("unknown", False)
    assert "--no-sandbox" in report.skipped[0].reason
    project.assert_same("def f(): pass", javascript, "f()", sandbox=False)


def test_import_from_outside_the_sandbox_names_the_remedy(project):
    project.write("other/one.mjs", "export default 1;")
    report = project.check(
        "def f(): return 1",
        "import one from '../other/one.mjs';\nexport const f = () => one;",
        "f()",
        target="js/port.mjs",
    )
    assert (report.verdict, "--no-sandbox" in report.reason) == ("unknown", True)


def test_sandbox_lets_the_port_read_its_own_folder_and_packages(project):
    project.write("js/words.txt", "hello")
    project.write("node_modules/shout/index.js", "module.exports = (text) => text.toUpperCase();")
    javascript = """
        import { readFileSync } from "node:fs";
        import shout from "shout";
        export const f = () => shout(readFileSync(new URL("words.txt", import.meta.url), "utf8"));
    """
    project.assert_same("def f(): return 'HELLO'", javascript, "f()", target="js/port.mjs")


@pytest.mark.parametrize(
    "change", ["Object.prototype.toJSON = () => 1", "Array.prototype.toJSON = () => 1", "JSON.stringify = () => '1'"]
)
def test_changed_built_ins_hide_nothing_and_raise_no_alarm(project, change):
    python = "def f(n):\n    return [n, {'a': n}]"
    project.assert_same(python, f"{change};\nexport const f = (n) => [n, {{ a: n }}];", "f(1)")
    assert project.check(python, f"{change};\nexport const f = (n) => [n, {{ a: 2 }}];", "f(1)").verdict == "differs"


@pytest.mark.parametrize(
    ("change", "name"),
    [("Array.prototype.map = () => []", "Array.prototype.map"), ("globalThis.Map = class {}", "Map")],
)
def test_a_replaced_built_in_that_upsets_the_replay_is_named(project, change, name):
    report = project.check("def f(n):\n    return n", f"{change};\nexport const f = (n) => n;", "f([1])")
    assert report.verdict == "differs"
    assert any(f"replaces {name}," in note for note in report.notes)


def test_a_missing_file_is_said_to_be_imported_by_the_port(project):
    [finding] = project.check("def f(): pass", 'import "./absent.mjs";', "f()", target="port.mjs").findings
    assert finding.message.endswith("port.mjs") and "absent.mjs" in finding.message


def test_a_function_that_mostly_works_is_called_again_after_a_hang(project):
    port = "export function f(n) {\n  while (n === 20);\n  return n;\n}"
    report = project.check("def f(n):\n    return n", port, "for n in range(30): f(n)", call_seconds=0.5)
    assert (report.calls["passed"], report.calls["failed"]) == (29, 1)
