"""Ports that people write in TypeScript."""

import subprocess
import sys

import pytest
from javascript_tools import complaints

from workbench.errors import InputError
from workbench.execution.runtimes import find_node

PYTHON = """
class Wheel:
    def __init__(self, size):
        self.size = size

    def turn(self, steps):
        at = steps % self.size
        return at

def side(steps):
    return ["Left", "Right", "Both"][Wheel(3).turn(steps)]
"""
PORT = """import type { Turning } from "./types";
import { Count, same } from "./types.js";
export type { Turning };

enum Side { Left, Right = Left + 1, Both }

abstract class Part<T = number> {
  abstract turn(steps: T): T;
}

export class Wheel extends Part implements Turning {
  private note?: string;
  constructor(public readonly size: Count) {
    super();
  }

  override turn(this: Wheel, steps: number): number {
    const at = (steps as number) % this.size!;
    return same<number>(at);
  }
}

export function side(steps: number): string;
export function side(steps: any) {
  const named = (at: number): {
    name: string;
  } => ({ name: Side[at] });
  return named(new Wheel(3).turn(steps) satisfies number).name;
}
"""
TYPES = "export interface Turning { turn(steps: number): number }\nexport type Count = number;\nexport const same = <T,>(x: T) => x;\n"
WORDS = ["source.py", "port.ts", "--tests", "calls.py"]
LINE = 18


@pytest.fixture
def typed(project):
    for name, text in {"source.py": PYTHON, "port.ts": PORT, "types.ts": TYPES}.items():
        project.write(name, text)
    project.write("calls.py", "from source import *\nside(1), side(5), Wheel(4).turn(6)\n")
    return project


def test_a_mistake_is_found_on_its_line_and_mended_with_the_types_kept(typed):
    assert typed.ask("pinpoint", *WORDS)[1]["verdict"] == "same"
    explored = typed.ask("explore", *WORDS, "--count", "400", "--save", "test_found.py")[1]
    assert [LINE] in [each["target_lines"] for each in explored["findings"]]
    typed.write("calls.py", "from source import *\nside(1), Wheel(4).turn(-1), Wheel(4).turn(6)\n")
    finding = typed.ask("pinpoint", *WORDS)[1]["findings"][0]
    assert (finding["target_file"], finding["target_lines"]) == ("port.ts", [LINE])
    assert typed.ask("repair", *WORDS, "-o", "mended.ts", "--no-explore")[1]["verdict"] == "same"
    mended = (typed.folder / "mended.ts").read_text().split("\n")
    assert mended[: LINE - 1] == PORT.split("\n")[: LINE - 1] and "same<number>(at)" in mended[LINE]


def test_a_syntax_error_is_on_its_line(typed):
    typed.write("port.ts", PORT.replace("% this.size!", "% * this.size!"))
    said = typed.ask("pinpoint", *WORDS)[1]
    assert (said["verdict"], said["findings"][0]["target_lines"]) == ("syntax-error", [LINE])


def test_what_needs_a_compiler_is_refused_with_its_line(typed):
    typed.write("port.ts", f"namespace Shop {{ export const x = 1; }}\n{PORT}")
    code, said = typed.ask("pinpoint", *WORDS)
    assert code == 2 and "line 1, needs a TypeScript compiler (TypeScript namespace" in said["error"]


def test_an_ending_in_capitals_is_refused(project):
    with pytest.raises(InputError, match=r"Rename it to Port\.ts"):
        project.check("def f(): pass", "export function f(): void {}", "f()", target="Port.TS")


def test_it_is_exported_as_javascript_beside_its_source(typed):
    assert typed.ask("export", *WORDS, "-o", "package")[0] == 0
    found = complaints(typed.folder / "package")
    assert not any(text for tool, text in found.items() if tool != "eslint"), found


def test_types_are_stripped_by_the_node_that_is_given(typed, monkeypatch):
    node = find_node(None).path
    monkeypatch.setenv("WORKBENCH_NODE", "absent-node")
    command = [sys.executable, "-m", "workbench", "pinpoint", *WORDS, "--node", node]
    assert subprocess.run(command, capture_output=True).returncode == 0
