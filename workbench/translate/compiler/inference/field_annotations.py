"""The types that a class's annotations give its fields, as a type checker would read them."""

import ast
from collections.abc import Iterator

from workbench.translate.compiler.specialise.hierarchy import Class

_SCALAR_CLASSES = (bool, int, float, str)


def _get_implied_annotation(value: ast.expr, arguments: ast.arguments) -> ast.expr | None:
    match value:
        case ast.Constant(constant) | ast.UnaryOp(ast.USub(), ast.Constant(constant)) if (
            type(constant) in _SCALAR_CLASSES
        ):
            return ast.Name(type(constant).__name__)
        case ast.Name(name):
            return next(
                (item.annotation for item in ast.walk(arguments) if isinstance(item, ast.arg) and item.arg == name),
                None,
            )
    return None


def list_field_annotations(cls: Class) -> Iterator[tuple[str, ast.expr | None]]:
    """Yield each field that the body of `cls` annotates, and each that an annotated `__init__` assigns."""
    body = cls.node.origin.body
    for statement in body:
        match statement:
            case ast.AnnAssign(ast.Name(name), annotation):
                yield name, annotation
    for method in (
        statement for statement in body if isinstance(statement, ast.FunctionDef) and statement.name == "__init__"
    ):
        is_annotated = method.returns or any(argument.annotation for argument in method.args.args)
        for statement in method.body if is_annotated else ():
            match statement:
                case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), annotation):
                    yield name, annotation
                case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                    yield name, _get_implied_annotation(value, method.args)
