"""Applying the user's accepted patterns to a check.

The first check with a pattern binds it to the differences that it matches. After that it covers only those.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.execution.engine import Rules
from workbench.execution.recording import Call, call_text, callee
from workbench.mapping.source_map import SourceMap
from workbench.phrases import counted
from workbench.pinpoint.acceptance.differences import DifferenceIndex, describe_unported
from workbench.pinpoint.acceptance.records import Acceptance, Difference, read_acceptances, write_acceptances
from workbench.pinpoint.options import Options
from workbench.pinpoint.verdict.call_states import CallStates

NO_REASON = "no reason was given"


def _matches_pattern(pattern: str, names: Iterable[str]) -> bool:
    literals = [pattern[1:]] if pattern.startswith("=") else pattern.split("*")
    expression = ".*".join(map(re.escape, literals))
    return any(re.fullmatch(expression, name, re.DOTALL) for name in names)


def _list_call_names(call: Call) -> tuple[str, ...]:
    return callee(call), call["name"], call_text(call), call["test"], call["test"].rpartition("::")[2]


class Acceptor:
    def __init__(self, path: Path | None, options: Options) -> None:
        """`path` is the acceptance file."""
        self.path, self.new_reasons = path, options.acceptance_reasons
        self.stored = read_acceptances(path) if path and options.accepted else []
        self.active = [acceptance for acceptance in self.stored if acceptance.pattern in options.accepted]
        # The reason for each accepted digest. One that is given wins over an empty one.
        self.reasons = {
            difference.digest: acceptance.reason
            for acceptance in sorted(self.active, key=lambda acceptance: bool(acceptance.reason))
            for difference in acceptance.differences
        }
        # The patterns that this check binds, each with its differences so far.
        self.unbound: dict[str, dict[Difference, None]] = {
            pattern: {} for pattern in options.accepted if not self._is_bound(pattern)
        }
        self.has_compared = False
        self.uncovered_count = 0  # Of calls that match a bound pattern with a difference that it does not cover.

    def _is_bound(self, pattern: str) -> bool:
        """A reason that the file lacks for `pattern` asks to accept its current differences."""
        reasons = {acceptance.reason for acceptance in self.active if acceptance.pattern == pattern}
        return self.new_reasons[pattern] in reasons if pattern in self.new_reasons else bool(reasons)

    def _bind(self, pattern: str, difference: Difference) -> None:
        self.unbound[pattern][difference] = None
        self.reasons[difference.digest] = self.new_reasons.get(pattern, "")

    def _find_unbound_pattern(self, names: Iterable[str]) -> str | None:
        return next((pattern for pattern in self.unbound if _matches_pattern(pattern, names)), None)

    def accept_calls(self, call_states: CallStates, rules: Rules) -> CallStates:
        """Return `call_states` with each covered call moved to `accepted`."""
        self.has_compared = True
        if not self.active and not self.unbound:
            return call_states
        differences, accepted = DifferenceIndex(call_states, rules), {}
        bound_patterns = {acceptance.pattern for acceptance in self.active}
        for index in sorted({*call_states.failures, *call_states.skipped}):
            digests, names = differences.list_covering_digests(index), _list_call_names(differences.calls[index])
            if not any(map(self.reasons.get, digests)) and (pattern := self._find_unbound_pattern(names)):
                self._bind(pattern, differences.describe(index))
            if reasons := [self.reasons[digest] for digest in digests if digest in self.reasons]:
                accepted[index] = reasons[0] or NO_REASON
            else:
                self.uncovered_count += any(_matches_pattern(pattern, names) for pattern in bound_patterns)
        return replace(
            call_states,
            failures={index: failure for index, failure in call_states.failures.items() if index not in accepted},
            skipped={index: reason for index, reason in call_states.skipped.items() if index not in accepted},
            accepted=accepted,
        )

    def is_unported_accepted(self, qualified_name: str) -> bool:
        return describe_unported(qualified_name).digest in self.reasons

    def save_bindings(self, source_map: SourceMap) -> None:
        """Write what this check bound, with the matching definitions that have no counterpart in `source_map`."""
        if not (self.path and self.unbound and self.has_compared):
            return
        for scope in source_map.source.scopes:
            if scope.kind != "module" and scope.id not in source_map.scopes:
                name = source_map.source.qualified_name(scope)
                if pattern := self._find_unbound_pattern((name, scope.name)):
                    self._bind(pattern, describe_unported(name))
        retained = [entry for entry in self.stored if entry.reason or entry.pattern not in self.unbound]
        added = [
            Acceptance(pattern, self.new_reasons.get(pattern, ""), tuple(differences))
            for pattern, differences in self.unbound.items()
        ]
        write_acceptances(self.path, [*retained, *added])

    def list_notes(self) -> list[str]:
        if self.path is None:
            return []
        notes = []
        if self.unbound and self.has_compared:
            count = counted(sum(map(len, self.unbound.values())), "difference")
            notes.append(
                f"{self.path} now lists {count} for {', '.join(self.unbound)}. Any other outcome will be a new "
                "finding. Review that file and keep it in version control."
            )
        patterns = (*self.unbound, *(acceptance.pattern for acceptance in self.active if not acceptance.reason))
        if unexplained := [pattern for pattern in dict.fromkeys(patterns) if pattern not in self.new_reasons]:
            notes.append(f"No reason is recorded for accepting {', '.join(unexplained)}. Write it in {self.path}.")
        if self.uncovered_count:
            notes.append(
                f"Calls that match an accepted pattern have differences that were not accepted "
                f"({self.uncovered_count:,}). Accept those too with --accept and a new --reason."
            )
        return notes
