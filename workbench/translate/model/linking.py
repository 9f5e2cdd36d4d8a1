"""How the modules of a package reach each other. That follows from the Python, so no model writes it."""

import ast
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from workbench.execution.suites import module_name, package_name
from workbench.syntax.files import SourceFile
from workbench.translate.model.segments import Import, Segment, SegmentedModule, in_dependency_order, js_name

Place = tuple[SourceFile, Segment]


@dataclass(frozen=True)
class Link:
    local: str  # With dots after `import package.module`.
    file: SourceFile
    name: str | None  # None for the module itself.


class Package:
    def __init__(self, modules: Sequence[SegmentedModule], targets: Mapping[SourceFile, Path], root: Path) -> None:
        self.modules, self.targets = {module.file: module for module in modules}, targets
        self._named = {module_name(file.path): file for file in self.modules}
        # A folder without `__init__.py` may be imported as a package all the same.
        self._named |= {f"{root.absolute().name}.{name}": file for name, file in self._named.items() if root.is_dir()}
        self._links: dict[SourceFile, list[Link]] = {}

    def links(self, file: SourceFile) -> list[Link]:
        if file not in self._links:
            self._links[file] = []  # Stars may import each other.
            found = (link for node in self.modules[file].imports for link in self._resolve(file, node))
            own = self._own_names(file)
            self._links[file] = list({link.local: link for link in found if link.local not in own}.values())
        return self._links[file]

    def _own_names(self, file: SourceFile) -> list[str]:
        names = (name for item in self.modules[file].segments for name in (*item.defines, item.owner) if name)
        return list(dict.fromkeys(names))

    def names(self, file: SourceFile) -> list[str]:
        return [*self._own_names(file), *(link.local for link in self.links(file) if "." not in link.local)]

    def _resolve(self, file: SourceFile, node: Import) -> Iterator[Link]:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name in self._named and self._named[alias.name] != file:
                    yield Link(alias.asname or alias.name, self._named[alias.name], None)
            return
        above = package_name(file.path).split(".")
        base = ".".join(filter(None, [*(above[: len(above) - node.level + 1] if node.level else []), node.module]))
        home = self._named.get(base)
        for alias in node.names:
            inner = self._named.get(f"{base}.{alias.name}".lstrip("."))
            if home and home != file and alias.name == "*":
                yield from (Link(name, home, name) for name in self.names(home) if not name.startswith("_"))
            elif home and home != file and alias.name in self.names(home):
                yield Link(alias.asname or alias.name, home, alias.name)
            elif inner:
                yield Link(alias.asname or alias.name, inner, None)

    def foreign_imports(self, file: SourceFile, segment: Segment) -> list[str]:
        """The imports from outside the package that the segment uses, as Python."""
        lines = []
        for node in self.modules[file].imports:
            source = getattr(node, "module", None)
            used = [item for item in node.names if (item.asname or item.name).partition(".")[0] in segment.uses]
            if used and source not in ("typing", "__future__") and not any(self._resolve(file, node)):
                lines.append((f"from {source} " if source else "") + f"import {', '.join(map(ast.unparse, used))}")
        return list(dict.fromkeys(lines))

    def _defining(self, file: SourceFile, name: str, depth: int = 0) -> list[Place]:
        own = [(file, item) for item in self.modules[file].segments if name in (*item.defines, item.owner)]
        link = next((link for link in self.links(file) if link.local == name), None)
        return own or (self._defining(link.file, link.name, depth + 1) if link and link.name and depth < 20 else [])

    def used_by(self, place: Place) -> list[tuple[str, Place]]:
        """The segments that one uses, each with the module's prefix that it is reached through, if any."""
        file, segment = place
        found = [("", other) for name in sorted(segment.uses - {segment.owner}) for other in self._defining(file, name)]
        for link in self.links(file):
            if link.name is None and link.local.partition(".")[0] in segment.uses:
                names = (name[1:] for name in sorted(segment.uses) if name[0] == ".")
                found += ((f"{link.local}.", other) for name in names for other in self._defining(link.file, name))
        for other in self.modules[file].segments if segment.owner else ():
            member = "." + other.key.partition(".")[2]
            if other.owner == segment.owner and (member in (".", ".__init__") or member in segment.uses):
                found.append(("", (file, other)))
        return [(prefix, other) for prefix, other in found if other != place]

    def order(self, chosen: Sequence[SourceFile]) -> list[Place]:
        files = in_dependency_order(chosen, lambda file: (link.file for link in self.links(file)))
        places = ((file, segment) for file in files for segment in self.modules[file].segments)
        ordered = in_dependency_order(places, lambda place: (other for _, other in self.used_by(place)))
        return [place for place in ordered if place[0] in chosen]

    def is_commonjs(self, file: SourceFile) -> bool:
        return self.targets[file].suffix == ".cjs"

    def import_lines(self, file: SourceFile) -> list[str]:
        commonjs, lines = self.is_commonjs(file), []
        named: dict[str, list[str]] = {}
        for link in self.links(file):
            path = Path(os.path.relpath(self.targets[link.file], self.targets[file].parent)).as_posix()
            path = path if commonjs else "".join(quote(mark) if mark in "%#?" else mark for mark in path)
            source = json.dumps(path if path.startswith("../") else f"./{path}", ensure_ascii=False)
            local = js_name(link.local).replace(".", "$")
            if link.name is None:
                lines.append(
                    f"const {local} = require({source});" if commonjs else f"import * as {local} from {source};"
                )
            else:
                named.setdefault(source, []).append(
                    (": " if commonjs else " as ").join({js_name(link.name): 0, local: 0})
                )
        for source, names in named.items():
            listed = f"{{ {', '.join(names)} }}"
            lines.append(f"const {listed} = require({source});" if commonjs else f"import {listed} from {source};")
        dotted = [link.local for link in self.links(file) if link.name is None]
        for root in dict.fromkeys(name.partition(".")[0] for name in dotted if "." in name):
            if root in dotted:  # The plain import would take the name.
                lines = [line.replace(f" {root} ", f" {root}$ ", 1) for line in lines]
            lines.append(f"const {root} = {_namespace(root, dotted)};")
        return lines

    def passed_on(self, file: SourceFile) -> list[str]:
        """The imported names that others may take from this module."""
        taken = {link.name for other in self.modules for link in self.links(other) if link.file == file}
        is_front = file.path.stem == "__init__"
        return [js_name(x.local) for x in self.links(file) if "." not in x.local and (is_front or x.local in taken)]


def _namespace(name: str, imported: Sequence[str]) -> str:
    """The object that `import a.b.c` makes of `a`."""
    inner = dict.fromkeys(
        other[len(name) + 1 :].partition(".")[0] for other in imported if other.startswith(f"{name}.")
    )
    own = name.replace(".", "$") + ("$" if "." not in name else "")
    if not inner:
        return own
    members = ([f"...{own}"] if name in imported else []) + [
        f"{x}: {_namespace(f'{name}.{x}', imported)}" for x in inner
    ]
    return f"{{ {', '.join(members)} }}"
