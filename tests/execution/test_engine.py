"""The C engine against its Python twin, and against what the rules promise."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twin import Twin

from workbench.errors import WorkbenchError
from workbench.execution.engine import Grade, Rules, TraceCursor, TraceStatus
from workbench.execution.values import ABSENT, encode

STRICT, FORGIVING = (Rules(1e-9, 1e-12, forgiving=forgiving) for forgiving in (False, True))
UNDEFINED, HOLE = ["none", "undefined", None], ["none", "hole", None]


def seq(*items):
    return ["seq", "list", list(items)]


def flat(pairs):
    return [member for pair in pairs for member in pair]


# Few distinct scalars, so that independently drawn values often nearly agree.
scalars = st.one_of(
    st.sampled_from(
        [
            None,
            True,
            False,
            0,
            1,
            -1,
            12,
            0.0,
            -0.0,
            ["float", "number", "-0"],
            1.0,
            0.1,
            0.1 + 1e-12,
            1e20,
            2**53 - 1,
            UNDEFINED,
            HOLE,
        ]
    ),
    st.sampled_from(["", "1", "12", "1,12", "true", "a", "a_b", "aB", 'q"\\\n', "é\U0001f600", "\ud800"]),
    st.sampled_from([["float", "float", name] for name in ("nan", "inf", "-inf")]),
    st.sampled_from([["int", "int", str(10**20)], ["int", "number", str(10**20)], ["int", "BigInt", "1"]]),
    st.sampled_from([["opaque", "a", None], ["opaque", "b", "x"], ["cut", "", 5], ["cycle", "list", 1]]),
    st.sampled_from([["bytes", "bytes", "00"], ["ref", "function", 1, {"note": ["]"]}], ["ref", "function", 2]]),
    st.floats(allow_nan=False, allow_infinity=False),
)
names = st.sampled_from(["1", "12", "a", "a_b", "aB", "true"])


def collections(items):
    return st.one_of(
        st.tuples(st.sampled_from(["seq", "set"]), st.just("T"), st.lists(items, max_size=3)),
        st.tuples(st.just("map"), st.just("Map"), st.lists(st.tuples(items, items), max_size=3).map(flat)),
        st.tuples(
            st.sampled_from(["map", "obj"]), st.just("Object"), st.lists(st.tuples(names, items), max_size=3).map(flat)
        ),
    ).map(list)


values = st.recursive(scalars, collections, max_leaves=8)


@st.composite
def near_pairs(draw):
    def vary(value):
        if draw(st.integers(0, 7)) == 0:
            return draw(values)
        if isinstance(value, list) and value[0] in ("seq", "set", "map") and value[1] != "Object":
            members = list(map(vary, value[2]))
            if value[0] == "map":
                return ["map", "Map", flat(draw(st.permutations(list(zip(members[::2], members[1::2], strict=True)))))]
            return [draw(st.sampled_from([value[0], "seq", "set"])), "U", members[: draw(st.integers(1, 9))]]
        return value

    first = draw(values)
    return first, vary(first)


@settings(max_examples=1000)
@given(near_pairs() | st.tuples(values, values))
def test_values_are_graded_as_by_the_twin(pair):
    for rules, forgiving in ((STRICT, False), (FORGIVING, True)):
        assert rules.grade(*map(encode, pair)) == Twin(1e-9, 1e-12, forgiving).compare(*pair)


steps = st.tuples(st.integers(0, 1), st.integers(0, 20), st.dictionaries(st.integers(0, 3), near_pairs(), max_size=2))


@given(st.lists(steps, max_size=6), st.integers(0, 8))
def test_traces_stop_where_the_twin_stops(tmp_path_factory, trace, kept):
    lines = [[], []]
    for depth, point, held in trace:
        for side in (0, 1):
            variables = flat((slot, pair[side]) for slot, pair in sorted(held.items()) if slot or side)
            lines[side].append(encode([3 + (side and not point), depth, side, 0, -1, [1] * side, *variables]) + b"\n")
    del lines[1][kept:]
    paths = [tmp_path_factory.getbasetemp() / f"{side}.trace" for side in (0, 1)]
    for path, content in zip(paths, lines, strict=True):
        path.write_bytes(b"".join(content))
    with TraceCursor(*paths, FORGIVING) as cursor:
        for expected in Twin(1e-9, 1e-12, True).stops(*lines):
            assert (cursor.next(), cursor.current(0).line, cursor.grades()) == expected


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_floats_are_read_exactly(value):
    exact = Rules(0, 0, forgiving=False)
    assert exact.grade(encode(value), f"{value:.25e}".encode()) == Grade.SAME
    assert exact.grade(encode(value), encode(math.nextafter(value, 0) if value else 5e-324)) == Grade.DIFFERENT


@pytest.mark.parametrize(
    ("python", "javascript", "strict", "forgiving"),
    [
        (None, UNDEFINED, Grade.SAME, Grade.SAME),
        (2.0, 2, Grade.SAME, Grade.SAME),
        (5, ["int", "BigInt", "5"], Grade.SAME, Grade.SAME),
        (1.0, 1 + 1e-10, Grade.SAME, Grade.SAME),
        (1, 1 + 1e-10, Grade.DIFFERENT, Grade.DIFFERENT),
        (["int", "int", str(2**60 + 1)], ["int", "number", str(2**60)], Grade.DIFFERENT, Grade.DIFFERENT),
        (["map", "dict", [1, "a", 2, "b"]], ["map", "Object", ["2", "b", "1", "a"]], Grade.SAME, Grade.SAME),
        (["map", "dict", [1, "a"]], ["map", "Map", ["1", "a"]], Grade.DIFFERENT, Grade.RESPELLED),
        (0, False, Grade.DIFFERENT, Grade.ALIKE),
        (["set", "set", [seq(1, 2)]], ["set", "Set", ["1,2"]], Grade.DIFFERENT, Grade.RESPELLED),
        (seq(seq(0, 0)), seq(), Grade.DIFFERENT, Grade.UNFILLED),
        (seq(5), seq(["cut", "", None]), Grade.DIFFERENT, Grade.SAME),
    ],
)
def test_rules(python, javascript, strict, forgiving):
    pair = encode(python), encode(javascript)
    assert (STRICT.grade(*pair), FORGIVING.grade(*pair)) == (strict, forgiving)


def test_first_difference_gives_the_path_and_both_elements():
    ours, theirs = ["map", "dict", ["a", seq(0, 1, 2)]], ["map", "Object", ["a", seq(False, 1)]]
    found = FORGIVING.first_difference(encode(ours), encode(theirs))
    assert (found.path, found.python, found.javascript) == (("a", 2), 2, ABSENT)


@pytest.mark.parametrize("text", [b"", b"[", b'["seq","x",[1', b'["what","x",1]', b"1e", b"1 2", b'["seq","x",[' * 600])
def test_damaged_value_is_refused(text):
    with pytest.raises(WorkbenchError, match="damaged"):
        STRICT.grade(text, b"1")


def test_skipping_rejoins_and_a_line_cut_off_by_a_kill_is_dropped(tmp_path):
    left, right = tmp_path / "left", tmp_path / "right"
    left.write_text("[3,1,0,0,0,[]]\n[4,1,0,0,0,[]]\n[9,2,0,0,0,[]]\n[6,1,0,0,0,[],0,1]\n")
    right.write_text("[3,1,0,0,0,[]]\n[5,1,0,0,0,[]]\n[6,1,0,0,0,[],0,2]\n[7,1,0")
    with TraceCursor(left, right, FORGIVING) as cursor:
        assert (cursor.next(), cursor.previous(0).point) == (TraceStatus.PARTED, 3)
        cursor.skip(0, 1, 4, 5)
        cursor.step(1)
        assert (cursor.next(), cursor.grades()) == (TraceStatus.PAIRED, {0: Grade.DIFFERENT})
        assert cursor.next() == TraceStatus.END
