"""From what the user calls a model to something that can be asked: a file, or a server."""

import re
from dataclasses import replace
from importlib.util import find_spec

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.llm.catalogue import find_listing, find_model, installed_models
from workbench.llm.servers import Server, checked_key, find_server, parse_address, save_servers, saved_servers
from workbench.llm.worker import FullModel, LocalModel, Model


def open_named(name: str) -> FullModel:
    """`name` is a model's or a server's name, a GGUF file, or a server's address."""
    server = find_server(name)
    return _served(server) if server else LocalModel(find_model(name))


def open_model(model: str | Model) -> Model:
    """`model` is as for `open_named`, or anything with `complete`."""
    return open_named(model) if isinstance(model, str) else model


def _served(server: Server) -> FullModel:
    if find_spec("openai") is None:
        raise SetupError('A model server needs the `server` extra. Install it with `pip install ".[server]"`.')
    from workbench.llm.served import ServedModel  # Its client takes a second to import.

    return ServedModel(server)


def model_choices() -> dict[str, str]:
    """What `open_named` takes for each model on this machine and each server that is connected."""
    return {name: str(file) for name, file in installed_models().items()} | {name: name for name in saved_servers()}


def connect(name: str, address: str, key: str, control: Control) -> Server:
    """Stores the server under a name, once it has answered. One of that name is replaced."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name) or name.lower().endswith(".gguf"):
        raise InputError("A server's name comes first, and is a word such as `site`. Its address comes second.")
    if name in installed_models() or find_listing(name):
        raise InputError(f"A model is called {name} already. Choose another name for the server.")
    server = replace(parse_address(address), key=checked_key(key))
    control.report(f"Asking {server.address} for its models")
    _served(server)
    save_servers({**saved_servers(), name: server})
    return server


def disconnect(name: str) -> bool:
    """Forgets a server and its key. False if none has that name."""
    servers = saved_servers()
    if servers.pop(name, None) is None:
        return False
    save_servers(servers)
    return True
