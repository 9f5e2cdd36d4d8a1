"""What the window remembers from one start to the next. A damaged file only means a fresh layout."""

import json
from contextlib import suppress
from typing import Any

from workbench.errors import WorkbenchError
from workbench.paths import user_home
from workbench.project.location import Location
from workbench.syntax.files import write_text

MAX_RECENT = 6


class SavedState:
    def __init__(self) -> None:
        self._file = user_home() / "window.json"
        self._kept: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self._kept.update(json.loads(self._file.read_bytes()))

    def get[T](self, key: str, default: T) -> T:
        found: T = self._kept.get(key, default)
        return found if type(found) is type(default) else default

    def set(self, key: str, value: object) -> None:
        self._kept[key] = value

    def write(self) -> None:
        with suppress(WorkbenchError):
            write_text(self._file, json.dumps(self._kept, indent=1), keep=False)

    @property
    def recent(self) -> list[Location]:
        """The latest first."""
        locations: list[Location] = []
        for key in self.get("places", dict[str, Any]()):
            with suppress(ValueError, TypeError, OSError):
                locations += filter(Location.exists, [Location.from_key(key)])
        return locations

    def view_of(self, location: Location) -> Any:
        return self.get("places", dict[str, Any]()).get(location.key)

    def keep_view(self, location: Location, view: object) -> None:
        others = [item for item in self.get("places", dict[str, Any]()).items() if item[0] != location.key]
        self.set("places", dict([(location.key, view), *others][:MAX_RECENT]))
