"""Asking a model to mend the suspect lines, given their Python and the values that differ."""

import re
from collections.abc import Iterator
from dataclasses import replace
from string import Template
from textwrap import dedent, indent

from workbench.control import Control
from workbench.llm.grammar import code_after
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Model, Prompt
from workbench.repair.site import Candidate, Site
from workbench.translate.model.asking import CANDIDATES, CANDIDATES_TEMPERATURE, MOST_SIGNATURES, prompt_texts
from workbench.translate.model.evidence import evidence_of

MAX_LINES = 60  # A longer function is shown only around the suspect.
_LITERAL = re.compile(r""""([^"\n]+)"|'([^'\n]+)'|\b(\d+(?:\.\d+)?)\b""")
_FENCE = "```"
_ANSWER_START = f"{_FENCE}javascript\n"


def from_the_model(model: Model, control: Control, site: Site) -> Iterator[Candidate]:
    """First for the suspect line alone, and then for its whole function."""
    finding = site.finding
    if not finding.target_lines or site.source is None:
        return
    python = "\n".join(site.source.lines[line - 1] for line in finding.source_lines)
    first = finding.target_lines[0]
    pieces = [(python, range(first, first + 1))] if python else []
    if len(site.function_lines) <= MAX_LINES:
        pieces.append((site.python, site.function_lines))
    for ours, lines in pieces:
        old = site.file.lines
        theirs = dedent("\n".join(old[lines.start - 1 : lines.stop - 1]))
        prompt = _prompt(site, dedent(ours), theirs, is_whole=lines == site.function_lines)
        # The likeliest answer first, and only if that is not proved several others.
        for asked in (prompt, replace(prompt, count=CANDIDATES, temperature=CANDIDATES_TEMPERATURE)):
            try:
                answer = model.complete(asked, control)
            except TooLongError:
                return
            for written in dict.fromkeys(each.text for each in (answer, *answer.others) if not each.cut_off):
                code = indent(dedent(written.partition(f"\n{_FENCE}")[0]).strip("\n"), site.margin(lines.start))
                if code and not _names_test_values(site, code):
                    text = "\n".join([*old[: lines.start - 1], code, *old[lines.stop - 1 :]])
                    yield Candidate("model", f"Take the lines that {model.name} wrote", text, prompt.text)


def _names_test_values(site: Site, code: str) -> bool:
    """Whether it has a literal that the failing call shows and that neither program has, as a special case would."""
    finding = site.finding
    shown = " ".join(filter(None, [finding.call, *(value.python for value in finding.inputs)]))
    known = f"{site.file.text} {site.source.text if site.source else ''} 0 1"
    return bool((_literals(code) & _literals(shown)) - _literals(known))


def _literals(text: str) -> set[str]:
    return {"".join(found) for found in _LITERAL.findall(text)}


def _prompt(site: Site, python: str, javascript: str, *, is_whole: bool) -> Prompt:
    texts, finding = prompt_texts("repair"), site.finding
    facts = [f"{v.name} is {v.python} in Python, and {v.javascript} in JavaScript." for v in finding.variables]
    if finding.call:
        facts.append(f"{finding.call} {finding.expected} in Python, but in JavaScript it {finding.actual}.")
    problem = "\n".join(filter(None, [*_evidence(site, is_whole), f"{finding.message}.", *facts, finding.cause]))
    template = Template(texts["request"])
    example = template.substitute(texts["example"])
    answer = f"{_ANSWER_START}{texts['example']['mended']}\n{_FENCE}"
    request = template.substitute(python=python, javascript=javascript, problem=problem)
    messages = [("user", example), ("assistant", answer), ("user", request)]
    # A single line may open a block that it does not close.
    grammar = code_after("", goes_on=True) if is_whole and site.scope else ""
    text = "\n\n".join([example, answer, request, _ANSWER_START])
    return Prompt(messages, _ANSWER_START, text, [f"\n{_FENCE}"], grammar=grammar)


def _evidence(site: Site, is_whole: bool) -> Iterator[str]:
    """The function's types and, for all of it, its recorded calls and the signatures of what it calls."""
    pairs = site.state.pairs
    ours = next((left for left, right in pairs.scopes.items() if site.scope and right == site.scope.id), None)
    if ours is not None:
        scope, recordings = pairs.source.scopes[ours], (each.recording for each in site.state.comparisons)
        evidence = evidence_of(pairs.source.files[scope.file], pairs.source.qualified_name(scope), recordings)
        yield evidence.text(with_calls=is_whole)
    called = {name for item in site.statements(site.function_lines) for name in item.usage.calls}
    callees = [x for x in pairs.target.scopes if x.kind == "function" and x.name in called and x is not site.scope]
    if is_whole and callees:
        yield prompt_texts("segment")["signatures"]
        yield from (f"{pairs.target.qualified_name(x)}({', '.join(x.parameters)})" for x in callees[:MOST_SIGNATURES])
