"""What a call does besides answering: it warns, logs, changes files, or starts a process."""

from __future__ import annotations

import os
import sys
import warnings
from typing import TYPE_CHECKING, Any

from workbench_child.calls import Call
from workbench_child.canonical import ABSENT, scalar
from workbench_child.loading import message_of

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT
# For each audit event, how many of its first arguments are paths that it changes.
CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2, "os.link": 2, "os.symlink": 2}
CHANGES.update({"os.truncate": 1, "os.chmod": 1, "os.utime": 1, "shutil.rmtree": 1, "sqlite3.connect": 1})
STARTS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.exec"})
SENDS = frozenset({"socket.connect", "socket.sendto", "socket.bind"})
_UNCOMPARED_METADATA = {
    "os.chown": "owner",
    "os.setxattr": "extended attributes",
    "os.removexattr": "extended attributes",
}
_HEARD = frozenset({"open", *_UNCOMPARED_METADATA, *CHANGES, *STARTS, *SENDS})
NO_FILES = ("", ":memory:", os.devnull)


class Effects:
    """Hears of effects while the tests run, and notes them on the call that is under way."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.hears_logs = False

    def start(self) -> None:
        show = vars(warnings)["_showwarnmsg"]

        def heard(warning: Any) -> None:
            if (call := self.running()) and warning.category is not ResourceWarning:
                with self.recorder:
                    call.head.setdefault("warns", []).append([warning.category.__name__, message_of(warning.message)])
            show(warning)

        def audited(event: str, details: tuple[Any, ...]) -> None:
            if event in _HEARD and not self.recorder.thread.is_busy:
                self.hear(event, details)

        vars(warnings)["_showwarnmsg"] = heard
        sys.addaudithook(audited)

    def running(self) -> Call | None:
        stack = self.recorder.thread.stack
        return stack[-1] if stack and isinstance(stack[-1], Call) else None

    def list_ignored_warnings(self) -> list[str]:
        """Return the names of the categories that a test which checks warnings is ignoring unconditionally."""
        looks = self.recorder.looks
        if "warnings" not in looks.tests.get(looks.test, ()):
            return []
        categories: list[type] = []
        for action, message, category, module, line in warnings.filters:
            if action != "ignore" or message or module or line:
                break
            categories.extend(category if isinstance(category, tuple) else [category])
        for base in categories:
            categories.extend(base.__subclasses__())
        return sorted({category.__name__ for category in categories})

    def watch_logs(self) -> None:
        logging: Any = sys.modules.get("logging")
        if self.hears_logs or not hasattr(logging, "getLogRecordFactory"):
            return
        self.hears_logs, make = True, logging.getLogRecordFactory()

        def heard(*args: Any, **keywords: Any) -> Any:
            record = make(*args, **keywords)
            if (call := self.running()) and len(logs := call.head.setdefault("logs", [])) < 100:
                # Formatting any other value would run its code once more than the tests do.
                is_plain = all(scalar(item) is not ABSENT for item in (record.msg, *(record.args or ())))
                try:
                    logs.append(record.getMessage() if is_plain else None)
                except (TypeError, ValueError):
                    logs.append(None)
            return record

        logging.setLogRecordFactory(heard)

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        call = self.running()
        if call is None:
            if event in STARTS and self.recorder.thread.outside:
                with self.recorder:
                    self.recorder.processes.note_start(
                        details[0 if event == "os.system" else 2 if event == "os.spawn" else 1]
                    )
            return
        with self.recorder:
            if event in STARTS or event in SENDS:
                what = "starts a process" if event in STARTS else "uses the network"
                call.head.setdefault("unjudged", f"it {what}, and what comes of that is not compared")
                return
            if event in _UNCOMPARED_METADATA:
                call.head.setdefault(
                    "unjudged", f"it changes a file's {_UNCOMPARED_METADATA[event]}, which is not compared"
                )
            if event == "os.utime" and (details[1] or details[2]):
                call.head["setsTimes"] = True
            for path in details[int(event == "os.symlink") : CHANGES.get(event, 1)]:  # A link's target is not changed.
                if not isinstance(path, int) and os.fsdecode(path) not in NO_FILES:
                    self.note_file(call, os.fsdecode(path), changes=event != "open" or bool(details[2] & WRITES))

    def note_file(self, call: Call, path: str, *, changes: bool) -> None:
        recorder = self.recorder
        if os.path.abspath(path).startswith(recorder.scratch.folder):
            recorder.scratch.unsettle(os.path.abspath(path))
            if not recorder.uses_files:
                recorder.uses_files = True
                call.head.setdefault("files", {}).update(recorder.scratch.changes_in_creation_order())
        elif changes and os.path.isdir(os.path.dirname(os.path.abspath(path))) and not _is_removing_a_tree():
            reason = f"it changes {path}, and only files in the tests' temporary folders are compared"
            call.head.setdefault("unjudged", reason)


def _is_removing_a_tree() -> bool:
    """`shutil.rmtree` has an event of its own, and then names each file relative to its open folder."""
    frame: Any = sys._getframe()
    while frame is not None and not frame.f_code.co_name.startswith("_rmtree_safe_fd"):
        frame = frame.f_back
    return frame is not None
