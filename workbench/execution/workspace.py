"""A scratch folder, and the children that run one pair of programs in it."""

import json
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from workbench.control import Control
from workbench.errors import SetupError
from workbench.execution.manifest import Manifest, read_emitted_manifest
from workbench.execution.options import RunOptions
from workbench.execution.python_environments import find_python
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject
from workbench.execution.suites import import_root, module_name
from workbench.execution.symbolic_links import create_links
from workbench.paths import RESOURCES
from workbench.processes import Child
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile, write_text
from workbench.syntax.program import HELPER_MODULE, folder_of

# Where a port's `zoneinfo` looks, which it also does when the replay rebuilds a `ZoneInfo` argument.
TIME_ZONE_PATH = "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo"
# V8's own data and threads count against the memory limit, on top of its heap.
NODE_OVERHEAD_MB = 768
_EXPORTS_PROTOCOL = re.compile(rb"^export (const python\b|\{[^}]*\bpython\b)", re.MULTILINE)


@dataclass(frozen=True)
class Run:
    """A child at work, and the files that it writes."""

    child: Child
    stem: Path

    def file(self, purpose: str) -> Path:
        return self.stem.with_suffix(f".{purpose}")

    def lines(self, purpose: str) -> list[bytes]:
        """The complete lines of one of its files."""
        return self.file(purpose).read_bytes().split(b"\n")[:-1]

    def summary(self) -> dict[str, Any] | None:
        """None if the child did not live to write one."""
        try:
            found: dict[str, Any] = json.loads(self.file("summary").read_bytes())
        except ValueError:
            return None
        return found

    def discard(self) -> None:
        self.child.close()
        for file in self.stem.parent.glob(f"{self.stem.name}.*"):
            if file.is_dir():
                shutil.rmtree(file, ignore_errors=True)
            else:
                file.unlink()


class Workspace:
    def __init__(self, subject: Subject, options: RunOptions, control: Control) -> None:
        self.subject, self.source, self.target = subject, subject.source, subject.target
        self.options, self.control = options, control
        self.interpreter = find_python(options.python, [subject.source_root])
        self.python = self.interpreter.path
        self.runs = 0
        self.python_runs: list[Run] = []  # Kept only with `traces_reads`.
        self._stack, self._children = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        try:
            folder = self._stack.enter_context(scratch_folder())
        except OSError as error:
            raise SetupError(
                f"Cannot make a temporary folder: {error.strerror}. Set TMPDIR to one with room."
            ) from error
        self.folder = Path(os.path.realpath(folder))
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            self._children.close()

    def retarget(self, files: Sequence[SourceFile]) -> None:
        """Goes on with other texts of the port's files. Whatever still runs is ended."""
        self._children.close()
        self.subject, self.target = replace(self.subject, target=files), files

    def add_folder(self, folder: str, texts: Mapping[str, str]) -> None:
        """Lets the port import files that are not beside it yet. `folder` is relative to the port's own."""
        self.subject = replace(self.subject, added={**self.subject.added, folder: texts})

    def redirected(self, text: str) -> str:
        """The port's text, with what it imports of the added folders taken from copies in the scratch folder."""
        for folder, texts in self.subject.added.items():
            for name, written in texts.items() if not (self.folder / folder).exists() else ():
                write_text(self.folder / folder / name, written, keep=False)
            place = json.dumps((self.folder / folder).as_posix())[1:-1].replace("\\", "\\\\")
            text = re.sub(rf"(?<=[\"'])(\.\.?/)+{re.escape(folder)}", place, text)
        return text

    @property
    def exact_helpers(self) -> Path | None:
        """The helper module of a port by the built-in translator."""
        root = Path(os.path.realpath(self.subject.target_root))
        helpers = folder_of(root) / HELPER_MODULE
        if not any(HELPER_MODULE in file.text for file in self.target):
            return None
        try:
            return helpers if _EXPORTS_PROTOCOL.search(helpers.read_bytes()) else None
        except OSError:
            return None

    @property
    def emitted_manifest(self) -> Manifest | None:
        """The manifest of a port by the built-in translator that does not link the object model."""
        return read_emitted_manifest(helpers) if (helpers := self.exact_helpers) else None

    @property
    def has_object_model(self) -> bool:
        """Whether the port can also be given patches, subclasses, clock readings and Python's hashes."""
        return (helpers := self.exact_helpers) is not None and read_emitted_manifest(helpers) is None

    @cached_property
    def modules(self) -> list[str]:
        return [module_name(file.path) for file in self.source]

    @cached_property
    def import_path(self) -> list[str]:
        root = self.subject.source_root
        folders = [import_root(file.path) for file in self.source]
        # A folder without `__init__.py` may be imported as a package all the same.
        folders = [
            min(folders, key=lambda folder: len(folder.parts)),
            *([Path(os.path.abspath(root)).parent] if root.is_dir() and root.resolve() != self.subject.project else []),
        ]
        return list(dict.fromkeys(map(str, [*self.subject.import_roots, *folders])))

    def start_python(self, job: dict[str, Any], *, hash_seed: int = 0) -> Run:
        job = {"files": [file.absolute for file in self.source], "modules": self.modules, **job}
        job |= {"guarded": self.options.guarded, "traces_reads": self.options.traces_reads}
        job["samples_types"] = self.options.samples_types
        environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed), "PYTHONIOENCODING": "utf-8:backslashreplace"}
        script = str(RESOURCES / "python" / "main.py")
        run = self._start(job, lambda _: [self.python, script], environment, self.options.memory_mb)
        if self.options.traces_reads:
            self.python_runs.append(run)
        return run

    def start_node(self, job: dict[str, Any], script: str = "main.mjs") -> Run:
        node = find_node(self.options.node)

        def command(stem: Path) -> list[str]:
            flags = ["--no-warnings", f"--max-old-space-size={self.options.memory_mb}"]
            if job["statements"]:
                flags.append("--stack-size=3000")  # Probes make each frame larger.
            if self.options.sandbox:
                flags += ["--permission", *(f"--allow-fs-read={folder}" for folder in self._readable)]
                flags += [f"--allow-fs-read={file}" for file in self._also_readable(job.get("reads", ()))]
                # Nothing can be written where there is no folder, and the port must learn that as the Python did.
                nowhere = (file for file in job.get("reads", ()) if not os.path.lexists(os.path.dirname(file)))
                flags += [f"--allow-fs-write={file}" for file in nowhere]
                writable = ("outcomes", "summary", "trace", "scratch/*", "links/*")
                flags += [f"--allow-fs-write={stem}.{purpose}" for purpose in writable]
            return [node.path, *flags, str(RESOURCES / "node" / script)]

        return self._start(job, command, self.node_environment, self.options.memory_mb + NODE_OVERHEAD_MB)

    @property
    def node_environment(self) -> dict[str, str]:
        # The options could lift the sandbox, colours would change what is printed, and certificates slow the start.
        left_out = ("NODE_OPTIONS", "FORCE_COLOR", "NODE_EXTRA_CA_CERTS", "NODE_V8_COVERAGE")
        return {name: value for name, value in os.environ.items() if name not in left_out}

    @cached_property
    def _readable(self) -> list[str]:
        root = Path(os.path.realpath(self.subject.target_root))
        own = folder_of(root)
        around = [folder / name for folder in own.parents for name in ("node_modules", "package.json")]
        # A package manager may link `node_modules`, or a package in it, to another directory.
        installed = [path for path in (own / "node_modules", *around) if path.name == "node_modules" and path.is_dir()]
        links = (
            link for path in installed for link in (path, *path.glob("*"), *path.glob("@*/*")) if link.is_symlink()
        )
        around += (link.resolve() for link in links)
        around += map(Path, filter(os.path.isabs, os.environ.get("PYTHONTZPATH", TIME_ZONE_PATH).split(":")))
        places = [own, self.folder, RESOURCES / "node", *(place for place in around if place.exists())]
        return [os.path.join(place, "*") if place.is_dir() else str(place) for place in places]

    def _also_readable(self, files: Sequence[str]) -> list[str]:
        """Node allows all that is in a folder, and so none is named."""
        folders = tuple(place.removesuffix("*") for place in self._readable)
        return [file for file in files if not file.startswith(folders) and not os.path.isdir(file)]

    def new_stem(self) -> Path:
        self.runs += 1
        return self.folder / f"run{self.runs:06}"

    @property
    def scratch_length(self) -> int:
        """Of the path at which each child keeps the tests' temporary files. A result may depend on it."""
        return len(str(self.folder / f"run{0:06}.scratch"))

    def _start(
        self, job: dict[str, Any], command: Callable[[Path], list[str]], environment: dict[str, str], memory_mb: int
    ) -> Run:
        stem = self.new_stem()
        files = {purpose: f"{stem}.{purpose}" for purpose in ("outcomes", "summary", "trace")}
        if job.get("trace"):
            job["trace"] = {**job["trace"], "file": files["trace"]}
        try:
            for file in files.values():
                Path(file).touch()
            scratch = stem.with_suffix(".scratch")  # For the temporary files of the tests.
            scratch.mkdir()
            whole = {**files, "trace": None, "scratch": str(scratch), **job}
            if job.get("linkTargets"):
                whole["linkDirectory"] = f"{stem}.links"
                create_links(job["linkTargets"], stem.with_suffix(".links"), scratch)
            stem.with_suffix(".job").write_text(json.dumps(whole), encoding="ascii")
        except OSError as error:
            raise SetupError(
                f"Cannot write in {self.folder}: {error.strerror}. Set TMPDIR to a folder with room."
            ) from error
        descriptors = [job["channel"]] if "channel" in job else []
        return self.start([*command(stem), f"{stem}.job"], stem, environment, memory_mb, descriptors)

    def start(
        self,
        command: list[str],
        stem: Path,
        environment: dict[str, str],
        memory_mb: int,
        descriptors: Sequence[int] = (),
    ) -> Run:
        child = Child(
            command,
            log=stem.with_suffix(".log"),
            memory_mb=memory_mb,
            environment=environment,
            folder=self.subject.project,
            descriptors=descriptors,
        )
        return Run(self._children.enter_context(child), stem)
