"""CPython's own tests of the language and the built-in types, translated. It needs an interpreter with `Lib/test`.

python tests/benchmarks/cpython.py [--verbose] [--keep FOLDER] [NAME...]

cpython_harness.py stands in for `unittest` and `test.support`. The methods that count are those that pass in CPython
with it. One is `untranslated` if the port throws its error for Python that has no rule, such as `eval` or `gc`.
"""

import argparse
import ast
import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

from workbench.execution.runtimes import find_node
from workbench.syntax.files import read_source
from workbench.translate.compiler.port import translate_modules

HERE = Path(__file__).parent
LIBRARY = Path(sysconfig.get_path("stdlib")) / "test"
HARNESS = "cpython_harness"
SHARED = ("list_tests", "mapping_tests", "seq_tests", "string_tests")
NAMES = """
    augassign binop bool builtin bytes class compare complex contains decorators descr dict dictcomps dictviews enumerate
    exception_variations float format generators hash index int isinstance iter keywordonlyarg list long
    named_expressions patma positional_only_arg pow property raise range richcmp scope set slice sort subclassinit super
    tuple unary unicode with yield_from
"""
HARMLESS_DECORATORS = ("requires_IEEE_754", "have_getformat", "requires_getformat", "staticmethod", "classmethod")

LIST_CASES = """
import importlib, json, sys, cpython_harness as harness
module, passed = importlib.import_module(sys.argv[1]), []
for name, cls in list(vars(module).items()):
    if isinstance(cls, type) and issubclass(cls, harness.TestCase) and cls.__module__ == module.__name__:
        for method in (each for each in dir(cls) if each.startswith("test") and callable(getattr(cls, each))):
            try:
                harness.run(cls, method)
                passed.append([name, method])
            except BaseException:
                pass
json.dump(passed, open(sys.argv[2], "w"))
"""


class Adapter(ast.NodeTransformer):
    """Points imports at the harness, and drops the tests that CPython marks as special, such as `cpython_only`."""

    def __init__(self):
        tree = ast.parse((HERE / f"{HARNESS}.py").read_text())
        self.offered = {getattr(node, "id", None) or getattr(node, "name", None) for node in ast.walk(tree)}
        self.shared = set()

    def imported(self, name, alias):
        self.shared.update({name} & set(SHARED))
        return ast.Import([ast.alias(name if name in SHARED else HARNESS, alias)])

    def visit_Import(self, node):
        made = []
        for each in node.names:
            top, _, rest = each.name.partition(".")
            if top not in ("test", "unittest"):
                made.append(ast.Import([each]))
            else:
                made.append(self.imported(rest, each.asname or rest or top))
        return made

    def visit_ImportFrom(self, node):
        if node.module == "test":
            return [self.imported(each.name, each.asname or each.name) for each in node.names]
        if not node.module.startswith(("test.", "unittest")):
            return node
        names = [each for each in node.names if each.name in self.offered]
        return ast.ImportFrom(HARNESS, names, 0) if names else ast.Pass()

    def visit_Attribute(self, node):
        is_qualified = (
            isinstance(node.value, ast.Name) and node.value.id == "test" and node.attr in ("support", *SHARED)
        )
        return ast.Name(node.attr, node.ctx) if is_qualified else self.generic_visit(node)

    def visit_FunctionDef(self, node):
        written = [ast.unparse(each) for each in node.decorator_list]
        is_test = node.name.startswith("test") or node.name.endswith(("Test", "Tests", "TestCase"))
        if is_test and all(each.endswith(HARMLESS_DECORATORS) for each in written):
            node.decorator_list = []
        elif is_test or any(each.startswith(("support.", "unittest.", "cpython_only")) for each in written):
            return ast.Pass()
        return self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef

    def visit_Assign(self, node):
        return ast.Pass() if ast.unparse(node.value).startswith("unittest.skip") else self.generic_visit(node)

    def visit_If(self, node):
        return ast.Pass() if "__main__" in ast.unparse(node.test) else self.generic_visit(node)


def write_adapted(module, folder):
    adapter = Adapter()
    tree = adapter.visit(ast.parse((LIBRARY / f"{module}.py").read_bytes()))
    (folder / f"{module}.py").write_text(ast.unparse(tree), encoding="utf-8")
    for shared in adapter.shared:
        write_adapted(shared, folder)


def prepared(module, folder):
    """The cases that pass in CPython. The module gains a function that runs one of them."""
    shutil.copy(HERE / f"{HARNESS}.py", folder)
    write_adapted(module, folder)
    command = [sys.executable, "-B", "-W", "ignore", "-c", LIST_CASES, module, "cases.json"]
    subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    cases = json.loads((folder / "cases.json").read_text())
    listed = "".join(f"        lambda: ({cls}, {method!r}),\n" for cls, method in cases)
    with (folder / f"{module}.py").open("a", encoding="utf-8") as file:
        file.write(f"\n\nimport {HARNESS}\n\ndef run_case(number):\n    cases = [\n{listed}    ]\n")
        file.write(f"    {HARNESS}.run(*cases[number]())\n")
    return cases


def translate(folder):
    targets = {read_source(path): path.with_suffix(".mjs") for path in sorted(folder.glob("*.py"))}
    ports = translate_modules(targets, folder / "py-helpers.mjs")
    (folder / "py-helpers.mjs").write_text(ports.helper_text, encoding="utf-8")
    for port in (*ports.modules, *ports.dependencies):
        port.target.parent.mkdir(exist_ok=True)
        port.target.write_text(port.text, encoding="utf-8")


def outcomes_of(port, count):
    """Node starts again after a case that has ended it."""
    outcomes = []
    while len(outcomes) < count:
        driver = [HERE / "cpython_driver.mjs", port, str(len(outcomes)), str(count)]
        command = [find_node(None).path, "--max-old-space-size=1000", *driver]
        done = subprocess.run(command, cwd=port.parent, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        lines = done.stdout.split("\n")
        outcomes += [json.loads(line[1:]) for line in lines if line.startswith('@["')]
        if "@loaded" not in lines:
            return [["failed", f"the port does not load: {done.stderr[:1500]}"]] * count
        if len(outcomes) < count:
            outcomes.append(["failed", "Node ended"])
    return outcomes


def measure(name, folder, is_verbose):
    module = f"test_{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    cases = prepared(module, folder)
    translate(folder)
    outcomes = outcomes_of(folder / f"{module}.mjs", len(cases))
    counts = Counter(outcome for outcome, _ in outcomes)
    print(f"{module}: {summary(counts)}", flush=True)
    reasons = {(*outcome,): ".".join(case) for case, outcome in zip(cases, outcomes, strict=True)}
    for (outcome, reason), case in reasons.items():
        if is_verbose and outcome != "passed":
            print(f"    {outcome} {case}: {ascii(reason)[1:-1]}", flush=True)
    return counts


def summary(counts):
    share = counts["passed"] / max(counts.total(), 1)
    return (
        f"{counts['passed']:,} of {counts.total():,} pass, {share:.1%}; "
        f"{counts['untranslated']} untranslated, {counts['failed']} fail"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=NAMES.split())
    parser.add_argument("--verbose", action="store_true", help="say why each method does not pass")
    parser.add_argument("--keep", type=Path, help="leave the ports in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = (options.keep or Path(temporary)).resolve()
        counts = [measure(name, root / f"test_{name}", options.verbose) for name in options.names]
    print(f"all: {summary(sum(counts, Counter()))}")


if __name__ == "__main__":
    main()
