"""Small rewrites for the known causes, from resources/rewrites.toml."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from workbench.paths import RESOURCES
from workbench.repair.candidates.patterns import Step, is_written, match, rewritten, steps_of
from workbench.repair.site import Candidate, Site

MAX_MATCHES = 6  # Of one rewrite, tried one by one.


@dataclass(frozen=True)
class RewriteRule:
    title: str
    causes: Sequence[str]
    python: str
    ways: Sequence[Sequence[Step]]  # Each is tried by itself, and its steps are applied together.


@cache
def known_rewrites() -> list[RewriteRule]:
    table = tomllib.loads((RESOURCES / "rewrites.toml").read_text(encoding="utf-8"))
    return [
        RewriteRule(
            title,
            entry.get("causes", ()),
            entry.get("python", ""),
            [steps_of([way] if isinstance(way, str) else way) for way in entry["ways"]],
        )
        for title, entry in table.items()
    ]


def for_the_cause(site: Site) -> Iterator[Candidate]:
    chosen = [rewrite for rewrite in known_rewrites() if site.finding.cause_id in rewrite.causes]
    for lines in (site.finding.target_lines, site.function_lines):
        yield from _applied(site, chosen, lines)


def at_the_suspect(site: Site) -> Iterator[Candidate]:
    return _applied(site, _fitting(site), site.finding.target_lines)


def in_the_function(site: Site) -> Iterator[Candidate]:
    return _applied(site, _fitting(site), site.function_lines)


def _fitting(site: Site) -> list[RewriteRule]:
    return [rewrite for rewrite in known_rewrites() if re.search(rewrite.python, site.python)]


def _applied(site: Site, rewrites: Sequence[RewriteRule], lines: range | tuple[int, ...]) -> Iterator[Candidate]:
    """Each match alone, and then all of them together."""
    nodes = [node for node in site.nodes(lines) if not is_written(node)]
    among = set(nodes)
    for rewrite in rewrites:
        for steps in rewrite.ways:
            if not (together := rewritten(site.root, steps, among.__contains__) if nodes else {}):
                continue
            alone = (
                rewritten(node, steps, node.__eq__)
                for node in nodes
                if any(match(step[0], node) is not None for step in steps)
            )
            for parts in (*islice(filter(None, alone), MAX_MATCHES), together):
                yield Candidate("rewrite", rewrite.title, site.with_nodes(parts))
