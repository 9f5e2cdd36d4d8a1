"""The text of functions and classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.printing import words
from workbench.translate.compiler.printing.expressions import CALL, Definitions
from workbench.translate.compiler.printing.names import Names
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Array,
    Call,
    ClassDef,
    ClassMember,
    Const,
    Declare,
    Entry,
    Expression,
    ForOf,
    Function,
    GeneratedMethod,
    Member,
    Node,
    Object,
    Op,
    Parameter,
    PlainClass,
    Return,
    Runtime,
    Spread,
    Var,
    Variable,
)
from workbench.translate.compiler.typescript.annotations import Annotations
from workbench.translate.compiler.typescript.protocol_members import ProtocolMembers

if TYPE_CHECKING:
    from workbench.translate.compiler.printing.statements import Printer

PURE = "/* @__PURE__ */ "
_READ_ITEMS = frozenset({"collect", "every", "gather", "generate", "iterate", "len", "numbered", "some"})
_PREFIXES = {"get": "get ", "set": "set ", "static": "static ", "class": "static "}


def signature_text(function: Function, names: Names) -> str:
    parts: list[str] = []
    for each in function.parameters:
        if each.kind == "keyword" and not any(part.startswith("*") for part in parts):
            parts.append("*")
        stars = {"star": "*", "double-star": "**"}.get(each.kind, "")
        key = names.option_key(each) if each.kind == "keyword" else each.name
        name = each.name if key == each.name else f"{each.name}:{key}"
        parts.append(f"{stars}{name}{f'<{each.takes}>' if each.takes else ''}{'=' if each.default else ''}")
    if count := len(function.of_kind("positional-only")):
        parts.insert(count, "/")
    return ", ".join(parts)


def _may_be_told_from_a_list(rest: Expression, nodes: list[Node]) -> bool:
    """Freezing is slow, and most functions only count their `*args`, go through them or pass them on."""
    assert isinstance(rest, Var)
    reading = (each for each in nodes if isinstance(each, Op) and each.name in _READ_ITEMS)
    alike = {argument for each in reading for argument in each.arguments[:1]}
    alike |= {each.value for each in nodes if isinstance(each, Spread)}
    alike |= {each.items for each in nodes if isinstance(each, ForOf)}
    alike |= {each.owner for each in nodes if isinstance(each, Member) and not each.is_attribute}
    return any(isinstance(each, Var) and each.variable is rest.variable and each not in alike for each in nodes)


class DefinitionPrinter:
    def __init__(self, printer: Printer) -> None:
        self.printer, self.names = printer, printer.names
        self._open: list[Function] = []
        self._setters: set[Function] = set()

    def is_inside(self, function: Function) -> bool:
        return function in self._open

    def _text(self, node: Expression, depth: int) -> str:
        return self.printer.expressions.text(node, depth, 20)

    @property
    def types(self) -> Annotations | None:
        return self.printer.casts.types if self.printer.casts else None

    def _parameter(self, parameter: Parameter, function: Function, depth: int) -> str:
        name = self.printer.target(parameter.target)
        if parameter.kind in ("star", "double-star"):
            return f"...{name}: any[]" if self.types and parameter.kind == "star" else f"...{name}"
        key = self.names.option_key(parameter) if parameter.kind == "keyword" else name
        named = name if key == name else f"{key}: {name}"
        if self.types and parameter.kind != "keyword":
            is_optional = self.types.declared.is_loose_override(function) and function not in self._setters
            named += "?" if is_optional and not parameter.default else ""
            named += f": {self.types.speller.format(self.types.get_inner_parameter(parameter, function).type)}"
        return f"{named} = {self._text(parameter.default, depth)}" if parameter.default else named

    def _head(self, function: Function, depth: int) -> tuple[str, list[str]]:
        """The parameter list, and the statements that make Python's values of its rest and its options."""
        keywords = function.of_kind("keyword", "double-star")
        listed = [self._parameter(each, function, depth) for each in function.parameters if each not in keywords]
        options = ", ".join(self._parameter(each, function, depth) for each in keywords)
        nodes = list(walk(*function.body)) if function.of_kind("star", "double-star") else []
        used = {each.variable for each in nodes if isinstance(each, Var)}
        first: list[str] = []
        for each in function.of_kind("star"):
            name = self.printer.target(each.target)
            first += [f"let {{ {options} }} = {self.names.helper('takeKeywords')}({name});"] if options else []
            first += [f"Object.freeze({name});"] if _may_be_told_from_a_list(each.target, nodes) else []
        if options and not function.of_kind("star"):
            is_inherited = any(each.name in words.INHERITED for each in function.of_kind("keyword"))
            annotation = f": {self.types.keywords(function, keywords)}" if self.types else ""
            listed.append(f"{{ {options} }}{annotation} = {'Object.create(null)' if is_inherited else '{}'}")
        for each in function.of_kind("double-star"):
            name = self.printer.target(each.target)
            is_used = isinstance(each.target, Var) and each.target.variable in used
            first += [f"{name} = {self.names.helper('keywordDict')}({name});"] if is_used else []
        has_result = function.name != "__init__" and function not in self._setters
        if function.is_arrow:  # TypeScript would take a tuple for a list.
            has_result = any(
                isinstance(each, Array) and get_type(each).is_only("tuple") for each in walk(*function.body)
            )
        result = f": {self.types.format_result(function)}" if self.types and has_result else ""
        return f"({', '.join(listed)}){result}", first

    def as_arrow(self, function: Function) -> tuple[str, Expression] | None:
        only = function.body[0] if len(function.body) == 1 else None
        is_bare = function.is_arrow and not function.needs_signature and not function.of_kind("star", "double-star")
        if not is_bare or not isinstance(only, Return) or only.value is None:
            return None
        return f"{'async ' if function.is_async else ''}{self._head(function, 0)[0]} => ", only.value

    def _rest(self, function: Function, depth: int, between: str = " ") -> str:
        """From the parameters to the closing brace."""
        printer, mark = self.printer, self.names.mark()
        self._open.append(function)
        if function.given:
            head, rows = (
                function.given.parameters,
                [printer.line(depth + 1, each) for each in function.given.body.splitlines()],
            )
        else:
            head, first = self._head(function, depth)
            rows = [*(printer.line(depth + 1, each) for each in first), *printer.block(function.body, depth + 1)]
        self._open.pop()
        self.names.release(mark)
        return "\n".join([f"{head}{between}{{", *rows, printer.close(depth)]) if rows else f"{head}{between}{{}}"

    def _keyword(self, function: Function) -> str:
        return f"{'async ' if function.is_async else ''}function{'*' if function.is_generator else ''} "

    def _signature(self, function: Function) -> list[Expression]:
        """The arguments of `signature` after the function."""
        listed = signature_text(function, self.names)
        text = listed if function.is_arrow else f"{function.name}({listed})"
        return [Const(text), *([Object(list(function.details))] if function.details else [])]

    def _own_name(self, function: Function) -> str:
        """The name of a function expression is a variable inside it, so it must hide nothing."""
        name = function.name
        if not words.is_identifier(name) or name in words.RESERVED or name in words.USED_BY_PORTS:
            return ""
        for each in walk(*function.body, *function.parameters):
            shown = (
                (each.alias or each.qualifier or each.variable.name)
                if isinstance(each, Var)
                else getattr(each, "name", None)
            )
            if isinstance(each, (Var, Op, Runtime)) and shown == name:
                return ""
        return (
            ""
            if name in self.names.helpers or name in self.names.namespaces.values() or self.names.is_library(name)
            else name
        )

    def definition(self, node: Definitions, depth: int) -> str:
        if isinstance(node, ClassDef):
            return self._general_class(node, depth)
        if isinstance(node, PlainClass):
            return self._plain_class(node, "", depth)
        name = "" if node.is_arrow else self._own_name(node)
        return self._function(node, name, depth)

    def _function(self, function: Function, name: str, depth: int) -> str:
        needs_signature, function.needs_signature = function.needs_signature, False
        arrow = self.as_arrow(function)
        function.needs_signature = needs_signature
        if arrow:
            text = arrow[0] + self.printer.expressions.text(arrow[1], depth, len(arrow[0]) + 30)
        elif function.is_arrow:
            text = f"{'async ' if function.is_async else ''}{self._rest(function, depth, ' => ')}"
        else:
            text = f"{self._keyword(function)}{name}{self._rest(function, depth)}"
        if function.given and "this" in function.given.body and "." in function.qualified_name:
            return f"{self.names.helper('asFunction')}({text})"
        if not needs_signature:
            return text
        rest = ", ".join(self._text(each, depth) for each in self._signature(function))
        return f"{self.names.helper('signature')}({text}, {rest})"

    def declaration(self, node: Declare, depth: int) -> list[str] | None:
        """For a variable whose one value is a function or a class."""
        target, value, printer = node.targets[0], node.value, self.printer
        if not isinstance(target, Var) or len(target.variable.definitions) != 1:
            return None
        name, export = self.names.variable(target.variable), printer.export(node)
        if isinstance(value, ClassDef) and value.string_members:
            return self._format_string_enum(value, name, export, depth)
        if isinstance(value, ClassDef) and self.types and (shape := self.types.declared.shapes.get(value)):
            head, members = self.types.format_interface(shape, name)
            rows = [
                *printer.remarks([f"{export}{head} {{"], depth),
                *printer.remarks(members, depth + 1),
                printer.close(depth),
            ]
            head = f"{export}{node.keyword} {name}: {self.types.format_class_type(shape)} = "
            return [*rows, printer.value(head, value, ";", depth, 2)]
        if isinstance(value, PlainClass):
            text = self._plain_class(value, name, depth)
            text = f"{export}{'abstract ' * value.is_abstract}{text}" if node.keyword else f"{name} = {text};"
            return [printer.line(depth, text), *self._class_details(value, target, depth)]
        if not isinstance(value, Function) or value.is_arrow:
            return None
        if value.is_wrapped:
            return [
                printer.line(depth, f"{export}{node.keyword} {name} = {self._wrapped(value, name, depth)};".lstrip())
            ]
        rows = [printer.line(depth, f"{export}{self._keyword(value)}{name}{self._rest(value, depth)}")]
        told = self.signature_of(value, target.variable) if node.keyword != "var" else []
        return rows + [printer.line(depth, f"{self._text(each, depth)};", is_own=False) for each in told]

    def _format_string_enum(self, node: ClassDef, name: str, export: str, depth: int) -> list[str]:
        printer, spell = self.printer, self.names.spelling.attribute
        members = [f"{spell(key)}: {words.string(text)}," for key, text in node.string_members.items()]
        return [
            printer.line(depth, f"{export}const {name} = Object.freeze({{"),
            *printer.remarks(members, depth + 1),
            *printer.remarks(["});", f"{export}type {name} = (typeof {name})[keyof typeof {name}];"], depth),
        ]

    def _wrapped(self, function: Function, name: str, depth: int) -> str:
        """A bundler may drop it if nothing uses it."""
        function.needs_signature &= bool(function.details) or not function.takes_options
        text = self._function(function, name, depth)
        if function.shapes is not None:
            text = f"{PURE}{self.names.helper('boundary')}({', '.join([text, *map(words.string, function.shapes)])})"
        if function.takes_options:
            wrap = self.names.helper("withOptions")
            if self.types and (options := self.types.options(function)):
                wrap = f"({wrap} as {self.types.name_helper_type('WithOptions')}<{options}>)"
            text = f"{PURE}{wrap}({text}, {self._text(self._signature(function)[0], depth)})"
        return text

    def signature_of(self, function: Function, variable: Variable) -> list[Expression]:
        """The call that gives a declared function its signature, if it needs one."""
        rest = self._signature(function)
        return [Op("signature", [Var(variable), *rest])] if function.needs_signature else []

    def _general_class(self, node: ClassDef, depth: int) -> str:
        fill = node.fill
        used = {each.variable for each in walk(*fill.body) if isinstance(each, Var)}
        while fill.parameters and isinstance(last := fill.parameters[-1].target, Var) and last.variable not in used:
            fill.parameters.pop()
        options: list[Expression] = [Entry("module", node.module_name)]
        options += [Entry("qualname", Const(node.qualified_name))] if node.qualified_name != node.name else []
        options += [Entry("keywords", Object(node.keywords))] if node.keywords else []
        head = f"{self.names.helper('defineClass')}({words.string(node.name)}, {self._text(Array(node.bases), depth)}"
        text = f"{head}, {self._rest(fill, depth, ' => ')}, {self._text(Object(options), depth)})"
        return f"{self.names.helper('offerClass')}({text})" if node.is_public else text

    def _plain_class(self, node: PlainClass, name: str, depth: int) -> str:
        printer, outer = self.printer, self.printer.origin
        base = printer.expressions.text(node.base, depth, 0, CALL) if node.base else ""
        base = base and f"extends {self.types.base(node, base) if self.types else base}"
        rows = printer.remarks(self.types.fields(node), depth + 1) if self.types else []
        rows += printer.remarks([""], depth) if rows else []
        for member in node.members:
            rows += printer.remarks([""], depth) if isinstance(member.origin, GeneratedMethod) else []
            rows += self._member(node, member, depth + 1)
        printer.origin = outer
        rows += self._list_native_members(node, depth + 1) if node.is_native else []
        if node.keeps_name:
            rows.insert(0, printer.close(depth + 1, f"static name = {words.string(node.name)};"))
        head = " ".join(filter(None, ["class", name, base, "{"]))
        return "\n".join([head, *rows, printer.close(depth)])

    def _list_native_members(self, node: PlainClass, depth: int) -> list[str]:
        """Return what the object model would give a class at run time."""
        assert self.types
        members: list[tuple[str, list[str]]] = []
        if shape := self.types.declared.shapes.get(node):
            protocol = ProtocolMembers(self.types, shape)
            members += protocol.list_members(has_aliases=not node.is_public)
            node.details += [Entry("aliases", Array([*map(Const, protocol.aliases)]))] if protocol.aliases else []
            node.is_declared |= bool(protocol.aliases) and node.is_reached
        if names := [words.string(self.names.spelling.attribute(name)) for name in node.shared_statics]:
            members.append(("static", [f"{self.names.helper('shareStatics')}(this, {', '.join(names)});"]))
        remarks = self.printer.remarks
        return [
            row
            for head, body in members
            for row in (*remarks(["", f"{head} {{"], depth), *remarks(body, depth + 1), self.printer.close(depth))
        ]

    def _member(self, owner: PlainClass, member: ClassMember, depth: int) -> list[str]:
        printer, function = self.printer, member.value
        name = self.names.spelling.attribute(member.name)
        rows = printer.begin(member.origin, depth)
        if member.kind == "field" or not isinstance(function, Function):
            note = (
                printer.comments.on(member.origin.lineno)
                if member.origin and member.origin.lineno == member.origin.end_lineno
                else ""
            )
            return [
                *rows,
                printer.value(
                    f"static {name}{self._annotate_static_field(owner, member)} = ",
                    member.value,
                    f"; {note}".rstrip(),
                    depth,
                    2,
                ),
            ]
        marks = _PREFIXES.get(member.kind, "") + self._keyword(function).replace("function ", "").replace(
            "function* ", "*"
        )
        rows += printer.docstring(member.origin, depth)
        if member.kind == "set":
            self._setters.add(function)
        if self.types and self.types.clashes(owner, member):
            rows += printer.remarks(["// @ts-ignore"], depth)
        elif self.types and member.name == "__init__" and isinstance(owner.base, Var):
            rows += printer.remarks(["__init__(...args: any[]): any;"], depth)  # It need not fit the base's.
        elif self.types and self.types.has_overloads(function):
            head, result = _PREFIXES.get(member.kind, "") + name, self.types.format_result(function)
            listed = (self.types.listed(function, with_options=each) for each in (False, True))
            rows += printer.remarks([f"{head}({each}): {result};" for each in listed], depth)
        return [*rows, printer.line(depth, f"{marks}{name}{self._rest(function, depth)}")]

    def _annotate_static_field(self, owner: PlainClass, member: ClassMember) -> str:
        if self.types is None:
            return ""
        declared = self.types.declared
        return f": {self.types.speller.format(declared.get_static_field(declared.shapes.get(owner), member.name).type)}"

    def _class_details(self, node: PlainClass, target: Var, depth: int) -> list[str]:
        """Tells the run time what a JavaScript class does not say."""
        if not node.is_declared:
            return []
        signatures: list[Expression] = []
        tables: dict[str, list[Expression]] = {"doc": [], "defaults": [], "annotations": [], "typeParameters": []}
        for member in node.members:
            name, function = self.names.spelling.attribute(member.name), member.value
            if member.kind == "field" or not isinstance(function, Function):
                continue
            if function.needs_signature and member.kind not in ("get", "set"):
                signatures.append(Entry(name, Const(signature_text(function, self.names))))
            for each in function.details:
                if (
                    isinstance(each, Entry)
                    and isinstance(each.key, str)
                    and each.key in tables
                    and member.kind != "set"
                ):
                    tables[each.key].append(Entry(name, each.value))
        details = list(node.details)
        details += [Entry("qualname", Const(node.qualified_name))] if node.qualified_name != node.name else []
        if own := [Const(self.names.spelling.attribute(each.name)) for each in node.members if each.kind == "class"]:
            details.append(Entry("classMethods", Array(list(own))))
        details += [
            Entry("docs" if key == "doc" else key, Object(entries)) for key, entries in tables.items() if entries
        ]
        rest = [Object(signatures), Object(details)] if details else [Object(signatures)] if signatures else []
        told = Call(
            Runtime("publicClass" if node.is_public else "declareClass"),
            [Var(target.variable), node.module_name, *rest],
        )
        return [self.printer.line(depth, f"{self._text(told, depth)};", is_own=False)]
