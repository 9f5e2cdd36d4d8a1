"""Accepting differences that a report shows: their patterns go into the settings, the rest into the acceptance file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.errors import InputError
from workbench.pinpoint.acceptance.records import Acceptance, read_acceptances, write_acceptances
from workbench.project.location import Location
from workbench.project.settings.editing import Undoing, extend, retract


def accept_differences(location: Location, proposals: Sequence[Acceptance], reason: str) -> Undoing:
    if not reason.strip():
        raise InputError("The reason is empty. Say why this difference is acceptable.")
    added, path = [replace(proposal, reason=reason.strip()) for proposal in proposals], location.acceptance_file
    write_acceptances(path, [*read_acceptances(path), *added])
    extend(location, "accepted", [acceptance.pattern for acceptance in added])
    return partial(_withdraw_acceptances, location, added)


def _withdraw_acceptances(location: Location, withdrawn: Sequence[Acceptance]) -> Undoing:
    retained = [acceptance for acceptance in read_acceptances(location.acceptance_file) if acceptance not in withdrawn]
    unused_patterns = {entry.pattern for entry in withdrawn} - {entry.pattern for entry in retained}
    retract(location, "accepted", list(unused_patterns))
    write_acceptances(location.acceptance_file, retained)
    return partial(accept_differences, location, withdrawn, withdrawn[0].reason)
