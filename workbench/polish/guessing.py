"""A function with its commonest helpers spelled as plain JavaScript, from which a model's tokens are guessed.

It need not be right. It is never checked or kept, and changes only how fast the model writes.
"""

from collections.abc import Collection

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of
from workbench.translate.model.asking import prompt_texts
from workbench.translate.model.assembly import parse

MOST_DEPTH = 60


def guessed_rewrite(javascript: str, helpers: Collection[str]) -> str:
    forms = {name: form for name, form in prompt_texts("polish")["guesses"].items() if name.split()[0] in helpers}
    return _spelled(parse(javascript), forms, 0)


def _spelled(node: Node, forms: dict[str, str], depth: int) -> str:
    if depth > MOST_DEPTH or not node.text:
        return text_of(node)
    is_loop = node.type == "for_in_statement"
    call = node.child_by_field_name("right") if is_loop else node
    if call and call.type == "call_expression":
        arguments = children_of(call.child_by_field_name("arguments"))
        name = f"{text_of(call.child_by_field_name('function'))} {len(arguments)}"
        if form := forms.get(f"{name} loop" if is_loop else name):
            parts = {part: node.child_by_field_name(part) for part in ("left", "body")}
            named = {part: _spelled(inner, forms, depth + 1) for part, inner in parts.items() if inner}
            return form.format(*(_spelled(each, forms, depth + 1) for each in arguments), **named)
    text, end = "", 0
    for child in node.children:
        text += node.text[end : child.start_byte - node.start_byte].decode() + _spelled(child, forms, depth + 1)
        end = child.end_byte - node.start_byte
    return text + node.text[end:].decode()
