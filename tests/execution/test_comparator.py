"""The comparator that decides every verdict: resources/node/comparator.mjs."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.execution.engine import Grade, Rules
from workbench.execution.values import ABSENT, encode
from workbench.paths import RESOURCES

TOLERANCE = {"relative": 1e-9, "absolute": 1e-12}
SCALARS = st.sampled_from(
    [
        *(None, True, 0, 1, 2, 1.0, 1 + 1e-12, 1.5, 1e16, "1", "a"),
        ["int", "int", str(2**60)],
        ["float", "float", "nan"],
        ["float", "float", "inf"],
        ["none", "undefined", None],
    ]
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=2).map(lambda items: ["seq", "list", items]),
        st.lists(SCALARS, max_size=2).map(lambda items: ["set", "set", items]),
        st.tuples(st.sampled_from(["Object", "Map"]), st.sampled_from([1, "1", "a", None]), inner).map(
            lambda parts: ["map", parts[0], [*parts[1:]]]
        ),
    ),
    max_leaves=3,
)


def create_outcome(result):
    return encode(["obj", "outcome", ["raised", False, "result", result], {}]).decode()


def compare_results(pairs):
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ compareOutcomes }} from {json.dumps((RESOURCES / "node/comparator.mjs").as_uri())};
        for (const lines of JSON.parse(readFileSync(0, "utf8"))) console.log(compareOutcomes(...lines, {TOLERANCE}));
        """
    lines = json.dumps([list(map(create_outcome, pair)) for pair in pairs])
    command = ["node", "--input-type=module", "-e", script]
    output = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def test_the_trace_engine_agrees_with_the_comparator():
    values = {}
    given(VALUES)(lambda value: values.update({encode(value): value}))()
    pairs = [(expected, actual) for expected in values.values() for actual in values.values()]
    rules = Rules(*TOLERANCE.values(), forgiving=False)
    agreements = ["symptom" not in comparison for comparison in compare_results(pairs)]
    assert agreements == [rules.grade(*map(encode, pair)) == Grade.SAME for pair in pairs]
    assert sum(agreements) > len(values)


@pytest.mark.parametrize(
    ("expected", "actual", "path", "elements"),
    [
        (["seq", "list", [1, 2.0]], ["seq", "Array", [1, 3]], [1], [2.0, 3]),
        (["seq", "list", [1]], ["seq", "Array", [1, None]], [1], [ABSENT, None]),
        (["map", "dict", [1, "a"]], ["map", "Map", ["1", "a"]], [1], ["a", ABSENT]),
        (["map", "dict", []], ["map", "Object", ["k", 0]], ["k"], [ABSENT, 0]),
        (["set", "set", [1, 2]], ["set", "Set", [2, 3]], [], [1, ABSENT]),
        (["obj", "Item", ["unit_cents", 1]], ["obj", "Item", ["unitCents", 2]], ["unit_cents"], [1, 2]),
        (["int", "int", str(2**60 + 1)], ["int", "number", str(2**60)], [], None),
        (["obj", "Item", ["<id>", 1]], ["obj", "Item", ["size", 2]], [], None),
        (1, 1 + 1e-10, [], None),
        (0, False, [], None),
        (2.0, ["int", "BigInt", "2"], [], None),
    ],
)
def test_a_difference_has_its_path_and_both_elements(expected, actual, path, elements):
    [comparison] = compare_results([(expected, actual)])
    difference = dict(
        zip(("path", "expected", "actual"), [["result", *path], *(elements or (expected, actual))], strict=True)
    )
    assert encode(comparison) == encode({"symptom": "result", "difference": difference})


def test_rounded_floats_are_listed():
    inexact = 2 + 1e-12
    [in_value, in_key] = compare_results(
        [
            (["map", "dict", ["k", 2.0]], ["map", "Map", ["k", inexact]]),
            (["set", "set", [2.0]], ["set", "Set", [inexact]]),
        ]
    )
    assert in_value == {"rounded": [{"path": ["result", "k"], "expected": 2.0, "actual": inexact}]}
    assert in_key == {"rounded": [{"path": ["result"], "expected": 2.0, "actual": inexact}]}
