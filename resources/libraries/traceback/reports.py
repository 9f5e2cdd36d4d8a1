"""An exception as text. A port has no frames, so a traceback is its first and last lines alone."""

import sys

from _port_support import _untranslated
from _port_support import formatsExceptionNotes as _formats_notes


def _exception_in(exc, value):
    return exc if isinstance(exc, BaseException) else value


def _describe_exception(error):
    cls = type(error)
    name = cls.__qualname__ if cls.__module__ in ("__main__", "builtins") else f"{cls.__module__}.{cls.__qualname__}"
    if isinstance(error, SyntaxError):
        if error.lineno is not None or error.filename is not None or error.text is not None:
            _untranslated("formatting the location of a SyntaxError")
        return f"{name}: {error.msg or '<no detail available>'}"
    return f"{name}: {error}" if str(error) else name


def _format_summary(error, show_group, indent):
    description = _describe_exception(error)
    lines = description.split("\n") if indent else [description]
    if _formats_notes:
        lines += [line for note in getattr(error, "__notes__", []) for line in str(note).split("\n")]
    summary = [f"{indent}{line}\n" for line in lines]
    if show_group and any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__):
        summary += [line for member in error.exceptions for line in _format_summary(member, True, indent + "   ")]
    return summary


def format_exception_only(exc, /, value=None, *, show_group=False):
    return _format_summary(_exception_in(exc, value), show_group, "")


def _format_chain(error, visited_ids):
    """Return the lines for the cause or context of `error`, oldest first."""
    visited_ids.add(id(error))
    if error.__cause__ is not None:
        previous, link = error.__cause__, "The above exception was the direct cause of the following exception"
    else:
        previous = None if error.__suppress_context__ else error.__context__
        link = "During handling of the above exception, another exception occurred"
    if previous is None or id(previous) in visited_ids:
        return []
    return [*_format_chain(previous, visited_ids), *format_exception(previous, chain=False), f"\n{link}:\n\n"]


def format_exception(exc, /, value=None, tb=None, limit=None, chain=True):
    error = _exception_in(exc, value)
    if error is None:
        return format_exception_only(None)
    earlier_lines = _format_chain(error, set()) if chain else []
    return [*earlier_lines, "Traceback (most recent call last):\n", *format_exception_only(error)]


def print_exception(exc, /, value=None, tb=None, limit=None, file=None, chain=True):
    print("".join(format_exception(exc, value, chain=chain)), end="", file=sys.stderr if file is None else file)


def format_exc(limit=None, chain=True):
    return "".join(format_exception(*sys.exc_info(), chain=chain))


def print_exc(limit=None, file=None, chain=True):
    print_exception(*sys.exc_info(), file=file, chain=chain)


def format_tb(tb, limit=None):
    return _untranslated("formatting the frames of a traceback")


def print_tb(tb, limit=None, file=None):
    print("".join(format_tb(tb)), end="", file=sys.stderr if file is None else file)
