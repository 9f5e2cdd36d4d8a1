"""Notes on SOURCE's functions what they are expected to take and give."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.translate.compiler.expected import Forms, Samples, joined, of_values
from workbench.translate.compiler.inference.aliases import Aliases
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Const, Function, Parameter


def note_expectations(facts: Facts) -> None:
    samples, aliases = facts.tested.samples, Aliases(facts.program.sources)
    noted = set[Function]()
    for cls in (each for each in facts.hierarchy if each.module.is_source):
        for member in (each for each in cls.definitions if isinstance(each.value, Function)):
            assert isinstance(member.value, Function)
            heirs = (each for each in (cls, *cls.descendants) if each.owner_of(member.name) is cls)
            seen = [samples[key] for each in heirs if (key := f"{each.node.name}.{member.name}") in samples]
            read = partial(aliases.read_annotation, cls.module, cls.node.name)
            _note(member.value, [] if member.kind == "set" else seen, read, skipped=member.kind != "static")
            noted.add(member.value)
    for module in facts.program.sources:
        read = partial(aliases.read_annotation, module, "")
        for function in (each for each in walk(*module.body) if isinstance(each, Function) and each not in noted):
            seen = [*filter(None, [samples.get(f"{module.name}:{function.qualified_name}")])]
            _note(function, seen, read, skipped=0)


def _note(
    function: Function, samples: list[Samples], read: Callable[[ast.expr | None], Forms], *, skipped: int
) -> None:
    """`skipped` is how many parameters come before those that a caller gives."""
    if not isinstance(origin := function.origin, ast.FunctionDef | ast.AsyncFunctionDef):
        return
    function.is_called_by_tests = bool(samples)
    annotations = {each.arg: each.annotation for each in ast.walk(origin.args) if isinstance(each, ast.arg)}
    for at, parameter in enumerate(function.parameters[skipped:]):
        values = [value for each in samples for value in _given(each.arguments, parameter, at)]
        parameter.is_annotated = annotations.get(parameter.name) is not None
        parameter.expected = _best(read(annotations.get(parameter.name)), of_values(values))
        parameter.refused = of_values(
            [value for each in samples for value in _given(each.refused_arguments, parameter, at)]
        )
        default = parameter.default
        if isinstance(default, Const) and (parameter.expected or default.value is not None):
            parameter.expected = joined([parameter.expected, of_values([default.value])])
    results = of_values([value for each in samples for value in each.results])
    function.expected = _best(read(origin.returns), results)


def _given(arguments: dict[str | int, list[Any]], parameter: Parameter, at: int) -> list[object]:
    if parameter.kind == "star":
        later = (values for place, values in arguments.items() if isinstance(place, int) and place >= at)
        return [value for values in later for value in values]
    by_place = arguments.get(at, []) if parameter.kind.startswith("positional") else []
    return [*by_place, *arguments.get(parameter.name, [])]


def _best(annotated: Forms, seen: Forms) -> Forms:
    """Both, since tests show only some cases and annotations are not always true."""
    aware = {form for form in seen if form.kind == "aware"}
    stated = frozenset(form for form in annotated if not (aware and form.kind == "datetime"))
    return joined([stated, seen])
