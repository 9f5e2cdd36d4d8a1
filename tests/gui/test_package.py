"""A whole package in the window, from its sdist to its export."""

import tarfile
import zipfile
from pathlib import Path

import pytest
from person import marked_words, rows

from workbench.errors import InputError
from workbench.project.archives import unpack

MONEY = '''def fee(cents):
    """The fee.

    It is never less than the floor.
    """
    rate = 3
    floor = 50
    return max(cents * rate // 100, floor)


def label(name):
    return name.upper()


def refund(cents):
    return -cents
'''
FILES = {
    "shop/__init__.py": "from .cart import total\n",
    "shop/cart.py": "from .money import fee\n\n\ndef total(prices):\n    return sum(prices) + fee(sum(prices))\n",
    "shop/money.py": MONEY,
    "tests/test_shop.py": "import shop\ndef test_total():\n    assert shop.total([7000, 1000]) == 8240\n"
    "def test_label():\n    shop.money.label('a')\n",
}


def sdist(project, files):
    for name, text in files.items():
        project.write(f"made/{name}", text)
    with tarfile.open("shop-1.0.tar.gz", "w:gz") as archive:
        archive.add("made", "shop-1.0")
    return Path("shop-1.0.tar.gz").absolute()


def queue(person):
    return [row[0] for row in rows(person.page.overview.queue)]


def test_from_an_sdist_to_an_exported_package(start, project):
    person, root = start(), project.folder / "shop-1.0"
    person.drop(sdist(project, FILES))
    assert "4 of 4 functions will cross" in person.says() and "tests (1 file)" in person.says()
    overview = person.page.overview
    assert [each.source for each in overview.progress.modules] == ["shop/money.py", "shop/cart.py", "shop/__init__.py"]
    assert not list(root.rglob("__pycache__"))  # Nothing has run.

    person.click("Translate…")
    person.click("Translate")
    assert person.verdict == "Same" and queue(person)[0].startswith("Export")
    assert overview.progress.modules[0].lines == {"proved": 9, "unreached": 2}

    # A slip by hand gets a first answer from the calls that reach it, and then a verdict.
    person.press("Ctrl+P")
    person.type("fee\n")
    person.wait()
    assert (person.python.name, person.port.name) == ("shop/money.py", "js/money.ts")
    assert person.python.editor.folds.is_folded(2) and 3 not in person.python.editor.lines_in_sight()
    answers = []
    person.session.state_changed.connect(lambda: answers.append(person.session.quick_answer))
    person.retype(person.port, "rate = 3", "rate = 4")
    person.press("F5")
    first = next(filter(None, answers))
    assert (first.reaching, first.differing, first.example) == (1, 1, "total([7000, 1000])")
    assert person.verdict == "Differs" and "Export" not in person.buttons() and "`" not in person.says()

    # The check is there in full when the project is opened again.
    person.press("Ctrl+W")
    person.click("shop-1.0")
    assert person.verdict == "Differs" and person.page.calls.model.rowCount() == 1
    person.press("Ctrl+M")
    assert rows(person.page.overview.queue)[0][2] == "1"
    person.click_row(person.page.overview.queue, queue(person)[0])
    assert "rate = 4" in person.port.editor.textCursor().block().text()
    person.click("Step through")
    assert person.page.steps.list.currentItem().text(0) == "line 6"
    person.press("F8")
    assert [marked_words(side) for side in person.page.review.sides] == [["4"], ["3"]]
    person.click("Accept")
    assert person.verdict == "Same"

    person.press("Ctrl+5")
    person.type("refund(fee(100))\n")
    person.wait()
    assert [(call.call, call.actual) for call in person.page.evaluate.model.calls] == [
        ("fee(100)", "returns 50"),
        ("refund(50)", "returns -50"),
    ]
    person.page.evaluate.text.setText("fees(1)")
    person.click("Run on both sides")
    assert "name 'fees' is not defined" in person.says()

    person.press("Ctrl+Shift+F")
    person.page.search.wanted.setText("")
    person.type("sum(prices)\n")
    person.wait()
    assert [row[0].partition(":")[0] for row in rows(person.page.search.list)] == ["shop/cart.py", "js/cart.ts"]

    # Upstream changes a function that was edited elsewhere, and one on the very line that was edited.
    person.retype(person.port, "rate = 3;", "rate = 3; // Per cent.")
    person.retype(person.port, "name.toUpperCase()", "name.toLocaleUpperCase()")
    person.press("Ctrl+S")
    changed = MONEY.replace("floor)", "floor, 0)").replace("upper()", "upper().strip()")
    (root / "shop/money.py").write_text(changed + "\n\ndef tip(cents):\n    return cents // 10\n")
    person.press("Ctrl+R")
    assert "Conflict: \u201clabel\u201d" in person.says() and "Merged: fee." in person.says()
    person.click("Take the new one")
    text = " ".join(person.port.file.text.split())
    assert all(part in text for part in ("// Per cent.", "floor, 0", "stripText(", "function tip"))
    assert person.verdict == "Same", person.says()

    person.click("Export")
    person.dialog.folder.line.setText(str(project.folder / "out"))
    person.click("Export")
    assert "Its verdict is: same" in person.says() and (project.folder / "out/package.json").is_file()


def test_a_wheel_s_plan_shows_what_blocks_and_that_it_has_no_tests(start, project):
    with zipfile.ZipFile("shop-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("shop/__init__.py", "from .calc import run\n")
        wheel.writestr("shop/calc.py", "def run(text):\n    return eval(text)\n\n\ndef one():\n    return 1\n")
        wheel.writestr("shop-1.0.dist-info/METADATA", "Name: shop\n")
    person = start(project.folder / "shop-1.0-py3-none-any.whl")
    assert "1 of 2 functions will cross" in person.says() and "None found" in person.says()
    person.click_row(person.page.overview.plan.blockers, "eval")
    assert (person.python.name, person.python.editor.line) == ("shop/calc.py", 2) and person.page.shows_code


@pytest.mark.parametrize(("name", "said"), [("../up.py", "outside its folder"), ("notes.txt", "no Python")])
def test_an_archive_that_is_no_package_leaves_nothing_behind(project, name, said):
    with zipfile.ZipFile("odd.zip", "w") as archive:
        archive.writestr(name, "")
    Path("cut.tar.gz").write_bytes(sdist(project, FILES).read_bytes()[:150])
    for path, cause in (("odd.zip", said), ("cut.tar.gz", "is damaged")):
        with pytest.raises(InputError, match=cause):
            unpack(Path(path))
    assert not Path("odd").exists() and not Path("cut").exists()


def test_the_keys_of_vs_code_and_room_to_read(opened):
    long = "export function f(x) {\n  const y = x;\n  return y" + " + 0" * 40 + ";\n}\n"
    person = opened("def f(x):\n    y = x\n    return y\n", long)
    editor = person.port.editor
    assert editor.block(3).lineCount() > 1 and not editor.horizontalScrollBar().maximum()
    person.select(person.port, "const")
    for keys, line, text in (
        ("Ctrl+/", 2, "  // const y = x;"),
        ("Ctrl+/", 2, "  const y = x;"),
        ("Alt+Down", 3, "  const y = x;"),
        ("Alt+Up", 2, "  const y = x;"),
        ("Shift+Alt+Down", 3, "  const y = x;"),
        ("Ctrl+]", 3, "    const y = x;"),
        ("Ctrl+Shift+Return", 3, "    "),
    ):
        person.press(keys, wait=False)
        assert (editor.line, editor.textCursor().block().text()) == (line, text), keys
    for keys in ("Ctrl+Shift+K", "Ctrl+X"):
        person.press(keys, wait=False)
    assert person.port.file.text == long
    person.press("Ctrl+{", wait=False)
    assert editor.lines_in_sight() == [1, 4, 5]
    editor.go_to(3)
    assert editor.lines_in_sight() == [1, 2, 3, 4, 5]
    before = editor.size()
    for keys in ("Ctrl+B", "Ctrl+`", "Alt+Z"):
        person.press(keys)
    assert editor.width() > before.width() and editor.height() > before.height() and editor.block(3).lineCount() == 1
