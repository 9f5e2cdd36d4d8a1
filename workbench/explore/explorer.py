"""One exploration: both programs loaded, the search, and the report."""

import re
from collections.abc import Callable, Sequence, Set
from contextlib import ExitStack, closing
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import or_
from random import Random

from workbench.errors import PythonFailedError
from workbench.execution.manifest import Manifest
from workbench.execution.recording import Recording, error_text, python_summary, read_recording
from workbench.execution.repeats import start_repeat
from workbench.execution.replay import Replayer
from workbench.execution.workspace import Run, Workspace
from workbench.explore.children import WarmChild
from workbench.explore.confirming import Confirmed, confirmed
from workbench.explore.constants import Code
from workbench.explore.coverage import Counters, literals_of, python_coverage, with_counters
from workbench.explore.differences import DifferingInput
from workbench.explore.distances import Distance
from workbench.explore.generation import Generator
from workbench.explore.interface import Interface
from workbench.explore.library_ranges import get_limits
from workbench.explore.library_values import MODULE_NAMES, create_samples
from workbench.explore.mutation import Mutator
from workbench.explore.representations import Agreement, choose_representations, list_recorded_values
from workbench.explore.running import Pipeline
from workbench.explore.search import Effort, InputSearch
from workbench.explore.seeds import seeds_of
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.bindings.alternatives import BIGINT
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.findings.loading import load_finding
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.pinpoint.strength import Strength, Unexplored
from workbench.pinpoint.verdict.coverage import unreached

PYTHON_PATIENCE, PORT_PATIENCE = 2.0, 1.5  # Seconds for a scenario that no probe can stop.
TRIAL_EFFORT = Effort(seconds=None, count=120, farthest=Distance.USUAL)  # For choosing a representation.
_NO_PROBES = "The port does not load in the sandbox with the probes that exploring needs, so it was not explored."
_NOT_IMPORTED = "the tests do not import this module, and this system cannot confine it"
_DENIAL_MESSAGE = re.compile(r"Permission denied|not permitted|[Rr]ead-?only|unable to open database")
Sides = tuple[set[int], set[int]]  # Counters of the Python and of the port.


@dataclass(frozen=True)
class Exploration:
    report: Report
    found: Sequence[Confirmed] = ()  # Its findings on generated inputs, with those inputs.


class Explorer:
    def __init__(
        self, workspace: Workspace, pairs: SourceMap, options: Options, comparisons: Sequence[Comparison]
    ) -> None:
        """`comparisons` are those of the tests, in a workspace that is still open."""
        self.workspace, self.pairs, self.options, self.comparisons = workspace, pairs, options, comparisons
        self.recordings = [each.recording for each in comparisons]
        self.is_exact = workspace.exact_helpers is not None
        self.coverage = python_coverage(pairs.source)
        self.theirs, self.texts = with_counters(pairs.target)
        folders = (folder for each in self.recordings for folder in each.import_path)
        self.path = list(dict.fromkeys(folders)) or workspace.import_path

    def explore(self, report: Report, effort: Effort) -> Exploration:
        """Adds to the report of the tests."""
        workspace = self.workspace
        workspace.control.report("Loading both programs")
        with ExitStack() as children:
            python = self.start_child(children, self.start_python, PYTHON_PATIENCE)
            self.described = python.greeting()
            if self.described is None:
                if cause := _describe_import_denial(python.run):
                    note = f"{workspace.subject.source_root} was not explored, because {cause}."
                    return Exploration(replace(report, notes=(*report.notes, note)))
                python_summary(workspace, python.run, f"Importing {workspace.subject.source_root}")
                raise PythonFailedError(f"{workspace.subject.source_root} cannot be imported. Make it work first.")
            inferred = reduce(or_, (comparison.port.inferred for comparison in self.comparisons), Manifest())
            self.port = Replayer(workspace, self.joined_recording(), self.pairs, inferred=inferred)
            if not self.is_exact:
                self.port = choose_representations(self.port, self.measure_agreement)
                report = replace(report, manifest=report.manifest | self.port.inferred)
            node = self.start_child(children, partial(self.start_node, self.port), PORT_PATIENCE)
            if node.greeting() is None:
                return Exploration(self.without_a_port(report))
            return self.search(Pipeline(python, node, self.workspace.folder), report, effort)

    def start_child(self, children: ExitStack, start: Callable[[int], Run], timeout: float) -> WarmChild:
        load_seconds = self.options.run.python_seconds
        child = WarmChild(start, self.workspace.control, load_seconds=load_seconds, patience=timeout)
        return children.enter_context(closing(child))

    def create_generator(self, port: Replayer, counters: Counters, effort: Effort) -> Generator:
        source_texts = [file.text for file in self.workspace.source]
        interface = Interface(
            deepcopy(self.described), create_samples(source_texts, list_recorded_values(self.recordings))
        )
        seeds = seeds_of(self.recordings, interface)
        code = Code(self.workspace.source, interface, () if self.is_exact else literals_of(self.pairs.target))
        has_bigints = self.is_exact or any(BIGINT.search(file.text) for file in self.workspace.target)
        mutator = Mutator(Random(effort.seed), get_limits(port.manifest), has_bigints=has_bigints)
        return Generator(interface, seeds, code, counters, mutator, effort.farthest)

    def measure_agreement(self, port: Replayer) -> Agreement:
        """Run a short search in children of its own, since a child reports each branch only the first time."""
        with ExitStack() as children:
            python = self.start_child(children, self.start_python, PYTHON_PATIENCE)
            node = self.start_child(children, partial(self.start_node, port), PORT_PATIENCE)
            if python.greeting() is None or node.greeting() is None:
                return Agreement(0, frozenset())
            counters = Counters(self.pairs.source, self.described["conditions"])
            generator, pipeline = (
                self.create_generator(port, counters, TRIAL_EFFORT),
                Pipeline(python, node, self.workspace.folder),
            )
            search = InputSearch(generator, pipeline, self.workspace.control, is_exact=False)
            search.run(TRIAL_EFFORT)
        return Agreement(search.agreed / max(search.agreed + search.disagreed, 1), search.disagreeing_classes)

    def modules(self) -> tuple[dict[str, int], dict[str, int]]:
        """Those that are imported as the tests would, and the others."""
        every = {name: at for at, name in enumerate(self.workspace.modules) if name.rpartition(".")[2] != "__main__"}
        tested = {name: at for each in self.recordings for name, at in each.modules.items() if name != "__main__"}
        return (
            (tested, {name: at for name, at in every.items() if at not in tested.values()}) if tested else (every, {})
        )

    def start_python(self, channel: int) -> Run:
        imports, optional = map(list, self.modules())
        job = {
            "do": "explore",
            "path": self.path,
            "imports": imports,
            "optional": optional,
            "exact": self.workspace.has_object_model,
        }
        return self.workspace.start_python({**job, "coverage": self.coverage, "channel": channel})

    def start_node(self, port: Replayer, channel: int) -> Run:
        if settings := port.job()["objectModel"]:
            # Each scenario numbers its dicts anew, and may pass values of a library that the tests do not use.
            settings = {**settings, "objects": [], "libraries": sorted({*settings["libraries"], *MODULE_NAMES})}
        return port.start(texts=self.texts, counters=self.theirs.size + 1, channel=channel, objectModel=settings)

    def joined_recording(self) -> Recording:
        """All of the tests' calls, from which Node learns what libraries and hashes generated ones will need."""
        tested, others = self.modules()
        loaded = {name: at for name, at in (tested | others).items() if name in self.described["loaded"]}
        file = self.workspace.new_stem().with_suffix(".calls")
        file.write_bytes(b"".join(each.text for each in self.recordings))
        return read_recording(file, loaded, self.path, 0)

    def without_a_port(self, report: Report) -> Report:
        failure = None if self.comparisons else self.port.replay().load_failure
        if failure is None or failure.get("load", {}).get("code") == "ERR_ACCESS_DENIED":
            return replace(report, notes=(*report.notes, _NO_PROBES))
        finding = load_finding(self.port, failure)
        return Report(
            "syntax-error" if finding.kind == "syntax" else "differs", findings=(finding,), python=report.python
        )

    def reached_by_tests(self, node: WarmChild) -> Sides:
        reached: Sides = set(self.described["reached"]), set(node.greeting())
        for each in self.comparisons:
            assert each.call_states
            workspace, port, leave = each.workspace, each.port, each.call_states.uncompared | each.replay.fatal
            ours = start_repeat(workspace, each.recording, coverage=self.coverage, leave=leave)
            theirs = port.start(texts=self.texts, counters=self.theirs.size + 1, leave=leave)
            port.wait(theirs, slack=3)
            ours.child.wait_within(workspace.control, workspace.options.python_seconds)
            for numbers, run in zip(reached, (ours, theirs), strict=True):
                numbers.update((run.summary() or {}).get("reached", ()))
        return reached

    def confirm(self, differences: Sequence[DifferingInput], agreeing: Set[str]) -> list[Confirmed]:
        """The check sees only `differences`, on which a wrong representation may give the right results by chance.

        So it may infer other representations only if none of their functions is among `agreeing`.
        """
        values, run = self.port.inferred.values, self.workspace.options
        if not values or agreeing.isdisjoint(difference.scenario[-1].key for difference in differences):
            return confirmed(self.port, self.options, differences)
        run = replace(run, manifest=Manifest(values=values) | run.manifest)
        with Workspace(self.workspace.subject, run, self.workspace.control) as workspace:
            return confirmed(replace(self.port, workspace=workspace), replace(self.options, run=run), differences)

    def search(self, pipeline: Pipeline, report: Report, effort: Effort) -> Exploration:
        control, ours = self.workspace.control, Counters(self.pairs.source, self.described["conditions"])
        control.report("Measuring the branches that the tests reach")
        tested, generator = self.reached_by_tests(pipeline.node), self.create_generator(self.port, ours, effort)
        generator.note_reached(tested[0])
        control.report("Exploring")
        search = InputSearch(generator, pipeline, control, is_exact=self.is_exact)
        search.run(effort)
        control.report("Shrinking the inputs that differ")
        differences = search.differences.shrunk(pipeline, search.stopped)
        inside, outside = (
            self.confirm([each for each in differences if each.python_fails == python_fails], search.agreeing)
            for python_fails in (False, True)
        )
        strength = Strength(
            report.calls.get("passed", 0) + report.calls.get("failed", 0),
            search.agreed + sum(each.finding.calls_broken for each in inside),
            search.dropped,
            effort.seed,
            ours.summary(tested[0], search.reached[0]),
            self.theirs.summary(tested[1], search.reached[1]),
            (*search.unexplored(), *(Unexplored(name, _NOT_IMPORTED) for name in self.described["skipped_modules"])),
        )
        report = replace(
            _with_findings(report, inside),
            unreached_source=unreached(self.pairs.source, tested[0] | search.reached[0]),
            unreached_target=unreached(self.pairs.target, tested[1] | search.reached[1]),
            strength=strength,
            python_fails=tuple(each.finding for each in outside),
        )
        return Exploration(report, inside)


def _describe_import_denial(run: Run) -> str | None:
    """Return why SOURCE cannot be imported under the confinement, if that is what stopped `run`."""
    summary = run.summary() or {}
    if reason := summary.get("import_denial"):
        return f"{reason} as it is imported, which exploring does not allow"
    if (error := summary.get("error")) and _DENIAL_MESSAGE.search(error["message"]):
        return f"importing it needs access that exploring does not allow ({error_text(error)})"
    return None


def _with_findings(report: Report, found: Sequence[Confirmed]) -> Report:
    """Those of the tests stay first, and take in the calls of any on the same lines."""
    if not found:
        return report
    findings = list(report.findings)
    for new in found:
        at = next((at for at, known in enumerate(findings) if known.place[:2] == new.finding.place[:2]), len(findings))
        findings[at : at + 1] = [findings[at].with_calls_of(new.finding) if at < len(findings) else new.finding]
    failed = report.calls.get("failed", 0) + sum(each.finding.calls_broken for each in found)
    report = replace(report, calls={**report.calls, "failed": failed}, details=report.details | found[0].details)
    return replace(report, verdict="differs", reason=None, findings=tuple(findings))
