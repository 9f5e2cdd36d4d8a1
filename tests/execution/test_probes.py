"""Tracing never changes what a program does."""

import json

import pytest
from helpers import code

from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.execution.probes import instrument
from workbench.execution.repeats import record_program
from workbench.execution.replay import Replayer
from workbench.execution.subject import subject_of
from workbench.execution.tracepoints import plan_points
from workbench.execution.tracing import TraceWindow, trace_calls
from workbench.execution.workspace import Workspace
from workbench.mapping.source_map import map_files

# The Python is there to give the probes something to pair with. Each `f` is called with 2 and its result printed.
SIMPLE = "def f(n):\n    x = 0\n    for i in range(n):\n        if i:\n            x += i\n    return x"
JAVASCRIPT = {
    "bodies without braces": "function f(n) { let x = 0; for (let i = 0; i < n; i++) if (i) x += i; else if (n) x--; else; do x++; while (x < 3); return x }",
    "no semicolons": "function f(n) {\nlet x = 0\nfor (let i = 0; i < n; i++) {\nif (i) x += i\n;[x] = [x + 1]\n}\nreturn (\nx\n)\n}",
    "return before a line break": "function f(n) {\nlet x = 0\nreturn\nx\n}",
    "labels": "function f(n) { let x = 0; a: b: for (let i = 0; i < n; i++) { for (;;) { if (i) x += i; continue a; } } c: { break c; } return x; }",
    "directive": "function f(n) {\n'use strict'\nlet x = 0; return this === undefined; }",
    "file directive and hashbang": "#!/usr/bin/env node\n'use strict';\nfunction f(n) { return typeof this; }",
    "let before its declaration": "function f(n) { for (let i = 0; i < n; i++) { if (i) { let x = i; } } let x = 7; return x; }",
    "this before super": "class A {} class B extends A { constructor(n) { let x = 0; super(); this.x = n; } }\nconst f = (n) => new B(n).x;",
    "inferred names": "function f(n) { const x = () => 0; const y = { z() {}, w: function () {} }; return [x.name, y.z.name, y.w.name, f.name, f.length]; }",
    "getters and proxies": "let seen = 0;\nfunction f(n) { let x = { get a() { seen++; } }; x = [x, new Proxy({}, { ownKeys() { seen++; return []; }, getPrototypeOf() { seen++; return null; } })]; return seen; }",
    "iterators": "function f(n) { let x = [1, 2][Symbol.iterator](); for (let i = 0; i < n; i++) { if (i) x = (function* () { yield* [3]; })(); } return [...x]; }",
    "shadowed globals": "function f(n) { const undefined = 1, JSON = 2, Object = 3, globalThis = 4; let x = 0; if (n) return; return x; }",
    "arrow bodies": "const g = (n) => ({ n }), h = async (n) => n\nconst k = n => m => (n, m)\nconst f = n => [g(n), k(1)(2)]",
    "switch and finally": "function f(n) { let x = 0; switch (n) { case 2: x = 1; default: x++; } try { return x; } finally { x = 9; } }",
    "comma in a return": "function f(n) { let x = 0; return x++, x++, x; }",
    "hoisting": "function f(n) { var x = g(); return x; function g() { return 1; } function g() { return 2; } }",
    "generators": "function* g(n) { let x = yield n; yield\nx; return; }\nfunction f(n) { return [...g(n)]; }",
    "class members": "class A { static s = (() => { return 1; })(); #p = 2; static { this.t = 3; } get p() { return this.#p; } }\nconst f = () => [A.s, new A().p, A.t];",
    "line numbers": "function f(n) {\n  let x = 0;\n  return new Error().stack.split('\\n')[1].split(':').at(-2);\n}",
    "non-ASCII text": "function f(größe) { let x = '😀é'; for (let i = 0; i < größe; i++) if (i) x += `${i}😀`; return x; }",
    "empty bodies": "function g() {}\nfunction f(n) { let x = 0; for (let i = 0; i < n; i++); while (x++ < 2) {} g(); return x; // end\n}",
}
PYTHON = {
    "docstring and locals": 'def f(n):\n    "about"\n    x = 0\n    return f.__doc__, sorted(locals()), [k for k in globals() if "wb" in k]',
    "repr, properties and iterators": """
        seen = []
        class A(list):
            def __repr__(self): seen.append(1); return ""
            def __iter__(self): seen.append(2); return iter(())
            def __len__(self): seen.append(3); return 0
        class B:
            def __getattr__(self, name): seen.append(name); raise AttributeError
            p = property(lambda self: seen.append(4))
        def f(n):
            x = [A(), B(), iter([1, 2])]
            for i in range(n):
                if i: x += [i]
            return seen, list(x[2])
        """,
    "generators and else": """
        def g(n):
            for i in range(n):
                yield i
            else:
                return 5
        def f(n):
            x = 0
            try: x += sum(g(n)); raise KeyError
            except KeyError: x += 1
            finally: x *= 2
            return x
        """,
    "deep recursion": "def f(n):\n    x = 0\n    return 0 if n > 900 else 1 + f(n + 1)",
    "future import and private names": """
        from __future__ import annotations
        class A:
            def __init__(self): self.__x = 1
        def f(n: Unknown):
            return vars(A())
        """,
}


def run(project, python, javascript):
    """The outcomes of both programs without probes and with them."""
    source = project.write("a.py", code(python) + "\nprint(f(2))\n")
    target = project.write("a.js", javascript + "\nconsole.log(f(2));\n")
    pairs = map_files(source, target)
    assert not pairs.target.unparsed
    with Workspace(subject_of(source, target, None), RunOptions(), Control()) as workspace:
        port, plan = Replayer(workspace, record_program(workspace, 0), pairs, main=0), plan_points(pairs)
        assert instrument(plan)[0].count("\n") == pairs.target.files[0].text.count("\n")
        traces = trace_calls(port, plan, {0: TraceWindow()}, leave=(), to_the_end=True)
        assert len(traces.python.lines) > 2 and len(traces.javascript.lines) > 2
        traced = traces.python.path.with_suffix(".outcomes").read_bytes()
        found = (port.recording.outcomes[0], traced), (port.replay().outcomes[0], traces.outcomes[0])
        return [[json.loads(outcome)[2] for outcome in side] for side in found]


@pytest.mark.parametrize("name", JAVASCRIPT)
def test_javascript(project, name):
    plain, traced = run(project, SIMPLE, JAVASCRIPT[name])[1]
    assert plain[2:4] == ["result", 0]
    assert traced == plain


@pytest.mark.parametrize("name", PYTHON)
def test_python(project, name):
    plain, traced = run(project, PYTHON[name], JAVASCRIPT["bodies without braces"])[0]
    assert traced == plain
