"""Python modules, and the things that an imported name can stand for."""

from __future__ import annotations

import ast
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from workbench.errors import InputError
from workbench.syntax.files import SourceFile
from workbench.translate.compiler.linking.scripts import Piece, Script
from workbench.translate.compiler.loading.bindings import (
    FUNCTIONS,
    Binding,
    bindings_in,
    dotted_name,
    statements_in,
)
from workbench.translate.compiler.loading.folding import Folder
from workbench.translate.compiler.loading.libraries import Rule
from workbench.translate.compiler.results import ASSUMPTIONS, Gap
from workbench.translate.compiler.tree import Expression, Statement, Variable

if TYPE_CHECKING:
    from workbench.translate.compiler.loading.program import LoadedProgram


@dataclass(eq=False)
class Module:
    """`kind` says whose it is: SOURCE's, an installed package's, the interpreter's, or one of our own libraries'."""

    program: LoadedProgram = field(repr=False)
    name: str
    file: SourceFile = field(repr=False)
    target: Path
    kind: Literal["source", "installed", "standard", "library"]
    overriding: Namespace | None = field(default=None, repr=False)  # Whose earlier members replace this one's own.

    def __post_init__(self) -> None:
        self.star_imports: list[str] = []
        self.expanded: set[ast.stmt] = set()  # The imports that were star imports.
        self.is_folding = False
        self.is_rewritten = True
        self.gaps: list[Gap] = []
        self.assumed: dict[tuple[str, str, str], set[int]] = {}
        self.lowered: dict[ast.stmt, list[Statement]] = {}
        self.body: list[Statement] = []
        self.imported: dict[Module, None] = {}  # Those that must have run before it, in order.
        self.exported: set[Variable] = set()
        self.reexported: dict[str, Expression] = {}
        self.type_definitions: list[ast.stmt] = []  # Aliases and `TypedDict` classes that only annotations name.
        self.reexported_types: dict[str, Variable] = {}
        self.is_value = False  # Code holds the module itself, and so may ask for any of its names.
        self.lazy_imports: dict[str, ast.Import | ast.ImportFrom] = {}  # By the name that each binds.
        self.is_lazy = False  # It runs when a lazy import of it is first used.
        self.has_future_annotations = False
        self.cycle: list[Module] = []  # The modules that import it and that it imports, with itself.

    @property
    def is_source(self) -> bool:
        return self.kind == "source"

    @property
    def is_package(self) -> bool:
        return self.file.path.name == "__init__.py"

    @property
    def package(self) -> str:
        return self.name if self.is_package else self.name.rpartition(".")[0]

    @cached_property
    def tree(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                if self.is_source:  # The parser alone allows `break` outside a loop.
                    compile(self.file.text, self.file.path, "exec", dont_inherit=True)
                return ast.parse(self.file.text)
        except SyntaxError as error:
            raise InputError(
                f"{self.file.path}, line {error.lineno}, is not valid Python: {error.msg}. Make the Python work first."
            ) from None

    def get_docstring(self, node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> str | None:
        """Return `__doc__` as the user's interpreter compiles it."""
        text = ast.get_docstring(node, clean=False)
        if text and self.program.interpreter.behaviour["stripsDocstringIndentation"]:
            return cast(str, compile(ast.unparse(ast.Constant(text)), "", "exec", optimize=0).co_consts[0])
        return text

    @cached_property
    def function_lines(self) -> tuple[tuple[int, int], ...]:
        functions = (each for each in statements_in(self.statements) if isinstance(each, FUNCTIONS))
        return tuple((each.lineno, each.end_lineno or each.lineno) for each in functions)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        self.is_folding = True
        try:
            return Folder(self).block(self.tree.body, is_top=True)
        finally:
            self.is_folding = False

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        names = bindings_in(self.statements, self.package).names
        for name in self.assigned_by_functions:
            names.setdefault(name, [])
        return names

    @cached_property
    def assigned_by_functions(self) -> frozenset[str]:
        if "global" not in self.file.text:
            return frozenset()
        declared = (each for each in statements_in(self.statements) if isinstance(each, ast.Global))
        return frozenset(name for each in declared for name in each.names)

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {name: Variable(name, self) for name in self.bindings}

    @cached_property
    def listed_names(self) -> list[str] | None:
        """`__all__`, if it is spelled out."""
        names: list[str] | None = None
        for statement in self.statements:
            match statement:
                case ast.Assign([ast.Name("__all__")], value) | ast.AnnAssign(ast.Name("__all__"), _, value) if value:
                    names = self._strings(value)
                case ast.AugAssign(ast.Name("__all__"), _, value) | ast.Expr(
                    ast.Call(ast.Attribute(ast.Name("__all__"), "extend" | "append"), [value])
                ):
                    more = self._strings(value)
                    names = None if names is None or more is None else names + more
        return names

    def _strings(self, node: ast.expr) -> list[str] | None:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return [node.value]
        if isinstance(node, (ast.List, ast.Tuple, ast.BinOp, ast.Starred)):
            parts = [self._strings(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            return None if None in parts else [name for part in parts for name in part or ()]
        parts_of_name = dotted_name(node)
        if parts_of_name and parts_of_name[-1] == "__all__":
            owner = self.program.resolve_dotted(self, parts_of_name[:-1])
            return self.program.public_names(owner.name) if isinstance(owner, Namespace) else None
        return None

    def assume(self, function: str, kind: str, line: int, text: str | None = None) -> None:
        self.assumed.setdefault((function, kind, text or ASSUMPTIONS[kind]), set()).add(line)


@dataclass(eq=False)
class Namespace:
    """What `import name` gives. Each member comes from the script, or else from the first module that has it."""

    name: str
    modules: list[Module] = field(default_factory=list)
    script: Script | None = None
    rule: Rule = field(default_factory=Rule)
    supplied: Path | None = None  # The user's own JavaScript for it.
    assigned: set[str] = field(default_factory=set)  # The script's members that SOURCE or its tests replace.


@dataclass(frozen=True)
class LibraryMember:
    namespace: Namespace
    name: str
    piece: Piece | None  # None if it may change, or is one of a supplied module's.


@dataclass(frozen=True)
class RuntimeMember:
    name: str


@dataclass(frozen=True)
class Missing:
    """Something that has no rule."""

    what: str
    is_absent: bool = False  # The user's Python lacks it too.
    is_member: bool = False  # Of a module that is there.


Target = Variable | Namespace | LibraryMember | RuntimeMember | Missing
