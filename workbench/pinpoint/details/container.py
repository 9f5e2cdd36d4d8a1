"""What a check keeps for someone who wants to look closer: every call, and the steps that lead to each finding."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.pinpoint.details.call_index import CallIndex
    from workbench.pinpoint.details.call_log import LoggedCall
    from workbench.pinpoint.details.explanations import Explanation

FindingKey = tuple[str, tuple[int, ...], str]


class Packed[T]:
    """Kept as bytes until it is wanted, so that handing a large report to another process costs that one nothing."""

    def __init__(self, content: T) -> None:
        self._data = pickle.dumps(content)

    def open(self) -> T:
        content: T = pickle.loads(self._data)
        return content


@dataclass(frozen=True)
class Details:
    pages: tuple[Packed[list[LoggedCall]], ...] = ()
    explanations: Mapping[FindingKey, Packed[Explanation]] = field(default_factory=dict)  # By `Finding.place`.
    indexes: tuple[Packed[CallIndex], ...] = ()  # One for each recording.

    def calls(self) -> Iterator[LoggedCall]:
        return (call for page in self.pages for call in page.open())

    def __or__(self, other: Details) -> Details:
        return Details(
            self.pages + other.pages, {**other.explanations, **self.explanations}, self.indexes + other.indexes
        )
