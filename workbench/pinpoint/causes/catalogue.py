"""Names the gap between the languages that a finding shows, from the catalogue in resources/causes.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from workbench.paths import RESOURCES
from workbench.pinpoint.causes import checks
from workbench.pinpoint.causes.evidence import Evidence


@dataclass(frozen=True)
class Cause:
    """The catalogue's header explains the fields."""

    id: str
    text: str
    python: str = ""
    javascript: str = ""
    unless: str = ""
    thrown: str = ""
    rule: str = ""
    check: str = ""

    def fits(self, evidence: Evidence) -> bool:
        texts = (
            (self.python, "\n".join(evidence.python)),
            (self.javascript, evidence.javascript),
            (self.thrown, evidence.thrown),
        )
        return (
            self.rule in ("", evidence.rule)
            and bool(self.thrown or not evidence.thrown or self.check in checks.MAY_THROW)
            and all(re.search(pattern, text) for pattern, text in texts if pattern)
            and not (self.unless and re.search(self.unless, evidence.javascript))
            and (not self.check or bool(getattr(checks, self.check)(evidence)))
        )


@cache
def catalogue() -> tuple[Cause, ...]:
    entries = tomllib.loads((RESOURCES / "causes.toml").read_text(encoding="utf-8"))
    return tuple(Cause(name, **fields) for name, fields in entries.items())


def explain(evidence: Evidence) -> Cause | None:
    return next((cause for cause in catalogue() if cause.fits(evidence)), None)
