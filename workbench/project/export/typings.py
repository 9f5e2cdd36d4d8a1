"""TypeScript declarations for one file of the port."""

import ast
import posixpath
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from workbench.project.export.exports import PortModule, field
from workbench.project.export.observed import Function, Observed, Seen
from workbench.project.export.type_names import FUNCTION, Namer, annotated, array_of, either
from workbench.syntax.builder import children_of, text_of
from workbench.syntax.words import plain_name
from workbench.translate.compiler.typescript.annotations import usual_members

HEADER = "// The types that the Python's tests showed, or else its annotations.\n"
_WRAPPERS = ("boundary", "offerClass", "signature", "withOptions")  # The built-in translator's.
_FUNCTIONS = ("function", "arrow")
_LITERALS = {
    "number": "number",
    "string": "string",
    "template_string": "string",
    "true": "boolean",
    "false": "boolean",
    "regex": "RegExp",
    "null": "null",
    "array": "unknown[]",
}
_BUILT_IN_PARENTS = ("Error", "RangeError", "TypeError", "SyntaxError")
_OF_ERRORS = ("name", "message", "stack", "cause")
_FIELD = re.compile(r"\bthis\.([A-Za-z$][\w$]*) = ")
_MEMBER_NAME = re.compile(r"[\w$]+|\[Symbol\.(iterator|asyncIterator)\]")


class Typings:
    def __init__(self, module: PortModule, modules: Sequence[PortModule], observed: Observed) -> None:
        self.module, self.modules, self.observed = module, modules, observed
        target = observed.pairs.target
        headers = ((scope, target.statements[scope.header]) for scope in target.scopes if scope.header is not None)
        self._scopes = {(item.line, scope.name): scope.id for scope, item in headers if scope.file == module.number}
        # Of its statements that name another module, those that name one with declarations.
        folder, paths = posixpath.dirname(module.path), {other.path for other in modules if other.kind != "commonjs"}
        named = ((line, re.findall(r"['\"](.+?)['\"]", line)[-1]) for line in module.passed_on)
        self._typed = [line for line, name in named if posixpath.normpath(posixpath.join(folder, name)) in paths]

    def text(self) -> str:
        module = self.module
        needed = {*module.exported.values(), *re.findall(r"\bextends ([\w$]+)", module.file.text)}
        lines = [line for line in self._typed if line.startswith("export") or needed & {*re.findall(r"[\w$]+", line)}]
        lines += (
            self._declaration(name, node) for name, node in module.declared.items() if self._is_wanted(name, node)
        )
        listed = []
        imported = set(re.findall(r"[\w$]+", " ".join(line for line in lines if line.startswith("import"))))
        passed = set(re.findall(r"[\w$]+", " ".join(line for line in lines if line.startswith("export"))))
        for name, inner in module.exported.items():
            if inner not in module.declared and inner not in imported:
                if name in passed:
                    continue
                lines.append(f"declare const {(inner := f'_{name}')}: any;")
            listed.append(name if name == inner else f"{inner} as {name}")
        return HEADER + "\n".join([*lines, f"export {{ {', '.join(listed)} }};"]) + "\n"

    def _is_wanted(self, name: str, node: Node) -> bool:
        return name in self.module.exported.values() or node.type.startswith("class")

    def class_name(self, name: str) -> str | None:
        for module in (self.module, *self.modules):
            for inner, node in module.declared.items():
                if node.type.startswith("class") and plain_name(inner) == plain_name(name):
                    if module is self.module:
                        return inner
                    if outer := next((key for key, own in module.exported.items() if own == inner), None):
                        path = posixpath.relpath(module.entry, posixpath.dirname(self.module.path))
                        return f'import("./{path}").{outer}'
        return None

    def _declaration(self, name: str, node: Node) -> str:
        takes_options = _callee(node) == "withOptions"
        while _callee(node) in _WRAPPERS:
            node = children_of(field(node, "arguments"))[0]
        if _callee(node) == "defineClass":  # Python's object model decides its members as it runs.
            return f"declare const {name}: any;\ntype {name} = any;"
        if node.type.startswith("class"):
            parent = next(
                (text_of(part.children[-1]) for part in children_of(node) if part.type == "class_heritage"), ""
            )
            imports = " ".join(line for line in self._typed if line.startswith("import"))
            is_known = (
                parent in _BUILT_IN_PARENTS
                or self.class_name(parent) == parent
                or parent in re.findall(r"[\w$]+", imports)
            )
            members = "".join(f"  {line}\n" for line in self._members(name, node, inherits=is_known))
            # A parent with no declarations may have any member.
            before, parent = (
                (f"declare const _{name}Parent: any;\n", f"_{name}Parent") if parent and not is_known else ("", parent)
            )
            return f"{before}declare class {name}{f' extends {parent}' if parent else ''} {{\n{members}}}"
        if any(word in node.type for word in (*_FUNCTIONS, "method")):
            parameters, result = self._signature(name, node)
            listed = [parameters, *(_with_options(parameters) if takes_options else ())]
            return "\n".join(f"declare function {name}({', '.join(each)}): {result};" for each in listed)
        held = FUNCTION if plain_name(name) in self.observed.called else self._variable("", name, node)
        return f"declare const {name}: {held};"

    def _variable(self, owner: str, name: str, value: Node | None) -> str:
        if seen := self.observed.members.get((plain_name(owner), plain_name(name))):
            return Namer(self.class_name).name(seen)
        return _of_literal(value) if value else "unknown"

    def _members(self, owner: str, node: Node, *, inherits: bool) -> Iterator[str]:
        members = children_of(field(node, "body"))
        names = {part: text_of(part.child_by_field_name("name") or field(part, "property")) for part in members}
        fields = _FIELD.findall(text_of(node))
        if inherits:  # On a field that its parent has too, the two would have to agree, which the tests need not show.
            everywhere = [name for module in self.modules for name in _FIELD.findall(module.file.text)]
            fields = [
                name for name in fields if everywhere.count(name) == fields.count(name) and name not in _OF_ERRORS
            ]
        yield from (
            f"{name}: {self._variable(owner, name, None)};"
            for name in dict.fromkeys(fields)
            if name not in names.values()
        )
        is_public = f"publicClass({owner}," in re.sub(r"\s", "", self.module.file.text)
        usual = usual_members(lambda special: is_public and special in names.values())
        yield from (
            f"{key}: {text};" for key, text in usual.items() if key not in (*fields, *names.values()) and not inherits
        )
        for part, name in names.items():
            if not _MEMBER_NAME.fullmatch(name) or part.type == "class_static_block":
                continue
            marks = {text_of(child) for child in part.children if not child.is_named}
            static = "static " if any(mark.startswith("static") for mark in marks) else ""
            if part.type == "field_definition" and name == "name" and static:
                continue
            if part.type == "field_definition":
                held = "any" if inherits else self._variable(owner, name, part.child_by_field_name("value"))
                yield f"{static}{name}: {held};"
                continue
            parameters, result = self._signature(name, part)
            listed = [parameters, *(_with_options(parameters) if is_public else ())]
            if name == "constructor" or (name == "__init__" and "constructor" not in names.values()):
                yield from (f"constructor({', '.join(each)});" for each in listed)
            elif marks & {"get", "static get"}:
                seen = self._variable(owner, name, None)
                yield f"{static}get {name}(): {'any' if inherits else result if seen == 'unknown' else seen};"
            elif "set" in marks:
                yield f"{static}set {name}(value: any);"
            elif inherits and self._is_overriding(name):
                yield f"{static}{name}(...args: any[]): any;"
            else:
                yield from (f"{static}{name}({', '.join(each)}): {result};" for each in listed)

    def _is_overriding(self, name: str) -> bool:
        return len(self.observed.pairs.target.scopes_named.get(name, ())) > 1

    def _signature(self, name: str, node: Node) -> tuple[list[str], str]:
        lines = (node.start_point[0] + 1, node.start_point[0])
        scope = next((self._scopes[line, name] for line in lines if (line, name) in self._scopes), -2)
        seen, python = self.observed.functions.get(scope, Seen()), self.observed.definition(scope)
        listed = node.child_by_field_name("parameters")
        theirs = children_of(listed) if listed else [field(node, "parameter")]
        ours = [*python.args.posonlyargs, *python.args.args, *python.args.kwonlyargs] if python else []
        ours = ours[bool(ours) and ours[0].arg in ("self", "cls") :]
        required = len(ours) - len(python.args.defaults) - len(python.args.kwonlyargs) if python else len(theirs)

        namer = Namer(self.class_name, seen.style, takes_either=self.observed.is_exact)

        def type_of(part: Node, at: int | None) -> str:
            key = plain_name(text_of(part.child_by_field_name("key") or field(part, "left")))
            known = next(
                (one for one in ours if plain_name(one.arg) == key),
                ours[at] if at is not None and at < len(ours) else None,
            )
            values = seen.arguments.get(plain_name(known.arg) if known else key, [])
            default = _LITERALS.get(field(part, "right").type) if field(part, "right").type != "array" else None
            return self._best(
                namer.name(values),
                known.annotation if known else None,
                default,
            )

        parameters, optional = [], False
        for at, part in enumerate(theirs):
            inner = field(part, "left")
            optional = optional or part.type == "assignment_pattern" or at >= required
            if part.type == "rest_pattern":
                parameters.append(f"...rest: {array_of(namer.name(seen.arguments.get('*', [])))}")
            elif inner.type == "object_pattern":
                keys = [
                    (text_of(key.child_by_field_name("key") or field(key, "left")), key) for key in children_of(inner)
                ]
                options = (
                    f"{key}?: {type_of(one, None)}" if one.type != "rest_pattern" else "[key: string]: unknown"
                    for key, one in keys
                )
                parameters.append(
                    f"options{at if at + 1 < len(theirs) else ''}{'?' if optional else ''}: {{ {'; '.join(options)} }}"
                )
            else:
                called = text_of(inner) if inner.type == "identifier" else f"argument{at + 1}"
                parameters.append(f"{called}{'?' if optional else ''}: {type_of(part, at)}")
        return parameters, self._result(node, seen, python)

    def _best(self, seen: str, annotation: ast.expr | None, default: str | None = None) -> str:
        """What the tests showed, widened by the annotation where that is as definite."""
        stated = annotated(annotation, self.class_name)
        known = [name for name in (seen, stated) if "unknown" not in name]
        parts = [part for name in known for part in ([name] if re.search(r"[<\[{(]", name) else name.split(" | "))]
        return (
            either([*parts, *filter(None, [default])])
            if known
            else stated
            if seen == "unknown" and stated != "unknown"
            else seen
            if default in (None, "null")
            else default or seen
        )

    def _result(self, node: Node, seen: Seen, python: Function | None) -> str:
        annotation = python.returns if python else None
        marks, namer = {child.type for child in node.children}, Namer(self.class_name)
        if "*" in marks:
            return f"{'Async' if 'async' in marks else ''}Generator<{namer.name(seen.items)}>"
        body = field(node, "body")
        gives = body.type != "statement_block" or re.search(r"\breturn\b *[^ ;}\n]", text_of(body))
        result = self._best(namer.name(seen.results), annotation) if gives else "void"
        if result == "Iterable<unknown>" and seen.items:
            result = f"Iterable<{namer.name(seen.items)}>"
        return f"Promise<{result}>" if "async" in marks or isinstance(python, ast.AsyncFunctionDef) else result


def _with_options(parameters: list[str]) -> Iterator[list[str]]:
    """The other ways to call a built-in translation: after each number of arguments, the rest by name."""
    optional = [each for each in parameters if re.match(r"[\w$]+\?: ", each)]
    is_last = bool(optional) and optional[-1].startswith("options?: {")
    keywords = [optional.pop().removeprefix("options?: {").removesuffix("}").strip()] if is_last else []
    for at, first in enumerate(optional):
        given = [
            each.replace("?: ", ": undefined | ", 1) if each in optional else each
            for each in parameters[: parameters.index(first)]
        ]
        yield [*given, f"$options: {{ {'; '.join([*optional[at:], *keywords])} }}"]


def _callee(node: Node) -> str:
    has_arguments = node.type == "call_expression" and children_of(field(node, "arguments"))
    return text_of(field(node, "function")) if has_arguments else ""


def _of_literal(node: Node) -> str:
    members = children_of(node)
    if node.type == "call_expression" and text_of(members[0]) == "Object.freeze" and children_of(members[1]):
        return _of_literal(children_of(members[1])[0])
    if node.type == "array":
        return array_of(either(map(_of_literal, members)))
    if node.type == "object" and members and all(part.type == "pair" for part in members):
        return f"Record<string, {either(_of_literal(field(part, 'value')) for part in members)}>"
    if node.type == "unary_expression" and text_of(node).startswith("-"):
        return _of_literal(members[0])
    return "bigint" if node.type == "number" and text_of(node).endswith("n") else _LITERALS.get(node.type, "unknown")
