"""Looking after the models on this machine: describing, importing and removing them, and their settings."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError, WorkbenchError
from workbench.llm import resident
from workbench.llm.catalogue import installed_models, locate_model, model_folder, name_of, own_folder
from workbench.llm.download import CHUNK, need_room, writing_in
from workbench.llm.header import Header, parts_of, read_header
from workbench.llm.servers import saved_servers
from workbench.preferences import Preferences, read_preferences, write_preferences
from workbench.syntax.drafts import open_draft


@dataclass(frozen=True)
class Installed:
    name: str
    file: Path
    header: Header | None
    problem: str | None = None  # Why it has no header.

    @property
    def is_own(self) -> bool:
        return _is_own(self.file)

    @property
    def fits(self) -> bool:
        memory, gpu_layers = resident.machine_memory(), read_preferences().gpu_layers
        return self.header is None or memory is None or self.header.estimate_host_memory(gpu_layers) <= memory


@dataclass(frozen=True)
class Connected:
    """A server, without its key."""

    name: str
    address: str


def describe_all() -> list[Installed | Connected]:
    return [*(Connected(name, str(server)) for name, server in saved_servers().items()), *describe_models()]


def describe_models() -> list[Installed]:
    described = []
    for name, file in installed_models().items():
        try:
            described.append(Installed(name, file, read_header(file)))
        except WorkbenchError as error:
            described.append(Installed(name, file, None, str(error)))
    return described


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def import_model(source: Path, control: Control) -> Path:
    """Copies a GGUF file into the model folder. A folder is not copied, but searched from now on."""
    if source.is_dir():
        place, known = os.path.abspath(source), read_preferences()
        write_preferences(replace(known, more_model_folders=tuple(dict.fromkeys([*known.more_model_folders, place]))))
        return Path(place)
    if not source.is_file():
        raise InputError(f"{source} is neither a file nor a folder. Check the path.")
    size, folder, parts = read_header(source).size, model_folder(), parts_of(source)
    copies = [folder / (part.name.lstrip(".") + (".gguf" if part.suffix.lower() != ".gguf" else "")) for part in parts]
    with writing_in(folder):
        for part, copy in reversed(list(zip(parts, copies, strict=True))):  # A model is found by its first part.
            if not copy.exists():
                need_room(folder, min(size, part.stat().st_size))
                _copy(part, copy, control)
            elif not _same(part, copy, control):
                raise InputError(
                    f"A different model is called {name_of(copy)} already. Rename {source.name}, or remove that one."
                )
    return copies[0]


def _copy(source: Path, target: Path, control: Control) -> None:
    size = source.stat().st_size
    with source.open("rb") as reader, open_draft(target) as draft:
        while chunk := reader.read(16 * CHUNK):
            control.report(f"Copying {source.name}: {reader.tell() / size:.0%}")
            draft.file.write(chunk)
        draft.commit()


def _same(first: Path, second: Path, control: Control) -> bool:
    with first.open("rb") as ours, second.open("rb") as theirs:
        while (chunk := ours.read(16 * CHUNK)) == theirs.read(16 * CHUNK):
            control.report(f"Comparing {first.name} with the copy that is there")
            if not chunk:
                return True
    return False


def _is_own(file: Path) -> bool:
    """A link to a file may go, but not a file that is reached through a link to a folder."""
    return file.absolute().parent.resolve().is_relative_to(own_folder().resolve())


def remove_model(name: str, *, even_mine: bool = False) -> list[Path]:
    """Answers with the files that it deleted. Given a searched folder, it deletes nothing and stops searching it."""
    known = read_preferences()
    others = tuple(
        x for x in known.more_model_folders if os.path.abspath(Path(x).expanduser()) != os.path.abspath(name)
    )
    if others != known.more_model_folders:
        write_preferences(replace(known, more_model_folders=others))
        return []
    file = locate_model(name)
    if file.suffix.lower() != ".gguf":
        raise InputError(f"{file} is not a .gguf file. `workbench models list` shows the models' names.")
    if not (even_mine or _is_own(file)):
        raise InputError(f"{file} is in a folder of yours, so it was left. Give --delete-my-file to delete it.")
    if resident.loaded_model() == file.absolute():
        resident.unload()
    parts = [part for part in parts_of(file) if part.exists()]
    try:
        for part in parts:
            part.unlink()
    except OSError as error:
        raise InputError(f"Cannot delete {error.filename}: {error.strerror}. Check its permissions.") from error
    return parts


def change_settings(threads: int | None, gpu_layers: int | None) -> Preferences:
    """They hold from a model's next request on."""
    known = read_preferences()
    wanted = replace(
        known,
        threads=known.threads if threads is None else threads,
        gpu_layers=known.gpu_layers if gpu_layers is None else gpu_layers,
    )
    if wanted != known:
        write_preferences(wanted)
    return wanted
