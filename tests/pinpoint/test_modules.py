"""How a port is loaded, and its functions found."""

import pytest


@pytest.mark.parametrize(
    ("target", "javascript"),
    [
        ("port.js", "function addOne(n) { return n + 1; }"),
        ("port.js", "const add_one = (n) => n + 1\n// the end"),
        ("port.js", "export function addOne(n) { return n + 1; }"),
        ("port.js", "exports.addOne = (n) => n + 1;"),
        ("port.js", "const assert = require('assert');\nfunction addOne(n) { assert.ok(n); return n + 1; }"),
        ("port.cjs", "#!/usr/bin/env node\nmodule.exports = function addOne(n) { return n + 1; };"),
        ("port.mjs", "export default { addOne(n) { return n + 1; } };"),
        ("port.mjs", "export default (n) => n + 1;"),
        (
            "port.mjs",
            "import { ok } from 'node:assert';\nawait null;\nconst f = (n) => n + 1;\nexport { f as addOne };",
        ),
    ],
)
def test_every_kind_of_module(project, target, javascript):
    project.assert_same("def add_one(n): return n + 1", javascript, "add_one(1)", target=target)


def test_bare_script_is_strict(project):
    report = project.check("def f(): return 1", "function f() { x = 1; return x; }", "f()", target="port.js")
    assert "x is not defined" in report.findings[0].message


def test_a_global_does_not_stand_in_for_a_missing_function(project):
    report = project.check(
        "def escape(text): return text", "// escape\nfunction other() {}", "escape('a')", target="port.js"
    )
    assert report.findings[0].kind == "missing"


def test_public_function_must_be_exported_but_private_need_not(project):
    python = "def shown(): return 1\ndef _hidden(): return 2\ndef other(): pass"
    javascript = "export function other() {}\nfunction shown() { return 1; }\nfunction _hidden() { return 2; }"
    [finding] = project.check(python, javascript, "import lib\nlib._hidden(); shown()").findings
    assert (finding.message, finding.target_lines) == ("`shown` is not exported in the port", (2,))


def test_only_outermost_calls_are_recorded(project):
    report = project.assert_same(
        "def inner(n): return n\ndef outer(n): return inner(n) + inner(1)",
        "export const outer = (n) => n + 1;",
        "outer(2)",
    )
    assert report.calls["passed"] == 1


def test_recording_leaves_room_for_deep_recursion_in_methods(project):
    python = "class Stairs:\n    def down(self, n): return 0 if n == 0 else 1 + self.down(n - 1)"
    project.assert_same(python, "export class Stairs { down(n) { return n; } }", "s = Stairs(); s.down(800); s.down(3)")


def test_ports_that_replace_built_ins_are_still_judged(project):
    javascript = (
        "JSON.stringify = () => '1'; Array.isArray = () => false; Object.keys = Object.keys;\nexport const f = () => 2;"
    )
    assert project.check("def f(): return 1", javascript, "f()").verdict == "differs"
