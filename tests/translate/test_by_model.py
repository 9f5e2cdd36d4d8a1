"""What goes on around a model that translates. The model here only looks its answers up."""

import re
from pathlib import Path

import pytest
from helpers import code, translate

from workbench.commands import translate as translating
from workbench.control import Control
from workbench.errors import CancelledError, InputError, SetupError
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Completion
from workbench.project.project import Project
from workbench.syntax.files import SourceFile
from workbench.translate.model.answers import answer_start, read_answer, without_chatter
from workbench.translate.model.segments import split_module
from workbench.translate.model.stepwise import Stepwise
from workbench.translate.model.whole_port import ModelChoices


class Phrasebook:
    """Each answer is listed under some words of its Python. Of several, each is given once and the last repeats."""

    name = "phrasebook"

    def __init__(self, answers):
        self.answers = {words: [said] if isinstance(said, str) else list(said) for words, said in answers.items()}
        self.asked, self.prompts = [], []

    def complete(self, prompt, control):
        python = re.findall(r"(?s:```python\n(.*?)```)|Python: (.*)", prompt.text)[-1]
        words = next(words for words in self.answers if (words in python[0] if python[0] else words == python[1]))
        self.asked.append(words)
        self.prompts.append(prompt.text)
        said = self.answers[words].pop(0) if len(self.answers[words]) > 1 else self.answers[words][0]
        if isinstance(said, Exception):
            raise said
        return said if isinstance(said, Completion) else Completion(said, False)


SHOP = {
    "def total": "\n        return this.prices.reduce((sum, price) => sum + taxed(price), 0) + rates.RATE;\n    }\n}",
    "def __init__": "\n        this.prices = prices;\n    }\n    total() { return 0; }\n}",
    "def taxed": "\n    return price + share(price);\n}\nfunction share() {}\nconsole.log(taxed(1));",
    "def share": "\n    return Math.floor(price * RATE / 100);\n}\n```\nThis takes a share.",
    "RATE = ": "export const RATE = 20;",
}


@pytest.fixture
def shop(project):
    project.write("shop/__init__.py", "from .cart import Cart\n")
    project.write(
        "shop/cart.py",
        '''
        from . import rates
        from shop.rates import taxed

        class Cart:
            """What is bought."""
            def total(self):
                return sum(map(taxed, self.prices)) + rates.RATE

            def __init__(self, prices):
                self.prices = prices
        ''',
    )
    project.write(
        "shop/rates.py",
        '''
        def taxed(price):
            """With tax."""
            return price + share(price)

        def share(price):
            return price * RATE // 100

        RATE = 20
        ''',
    )
    project.write("calls.py", "from shop import Cart, rates\nCart([10, 55]).total(); rates.share(7)")
    return lambda model, **given: translate(
        Path("shop"), Path("js"), model, Path("calls.py"), choices=ModelChoices("model", **given)
    )


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def test_package_goes_in_dependency_order_with_signatures_imports_and_exports(shop):
    model = Phrasebook(SHOP)
    assert shop(model).report.verdict == "same"
    assert model.asked == ["RATE = ", "def share", "def taxed", "def __init__", "def total"]
    assert all(
        line in model.prompts[-1] for line in ("function taxed(price)", "const rates.RATE", "this.prices = prices")
    )
    assert Path("js/index.mjs").read_text() == 'import { Cart } from "./cart.mjs";\n\nexport { Cart };\n'
    assert Path("js/rates.mjs").read_text() == code("""
        /** With tax. */
        function taxed(price) {
            return price + share(price);
        }

        function share(price) {
            return Math.floor(price * RATE / 100);
        }

        const RATE = 20;

        export { taxed, share, RATE };
    """)


@pytest.mark.parametrize("error", [CancelledError(), SetupError("It crashed.")])
def test_interrupted_run_resumes(shop, error):
    with pytest.raises(type(error)):
        shop(Phrasebook({**SHOP, "def __init__": [error]}))
    model = Phrasebook(SHOP)
    assert (shop(model).report.verdict, model.asked) == ("same", ["def __init__", "def total"])


def test_only_changed_functions_are_translated_again_and_edits_stay(shop):
    shop(Phrasebook(SHOP))
    edit(
        "js/rates.mjs",
        "return price + share(price);\n}",
        "return add(price, share(price)); // mine\n}\nconst add = (a, b) => a + b;",
    )
    edit("js/cart.mjs", "this.prices = prices;", "this.prices = prices; // mine too")
    edit("shop/rates.py", "price * RATE // 100", "price * RATE // 50\n\ndef nothing():\n    return 0")
    edit("shop/rates.py", "RATE = 20", "RATE = 20  # per cent")
    edit("shop/cart.py", " + rates.RATE", "")
    changed = {
        "def share": "\n    return Math.floor(price * RATE / 50);\n}",
        "def nothing": "\n    return 0;\n}",
        "def total": SHOP["def total"].replace(" + rates.RATE", ""),
    }
    model = Phrasebook(changed)
    assert (shop(model).report.verdict, model.asked) == ("same", list(changed))
    rates = Path("js/rates.mjs").read_text()
    assert "// mine\n}\nconst add" in rates and rates.endswith("export { taxed, share, nothing, RATE };\n")
    assert "    constructor(prices) {\n        this.prices = prices; // mine too" in Path("js/cart.mjs").read_text()
    assert shop(Phrasebook({})).backups == () and Path("js/rates.mjs").read_text() == rates
    edit("js/rates.mjs", "const add", "const const")
    with pytest.raises(InputError, match="--again"):
        shop(Phrasebook({}))
    assert "// mine" in shop(Phrasebook({**SHOP, **changed}), again=True, attempts=1).backups[-1].read_text()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (TooLongError("It is too long."), "too long"),
        (Completion("\n    let a = [1, 1, 1,", True, looping=True), "repeated itself"),
        ("\n    let a; let a;\n}", "not valid JavaScript"),
    ],
)
def test_segment_that_fails_spoils_no_other_and_is_never_same(shop, answer, cause):
    edit("shop/rates.py", "def share", "def unused():\n    return 1\n\ndef share")
    done = shop(Phrasebook({**SHOP, "def unused": [answer]}), attempts=1)
    assert (done.report.verdict, done.report.calls["passed"]) == ("unknown", 3)
    assert [(gap.function, cause in gap.what) for gap in done.untranslated] == [("unused", True)]
    assert shop(Phrasebook({"def unused": "\n    return 1;\n}"})).report.verdict == "same"


def test_retry_goes_by_statement_and_asks_again_only_for_the_wrong_one(project):
    source = project.write("lib.py", "def f(n):\n    if n > 9: half = n // 2\n    else: half = n\n    return half\n")
    model = Phrasebook(
        {
            "def f": "\n    return n;\n}",
            "if n > 9:": " (n > 9) {",
            "half = n // 2": [" 7;", " n / 2;", " Math.floor(n / 2);"],
            "half = n": " n;",
            "return half": " half;",
        }
    )
    done = translate(source, Path("out.cjs"), model, project.write("calls.py", "from lib import f\nf(3); f(11)"))
    assert (done.report.verdict, done.model_port.segments[0].attempts) == ("same", 3)
    assert model.asked[-3:] == ["half = n", "return half", "half = n // 2"]
    assert "half must be 5, not 5.5" in model.prompts[-1]


def test_whole_program_is_tried_again_with_its_error(project):
    source = project.write("lib.py", "import os\nif __name__ == '__main__':\n    print(len(os.sep))\n")
    model = Phrasebook(
        {"print": ["console.log(os.sep.length);", 'import { sep } from "node:path";\nconsole.log(sep.length);']}
    )
    assert translate(source, Path("out.mjs"), model).report.verdict == "same"
    assert "import os\n" in model.prompts[0] and "os is not defined" in model.prompts[1]


def test_dotted_imports_cycles_and_reserved_names(project):
    project.write("pkg/__init__.py", "")
    project.write("pkg/a.py", "import pkg.b\ndef delete(n):\n    return n and pkg.b.down(n)\n")
    project.write("pkg/b.py", "def down(n):\n    from .a import delete\n    return delete(n - 1)\n")
    model = Phrasebook(
        {"def delete": "\n    return n && pkg.b.down(n);\n}", "def down": "\n    return delete_(n - 1);\n}"}
    )
    done = translate(Path("pkg"), Path("js"), model, project.write("calls.py", "import pkg.a\npkg.a.delete(2)"))
    assert done.report.verdict == "same"


def test_port_by_the_rules_is_not_taken_for_edits(shop):
    shop(Phrasebook(SHOP))
    translate(Path("shop"), Path("js"), None, Path("calls.py"), control=Control())
    model = Phrasebook(SHOP)
    assert (shop(model).report.verdict, len(model.asked)) == ("same", 5)


@pytest.mark.parametrize(
    "written",
    [
        "\n    return 1;\n}\n```\nThis returns 1.",
        "\n    return 1;\n}\nAs you can see, it's short.",
        "Here it is:\n```js\nexport function f() {\n    return 1;\n}\nconst shown = f();\n```\nEnjoy!",
        'function f() {\n    return 1;\n}\nimport { g } from "./guessed.js";\nmodule.exports = { f };',
    ],
)
def test_chatter_is_stripped(written):
    [segment] = split_module(SourceFile(Path("a.py"), "def f():\n    return 1\n")).segments
    answer = read_answer(segment, without_chatter(answer_start(segment), written), ())
    assert (answer.code, answer.imports, answer.problem) == ("function f() {\n    return 1;\n}", (), "")


def test_project_keeps_the_prompts_and_streams_what_is_written(shop, project):
    class Streaming(Phrasebook):
        def complete(self, prompt, control):
            answer = super().complete(prompt, control)
            control.show_writing(answer.text)
            return answer

    project.write(
        "tests/test_shop.py", "from shop import Cart\ndef test_total():\n    assert Cart([10]).total() == 32\n"
    )
    written = []
    with Project.create(project.folder, target="js") as opened:
        done = translating.translate(opened, Control(writing=written.append), Path("shop"), None, Streaming(SHOP))
    assert done.report.verdict == "same"
    assert written[1].startswith("function share(price) {\n    return")
    revision = next(row for row in project.ask("history")[1]["entries"] if "rates.mjs" in str(row))
    assert "def taxed(price):" in project.run("history", "show", revision["id"], "--prompt").stdout


def test_statements_are_shown_with_brackets_and_one_that_loses_a_number_is_drawn_again():
    text = "def f(n):\n    if not n & n - 1:\n        return n + 7 >> 1\n"
    steps = Stepwise.of(split_module(SourceFile(Path("a.py"), text)).segments[0])
    answers = {"if not (n & (n - 1)):": " (!(n & (n - 1))) {", "return (n + 7) >> 1": [" n >> 1;", " (n + 7) >> 1;"]}
    steps.write(Phrasebook(answers), Control())
    assert steps.text == "function f(n) {\n    if (!(n & (n - 1))) {\n        return (n + 7) >> 1;\n    }\n}"
