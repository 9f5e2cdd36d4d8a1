"""Fetching a model from the Hugging Face hub."""

import hashlib
import re
import shutil
import ssl
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.llm.catalogue import INSTALL_HINT, Listing, catalogue, find_listing, installed_models, model_folder
from workbench.llm.header import SPLIT

CHUNK = 1 << 20
SILENT_SECONDS = 30
MAX_TIMEOUT_SECONDS = 86_400  # A socket rejects a timeout of more than 2**31 milliseconds.
MOST_BREAKS = 3  # In a row, with nothing gained.
_CHECKPOINT = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    size: int
    checksum: str  # SHA-256 for a large file, and else Git's hash of it.


def get_model(name: str, control: Control) -> Path:
    """Fetches a catalogue model unless it is there already. What an interrupted call fetched is not fetched again."""
    listing = find_listing(name)
    if listing is None:
        raise InputError(
            f"{name} is not in the catalogue. Choose one of: {', '.join(entry.name for entry in catalogue())}."
        )
    if present := installed_models().get(listing.name):
        return present
    if not all(map(find_spec, ("huggingface_hub", "gguf", "truststore"))):
        raise SetupError(f"Fetching a model needs the `model` extra. {INSTALL_HINT}")
    folder = model_folder()
    scratch = folder / f".download-{listing.name}"
    with writing_in(folder):
        control.report(f"Asking for the files of {listing.repository}")
        remotes = _remote_files(listing)
        scratch.mkdir(exist_ok=True)
        fetched = sum(file.stat().st_size for file in scratch.iterdir())
        converted = 0 if listing.quantisation else listing.megabytes * 10**6
        need_room(folder, sum(remote.size for remote in remotes) + converted - fetched)
        files = [_fetch(remote, scratch, control) for remote in remotes]
        if listing.quantisation is None:
            from workbench.llm.convert import convert_to_gguf

            files = [scratch / "model.gguf"]
            convert_to_gguf(scratch, files[0], listing.repository, listing.converted_to, control)
        for file in reversed(files):  # A model is found by its first part, so that comes last.
            part = SPLIT.search(file.name)
            path = file.replace(folder / f"{listing.name}{part[0] if part else ''}.gguf")
        shutil.rmtree(scratch)
    return path


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise SetupError(f"Cannot write in {folder}: {error.strerror}. Make room, or set WORKBENCH_HOME.") from error


def need_room(folder: Path, size: int) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise SetupError(
            f"The model needs {size / 1e6:,.0f} MB in {folder}, where {free / 1e6:,.0f} MB are free. "
            "Make room, or choose another model folder."
        )


def _unreachable(what: str, error: object) -> SetupError:
    cause = str(error).strip().partition("\n")[0][:160].rstrip(".")
    return SetupError(
        f"Cannot download {what} ({cause}). Run the command again to go on. Without a network, fetch it on another "
        "machine, copy the .gguf file here and give it to `workbench models import`."
    )


def _remote_files(listing: Listing) -> list[_Remote]:
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    patience = _patience()
    try:
        about = HfApi().model_info(listing.repository, timeout=patience)
        names = _wanted(listing, sorted(file.rfilename for file in about.siblings or ()))
        urls = {name: hf_hub_url(listing.repository, name, revision=about.sha) for name in names}
        files = {name: get_hf_file_metadata(url, timeout=patience) for name, url in urls.items()}
    except SetupError:
        raise
    except Exception as error:  # The hub's client has no common base for its own and its HTTP library's errors.
        raise _unreachable(listing.repository, error) from error
    remotes = []
    for name, file in files.items():
        if file.size is None or not file.etag or len(file.etag) not in (40, 64):
            raise _unreachable(name, "the hub gives no checksum for it")
        remotes.append(_Remote(Path(name).name, urls[name], file.size, file.etag))
    return remotes


def _patience() -> float:
    from huggingface_hub import constants

    configured_timeout = max(SILENT_SECONDS, constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    return min(configured_timeout, MAX_TIMEOUT_SECONDS)


def _wanted(listing: Listing, names: Sequence[str]) -> Sequence[str]:
    if listing.quantisation is None:
        weights = list(filter(_WEIGHTS.fullmatch, names))
        found = [*_CHECKPOINT, *weights] if weights and set(_CHECKPOINT) <= set(names) else []
    else:
        ending = re.compile(rf"[-.]{re.escape(listing.quantisation)}\.gguf$", re.IGNORECASE)
        whole = [name for name in names if ending.search(name)]
        found = whole[:1] or [name for name in names if ending.search(SPLIT.sub("", name))]
    if not found:
        raise SetupError(
            f"{listing.repository} no longer has the files that the workbench looks for. "
            "Download a GGUF file yourself, and give it to `workbench models import`."
        )
    return found


def _fetch(remote: _Remote, folder: Path, control: Control) -> Path:
    path, breaks = folder / remote.name, 0
    path.touch()
    while (before := path.stat().st_size) < remote.size:
        cause = _fetch_rest(remote, path, control)
        breaks = 0 if path.stat().st_size > before else breaks + 1
        if breaks == MOST_BREAKS:
            raise _unreachable(remote.name, cause)
    is_git = len(remote.checksum) == 40
    digest = hashlib.sha1(b"blob %d\0" % remote.size) if is_git else hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(16 * CHUNK):
            digest.update(chunk)
            control.report(f"Verifying {remote.name}: {file.tell() / max(remote.size, 1):.0%}")
    if digest.hexdigest() != remote.checksum:
        path.unlink()
        raise SetupError(f"{remote.name} arrived damaged: its checksum is not the hub's. Run the command again.")
    return path


def _fetch_rest(remote: _Remote, path: Path, control: Control) -> object:
    """Answers with why it ended. The hub's own client reports progress only to a terminal, and cannot be stopped."""
    import truststore

    # A bundled OpenSSL knows only where the machine that built it keeps its certificates.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    request = urllib.request.Request(remote.url, headers={"Range": f"bytes={path.stat().st_size}-"})
    try:
        response = urllib.request.urlopen(request, timeout=_patience(), context=context)
    except (OSError, HTTPException) as error:
        return error
    with response, path.open("ab" if response.status == 206 else "wb") as file:
        while file.tell() < remote.size:
            control.report(f"Downloading {remote.name}: {file.tell() / 1e6:,.0f} of {remote.size / 1e6:,.0f} MB")
            try:
                chunk = response.read(min(CHUNK, remote.size - file.tell()))
            except (OSError, HTTPException) as error:
                return error
            if not chunk:
                break
            file.write(chunk)
    return "the connection was closed"
