"""What each package is given to work on, from a seed."""

import json
import random
import string

WORDS = """the a of to and in that is for with on as by at from order parcel invoice customer price weight route
depot driver morning evening report change value number table column index query result error message file line text
quickly never always between under over returns accepts checks builds sends naïve café""".split()  # noqa: SIM905


def inputs():
    chance = random.Random(0)

    def words(count):
        return " ".join(chance.choices(WORDS, k=count))

    def name():
        return "_".join(chance.choices(WORDS[15:35], k=2))

    def edited(text):
        return " ".join(words(2) if chance.random() < 0.04 else word for word in text.split(" "))

    def section():
        items = "".join(f"- {words(6)} `{name()}`\n" for _ in range(4))
        prose = f"{words(20)} *{words(2)}* {words(12)} [{words(2)}](https://example.org/{name()}) **{words(3)}**."
        return f"## {words(3)}\n\n{prose}\n{words(25)}\n\n{items}\n> {words(15)}\n\n```js\n{name()}(1);\n```\n\n"

    def query():
        columns = ", ".join(f"t.{name()}" for _ in range(4))
        return (
            f"select {columns}, count(*) as n from {name()} t left join {name()} u on t.id = u.id "
            f"where t.{name()} > {chance.randrange(99)} and u.kind in ('a', 'b') group by 1 order by n desc;"
        )

    def record():
        tags = chance.choices(WORDS, k=3)
        return {"id": chance.randrange(10**6), "name": words(3), "price": chance.randrange(999) + 0.25, "tags": tags}

    def version():
        label = chance.choice(["", "", "", "-alpha.1", "-rc.2", "+build.7"])
        return ".".join(str(chance.randrange(limit)) for limit in (4, 20, 12)) + label

    def headers():
        fixed = [[":method", "GET"], [":scheme", "https"], [":path", f"/{name()}/{chance.randrange(999)}"]]
        token = "".join(chance.choices(string.ascii_letters, k=24))
        return [*fixed, ["user-agent", "Mozilla/5.0 (X11; Linux x86_64)"], ["cookie", f"session={token}"]]

    def formula(depth):
        if not depth:
            return chance.choice(["", "~"]) + chance.choice("abcdef")
        return f"({formula(depth - 1)} {chance.choice('&|')} {formula(depth - 1)})"

    def moment():
        year, month, day, hour, minute = (chance.randrange(1, limit) for limit in (30, 13, 29, 24, 60))
        return f"20{year:02}-{month:02}-{day:02}T{hour:02}:{minute:02}:07+02:00"

    def hunk(at):
        lines = "".join(f"{mark}{words(7)}\n" for mark in "   --+++   ")
        return f"@@ -{40 * at + 1},8 +{41 * at + 1},9 @@ {name()}\n{lines}"

    texts = [words(400) for _ in range(6)]
    return {
        "boolean.py": [formula(3) for _ in range(20)],
        "diff-match-patch": [[text, edited(text)] for text in texts],
        "hpack": [headers() for _ in range(100)],
        "isodate": [moment() for _ in range(500)],
        "json5": json.dumps([record() for _ in range(20)], indent=2),
        "mistune": "".join(section() for _ in range(30)),
        "semantic-version": [version() for _ in range(400)],
        "sqids": [[chance.randrange(10**6) for _ in range(3)] for _ in range(100)],
        "sqlparse": [query() for _ in range(8)],
        "tabulate": [[words(2), chance.randrange(999), chance.randrange(999) + 0.25, name()] for _ in range(150)],
        "unidiff": "".join(f"--- a/{at}.txt\n+++ b/{at}.txt\n{''.join(map(hunk, range(8)))}" for at in range(20)),
    }
