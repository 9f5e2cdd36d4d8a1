"""The helpers of a port by the built-in translator. They hold for every value, so no repair may give them up."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

_IMPORT = re.compile(r"import \{([^}]*)\} from \S*helpers\.mjs")
_EXPORT = re.compile(r"^export \{([^}]*)\}", re.MULTILINE)


def _names(text: str) -> set[str]:
    return set(re.findall(r"[\w$]+", text))


def imported_by(port: str) -> set[str]:
    return _names(found[1]) if (found := _IMPORT.search(port)) else set()


def exported_by(helper_module: Path | None) -> set[str]:
    found = _EXPORT.search(helper_module.read_text(encoding="utf-8", errors="replace")) if helper_module else None
    return {entry.split()[-1] for entry in found[1].split(",") if entry.strip()} if found else set()


def calls_fewer(old: str, new: str, helpers: Collection[str]) -> bool:
    """Whether the new text calls one of the helpers less often."""
    before, after = (Counter(re.findall(r"(?<![\w$.])([\w$]+)\(", text)) for text in (old, new))
    return any(name in helpers for name in before - after)


def with_imports(port: str, helpers: Collection[str]) -> str:
    """Imports those of the helpers that the port names and does not import."""
    found = _IMPORT.search(port)
    if not found or not (new := sorted(_names(port).intersection(helpers) - _names(found[1]))):
        return port
    gap, end = "\n  " if "\n" in found[1] else " ", found.start(1) + len(found[1].rstrip().removesuffix(","))
    return port[:end] + "".join(f",{gap}{name}" for name in new) + port[end:]
