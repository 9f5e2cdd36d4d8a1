"""Which Python functions have changed since they were ported, while their ports have not. No test need show that."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.mapping.source_map import SourceMap
from workbench.project.history.database import Database, digest
from workbench.project.layout import Layout
from workbench.syntax.digests import OUTSIDE, javascript_digest, python_digests
from workbench.syntax.files import decode_source
from workbench.syntax.words import plain_name

# For each module, its `hash`, the digest of each function `now`, and the two digests of each as it was `ported`.
Record = Mapping[str, Any]
OUTDATED = "changed since it was ported, and its port has not; edit that, if only by a comment, or translate it again"


def latest_record(database: Database) -> Record:
    latest = database.rows("SELECT inputs FROM runs ORDER BY id DESC LIMIT 1")
    return dict(database.json(latest[0]["inputs"]).get("ported", {})) if latest else {}


def updated_record(
    database: Database,
    layout: Layout,
    pairs: SourceMap,
    *,
    translated: Collection[str] = (),
    differing: Collection[tuple[str, str]] = (),
    conflicts: Collection[tuple[str, str]] = (),
) -> Record:
    """A function counts as ported anew when its port has changed and does not differ, or was `translated` just now.

    One that is among the `conflicts` of a merge does not, whatever its port has done.
    """
    unsettled = {(module, plain_name(name)) for module, name in conflicts}
    earlier, record = latest_record(database), {}
    for number, (file, ports) in enumerate(zip(pairs.source.files, _port_digests(pairs), strict=True)):
        module = layout.name(file.path)
        old = earlier.get(module)
        if old and (number in pairs.source.unparsed or pairs.target.unparsed):
            record[module] = old
            continue
        now = old["now"] if old and old["hash"] == layout.hashes.get(module) else python_digests(file)
        first = now if old or module in translated else _when_ported(database, layout, module) or now
        ported = dict(old["ported"]) if old and module not in translated else {}
        for name, port in ports.items():
            if (module, plain_name(name)) in unsettled:
                ported[name] = ["", port]
            elif name not in ported:
                ported[name] = [first.get(name, now.get(name)), port]
            elif ported[name][1] != port and (module, name) not in differing:
                ported[name] = [now.get(name), port]
        ported = {name: pair for name, pair in ported.items() if name in ports and name in now}
        record[module] = {"hash": layout.hashes.get(module), "now": now, "ported": ported}
    return record


def outdated(record: Record) -> set[tuple[str, str]]:
    """Modules with names of functions."""
    return {
        (module, name)
        for module, known in record.items()
        for name, (python, _) in known["ported"].items()
        if python != known["now"][name]
    }


def _port_digests(pairs: SourceMap) -> list[dict[str, str]]:
    """For each Python file. A function with no counterpart was inlined, so any part of the file may stand for it."""
    source, found = pairs.source, [dict[str, str]() for _ in pairs.source.files]
    homes = {
        source.scopes[n].file: pairs.target.scopes[pairs.scopes[n]].file for n in sorted(pairs.scopes, reverse=True)
    }
    for scope in source.scopes:
        if scope.kind == "class" or scope.file not in homes:
            continue
        if scope.id in pairs.scopes:
            port = javascript_digest(pairs.target, pairs.target.scopes[pairs.scopes[scope.id]])
        else:
            port = digest(pairs.target.files[homes[scope.file]].data)[:16]
        name = source.qualified_name(scope) or OUTSIDE
        found[scope.file][name] = found[scope.file].get(name, "") + port  # A property has several functions.
    return found


def _when_ported(database: Database, layout: Layout, module: str) -> dict[str, str] | None:
    """For a module that no check has noted yet: its functions when its port's file last changed."""
    sql = (
        "SELECT content FROM revisions WHERE path = ? AND id < (SELECT revision FROM files WHERE path = ?) "
        "ORDER BY id DESC LIMIT 1"
    )
    for row in database.rows(sql, [module, layout.port_name(module)]):
        if row["content"] and row["content"] != layout.hashes.get(module):
            with suppress(InputError):
                return python_digests(decode_source(Path(module), database.content(row["content"])))
    return None
