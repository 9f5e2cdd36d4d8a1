import random
from dataclasses import replace

from helpers import javascript_of, python_of

from workbench.control import Control
from workbench.mapping.by_model import MOST_STATEMENTS, map_with_model
from workbench.mapping.source_map import build_map

PYTHON = """
    def gcd(a, b):
        while b:
            a, b = b, a % b
        return a
"""
JAVASCRIPT = """
    function gcd(a, b) {
        while (b) {
            debugger;
            [a, b] = [b, a % b];
        }
        return a;
    }
"""


class Chooser:
    """Picks among what is offered, for testing what is built from any choice."""

    name = "chooser"

    def __init__(self, path, pick, confidence=1.0):
        self.path, self.pick, self.confidence, self.asked = path, pick, confidence, []

    def identity(self):
        return self.path.read_bytes()

    def choose(self, slots, control):
        self.asked.append(slots)
        return [(int(self.pick(slot.answers)), self.confidence) for slot in slots]


def origins(pairs):
    return {line: piece.source_lines for piece in pairs.line_pieces for line in piece.target_lines}


def test_any_choices_give_a_valid_map_of_a_long_function(project):
    python = "def f(x):\n" + "".join(f"    v{n} = x + {n}\n" for n in range(130))
    javascript = "function f(x) {\n" + "".join(f"  let v{n};\n  v{n} = x + {n};\n" for n in range(130)) + "}"
    model = Chooser(project.write("a.gguf", "GGUF"), random.Random(1).choice)
    pairs = map_with_model(build_map(python_of(python), javascript_of(javascript)), model, "model", Control()).pairs
    assert sorted(item.id for piece in pairs.pieces for item in piece.target) == list(range(261))
    sources = [item.id for piece in pairs.pieces for item in piece.source]
    assert len(sources) == len(set(sources))
    assert all(piece.source_anchor in piece.source and piece.target_anchor in piece.target for piece in pairs.pieces)
    assert max(map(len, model.asked)) <= MOST_STATEMENTS


def test_beside_the_structure_only_a_confident_model_moves_only_unsure_statements(project):
    right = build_map(python_of(PYTHON), javascript_of(JAVASCRIPT.replace("debugger", "let rest = a % b")))
    header, loop, swap, end = right.pieces
    pieces = header, replace(loop, target=(*loop.target, swap.target[0])), replace(swap, target=swap.target[1:]), end
    wrong, file = replace(right, pieces=pieces), project.write("a.gguf", "GGUF")
    for pick, confidence, expected in ((max, 1, right), (min, 1, wrong), (max, 0.9, wrong)):
        made = map_with_model(wrong, Chooser(file, pick, confidence), "both", Control())
        assert origins(made.pairs) == origins(expected)
    model = Chooser(file, min)
    assert (origins(map_with_model(right, model, "both", Control()).pairs), model.asked) == (origins(right), [])


def test_real_model_maps_alone_with_confidences(project, model_file):
    paths = project.write("a.py", PYTHON), project.write("a.js", JAVASCRIPT.replace("debugger;", ""))
    pieces = project.ask("map", *paths, "--model", model_file, "--method", "model")[1]["pieces"]
    assert [(piece["source_lines"], piece["target_lines"][0]) for piece in pieces] == [
        ([1], 1),
        ([2], 2),
        ([3], 4),
        ([4], 6),
    ]
    assert pieces[0]["confidence"] is None and all(0.25 < piece["confidence"] <= 1 for piece in pieces[1:])
    assert "needs --model" in project.run("map", *paths, "--method", "both").stderr
