"""Loading a port as Node and bundlers do: its entry, its imports and its source maps."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import options
from javascript_tools import BIN

from workbench.pinpoint.check import check_port
from workbench.syntax.program import javascript_files
from workbench.syntax.resolution import Resolver

PYTHON = "def double(value):\n    result = value * 2\n    return result\n"
TYPESCRIPT = """
    interface Unused { size: number }

    export function double(value: number): number {
      const result = value * 3;
      return result;
    }
"""
DOUBLE = "export const double = (value) => value * FACTOR;"


def check(project, files):
    for name, text in files.items():
        project.write(f"js/{name}", text)
    tests = project.write("calls.py", "from lib import *\nassert double(2) == 4")
    return check_port(project.write("lib.py", PYTHON), Path("js"), tests, options())


@pytest.mark.parametrize(
    "package",
    [
        {"main": "lib/index"},
        {"main": "dist/bundle.js", "module": "lib/index.js"},
        {"main": "dist/bundle.js", "exports": "./lib/index.js"},
        {
            "exports": {
                ".": {"types": "./a.d.ts", "require": "./dist/bundle.js", "import": {"default": "./lib/index.js"}}
            }
        },
        {"exports": {"import": "./dist/bundle.min.js", "require": ["./lib/index.js"]}},
    ],
)
def test_only_what_the_entry_reaches_is_the_port(project, package):
    project.write("js/package.json", json.dumps(package))
    project.write("js/lib/index.js", 'export * from "./util";')
    for name in ("lib/util/index.js", "lib/unused.js", "dist/bundle.js", "dist/bundle.min.js", "src/index.ts"):
        project.write(f"js/{name}", "")
    assert [str(file.path) for file in javascript_files(Path("js"))] == ["js/lib/index.js", "js/lib/util/index.js"]


def test_a_module_named_like_the_pythons_counts_without_an_import(project):
    files = {"package.json": '{"main": "index.mjs"}', "index.mjs": "", "lib.mjs": f"const FACTOR = 2;\n{DOUBLE}"}
    assert check(project, files).verdict == "same"


def test_paths_come_from_a_tsconfig_with_comments_and_a_base(project):
    project.write(
        "base.json", '{"compilerOptions": {"paths": {"@/*": ["none/*", "./src/*"], "@/one": ["./x"],}, // c\n}}'
    )
    project.write("app/tsconfig.json", '\ufeff/* "//" */ {"extends": "../base"}')
    for name in ("src/two/index.ts", "src/one.ts", "x.ts"):
        project.write(name, "")
    imports = Resolver().resolve_imports(os.path.realpath("app/a.ts"), 'import "@/one"; import "@/two"; import "fs";')
    assert {specifier: os.path.relpath(path) for specifier, path in imports.items()} == {
        "@/one": "x.ts",
        "@/two": "src/two/index.ts",
    }


@pytest.mark.parametrize(
    "files",
    [
        {"lib.js": f'import {{ FACTOR }} from "./factor";\n{DOUBLE}', "factor.js": "export const FACTOR = 2;"},
        {"lib.js": f'import FACTOR from "./factor.json";\n{DOUBLE}', "factor.json": "2"},
        {
            "lib.ts": f'import {{ FACTOR }} from "~/factor";\nexport type * from "./types";\n{DOUBLE}',
            "src/factor.ts": "export const FACTOR: number = 2;\n{ using none: Disposable | null = null; }",
            "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}',
        },
        {"lib.ts": f"const FACTOR = 2;\ninterface Box<in out T> {{ get size(): T; set size(value: T) }}\n{DOUBLE}"},
    ],
    ids=["no extension", "JSON", "paths and new syntax", "syntax that only Node parses"],
)
def test_what_a_bundler_loads_is_loaded(project, files):
    assert check(project, files).verdict == "same"


def test_an_enum_is_lowered_beside_syntax_that_only_node_parses(project):
    port = f"enum Size {{ A = 2 }}\ninterface Box<in out T> {{}}\nconst FACTOR = Size.A;\n{DOUBLE}"
    assert check(project, {"lib.ts": port}).verdict == "same"


def build(project, text, *flags):
    project.write("js/src/lib.ts", text)
    project.write("js/package.json", '{"type": "module", "main": "dist/lib.js"}')
    subprocess.run([BIN / "esbuild", "src/lib.ts", "--outdir=dist", "--log-level=error", *flags], cwd="js", check=True)


@pytest.mark.parametrize("flag", ["--sourcemap", "--sourcemap=inline"])
def test_a_finding_is_on_the_line_of_the_source(project, flag):
    build(project, TYPESCRIPT, flag)
    [finding] = check(project, {}).findings
    assert (finding.target_file, finding.target_lines[0], finding.built_location) == (
        "js/src/lib.ts",
        4,
        "js/dist/lib.js:2",
    )


def test_a_build_that_is_older_than_its_source_is_not_the_same(project):
    build(project, TYPESCRIPT.replace("3", "2"), "--sourcemap")
    assert check(project, {}).verdict == "same"
    report = check(project, {"src/lib.ts": TYPESCRIPT})
    assert (report.verdict, "js/src/lib.ts has changed" in report.reason) == ("unknown", True)


def test_a_damaged_source_map_is_ignored(project):
    build(project, TYPESCRIPT, "--sourcemap")
    assert check(project, {"dist/lib.js.map": '{"sources": 1}'}).findings[0].target_file == "js/dist/lib.js"
