"""The model servers that the user has named. They are kept in a file that only the user can read, and in no project."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from workbench.errors import InputError
from workbench.paths import user_home
from workbench.syntax.drafts import open_draft

FORMAT = 1
_EXAMPLE = "http://localhost:8080/v1"


@dataclass(frozen=True)
class Server:
    address: str  # Of its OpenAI-compatible interface.
    model: str = ""  # Empty where it serves only one.
    key: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.address}#{self.model}" if self.model else self.address


def is_address(text: str) -> bool:
    return bool(re.match(r"\s*[a-z][a-z0-9+.-]*://", text, re.IGNORECASE))


def parse_address(text: str) -> Server:
    """Such as `http://host:8080/v1#model`. No message repeats the text, which may hold a password."""
    try:
        parts = urlsplit(text.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not text.isprintable() or " " in parts.netloc + parts.path:
        raise InputError(f"That is not the address of a server. Give one such as {_EXAMPLE}.")
    if "@" in parts.netloc or parts.query:
        raise InputError(
            "A server's address may hold no password and no query, since it is shown and kept in histories. "
            "Store a key with `workbench models connect NAME ADDRESS --ask-key`."
        )
    path = re.sub(r"(/chat)?/completions$", "", parts.path.rstrip("/")) or "/v1"
    return Server(f"{parts.scheme}://{parts.netloc.lower()}{path}", parts.fragment)


def _file() -> Path:
    return user_home() / "servers.json"


def saved_servers() -> dict[str, Server]:
    try:
        stored = json.loads(_file().read_bytes().decode("utf-8-sig"))
        if stored["format"] > FORMAT:
            raise InputError(f"{_file()} is from a later workbench. Upgrade, or delete it.")
        return {name: _server(**fields) for name, fields in stored["servers"].items()}
    except FileNotFoundError, NotADirectoryError:
        return {}
    except OSError, ValueError, KeyError, TypeError, AttributeError:
        raise InputError(f"{_file()} cannot be read. Delete it, and connect the servers again.") from None


def _server(address: str, model: str = "", key: str = "", **_later: object) -> Server:
    return Server(parse_address(address).address, model.strip(), checked_key(key))


def checked_key(key: str) -> str:
    """An HTTP library would quote a key that cannot stand in a header."""
    if not re.fullmatch(r"[!-~]*", key.strip()):
        raise InputError("The key holds spaces or characters outside ASCII. Copy it again.")
    return key.strip()


def find_server(name: str) -> Server | None:
    """By its name, or by an address, which has the key that is stored for that very address."""
    if not is_address(name):
        return saved_servers().get(name)
    given = parse_address(name)
    keys = (known.key for known in saved_servers().values() if known.address == given.address and known.key)
    return Server(given.address, given.model, next(keys, ""))


def save_servers(servers: dict[str, Server]) -> None:
    stored = {"format": FORMAT, "servers": {name: asdict(server) for name, server in servers.items()}}
    try:
        user_home().mkdir(parents=True, exist_ok=True)
        with open_draft(_file(), mode=0o600) as draft:  # It holds keys.
            draft.file.write(json.dumps(stored, indent=2).encode())
            draft.commit()
    except OSError as error:
        raise InputError(f"Cannot write {_file()}: {error.strerror}. Make room, or set WORKBENCH_HOME.") from error
