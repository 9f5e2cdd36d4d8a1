"""Ports `inflection`, exports it, and uses the package as a consumer would. Fetches it with pip, and TypeScript with npm.

python tests/benchmarks/export.py [FOLDER]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from suites import fetch

CONSUMER = """
import { camelize, ordinalize, parameterize } from "inflection";

const words: string[] = [camelize("device_type"), camelize("device_type", false), ordinalize(22), parameterize("A B", "_")];
// @ts-expect-error: the types are real ones, and not `any`.
const wrong: number = camelize("device_type");
console.log(words.join(" "), typeof wrong);
"""


def run(folder, *words):
    done = subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, text=True)
    said = [line for line in done.stdout.splitlines() if line.startswith(("# pass", "# fail", "# skipped"))]
    print(f"{'ok' if done.returncode == 0 else 'FAILED'}: {' '.join(map(str, words[-6:]))}")
    print("   ", ", ".join(said) or (done.stdout + done.stderr).strip().rpartition("\n")[2][:200])
    if done.returncode:
        sys.exit(done.stdout[-3000:] + done.stderr[-3000:])


def journey(scratch):
    library, package, consumer = fetch("inflection==0.5.1", scratch), scratch / "package", scratch / "consumer"
    for words in (["init", "--javascript"], ["translate"], ["export", "-o", package]):
        run(library, sys.executable, "-m", "workbench", *words)
    run(package, "npm", "pack")
    consumer.mkdir()
    (consumer / "use.mts").write_text(CONSUMER)
    run(consumer, "npm", "install", "--prefix", ".", next(package.glob("*.tgz")), "typescript")
    run(consumer / "node_modules/inflection", "node", "--test")
    run(consumer, "npx", "tsc", "--strict", "--module", "nodenext", "use.mts")
    run(consumer, "node", "use.mjs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        journey(Path(sys.argv[1] if sys.argv[1:] else temporary).absolute())
