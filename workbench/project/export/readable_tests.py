"""The Python's tests as JavaScript tests that a person can read and keep, where their values have literals."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from workbench.execution.recording import Call
from workbench.execution.runtimes import find_node
from workbench.execution.values import IDENTITY, Value, pairs
from workbench.execution.workspace import NODE_OVERHEAD_MB, Workspace
from workbench.pinpoint.comparison import Comparison
from workbench.project.export.exports import PortModule
from workbench.syntax.words import plain_name
from workbench.translate.compiler.printing import words
from workbench.translate.compiler.printing.literals import NoLiteralError, literal_of

MAX_STATEMENTS = 60  # Of one test. The replay has all of its calls.
MAX_CHARACTERS = 2000  # Of one statement.
_SPECIAL = {"__str__": "String({})", "__len__": "{}.length"}
_RENAMED = {"__contains__": "has", "__eq__": "equals", "__getitem__": "get", "__add__": "plus", "__sub__": "minus"}
_UNSPELLED = {
    "callbacks",
    "async",
    "stored",
    "internal",
    "via",
    "files",
    "environment",
    "argv",
    "input",
    "clock",
    "random",
}
_HEAD = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n'


@dataclass
class Test:
    file: str  # In the package.
    name: str
    statements: list[str] = field(default_factory=list)
    imports: set[tuple[str, str]] = field(default_factory=set)  # Each module's path and a name.


def _plain(value: Value) -> object:
    if not isinstance(value, list):
        return value
    if value[0] == "seq" and value[1] in ("list", "tuple"):
        return (list if value[1] == "list" else tuple)(map(_plain, value[2]))
    if value[:2] == ["map", "dict"] and all(isinstance(key, str) for key in value[2][::2]):
        return {key: _plain(item) for key, item in pairs(value)}
    raise NoLiteralError


class _Writer:
    def __init__(self, modules: Sequence[PortModule], *, is_exact: bool) -> None:
        self.is_exact = is_exact
        self.exports = {plain_name(name): (each.entry, name) for each in reversed(modules) for name in each.exported}
        self.words = {word for each in modules for word in re.findall(r"\w+", each.file.text)}
        self.objects: dict[int, str] = {}
        self.test = Test("", "")

    def value(self, value: Value) -> str:
        if isinstance(value, list) and value[0] == "obj" and value[2][:1] == [IDENTITY]:
            if value[2][1] not in self.objects:
                raise NoLiteralError
            return self.objects[value[2][1]]
        return literal_of(_plain(value), is_given=True)

    def spelled(self, name: str) -> str:
        return name if name in self.words else words.camel(name)

    def imported(self, name: str) -> str:
        found = self.exports.get(plain_name(name))
        if found is None or found[1] in ("assert", "data", "test", *words.RESERVED):
            raise NoLiteralError
        self.test.imports.add(found)
        return found[1]

    def expression(self, call: Call) -> str:
        if call["op"] not in ("call", "new", "get") or _UNSPELLED & call.keys():
            raise NoLiteralError
        op, name, on = call["op"], call["name"], call["on"]
        options = ", ".join(
            f"{self.spelled(key)}: {self.value(each)}" for key, each in call.get("keywords", {}).items()
        )
        given = ", ".join([*map(self.value, call["args"]), *([f"{{ {options} }}"] if options else [])])
        if op == "new":
            return f"new {self.imported(name)}({given})"
        if on[:2] == ["ref", "module"]:
            target = self.imported(name)
        else:
            owner = self.imported(on[2].rpartition(":")[2]) if on[:2] == ["ref", "class"] else self.value(on)
            if name in _SPECIAL:
                return _SPECIAL[name].format(owner)
            if name.startswith("_") and name not in _RENAMED and name != "__call__":
                raise NoLiteralError
            target = owner if name == "__call__" else f"{owner}.{_RENAMED.get(name) or self.spelled(name)}"
        return target if op == "get" else f"{target}({given})"

    def statement(self, call: Call, outcome: Value) -> str:
        text, parts = self.expression(call), dict(pairs(outcome))
        result = parts.get("result")
        if parts["raised"]:
            named = f", {{ name: {words.string(outcome[3]['type'])} }}" if self.is_exact else ""
            return f"assert.throws(() => {text}{named});"
        if isinstance(result, list) and result[0] == "obj" and result[2][:1] == [IDENTITY]:
            if result[2][1] in self.objects:
                return f"assert.equal({text}, {self.objects[result[2][1]]});"
            stem = words.camel(result[1][:1].lower() + result[1][1:]).strip("_")
            self.objects[result[2][1]] = name = f"{stem}{len(self.test.statements) + 1}"
            return f"const {name} = {text};"
        if result is None and call["op"] == "call" and call["on"][0] == "obj":
            return f"{text};"
        wanted = literal_of(_plain(result), is_given=False)
        is_scalar = isinstance(result, str | int)
        return f"assert.equal({text}, {wanted});" if is_scalar else f"assert.deepEqual(data({text}), {wanted});"

    def add(self, test: Test, calls: Sequence[tuple[Call, bytes]]) -> None:
        """As far as the first call that cannot be written."""
        self.test, self.objects = test, {}
        with suppress(NoLiteralError):
            for call, outcome in calls:
                statement = self.statement(call, json.loads(outcome))
                if len(test.statements) == MAX_STATEMENTS or len(statement) > MAX_CHARACTERS:
                    break
                test.statements.append(statement)
        while test.statements and not test.statements[-1].startswith("assert"):
            test.statements.pop()


def readable_tests(comparison: Comparison, modules: Sequence[PortModule]) -> list[Test]:
    """The cases of a parametrised test share one."""
    assert comparison.call_states
    recording, writer = comparison.recording, _Writer(modules, is_exact=comparison.exact)
    tests: dict[tuple[str, str], Test] = {}
    for title, group in groupby(enumerate(recording.calls), lambda each: str(each[1]["test"] or "")):
        path, _, name = title.partition("[")[0].partition("::")
        stem = re.sub(r"\W+", "_", posixpath.basename(path).removesuffix(".py")) if name else "calls"
        key = f"test/{stem if stem != 'recorded' else 'calls'}.test.mjs", name.replace("::", ".") or path or "calls"
        agreeing = [(call, recording.outcomes[at]) for at, call in group if at in comparison.call_states.passed]
        writer.add(tests.setdefault(key, Test(*key)), agreeing)
    return [each for each in tests.values() if each.statements]


def test_files(tests: Sequence[Test]) -> Iterator[tuple[str, str]]:
    for file in dict.fromkeys(each.file for each in tests):
        own = [each for each in tests if each.file == file]
        body = "".join(f"\ntest({words.string(each.name)}, () => {{\n{_block(each)}}});\n" for each in own)
        used = sorted(
            pair
            for pair in {pair for each in own for pair in each.imports}
            if re.search(rf"[ (]{re.escape(pair[1])}\b", body)
        )
        lines = [
            f"import {{ {', '.join(name for _, name in names)} }} from {words.string(f'../{path}')};\n"
            for path, names in groupby(used, lambda pair: pair[0])
        ]
        lines += ['import { data } from "../replay/data.mjs";\n'] if "(data(" in body else []
        yield file, _HEAD + "".join(lines) + body


def _block(test: Test) -> str:
    rows = []
    for at, statement in enumerate(test.statements):
        declared = re.match(r"const (\w+) = ", statement)
        is_unused = declared and not any(re.search(rf"\b{declared[1]}\b", each) for each in test.statements[at + 1 :])
        rows.append(f"  {statement.removeprefix(declared[0]) if declared and is_unused else statement}\n")
    return "".join(rows)


def passing(tests: Sequence[Test], files: Mapping[str, bytes], workspace: Workspace) -> list[Test]:
    """One may fail where the replay agrees: the port may take its arguments otherwise, or need what others set up."""
    if not tests:
        return []
    folder = workspace.new_stem().with_suffix(".package")
    for path, content in {**files, **{path: text.encode() for path, text in test_files(tests)}}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    node, kept = find_node(workspace.options.node), []
    flags = ["--permission", f"--allow-fs-read={folder}/*"] if workspace.options.sandbox else []
    for file in dict.fromkeys(each.file for each in tests):
        command = [node.path, "--no-warnings", *flags, "--test-reporter=tap", str(folder / file)]
        memory = workspace.options.memory_mb + NODE_OVERHEAD_MB
        run = workspace.start(command, workspace.new_stem(), workspace.node_environment, memory)
        run.child.wait_within(workspace.control, workspace.options.python_seconds)
        passed = set(map(int, re.findall(r"(?m)^ok (\d+) - ", run.child.log_tail(10**8))))
        kept += [each for at, each in enumerate((each for each in tests if each.file == file), 1) if at in passed]
    return kept
