"""Whether a port of changed Python can pass for the original. Fetches the packages with pip.

python tests/benchmarks/mutants.py [--killed 64] [--seed 0] [--cache FOLDER] [--only NAME...]

Each mutant has one change that the package's own suite notices in Python. It is translated, and that port is checked
against the original Python. The verdict must never be `same`.
"""

import argparse
import ast
import os
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from packages import PACKAGES

from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.execution.subject import subject_of
from workbench.pinpoint.check import check
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.findings.grouping import Group
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding
from workbench.translate.by_rules import Choices, by_rules, task_for
from workbench.translate.recorded import record_tests

SUITE_SECONDS = 10
SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.FloorDiv, ast.FloorDiv: ast.Div,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip


def changes(node):
    """Each is a node of the tree and the text to put in its place."""
    copy = lambda **fields: ast.unparse(type(node)(**{**dict(ast.iter_fields(node)), **fields}))  # noqa: E731
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in SWAPS:
            yield node, f"({copy(op=SWAPS[type(op)]())})"
        case ast.Compare(ops=[op]) if type(op) in SWAPS:
            yield node, f"({copy(ops=[SWAPS[type(op)]()])})"
        case ast.Constant(value=bool(value)):
            yield node, repr(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield node, repr(value + 1)
        case ast.Constant(value=str(value)) if len(value) < 60:
            yield node, repr(value + "x")
        case ast.If(test=test) | ast.IfExp(test=test):
            yield test, f"(not ({ast.unparse(test)}))"
        case ast.Return(value=ast.expr() as value):
            yield value, "None"
        case ast.Raise(exc=ast.Call(func=func, args=args)):
            yield func, "RuntimeError"
            yield from ((message, "'changed'") for message in args[:1])
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield node, "pass"
        case ast.ClassDef(bases=[base]):
            yield base, "Exception" if ast.unparse(base).endswith("Error") else "object"
        case ast.Tuple(ctx=ast.Load()):
            yield node, f"list({ast.unparse(node)})"


def mutants(files, chance):
    found = [(file, *change) for file in files for node in ast.walk(ast.parse(file.text)) for change in changes(node)]
    chance.shuffle(found)
    for file, node, new in found:
        lines = file.text.encode().splitlines(keepends=True)
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        yield (
            file.path,
            before + new.encode() + after,
            f"{file.path.name}:{node.lineno} {ast.unparse(node)[:50]!r} -> {new[:50]!r}",
        )


def fails(package, root, python):
    environment = {**os.environ, "PYTHONPATH": str((root / package.source).parent), "PYTHONDONTWRITEBYTECODE": "1"}
    words = [python, "-m", "pytest", "-xq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", package.tests]
    try:
        return (
            subprocess.run(words, cwd=root, env=environment, capture_output=True, timeout=SUITE_SECONDS).returncode == 1
        )
    except subprocess.TimeoutExpired:
        return True


def verdict(package, root, changed, recorded, options):
    source, js = changed / package.source, changed / "js"
    target = js / "port.mjs" if source.is_file() else js
    shutil.rmtree(js, ignore_errors=True)
    port = by_rules(task_for(source, target, changed / package.tests), recorded, options.run, Choices(), Control())
    for path, data in ({path: text.encode() for path, text in port.texts.items()} | port.data).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return check(subject_of(root / package.source, target, root / package.tests), options, Control(), recorded)[
        0
    ].verdict


def measure(package, given):
    root, python = package.prepare(given.cache)
    os.chdir(root)
    options, counts = Options(RunOptions(python=python, call_seconds=1)), Counter()
    with tempfile.TemporaryDirectory() as folder:
        changed = Path(shutil.copytree(root, Path(folder, "package"), ignore=shutil.ignore_patterns("__pycache__")))
        subject = task_for(
            root / package.source,
            Path(folder, "port.mjs" if package.source.endswith(".py") else "js"),
            root / package.tests,
        ).subject
        recorded = record_tests(subject, options.run, Control())
        assert not fails(package, changed, python) and verdict(package, root, changed, recorded, options) == "same"
        for path, text, description in mutants(subject.source, random.Random(f"{given.seed} {package.name}")):
            if counts.total() == given.killed:
                break
            copy = changed / path.relative_to(root)
            copy.write_bytes(text)
            if fails(package, changed, python):
                counts[found := verdict(package, root, changed, recorded, options)] += 1
                if found != "differs":
                    print(f"    {found}: {description}", flush=True)
            shutil.copy(path, copy)
    print(f"{package.name}: {dict(counts)}", flush=True)
    return counts


def without_locating(self, tally, replay, repeat):
    """Where a finding points has no bearing on the verdict, and takes most of the time."""
    unplaced = Finding("value", "not located", "", (), "", ())
    return [Group(unplaced, failure, None, [index]) for index, failure in tally.failures.items()][:1], ()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--killed", type=int, default=64, help="mutants for each package")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "packages"))
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    Comparison.find = without_locating
    total = sum(
        (measure(package, given) for package in PACKAGES if package.name in (given.only or [package.name])), Counter()
    )
    print(f"mutants: {total['same']} of {total.total()} are `same`; {dict(total)}")
