"""A built-in translation as JavaScript callers meet it, as written and after minifying."""

import json
import re
import subprocess
from random import Random

import pytest
from javascript_tools import BIN

from workbench.translate.compiler.specialise.regex_literals import regex_literal

SHOP = '''
import collections
import re
from datetime import date, datetime

class OutOfStock(LookupError):
    pass

class Cart:
    def __init__(self, owner, limit=10, notes=None):
        self.owner, self.limit, self.notes, self.items = owner, limit, notes, {}

    def add(self, name, count=1, gift=False):
        if count > self.limit:
            raise OutOfStock(name)
        self.items[name] = count
        return [name, count, gift]

    def note(self, extra=None, loud=False):
        return [extra, loud]

    def pass_on(self, given):
        return self.note(given)

    def __len__(self):
        return len(self.items)

    def __contains__(self, name):
        return name in self.items

    def __getitem__(self, name):
        return self.items[name]

    def __eq__(self, other):
        return self.items == other.items

def pad(text, width=6, fill_with=" ", *, left=False):
    """Pads a text.

    >>> pad("a", fill_with=".")
    'a.....'

    :param text: what to pad
    :type text: str
    """
    return text.rjust(width, fill_with) if left else text.ljust(width, fill_with)

def restock(stock, changes=None):
    for name, count in (changes or {}).items():
        stock[name] = stock.get(name, 0) + count
    return {"names": sorted(stock), "nested": [{"total": sum(stock.values()) / 1}], "seen": collections.Counter("aa")}

def remember(memo):
    memo[1] = 2

def weekday(day: date):
    return day.strftime("%A")

def noon(moment: datetime):
    return moment.replace(hour=12)

def words(text):
    return re.findall(r"[a-z]+\\d?", text)

def describe(value):
    return f"{type(value).__name__} {describe.__name__}"

if __name__ == "__main__":
    print("the program ran")
'''
CALLER = """
import assert from "node:assert/strict";
import { Cart, OutOfStock, describe, noon, pad, remember, restock, weekday, words } from "./port.mjs";

assert.equal(pad("a", undefined, "."), "a.....");
assert.equal(pad("a", { fill_with: ".", left: true }), ".....a");
assert.equal(pad("a", 2, { fillWith: "." }), "a.");

const stock = { pen: 1 };
const summary = restock(stock, { pen: 2, ink: 1 });
assert.deepEqual(stock, { pen: 3, ink: 1 });
assert.deepEqual(JSON.parse(JSON.stringify(summary)), { names: ["ink", "pen"], nested: [{ total: 4 }], seen: { a: 2 } });
assert.deepEqual(summary.get("names"), restock(new Map(Object.entries(stock))).get("names"));
assert.throws(() => remember({}), /Pass a Map/);

const cart = new Cart("me", { limit: 2 });
assert.deepEqual(cart.add("pen", { gift: true }), ["pen", 1, true]);
assert.deepEqual([cart.size, cart.length, cart.has("pen"), cart.get("pen"), cart.get("ink")], [1, 1, true, 1, undefined]);
assert.ok(cart.equals(cart) && !cart.equals(new Cart("you")));
assert.deepEqual(cart.pass_on({ loud: true }), [{ loud: true }, false]);
assert.throws(() => cart.add("ink", 3), (error) => error instanceof OutOfStock && error instanceof Error && error.name === "OutOfStock");
assert.throws(() => pad(1), { name: "AttributeError", message: "'int' object has no attribute 'ljust'" });
assert.deepEqual([describe(cart), describe([]), describe({})], ["Cart describe", "list describe", "dict describe"]);

assert.equal(weekday(new Date(2024, 1, 29)), "Thursday");
assert.equal(+noon(new Date(2024, 1, 29, 8, 30)).toDate(), +new Date(2024, 1, 29, 12, 30));
assert.equal(JSON.stringify(noon(new Date(2024, 1, 29))), '"2024-02-29T12:00:00"');
assert.deepEqual(words("ab1 c"), ["ab1", "c"]);
console.log("done");
"""


def node(folder, *words, **more):
    done = subprocess.run(["node", *words], cwd=folder, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def bundled(folder, entry):
    words = [
        BIN / "esbuild",
        "--bundle",
        "--minify",
        "--format=esm",
        "--log-level=error",
        "--external:node:assert/*",
        "--outfile=app.mjs",
    ]
    subprocess.run(words, input=entry, text=True, cwd=folder, check=True)
    return (folder / "app.mjs").read_text()


@pytest.fixture
def shop(project):
    project.write("source.py", SHOP)
    assert project.ask("translate", "source.py", "-o", "port.mjs", "--no-explore")[1]["verdict"] == "same"
    return project.folder


def test_callers_use_objects_options_dates_and_the_usual_names_also_after_minifying(shop):
    (shop / "caller.mjs").write_text(CALLER)
    assert node(shop, "caller.mjs") == "done\n"
    bundled(shop, CALLER)
    assert node(shop, "app.mjs") == "done\n"


def test_the_port_has_jsdoc_and_regex_literals_and_a_bundle_drops_what_it_does_not_use(shop):
    text = (shop / "port.mjs").read_text()
    assert ' * @param text what to pad\n * @example\n * pad("a", { fill_with: "." }); // => "a....."\n' in text
    assert r"re.literal(/[a-z]+\p{Nd}?/u).findall(text)" in text
    assert "fill_with" not in bundled(shop, 'export { words } from "./port.mjs"')


def test_the_check_fails_a_port_that_takes_only_maps(project):
    project.write("source.py", "def total(prices):\n    return prices['a'] + len(prices)\n")
    project.write("calls.py", "from source import total\ntotal({'a': 1})\ntotal({'a': 2, 'b': 3})\n")
    words = ["source.py", "port.mjs", "--tests", "calls.py"]
    assert project.ask("translate", "source.py", "-o", *words[1:])[1]["verdict"] == "same"
    port = project.folder / "port.mjs"
    port.write_text(port.read_text().replace("len(prices)", "prices.size"))
    assert project.ask("pinpoint", *words)[1]["verdict"] == "differs"


def test_a_regex_literal_matches_as_the_pattern_does(tmp_path):
    chance = Random(0)
    atoms = [
        "a",
        "b",
        ".",
        r"\d",
        r"\W",
        r"\s",
        "[a-]",
        "[^b/]",
        "[]^]",
        "^",
        "$",
        r"\Z",
        "/",
        "é",
        r"\n",
        "(?=a)",
        "(?<!b)",
    ]

    def pattern(depth):
        parts = [
            chance.choice(["(%s)", "(?:%s)", "(%s|b)"]) % pattern(depth - 1)
            if depth and chance.random() < 0.3
            else chance.choice(atoms)
            for _ in range(chance.randint(1, 3))
        ]
        return "".join(part + chance.choice(["", "", "", "*", "+", "?", "+?", "{1,2}"]) for part in parts)

    texts = ["".join(chance.choices("aab1 \n\r-/]é\u0663\x1c", k=8)) for _ in range(12)]
    cases = [(pattern(2), chance.choice([0, re.M, re.S, re.A])) for _ in range(1500)]
    literals = {case: found for case in cases if (found := regex_literal(*case, may_be_empty=True))}
    assert len(literals) > 400
    listed = ",\n".join(literals.values())
    script = (
        f"console.log(JSON.stringify([{listed}].map((each) => {json.dumps(texts)}.map((text) => each.exec(text)))))"
    )
    for (text, flags), found in zip(literals, json.loads(node(tmp_path, input=script)), strict=True):
        matches = (re.search(text, each, flags) for each in texts)
        assert found == [each and [each[0], *each.groups()] for each in matches], text
