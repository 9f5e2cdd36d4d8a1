"""A port stays in step with its Python, and no edit is lost."""

import random
from pathlib import Path

import pytest

from workbench.errors import InputError
from workbench.translate.merging.lines import merge_lines
from workbench.translate.merging.module import merge_module
from workbench.translate.merging.units import units_of

MONEY = """def fee(cents):
    rate = 3
    floor = 50
    least = 1
    return max(cents * rate // 100, floor, least)


def label(name):
    return name.upper()


class Cart:
    def __init__(self):
        self.items = []

    def add(self, price):
        self.items.append(price)

    def total(self):
        return sum(self.items)
"""
TESTS = """import money
def test_it():
    cart = money.Cart()
    cart.add(5)
    cart.total(), money.fee(7000), money.label("a")
    for name in ("initials", "tax"):
        if hasattr(money, name):
            getattr(money, name)("ab cd")
"""
INITIALS = '\n\ndef initials(name):\n    return "".join(word[0] for word in name.split())\n'
PORT = Path("js/money.mjs")


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text, text
    Path(path).write_text(text.replace(old, new))


@pytest.fixture
def ported(project):
    project.write("money.py", MONEY)
    project.write("test_money.py", TESTS)
    project.run("init", "--target", "js", "--javascript").check_returncode()
    assert project.run("translate", "--no-explore").returncode == 0
    return project


def synced(project, *words):
    status, answer = project.ask(*words, "--no-explore")
    return status, answer["verdict"], {each["name"]: each["outcome"] for each in answer["functions"]}


def test_changes_upstream_are_merged_with_edits_and_a_conflict_stays_open_until_it_is_settled(ported):
    edit(PORT, "rate = 3;", "rate = 3; // per cent")
    edit(PORT, "  total() {", "  // By hand.\n  total() {")
    edit(PORT, "upper(name)", "name.toUpperCase()")
    edit("money.py", "least = 1", "least = 900")
    edit("money.py", "append(price)", "append(price * 2)")
    edit("money.py", "name.upper()", "name.upper().strip()")
    Path("money.py").write_text(Path("money.py").read_text() + INITIALS)
    expected = {"fee": "merged", "Cart.add": "updated", "initials": "added", "label": "conflict"}
    assert synced(ported, "sync") == (1, "same", expected)
    assert all(kept in PORT.read_text() for kept in ("// per cent", "// By hand.", "toUpperCase", "900"))
    assert ported.ask("status")[0] == 1
    said = ported.run("sync", "--no-explore").stdout
    assert "conflict: js/money.mjs: label" in said and "-  return name.toUpperCase();" in said
    assert "No conflict is called `lable`" in ported.run("sync", "--replace", "*", "--keep", "lable").stderr
    assert synced(ported, "sync", "--keep", "./js/money.mjs:label") == (0, "same", {"label": "kept"})
    assert ported.ask("status")[0] == 0
    assert "edited by hand" in ported.run("translate", "money.py").stderr


def test_one_function_is_translated_and_an_edit_of_it_is_replaced_only_when_asked(ported):
    edit(PORT, "upper(name)", "name.toUpperCase()")
    edit("money.py", "least = 1", "least = 2")
    Path("money.py").write_text(Path("money.py").read_text() + INITIALS)
    assert synced(ported, "translate", "--function", "initials") == (0, "same", {"initials": "added"})
    assert "least = 1" in PORT.read_text()
    assert synced(ported, "translate", "--function", "label") == (1, "same", {"label": "conflict"})
    assert synced(ported, "translate", "--function", "label", "--replace") == (0, "same", {"label": "updated"})
    assert "toUpperCase" not in PORT.read_text()
    assert "has no function `nope`" in ported.run("translate", "--function", "nope").stderr


def test_a_new_module_is_translated_and_a_removed_function_goes_with_a_backup_outside_a_project(project):
    project.write("shop/__init__.py", "def gone_soon():\n    return 1\n\n\ndef net_price(n):\n    return n\n")
    project.write("test_shop.py", "import shop\ndef test_it():\n    shop.net_price(10)\n")
    words = ("--tests", "test_shop.py")
    project.run("translate", "shop", "-o", "js", "--camel-case", "--typescript", "--no-explore", *words)
    Path("js/index.ts").write_bytes(Path("js/index.ts").read_bytes().replace(b"\n", b"\r\n") + b"// Mine.\r\n")
    project.write("shop/tax.py", "def tax_on(n):\n    return n // 5\n")
    project.write("shop/__init__.py", "from .tax import tax_on\n\n\ndef net_price(n):\n    return n - tax_on(n)\n")
    status, verdict, steps = synced(project, "sync", "shop", "js", *words)
    assert (status, verdict, steps["goneSoon"], steps["netPrice"]) == (0, "same", "removed", "updated")
    assert Path("js/index.ts").read_bytes().endswith(b"// Mine.\r\n") and "taxOn" in Path("js/tax.ts").read_text()
    assert [path for path in Path("js").glob("*.bak") if b"goneSoon" in path.read_bytes()]


def test_a_port_by_hand_gains_new_functions_in_its_own_style_and_shows_the_changed_ones(project):
    project.write("money.py", "MOST = 1\ndef label(name):\n    return name.upper()\n")
    mine = "export function label(name) {\n  return name.toUpperCase();\n}\n"
    project.write("js/money.mjs", mine)
    project.write(
        "test_money.py", TESTS[: TESTS.index("    cart =")] + "    money.label('a')\n" + TESTS[TESTS.index("    for") :]
    )
    project.run("init", "--target", "js", "--javascript").check_returncode()
    project.run("pinpoint")
    project.write(
        "money.py",
        "MOST = 2\ndef label(name):\n    return name.upper().strip()\n\n\ndef tax(name):\n    return len(name)\n",
    )
    assert synced(project, "sync") == (1, "same", {"<module>": "conflict", "label": "conflict", "tax": "added"})
    assert PORT.read_text().startswith(mine) and "py-helpers" not in PORT.read_text()


def test_a_port_that_does_not_parse_is_left_alone(ported):
    edit(PORT, "rate = 3;", "rate = = 3;")
    edit("money.py", "least = 1", "least = 2")
    before = PORT.read_bytes()
    assert "has a syntax error" in ported.run("sync").stderr and PORT.read_bytes() == before


def test_a_port_that_was_reverted_is_brought_in_step_again_and_one_whose_python_is_gone_is_a_conflict(ported):
    edit(PORT, "rate = 3;", "rate = 3; // could use startsWith")
    before = PORT.read_bytes()
    edit("money.py", "least = 1", "least = 2")
    for _ in range(2):
        PORT.write_bytes(before)
        assert synced(ported, "sync") == (0, "same", {"fee": "merged"})
    Path("money.py").rename("cash.py")
    Path("js/cash.mjs").write_bytes(before)
    edit("test_money.py", "import money", "import cash as money")
    assert "js/money.mjs has edits, and its Python is gone" in ported.run("sync", "--no-explore").stdout


F, G = "function f() {\n  return 1;\n}\n", "function g() {}\n"
GET = "class C {\n  get s() { return %s; }\n  set s(v) { f(%s); }\n}\n"
STUB = 'function f() {\n  untranslated("m.py:%d: eval");%s\n}\n'
MERGES = {
    "a statement keeps its identity when its neighbours change": (
        (F + "L.push(2);\n", F + G + "L.push(3);\n", F + "const K = 2;\nL.push(2);\n"),
        (F + "const K = 2;\n" + G + "L.push(3);\n", []),
    ),
    "a statement that both rewrote is there once": (("a(1);\n", "mine();\n", "x = 2;\n"), ("mine();\n", ["<module>"])),
    "conflicts have names of their own": ((GET % (1, 1), GET % (2, 2), GET % (3, 3)), (GET % (2, 2), ["C.s", "C.s#2"])),
    "an import that the user redirected": (
        (
            'import { f } from "./a";\nf();\n',
            'import { f } from "./b";\nf();\n',
            'import { f, h } from "./a";\nf();\nh();\n',
        ),
        ('import { h } from "./a";\nimport { f } from "./b";\nf();\nh();\n', []),
    ),
    "an import with a comment in it is not made twice": (
        tuple(
            f'import {{ f{note} }} from "./a";\nfunction g() {{ f({n}); }}\n'
            for note, n in (("", 1), (" /* ! */", 1), ("", 2))
        ),
        ('import { f /* ! */ } from "./a";\nfunction g() { f(2); }\n', []),
    ),
    "space at the end of a line is no edit": (
        (F, F.replace(";", "; "), F.replace("1", "2")),
        (F.replace("1", "2"), []),
    ),
    "the first line stays first": (
        ("f();\n", "#!/bin/node\nf();\n", 'import { h } from "./a";\nf();\nh();\n'),
        ('#!/bin/node\nimport { h } from "./a";\nf();\nh();\n', []),
    ),
    "a line number is no change": (
        (STUB % (1, ""), STUB % (1, " // Later."), STUB % (2, "")),
        (STUB % (1, " // Later."), []),
    ),
}


@pytest.mark.parametrize(("texts", "expected"), MERGES.values(), ids=MERGES)
def test_merges(texts, expected):
    done = merge_module(PORT, *texts, lambda _: None)
    assert (done.text, [step.name for step in done.steps if step.outcome == "conflict"]) == expected


def test_one_function_brings_what_it_needs_and_touches_no_namesake():
    old = "function fee(a) {}\nfunction minus(a, b) {}\nsignature(minus, 'a, b');\n"
    new = "const RATE = 3;\nfunction _fee() { return RATE; }\n" + old.replace("a, b", "b, a")
    done = merge_module(PORT, old, old, new, lambda _: None, [("_fee",), ("minus",)])
    assert sorted(filter(None, done.text.split("\n"))) == sorted(filter(None, new.split("\n")))
    with pytest.raises(InputError, match="`strip` of its own"):
        merge_module(
            PORT, F, F + "function strip() {}\n", 'import { strip } from "./a";\n' + F + "strip();\n", lambda _: None
        )


def test_no_line_that_the_user_wrote_is_ever_lost():
    chance = random.Random(0)

    def text(functions):
        return "\n".join(f"function {name}() {{\n{''.join(lines)}}}\n" for name, lines in functions.items())

    def edited(functions, mark):
        functions = {name: list(lines) for name, lines in functions.items() if chance.random() > 0.1}
        for number in range(3):
            lines = functions.setdefault(chance.choice("abcdef"), [])
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randint(0, 1)] = [f"  {mark}({number});\n"]
        return functions

    outcomes = set()
    for _ in range(200):
        base = {name: [f"  {name}({at});\n" for at in range(4)] for name in "abcd"}
        mine, theirs = text(edited(base, "mine")), text(edited(base, "theirs"))
        done = merge_module(PORT, text(base), mine, theirs, lambda _: None)
        outcomes |= {step.outcome for step in done.steps}
        assert units_of(PORT, mine).text == mine and units_of(PORT, done.text)
        assert all(line in done.text for line in mine.split("\n") if "mine" in line)
        shown = done.text + "".join(step.theirs for step in done.steps if step.outcome == "conflict")
        assert all(line in shown for line in theirs.split("\n") if "theirs" in line)
        again = merge_module(PORT, done.baseline, done.text, theirs, lambda _: None)
        assert again.text == done.text and set(again.steps) == {s for s in done.steps if s.outcome == "conflict"}
    assert outcomes == {"added", "updated", "merged", "removed", "conflict"}
    assert merge_lines("a\nb", "a\nx\nb", "a\ny\nb") is None
