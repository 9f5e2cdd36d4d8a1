"""How fast exploring is, and how much it reaches in real packages.

python tests/benchmarks/explore.py speed
python tests/benchmarks/explore.py packages PACKAGES.toml [--seconds 60] [--cache FOLDER] [--only NAME...]

The file lists packages as `name = { version = "…", source = "…", tests = "…" }`. Each is fetched with pip, translated,
and explored.
"""

import argparse
import json
import os
import tempfile
import tomllib
from pathlib import Path

from packages import Package

from workbench import Options, RunOptions, explore_port
from workbench.commands.translate import translate
from workbench.control import Control
from workbench.project.migration import GivenFiles

SMALL = "def gcd(a: int, b: int) -> int:\n    while b:\n        a, b = b, a % b\n    return abs(a)\n"
SECONDS = 5


def speed():
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "small.py"), Path(folder, "small.mjs")
        source.write_text(SMALL)
        (tests := Path(folder, "calls.py")).write_text("from small import gcd\ngcd(1071, 462)\ngcd(35, 98)\n")
        translate(GivenFiles(source, target, tests, Options(explores=False)), Control())
        report = explore_port(source, target, tests, seconds=SECONDS)
    print(f"speed: {report.strength.generated_calls / SECONDS:,.0f} compared calls a second; {report.verdict}")


def explored(package, given):
    root, python = package.prepare(given.cache)
    os.chdir(root)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(package.source), Path(folder, "port.mjs" if package.source.endswith(".py") else "js")
        options = Options(RunOptions(python=python), explores=False)
        tested = translate(GivenFiles(*paths, Path(package.tests), options), Control()).report
        report = explore_port(*paths, Path(package.tests), options, seconds=given.seconds, seed=given.seed)
    (root.parent / "explored.json").write_text(json.dumps(report.to_json()))
    branches = [side.branches for side in (report.strength.source, report.strength.target)]
    counts = [number for each in branches for number in (each.exploring, each.exploring + each.unreached)]
    counts += [len(report.findings) - len(tested.findings), len(report.python_fails), report.strength.generated_calls]
    show(package.name, counts)
    return counts


def show(name, counts):
    closed = [f"{part:,} of {whole:,} ({part / max(whole, 1):.0%})" for part, whole in (counts[:2], counts[2:4])]
    print(
        f"{name}: closes {closed[0]} branches in Python and {closed[1]} in the port; "
        f"{counts[4]} new findings, {counts[5]} where Python falls over; {counts[6]:,} calls",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=["speed", "packages"])
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "packages"))
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    if given.job == "speed":
        speed()
    else:
        listed = tomllib.loads(given.file.read_text()).items()
        packages = [Package(name, each["version"], each["source"], each["tests"]) for name, each in listed]
        rows = [explored(package, given) for package in packages if package.name in (given.only or [package.name])]
        show("all", [sum(column) for column in zip(*rows, strict=True)])
