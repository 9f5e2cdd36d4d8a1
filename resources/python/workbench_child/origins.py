"""Where a function, class or object comes from: SOURCE, the standard library, or the tests."""

from __future__ import annotations

import os
import sys
from enum import Enum
from functools import cache, cached_property, reduce
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from workbench_child.canonical import ABSENT, fields, scalar
from workbench_child.new_types import LazyImport, Sentinel

HEAP_TYPE = 1 << 9  # The flag of a class that is not built in.
STANDARD = os.path.dirname(os.__file__)
# A port has these modules' classes. Any other library's class is scripted, like the tests' own.
_PORTABLE = frozenset(
    {"builtins", "abc", "collections", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools"}
    | {"inspect", "io", "itertools", "json", "numbers", "operator", "pathlib", "random", "re", "string"}
    | {"textwrap", "time", "types", "typing", "urllib", "uuid", "zoneinfo"}
)
_PUBLIC_NAMES = {"posixpath": "os.path", "genericpath": "os.path", "posix": "os", "_collections_abc": "collections.abc"}
_TEST_TOOLS = ("unittest", "doctest")
_MAX_WRAPPERS = 20


class Place(NamedTuple):
    """Where SOURCE keeps a value, and for a function the operation that runs it."""

    owner: Any  # A module's name, or a class.
    name: str
    role: str = "call"  # Or "method", "get", "set" or "delete", which take the object as first argument.


def class_name(kind: type) -> str:
    return f"{module_of(kind)}:{kind.__qualname__}"


def module_of(kind: type) -> str:
    """A class may give its instances a `__module__` of their own, which then hides the class's."""
    name = kind.__module__
    return name if type(name) is str else ""


def look_up(kind: type, name: str) -> Any:
    """The member as the first class that has it stores it, or ABSENT."""
    for base in kind.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return ABSENT


def unwrapped(function: Any) -> Any:
    for _ in range(_MAX_WRAPPERS):
        if type(function) in (MethodType, staticmethod, classmethod):
            function = function.__func__
        elif "__wrapped__" in (stored := fields(function)):
            function = stored["__wrapped__"]
        else:
            break
    return function


def is_listed(module: str) -> bool:
    return module.lstrip("_").partition(".")[0] in _PORTABLE


@cache
def is_standard(module: str) -> bool:
    if module in sys.builtin_module_names:
        return True
    file = fields(sys.modules.get(module)).get("__file__")
    return type(file) is str and file.startswith(STANDARD) and "site-packages" not in file


@cache
def is_installed(module: str) -> bool:
    return "-packages" in str(fields(sys.modules.get(module)).get("__file__"))


class Origins:
    def __init__(self, files: list[str]) -> None:
        self.files = frozenset(files)
        self.modules: set[str] = set()
        self.classes: dict[int, type] = {}  # Those that can be reached by name.
        self.places: dict[int, Place] = {}  # By the id of the value.
        self.functions: dict[int, list[FunctionType]] = {}  # Those that have a place, by the id of their code.
        self.annotation_scopes: set[tuple[str, str]] = set()  # The file and name of each alias and type parameter.
        self._kept: list[Any] = []  # So that those ids stay true.

    def owns(self, kind: type) -> bool:
        return id(kind) in self.classes or module_of(kind) in self.modules

    def is_derived(self, kind: type) -> bool:
        """Whether the class is SOURCE's, or inherits from one that is."""
        if not kind.__flags__ & HEAP_TYPE:
            return False
        return any(map(self.owns, kind.__mro__[:-1]))

    def is_portable(self, kind: type) -> bool:
        module = module_of(kind)
        listed = is_listed(module) or issubclass(kind, BaseException)
        return listed and module not in self.modules and is_standard(module)

    def is_own_code(self, function: Any) -> bool:
        return type(function) is FunctionType and function.__code__.co_filename in self.files

    def name_of(self, value: object) -> str | None:
        """Such as "shapes:Point.ORIGIN", for what SOURCE keeps under a name."""
        place = self.places.get(id(value))
        if place is None or place.role not in ("call", "method"):
            return None
        if type(place.owner) is str:
            return f"{place.owner}:{place.name}"
        owner = self.name_of(place.owner)
        return owner and f"{owner}.{place.name}"

    def library_name(self, value: Any) -> str | None:
        """Such as "operator:add", for a function, class or constant of the standard library."""
        kind = type(value)
        if kind is ModuleType:
            name = _PUBLIC_NAMES.get(value.__name__, value.__name__)
            return f"{name}:" if name not in self.modules and is_standard(value.__name__) else None
        if issubclass(kind, type):
            module, path = module_of(value), value.__qualname__
        elif kind is FunctionType or (kind is BuiltinFunctionType and value.__module__):
            module, path = value.__module__, value.__qualname__
        elif kind.__name__ in ("method_descriptor", "wrapper_descriptor"):
            module, path = module_of(value.__objclass__), value.__qualname__
        elif kind is MethodType or kind is BuiltinFunctionType:
            module, path = module_of(type(value.__self__)), getattr(value, "__name__", "")
        else:
            module, path = value.__module__ if kind is Sentinel else module_of(kind), ""
        if type(module) is not str or module in self.modules or module.startswith(_TEST_TOOLS):
            return None
        if kind is FunctionType and "." in path and not is_listed(module):  # A method of a class that is scripted.
            return None
        return _public_name(value, module, path) if is_standard(module) else None

    def add_module(self, module: ModuleType) -> None:
        """Notes the names in one of SOURCE's modules, once it has run."""
        home = module.__name__
        for name, value in list(vars(module).items()):
            if (
                scalar(value) is not ABSENT
                or issubclass(type(value), (ModuleType, LazyImport))
                or name.startswith("__")
            ):
                continue
            if issubclass(type(value), type):
                self._add_class(value, Place(home, name))
            elif not (callable(value) and self.library_name(value)):
                self._add(value, Place(home, name))

    def add_member(self, function: FunctionType, owner: type, name: str, role: str) -> None:
        self._add(function, Place(owner, name, role))

    def _add_class(self, kind: type, place: Place) -> None:
        if id(kind) in self.classes or (module_of(kind) not in self.modules and not self._has_own_code(kind)):
            return
        self.classes[id(kind)] = kind
        self._add(kind, place)
        for name, member in list(vars(kind).items()):
            shape = type(member)
            if issubclass(shape, type):
                self._add_class(member, Place(kind, name))
            elif issubclass(shape, property):
                for role, function in (("get", member.fget), ("set", member.fset), ("delete", member.fdel)):
                    if type(function) is FunctionType:
                        self._add(function, Place(kind, name, role))
            elif shape is cached_property:
                self._add(member.func, Place(kind, name, "get"))
            elif shape is staticmethod or shape is classmethod:
                self._add(member.__func__, Place(kind, name, "call" if shape is staticmethod else "method"))
            elif shape is FunctionType:
                if self.is_own_code(unwrapped(member)) or not issubclass(kind, (tuple, Enum)):
                    self._add(member, Place(kind, name, "method"))
            elif scalar(member) is ABSENT and not name.startswith("__") and not self.library_name(member):
                self._add(member, Place(kind, name, "method" if hasattr(shape, "__get__") else "call"))

    def _has_own_code(self, kind: type) -> bool:
        return any(map(self.is_own_code, vars(kind).values()))

    def _add(self, value: Any, place: Place) -> None:
        known = self.places.get(id(value))
        if known is not None:
            # The name that it was defined under comes before an alias.
            if type(value) is FunctionType and known.name != value.__name__ == place.name:
                self.places[id(value)] = place
            return
        self.places[id(value)] = place
        self._kept.append(value)
        # A library's decorator runs unseen, and then the function inside it stands for the whole.
        inner = value if self.is_own_code(value) or issubclass(type(value), type) else unwrapped(value)
        is_generated = type(inner) is FunctionType and inner.__code__.co_filename == "<string>"
        if (self.is_own_code(inner) or is_generated) and not self.owns(type(value)):
            self.places.setdefault(id(inner), place)
            self.functions.setdefault(id(inner.__code__), []).append(inner)


def _public_name(value: object, module: str, path: str) -> str | None:
    homes = [_PUBLIC_NAMES.get(module, module.lstrip("_")), module.partition(".")[0], module]
    # A public module comes first even under another name, as `hashlib.sha1` for `_hashlib.openssl_sha1`.
    public = [home for home in homes if not home.startswith("_")]
    return _find_name(value, path, public, public) or _find_name(value, path, homes, [*homes, "types", "sys"])


def _find_name(value: object, path: str, homes: list[str], searched: list[str]) -> str | None:
    """Return `value`'s name if it is at `path` in one of `homes`, or is any public member of one of `searched`."""
    for home in homes:
        if (
            path
            and reduce(lambda owner, name: getattr(owner, name, None), path.split("."), sys.modules.get(home)) is value
        ):
            return f"{home}:{path}"
    for home in searched:
        for name, item in fields(sys.modules.get(home)).items():
            if item is value and not name.startswith("_") and name != "stdin":
                return f"{home}:{name}"
    return None
