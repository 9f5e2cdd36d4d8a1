"""Whether one body of a function is simpler than another, and gives up nothing that no call would show."""

from collections import Counter
from collections.abc import Collection, Iterator

from tree_sitter import Node

from workbench.syntax.builder import text_of
from workbench.translate.model.assembly import declared, parse

HELPER_WEIGHT = 6  # A reader has to look a helper up, so a counting loop is simpler than `range`.
LEAST_GAIN = 2
# It turns a `Float` into the bare number that JavaScript callers get. A check takes either, and so would not miss it.
_UNWRAPPING = "plain"
_PUNCTUATION = frozenset({"{", "}", "(", ")", "[", "]", ";", ",", ".", '"', "'", "`", "${"})


def _leaves(body: str) -> Iterator[Node]:
    pending = parse(f"async function* f() {body}").children[0].children[-1:]
    while pending:
        node = pending.pop()
        pending += node.children
        if not node.children:
            yield node


def _names(body: str) -> Counter[str]:
    return Counter(text_of(leaf) for leaf in _leaves(body) if leaf.type == "identifier")


def comments_of(body: str) -> Counter[str]:
    return Counter(" ".join(text_of(leaf).split()) for leaf in _leaves(body) if leaf.type == "comment")


def size_of(body: str, helpers: Collection[str]) -> int:
    """Its tokens apart from punctuation and comments, so that layout counts for nothing."""
    tokens = (leaf for leaf in _leaves(body) if leaf.type != "comment" and leaf.type not in _PUNCTUATION)
    return sum(HELPER_WEIGHT if leaf.type == "identifier" and text_of(leaf) in helpers else 1 for leaf in tokens)


def shortcoming(old: str, new: str, helpers: Collection[str], module: str) -> str | None:
    """Why the new body is no gain, in words. `module` is the text of the whole file."""
    if size_of(new, helpers) > size_of(old, helpers) - LEAST_GAIN:
        return "the rewrite is no simpler"
    if comments_of(new) != comments_of(old):
        return "the rewrite changes its comments"
    before, after = _names(old), _names(new)
    if added := sorted({"eval", "Function", "globalThis", "process", "require"}.intersection(after) - before.keys()):
        return f"the rewrite uses {added[0]}"
    own = {name for node in parse(module).children for name in declared(node)}
    may_make_floats = ({*helpers, *own} - {_UNWRAPPING}).intersection(after)
    if _UNWRAPPING in helpers and after[_UNWRAPPING] < before[_UNWRAPPING] and may_make_floats:
        return "the rewrite may give JavaScript callers a Float in place of a number"
    return None
