"""A model's translation of a module or a package: segment by segment, each checked as it lands and tried again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from workbench.control import Control
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Completion, Model
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.syntax.files import SourceFile, read_source
from workbench.translate.by_rules import Choices, Task
from workbench.translate.compiler.results import Gap
from workbench.translate.edits import IsOurs, edits_error, refuse_to_replace_edits
from workbench.translate.model.answers import (
    NOT_TRANSLATED,
    Answer,
    answer_start,
    doc_comment,
    read_answer,
    stand_in,
    without_chatter,
)
from workbench.translate.model.asking import Staged, segment_prompt
from workbench.translate.model.evidence import PromptEvidence, evidence_of, problem_of
from workbench.translate.model.journal import SegmentEntry
from workbench.translate.model.linking import Package, Place
from workbench.translate.model.module_draft import ModuleDraft
from workbench.translate.model.segments import split_module
from workbench.translate.model.signatures import signatures_for
from workbench.translate.model.stepwise import Stepwise
from workbench.translate.model.token_guesses import TokenGuesses
from workbench.translate.model.trials import Trials, open_trials

ATTEMPTS = 5  # For each segment.
BATCH_ATTEMPTS = 2  # What several answers in one batch count for.
WHOLE_EVERY = 4  # The attempts in between go statement by statement, where the segment allows it.
CUT_OFF = "The model was stopped at its token limit."
LOOPING = "The model was stopped because it repeated itself."
TOO_LONG = "It is too long for the model's context."
Merit = tuple[bool, bool, int]


@dataclass(frozen=True)
class ModelChoices(Choices):
    attempts: int = ATTEMPTS
    again: bool = False  # Whether to translate what has been translated before.


@dataclass(frozen=True)
class SegmentResult:
    file: str
    name: str
    line: int
    attempts: int  # In this run, so 0 for one that was kept from an earlier run.


@dataclass(frozen=True)
class ModelPort:
    model: str
    module_drafts: Sequence[ModuleDraft]
    texts: Mapping[Path, str]
    segments: tuple[SegmentResult, ...]
    untranslated: tuple[Gap, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"{gap.file}:{gap.line}: {gap.function} is not translated. {gap.what}" for gap in self.untranslated
        )


@dataclass(frozen=True)
class _Fault:
    place: Place
    problem: str
    lines: Sequence[int] = ()  # In the model's answer.


@dataclass
class _Effort:
    """The attempts at one segment."""

    steps: Stepwise | None = None
    evidence: PromptEvidence = field(default_factory=PromptEvidence)
    count: int = 0
    tried: dict[str, tuple[Merit, _Fault | None]] = field(default_factory=dict)
    # How the statement-by-statement answer stands, which may be worse than the best so far.
    steps_merit: Merit = (False, False, -1)
    steps_fault: _Fault | None = None


def draft_with_model(
    task: Task,
    model: Model,
    options: Options,
    control: Control,
    choices: Choices | None,
    is_ours: IsOurs = lambda _: False,
) -> ModelPort:
    """Writes only the journals. Call `finish` on each module draft once its text is saved."""
    choices = choices if isinstance(choices, ModelChoices) else ModelChoices(replace=bool(choices and choices.replace))
    package = Package([split_module(file) for file in task.targets], task.targets, task.subject.source_root)
    module_drafts = {file: ModuleDraft(package, file, model.name, again=choices.again) for file in task.chosen}
    if not (choices.replace or choices.again):
        _refuse_to_replace_edits(list(module_drafts.values()), is_ours)
    with open_trials(task, options, control) as trials:
        run = _Run(
            task, package, module_drafts, model, trials, control, choices.attempts, TokenGuesses(task, options, control)
        )
        run.translate()
    results, gaps, texts = [], [], {}
    for file, module_draft in module_drafts.items():
        texts[module_draft.target] = text = module_draft.text()
        for item in module_draft.module.segments:
            effort, entry = run.efforts.get((file, item), _Effort()), module_draft.entries[item.key]
            results.append(SegmentResult(str(file.path), item.key, item.line, effort.count))
            if entry.problem and entry.code in text:
                gaps.append(Gap(str(file.path), item.key, item.line, entry.problem))
    return ModelPort(model.name, list(module_drafts.values()), texts, tuple(results), tuple(gaps))


def _refuse_to_replace_edits(module_drafts: Sequence[ModuleDraft], is_ours: IsOurs) -> None:
    refuse_to_replace_edits(
        {module_draft.target: b"" for module_draft in module_drafts if module_draft.journal.written is None}, is_ours
    )
    for module_draft in module_drafts:
        if module_draft.outdated_edits:
            raise edits_error(
                f"In {module_draft.target}, {module_draft.outdated_edits[0]} was edited by hand, and its Python changed"
            )


class _Run:
    def __init__(
        self,
        task: Task,
        package: Package,
        module_drafts: Mapping[SourceFile, ModuleDraft],
        model: Model,
        trials: Trials,
        control: Control,
        attempts: int,
        drafts: TokenGuesses,
    ) -> None:
        self.task, self.package, self.module_drafts, self.model = task, package, module_drafts, model
        self.trials, self.control, self.attempts, self.drafts = trials, control, attempts, drafts
        self.order = package.order(list(module_drafts))
        self.efforts: dict[Place, _Effort] = {}
        self.report = Report("unknown")
        self._broken: _Fault | None = None  # The last answer that could not be used at all.
        self.others = {
            path: read_source(path).text if path.is_file() else ModuleDraft(package, file, "", again=True).text()
            for file, path in task.targets.items()
            if file not in module_drafts
        }
        if self.others and task.helper_module.is_file():
            trials.put(task.helper_module, read_source(task.helper_module).text)

    def translate(self) -> None:
        for place in self.order:
            if place[1].key not in self.module_drafts[place[0]].entries:
                evidence = evidence_of(place[0], place[1].key, self.trials.recordings())
                # Statements that are translated one by one would not agree on which values are BigInts.
                self.efforts[place] = _Effort(None if evidence.has_big_integers else Stepwise.of(place[1]), evidence)
                self._attempt(place, None)
                # A segment may first be reached through a later one, so any of this run's may be tried again.
                while fault := next((x for x in self._faults() if self.efforts[x.place].count < self.attempts), None):
                    self._attempt(fault.place, fault)
                self._set_aside_what_does_not_parse()

    def _attempt(self, place: Place, fault: _Fault | None) -> None:
        segment, effort = place[1], self.efforts[place]
        again = f", attempt {effort.count + 1}" if effort.count else ""
        control = Staged(self.control, f"{self.order.index(place) + 1} of {len(self.order)}, {segment.key}{again}")
        steps = None
        try:
            steps = self._step(effort, control) if effort.count % WHOLE_EVERY else None
            answers, prompt = (
                ([self._read(place, steps.text)], steps.prompt) if steps else self._ask(place, fault, control)
            )
        except TooLongError:
            answers, prompt, effort.count = [Answer("", problem=TOO_LONG)], "", self.attempts - 1
        effort.count = min(effort.count + min(len(answers), BATCH_ATTEMPTS), self.attempts)
        for answer in answers:
            merit, left = self._weigh(place, answer, prompt)
            if not left:
                break
        if steps and merit >= effort.steps_merit:
            effort.steps_merit, effort.steps_fault = merit, left
        elif steps:
            steps.undo()

    def _weigh(self, place: Place, answer: Answer, prompt: str) -> tuple[Merit, _Fault | None]:
        """Checks an answer, and keeps it if it is the best so far."""
        (file, segment), effort = place, self.efforts[place]
        entry = SegmentEntry(segment.fingerprint, self.model.name, answer.code, answer.imports, prompt, effort.count)
        module_draft, left = self.module_drafts[file], None
        earlier = module_draft.entries.get(segment.key)
        merit: Merit = (False, False, -1)
        if answer.problem:
            left = _Fault(place, answer.problem, [answer.line])
            if earlier is None:
                # A lone segment is left as it came, so that the check can point at its syntax error.
                lone = len(self.order) == 1 and answer.line and not segment.owner
                code = answer.code if lone else stand_in(segment, answer.problem, answer.code)
                module_draft.keep(segment, replace(entry, code=code, problem=answer.problem))
            if earlier is None or earlier.problem:
                self._broken = left
        elif answer.code in effort.tried:
            merit, left = effort.tried[answer.code]
        else:
            trying = {
                place: replace(entry, code=doc_comment(segment.doc, "    " if segment.owner else "") + answer.code)
            }
            report = self._check(trying)
            merit, left = _merit(report), next((x for x in self._blamed(report, trying) if x.place == place), None)
            effort.tried[answer.code] = merit, left
            if earlier is None or earlier.problem or merit >= _merit(self.report):
                module_draft.keep(segment, trying[place])
                self.report = report
        return merit, left

    def _step(self, effort: _Effort, control: Control) -> Stepwise | None:
        """The first time for every statement, and after that for the one that the check points at."""
        steps, fault = effort.steps, effort.steps_fault
        if steps and not steps.begun:
            steps.write(self.model, control)
            return steps
        return steps if steps and fault and steps.rewrite(fault.lines, fault.problem, self.model, control) else None

    def _ask(self, place: Place, fault: _Fault | None, control: Control) -> tuple[list[Answer], str]:
        (file, segment), count = place, self.efforts[place].count
        imports, problem = self.package.foreign_imports(*place), fault.problem if fault else ""
        evidence, signatures = self.efforts[place].evidence, signatures_for(place, self.package, self.module_drafts)
        facts = evidence.text(with_calls=bool(count))
        prompt = segment_prompt(
            segment, imports, signatures, count, problem, facts, big_integers=evidence.has_big_integers
        )
        prompt = replace(prompt, drafts=self.drafts.of(file, segment.key))
        first = self.model.complete(prompt, Staged(control, above=answer_start(segment)))
        return [self._answer(place, completion) for completion in (first, *first.others)], prompt.text

    def _answer(self, place: Place, completion: Completion) -> Answer:
        text = without_chatter(answer_start(place[1]), completion.text)
        answer = self._read(place, text)
        if completion.cut_off and (answer.problem or place[1].kind not in ("function", "class", "method")):
            return Answer(text, problem=LOOPING if completion.looping else CUT_OFF, line=1)
        return answer

    def _read(self, place: Place, text: str) -> Answer:
        file, segment = place
        return read_answer(
            segment, text, self.module_drafts[file].taken(segment), commonjs=self.package.is_commonjs(file)
        )

    def _texts(self, trying: Mapping[Place, SegmentEntry]) -> dict[Path, str]:
        texts = dict(self.others)
        for file, module_draft in self.module_drafts.items():
            texts[module_draft.target] = module_draft.text(
                {item.key: entry for (at, item), entry in trying.items() if at == file}
            )
        return {path: texts[path] for path in self.task.targets.values()}

    def _check(self, trying: Mapping[Place, SegmentEntry]) -> Report:
        """Without tests only a whole program can be compared."""
        waiting = any(at not in trying and at[1].key not in self.module_drafts[at[0]].entries for at in self.order)
        return Report("unknown") if waiting and not self.task.subject.suites else self.trials.check(self._texts(trying))

    def _faults(self) -> Iterator[_Fault]:
        if self._broken and self.module_drafts[self._broken.place[0]].entries[self._broken.place[1].key].problem:
            yield self._broken
        yield from self._blamed(self.report, {})

    def _blamed(self, report: Report, trying: Mapping[Place, SegmentEntry]) -> Iterator[_Fault]:
        """The findings that lie in this run's segments, apart from those that come of a segment that is missing."""
        findings = [x for x in report.findings if NOT_TRANSLATED not in f"{x.message} {x.actual}"]
        texts = self._texts(trying) if findings else {}
        for finding, (file, segment) in product(findings, self.efforts):
            module_draft = self.module_drafts[file]
            entry, text = trying.get((file, segment)) or module_draft.entries[segment.key], texts[module_draft.target]
            if not entry.problem and str(self.trials.copy_of(module_draft.target)) == finding.target_file:
                first = text.count("\n", 0, text.find(entry.code)) + 1
                inside = [line for line in finding.target_lines if 0 <= line - first <= entry.code.count("\n")]
                above = first - 1 + doc_comment(segment.doc).count("\n") - bool(segment.owner)
                if inside:
                    yield _Fault((file, segment), problem_of(finding), [line - above for line in inside])

    def _set_aside_what_does_not_parse(self) -> None:
        """One syntax error that only Node sees would keep every other segment from being checked."""
        while self.report.verdict == "syntax-error" and len(self.order) > 1:
            fault = next(self._blamed(self.report, {}), None)
            if fault is None:
                return
            file, segment = fault.place
            entry, problem = self.module_drafts[file].entries[segment.key], "It is not valid JavaScript."
            aside = replace(entry, code=stand_in(segment, problem, entry.code), imports=(), problem=problem)
            self.module_drafts[file].keep(segment, aside)
            self.report = self._check({})


def _merit(report: Report) -> Merit:
    return report.verdict == "same", report.verdict != "syntax-error", report.calls.get("passed", 0)
