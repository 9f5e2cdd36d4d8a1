"""The files of the npm package, by their paths in it."""

import json
import os
import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, Literal
from urllib.parse import quote

from workbench.errors import InputError
from workbench.execution.formatting import earlier_lines, formatted
from workbench.execution.replay import module_kind
from workbench.execution.runtimes import MINIMUM_NODE_VERSION
from workbench.execution.workspace import Workspace
from workbench.mapping.v3 import source_map_v3
from workbench.paths import RESOURCES
from workbench.project.export.exports import PortModule, shipped_name, shipped_text, with_whole_names
from workbench.project.export.metadata import Metadata
from workbench.project.export.observed import Observed
from workbench.project.export.proof import ExportProof
from workbench.project.export.readable_tests import passing, readable_tests, test_files
from workbench.project.export.recorded_tests import recorded_suite
from workbench.project.export.typings import Typings
from workbench.project.local_imports import neighbours
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.program import (
    DEPENDENCY_FOLDER,
    HELPER_MODULE,
    JAVASCRIPT_SUFFIXES,
    folder_of,
    is_javascript_module,
    list_files,
)
from workbench.syntax.typescript import is_typescript
from workbench.syntax.words import plain_name
from workbench.translate.compiler.typescript.declaration_files import declaration_path
from workbench.translate.edits import written_under

Files = dict[str, bytes]
Private = Literal["source", "tests"]  # What `npm publish` uploads only if it is asked for.
_DECLARATIONS = {".mjs": ".d.mts", ".js": ".d.ts"}
WRITTEN_FILE = ".workbench-export.json"  # What an export wrote, so that the next one knows what is its own.
# A translation goes statement for statement, so it has what these rules look for wherever the Python has.
_MIRRORED = """no-constant-binary-expression no-constant-condition no-control-regex no-empty no-unassigned-vars
no-unreachable no-unused-vars no-useless-assignment"""
_LINT = f"/* eslint {', '.join(f'{rule}: off' for rule in _MIRRORED.split())} -- as in the Python */\n"


def package_files(
    proof: ExportProof,
    name: str,
    version: str,
    metadata: Metadata,
    published: Collection[Private],
    workspace: Workspace,
    data_files: Files,
) -> Files:
    top = Path(os.path.abspath(proof.subject.target_root))
    top = folder_of(top)
    modules = []
    for number, file in enumerate(proof.subject.target):
        path = shipped_name(f"lib/{Path(os.path.relpath(file.path, top)).as_posix()}")
        modules.append(PortModule(file, number, path, module_kind(file, is_program=False)))
    _require_exports(proof, modules)
    files, texts = _others(proof, top)
    files |= data_files
    texts |= _library(proof, modules)
    manifest = _manifest(name, version, modules, top, published)
    manifest = {**manifest, **{key: text for key, text in metadata.fields.items() if key not in manifest}}
    texts["package.json"] = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
    texts["README.md"] = _readme(proof, name, modules)
    files |= {**metadata.licence_files, **dict(recorded_suite(proof, modules))}
    texts["test/recorded.test.mjs"] = files.pop("test/recorded.test.mjs").decode()
    tests = [test for each in proof.comparisons for test in readable_tests(each, modules)]
    texts.update(
        test_files(passing(tests, {**files, **{path: text.encode() for path, text in texts.items()}}, workspace))
    )
    kept = (path for path in files if path.startswith("lib/"))
    files[".prettierignore"] = "".join(
        f"/{path}\n" for path in ("replay", "report.html", WRITTEN_FILE, *metadata.licence_files, *kept)
    ).encode()
    if any(each.exact for each in proof.comparisons):
        texts |= {path: _LINT + text for path, text in texts.items() if re.fullmatch(r"lib/.*\.m?js", path)}
    tidy = formatted(texts, workspace)
    for module in modules:
        moved = SourceFile(Path(module.path), tidy[module.path]), earlier_lines(module.text, tidy[module.path])
        tidy[f"{module.path}.map"] = _source_map(proof, module, moved, with_python="source" in published)
    return {**files, **{path: text.encode() for path, text in tidy.items()}}


def _library(proof: ExportProof, modules: Sequence[PortModule]) -> dict[str, str]:
    """The port's modules with their types, and the entry."""
    observed, texts = Observed(proof), dict[str, str]()
    for module in modules:
        texts[module.path] = f"{module.text}//# sourceMappingURL={quote(posixpath.basename(module.path))}.map\n"
        stem, suffix = posixpath.splitext(module.entry)
        if is_typescript(module.file.path):  # TypeScript reads the types off the source beside the JavaScript.
            texts[stem + module.file.path.suffix] = with_whole_names(module.file, module.file.text)
        else:
            texts[stem + _DECLARATIONS[suffix]] = Typings(module, modules, observed).text()
        if module.kind == "commonjs":
            texts[module.entry] = _wrapper(module)
            texts.update({"lib/package.json": '{ "type": "commonjs" }\n'} if module.path.endswith(".js") else {})
    texts["index.js"] = texts["index.d.ts"] = _index(proof, modules)
    return texts


def _readme(proof: ExportProof, name: str, modules: Sequence[PortModule]) -> str:
    exported = (key for module in _public(proof, modules) for key in module.exported)
    shown = [key for key in exported if re.match(r"(?!default$)[a-z]", key)]
    usage = f'import {{ {", ".join(shown[:3])} }} from "{name}";'
    readme = Template((RESOURCES / "export" / "README.md").read_text(encoding="utf-8"))
    return readme.substitute(name=name, source=source_name(proof), usage=usage)


def source_name(proof: ExportProof) -> str:
    source = proof.subject.source
    return (
        source[0].path.stem
        if len(source) == 1 and source[0].path.stem != "__init__"
        else Path(os.path.abspath(proof.subject.source_root)).name
    )


def _require_exports(proof: ExportProof, modules: Sequence[PortModule]) -> None:
    """A package that lacks what the tests call would pass its own tests, which reach into `lib/`."""
    offered = {plain_name(name) for module in modules for pair in module.exported.items() for name in pair}
    for comparison, call, _ in proof.agreeing():
        manifest = comparison.port.manifest
        if (
            manifest.adapter
            or call["name"] in comparison.replay.conventions
            or any(binding.export for binding in manifest.bindings.values())
        ):
            continue  # The port has names of its own.
        name = proof.options.run.names.get(call["name"], call["name"])
        is_public = call["op"] == "call" and call["on"][1] == "module" and not name.startswith("_")
        if is_public and offered.isdisjoint((plain_name(name), "default")):
            raise InputError(
                f"The port exports `{name}` in a way that its text does not show. "
                "Name it in an `export` or in `module.exports = { … }`."
            )


def _others(proof: ExportProof, top: Path) -> tuple[Files, dict[str, str]]:
    """The code that the port names by a relative path, such as a helper module."""
    files, texts = Files(), dict[str, str]()
    used = [Path(os.path.abspath(file.path)) for file in proof.subject.target]
    is_exact = any(comparison.exact for comparison in proof.comparisons)
    extra = _translated_with(top) if is_exact else []
    for path in dict.fromkeys([*neighbours(used), *extra]):
        if path.suffix not in JAVASCRIPT_SUFFIXES:
            continue
        if not path.is_relative_to(top):
            raise InputError(
                f"The port uses {path}, which is outside {top}. Move it in there, or give a folder that holds both."
            )
        name = f"lib/{path.relative_to(top).as_posix()}"
        try:
            if is_typescript(path) and not path.stem.endswith(".d"):
                file = read_source(path)
                texts |= {name: with_whole_names(file, file.text), shipped_name(name): shipped_text(file)}
            elif path in extra and path.suffix in (".mjs", ".mts"):
                texts[name] = path.read_text(encoding="utf-8")
            else:
                files[name] = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    return files, texts


def _translated_with(top: Path) -> list[Path]:
    """All library modules, since the tests may need some that the port does not."""
    libraries = list_files(top / DEPENDENCY_FOLDER, lambda name: not name.endswith(".bak"), with_tests=True)
    others = (path for path in written_under(top) if not is_javascript_module(path.name))
    return [
        path
        for path in (top / HELPER_MODULE, declaration_path(top / HELPER_MODULE), *map(Path, libraries), *others)
        if path.is_file()
    ]


def _source_map(
    proof: ExportProof, module: PortModule, moved: tuple[SourceFile, Mapping[int, int]], *, with_python: bool
) -> str:
    """It names the Python's files in a way that says nothing of this machine."""
    fields = json.loads(source_map_v3(proof.pairs, module.number, Path(), moved))
    if not with_python:
        del fields["sourcesContent"]
    root = Path(os.path.abspath(proof.subject.source_root))
    names = (Path(os.path.relpath(file.path, folder_of(root))) for file in proof.pairs.source.files)
    up = "../" * module.path.count("/")
    return json.dumps({**fields, "sources": [f"{up}python/{quote(name.as_posix())}" for name in names]}) + "\n"


def _wrapper(module: PortModule) -> str:
    names = [name for name in module.exported if name != "default"]
    lines = [f"import port from {json.dumps('./' + posixpath.basename(module.path))};", ""]
    if names:
        lines.append(f"export const {{ {', '.join(names)} }} = port;")
    return "\n".join([*lines, *(["export default port;"] if "default" in module.exported else [])]) + "\n"


def _public(proof: ExportProof, modules: Sequence[PortModule]) -> list[PortModule]:
    """The port's own index if it offers anything, or else each module that ports some Python."""
    index = [
        module
        for module in modules
        if re.fullmatch(r"lib/index\.\w+", module.path) and (module.exported or module.passed_on)
    ]
    paired = {proof.pairs.target.scopes[right].file for right in proof.pairs.scopes.values()}
    return index or [module for module in modules if module.number in paired] or list(modules)


def _index(proof: ExportProof, modules: Sequence[PortModule]) -> str:
    """Where two modules export one name, the first has it here, and the other under its own path."""
    public, lines, taken = _public(proof, modules), [], set[str]()
    for module in public:
        path = json.dumps(f"./{module.entry}")
        if len(public) == 1:
            lines += [
                f"export * from {path};",
                *([f"export {{ default }} from {path};"] if "default" in module.exported else []),
            ]
            continue
        offered = {inner if name == "default" else name: name for name, inner in module.exported.items()}
        if names := [
            f"default as {name}" if own == "default" else name
            for name, own in offered.items()
            if name and name not in taken
        ]:
            lines.append(f"export {{ {', '.join(names)} }} from {path};")
            taken.update(offered)
    return "\n".join(lines or ["export {};"]) + "\n"


def _manifest(
    name: str, version: str, modules: Sequence[PortModule], top: Path, published: Collection[Private]
) -> dict[str, Any]:
    # The report shows both the Python and the values.
    private = ["replay", "test", *(["report.html"] if "source" in published else [])] if "tests" in published else []
    paths = {f"./{posixpath.splitext(module.path)[0].removeprefix('lib/')}": f"./{module.entry}" for module in modules}
    return {
        "name": name,
        "version": version,
        "type": "module",
        "main": "./index.js",
        "types": "./index.d.ts",
        "exports": {
            ".": {"types": "./index.d.ts", "default": "./index.js"},
            **paths,
            "./package.json": "./package.json",
        },
        "files": ["index.js", "index.d.ts", "lib", *private, "!**/*.bak"],
        "scripts": {"test": "node --test"},
        "engines": {"node": f">={MINIMUM_NODE_VERSION}"},
        **_inherited(top),
    }


def _inherited(top: Path) -> dict[str, Any]:
    """From the package.json that the port lies under, if there is one."""
    for folder in (top, top.parent):
        try:
            given = json.loads((folder / "package.json").read_bytes())
            kept = {key: given[key] for key in ("description", "license", "dependencies", "imports") if key in given}
            inside = f'"./{"" if folder == top else top.name + "/"}'
            return dict(json.loads(json.dumps(kept).replace(inside, '"./lib/')))
        except OSError, ValueError, TypeError:
            continue
    return {}
