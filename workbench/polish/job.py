"""Polishing a port: one function after another, each rewrite proved on top of those before it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.subject import Subject
from workbench.execution.workspace import Workspace
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Model, Prompt
from workbench.pinpoint.check import Memory
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.polish.asking import bodies_in, polish_prompt, python_text
from workbench.polish.functions import PortFunction, function_named, functions_of
from workbench.polish.helper_import import helper_names, pruned, without_import
from workbench.polish.proving import Objection, prove
from workbench.polish.simplicity import shortcoming, size_of
from workbench.repair.hunks import hunks_of, patched
from workbench.repair.job import diff_of
from workbench.repair.prover import Files, Prover
from workbench.syntax.files import SourceFile
from workbench.syntax.typescript import is_typescript
from workbench.translate.model.asking import Staged
from workbench.translate.model.evidence import evidence_of, problem_of

ATTEMPTS = 2
MOST_PROOFS = 4  # For one attempt. Each takes seconds.
SMALLEST = 8  # The size below which there is nothing to gain.


@dataclass(frozen=True)
class Rewrite:
    file: str
    function: str
    before: Files
    after: Files
    sizes: tuple[int, int]
    calls: tuple[int, int]  # Recorded and generated ones that were compared afterwards.
    prompt: str

    @property
    def diff(self) -> str:
        return diff_of(self.before, self.after)

    @property
    def evidence(self) -> str:
        calls = f"{self.calls[0]:,} recorded and {self.calls[1]:,} generated calls"
        return f"Its size falls from {self.sizes[0]} to {self.sizes[1]}, and {calls} find no fault in it."

    def to_json(self) -> dict[str, Any]:
        sizes = {"size_before": self.sizes[0], "size_after": self.sizes[1]}
        calls = {"recorded_calls": self.calls[0], "generated_calls": self.calls[1]}
        return {"file": self.file, "function": self.function, **sizes, **calls, "diff": self.diff}


@dataclass(frozen=True)
class Left:
    """A function that stays as it is."""

    file: str
    function: str
    reason: str


@dataclass(frozen=True)
class Polish:
    model: str
    subject: Subject
    report: Report  # Of the polished port.
    rewrites: tuple[Rewrite, ...] = ()
    left: tuple[Left, ...] = ()

    @property
    def original(self) -> Files:
        return tuple(self.subject.target)

    @property
    def polished(self) -> Files:
        return self.rewrites[-1].after if self.rewrites else self.original

    @property
    def summary(self) -> str:
        if count := len(self.rewrites) + len(self.left):
            return f"{self.model} simplified {len(self.rewrites)} of {count} functions."
        if self.report.verdict == "same":
            return "The port has no function that stands for one of the Python's."
        return "Only a port that passes its tests is polished. Mend it first."


def polish(
    subject: Subject,
    model: Model,
    options: Options,
    control: Control,
    memory: Memory | None = None,
    *,
    only: Collection[str] = (),
    attempts: int = ATTEMPTS,
) -> Polish:
    """Writes nothing. `only` names functions as the port does."""
    if not subject.suites:
        raise InputError("Polishing needs calls to prove each rewrite by. Give the Python's tests with --tests.")
    if typed := next((file.path for file in subject.target if is_typescript(file.path)), None):
        raise InputError(f"{typed} is TypeScript, whose types a rewrite would lose. Polish a port in JavaScript.")
    with Workspace(subject, options.run, control) as workspace:
        run = _Run(Prover(workspace, options, memory or Memory()), tuple(subject.target), model, attempts)
        if run.proof.state.report.verdict != "same":
            return Polish(model.name, subject, run.proof.report)
        places = [(number, function.name) for number, function, _ in run.functions()]
        if unknown := set(only) - {name for _, name in places}:
            known = ", ".join(name for _, name in places[:10])
            raise InputError(f"The port has no function {min(unknown)} to polish. Give one such as: {known}.")
        places = [place for place in places if not only or place[1] in only]
        for count, (number, name) in enumerate(places, 1):
            run.polish(number, name, Staged(control, f"{count} of {len(places)}, {name}"))
        run.drop_unused_imports()
        return Polish(model.name, subject, run.proof.report, tuple(run.rewrites), tuple(run.left))


class _Run:
    def __init__(self, prover: Prover, files: Files, model: Model, attempts: int) -> None:
        self.prover, self.model, self.attempts = prover, model, attempts
        self.proof = prove(prover, files)
        self.rewrites, self.left = list[Rewrite](), list[Left]()

    def functions(self) -> Iterator[tuple[int, PortFunction, int]]:
        """Those that stand for one of the Python's, each with its file's number and the Python's scope."""
        pairs = self.proof.state.pairs
        ours = {right: left for left, right in pairs.scopes.items()}
        for number in range(len(pairs.target.files)):
            paired = (each for each in functions_of(pairs.target, number) if each.scope.id in ours)
            yield from ((number, each, ours[each.scope.id]) for each in paired)

    def polish(self, number: int, name: str, control: Control) -> None:
        found = next(((each, ours) for at, each, ours in self.functions() if (at, each.name) == (number, name)), None)
        if found is None:
            return
        function, ours = found
        if size_of(function.body, helper_names(function.file.text)) < SMALLEST:
            reason: str | None = "it is simple already"
        else:
            reason = self.proof.weakness(function, ours) or self._rewrite(function, ours, control)
        if reason:
            self.left.append(Left(str(function.file.path), name, reason))

    def _rewrite(self, function: PortFunction, ours: int, control: Control) -> str | None:
        """Why none was kept, if none was."""
        objection, tried = Objection("the model wrote no usable code"), set[str]()
        for attempt in range(self.attempts):
            prompt = self._prompt(function, ours, attempt, objection)
            try:
                waiting = list(bodies_in(self.model.complete(prompt, control), function))
            except TooLongError:
                return "it is too long for the model's context"
            proofs, helpers = 0, helper_names(function.file.text)
            while waiting and proofs < MOST_PROOFS:
                if (body := waiting.pop(0)) in tried:
                    continue
                tried.add(body)
                if reason := shortcoming(function.body, body, helpers, function.file.text):
                    objection = objection if objection.finding else Objection(reason)
                    continue
                control.report("Proving a rewrite")
                proofs += 1
                if (raised := self._keep_if_proved(function, ours, body, prompt)) is None:
                    return None
                objection = raised
                waiting[:0] = _without_the_faulty_lines(function, body, raised)
            if objection.reason == "the rewrite is no simpler":
                break  # The model sees nothing to do, and another draw seldom does.
        return objection.reason

    def _prompt(self, function: PortFunction, ours: int, attempt: int, objection: Objection) -> Prompt:
        source, recordings = self.proof.state.pairs.source, [x.recording for x in self.proof.state.comparisons]
        file, name = source.files[source.scopes[ours].file], source.qualified_name(source.scopes[ours])
        facts = evidence_of(file, name, recordings).text(with_calls=False)
        problem = problem_of(objection.finding) if objection.finding else ""
        return polish_prompt(function, python_text(file, name), facts, attempt, problem)

    def _keep_if_proved(self, function: PortFunction, ours: int, body: str, prompt: Prompt) -> Objection | None:
        before, file = self.proof.state.files, SourceFile(function.file.path, function.text_with(body))
        rewritten = function_named(file, function.name)
        if rewritten is None or rewritten.body != body:
            return Objection("the model wrote no usable code")
        proof = prove(self.prover, _with(before, file), len(self.rewrites) + 1)
        if objection := proof.objection_to(self.proof):
            return objection
        is_vaguer = proof.unreached_branches(rewritten) > self.proof.unreached_branches(function)
        if is_vaguer or proof.weakness(rewritten, ours):
            return Objection("the calls do not reach all of the rewrite")
        if (text := pruned(file.text)) != file.text:  # The lines move, so the proof is made again.
            proof = prove(self.prover, _with(before, SourceFile(file.path, text)), -len(self.rewrites) - 1)
            if objection := proof.objection_to(self.proof):
                return Objection(objection.reason)
        helpers = helper_names(function.file.text)
        sizes = size_of(function.body, helpers), size_of(body, helpers)
        calls = proof.state.report.calls.get("passed", 0), proof.generated_calls
        self.rewrites.append(
            Rewrite(str(file.path), function.name, before, proof.state.files, sizes, calls, prompt.text)
        )
        self.proof = proof
        return None

    def drop_unused_imports(self) -> None:
        """Last, since without any import of the helpers a check passes plainer values."""
        if not self.rewrites:
            return
        files, changed = self.proof.state.files, {rewrite.file for rewrite in self.rewrites}
        for file in files:
            if str(file.path) in changed and not helper_names(file.text):
                files = _with(files, SourceFile(file.path, without_import(file.text)))
        if files != self.proof.state.files and not (proof := prove(self.prover, files)).objection_to(self.proof):
            self.rewrites[-1], self.proof = replace(self.rewrites[-1], after=files), proof


def _with(files: Files, new: SourceFile) -> Files:
    return tuple(new if file.path == new.path else file for file in files)


def _without_the_faulty_lines(function: PortFunction, body: str, objection: Objection) -> list[str]:
    """The rewrite with the old lines where the finding points, since the rest of it may well be right."""
    finding = objection.finding
    if finding is None or finding.target_file != str(function.file.path) or not finding.target_lines:
        return []
    suspect, hunks, shift = finding.target_lines[0] - function.lines.start + 1, hunks_of(function.body, body), 0
    distances = []
    for old, new in hunks:
        first = old.start + shift
        distances.append(max(first - suspect, suspect - (first + len(new) - 1), 0))
        shift += len(new) - len(old)
    del hunks[distances.index(min(distances))]
    return [patched(function.body, hunks)] if hunks else []
