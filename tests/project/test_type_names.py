"""What an annotation becomes in an exported package's declarations."""

import ast

import pytest

from workbench.project.export.type_names import annotated

CASES = {
    "Optional[Deque['Cart']]": "Cart[] | null",
    "tuple[str, int] | tuple[None, None]": "[null, null] | [string, number]",
    "Iterator[re.Pattern[str]]": "Iterable<RegExp>",
    "dict[str, int]": "unknown",
    "Tuple[()]": "unknown[]",
}


@pytest.mark.parametrize(("python", "typescript"), CASES.items())
def test_an_annotation_becomes_a_type(python, typescript):
    assert annotated(ast.parse(python, mode="eval").body, {"Cart": "Cart"}.get) == typescript
