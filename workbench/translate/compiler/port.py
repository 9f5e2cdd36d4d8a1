"""Translating a set of modules. Nothing here runs the user's code or writes a file."""

import gc
import re
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.paths import own_python
from workbench.syntax.files import SourceFile
from workbench.syntax.typescript import is_typescript
from workbench.translate.compiler.linking.bundle import (
    EVERY_MEMBER,
    PROTOCOL,
    Library,
    Needs,
    fits_base_layer,
    helper_text,
    link_base_layer,
)
from workbench.translate.compiler.linking.encoding_tables import encodings_named
from workbench.translate.compiler.linking.interface import build_interface_tables
from workbench.translate.compiler.linking.requirements import requires_object_model
from workbench.translate.compiler.loading.cycles import settle_cycles
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.loading.modules import LibraryMember, RuntimeMember
from workbench.translate.compiler.loading.program import LoadedProgram, is_standard_module
from workbench.translate.compiler.lower.current_exception import TRACKING_HELPER, track_current_exception
from workbench.translate.compiler.lower.dataclass_methods import bypass_frozen_hooks
from workbench.translate.compiler.lower.dataclass_reflection import remove_unreachable_members
from workbench.translate.compiler.lower.dates import reach_dates
from workbench.translate.compiler.lower.flow import analyse_flow
from workbench.translate.compiler.lower.import_order import import_configuring_packages
from workbench.translate.compiler.lower.ownership import count_references
from workbench.translate.compiler.lower.reach import Lowering
from workbench.translate.compiler.lower.recovery import recover_from_gaps
from workbench.translate.compiler.lower.text_subclasses import keep_text_subclasses
from workbench.translate.compiler.naming.spelling import Spelling, choose_camel_case, preserve_python_names
from workbench.translate.compiler.printing.modules import ModulePrinter
from workbench.translate.compiler.printing.parts import parts_of
from workbench.translate.compiler.printing.reformatting import follow_lines
from workbench.translate.compiler.printing.statements import Line
from workbench.translate.compiler.results import Assumption, Body, ModulePort, Ports
from workbench.translate.compiler.specialise.facts import Facts, Tested
from workbench.translate.compiler.specialise.passes import CALLER_TYPES_PASS, PASSES, specialise
from workbench.translate.compiler.typescript.declared import Declared


@dataclass(frozen=True)
class CompilerSettings:
    interpreter: Interpreter = field(default_factory=lambda: Interpreter(own_python()))
    tested: Tested = field(default_factory=Tested)
    supplied: Mapping[str, Path] = field(default_factory=dict)  # The user's own JavaScript, by Python module.
    given: Mapping[tuple[SourceFile, str], Body] = field(default_factory=dict)  # Functions that a model wrote.
    shared: Needs = field(default_factory=Needs)  # What other ports need of the same helper module.
    kept: Collection[SourceFile] = ()  # Modules whose ports stay as they are, and may be written by hand.
    camel_case: bool = False
    camel_case_fields: bool = False
    passes: Collection[str] = PASSES
    format_texts: Callable[[Mapping[str, str]], Mapping[str, str]] | None = None  # For TypeScript, by file name.


def translate_modules(
    targets: Mapping[SourceFile, Path],
    helper_module: Path,
    settings: CompilerSettings | None = None,
    control: Control | None = None,
) -> Ports:
    """`targets` has every module of SOURCE, with the path of its port."""
    collects = gc.isenabled()
    gc.disable()  # The tree is many small objects that all stay alive, so collecting only costs time.
    try:
        return _translate(targets, helper_module, settings or CompilerSettings(), control)
    except RecursionError, MemoryError:
        raise InputError(
            f"{next(iter(targets)).path} or a module beside it nests too deeply to translate. "
            "Split its longest expression or chain of `elif`."
        ) from None
    finally:
        if collects:
            gc.enable()


def _find_dynamic_reason(program: LoadedProgram, settings: CompilerSettings) -> str | None:
    """Return why no type may be assumed, or None if `tsc` holds all other code to the port's signatures."""
    if CALLER_TYPES_PASS not in settings.passes:
        return "the dynamic translation was chosen"
    if settings.tested.refutes_caller_types:
        return "the tests use values outside the declared types"
    if settings.given:
        return "a model wrote a function"
    if not all(module.is_rewritten and is_typescript(module.target) for module in program.sources):
        return "not every module is being translated to TypeScript"
    return None


def _translate(
    targets: Mapping[SourceFile, Path], helper_module: Path, settings: CompilerSettings, control: Control | None
) -> Ports:
    tested, needs = settings.tested, Needs()
    program = LoadedProgram(targets, helper_module, settings.interpreter, settings.supplied)
    for each in program.sources:
        each.is_rewritten = each.file not in settings.kept
    program.note_outside_assignments(tested.patched)
    dynamic_reason = _find_dynamic_reason(program, settings)
    lowering = Lowering(
        program, settings.given, tested.attribute_names, is_run=tested.is_run, is_typed=dynamic_reason is None
    )
    needs.add(settings.shared)
    needs.members.update(tested.library_names)
    for name in sorted(needs.members):
        lowering.reach_member(name)
    reach_dates(lowering, tested.samples)
    modules = lowering.run(control)
    remove_unreachable_members(modules, lowering.optional_statements, {*needs.members, *tested.attribute_names})
    keep_text_subclasses(modules)
    count_references(modules)
    track_current_exception(lowering, modules, is_required=TRACKING_HELPER in settings.shared.helpers)
    recover_from_gaps(lowering, modules)
    import_configuring_packages(program.sources)
    settle_cycles(modules)
    for module in modules:
        analyse_flow(module)
    facts = Facts(program, modules, tested, dynamic_reason)
    spelling = (
        choose_camel_case(facts, renames_fields=settings.camel_case_fields) if settings.camel_case else Spelling()
    )
    types, coverage = specialise(facts, settings.passes)
    bypass_frozen_hooks(modules)
    preserve_python_names(facts, spelling)
    declared = Declared(facts, types) if facts.is_typescript else None
    printers = [ModulePrinter(each, spelling, declared if is_typescript(each.target) else None) for each in modules]
    printed = _format_typescript({printer: printer.lines() for printer in printers}, settings)
    ports = [_describe_port(printer, lines, needs) for printer, lines in printed.items()]
    needs.members.update(
        f"{each.name}:{variable.name}" for each in modules if not each.is_source for variable in each.exported
    )
    needs.attributes.update(tested.attribute_names, (name.rpartition(".")[2] for name in tested.library_names))
    if any(cls.native_bases or cls.is_opaque for cls in facts.hierarchy):
        needs.attributes.add(EVERY_MEMBER)  # Callers may use whatever such a class inherits.
    texts = [each.file.data for each in program.sources if re.search(b"(?i)encod|decod", each.file.data)]
    needs.encodings.update(encodings_named(texts), tested.encodings if texts else ())
    count = len(program.sources)
    link = partial(
        _link, program, needs, needs_object_model=requires_object_model(facts), is_required=facts.tests_need_runtime
    )
    return Ports(
        tuple(ports[:count]),
        tuple(ports[count:]),
        link,
        kept_names=spelling.kept_names,
        type_coverage=coverage,
    )


def _join_lines(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def _format_typescript(
    printed: dict[ModulePrinter, list[Line]], settings: CompilerSettings
) -> dict[ModulePrinter, list[Line]]:
    names = {printer: f"{index}.ts" for index, printer in enumerate(printed) if printer.declared}
    if not names or settings.format_texts is None:
        return printed
    texts = settings.format_texts({name: _join_lines(printed[printer]) for printer, name in names.items()})
    return printed | {printer: follow_lines(printed[printer], texts[name]) for printer, name in names.items()}


def _describe_port(printer: ModulePrinter, lines: list[Line], needs: Needs) -> ModulePort:
    module = printer.module
    needs.add(printer.names.needs)
    file = str(module.file.path)
    assumptions = (Assumption(file, *key, tuple(sorted(lines))) for key, lines in module.assumed.items())
    return ModulePort(
        module.file,
        module.target,
        module.kind,
        _join_lines(lines),
        tuple((each.origin.lineno, each.origin.col_offset) if each.origin and each.is_own else None for each in lines),
        tuple(sorted(assumptions, key=lambda item: item.lines[0])),
        tuple(dict.fromkeys(module.gaps)) if module.kind in ("source", "installed") else (),
        module.function_lines,
        tuple(printer.exported_names()),
        partial(parts_of, module, lines, printer.names.helpers),
    )


def _link(program: LoadedProgram, needs: Needs, *, needs_object_model: bool, is_required: bool) -> str:
    libraries = _libraries(program, needs)
    if not (needs.helpers or needs.methods or libraries or is_required):
        return ""
    if not (libraries or needs_object_model) and fits_base_layer(program.scripts, needs):
        return link_base_layer(program.scripts, needs)
    needs.helpers.add(PROTOCOL)
    overridden = (module.name for module in program.modules if module.kind == "library" and module.lowered)
    module_names = set(filter(is_standard_module, ["builtins", "types", *libraries, *overridden]))
    interface = latest = program.interpreter.describe_interface(module_names)
    if program.interpreter.version < sys.version_info[:2]:
        latest = Interpreter(own_python()).describe_interface(module_names)
    return helper_text(program.scripts, needs, libraries, partial(build_interface_tables, interface, latest))


def _libraries(program: LoadedProgram, needs: Needs) -> dict[str, Library]:
    scripts, libraries = program.scripts, dict[str, Library]()
    for module, _, path in sorted(name.partition(":") for name in needs.members):
        namespace = program.namespace(module)
        if namespace is None or not (namespace.script or module == "builtins"):
            continue
        names = [path.partition(".")[0]]
        if path in ("", EVERY_MEMBER):
            names = [*(scripts.exported(namespace.script) if namespace.script else ()), *program.builtin_names(module)]
        members = dict(libraries[namespace.name].members) if namespace.name in libraries else {}
        for name in names:
            found = program.find_implementation(namespace, name) if path == name else program.member(namespace, name)
            if isinstance(found, RuntimeMember) and (own := scripts.export(scripts.runtime, found.name)):
                members[name] = own
            elif isinstance(found, LibraryMember) and found.namespace is namespace and namespace.script:
                pair = (each for each in (name, f"get_{name}", f"set_{name}") if found.piece is None or each == name)
                members.update({each: piece for each in pair if (piece := scripts.export(namespace.script, each))})
        libraries[namespace.name] = Library(members, namespace.script, namespace.rule.compiled or module == "builtins")
    return libraries
