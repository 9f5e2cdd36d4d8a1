"""Running a script as `python` would, then learning it or looking for its typo."""

import ast
import contextlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.naturalness.corpus.pending import remember
from workbench.paths import RESOURCES
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile, read_source

if TYPE_CHECKING:
    from workbench.naturalness.typos.locator import Typo

MAX_SEARCHED = 5  # Files, after a failure.
_INSTALLED = frozenset({"site-packages", "dist-packages"})
# Ends the script if the workbench is killed outright, which closes the pipe.
_GUARD = 'read _; kill -s KILL "$1"'
_OPTION = re.compile(r"-(?P<flags>[^-cmWX]*)(?P<last>[cmWX]?)(?P<value>.*)", re.DOTALL)
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_KEYS, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM")


@dataclass(frozen=True)
class Ending:
    status: int  # Negative for a signal.
    timed_out: bool
    files: tuple[SourceFile, ...]  # The user's own that ran: those in the traceback first, innermost first.
    lines: dict[str, int]  # For each file in the traceback, its innermost line.


def run_script(python: str, words: Sequence[str], seconds: float, memory_mb: int | None, *, quiet: bool) -> Ending:
    """The script shares this process's streams and terminal. With `quiet`, its output goes to standard error."""
    start = Path.cwd()
    letters, script = _read_words(words)
    with scratch_folder() as scratch:
        report = Path(scratch, "report")
        environment = dict(os.environ)
        if not letters & set("EIS"):  # The start-up hook would not run, nor take itself out of the environment.
            places = [str(RESOURCES / "python/startup"), *filter(None, [os.environ.get("PYTHONPATH")])]
            environment |= {"PYTHONPATH": os.pathsep.join(places), "WORKBENCH_RUN_REPORT": str(report)}
        try:
            process = subprocess.Popen([python, *words], env=environment, stdout=2 if quiet else None, close_fds=False)
        except OSError as error:
            raise SetupError(f"Cannot start {python}: {error.strerror}. Give another with --python.") from error
        timed_out = _wait(process, seconds, memory_mb)
        try:
            loaded, frames = ast.literal_eval(report.read_text())
        except OSError, SyntaxError, ValueError:
            loaded, frames = [], []
    homes = {start.resolve(), *([(start / script).resolve().parent] if os.path.isfile(script) else ())}
    lines = {os.path.realpath(name): line for name, line in frames}
    names = dict.fromkeys(map(os.path.realpath, [*(name for name, _ in reversed(frames)), *(loaded or [script])]))
    return Ending(process.returncode, timed_out, tuple(_own_files(names, homes, script)), lines)


def _read_words(words: Sequence[str]) -> tuple[set[str], str]:
    """The letters of Python's own options, and the script, which is empty after -c or -m."""
    letters: set[str] = set()
    rest = iter(words)
    for word in rest:
        if word == "--":
            return letters, next(rest, "")
        if word == "-" or not word.startswith("-"):
            return letters, word
        if word == "--check-hash-based-pycs":
            next(rest, None)
        elif option := _OPTION.fullmatch(word):
            letters.update(option["flags"])
            if option["last"] in ("c", "m"):
                break
            if option["last"] and not option["value"]:
                next(rest, None)
    return letters, ""


def _own_files(names: Iterable[str], homes: set[Path], script: str) -> Iterator[SourceFile]:
    for path in map(Path, names):
        inside = next((path.relative_to(home).parts for home in homes if path.is_relative_to(home)), None)
        is_own = inside and not _INSTALLED.intersection(inside) and not any(part[0] == "." for part in inside)
        if (is_own and path.suffix == ".py") or str(path) == os.path.realpath(script):
            with contextlib.suppress(InputError):
                yield read_source(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _hears_keys() -> bool:
    """Whether a terminal sends Ctrl+C to this process's group, and so to the script."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _wait(process: subprocess.Popen[bytes], seconds: float, memory_mb: int | None) -> bool:
    """Whether the time ran out. Signals go to the script, and it decides what follows."""

    def pass_on(number: int, _: object) -> None:
        if not (signal.Signals(number).name in _FROM_KEYS and _hears_keys()):
            process.send_signal(number)

    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)):
            stack.callback(signal.signal, number, signal.signal(number, pass_on))
        if sys.platform == "linux":
            import resource

            size = memory_mb << 20 if memory_mb else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
            with contextlib.suppress(OSError, ValueError):  # It has ended, or a tighter limit already holds.
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (size, size))
        if sys.platform != "win32":
            guard = ["/bin/sh", "-c", _GUARD, "workbench-guard", str(process.pid)]
            quiet = subprocess.DEVNULL
            started = subprocess.Popen(guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
            stack.callback(stack.enter_context(started).kill)
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            return True
    return False


def learn_from(ending: Ending, corpus: Path | None, control: Control) -> None:
    if not corpus:
        remember(ending.files)
    elif ending.files:
        from workbench.naturalness.corpus.learning import learn

        learn([file.path for file in ending.files], corpus, control)


def suspect_of(ending: Ending, corpus_path: Path | None, control: Control) -> tuple[SourceFile, Typo] | None:
    """A confident suspect; or, after an exception, the best edit of the line that raised it, however weak."""
    # Imported here, so that a script that succeeds does not wait for them.
    from workbench.naturalness.corpus.learning import open_corpus
    from workbench.naturalness.typos.locator import examine, ranked_edits

    if not ending.files:
        return None
    is_missing = corpus_path and not corpus_path.exists()
    corpus = None if is_missing else open_corpus(corpus_path, control, ending.files[0].path)
    for file in ending.files[:MAX_SEARCHED]:
        control.report(f"Looking for a typo in {file.path}")
        if suspects := examine(file.text, "python", corpus, control).suspects:
            return file, next((item for item in suspects if item.line == ending.lines.get(file.absolute)), suspects[0])
    file = ending.files[0]
    if line := ending.lines.get(file.absolute):
        return next(
            ((file, edit) for edit in ranked_edits(file.text, "python", corpus, control, limit=1, line=line)), None
        )
    return None
