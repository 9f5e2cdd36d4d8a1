"""The built-in translator's functions, from which a model's next tokens are guessed. They change no answer."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.control import Control
from workbench.errors import InputError
from workbench.pinpoint.options import Options
from workbench.syntax.files import SourceFile
from workbench.translate.by_rules import Choices, RulesPort, Task, by_rules
from workbench.translate.recorded import Recorded


@dataclass(frozen=True)
class TokenGuesses:
    task: Task
    options: Options
    control: Control

    @cached_property
    def _port(self) -> RulesPort | None:
        targets = {file: path.with_suffix(".mjs") for file, path in self.task.targets.items()}
        try:
            return by_rules(replace(self.task, targets=targets), Recorded(), self.options.run, Choices(), self.control)
        except InputError:  # The model may well translate what the rules refuse.
            return None

    def of(self, file: SourceFile, name: str) -> list[str]:
        """Indented by four spaces, like the prompt's example."""
        modules = (module for module in self._port.modules if module.source == file) if self._port else ()
        texts = (module.functions[name].text for module in modules if name in module.functions)
        return [re.sub(r"(?m)^ +", lambda margin: margin[0] * 2, text) for text in texts]
