"""Pairing modules, classes and functions, wherever each side put them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from workbench.mapping.similarity import Bag, bag, overlap
from workbench.syntax.outline import Program, Scope
from workbench.syntax.words import plain_name

# The names that ports give to special methods, in plain spelling.
_SPECIAL = {
    "__init__": ("constructor",), "__post_init__": ("constructor",), "__str__": ("tostring",),
    "__repr__": ("tostring", "inspect"), "__len__": ("length", "size"), "__iter__": ("[symbol.iterator]",),
    "__aiter__": ("[symbol.asynciterator]",), "__eq__": ("equals",), "__getitem__": ("get", "at"),
    "__setitem__": ("set",), "__delitem__": ("delete",), "__contains__": ("has", "includes"),
    "__lt__": ("lessthan",), "__add__": ("plus",), "__sub__": ("subtract", "minus"), "__mul__": ("multiply", "times"),
}  # fmt: skip
# How alike two bodies must be to pair functions whose names differ.
MIN_OVERLAP = 0.45
MAX_RENAMED_PAIRS = 250_000
# `exported: local` in an object, `exports.exported = local`, and `local as exported`.
_ALIAS = re.compile(
    r"(?:(?<=[{,])\s*|\bexports\.)(?P<name>[\w$]+)\s*[:=]\s*(?P<local>[\w$]+)\s*(?=[,;}\n])"
    r"|(?<=[{,])\s*(?P<renamed>[\w$]+) as (?P<alias>[\w$]+)"
)

# `Class.prototype.method = function` or `Class.method = function`.
_ASSIGNED_MEMBER = re.compile(r"\s*(?:[\w$]+\.)*?([\w$]+)(?:\.prototype)?\.[\w$]+\s*=\s*(?:async\s+)?function\b")


def pair_scopes(source: Program, target: Program, names: Mapping[str, str]) -> dict[int, int]:
    """The JavaScript scope for each Python scope that has one. Several modules may share one file."""
    pairing = _Pairing(source, target, names)
    pairing.by_name()
    pairing.by_body()
    pairing.modules()
    return pairing.pairs


def _bodies(program: Program) -> list[Bag]:
    words: list[list[str]] = [[] for _ in program.scopes]
    for scope in program.scopes:
        if scope.header is not None:
            words[scope.id] += program.statements[scope.header].words
        for statement in program.bodies[scope.id]:
            words[scope.id] += (statement.kind, *statement.words)
    return [bag(found) for found in words]


def _owner(program: Program, scope: Scope) -> Scope:
    return program.scopes[scope.parent or 0]


def _get_owner_name(program: Program, scope: Scope) -> str:
    """Return the plain name of the scope around a JavaScript function, or of the class that it is assigned to."""
    header = program.statements[scope.header] if scope.header is not None else None
    assignment = header and _ASSIGNED_MEMBER.match(program.files[scope.file].lines[header.line - 1])
    return plain_name(assignment[1] if assignment else _owner(program, scope).name)


def _module_key(program: Program, file: int) -> str:
    return plain_name(program.module_name(file).replace("-", ""))


def _list_aliases(program: Program) -> Iterator[tuple[str, Scope]]:
    """Yield each other name that a function or class is exported under, in plain spelling."""
    for index, file in enumerate(program.files):
        for match in _ALIAS.finditer(file.text):
            name, local = match["name"] or match["alias"], match["local"] or match["renamed"]
            for scope in program.scopes_named.get(local, ()) if plain_name(name) != plain_name(local) else ():
                if scope.file == index and _owner(program, scope).kind != "class":
                    yield plain_name(name), scope


class _Pairing:
    def __init__(self, source: Program, target: Program, names: Mapping[str, str]) -> None:
        self.source, self.target, self.names = source, target, names
        self.left, self.right = _bodies(source), _bodies(target)
        self.left_modules = [_module_key(source, file) for file in range(len(source.files))]
        self.right_modules = [_module_key(target, file) for file in range(len(target.files))]
        self.aliases = {(name, scope.id) for name, scope in _list_aliases(target)}
        self.pairs: dict[int, int] = {}
        self.taken: set[int] = set()

    def by_name(self) -> None:
        named: dict[str, list[Scope]] = defaultdict(list)
        for scope in self.target.scopes:
            named[plain_name(scope.name)].append(scope)
        for name, scope_id in sorted(self.aliases):
            named[name].append(self.target.scopes[scope_id])
        # Classes go first, because a method is known by its class.
        for kinds in (("class",), ("function",)):
            candidates = []
            for scope in self.source.scopes:
                if scope.kind in kinds:
                    chosen = self.names.get(self.source.qualified_name(scope)) or self.names.get(scope.name)
                    spellings = {plain_name((chosen or scope.name).rpartition(".")[2]), *_SPECIAL.get(scope.name, ())}
                    if scope.name == "__init__":  # Before ES2015, a function of the class's name is its constructor.
                        spellings.add(plain_name(_owner(self.source, scope).name))
                    others = [other for name in spellings for other in named.get(name, ()) if other.kind in kinds]
                    candidates += [(self.score(scope, other), scope.id, other.id) for other in others]
            self.take([candidate for candidate in candidates if candidate[0] > 0])

    def score(self, scope: Scope, other: Scope) -> float:
        owner, other_owner = _owner(self.source, scope), _owner(self.target, other)
        is_constructor = scope.name == "__init__" and plain_name(other.name) == plain_name(owner.name)
        if is_constructor and (owner.id in self.pairs or other_owner.kind == "class"):
            return 0
        has_owner_name = plain_name(owner.name) == _get_owner_name(self.target, other)
        same_owner = self.pairs.get(owner.id) == other_owner.id or has_owner_name or is_constructor
        if owner.kind == other_owner.kind == "class" and not same_owner and owner.id in self.pairs:
            return 0
        same_file = self.left_modules[scope.file] == self.right_modules[other.file]
        is_elsewhere = len(self.target.files) > 1 and not (same_owner or same_file or other_owner.kind == "class")
        if scope.name in _SPECIAL and is_elsewhere:
            return 0
        spelled_alike = scope.name.startswith("_") == other.name.startswith(("_", "#"))
        body = overlap(self.left[scope.id], self.right[other.id])
        is_alias = (
            plain_name(scope.name) != plain_name(other.name) and (plain_name(scope.name), other.id) in self.aliases
        )
        body += is_alias and owner.kind == "module" and len(scope.parameters) <= len(other.parameters)
        return 0.1 + body + same_owner + same_file + (0.3 if spelled_alike else 0) + 0.3 * (scope.name == other.name)

    def by_body(self) -> None:
        left = [scope for scope in self.source.scopes if scope.kind != "module" and scope.id not in self.pairs]
        right = [scope for scope in self.target.scopes if scope.kind != "module" and scope.id not in self.taken]
        if len(left) * len(right) > MAX_RENAMED_PAIRS:
            return
        candidates = []
        for scope in left:
            for other in right:
                if scope.kind == other.kind and (score := self.likeness(scope, other, len(left) == len(right) == 1)):
                    candidates.append((score, scope.id, other.id))
        self.take(candidates)

    def likeness(self, scope: Scope, other: Scope, alone: bool) -> float:
        score = overlap(self.left[scope.id], self.right[other.id])
        same_place = _owner(self.source, scope).kind == _owner(self.target, other).kind
        score += 0.1 * (len(scope.parameters) == len(other.parameters)) + 0.1 * (alone and same_place)
        score -= 0.15 * (not same_place)
        return score if score >= MIN_OVERLAP else 0

    def take(self, candidates: list[tuple[float, int, int]]) -> None:
        for _, left, right in sorted(candidates, key=lambda candidate: (-candidate[0], *candidate[1:])):
            if left not in self.pairs and right not in self.taken:
                self.pairs[left] = right
                self.taken.add(right)

    def modules(self) -> None:
        modules = {scope.file: scope.id for scope in self.target.scopes if scope.kind == "module"}
        by_key = {key: file for file, key in enumerate(self.right_modules)}
        homes: dict[int, Counter[int]] = defaultdict(Counter)
        for left, right in self.pairs.items():
            homes[self.source.scopes[left].file][self.target.scopes[right].file] += 1
        for scope in self.source.scopes:
            if scope.kind == "module":
                file = by_key.get(self.left_modules[scope.file])
                if homes[scope.file] and file not in homes[scope.file]:
                    file = homes[scope.file].most_common(1)[0][0]
                if file is not None or len(modules) == 1:
                    self.pairs[scope.id] = modules[file or 0]
