import pytest
from helpers import javascript_of, python_of


@pytest.mark.parametrize(
    ("outline", "text", "reads", "writes"),
    [
        (python_of, "a, (b, *c) = d", {"d"}, {"a": 0, "b": 0, "c": 0}),
        (python_of, "a[i][j] += f(k, key=v)", {"a", "i", "j", "f", "k", "v"}, {"a": 2}),
        (python_of, "a = [x for x in xs if (lambda y: y + z)]", {"xs", "z"}, {"a": 0}),
        (python_of, "rows[0].append(f'{n}')", {"rows", "n"}, {"rows": 2}),
        (javascript_of, "const { a, b: [c = e] } = d;", {"d", "e"}, {"a": 0, "c": 0}),
        (javascript_of, "this.a.get(i).push(xs.map((x) => x + z));", {".a", "i", "xs", "z"}, {".a": 2}),
        (javascript_of, "for (let i = 0; i < n; i++) body();", {"i", "n"}, {"i": 0}),
    ],
)
def test_what_a_statement_reads_and_writes(outline, text, reads, writes):
    usage = outline(text).statements[0].usage
    assert (usage.reads, usage.writes) == (reads, writes)


def test_elif_nests_as_else_if_does():
    python = python_of("if a: x\nelif b: y\nelse: z")
    javascript = javascript_of("if (a) x;\nelse if (b) y;\nelse z;")
    shapes = [[(item.kind, item.line, item.parent) for item in program.statements] for program in (python, javascript)]
    assert shapes[0] == shapes[1]
    assert [kind for kind, *_ in shapes[0]] == ["if", "simple", "if", "simple", "else", "simple"]


def test_functions_are_named_however_they_are_written():
    program = javascript_of(
        "const a = () => 1, b = function () {};\nclass C { d() {} e = () => {}; }\nexports.f = memo((x) => {});\n[].map(function () {});"
    )
    assert [program.qualified_name(scope) for scope in program.scopes[1:]] == ["a", "b", "C", "C.d", "C.e"]


def test_deep_nesting_is_outlined_by_lines():
    program = javascript_of("let a = " + "[" * 60_000 + "]" * 60_000 + ";\nlet b = 1;")
    assert (program.unparsed, [item.line for item in program.statements]) == ({0}, [1, 2])


@pytest.mark.parametrize(
    "head",
    [
        "def g[T = int](x: T) -> T: pass",
        "class G[\n  T: (int, str) = int,  # ]\n  *Ts = *tuple[int], **P = [']'],\n](Base): pass",
        "type Rows[T = int] = list[T]",
        "lazy import json\nlazy from os import path",
        "merged = {**part for part in parts}",
        "merged = {**load(name, {}) for name in names}",
        "flat = [*(row or []) for row in rows]",
        "try: pass\nexcept* KeyError, os.error, OSError: pass",
        "match sign:\n  case +1 | [+2.5]: pass",
        "items = *[1], *(2,)",
        "def g():\n    total = (a +  # (\n  b)\n    return '\\n(', a.b",
    ],
)
def test_valid_python_that_the_grammar_lacks_is_outlined_in_place(head):
    program = python_of(f"{head}\ndef f(é):\n    return é // 2\n")
    last = program.statements[-1]
    assert not program.unparsed and program.scopes[last.scope].name == "f"
    assert (last.line, last.column, program.head_source(last)) == (head.count("\n") + 3, 4, "return é // 2")


def test_definitions_are_seen_through_the_translators_wrappers():
    program = javascript_of("""
        export const Cache = defineClass("Cache", [Base], (body) => {
          body.get = signature(function get(self, key) {
            return key;
          }, "self, key", { qualname: "Cache.get" });
        });
        export const cached = boundary(function cached(cache) { return cache; }, {});
        """)
    found = [(program.qualified_name(scope), scope.kind) for scope in program.scopes[1:]]
    assert found == [("Cache", "class"), ("Cache.get", "function"), ("cached", "function")]
