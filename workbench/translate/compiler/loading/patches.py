"""Edits to the source of a standard module, made before it is translated. docs/libraries.md describes the formats."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping

from workbench.translate.compiler.loading.bindings import bindings_in
from workbench.translate.compiler.loading.versions import Value


class UnmatchedPatchError(LookupError):
    """The source lacks the text or definition that `args[0]` describes."""


def evaluate_condition(condition: str, behaviour: Mapping[str, Value]) -> bool:
    """Evaluate version table entries joined by `and` and `not`, such as "hasA and not hasB"."""
    terms = condition.replace("(", "").replace(")", "").split(" and ")
    return all(bool(behaviour[term.removeprefix("not ")]) != term.startswith("not ") for term in terms)


def apply_replacements(text: str, replacements: Mapping[str, str]) -> str:
    for old_text, new_text in replacements.items():
        if old_text not in text:
            raise UnmatchedPatchError(f"the text {old_text!r}")
        text = text.replace(old_text, new_text)
    return text


def apply_patch(module_name: str, text: str, patch_text: str, behaviour: Mapping[str, Value]) -> str:
    """Return `text` with the functions and methods of `patch_text` in place of those of the same names."""
    return _Patcher(module_name, text, patch_text, behaviour).apply()


def _get_line_range(node: ast.stmt) -> slice:
    first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return slice(first_line - 1, node.end_lineno)


def _find_definition[Node: (ast.ClassDef, ast.FunctionDef)](
    body: list[ast.stmt], kind: type[Node], name: str
) -> Node | None:
    return next((node for node in body if isinstance(node, kind) and node.name == name), None)


def _collect_names(tree: ast.AST) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, (ast.Name, ast.Attribute)))
    return {node.id if isinstance(node, ast.Name) else node.attr for node in nodes}


class _Patcher:
    def __init__(self, module_name: str, text: str, patch_text: str, behaviour: Mapping[str, Value]) -> None:
        self.module_name, self.behaviour = module_name, behaviour
        self.lines, self.body = text.split("\n"), ast.parse(text).body
        self.patch_lines, self.patch_tree = patch_text.split("\n"), ast.parse(patch_text)
        self.text, self.patch_names = text, _collect_names(self.patch_tree)
        self.edits: list[tuple[slice, list[str]]] = []

    def apply(self) -> str:
        header: list[str] = []
        footer: list[str] = []
        for node in self._select_statements(self.patch_tree.body):
            if isinstance(node, ast.ClassDef):
                self._patch_class(node)
            elif isinstance(node, ast.FunctionDef) and not self._is_helper(node):
                self._replace_function(node, self.body, node.name)
            elif isinstance(node, ast.ImportFrom) and node.module == self.module_name:
                header += self._convert_own_import(node)
            else:
                (footer if isinstance(node, ast.Expr) else header).extend(self._extract_lines(node, 0))
        header_index = next(_get_line_range(node).start for node in self.body if not isinstance(node, ast.Expr))
        self.edits.append((slice(header_index, header_index), header))
        for line_range, lines in sorted(self.edits, key=lambda edit: (edit[0].start, edit[0].stop), reverse=True):
            self.lines[line_range] = lines
        return "\n".join([*self.lines, *footer, ""])

    def _select_statements(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Yield the statements that apply to this interpreter, without docstrings."""
        for node in body:
            if isinstance(node, ast.If):
                is_selected = evaluate_condition(ast.unparse(node.test), self.behaviour)
                yield from self._select_statements(node.body if is_selected else node.orelse)
            elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                yield node

    def _extract_lines(self, node: ast.stmt, indent_width: int) -> list[str]:
        text = textwrap.dedent("\n".join(self.patch_lines[_get_line_range(node)]))
        return ["", *textwrap.indent(text, " " * indent_width).split("\n")]

    def _convert_own_import(self, node: ast.ImportFrom) -> list[str]:
        """Drop the names that the patched module defines. The rest come from the library's other parts."""
        defined_names = bindings_in(self.body, "").names
        names = (alias.name for alias in node.names if not alias.name.startswith("_original_"))
        return [f"from {node.module} import {name}" for name in names if name not in defined_names]

    def _patch_class(self, node: ast.ClassDef) -> None:
        original = _find_definition(self.body, ast.ClassDef, node.name)
        if original is None:
            raise UnmatchedPatchError(f"the class {node.name}")
        for member in self._select_statements(node.body):
            assert isinstance(member, ast.FunctionDef), "a class in a patch holds only methods"
            self._replace_function(member, original.body, f"{node.name}.{member.name}")

    def _is_helper(self, node: ast.FunctionDef) -> bool:
        """Return whether the function is private and new, and the patch or a text replacement calls it."""
        is_called = node.name in self.patch_names or f"{node.name}(" in self.text
        return node.name.startswith("_") and is_called and not _find_definition(self.body, ast.FunctionDef, node.name)

    def _replace_function(self, node: ast.FunctionDef, body: list[ast.stmt], qualified_name: str) -> None:
        original = _find_definition(body, ast.FunctionDef, node.name)
        if original is None:
            raise UnmatchedPatchError(f"the function {qualified_name}")
        lines = self._extract_lines(node, original.col_offset)
        line_range, original_name = _get_line_range(original), f"_original_{node.name.strip('_')}"
        if original_name in _collect_names(node):
            original_text = "\n".join(self.lines[line_range])
            lines = [re.sub(rf"\bdef {node.name}\b", f"def {original_name}", original_text, count=1), *lines]
        self.edits.append((line_range, lines))
