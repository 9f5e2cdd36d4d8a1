"""The text of a whole module: its imports, its body and its exports."""

import ast
from collections.abc import Iterator

from workbench.translate.compiler.linking.bundle import EVERY_MEMBER
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.expressions import is_main_test
from workbench.translate.compiler.naming.spelling import Spelling
from workbench.translate.compiler.printing import words
from workbench.translate.compiler.printing.declarations import Declarations
from workbench.translate.compiler.printing.expressions import INDENT, WIDTH
from workbench.translate.compiler.printing.jsdoc import documentation
from workbench.translate.compiler.printing.licences import notice
from workbench.translate.compiler.printing.names import Names, specifier
from workbench.translate.compiler.printing.statements import Line, Printer
from workbench.translate.compiler.traversal import targets_in, walk
from workbench.translate.compiler.tree import (
    Const,
    Declare,
    Evaluate,
    Exports,
    Function,
    Node,
    Op,
    PlainClass,
    Runtime,
    Statement,
    Var,
    Variable,
)
from workbench.translate.compiler.typescript.annotations import Annotations
from workbench.translate.compiler.typescript.casts import Casts
from workbench.translate.compiler.typescript.declared import Declared
from workbench.translate.compiler.typescript.stale_narrowing import cast_stale_reads
from workbench.translate.compiler.typescript.views import is_declaration


def _listed(names: list[str], before: str, after: str) -> str:
    flat = f"{before} {{ {', '.join(names)} }}{after}"
    return (
        flat
        if len(flat) <= WIDTH
        else "\n".join([f"{before} {{", *(f"{INDENT}{each}," for each in names), f"}}{after}"])
    )


def _renaming(inner: str, outer: str) -> str:
    return inner if inner == outer else f"{inner} as {outer}"


class ModulePrinter:
    def __init__(self, module: Module, spelling: Spelling, declared: Declared | None) -> None:
        """With `declared`, it writes TypeScript."""
        self.module, self.spelling, self.declared = module, spelling, declared
        nodes = list(walk(*module.body, *module.reexported.values()))
        self.names = Names(module, nodes, spelling)
        self.printer = Printer(module, self.names)
        self._note_lookups(nodes)
        for node in reversed(nodes) if spelling.variables else ():  # Only a signature tells of a renamed option.
            if isinstance(node, Function):
                node.needs_signature |= any(
                    self.names.option_key(each) != each.name for each in node.of_kind("keyword")
                )
            elif isinstance(node, PlainClass):
                node.is_declared |= any(getattr(each.value, "needs_signature", False) for each in node.members)
        mentioned = {each.variable for each in nodes if isinstance(each, Var)}
        own = [each for each in module.variables.values() if module.program.resolve(each) is each]
        self.exports = [
            each for each in own if each in module.exported or (each in mentioned and self._is_offered(each))
        ]
        self.unassigned = [
            each for each in own if each not in mentioned and (each in self.exports or each.is_assigned_outside)
        ]
        self.settable = [each for each in own if each.is_assigned_outside]
        self.fixed = {each for each in own if each in self.exports or each.is_shared or each.is_assigned_outside}
        self.fixed |= {each.variable for each in module.reexported.values() if isinstance(each, Var)}
        self.printer.exported = {each for each in self.exports if self.names.variable(each) == self._outer(each)}

    def _outer(self, variable: Variable) -> str:
        return self.spelling.exported(self.module, variable.name)

    def _is_offered(self, variable: Variable) -> bool:
        """Not the variables of a loop at the top level or of the main program."""
        module, name = self.module, variable.name
        if not module.is_source or (
            name.startswith("_") and not name.endswith("__") and name not in (module.listed_names or ())
        ):
            return False
        places = [each.statement for each in module.bindings[name]]
        is_passing = (
            isinstance(each, (ast.For, ast.While)) or (isinstance(each, ast.If) and is_main_test(each.test))
            for each in places
        )
        return not places or not all(is_passing)

    def _note_lookups(self, nodes: list[Node]) -> None:
        """Which members of built-in types the port may ask for by name."""
        wanted = self.names.needs.attributes
        for node in nodes:
            if isinstance(node, Const) and isinstance(node.value, str) and len(node.value) < 200:
                wanted.update(words.NAME.findall(node.value) if "." in node.value or node.value.isidentifier() else ())
            elif isinstance(node, Op) and node.name in ("getattr", "hasattr", "dir", "vars"):
                if len(node.arguments) < 2 or not isinstance(node.arguments[1], Const):
                    wanted.add(EVERY_MEMBER)
            elif isinstance(node, Runtime) and node.name in ("getattr", "hasattr", "dir"):
                wanted.add(EVERY_MEMBER)

    def lines(self) -> list[Line]:
        module, printer = self.module, self.printer
        Declarations(module.body, self.fixed).place_at_top(module.body, module)
        module.body[:0] = [Declare("let", [Var(each)]) for each in self.unassigned]
        self._split_exports()
        preface = self._preface()
        if self.declared:
            printer.casts = Casts(Annotations(module, self.declared, self.names))
            cast_stale_reads(module.body)
            for statement in module.body:
                printer.casts.add_to(statement)
            if any(isinstance(each, Function) and each.given for each in walk(*module.body)):
                preface.insert(0, Line("// @ts-nocheck: a model wrote some of these functions, without types."))
        rows = self._deferred() if module.cycle else printer.block(module.body, 0)
        printer.origin = None
        rows += printer.remarks(printer.comments.until(len(module.file.lines)), 0)
        rows += [printer.line(0, each, is_own=False) for text in self._closing() for each in ("", text)]
        definitions = printer.casts.types.format_type_definitions() if printer.casts else []
        rows[:0] = printer.remarks([*definitions, ""], 0) if definitions else []
        body, head = printer.lines(rows), [Line(row) for text in self._imports() for row in text.split("\n")]
        if self.declared and any("[Symbol.dispose]()" in line.text for line in body):
            preface.insert(0, Line('/// <reference lib="esnext.disposable" />'))
        parts = [part for part in (preface, head, body or [Line("export {};")]) if part]
        return [line for position, part in enumerate(parts) for line in ([Line("")] if position else []) + part]

    def _preface(self) -> list[Line]:
        module, printer = self.module, self.printer
        if not module.is_source:
            return [Line(row) for row in notice(module)]
        text = ast.get_docstring(module.tree, clean=False)
        first = module.tree.body[0].lineno if module.tree.body else 1
        if text is None:  # A comment with a gap below it, such as a licence, is about the whole module.
            gaps = [number for number, row in enumerate(module.file.lines[: first - 1], 1) if not row.strip()]
            return printer.lines(printer.remarks(printer.comments.until(max(gaps, default=0)), 0))
        rows = [*printer.comments.until(first - 1), *(documentation(text) if text.strip() else [])]
        return printer.lines(printer.remarks(rows, 0))

    def _split_exports(self) -> None:
        """A declaration says `export` for all of its variables or for none."""
        for statement in self.module.body:
            if isinstance(statement, Declare):
                variables = {var.variable for target in statement.targets for var, _ in targets_in(target)}
                if not variables <= self.printer.exported:
                    self.printer.exported -= variables

    def _deferred(self) -> list[str]:
        """Only functions and `var` exist before a module has run, so the others of its cycle can use those."""
        module, printer = self.module, self.printer
        functions: list[Statement] = []
        variables: list[Variable] = []
        inside: list[Statement] = []
        for statement in module.body:
            if not isinstance(statement, Declare):
                inside.append(statement)
                continue
            statement.keyword, value = "var", statement.value
            own = [var.variable for target in statement.targets for var, _ in targets_in(target)]
            if (
                isinstance(value, Function)
                and not value.is_arrow
                and not value.is_wrapped
                and len(own[0].definitions) == 1
            ):
                functions.append(statement)
                inside += map(Evaluate, printer.definitions.signature_of(value, own[0]))
                continue
            variables += own
            if value:
                inside.append(Declare("", statement.targets, value, origin=statement.origin))
        printer.exported -= set(variables)
        names = [name + printer.annotation() for name in ("$loaded", *map(self.names.variable, variables))]
        rows = [
            printer.line(0, f"var {', '.join(names[at : at + 6])};", is_own=False) for at in range(0, len(names), 6)
        ]
        ordered = sorted([*functions, *inside], key=lambda each: each.origin.lineno if each.origin else 0)
        texts = {each: printer.block([each], 0 if each in functions else 1) for each in ordered}
        printer.origin = None
        reason = "imported lazily" if module.is_lazy else "in an import cycle"
        head = ["", f"// This module is {reason}, so it runs when Python's order of imports comes to it."]
        head += ["export function $load() {", f"{INDENT}if ($loaded) return;", f"{INDENT}$loaded = true;"]
        first = [] if module.cycle[0] is module else [f"{self.names.namespace(module.cycle[0])}.$load();"]
        return [
            *rows,
            *(row for each in functions for row in texts[each]),
            *printer.remarks(head, 0),
            *(row for each in inside for row in texts[each]),
            *printer.remarks(["}"] if module.is_lazy else ["}", "", *first, "$load();"], 0),
        ]

    def _closing(self) -> Iterator[str]:
        names, module = self.names, self.module
        for variable in self.settable:
            own = names.variable(variable)
            given = "given" if own == "value" else "value"
            head = f"export function set_{variable.name}({given}{self.printer.annotation()})"
            target = f"({own} as any)" if self.declared and is_declaration(variable) else own
            yield f"{head} {{\n{INDENT}{target} = {given};\n}}"
        listed = [
            _renaming(names.variable(each), self._outer(each))
            for each in self.exports
            if each not in self.printer.exported
        ]
        for name, value in module.reexported.items():
            outer = self.spelling.exported(module, name)
            if isinstance(value, Var):
                listed.append(_renaming(names.reference(Var(value.variable, alias=value.alias)), outer))
            elif isinstance(value, Exports) and isinstance(value.source, Module):
                listed.append(_renaming(names.namespace(value.source), outer))
        if listed:
            yield _listed(listed, "export", ";")
        defined = {item.variable for item in self.declared.type_definitions} if self.declared else set()
        for name, variable in module.reexported_types.items():
            if variable in defined:
                path = specifier(module.target, variable.module.target)
                yield f"export type {{ {_renaming(variable.name, name)} }} from {path};"

    def exported_names(self) -> list[str]:
        own = [*map(self._outer, self.exports), *(f"set_{each.name}" for each in self.settable)]
        passed = (name for name, value in self.module.reexported.items() if isinstance(value, Var | Exports))
        return list({*own, *passed, *(["$load"] if self.module.cycle else [])})

    def _imports(self) -> Iterator[str]:
        module, names = self.module, self.names
        if names.helpers:
            listed = [_renaming(name, alias) for name, alias in sorted(names.helpers.items())]
            yield _listed(listed, "import", f" from {specifier(module.target, module.program.helper_module)};")
        if self.printer.casts and (types := sorted(self.printer.casts.types.helper_types)):
            yield _listed(types, "import type", f" from {specifier(module.target, module.program.helper_module)};")
        for home, type_names in names.type_imports.items():
            listed = [_renaming(name, alias) for name, alias in type_names.items()]
            yield _listed(listed, "import type", f" from {specifier(module.target, home.target)};")
        # What any module of the cycle needs from outside must have run before the first of them does.
        outside = [each for member in module.cycle for each in member.imported if each not in module.cycle]
        for source in dict.fromkeys([*outside, *module.imported, *names.namespaces]):
            path = specifier(module.target, source.target if isinstance(source, Module) else source)
            members = names.imports.get(source, {}) if isinstance(source, Module) else {}
            if source in names.namespaces:
                yield f"import * as {names.namespaces[source]} from {path};"
            if members:
                yield _listed([_renaming(name, own) for (name, _), own in members.items()], "import", f" from {path};")
            elif source not in names.namespaces:
                yield f"import {path};"
