"""The built-in translator's code without its helpers, in each shape that a port might give its data."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

from tree_sitter import Node

from workbench.paths import RESOURCES
from workbench.repair.candidates.helper_calls import MARK, HelperCalls
from workbench.repair.candidates.kinds import Kinds, arguments_of, callee_of
from workbench.repair.candidates.patterns import Step, bare, match, parse, rewritten, splice, steps_of
from workbench.syntax.builder import children_of, text_of, walk

_SORTS = ("$f($A)", "$f($A, $K)", "$f($A, $K, $R)")
_HELPER = re.compile(r"(?<![\w$.])(?!new |null\b|true\b)(?=[A-Za-z])")
_MARKED = re.compile(rf"{re.escape(MARK)}(\w+)")


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "plain_forms.toml").read_text(encoding="utf-8"))


def _helper_steps(written: Sequence[str]) -> list[Step]:
    """Every name in their patterns is a helper's."""
    marked = (_HELPER.sub(MARK, pattern) for pattern, _ in steps_of(written))
    strings = re.compile(r'"[^"]*"')
    patterns = (strings.sub(lambda found: found[0].replace(MARK, ""), pattern) for pattern in marked)
    return list(zip(patterns, (template for _, template in steps_of(written)), strict=True))


@cache
def _forms() -> frozenset[tuple[str, int]]:
    """The helpers that have a plain form, with their counts of arguments."""
    written = [*_table()["always"], *(step for choice in _table()["choices"] for step in choice["steps"])]
    calls = (node for pattern, _ in steps_of(written) for node in walk(parse(pattern)))
    return frozenset(
        (text_of(callee_of(node)), len(arguments_of(node))) for node in calls if node.type == "call_expression"
    )


def plain_forms(code: str, kinds: Kinds, own_methods: Collection[str], imported: Collection[str]) -> Iterator[str]:
    """`code` is whole statements. The likeliest forms come first. They call only the `imported` helpers."""
    table, root = _table(), parse(code)
    aliases = {name: alias for alias, name in kinds.names.items() if alias in imported}
    for choice, numeric in product(table["choices"], (True, False)):
        text = HelperCalls(kinds, _forms(), choice["unknown"], own_methods).text(root)
        if not numeric and f"{MARK}sort" not in text:
            continue
        steps = _helper_steps([*choice["steps"], *table["always"]])
        text = _counting_loops(text) if choice["counts"] else text
        text = _rewritten(_sorts_inlined(text, numeric=numeric), [step for step in steps if _may_fit(step[0], text)])
        if set(_MARKED.findall(text)) <= aliases.keys():
            text = _MARKED.sub(lambda found: aliases[found[1]], text)
            for form in (text, _rewritten(text, steps_of(table["objects"]))):
                yield _rewritten(_rewritten(form, steps_of(table["tidying"])), steps_of(table["tidying"]))


def _may_fit(pattern: str, code: str) -> bool:
    return all(MARK + name in code for name in _MARKED.findall(pattern))


def _counting_loops(code: str) -> str:
    """A loop over a range as `for (let i = 0; i < n; i++)`, unless its body assigns the variable."""
    while True:
        root = parse(code)
        heads = {
            node: head for node in walk(root) if node.type == "for_in_statement" and (head := _counting_head(node))
        }
        if not heads:
            return code
        node = next(iter(heads))
        code = splice(root, {node: f"{heads[node]} {text_of(node.child_by_field_name('body'))}"})


def _counting_head(loop: Node) -> str | None:
    name, items = text_of(loop.child_by_field_name("left")), loop.child_by_field_name("right")
    if items is None or text_of(callee_of(items)) != f"{MARK}range" or not text_of(loop).startswith("for (const "):
        return None
    bounds = [text_of(each) for each in arguments_of(items)]
    start, stop, step = ["0", *bounds, "1"] if len(bounds) == 1 else [*bounds, "1"][:3]
    stop = stop if re.fullmatch(r"[^?|&]*", stop) else f"({stop})"
    test = f"{name} {'>' if step.startswith(('-', f'{MARK}neg')) else '<'} {stop}"
    advance = {"1": "++", "-1": "--"}.get(step, f" += {step}")
    return f"for (let {name} = {start}; {test}; {name}{advance})"


def _rewritten(code: str, steps: Sequence[Step]) -> str:
    root = parse(code)
    return splice(root, rewritten(root, steps, lambda node: node.is_named))


def _sorts_inlined(code: str, *, numeric: bool) -> str:
    """From the inside out, since one sort may be another's argument."""
    while True:
        root = parse(code)
        calls = ((node, found) for node in walk(root) for pattern in _SORTS if (found := match(pattern, node)))
        sorts = [(node, found) for node, found in calls if text_of(found["$f"]) in (f"{MARK}sort", f"{MARK}sorted")]
        if not sorts:
            return code
        node, found = sorts[-1]
        items = text_of(found["$A"])
        comparer = _comparer(found.get("$K"), reverse=text_of(found.get("$R")) == "true", numeric=numeric)
        items = f"[...{items}]" if text_of(found["$f"]).endswith("sorted") else items
        code = splice(root, {node: f"{items}.sort({comparer})"})


def _comparer(key: Node | None, *, reverse: bool, numeric: bool) -> str:
    taken = set(re.findall(r"\w+", text_of(key)))
    names = next(pair for pair in (("a", "b"), ("p", "q"), ("one", "other"), ("a_", "b_")) if taken.isdisjoint(pair))
    keys = [_keys_of(key, name) for name in (names[::-1] if reverse else names)]
    if text_of(key) in ("", "null") and not numeric:  # Text, or pairs.
        a, b = (side[0] for side in keys)
        by_members = f"{a}.map((item, k) => (item > {b}[k]) - (item < {b}[k])).find(Boolean) ?? 0"
        return f"({', '.join(names)}) => (Array.isArray({a}) ? {by_members} : ({a} > {b}) - ({a} < {b}))"
    orders = (f"{a} - {b}" if numeric else f"({a} > {b}) - ({a} < {b})" for a, b in zip(*keys, strict=True))
    return f"({', '.join(names)}) => {' || '.join(orders)}"


def _keys_of(key: Node | None, name: str) -> list[str]:
    """What is compared of the item `name`: one thing, or the members of a tuple."""
    if key is None or text_of(key) == "null":
        return [name]
    if text_of(callee_of(key)) == f"{MARK}signature":
        key = arguments_of(key)[0]
    parameters, body = children_of(key.child_by_field_name("parameters")), key.child_by_field_name("body")
    if body is None or body.type == "statement_block" or len(parameters) != 1 or parameters[0].type != "identifier":
        return [f"{text_of(key) if key.type == 'identifier' else f'({text_of(key)})'}({name})"]
    keys = []
    for part in children_of(bare(body)) if bare(body).type == "array" else [bare(body)]:
        uses = (node for node in walk(part) if node.type == "identifier" and text_of(node) == text_of(parameters[0]))
        text = splice(part, dict.fromkeys(uses, name))
        keys.append(text if part.type.startswith(("identifier", "member", "subscript", "call")) else f"({text})")
    return keys
