"""`status` and the first page of `history` with 500 modules and 50,000 runs, against a project of one module.

python tests/benchmarks/history.py
"""

import json
import statistics
import tempfile
from pathlib import Path

from measuring import WORKBENCH, measure

from workbench.project.history.database import Database

FUNCTIONS = 10  # In each module.


def make(folder, modules, runs):
    for name in ("shop", "js", "tests"):
        Path(folder, name).mkdir()
    Path(folder, "shop/__init__.py").touch()
    calls = []
    for module in range(modules):
        names = [f"f{module}x{number}" for number in range(FUNCTIONS)]
        Path(folder, f"shop/m{module}.py").write_text(
            "".join(f"def {name}(n):\n    return n + {module}\n\n" for name in names)
        )
        Path(folder, f"js/m{module}.mjs").write_text(
            "".join(f"export function {name}(n) {{\n  return n + {module};\n}}\n" for name in names)
        )
        calls += [f"import shop.m{module}", *(f"shop.m{module}.{name}(1)" for name in names)]
    Path(folder, "tests/test_all.py").write_text("def test_all():\n" + "".join(f"    {call}\n" for call in calls))
    measure([WORKBENCH, "init"], folder)
    seconds, _, said = measure([WORKBENCH, "pinpoint", "--json"], folder)
    assert json.loads(said)["verdict"] == "same", said[:2000]
    print(f"{modules} modules: one check takes {seconds:.1f} s")
    # The other runs are copies of that one's rows, each with a report of its own.
    database = Database(Path(folder))
    [run], timings = database.rows("SELECT * FROM runs"), database.rows("SELECT * FROM timings")
    with database.transaction():
        numbers = [database.new_entry() for _ in range(runs - 1)]
        database.insert("runs", [{**run, "id": n, "report": database.store_json([n, said[:1000]])} for n in numbers])
        database.insert("timings", [{**row, "run": number} for number in numbers for row in timings])
    database.close()


def main():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        make(small, 1, 1)
        make(large, 500, 50_000)
        for command in ("status", "history"):
            rounds = [[measure([WORKBENCH, command], folder)[0] for folder in (small, large)] for _ in range(7)]
            one, many = map(statistics.median, zip(*rounds, strict=True))
            print(f"{command}: {many:.2f} s against {one:.2f} s, {many / one:.1f} times")


if __name__ == "__main__":
    main()
