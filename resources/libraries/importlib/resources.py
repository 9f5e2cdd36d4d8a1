"""A package's data files, which lie beside its port."""

import contextlib
import importlib
import os.path
import pathlib

from _port_support import takesResourcePathNames as _takes_path_names


def _folder(package):
    module = importlib.import_module(package) if isinstance(package, str) else package
    return os.path.dirname(module.__file__)


def _join_resource(anchor, path_names):
    return os.path.join(_folder(anchor), *path_names)


def files(anchor):
    return pathlib.Path(_folder(anchor))


def as_file(path):
    return contextlib.nullcontext(path)


def path(anchor, *path_names):
    return as_file(pathlib.Path(_join_resource(anchor, path_names)))


def open_binary(anchor, *path_names):
    return open(_join_resource(anchor, path_names), "rb")


def open_text(anchor, *path_names, encoding=None, errors="strict"):
    if not _takes_path_names and len(path_names) > 1:
        path_names, (encoding, errors) = path_names[:1], [*path_names[1:], errors][:2]
    if encoding is None and len(path_names) > 1:
        raise TypeError("'encoding' argument required with multiple path names")
    return open(_join_resource(anchor, path_names), encoding=encoding or "utf-8", errors=errors)


def read_binary(anchor, *path_names):
    with open_binary(anchor, *path_names) as file:
        return file.read()


def read_text(anchor, *path_names, encoding=None, errors="strict"):
    with open_text(anchor, *path_names, encoding=encoding, errors=errors) as file:
        return file.read()


def is_resource(anchor, *path_names):
    return os.path.isfile(_join_resource(anchor, path_names))
