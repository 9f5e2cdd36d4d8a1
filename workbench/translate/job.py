"""A draft of a file or a package, by the rules and then a model for what they leave."""

from dataclasses import replace

from workbench.control import Control
from workbench.llm.opening import open_model
from workbench.llm.worker import Model
from workbench.pinpoint.options import Options
from workbench.translate.by_rules import Choices, RulesPort, Task, add_untested_reads, by_rules
from workbench.translate.model.fallback import with_model
from workbench.translate.recorded import record_tests
from workbench.translate.type_validation import validate_types


def draft_task(
    task: Task, model: str | Model | None, options: Options, control: Control, choices: Choices
) -> RulesPort:
    """Records the tests and translates by the rules. Writes nothing."""
    task = replace(task, data_patterns=options.data_patterns)
    opened = open_model(model) if model and choices.engine != "rules" else None
    port = by_rules(
        task,
        record_tests(task.subject, options.run, control, samples_types=task.is_typescript),
        options.run,
        choices,
        control,
    )
    port = validate_types(add_untested_reads(port, options.run, control), options.run, control)
    return with_model(port, opened, options, control) if opened else port
