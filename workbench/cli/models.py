"""`workbench models`."""

import sys
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import Any

import click

from workbench.cli.common import EXIT_SAME, PATH, json_option, print_json, progress, say
from workbench.llm.catalogue import catalogue, model_folder, name_of, searched_folders
from workbench.llm.download import get_model
from workbench.llm.local_models import (
    Installed,
    change_settings,
    describe_models,
    import_model,
    remove_model,
    size_text,
)
from workbench.llm.opening import connect, disconnect
from workbench.llm.resident import usual_threads
from workbench.llm.servers import Server, saved_servers
from workbench.preferences import MOST_GPU_LAYERS, MOST_THREADS


@click.group("models")
def command() -> None:
    """List, fetch, import, remove and try models, and connect servers."""


@command.command("list")
@json_option
def list_models(as_json: bool) -> int:
    """Show the models on this machine, and those that `get` can fetch."""
    installed, servers = describe_models(), saved_servers()
    if as_json:
        folders = {"folder": str(model_folder()), "searched": list(map(str, searched_folders()))}
        known = {"installed": list(map(_fields, installed)), "servers": list(starmap(_server_fields, servers.items()))}
        print_json({**folders, **known, "catalogue": list(map(asdict, catalogue()))})
        return EXIT_SAME
    width = 2 + max(len(entry.name) for entry in catalogue())
    say(f"On this machine (any .gguf file under {model_folder()}, or under a folder that you imported):")
    for model in installed:
        say(f"  {model.name + '  ':<{width}}{_about(model)}", f"  {'':<{width}}{model.file}")
    if not installed:
        say("  none")
    if servers:
        say("On your servers:", *(f"  {name + '  ':<{width}}{server}" for name, server in servers.items()))
    say("To fetch with `workbench models get NAME`:")
    for entry in catalogue():
        say(f"  {entry.name:<{width}}{size_text(entry.megabytes * 10**6)}, {entry.licence}. {entry.about}")
    return EXIT_SAME


def _about(model: Installed) -> str:
    if (header := model.header) is None:
        return str(model.problem)
    memory = f"needs about {size_text(header.memory())} of memory" + (", more than there is" if not model.fits else "")
    return f"{size_text(header.size)}, {header.quantisation}, context of {header.context:,} tokens, {memory}"


def _fields(model: Installed) -> dict[str, Any]:
    header = model.header
    about = {**asdict(header), "memory": header.memory(), "fits": model.fits} if header else {"problem": model.problem}
    return {"name": model.name, "file": str(model.file), **about}


def _server_fields(name: str, server: Server) -> dict[str, Any]:
    return {"name": name, "address": server.address, "model": server.model or None, "has_key": bool(server.key)}


def _ready(path: Path, as_json: bool) -> int:
    if as_json:
        print_json({"name": name_of(path), "file": str(path)})
    else:
        say(f"{name_of(path)} is ready at {path}")
    return EXIT_SAME


@command.command("get")
@click.argument("name")
@json_option
def get(name: str, as_json: bool) -> int:
    """Download and verify a model, going on where an earlier try stopped."""
    with progress() as control:
        path = get_model(name, control)
    return _ready(path, as_json)


@command.command("import")
@click.argument("path", type=PATH)
@json_option
def import_(path: Path, as_json: bool) -> int:
    """Copy a GGUF file into the model folder. Given a folder, use the models under it where they are."""
    with progress() as control:
        place = import_model(path, control)
    if not place.is_dir():
        return _ready(place, as_json)
    names = [model.name for model in describe_models() if model.file.is_relative_to(place)]
    if as_json:
        print_json({"folder": str(place), "names": names})
    else:
        say(f"{place} is searched for models from now on. It holds {', '.join(names) or 'none yet'}.")
    return EXIT_SAME


@command.command("connect")
@click.argument("name")
@click.argument("address")
@click.option("--ask-key", is_flag=True, help="Ask for the server's key, or read it from standard input.")
@json_option
def connect_(name: str, address: str, ask_key: bool, as_json: bool) -> int:
    """Give a name to your own OpenAI-compatible server, such as llama.cpp's, vLLM or Ollama.

    ADDRESS is such as http://localhost:8080/v1, with #MODEL after it if the server has several. Your code is sent there
    whenever you choose NAME as the model.
    """
    key = _read_key() if ask_key else ""
    with progress() as control:
        server = connect(name, address, key, control)
    if as_json:
        print_json(_server_fields(name, server))
    else:
        say(f"{server} answers. Use it with `--model {name}`.")
    return EXIT_SAME


def _read_key() -> str:
    """Never from the command line, which other users and the shell's history can see."""
    if sys.stdin.isatty():
        return str(click.prompt("Key", hide_input=True, err=True))
    return sys.stdin.buffer.readline().decode("utf-8-sig", "replace")


@command.command("remove")
@click.argument("name")
@click.option("--delete-my-file", is_flag=True, help="Delete it even though it is in a folder of your own.")
@json_option
def remove(name: str, delete_my_file: bool, as_json: bool) -> int:
    """Delete a model. Given a server or a folder that was imported, forget it and delete nothing."""
    deleted = [] if disconnect(name) else remove_model(name, even_mine=delete_my_file)
    if as_json:
        print_json({"deleted": list(map(str, deleted))})
    else:
        say(*[f"Deleted {file}" for file in deleted] or [f"{name} is no longer used. Nothing was deleted."])
    return EXIT_SAME


@command.command("try")
@click.argument("model")
@click.option("--examples", "count", type=click.IntRange(1), help="Take only the first N of the 10 examples.")
@click.option("--attempts", type=click.IntRange(1, 100), help="How often each function may be tried.")
@json_option
def try_(model: str, count: int | None, attempts: int | None, as_json: bool) -> int:
    """Measure how well and how fast a model translates the bundled examples on this machine."""
    from workbench.translate.model.tryout import try_model

    with progress() as control:
        done = try_model(model, control, count, attempts)
    if as_json:
        print_json({**asdict(done), "correct": done.correct, "share": done.correct / len(done.examples)})
    else:
        lines = (f"  {x.name:<16}{x.verdict:<14}attempt {x.attempts}{x.seconds:7.1f} s" for x in done.examples)
        say(*lines, done.summary)
    return EXIT_SAME


@command.command("settings")
@click.option("--threads", type=click.IntRange(0, MOST_THREADS), help="How many threads a model uses; 0 goes by cores.")
@click.option("--gpu-layers", type=click.IntRange(0, MOST_GPU_LAYERS), help="How many of its layers go on the GPU.")
@json_option
def settings(threads: int | None, gpu_layers: int | None, as_json: bool) -> int:
    """Show or change how models are run on this machine."""
    now = change_settings(threads, gpu_layers)
    if as_json:
        print_json({"threads": now.threads, "gpu_layers": now.gpu_layers})
    else:
        say(f"Threads: {now.threads or f'{usual_threads()}, by the number of cores'}", f"GPU layers: {now.gpu_layers}")
    return EXIT_SAME
