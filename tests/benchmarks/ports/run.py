"""Ports beside CPython, Pyodide and hand-written npm packages, and under the tools of a JavaScript team.

python tests/benchmarks/ports/run.py speed PACKAGES.toml [--cache FOLDER] [--only NAME...]
python tests/benchmarks/ports/run.py tools PACKAGES.toml [--cache FOLDER] [--only NAME...]

The file lists packages as `name = { version = "…", source = "…", tests = "…" }`. Each is fetched with pip. `speed` takes
those that inputs.py has work for, and `sqids`. `tools` needs Chromium, and `npm install` in the repository.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).absolute().parent
sys.path[:0] = [str(HERE.parent), str(HERE.parents[1])]

from inputs import inputs  # noqa: E402
from javascript_tools import BIN, complaints, in_browser, type_errors  # noqa: E402
from packages import Package  # noqa: E402

from workbench import Options, RunOptions  # noqa: E402
from workbench.control import Control  # noqa: E402
from workbench.execution.subject import subject_of  # noqa: E402
from workbench.project.export.job import export  # noqa: E402
from workbench.translate.by_rules import Choices, task_for  # noqa: E402
from workbench.translate.job import draft_task  # noqa: E402

SECONDS = 2
SQIDS = Package("sqids", "0.5.2", "sqids", "tests/test_encoding.py")
# Each hand-written package's version, and what a user imports of the port.
HAND_WRITTEN = {"diff-match-patch": ("1.0.5", "diff_match_patch"), "sqids": ("0.3.0", "Sqids")}


def translated(package, cache, *, typescript):
    """The port's path, and the options. The current folder is then the package's."""
    root, python = package.prepare(cache)
    os.chdir(root)
    folder, options = root.parent / ("ts" if typescript else "port"), Options(RunOptions(python=python))
    shutil.rmtree(folder, ignore_errors=True)
    target = folder / f"index.{'ts' if typescript else 'mjs'}" if package.source.endswith(".py") else folder
    task = task_for(Path(package.source), target, Path(package.tests), typescript)
    port = draft_task(task, None, options, Control(), Choices())
    for path, data in ({path: text.encode() for path, text in port.texts.items()} | port.data).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return target, options


def timed(command, job):
    return json.loads(subprocess.run(command, input=json.dumps(job), text=True, stdout=-1, check=True).stdout)


def packed_size(entry, folder):
    words = [BIN / "esbuild", "--bundle", "--minify", "--format=esm", "--log-level=error"]
    return len(gzip.compress(subprocess.run(words, input=entry.encode(), cwd=folder, stdout=-1, check=True).stdout))


def speed(packages, cache):
    tools, work, ratios = cache / "npm", inputs(), []
    wanted = ["pyodide@314.0.8", *(f"{name}@{version}" for name, (version, _) in HAND_WRITTEN.items())]
    subprocess.run(["npm", "install", "--silent", "--prefix", tools, *wanted], check=True)
    node = ["node", HERE / "work.mjs"]
    for package in (each for each in packages if each.name in work):
        target, options = translated(package, cache, typescript=False)
        function = package.name.replace("-", "_").replace(".", "_")
        job = {"function": function, "module": Path(package.source).name, "text": json.dumps(work[package.name])}
        job["seconds"] = SECONDS
        python = timed([options.run.python, HERE / "work.py"], job)
        pyodide = timed(node, {**job, "tools": str(tools), "path": str(Path(package.source).absolute().parent)})
        port = timed(node, {**job, "port": str(target / "index.mjs")})
        assert port["result"] == python["result"] == pyodide["result"], package.name
        ratios.append([port["seconds"] / each["seconds"] for each in (python, pyodide)])
        said = f"{package.name}: {ratios[-1][0]:.2f} of CPython's time, {ratios[-1][1]:.2f} of Pyodide's"
        if package.name in HAND_WRITTEN:
            by_hand = timed(node, {**job, "tools": str(tools), "npm": package.name})
            ours = packed_size(f'export {{ {HAND_WRITTEN[package.name][1]} }} from "./index.mjs"', target)
            theirs = packed_size(f'export {{ default }} from "{package.name}"', tools)
            said += (
                f"; {port['seconds'] / by_hand['seconds']:.1f} of the npm package's time and {ours / theirs:.1f} of its"
            )
            said += f" size ({ours:,} and {theirs:,} bytes)"
        print(said, flush=True)
    means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
    print(f"geometric mean: {means[0]:.2f} of CPython's time, {means[1]:.2f} of Pyodide's")


def tools(packages, cache):
    for package in packages:
        target, options = translated(package, cache, typescript=True)
        folder = Path.cwd().parent / "package"
        shutil.rmtree(folder, ignore_errors=True)
        subject = subject_of(Path(package.source), target, Path(package.tests))
        report = export(subject, options, folder, Control()).report
        found = {"tsc": type_errors(folder.parent / "ts"), **complaints(folder)}
        faults = "; ".join(f"{tool}: {text[:300]}" for tool, text in found.items() if text) or "all tools pass"
        print(f"{package.name}: {report.verdict}; {faults}; in Chromium {in_browser(folder)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=["speed", "tools"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "packages"))
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    listed = tomllib.loads(given.file.read_text()).items()
    every = [*(Package(name, each["version"], each["source"], each["tests"]) for name, each in listed), SQIDS]
    chosen = [each for each in every if each.name in (given.only or [each.name])]
    {"speed": speed, "tools": tools}[given.job](chosen, given.cache.absolute())
