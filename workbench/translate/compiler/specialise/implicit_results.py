"""Implicit `return None` statements that are not meant to run. They throw, and so stay out of the result type."""

import ast

from workbench.translate.compiler.inference.aliases import Aliases
from workbench.translate.compiler.inference.callers import format_subject
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.tree import Array, Call, Const, Function, Op, Return, Runtime, Throw, is_op


def _list_statically_accessed_names(facts: Facts) -> set[object]:
    """Return the attribute names that are read through `super()` or a class, and so may skip an override."""
    return {
        getattr(node.arguments[1], "value", None)
        for nodes in facts.nodes.values()
        for node in nodes
        if isinstance(node, Op)
        and node.name in ("callMethod", "getattr")
        and (is_op(node.arguments[0], "superOf") or facts.hierarchy.named(node.arguments[0]))
    }


def _is_empty(function: Function) -> bool:
    values = [statement.value if isinstance(statement, Return) else statement for statement in function.body]
    return all(value is None or (isinstance(value, Const) and value.value is None) for value in values)


def _seal_abstract_methods(facts: Facts) -> None:
    accessed_names = _list_statically_accessed_names(facts)
    for cls in facts.hierarchy:
        is_subclassed = any(
            f"{item.module.name}:{item.node.qualified_name}" in facts.tested.subclassed for item in cls.family
        )
        if not (cls.module.is_source and cls.is_plain_abc) or is_subclassed or None in accessed_names:
            continue
        for member in cls.definitions:
            function = member.value
            is_unreachable = (
                member.is_abstract and member.kind in ("method", "get") and member.name not in accessed_names
            )
            if is_unreachable and isinstance(function, Function) and _is_empty(function):
                error = Call(Runtime("NotImplementedError"), [Const(function.qualified_name)], is_new=True)
                function.body = [
                    Throw(
                        error, origin=function.origin.body[-1] if isinstance(function.origin, ast.FunctionDef) else None
                    )
                ]


def _seal_final_match(facts: Facts, aliases: Aliases, module: Module, function: Function) -> None:
    """A function that ends in `match` is assumed to return from a case, if its result annotation says so."""
    match function.origin, function.body:
        case ast.FunctionDef(body=[*_, ast.Match()], returns=ast.expr() as returns), [*_, Return(Const(None)) as last]:
            subject, annotation = format_subject(function), ast.unparse(returns)
            is_implicit = not isinstance(last.origin, ast.Return) and not function.is_generator
            forms = aliases.read_annotation(module, "", returns)
            admits_none = any(form.kind in ("any", "none") or form.name == "object" for form in forms)
            if is_implicit and not admits_none and subject not in facts.tested.failed_guards:
                error = Op("createMismatchError", [Const(None), Const(subject), Array([Const(annotation)])])
                function.body[-1] = Throw(error, origin=last.origin)


def seal_implicit_results(facts: Facts) -> None:
    _seal_abstract_methods(facts)
    aliases = Aliases(facts.program.sources)
    for module in facts.program.sources:
        for node in facts.nodes.get(module, ()):
            if isinstance(node, Function) and not node.given:
                _seal_final_match(facts, aliases, module, node)
