"""Whether fresh mistakes in correct hand-style ports are found and repaired.

python tests/benchmarks/mistakes.py CASES.jsonl.gz [--seed 0] [--count 200] [--repair] [--misses FOLDER]

Each line of the file is a JSON object with `source`, `target`, `tests` and `kind`, made from TransMap's data. Those of
the kind `correct` are used. Each gets one mistake that its tests notice, and the kinds take turns.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from contextlib import chdir
from itertools import cycle
from pathlib import Path

from workbench import Options, RunOptions
from workbench.control import Control
from workbench.execution.subject import subject_of
from workbench.pinpoint.check import check_port
from workbench.repair.job import repair
from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import read_source
from workbench.syntax.javascript import parse_javascript

BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
OPERATORS = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "+=": "-=", "-=": "+=", "*=": "+=", "++": "--"}
CONDITIONS = {"&&": "||", "||": "&&", "===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">", ">": "<"}
TRAPS = [
    (r"Math\.(floor|trunc)\(", "("),
    (r"Math\.floor\(", "Math.round("),
    (r"\.sort\(\(\w+, \w+\) => \w+ - \w+\)", ".sort()"),
    (r"(?<=[\w\]] )of(?= )", "in"),
    (r"\.length\b", ".size"),
    (r"\.size\b", ".length"),
    (r"(\w+)\[\1\.length - 1\]", r"\1[-1]"),
    (r"\b(parseInt|parseFloat|Number)\((\w+(\[\w+\])*)\)", r"\2"),
    (r"\.fill\(0\)", ""),
    (r"\.push\(", ".concat("),
    (r"\.splice\(", ".slice("),
    (r"\.slice\(\)", ""),
    (r"\.(get|has)\((\w+)\)", r"[\2]"),
    (r"\bthis\.(?=\w+\b(?!\s*=[^=]))", ""),
    (r"\.shift\(\)", ".pop()"),
]
# A whole program's own checks, and what only feeds them, are the oracle.
CHECKS = re.compile(r"assert|test|Segment|console\.log", re.IGNORECASE)


def swapped(node, table):
    operator = node.child_by_field_name("operator")
    if operator and operator.type in table:
        yield operator.start_byte, operator.end_byte, table[operator.type]


def bounds(node):
    yield from swapped(node, BOUNDS)
    if node.type == "number" and text_of(node).isdigit():
        yield node.start_byte, node.end_byte, str(int(text_of(node)) + 1)
    if node.type == "binary_expression" and re.search(r" [-+] 1$", text_of(node)):
        yield node.start_byte, node.end_byte, text_of(node.child_by_field_name("left"))


def operators(node):
    yield from swapped(node, OPERATORS)


def conditions(node):
    yield from swapped(node, CONDITIONS)
    if node.type == "if_statement":
        condition = node.child_by_field_name("condition")
        yield condition.start_byte, condition.end_byte, f"(!{text_of(condition)})"


def dropped(node):
    is_step = node.type in ("expression_statement", "break_statement", "continue_statement")
    if is_step and node.parent.type == "statement_block" and node.start_point[0] == node.end_point[0]:
        yield node.start_byte, node.end_byte, ""


def bindings(node):
    if node.type == "identifier" and node.parent.type in ("binary_expression", "subscript_expression", "arguments"):
        around = node
        while around.parent and around.type not in ("function_declaration", "method_definition"):
            around = around.parent
        declared = (each for each in walk(around) if each.type == "identifier" and each.end_byte < node.start_byte)
        names = {text_of(each) for each in declared if each.parent.type in ("variable_declarator", "formal_parameters")}
        yield from ((node.start_byte, node.end_byte, name) for name in sorted(names - {text_of(node)}))


def traps(node):
    for pattern, replacement in TRAPS if node.type == "program" else ():
        for found in re.finditer(pattern.encode(), node.text):
            yield (
                node.start_byte + found.start(),
                node.start_byte + found.end(),
                found.expand(replacement.encode()).decode(),
            )


def is_in_a_check(root, offset):
    node = root.descendant_for_byte_range(offset, offset + 1)
    while node.parent and node.type not in ("function_declaration", "method_definition"):
        node = node.parent
    return node.parent is None or bool(CHECKS.search(text_of(node.child_by_field_name("name"))))


def mistaken(file, kind, chance, *, is_program):
    """The port with one mistake, and the lines that count as its place. A dropped line's are its neighbours."""
    root, data = parse_javascript(file), file.data
    edits = [edit for node in walk(root) for edit in kind(node)]
    for start, end, text in chance.sample(edits, len(edits)):
        line = data.count(b"\n", 0, start) + 1
        if is_program and (is_in_a_check(root, start) or CHECKS.search(file.lines[line - 1])):
            continue
        rows = (data[:start] + text.encode() + data[end:]).decode().split("\n")
        if rows[line - 1].strip():
            return "\n".join(rows), {line}
        del rows[line - 1]
        code = [number for number, row in enumerate(rows, 1) if re.match(r"\W*\w", row) and "//" not in row.strip()[:2]]
        return "\n".join(rows), {*[at for at in code if at < line][-1:], *[at for at in code if at >= line][:1]}
    return None


def trial(case, kind, chance, given):
    """The figures for one mistake, or None if the tests do not notice it."""
    source, target, tests = Path("source.py"), Path("target.js"), Path("calls.py") if case["tests"] else None
    source.write_text(case["source"])
    target.write_text(case["target"])
    Path("calls.py").write_text(case["tests"] or "")
    made = mistaken(read_source(target), kind, chance, is_program=not tests)
    if made is None:
        return None
    options = Options(
        RunOptions(compare_output=bool(tests)), explores=False
    )  # Many of the ports differ beyond their tests.
    target.write_text(made[0])
    began = time.monotonic()
    report = check_port(source, target, tests, options)
    if report.verdict != "differs":
        return None
    lines = report.findings[0].target_lines
    figures = {
        "first line": not made[1].isdisjoint(lines[:1]),
        "among the lines shown": not made[1].isdisjoint(lines),
        "lines shown": len(lines),
        "seconds": time.monotonic() - began,
    }
    if given.repair:
        done = repair(subject_of(source, target, tests), options, Control())
        figures["repaired"] = done.after.verdict == "same"
        figures["by exact translation"] = figures["repaired"] and bool(done.added)
    if not figures["first line"] or not figures.get("repaired", True):
        print(
            f"{case['id']}: {kind.__name__} at {sorted(made[1])}, shown {lines}; {report.findings[0].message}", end=""
        )
        print("" if figures.get("repaired", True) else "; not repaired", flush=True)
        if given.misses:
            Path("correct.js").write_text(case["target"])
            shutil.copytree(
                ".", given.misses / f"{Path(case['id']).name}-{kind.__name__}-{min(made[1])}", dirs_exist_ok=True
            )
    return figures


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--repair", action="store_true")
    parser.add_argument("--misses", type=lambda name: Path(name).absolute())
    given = parser.parse_args()
    with gzip.open(given.file) as file:
        cases = [case for case in map(json.loads, file) if case["kind"] == "correct"]
    chance, results, missed = random.Random(given.seed), [], Counter()
    for kind in cycle([bounds, operators, conditions, dropped, bindings, traps]):
        if len(results) == given.count:
            break
        figures = None
        while figures is None:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                figures = trial(chance.choice(cases), kind, chance, given)
        results.append(figures)
        missed[kind.__name__] += not figures["first line"]
    means = (f"{name} {statistics.fmean(each[name] for each in results):.3f}" for name in results[0])
    print(f"{len(results)} mistakes: {'; '.join(means)}. Missed: {dict(missed)}")


if __name__ == "__main__":
    main()
