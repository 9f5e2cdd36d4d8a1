"""Compares the members and keywords of the built-in types and the libraries with the interpreter's own.

What a port lacks must throw the error that no `except` catches, and be listed in `unsupported/VERSION.txt`, so that a
new release of Python fails these tests until its additions are implemented or listed.
WORKBENCH_TEST_UPDATE=1 rewrites the lists.
"""

import json
import os
from pathlib import Path

import pytest
from helpers import code
from translate.differential import capture_lines, run_port, write_port

from workbench.execution.runtimes import find_node
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.loading.modules import Missing
from workbench.translate.compiler.loading.program import LoadedProgram, is_standard_module

PROBE = Path(__file__).with_name("probe_interface.mjs")


def list_reimplemented_modules(interpreter):
    rules = library_rules().items()
    names = (name for name, rule in rules if (rule.javascript or rule.python) and "._" not in f".{name}")
    return sorted(name for name in names if is_standard_module(name) and interpreter.members_of(name))


def list_public_members(interpreter, module):
    script = "import importlib, sys; m = importlib.import_module(sys.argv[1]); print(*getattr(m, '__all__', dir(m)))"
    names = capture_lines(interpreter.python, "-I", "-c", script, module)[0].split()
    return sorted(name for name in names if not name.startswith("_"))


def test_members_and_keywords_are_implemented_or_listed(tmp_path, python):
    interpreter = Interpreter(python)
    program = LoadedProgram({}, tmp_path / "unused.mjs", interpreter, {})
    modules = list_reimplemented_modules(interpreter)
    interface = interpreter.describe_interface(modules)
    lines, callables = [], {}
    for module in modules:
        namespace = program.namespace(module)
        members = {name: program.member(namespace, name) for name in list_public_members(interpreter, module)}
        if missing := [name for name, member in members.items() if member is None or isinstance(member, Missing)]:
            lines.append(f"{module}: {' '.join(missing)}")
        for name in members.keys() & interface.keywords[module].keys() - {*missing}:
            # What is translated from the interpreter's own source has its members by construction.
            if getattr(getattr(members[name], "module", None), "kind", None) != "standard":
                keywords = interface.keywords[module].items()
                callables[f"{module}.{name}"] = {
                    "attributes": interface.classes.get(f"{module}.{name}", []),
                    "keywords": {key.partition(".")[2]: names for key, names in keywords if key.split(".")[0] == name},
                }
    source = tmp_path / "program.py"
    entries = "".join(f"    {name!r}: lambda: {name},\n" for name in sorted(callables))
    imports = "".join(f"import {module}\n" for module in modules)
    source.write_text(f"{imports}MEMBERS = {{\n{entries}}}\ndef get(owner, name):\n    return getattr(owner, name)\n")
    write_port(source, tmp_path, python)
    (tmp_path / "callables.json").write_text(json.dumps(callables))
    report = json.loads(capture_lines(find_node(None).path, PROBE, tmp_path)[0])

    assert report["silent"] == []
    actual = sorted(lines + report["unsupported"])
    expected_path = Path(__file__).with_name("unsupported") / "{}.{}.txt".format(*interpreter.version)
    if os.environ.get("WORKBENCH_TEST_UPDATE"):
        expected_path.write_text("".join(f"{line}\n" for line in actual))
    assert actual == expected_path.read_text().splitlines()


@pytest.mark.parametrize(
    ("statement", "description"),
    [
        ("(1).__sizeof__()", "__sizeof__"),
        ("getattr(count(), 'gi_' + 'frame', None)", "builtins.generator.gi_frame"),
        ("hasattr(count(), 'gi_code')", "builtins.generator.gi_code"),
        ("os.fork()", "os.fork"),
        ("isinstance(1, getattr(subprocess, 'Po' + 'pen'))", "subprocess.Popen"),
        ("getattr(os, 'fork', print)()", "os.fork"),
        ("from os import forkpty; forkpty()", "os.forkpty"),
        ("subprocess.run(['true'], pass_fds=())", "pass_fds"),
    ],
)
def test_no_fallback_runs_for_what_a_port_lacks(tmp_path, python, statement, description):
    source = tmp_path / "program.py"
    program = f"""
        import os, subprocess
        def count():
            yield 1
        def run():
            try:
                {statement}
            except Exception:
                print("fallback")
        if __name__ == "__main__":
            run()
    """
    source.write_text(code(program))
    with pytest.raises(AssertionError, match=f"This was not translated, for lack of a rule: .*{description}"):
        run_port(write_port(source, tmp_path, python))
