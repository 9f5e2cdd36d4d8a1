"""Files of tests with the inputs that differ."""

from collections.abc import Sequence
from pathlib import Path

from workbench.errors import InputError
from workbench.explore.confirming import Confirmed
from workbench.explore.differences import DifferingInput
from workbench.explore.spelling import KEPT_HEADING, calling_test, name_of_test, pytest_file
from workbench.syntax.files import write_text

MAX_FOR_A_FINDING = 3


def _inputs(found: Sequence[Confirmed]) -> list[DifferingInput]:
    return sorted((one for each in found for one in each.differences[:MAX_FOR_A_FINDING]), key=lambda one: one.hangs)


def check_name(path: Path) -> None:
    """Before the search, which takes a while."""
    if path.suffix != ".py" or path.is_dir():
        raise InputError(f"{path} is no name for a pytest file. Give --save one such as test_explored.py.")


def save_tests(found: Sequence[Confirmed], path: Path) -> Path | None:
    """Returns the backup of what was there."""
    return write_text(path, pytest_file(_inputs(found)))


def with_calls(found: Sequence[Confirmed], text: str = KEPT_HEADING) -> str:
    """The text of a file of kept calls, with those that it does not have yet."""
    return text + "".join(calling_test(each) for each in _inputs(found) if name_of_test(each.scenario) not in text)
