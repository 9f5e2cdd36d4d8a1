"""Replaying recorded calls on the port, in Node, whatever the port does to the process."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from workbench.errors import InputError, SetupError
from workbench.execution.insertions import javascript_text
from workbench.execution.manifest import Manifest
from workbench.execution.plain_objects import handles_as_objects
from workbench.execution.python_names import describe_python_names
from workbench.execution.recording import Recording, callee, error_text
from workbench.execution.symbolic_links import SCRATCH_PLACEHOLDER, list_link_targets
from workbench.execution.usage import Usage, usage_of
from workbench.execution.values import encode
from workbench.execution.workspace import Run, Workspace
from workbench.mapping.source_map import SourceMap
from workbench.syntax.entries import find_entry
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.resolution import Resolver
from workbench.syntax.typescript import is_typescript
from workbench.syntax.words import plain_name

# The port may be this many times slower than the Python before a call counts as endless.
SLOWDOWN = 20
EXACT_SLOWDOWN = 60  # For one that goes through a run time to keep Python's meaning.
# Node's start and the port's loading.
START_SECONDS = 3.0
# Each call that hangs or kills Node costs a new start. Past this many, the calls that remain are not run.
MAX_RESTARTS = 8
MIN_AGREEING_PER_HANG = 10  # With fewer calls that agree, a function is not called again after a hang.
LOADING = -1
MAX_READ_FILES = 2000
_REMARKS = ("reordered", "replaced", "supplied", "conventions", "printed", "printers")

_IMPORTS = re.compile(r"""^\s*(import\s*[\w{*"']|export\s+[\w{*]|export[{*])|\bimport\.meta\b""", re.MULTILINE)
_EXPORTS = re.compile(
    r"(^|[;}])\s*export(\s+[\w{*]|[{*])|\bmodule\.exports?\b|(^|[^\w.])exports\.[\w$]+\s*=", re.MULTILINE
)
_COMMONJS = re.compile(r"\b(require\s*[(.]|module\.exports?\b|exports\.[\w$]+\s*=|__dirname\b|__filename\b)")
_REPORTS = re.compile(r"\b(warnings|logging|traceback|unittest)\b")
_RELATIVE_PATH = re.compile(r"(?!.*\.\.)[\w.][\w./-]{0,200}")
_COMMENTS = re.compile(r"^\s*//.*|^\s*/\*[\s\S]*?\*/", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Replay:
    outcomes: Sequence[bytes]  # One to a call; `null` for those that were not run.
    load_failure: Mapping[str, Any] | None = None
    fatal: frozenset[int] = frozenset()  # Calls that hung or ended the process.
    not_run: frozenset[int] = frozenset()
    reordered: Sequence[int] = ()  # Calls that return a dict's keys in another order.
    replaced: Sequence[str] = ()  # Built-ins that the port replaced, and the replay needs.
    # The first access that the sandbox denied to each call, even if the port caught the error.
    denied: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    supplied: Sequence[int] = ()  # Calls that ran none of the port's code, such as making a value of an interface.
    conventions: Mapping[str, str] = field(default_factory=dict)  # The port's shape where it is not Python's, by name.
    printed: str | None = None  # While it loaded.
    printers: Sequence[tuple[int, Sequence[int] | None]] = ()  # Where each write to that ends, and its file and line.
    late_load_error: Mapping[str, Any] | None = None  # From work that began while it loaded.


@dataclass(frozen=True, eq=False)
class Replayer:
    """The port, and what Node must know to run one recording on it."""

    workspace: Workspace
    recording: Recording
    source_map: SourceMap
    main: int | None = None
    inferred: Manifest = field(default_factory=Manifest)
    omitted: frozenset[int] = frozenset()  # Calls that no run makes.
    hurry: float | None = None  # Seconds for a call, in place of the options'.

    @cached_property
    def manifest(self) -> Manifest:
        return (self.workspace.emitted_manifest or Manifest()) | self.inferred | self.workspace.options.manifest

    @property
    def is_strict(self) -> bool:
        return self.manifest.strict or self.workspace.has_object_model

    @cached_property
    def _adapter(self) -> str | None:
        return read_source(self.manifest.adapter).absolute if self.manifest.adapter else None

    @cached_property
    def slowdown(self) -> int:
        return SLOWDOWN if self.workspace.exact_helpers is None else EXACT_SLOWDOWN

    def patience(self, index: int) -> float:
        calls = self.recording.calls
        seconds = calls[index].get("seconds", 0) if 0 <= index < len(calls) else START_SECONDS / SLOWDOWN
        return float((self.hurry or self.workspace.options.call_seconds) + self.slowdown * seconds)

    def describe(self, file: SourceFile, text: str) -> dict[str, Any]:
        kind, has_exports = module_kind(file, is_program=self.main is not None), bool(_EXPORTS.search(_code(file)))
        for name in _usage(self.recording).patched:
            text = _assignable(text, name.partition(":")[2])
        kind = "module" if kind == "script" else kind
        strict = self.main is None and not has_exports
        text = self.workspace.redirected(text)
        return {"path": file.absolute, "text": text, "kind": kind, "strict": strict, "hasExports": has_exports}

    def start(self, *, texts: Sequence[str] = (), leave: Collection[int] = (), **extra: Any) -> Run:
        return self.workspace.start_node({**self.job(texts, leave), **extra})

    def job(self, texts: Sequence[str] = (), leave: Collection[int] = ()) -> dict[str, Any]:
        files, pairs = self.workspace.target, self.source_map
        homes = {
            pairs.source.scopes[left].file: pairs.target.scopes[right].file
            for left, right in sorted(pairs.scopes.items(), reverse=True)
        }
        loaded = set(self.recording.modules.values())
        imports = {
            pairs.target.scopes[right].file
            for left, right in pairs.scopes.items()
            if pairs.source.scopes[left].file in loaded
        }
        entry = find_entry(self.workspace.subject.target_root, {file.absolute for file in files})
        entries = [index for index, file in enumerate(files) if file.absolute == entry]
        return {
            "files": [self.describe(*each) for each in zip(files, texts or map(javascript_text, files), strict=True)],
            **self._describe_imports(),
            "main": self.main,
            "entry": next(iter(entries), None),
            "imports": [*entries, *sorted(imports - {*entries})] or list(range(len(files))),
            "homes": {name: homes.get(number) for name, number in self.recording.modules.items()},
            "names": {
                old.rpartition(".")[2]: new.rpartition(".")[2] for old, new in self.workspace.options.names.items()
            },
            "calls": str(self.recording.file),
            **self.manifest.to_json(),
            "adapter": self._adapter,
            "pythonNames": _describe_python_names(pairs, self.recording),
            "output": self.workspace.options.compare_output,
            "reports": any(_REPORTS.search(file.text) for file in self.workspace.source),
            "programOutcome": self.recording.outcomes[0].decode() if self.recording.is_program else None,
            "tolerance": self.workspace.options.tolerance,
            "exhaustedIterators": _list_exhausted_iterators(self.recording),
            "isStrict": self.is_strict,
            "hasExactTypes": self.manifest.exact_types,
            "hasBareFloats": any(is_typescript(file.path) for file in files),
            "defaults": self.manifest.defaults.to_json(),
            "leave": sorted({*leave, *self.omitted}),
            "uncounted": [],
            "patience": {},
            "statements": 0,
            "helpers": str(helpers) if (helpers := self.workspace.exact_helpers) else None,
            "objectModel": self._describe_object_model(),
            "reads": [*self._reads, *filter(None, [self._adapter])],
            "umask": self.recording.remarks.get("umask", 0o022),
            "folders": self._folders,
            "linkTargets": list_link_targets(self.recording.calls) if self.workspace.options.sandbox else [],
        }

    def _describe_imports(self) -> dict[str, Any]:
        """`resolutions` has the file for each import, and `support` the imported TypeScript outside TARGET."""
        files = {file.absolute: file for file in self.workspace.target}
        resolver, pending = Resolver(set(files)), list(files.values())
        resolutions, support = dict[str, dict[str, str]](), dict[str, str]()
        for file in pending:
            resolutions[file.absolute] = resolver.resolve_imports(file.absolute, javascript_text(file))
            for path in resolutions[file.absolute].values():
                if path not in files and is_typescript(Path(path)):
                    pending.append(files.setdefault(path, read_source(Path(path))))
                    support[path] = javascript_text(files[path])
        return {"resolutions": resolutions, "support": support}

    @cached_property
    def _reads(self) -> list[str]:
        """The files that SOURCE opened, or that it may have given to a function such as `open` that it was handed."""
        calls = self.recording.calls
        paths = {path for call in calls for path in call.get("reads", ())}
        if any(name.startswith(("builtins:open", "os.path:")) for name in _usage(self.recording).library_names):
            here = self.workspace.subject.project or Path.cwd()
            texts = (item for call in calls for item in call.get("args", ()) if isinstance(item, str))
            paths.update(os.path.normpath(here / text) for text in texts if _RELATIVE_PATH.fullmatch(text))
        return sorted(path for path in paths if not re.search("[*,]", path))[:MAX_READ_FILES]

    @cached_property
    def _folders(self) -> list[str]:
        """Those that SOURCE asked about, and those on the way to its files."""
        places = {str(place) for path in map(Path, self._reads) for place in (path, *path.parents)}
        if SCRATCH_PLACEHOLDER.encode() in self.recording.text:  # `realpath` visits each ancestor of a temporary file.
            places.update(map(str, (self.workspace.folder, *self.workspace.folder.parents)))
        return sorted(place for place in places if os.path.isdir(place) and not os.path.islink(place))

    def _describe_object_model(self) -> dict[str, Any] | None:
        if not self.workspace.has_object_model or self.recording.is_program:
            return None
        libraries = sorted({name.partition(":")[0] for name in _usage(self.recording).library_names})
        hashes, objects = self.recording.remarks.get("hashes"), handles_as_objects(self.recording)
        return {"libraries": libraries, "hashes": hashes, "objects": objects}

    def wait(self, run: Run, slack: float = 1) -> tuple[int | None, int]:
        """Returns the exit status, None after a hang, and the call that was running at the end."""
        index, stopwatch = LOADING, run.child.start_stopwatch()
        with run.file("outcomes").open("rb") as outcomes:

            def overdue() -> bool:
                nonlocal index
                if done := outcomes.read().count(b"\n"):
                    index += done
                    stopwatch.restart()
                return stopwatch.read_seconds() > slack * self.patience(index)

            status = run.child.wait(self.workspace.control, overdue)
            overdue()
        return status, index

    def replay(self, first: Run | None = None, fatal: Mapping[int, bytes] | None = None) -> Replay:
        """Runs every call, starting again without each one that takes the process down."""
        calls, ended, left = self.recording.calls, dict(fatal or {}), set[int]()
        hangs: Counter[str] = Counter()
        run = first or self.start(leave=ended)
        for restart in range(MAX_RESTARTS + 1):
            status, index = self.wait(run)
            summary = run.summary() or {}
            outcomes = run.lines("outcomes")[1:]
            if index == LOADING or "load" in summary:
                return Replay([], self._load_failure(run, status, summary))
            if index >= len(calls):
                break
            ended[index] = _encode_ending(self._ending(run, status, summary, index))
            name = callee(calls[index])
            hangs[name] += 1 if status is None or not summary else 0
            # Unless the function mostly works, one hang shows the mistake, and waiting again would only cost time.
            agreeing = sum(
                line.endswith(b',"same"]') and callee(call) == name for call, line in zip(calls, outcomes, strict=False)
            )
            if agreeing < MIN_AGREEING_PER_HANG * hangs[name]:
                left.update(later for later in range(index + 1, len(calls)) if callee(calls[later]) == name)
            if restart == MAX_RESTARTS or all(later in left for later in range(index + 1, len(calls))):
                left.update(range(index + 1, len(calls)))
                break
            run = self.start(leave={*ended, *left})
        outcomes += [b"null"] * (len(calls) - len(outcomes))
        late = {int(index): error for index, error in summary.get("late", {}).items()}
        endings = {**{index: _encode_ending(_late_ending(error)) for index, error in late.items()}, **ended}
        return Replay(
            [endings.get(index, outcome) for index, outcome in enumerate(outcomes)],
            fatal=frozenset(ended),
            not_run=frozenset(left - ended.keys()),
            denied={int(index): denial for index, denial in summary.get("denied", {}).items()},
            late_load_error=late.get(LOADING),
            **{name: summary[name] for name in _REMARKS if name in summary},
        )

    def _load_failure(self, run: Run, status: int | None, summary: dict[str, Any]) -> dict[str, Any]:
        if "adapter" in summary:
            raise InputError(
                f"The adapter {self.manifest.adapter} does not load: {error_text(summary['adapter'])}. Correct it."
            )
        if "load" in summary:
            return summary
        if status is not None and not summary and not _out_of_memory(run):
            last = " ".join(run.child.log_tail(400).split())
            raise SetupError(
                f"Node stopped before the port was loaded (status {status}: {last}). "
                "Try --no-sandbox, or another Node with --node."
            )
        return {"ending": self._ending(run, status, summary, LOADING)}

    def _ending(self, run: Run, status: int | None, summary: dict[str, Any], index: int) -> list[Any]:
        """Why a call has no outcome, as a value that is the same as no outcome."""
        if status is None:
            return [
                "opaque",
                "timeout",
                f"did not end within {self.patience(index):.3g} seconds".replace(" 1 seconds", " 1 second"),
            ]
        if "stray" in summary:
            return ["opaque", "threw", None, summary["stray"]]
        if "flood" in summary:
            return ["opaque", "timeout", "prints without end", summary["flood"]]
        if "exited" in summary:
            return ["opaque", "crash", f"ends the process with status {summary['exited']}", summary["at"]]
        if "unsettled" in summary:
            return ["opaque", "timeout", "waits for a promise that is never settled"]
        if _out_of_memory(run):
            return ["opaque", "memory", f"runs out of memory (the limit is {self.workspace.options.memory_mb} MB)"]
        return ["opaque", "crash", f"stops Node with status {status}"]


def _encode_ending(ending: list[Any]) -> bytes:
    """Return the line that the replay would write for a call that has no outcome."""
    return encode([*ending[:3], ending[3] if len(ending) > 3 else {}, {"symptom": ending[1]}])


def _late_ending(error: Mapping[str, Any]) -> list[Any]:
    if "printed" in error:
        return ["opaque", "late", f"prints {error['printed'][:200]!r} after the call has returned", error]
    return ["opaque", "late", f"ends Node after the call has returned, with {error_text(error)}", error]


_describe_python_names = lru_cache(maxsize=2)(describe_python_names)


@lru_cache(maxsize=2)
def _list_exhausted_iterators(recording: Recording) -> list[int]:
    """Return the handles of the iterators that the tests advance to their end."""
    steps = zip(recording.calls, recording.outcomes, strict=False)
    ended = (call for call, outcome in steps if b'"result",["seq","tuple",[true,' in outcome)
    return [
        call["on"][2] for call in ended if (call["op"], call["name"]) == ("next", "next") and call["on"][0] == "ref"
    ]


@lru_cache(maxsize=2)
def _usage(recording: Recording) -> Usage:
    return usage_of([recording])


def _code(file: SourceFile) -> str:
    return _COMMENTS.sub("", javascript_text(file))


def module_kind(file: SourceFile, *, is_program: bool) -> Literal["module", "commonjs", "script"]:
    """A `script` exports nothing. It is replayed as a module, which is strict; a program is what Node makes of it."""
    code = _code(file)
    has_exports = bool(_EXPORTS.search(code))
    if file.path.suffix != ".js":
        is_module = file.path.suffix != ".cjs"
    else:
        is_module = bool(_IMPORTS.search(code)) or (has_exports and not _COMMONJS.search(code))
        is_module |= not is_program and not _COMMONJS.search(code)
        if (is_program or has_exports) and (declared := _package_type(file)) in ("module", "commonjs"):
            is_module = declared == "module"
    return "commonjs" if not is_module else "module" if has_exports else "script"


def _out_of_memory(run: Run) -> bool:
    return bool(
        re.search(
            r"out of memory|invalid (array length|size|table size)|bad_alloc", run.child.log_tail(20_000), re.IGNORECASE
        )
    )


def _package_type(file: SourceFile) -> str | None:
    for folder in file.path.absolute().parents:
        try:
            return str(json.loads((folder / "package.json").read_bytes()).get("type"))
        except OSError, ValueError, AttributeError:
            continue
    return None


def _assignable(text: str, name: str) -> str:
    """The tests assign to this module variable, which a faithful port may well have made a constant."""
    return re.sub(
        r"^((?:export )?)const( +([\w$]+))",
        lambda found: f"{found[1]}let  {found[2]}" if plain_name(found[3]) == plain_name(name) else found[0],
        text,
        flags=re.MULTILINE,
    )
