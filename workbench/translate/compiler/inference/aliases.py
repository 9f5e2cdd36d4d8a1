"""Reading annotations that name type aliases, type variables or `Self`."""

import ast
from collections.abc import Iterator, Sequence

from workbench.translate.compiler.expected import ANYTHING, Form, Forms, joined, of_annotation, one
from workbench.translate.compiler.loading.modules import Module

MAX_DEPTH = 4  # Of aliases within aliases, which also ends a recursive one.

_TYPED_DICT_ANNOTATION = ast.Name("TypedDict")


def _list_aliases(body: list[ast.stmt], typed_dict_names: set[str]) -> Iterator[tuple[str, ast.expr]]:
    """`typed_dict_names` gets the name of each `TypedDict` class, so that its subclasses are found too."""
    for statement in body:
        match statement:
            case ast.If(body=first, orelse=second):
                yield from _list_aliases([*first, *second], typed_dict_names)
            case ast.ClassDef(name, bases) if any(
                ast.unparse(base).rpartition(".")[2] in typed_dict_names for base in bases
            ):
                typed_dict_names.add(name)
                yield name, _TYPED_DICT_ANNOTATION
            case (
                ast.TypeAlias(ast.Name(name), value=value)
                | ast.Assign([ast.Name(name)], value)
                | ast.AnnAssign(ast.Name(name), value=ast.expr() as value)
            ):
                yield name, value


class Aliases:
    def __init__(self, modules: Sequence[Module]) -> None:
        typed_dict_names = {"TypedDict"}
        self._by_module = {module: dict(_list_aliases(module.tree.body, typed_dict_names)) for module in modules}
        self._class_names = {
            node.name
            for module, aliases in self._by_module.items()
            for node in ast.walk(module.tree)
            if isinstance(node, ast.ClassDef) and node.name not in aliases
        }

    def _find_alias(self, module: Module, name: str) -> tuple[Module, ast.expr] | None:
        """Return the module's own alias, or else the only one of that name."""
        owners = (
            [module]
            if name in self._by_module[module]
            else [owner for owner, aliases in self._by_module.items() if name in aliases]
        )
        return (
            (owners[0], self._by_module[owners[0]][name])
            if len(owners) == 1 and name not in self._class_names
            else None
        )

    def read_annotation(self, module: Module, class_name: str, node: ast.expr | None) -> Forms:
        return self._expand(module, class_name, of_annotation(node), 0)

    def _expand(self, module: Module, class_name: str, forms: Forms, depth: int) -> Forms:
        return joined(self._expand_form(module, class_name, form, depth) for form in forms)

    def _expand_form(self, module: Module, class_name: str, form: Form, depth: int) -> Forms:
        if form.kind != "instance" or form.parts:
            parts = tuple(self._expand(module, class_name, part, depth) for part in form.parts)
            return frozenset({Form(form.kind, parts, form.name)})
        if alias := self._find_alias(module, form.name):
            if alias[1] is _TYPED_DICT_ANNOTATION:
                return frozenset({Form("dict", (one("str"), ANYTHING), form.name)})
            return (
                self._expand(alias[0], class_name, of_annotation(alias[1]), depth + 1)
                if depth < MAX_DEPTH
                else ANYTHING
            )
        return frozenset({Form("instance", name=class_name) if form.name == "Self" else form})
