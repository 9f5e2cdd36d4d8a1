"""The state of each module and function: the latest run's, as far as it still holds."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

from workbench.project.history.database import Database
from workbench.project.history.memory import fingerprint
from workbench.project.history.revisions import hash_file
from workbench.project.layout import Layout
from workbench.project.settings.project_file import FILE_NAME
from workbench.project.status.functions import MODULE, FunctionState, State, listed_scopes
from workbench.project.status.machine import machine_change
from workbench.syntax.program import is_javascript_module, python_program
from workbench.syntax.words import plain_name

STATES: tuple[State, ...] = get_args(State)  # The gravest first.
_UNCHECKED = "not checked yet"


@dataclass(frozen=True)
class Status:
    modules: Mapping[str, list[FunctionState]]
    run: int | None  # The latest.
    # What stands against the project as a whole, which no one function shows.
    objection: tuple[State, str] | None

    @cached_property
    def counts(self) -> dict[State, int]:
        found = Counter(function.state for functions in self.modules.values() for function in functions)
        return {state: found[state] for state in STATES}

    @property
    def has_compared(self) -> bool:
        return bool(self.counts["same"] or self.counts["accepted"])

    def passes(self, *, strict: bool) -> bool:
        return not self.objection and self.has_compared and not any(map(self.counts.get, failing_states(strict)))


def failing_states(strict: bool) -> tuple[State, ...]:
    passing_states = ("same",) if strict else ("same", "accepted", "never-exercised")
    return tuple(state for state in STATES if state not in passing_states)


def gravest(functions: Collection[FunctionState]) -> State:
    return min((function.state for function in functions), key=STATES.index)


def decisive_settings(layout: Layout) -> dict[str, Any]:
    """The settings that a verdict depends on."""
    settings, run = layout.settings, layout.settings.options.run
    return {
        "sources": list(settings.sources),
        "target": settings.target,
        "tests": list(settings.tests),
        "python": run.python and (layout.name(run.python) if layout.root in run.python.parents else str(run.python)),
        "accepted": list(settings.options.accepted),
        "acceptances": hash_file(str(layout.acceptance_file)) if settings.options.accepted else None,
        "compare_output": run.compare_output,
        "tolerance": [run.relative_tolerance, run.absolute_tolerance],
        "limits": [run.call_seconds, run.memory_mb],
        "pairs": dict(run.names),
        "manifest": [run.manifest.to_json(), run.manifest.adapter and hash_file(str(run.manifest.adapter))],
        "strict": run.manifest.strict,
    }


def read_status(database: Database, layout: Layout) -> Status:
    # One statement, so that another process's run cannot come between the run and its functions.
    rows = database.rows(
        "SELECT * FROM (SELECT id, verdict, inputs FROM runs ORDER BY id DESC LIMIT 1) "
        "LEFT JOIN functions ORDER BY functions.rowid"
    )
    stored: dict[str, list[FunctionState]] = {}
    for row in (row for row in rows if row["module"]):
        function = FunctionState(row["module"], row["line"], row["name"], row["state"], row["detail"])
        stored.setdefault(row["module"], []).append(function)
    changes = _Changes(layout, database.json(rows[0]["inputs"]) if rows else None)
    modules = {name: changes.apply(name, stored.get(name, [])) for name in layout.sources}
    modules = {name: functions for name, functions in modules.items() if functions}
    objection: tuple[State, str] | None = None
    if changes.any:
        objection = "stale", changes.any
    elif rows[0]["verdict"] != "same":
        objection = (
            "unknown" if rows[0]["verdict"] == "unknown" else "differs",
            f"the last check says {rows[0]['verdict']}",
        )
    return Status(modules, rows[0]["id"] if rows else None, objection)


class _Changes:
    """What changed since the latest run, and which modules that bears on."""

    def __init__(self, layout: Layout, inputs: Mapping[str, Any] | None) -> None:
        self.layout, self.checked = layout, bool(inputs and inputs["files"])
        was = inputs["files"] if inputs else {}
        now = {
            **{name: fingerprint(layout, name) for name in was if name not in layout.hashes},
            **layout.port_data,
            **layout.hashes,
        }
        self.files = sorted(name for name in now if now[name] != was.get(name) and name != FILE_NAME)
        self.deleted = {os.path.splitext(name)[0] for name in filter(is_javascript_module, self.files) if not now[name]}
        code = {*layout.sources, *layout.ports}
        changes = {name: f"{name} {'changed' if now[name] else 'was deleted'}" for name in self.files}
        self.general = next((change for name, change in changes.items() if name not in code), None)
        if inputs is None:
            self.general = _UNCHECKED
        elif not self.checked:
            self.general = "the last check could not be made"
        elif inputs["settings"] != decisive_settings(layout):
            self.general = "the last check had other settings"
        elif not self.general:
            self.general = machine_change(layout, inputs.get("machine", {}), inputs.get("outside", {}))
        self.any = self.general or next(iter(changes.values()), None)

    @cached_property
    def words(self) -> dict[str, set[str]]:
        names = (*self.layout.sources, *self.layout.ports)
        texts = {
            name: (self.layout.root / name).read_bytes().decode(errors="replace")
            for name in names
            if name in self.layout.hashes
        }
        return {
            name: set(map(plain_name, re.findall(r"\w+", re.sub(r"(?<=[a-z])-(?=[a-z]+[-./'\"])", "", text))))
            for name, text in texts.items()
        }

    @cached_property
    def affected(self) -> dict[str, str]:
        """For each file, a changed file that it may depend on: one whose name it mentions, however indirectly."""
        reached = {name: name for name in self.files}
        pending = list(reached)
        for name in pending:
            stem, suffix = os.path.splitext(os.path.basename(name))
            mentions = {plain_name(stem.replace("-", ""))}
            if stem in ("__init__", "index"):
                mentions.add(plain_name(os.path.basename(os.path.dirname(self.layout.root / name))))
            for other, words in self.words.items():
                runs_first = stem == "__init__" and other.startswith(os.path.dirname(name))
                if (
                    other not in reached
                    and other.endswith(".py") == (suffix == ".py")
                    and (runs_first or mentions & words)
                ):
                    reached[other] = reached[name]
                    pending.append(other)
        return reached

    @cached_property
    def ported(self) -> dict[str, list[str]]:
        """The port's files by the words in them."""
        files: dict[str, list[str]] = {}
        for name in self.layout.ports:
            for word in self.words.get(name, ()):
                files.setdefault(word, []).append(name)
        return files

    def apply(self, module: str, stored: list[FunctionState]) -> list[FunctionState]:
        if not self.any:
            return stored
        if module in self.files:
            source = python_program(self.layout.path(module), self.layout.read([module], "."))
            if source.unparsed:
                return [FunctionState(module, 0, MODULE, "unknown", "it does not parse")]
            before = {function.name: function.state for function in stored}
            stored = [
                FunctionState(module, line, name, before.get(name, "not-translated"))
                for _, line, name in listed_scopes(source)
            ]
        return [self.current(function) for function in stored]

    def current(self, function: FunctionState) -> FunctionState:
        own, names = self.layout.port_name(function.module), self.layout.settings.options.run.names
        parts = (
            [] if function.name == MODULE else [part for part in function.name.split(".") if not part.startswith("__")]
        )
        mentioning = [set(self.ported.get(plain_name(names.get(part, part)), ())) for part in parts]
        ports = set.intersection(*mentioning) if mentioning else {own} & self.layout.hashes.keys()
        cause = self.affected.get(function.module)
        if function.state == "not-translated":
            if not ports or not (cause or self.general or ports & self.affected.keys()):
                return replace(function, detail=None)
        elif not ports and os.path.splitext(own)[0] in self.deleted:
            return replace(function, state="not-translated", detail=None)
        elif not ports:  # Inlined or renamed, so any of the port's files may hold it.
            ports = set(self.layout.ports)
        cause = cause or next((self.affected[name] for name in sorted({own, *ports}) if name in self.affected), None)
        if not cause and not self.general:
            return function
        return replace(function, state="stale", detail=self.general or f"{cause} changed")
