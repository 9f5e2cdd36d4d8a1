"""The acceptance file: for each accepted pattern, its reason and the differences that it covers."""

import json
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from workbench.errors import InputError
from workbench.syntax.files import write_text

FORMAT = 1


@dataclass(frozen=True)
class Difference:
    """`digest` identifies the call and both outcomes in full. The other fields abbreviate them for a reader."""

    call: str
    python: str
    javascript: str
    digest: str


@dataclass(frozen=True)
class Acceptance:
    pattern: str
    reason: str  # Empty for a pattern that was given without one.
    differences: tuple[Difference, ...]


def read_acceptances(path: Path) -> list[Acceptance]:
    """Return an empty list if `path` does not exist."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise InputError(f"{path} has format {document['format']}, from a newer workbench. Upgrade this one.")
        acceptances = [
            Acceptance(entry["pattern"], entry["reason"], tuple(Difference(**row) for row in entry["differences"]))
            for entry in document["accepted"]
        ]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a valid acceptance file ({type(error).__name__}: {error}). "
            "Correct it, or restore it from version control."
        ) from None
    for acceptance in acceptances:
        texts = (text for difference in acceptance.differences for text in astuple(difference))
        if not all(isinstance(text, str) for text in (acceptance.pattern, acceptance.reason, *texts)):
            raise InputError(f"In {path}, the entry for {acceptance.pattern!r} has a non-string value. Correct it.")
    return acceptances


def write_acceptances(path: Path, acceptances: Sequence[Acceptance]) -> None:
    document = {"format": FORMAT, "accepted": list(map(asdict, acceptances))}
    text = json.dumps(document, indent=2, ensure_ascii=False)
    write_text(path, text.encode(errors="backslashreplace").decode() + "\n", keep=False)
