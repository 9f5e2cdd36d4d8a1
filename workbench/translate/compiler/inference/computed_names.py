"""What is known of an attribute's name that is computed at run time."""

from workbench.translate.compiler.tree import Const, Expression, Op, Template, Var


def find_name_prefix(node: Expression) -> str:
    """Return the text that the string `node` is sure to start with."""
    match node:
        case Const(str(text)):
            return text
        case Template([first, *_]) | Op("add", [first, _]):
            return find_name_prefix(first)
        case Op("mod", [Const(str(text)), _]):
            return text.partition("%")[0]
        case Op("callMethod", [Const(str(text)), Const("format"), *_]):
            return text.partition("{")[0]
        case Op("callMethod", [text, Const("lower")]):
            prefix = find_name_prefix(text)
            return prefix.lower() if prefix.isascii() else ""
        case Var(reaching=[definition]) if definition.kind == "value" and definition.value and not definition.path:
            return find_name_prefix(definition.value)
    return ""
