"""Translating a file or a package, by the rules, a model or both, and checking the result."""

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.commands.shared.translated_files import save_translated
from workbench.control import Control
from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject
from workbench.explore.job import ExploringCheck
from workbench.llm.opening import open_model
from workbench.llm.worker import Model
from workbench.mapping.source_map import SourceMap
from workbench.mapping.v3 import save_map
from workbench.pinpoint.check import Memory
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.author import Author
from workbench.project.migration import Migration, Ported
from workbench.project.settings.project_file import PortStyle
from workbench.translate.by_rules import Choices, RulesPort, by_rules, is_untouched
from workbench.translate.compiler.results import Assumption, Gap, KeptName, TypeCoverage
from workbench.translate.data.manifest import update_manifest
from workbench.translate.data.omissions import describe_data_files
from workbench.translate.edits import note_written, refuse_to_replace_edits
from workbench.translate.job import draft_task
from workbench.translate.merging.baseline import forget_baseline, write_baseline
from workbench.translate.model.journal import forget
from workbench.translate.model.whole_port import ModelPort, draft_with_model
from workbench.translate.plan import TranslationPlan, plan_of
from workbench.translate.recorded import Recorded, record_tests
from workbench.translate.type_validation import MAX_ROUNDS, withdraw_refuted_types


@dataclass(frozen=True)
class Translation:
    targets: tuple[Path, ...]  # The ports, and then the files that they need.
    backup: Path | None  # Where the file that was there is kept, outside a project. The first, if there are several.
    report: Report
    port: RulesPort | None = None  # Unless a model wrote all of it.
    backups: tuple[Path, ...] = ()
    model_port: ModelPort | None = None  # If a model wrote all of it.

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return self.port.assumptions if self.port else ()

    @property
    def kept_names(self) -> tuple[KeptName, ...]:
        return self.port.made.kept_names if self.port else ()

    @property
    def type_coverage(self) -> TypeCoverage | None:
        return self.port.made.type_coverage if self.port else None

    @property
    def untranslated(self) -> tuple[Gap, ...]:
        port = self.port or self.model_port
        return port.untranslated if port else ()


def plan(
    migration: Migration, control: Control, source: Path | None = None, *, run_tests: bool, typescript: bool = False
) -> TranslationPlan:
    """What the rules would make of it. Only `run_tests` runs the Python, to count the calls that each gap holds up."""
    task, options = migration.whole_task(source), migration.options.run
    if typescript or migration.style.typescript:
        task = replace(task, targets={file: path.with_suffix(".ts") for file, path in task.targets.items()})
    if not run_tests:
        task = replace(task, subject=replace(task.subject, tests=[]))
    recorded = (
        record_tests(task.subject, options, control, samples_types=task.is_typescript)
        if task.subject.tests
        else Recorded()
    )
    return plan_of(by_rules(task, recorded, options, Choices(), control), options, control)


def translate(
    migration: Migration,
    control: Control,
    source: Path | None = None,
    target: Path | None = None,
    model: str | Model | None = None,
    choices: Choices | None = None,
) -> Translation:
    """In a project, with no `source`, each module that has no port.

    With no `choices`, the model writes the ports if there is one, and otherwise the rules do.
    """
    model, options = model or migration.model, migration.options
    find_node(options.run.node)  # Translating may take minutes, so what would stop the check is looked for first.
    alone = _model_alone(model, choices, target)
    style = PortStyle() if alone else migration.style
    typescript = bool(choices and choices.typescript) or (style.typescript and not target)
    task = migration.task(source, target, typescript=typescript)
    port: RulesPort | ModelPort
    if alone:
        port = draft_with_model(task, alone, options, control, choices, migration.is_as_translated)
        written, backups = _save_model_port(migration, port)
    else:
        choices = choices or Choices()
        if style.camel_case and migration.own_modules(task):
            choices = replace(choices, camel_case=True, camel_case_fields=True)
        port = draft_task(task, model, options, control, choices)
        written, backups = _save_rules_port(migration, port)
    checked, ported = migration.for_task(task, source, target), Ported(migration.own_modules(task))
    report = check_written(checked, port, ported, control)
    for _ in range(MAX_ROUNDS):
        if not isinstance(port, RulesPort) or not (
            widened := withdraw_refuted_types(port, report, options.run, control)
        ):
            break
        port = widened
        written, _ = _save_rules_port(migration, port, keeps_backups=False)
        report = check_written(checked, port, ported, control)
    rules_port, model_port = (port, None) if isinstance(port, RulesPort) else (None, port)
    return Translation(tuple(written), next(iter(backups), None), report, rules_port, tuple(backups), model_port)


def _model_alone(model: str | Model | None, choices: Choices | None, target: Path | None) -> Model | None:
    """The model, if it is to write everything: by choice, because the port is CommonJS, or with no `choices`."""
    if choices and choices.engine == "model" and not model:
        raise InputError("No model is chosen. Give --model, or leave out `--engine model`.")
    commonjs = target is not None and target.suffix == ".cjs"
    alone = choices is None or choices.engine == "model" or (choices.engine == "auto" and commonjs)
    return open_model(model) if model and alone else None


def _save_rules_port(
    migration: Migration, port: RulesPort, *, keeps_backups: bool = True
) -> tuple[list[Path], list[Path]]:
    """The files that were written, and the backups that were made."""
    files = {path: text.encode() for path, text in port.texts.items()} | port.data
    if not port.choices.replace:
        refuse_to_replace_edits(files, lambda path: is_untouched(path) or migration.is_as_translated(path))
    for path in port.texts:
        forget(path)
    backups = list(save_translated(migration, port, files, keeps_backups=keeps_backups).values())
    update_manifest(port.task.helper_module.parent, port.data_files)
    backups += [save_map(path, text) for path, text in port.maps.items()]
    # What a model wrote counts as an edit, so that a later `sync` keeps it.
    pure = by_rules(port.task, port.recorded, migration.options.run, port.choices, Control()) if port.rewrites else port
    for module in port.modules:
        write_baseline(module.target, pure.texts[module.target])
    return list(files), list(filter(None, backups))


def _save_model_port(migration: Migration, port: ModelPort) -> tuple[list[Path], list[Path]]:
    backups = []
    for draft in port.module_drafts:
        prompts = "\n\n".join(entry.prompt for entry in draft.entries.values())
        author = Author("model", port.model, prompts, f"from {migration.name_of(draft.module.file.path)}")
        data = port.texts[draft.target].encode()
        backups.append(migration.save(draft.target, data, author))
        draft.finish()
        forget_baseline(draft.target)
        if not draft.keeps_edits:
            note_written({draft.target: data})
    return list(port.texts), list(filter(None, backups))


def check_written(migration: Migration, port: RulesPort | ModelPort, ported: Ported, control: Control) -> Report:
    """A check that cannot be made is a verdict by now, and not an error."""
    exploring = ExploringCheck(is_whole=not port.untranslated)

    def checker(subject: Subject, options: Options, control: Control, memory: Memory) -> tuple[Report, SourceMap]:
        # A project records for its history. Other files reuse what was recorded for the translation.
        if isinstance(port, RulesPort) and subject.project is None and port.task.subject.project is None:
            memory = port.recorded
        return exploring(subject, options, control, memory)

    try:
        report = migration.check(control, ported=ported, checker=checker)[0]
        if migration.keep(exploring.found):
            migration.update_status(control)
    except (InputError, PythonFailedError, SetupError) as error:
        report = Report("unknown", reason=str(error), python=port.python if isinstance(port, RulesPort) else None)
    if port.untranslated and report.verdict == "same":
        first, which = port.untranslated[0], "another" if isinstance(port, ModelPort) else "a"
        reason = (
            f"What was compared agrees, but {first.file}:{first.line} is not translated. "
            f"Write it by hand, or give {which} model with --model."
        )
        report = replace(report, verdict="unknown", reason=reason)
    notes = port.notes if isinstance(port, ModelPort) else describe_data_files(port.data_files)
    return replace(report, notes=(*report.notes, *notes))
