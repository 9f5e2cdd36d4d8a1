"""Asking a model for one function of a port by the built-in translator."""

import ast
from dataclasses import replace
from textwrap import dedent, indent

from tree_sitter import Node

from workbench.control import Control
from workbench.llm.grammar import code_after
from workbench.llm.worker import Model
from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import SourceFile
from workbench.syntax.words import plain_name
from workbench.translate.by_rules import ModelRewrite, RulesPort
from workbench.translate.compiler.results import Body
from workbench.translate.model.answers import answer_start, without_chatter
from workbench.translate.model.asking import segment_prompt
from workbench.translate.model.assembly import parse
from workbench.translate.model.evidence import evidence_of
from workbench.translate.model.prompt import without_annotations
from workbench.translate.model.segments import Function, Segment, opening_of

Place = tuple[SourceFile, str]


def rewrites_for(
    port: RulesPort, place: Place, model: Model, attempt: int, problem: str, control: Control
) -> list[ModelRewrite]:
    file, name = place
    part = next(module for module in port.modules if module.source == file).functions.get(name)
    if part is None:
        return []
    nodes = (node for node in ast.walk(ast.parse(file.text)) if isinstance(node, Function))
    node = next(node for node in nodes if node.lineno == part.source_lines[0])
    segment, evidence = _segment(file, name, node), evidence_of(file, name, port.recorded.recordings.values())
    start = answer_start(segment)
    control.report(f"Asking {model.name} for {name}")
    prompt = segment_prompt(
        segment,
        [],
        _callees(port, node),
        attempt,
        problem,
        evidence.text(),
        big_integers=evidence.has_big_integers,
    )
    prompt = replace(prompt, grammar=code_after(start, comments=False), drafts=[part.text])
    first = model.complete(prompt, control)
    texts = (without_chatter(start, answer.text) for answer in (first, *first.others) if not answer.cut_off)
    return [ModelRewrite(body, model.name, prompt.text) for text in texts if (body := _body(parse(text)))]


def _segment(file: SourceFile, name: str, node: Function) -> Segment:
    owner = name.rpartition(".")[0].rpartition(".")[2]
    if not owner:
        node.decorator_list = []
    opening = opening_of(node, is_method=bool(owner))
    node.decorator_list = []  # The rules have written those.
    if ast.get_docstring(node) is not None and len(node.body) > 1:
        del node.body[0]
    code = f"class {owner}:\n{indent(ast.unparse(node), '    ')}" if owner else ast.unparse(node)
    python = without_annotations(SourceFile(file.path, f"{code}\n"))
    return Segment(name, "method" if owner else "function", python, node.lineno, "", owner=owner, opening=opening)


def _callees(port: RulesPort, function: Function) -> list[str]:
    """The signatures, as the port has them, of the functions, methods and classes that it names."""
    names = {plain_name(node.id) for node in ast.walk(function) if isinstance(node, ast.Name)}
    members = {plain_name(node.attr) for node in ast.walk(function) if isinstance(node, ast.Attribute)}
    found = []
    for node in (node for module in port.modules for node in walk(parse(module.text))):
        name, parameters = (text_of(node.child_by_field_name(field)) for field in ("name", "parameters"))
        if node.type != "method_definition":
            if parameters and plain_name(name) in (names | members) - {plain_name(function.name)}:
                found.append(f"function {name}{parameters}")
        elif node.parent and node.parent.parent:
            owner = text_of(node.parent.parent.child_by_field_name("name"))
            if plain_name(name) in members or (name == "constructor" and plain_name(owner) in names):
                found.append(f"class {owner} {{ {name}{parameters} }}")
    return list(dict.fromkeys(found))


def _body(root: Node) -> Body | None:
    """Of the first function in the answer."""
    for node in () if root.has_error else walk(root):
        parameters, block = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        if parameters and block:
            inside = text_of(block)[1:-1] if block.type == "statement_block" else f"return {text_of(block)};"
            return Body(text_of(parameters), dedent(inside).strip())
    return None
