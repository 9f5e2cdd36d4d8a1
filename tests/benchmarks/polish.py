"""What a model adds to ports by the rules, judged on calls that the workbench never sees.

    python tests/benchmarks/polish.py polish|auto CASES.jsonl.gz CHECK.mjs MODEL [EVERY [FLAG...]]

`polish` polishes each port. `auto` translates with `--engine auto` those cases in which the rules leave a gap.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.translate.by_rules import Choices, by_rules, task_for
from workbench.translate.recorded import Recorded

TRANSLATE = ("translate", "source.py", "-o", "out.mjs", "--tests", "calls.py")


def ask(folder, *words):
    done = subprocess.run([sys.executable, "-m", "workbench", *words, "--json"], cwd=folder, capture_output=True)
    return json.loads(done.stdout)


def is_right(folder, case, check):
    calls = json.dumps(case["calls"])
    done = subprocess.run(["node", check, "out.mjs"], cwd=folder, input=calls, capture_output=True, text=True)
    (folder / "out.mjs.opened.mjs").unlink(missing_ok=True)
    return done.stdout.endswith("all calls agree\n")


def has_gap(folder):
    task = task_for(folder / "source.py", folder / "out.mjs")
    return by_rules(task, Recorded(), RunOptions(), Choices(), Control()).untranslated


def measure(job, case, folder, check, flags):
    (folder / "source.py").write_text(case["source"])
    (folder / "calls.py").write_text(case["tests"])
    if job == "auto" and not has_gap(folder):
        return {"cases": 1}
    ask(folder, *TRANSLATE, "--no-explore")
    was_right, started = is_right(folder, case, check), time.monotonic()
    if job == "auto":
        said = ask(folder, *TRANSLATE, *flags)
        improved, left = len(said["by_model"]), [gap["what"] for gap in said["untranslated"]]
    else:
        said = ask(folder, "polish", "source.py", "out.mjs", "--tests", "calls.py", "--apply", *flags)
        improved, left = len(said["rewrites"]), [each["reason"] for each in said["left"]]
    wrong = bool(improved) and (was_right or job == "auto") and not is_right(folder, case, check)
    print(case["id"], f"improved {improved}, wrong {wrong}, left {left}", said.get("diff", ""), sep="\n", flush=True)
    counts = {"functions": improved + len(left), "improved": improved, "made wrong": wrong}
    return {"cases": 1, **counts, "seconds": round(time.monotonic() - started)}


def main(job, cases, check, model, every="1", *flags):
    totals = Counter()
    with gzip.open(cases, "rt") as file:
        for case in list(map(json.loads, file))[:: int(every)]:
            with tempfile.TemporaryDirectory() as folder:
                totals.update(measure(job, case, Path(folder), Path(check).absolute(), ["--model", model, *flags]))
    print(dict(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
