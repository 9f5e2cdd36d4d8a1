"""A copy of a port in a scratch directory, so that it can be run before anything is saved."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from workbench.execution.subject import Subject
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile, write_bytes, write_text
from workbench.translate.by_rules import RulesPort


@contextmanager
def open_scratch_copy(port: RulesPort) -> Iterator[Subject]:
    """Yield the subject of `port`, with the copy as its target."""
    subject, home = port.task.subject, port.task.helper_module.parent
    with scratch_folder() as scratch:
        files = [SourceFile(Path(scratch, os.path.relpath(path, home)), text) for path, text in port.texts.items()]
        for file in files:
            write_text(file.path, file.text)
        for path, data in port.data.items():
            write_bytes(Path(scratch, os.path.relpath(path, home)), data)
        ports = files[: len(port.modules)]
        yield replace(
            subject, target_root=ports[0].path if subject.source_root.is_file() else Path(scratch), target=ports
        )
