"""Reading the error that a translated port throws for a value outside its assumed types."""

import re

_MISMATCH_MESSAGE = re.compile(r"The port assumes that (\S+) is ")
_POSITION_OVERFLOW = re.compile(r"The port assumes that .* an int within 2\*\*52.*, but got int\.")


def find_mismatch_subjects(text: str) -> set[str]:
    """Return the subject of each failed type check in `text`, such as `Cart.add(count)`."""
    return {subject for subjects in _MISMATCH_MESSAGE.findall(text) for subject in subjects.split("&")}


def is_argument_mismatch(message: str, function_name: str) -> bool:
    """Return whether `message` rejects an argument of `function_name`, which may name a class."""
    prefixes = (f"{function_name}(", f"{function_name}.__init__(")
    return any(subject.startswith(prefixes) for subject in find_mismatch_subjects(message))


def is_position_overflow(message: str) -> bool:
    return _POSITION_OVERFLOW.search(message) is not None
