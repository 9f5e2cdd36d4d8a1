import pytest

from workbench.gui.sequences import count_common_prefix


@pytest.mark.parametrize(
    ("sequences", "expected"),
    [
        ([], 0),
        (["abc"], 3),
        (["abcd", "abxd"], 2),
        (["ab", "abc", "abd"], 2),
        (["a", "b"], 0),
        ([["x", "y"], ["x"]], 1),
    ],
)
def test_the_common_prefix_is_counted(sequences, expected):
    assert count_common_prefix(sequences) == expected
