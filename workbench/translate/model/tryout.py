"""Measuring a model on bundled examples, so that users can choose one for their own machine."""

import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from workbench.control import Control
from workbench.llm import resident
from workbench.llm.opening import open_named
from workbench.llm.worker import LocalModel
from workbench.paths import RESOURCES
from workbench.pinpoint.check import check_port
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Verdict
from workbench.scratch import scratch_folder
from workbench.syntax.files import write_text
from workbench.translate.by_rules import task_for
from workbench.translate.model.asking import Staged
from workbench.translate.model.whole_port import ATTEMPTS, ModelChoices, draft_with_model


@dataclass(frozen=True)
class Tried:
    name: str
    verdict: Verdict
    attempts: int  # The most that any of its segments took.
    seconds: float


@dataclass(frozen=True)
class Tryout:
    model: str
    examples: tuple[Tried, ...]
    load_seconds: float
    tokens_per_second: float  # While writing, and so without reading the prompts.

    @property
    def correct(self) -> int:
        return sum(example.verdict == "same" for example in self.examples)

    @property
    def correct_at_once(self) -> int:
        return sum(example.verdict == "same" and example.attempts == 1 for example in self.examples)

    @property
    def summary(self) -> str:
        seconds = sum(example.seconds for example in self.examples) / len(self.examples)
        return (
            f"{self.model} translated {self.correct} of {len(self.examples)} correctly, {self.correct_at_once} at the "
            f"first attempt. It wrote {self.tokens_per_second:.1f} tokens a second, and took {seconds:.0f} s for each."
        )


def try_model(name: str, control: Control, count: int | None = None, attempts: int | None = None) -> Tryout:
    """Translates the first `count` examples as `--engine model` would."""
    examples = tomllib.loads((RESOURCES / "model_trials.toml").read_text(encoding="utf-8"))["example"][:count]
    model, started = open_named(name), time.monotonic()
    choices = ModelChoices(attempts=attempts or ATTEMPTS)
    if isinstance(model, LocalModel):
        resident.load(model.path, control)
    loading, tried = time.monotonic() - started, []
    for number, example in enumerate(examples, 1):
        with scratch_folder() as scratch:
            source, target, tests = (Path(scratch, file) for file in ("example.py", "example.mjs", "calls.py"))
            write_text(source, example["python"])
            write_text(tests, f"from example import *\n{example['calls']}\n")
            staged, started = Staged(control, f"Example {number} of {len(examples)}"), time.monotonic()
            port = draft_with_model(task_for(source, target, tests), model, Options(), staged, choices)
            write_text(target, port.texts[target])
            verdict = check_port(source, target, tests, None, staged).verdict
        most = max(segment.attempts for segment in port.segments)
        tried.append(Tried(example["name"], verdict, most, time.monotonic() - started))
    seconds = sum(cost.writing_seconds for cost in model.costs)
    return Tryout(model.name, tuple(tried), loading, sum(cost.written for cost in model.costs) / (seconds or 1))
