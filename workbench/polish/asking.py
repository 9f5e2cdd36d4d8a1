"""The prompt for polishing one function, and the bodies in its answers."""

import ast
import copy
from collections.abc import Iterator
from string import Template

from workbench.llm.grammar import code_after
from workbench.llm.worker import Completion, Prompt
from workbench.polish.functions import PortFunction
from workbench.polish.guessing import guessed_rewrite
from workbench.polish.helper_import import helper_names
from workbench.polish.simplicity import comments_of
from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import SourceFile
from workbench.translate.model.answers import without_chatter
from workbench.translate.model.asking import CANDIDATES, CANDIDATES_TEMPERATURE, prompt_texts
from workbench.translate.model.assembly import parse
from workbench.translate.model.evidence import definition_of
from workbench.translate.model.prompt import without_annotations
from workbench.translate.model.segments import js_name

_FENCE = "```"
_CODE_START = f"{_FENCE}javascript\n"


def python_text(file: SourceFile, name: str) -> str:
    """Without what takes tokens and says nothing of what it does."""
    if (node := copy.deepcopy(definition_of(file, name))) is None:
        return ""
    if ast.get_docstring(node) is not None and len(node.body) > 1:
        del node.body[0]
    node.decorator_list = []
    return without_annotations(SourceFile(file.path, f"{ast.unparse(node)}\n"))


def _head(function: PortFunction) -> str:
    name = function.scope.name
    return function.head(js_name(name) if name.isidentifier() else "method")


def polish_prompt(function: PortFunction, python: str, facts: str, attempt: int, problem: str) -> Prompt:
    texts = prompt_texts("polish")
    template, head = Template(texts["request"]), _head(function)
    javascript = head + function.body.replace(f"\n{function.margin}", "\n")
    if problem:
        facts += f"\n{texts['retry']}{problem}"
    messages = [
        ("user", f"{texts['instruction']}\n\n{template.substitute(texts['example'])}"),
        ("assistant", f"{_CODE_START}{texts['example']['polished']}\n{_FENCE}"),
        ("user", template.substitute(python=python, facts=facts.strip(), javascript=javascript)),
    ]
    start = f"{_CODE_START}{head}{{"
    return Prompt(
        messages,
        start,
        "\n\n".join([*(text for _, text in messages), start]),
        [f"\n{_FENCE}"],
        most_tokens=60 + len(javascript) // 2,  # Half as many again as it has now.
        temperature=CANDIDATES_TEMPERATURE if attempt else 0.0,
        seed=attempt,
        grammar=code_after("{", comments=bool(comments_of(function.body))),
        drafts=[guessed_rewrite(javascript, helper_names(function.file.text))],
        count=CANDIDATES if attempt else 1,
    )


def bodies_in(completion: Completion, function: PortFunction) -> Iterator[str]:
    """With their braces, and at the function's own margin."""
    for answer in (completion, *completion.others):
        root = parse(without_chatter(f"{_head(function)}{{", answer.text))
        block = next((node for node in walk(root) if node.type == "statement_block"), None)
        if block and not answer.cut_off and not root.has_error:
            first, *rest = text_of(block).split("\n")
            yield "\n".join([first, *(function.margin + line if line.strip() else "" for line in rest)])
