"""Running the user's tests, in whichever style they are written, under the recorder."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from workbench_child.dependencies import Dependencies
from workbench_child.doctest_flags import combine_flags, create_checker
from workbench_child.hooks import Hooks
from workbench_child.loading import Finder, describe_error, is_machinery, message_of, read_bytes
from workbench_child.origins import STANDARD
from workbench_child.recorder import MAX_CALLS, Recorder
from workbench_child.suite_probes import compile_probed, enable_substitution

# Coverage would take the trace function's place, and calls in worker processes would go unrecorded.
_SPARE_OPTIONS = (
    "--cov --cov-report --cov-config --cov-fail-under --cov-context --cov-precision "
    "-n --numprocesses --maxprocesses --dist --max-worker-restart"
)
_SPARE_FLAGS = "--cov-branch --cov-append --cov-reset --no-cov --no-cov-on-fail"
_ABORT_STATUSES = {2: "an interruption", 3: "an internal error", 4: "a usage error"}


def record(job: dict[str, Any], summary: dict[str, Any], finish: Callable[[], None]) -> None:
    def overflow() -> None:
        summary["overflow"] = MAX_CALLS
        finish()

    os.environ["TMPDIR"], job["folder"] = job["scratch"], os.getcwd()
    with open(job["calls"], "wb") as file:
        recorder = Recorder(file, job, overflow)
        hooks = Hooks(recorder, job["files"])
        suite = Suite(job, recorder, Finder(job["files"], hooks.execute, hooks.adopt))
        summary.update(failures=suite.failures, modules=hooks.loaded)
        if recorder.substitutions:
            enable_substitution()
            summary["substituted"] = recorder.substitutions.applied
        dependencies = Dependencies(job["project"]) if job["project"] else None
        sys.argv[:] = [job["tests"]]
        hooks.start()
        getattr(suite, job["style"])()
        recorder.end(hooks.loaded)
        summary.update(dependencies=dependencies.summary() if dependencies else {})
        summary.update(
            umask=recorder.scratch.umask,
            path=sys.path,
            passed=suite.passed,
            skipped=suite.skipped,
            abort_reason=suite.abort_reason,
        )
        summary.update(overlapped=sorted(recorder.overlapped), hashes=recorder.hashes(), looks=recorder.looks.summary())


def _standard(name: str, shadows: list[str]) -> ModuleType:
    """Imports a test runner with the user's folders off the path, since SOURCE may be called `textwrap`."""
    path = sys.path[:]
    sys.path[:] = [folder for folder in path if folder not in shadows or folder.startswith(STANDARD)]
    try:
        return import_module(name)
    finally:
        sys.path[:] = path


def _without_spare_options(argparse: Any, words: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in _SPARE_OPTIONS.split():
        parser.add_argument(option, nargs="?")
    for option in _SPARE_FLAGS.split():
        parser.add_argument(option, action="store_true")
    return list(parser.parse_known_args(words)[1])


def _lift_deadlines(test: Any) -> None:
    """Hypothesis fails a test that is slow, as a recorded one may be."""
    usual = getattr(test, "_hypothesis_internal_use_settings", None)
    if usual is not None:
        unheeded = [*usual.suppress_health_check, sys.modules["hypothesis"].HealthCheck.too_slow]
        patient = type(usual)(usual, deadline=None, suppress_health_check=unheeded)
        getattr(test, "__func__", test)._hypothesis_internal_use_settings = patient


def _describe_abort(error: BaseException) -> str:
    """Return the exception with its innermost location outside pytest."""
    location, step = "", error.__traceback__
    while step:
        frame = step.tb_frame
        if not is_machinery(frame, ()) and not frame.f_code.co_filename.startswith((STANDARD, "<")):
            location = f" at {frame.f_code.co_filename}, line {step.tb_lineno}"
        step = step.tb_next
    return f"{type(error).__name__}: {message_of(error)}".strip(": ") + location


class Suite:
    """Tells the recorder which test runs, and notes how each ends."""

    def __init__(self, job: dict[str, Any], recorder: Recorder, finder: Finder) -> None:
        self.job, self.recorder, self.finder = job, recorder, finder
        self.tests: str = job["tests"]
        self.failures: list[list[str]] = []
        self.passed = self.skipped = 0
        self.abort_reason: str | None = None  # Why pytest stopped before the end of the tests.

    def fail(self, test: str, report: str) -> None:
        self.failures.append([test, report.strip()[-300:]])

    def runner(self, name: str) -> Any:
        module = _standard(name, self.job["path"])
        self.finder.install(self.job["modules"])
        return module

    def load(self, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = self.tests, self.job["package"]
        self.recorder.add_tests(name, read_bytes(self.tests))
        exec(compile_probed(read_bytes(self.tests), self.tests), vars(module))
        return module

    def script(self) -> None:
        self.finder.install(self.job["modules"])
        try:
            self.load("__main__")
        except SystemExit as stop:
            if stop.code:
                self.fail(os.path.basename(self.tests), f"it exits with {stop.code}")

    def unittest(self) -> None:
        unittest, suite = self.runner("unittest"), self

        class Result(unittest.TestResult):  # type: ignore[misc,name-defined]
            def startTest(self, test: Any) -> None:
                suite.recorder.begin_test(test.id())
                super().startTest(test)

        loader, result = unittest.TestLoader(), Result()
        if os.path.isdir(self.tests):
            loader.discover(self.tests).run(result)
        else:
            loader.loadTestsFromModule(self.load(os.path.splitext(os.path.basename(self.tests))[0])).run(result)
        for test, report in result.errors + result.failures:
            lines = [text for text in report.splitlines() if text[:1].isalpha() and not text.startswith("Traceback")]
            self.fail(getattr(test, "test_case", test).id(), lines[0] if lines else report)
        self.skipped = len(result.skipped)
        self.passed = result.testsRun - self.skipped - len({name for name, _ in self.failures})

    def doctest(self) -> None:
        doctest, suite = self.runner("doctest"), self

        class Runner(doctest.DocTestRunner):  # type: ignore[misc,name-defined]
            def report_failure(self, _out: Any, test: Any, example: Any, got: str) -> None:
                suite.fail(test.name, f"{example.source.strip()} gives {got.strip()}, not {example.want.strip()}")

            def report_unexpected_exception(self, _out: Any, test: Any, example: Any, raised: Any) -> None:
                error = describe_error(raised[1])
                suite.fail(test.name, f"{example.source.strip()} raises {error['type']}: {error['message']}")

        found, checker, flags = [], create_checker(doctest), combine_flags(doctest, self.job["doctest_flags"])
        self.recorder.looks.sees_all = True
        if self.tests:
            text = read_bytes(self.tests).decode("utf-8-sig").replace("\r\n", "\n")
            found.append(doctest.DocTestParser().get_doctest(text, {}, os.path.basename(self.tests), self.tests, 0))
        for name in self.job["documented"]:
            found += doctest.DocTestFinder().find(import_module(name))
        for test in found:
            self.recorder.begin_test(test.name)
            failed, attempted = Runner(checker, verbose=False, optionflags=flags).run(test)[:2]
            self.passed += bool(attempted and not failed)

    def pytest(self) -> None:
        if find_spec("pytest") is None and self.job["fallback"]:
            return self.unittest()
        argparse = _standard("argparse", self.job["path"])
        pytest, suite = self.runner("pytest"), self

        class Plugin:
            @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator]
            def pytest_load_initial_conftests(self, early_config: Any, args: list[str]) -> Iterator[None]:
                suite.finder.promote()  # Ahead of pytest's own import hook.
                args[:] = _without_spare_options(argparse, args)
                early_config.known_args_namespace.cov_source = []
                yield

            @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
            def pytest_cmdline_main(self, config: Any) -> None:
                # An empty cache, so that `--lf` runs every test. `-o` would be refused where the cache is switched off.
                config._inicache["cache_dir"] = suite.job["summary"] + ".cache"

            def pytest_runtest_logstart(self, nodeid: str) -> None:
                suite.recorder.begin_test(nodeid)

            def pytest_runtest_setup(self, item: Any) -> None:
                suite.recorder.looks.sees_all = hasattr(item, "dtest")
                _lift_deadlines(getattr(item, "obj", None))
                if "recwarn" in getattr(item, "fixturenames", ()):
                    suite.recorder.looks.mark("warnings")

            def pytest_runtest_logreport(self, report: Any) -> None:
                suite.passed += report.passed and report.when == "call" and not hasattr(report, "context")
                suite.skipped += report.skipped and not hasattr(report, "wasxfail")
                if report.failed:
                    crash = getattr(report.longrepr, "reprcrash", None)
                    text = crash.message.splitlines()[0] if crash else str(report.longrepr)
                    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
                    suite.fail(report.nodeid, errors[-1] if errors else text)

            pytest_collectreport = pytest_runtest_logreport

            def pytest_internalerror(self, excinfo: Any) -> None:
                suite.abort_reason = f"an internal error, {_describe_abort(excinfo.value)}"

            def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
                if excinfo.typename != "Interrupted":  # Which follows errors in collection, and those are failures.
                    suite.abort_reason = f"an interruption, {_describe_abort(excinfo.value)}"

        options = ["-q", "--assert=plain", "--tb=short", "--maxfail=0"]
        status = int(pytest.main([*options, self.tests, *self.job["others"]], plugins=[Plugin()]))
        if status in (0, 5):
            self.abort_reason = None
        elif status in _ABORT_STATUSES and not self.abort_reason:
            self.abort_reason = None if status == 2 and self.failures else _ABORT_STATUSES[status]
        elif not self.failures:
            self.fail("pytest", f"it exits with status {status}, although no test failed")
        return None
