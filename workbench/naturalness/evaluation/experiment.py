"""UnnaturalCode's experiment: mutate working files, and see who finds the place."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from workbench.control import Control
from workbench.errors import InputError
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.corpus.learning import document_for, gather, working
from workbench.naturalness.evaluation.mutants import KINDS, Mutation, mutate
from workbench.naturalness.lexing.compilers import dialect_of, node_program
from workbench.naturalness.lexing.languages import language_of
from workbench.naturalness.lexing.python import PYTHON
from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.typos.locator import examine
from workbench.naturalness.typos.surprise import WINDOW
from workbench.processes import Child
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile

RUN_SECONDS = 10
RUN_MEMORY_MB = 2048
MAX_COPY_BYTES = 20_000_000
MAX_DRAWS = 200  # Without a mutant, after which the files are taken to have no place for the kind.
HELD_OUT_EVERY = 5
TIMEOUT = "HaltingError"  # The paper's name.
_NOT_COPIED = shutil.ignore_patterns(".*", "__pycache__", "venv")


@dataclass(frozen=True)
class ExperimentPlan:
    count: int = 20  # Of each kind.
    seed: int = 1
    kinds: Sequence[str] = KINDS
    unseen: bool = False  # Mutate every fifth file, and learn only the others.
    corpus: Path | None = None  # To use in place of one made from the files.
    python: str | None = None  # Given if the mutants are to be run.


@dataclass(frozen=True)
class Trial:
    file: str
    kind: str
    token_type: str | None
    line: int
    error: str | None  # The type of the interpreter's error.
    error_line: int | None
    our_line: int | None
    window_line: int | None
    in_window: bool


@dataclass(frozen=True)
class Results:
    files: int
    trials: tuple[Trial, ...]
    skipped: tuple[str, ...]


def experiment(top: Path, plan: ExperimentPlan, control: Control) -> Results:
    found, skipped = gather([top], control)
    files, broken = working(found, control)
    edited = files[::HELD_OUT_EVERY] if plan.unseen else files
    texts = [
        (file, lexed)
        for file in edited
        if len((lexed := Lexed(file.text, language_of(file.path, file.text))).tokens) > WINDOW
    ]
    if plan.python:
        _check_size(top)
        failures = {file.path: _run(top, file, file.text, plan.python, control)[0] for file, _ in texts}
        broken += [f"{path} ends with {error} before any mutation." for path, error in failures.items() if error]
        texts = [(file, lexed) for file, lexed in texts if not failures[file.path]]
    if not texts:
        raise InputError(
            f"{top} has no working file of more than {WINDOW} tokens. {(*broken, 'Give larger files.')[0]}"
        )
    control.report("Learning the files")
    learned = [file for file in files if not plan.unseen or file not in edited]
    corpus = (
        Corpus.open(plan.corpus)
        if plan.corpus
        else Corpus.in_memory({file.absolute: document_for(file) for file in learned})
    )
    trials: list[Trial] = []
    for file, lexed, mutation in _mutants(texts, plan):
        control.report(f"Mutant {len(trials) + 1:,} of {plan.count * len(plan.kinds):,}")
        trials.append(_try(top, file, lexed, mutation, corpus, plan, control))
    return Results(len(texts), tuple(trials), (*skipped, *broken))


def _mutants(
    texts: Sequence[tuple[SourceFile, Lexed]], plan: ExperimentPlan
) -> Iterator[tuple[SourceFile, Lexed, Mutation]]:
    for kind in plan.kinds:
        random = Random(f"{plan.seed} {kind}")  # So that a kind's mutants do not depend on the other kinds.
        for _ in range(plan.count):
            draws = (random.choice(texts) for _ in range(MAX_DRAWS))
            made = next(((file, lexed, found) for file, lexed in draws if (found := mutate(lexed, kind, random))), None)
            if not made:
                break
            yield made


def _try(
    top: Path,
    file: SourceFile,
    lexed: Lexed,
    mutation: Mutation,
    corpus: Corpus,
    plan: ExperimentPlan,
    control: Control,
) -> Trial:
    edit, text = mutation.edit, mutation.edit.apply(lexed.text)
    seen = examine(text, lexed.language.name, corpus, control, top=1, dialect=dialect_of(file.path))
    error, error_line = (seen.fault.kind, seen.fault.line) if seen.fault else (None, None)
    if plan.python and not seen.fault:
        error, error_line = _run(top, file, text, plan.python, control)
    window = seen.window
    in_window = bool(window and window.start <= edit.start + len(edit.replacement) and edit.start <= window.end)
    ours = next((suspect.line for suspect in seen.suspects), None)
    window_line = window.line if window else None
    return Trial(
        str(file.path),
        mutation.kind,
        mutation.token_type,
        mutation.line,
        error,
        error_line,
        ours,
        window_line,
        in_window,
    )


def _check_size(top: Path) -> None:
    size = 0
    for folder, folders, names in os.walk(top):
        left_out = _NOT_COPIED(folder, folders + names)
        folders[:] = set(folders) - left_out
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in set(names) - left_out)
        if size > MAX_COPY_BYTES:
            raise InputError(
                f"{top} is copied for each run, and is over {MAX_COPY_BYTES // 10**6} MB. Give a part of it."
            )


def _run(top: Path, file: SourceFile, text: str, python: str, control: Control) -> tuple[str | None, int | None]:
    """Runs the text in the file's place in a fresh copy, and returns the error's type and its line in that file."""
    control.check()
    with scratch_folder() as scratch:
        copy = Path(os.path.realpath(scratch), "copy", Path(os.path.abspath(top)).name)
        place = copy / file.path.relative_to(top) if top.is_dir() else copy
        try:
            if top.is_dir():
                shutil.copytree(top, copy, symlinks=True, ignore=_NOT_COPIED)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.unlink(missing_ok=True)  # It may be a link to the user's own file.
            place.write_bytes(text.encode())
        except OSError as error:
            raise InputError(
                f"Cannot copy {top}: {error}. Check its permissions, and the room for temporary files."
            ) from error
        is_python, folder = language_of(file.path, file.text) is PYTHON, place.parent
        while is_python and (folder / "__init__.py").exists():
            folder = folder.parent
        module = ".".join(place.relative_to(folder).with_suffix("").parts)
        words = ["-m", module] if folder != place.parent else [str(place)]
        command = [python, "-B", *words] if is_python else [node_program() or "node", *words]
        with Child(command, log=Path(scratch, "log"), memory_mb=RUN_MEMORY_MB, folder=folder) as child:
            status = child.wait_within(control, RUN_SECONDS)
            said = child.log_tail(20_000)
    if not status:
        return TIMEOUT if status is None else None, None
    lines = re.findall(rf'{re.escape(place.name)}(?:", line |:)(\d+)', said)
    pattern = r"(?s).*^  File .*?^(?:\w+\.)*(\w+)(?::|$)" if is_python else r"^(\w*Error)\b"
    kind = re.search(pattern, said, re.MULTILINE)
    return kind[1] if kind else "SystemExit", int(lines[-1 if is_python else 0]) if lines else None
