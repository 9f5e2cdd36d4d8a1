"""Describes standard modules of the interpreter that runs it (3.9 or later), as a Python literal on standard output.

python describe_modules.py members MODULE [NAME]   each member, and whether it is callable; with NAME, only that one
python describe_modules.py interface MODULE...     the attributes of their classes, and the keywords of their callables
"""

from __future__ import annotations

import sys
from types import CodeType, ModuleType

VARIADIC_KEYWORDS_FLAG = 8


def import_module(name: str) -> ModuleType | None:
    try:
        __import__(name)
    except ImportError:
        return None
    return sys.modules[name]


def list_members(module_name: str, *names: str) -> dict[str, bool]:
    module = import_module(module_name)
    if module is None:
        return {}
    if module_name == "builtins":  # Start-up skips `site` for speed, and with it `exit`, `help` and the like.
        import site

        site.setquit()
        site.setcopyright()
        site.sethelper()
    # A module's `__getattr__` may supply members that only `__all__` lists, or that nothing does.
    candidates = names or [*vars(module), *getattr(module, "__all__", ())]
    return {name: callable(getattr(module, name)) for name in candidates if has_member(module, name)}


def has_member(module: ModuleType, name: str) -> bool:
    try:
        return hasattr(module, name)
    except ImportError:  # A lazy import of a module that this build lacks.
        return False


def list_keywords(function: object) -> list[str] | None:
    """Return the keywords that `function` takes, or None if its signature does not say.

    `inspect.signature` would take several times as long as all the rest of this script.
    """
    constructors = [function.__new__, function.__init__] if isinstance(function, type) else []  # type: ignore[misc]
    candidates = (getattr(item, "__code__", None) for item in (*constructors, function))
    code = next((candidate for candidate in candidates if isinstance(candidate, CodeType)), None)
    if code is not None:
        names = code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]
        return None if code.co_flags & VARIADIC_KEYWORDS_FLAG else list(names)
    text = getattr(function, "__text_signature__", None)
    if not isinstance(text, str) or "**" in text:
        return None
    parts = [part.partition("=")[0].strip() for part in text[1:-1].split(",")]
    return [part for part in parts[parts.index("/") + 1 if "/" in parts else 0 :] if part.isidentifier()]


def describe_interface(*module_names: str) -> dict[str, object]:
    """`classes` has the attributes that each adds to its built-in bases, and `attributes` those with them."""
    classes: dict[str, list[str]] = {}
    attributes: dict[str, list[str]] = {}
    callables: dict[str, dict[str, object]] = {}
    for module_name in module_names:
        module = import_module(module_name)
        functions = callables[module_name] = {}
        for name, is_callable in list_members(module_name).items():
            if not is_callable or name.startswith("_"):
                continue
            member = functions[name] = getattr(module, name)
            if not isinstance(member, type):
                continue
            bases = [base for base in member.__mro__ if base is member or base.__module__ != "builtins"]
            own_names = sorted({key for base in bases for key in vars(base)})
            # A private module, such as `_io`, may define the class.
            homes = {member.__module__} if member.__module__ == "builtins" else {member.__module__, module_name}
            for key in (f"{home}.{member.__name__}" for home in homes):
                classes[key] = own_names
                attributes[key] = sorted({key for base in member.__mro__ for key in vars(base)})
            methods = ((key, getattr(member, key, None)) for key in own_names if not key.startswith("_"))
            functions.update((f"{member.__name__}.{key}", method) for key, method in methods if callable(method))
    keywords = {
        module_name: {name: list_keywords(function) for name, function in functions.items()}
        for module_name, functions in callables.items()
    }
    return {"classes": classes, "attributes": attributes, "keywords": keywords}


if __name__ == "__main__":
    print(repr((list_members if sys.argv[1] == "members" else describe_interface)(*sys.argv[2:])))
