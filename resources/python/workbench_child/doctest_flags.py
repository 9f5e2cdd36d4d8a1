"""The doctest flags that pytest adds to the standard ones: ALLOW_UNICODE, ALLOW_BYTES and NUMBER."""

from __future__ import annotations

import re
from typing import Any

_STRING_PREFIXES = {"ALLOW_UNICODE": r"""(?<!\w)[uU](?=[rR]?['"])""", "ALLOW_BYTES": r"""(?<!\w)[bB](?=[rR]?['"])"""}
_FLOAT = re.compile(r"[+-]?(?:\d*\.(?P<fraction>\d+)|\d+\.|\d+(?=[eE][+-]?\d))(?:[eE](?P<exponent>[+-]?\d+))?")


def combine_flags(doctest: Any, names: list[str]) -> int:
    """A name that only a pytest plugin knows is registered too, and has no effect."""
    flags = 0
    for name in names:
        flags |= doctest.register_optionflag(name)
    return flags


def create_checker(doctest: Any) -> Any:
    """Call this before parsing, so that a `# doctest:` directive may name pytest's flags."""
    flag_bits = {name: doctest.register_optionflag(name) for name in (*_STRING_PREFIXES, "NUMBER")}

    class Checker(doctest.OutputChecker):  # type: ignore[misc]
        def check_output(self, expected: str, actual: str, flags: int) -> bool:
            if super().check_output(expected, actual, flags):
                return True
            for name, pattern in _STRING_PREFIXES.items():
                if flags & flag_bits[name]:
                    expected, actual = re.sub(pattern, "", expected), re.sub(pattern, "", actual)
            if flags & flag_bits["NUMBER"]:
                actual = _replace_close_floats(expected, actual)
            return bool(super().check_output(expected, actual, flags))

    return Checker()


def _replace_close_floats(expected: str, actual: str) -> str:
    """Return `actual` with each float spelled as in `expected`, if it matches to the precision written there."""
    expected_floats = list(_FLOAT.finditer(expected))
    if len(expected_floats) != len(_FLOAT.findall(actual)):
        return actual

    def replace_float(match: re.Match[str]) -> str:
        counterpart = expected_floats.pop(0)
        precision = len(counterpart["fraction"] or "") - int(counterpart["exponent"] or 0)
        is_close = abs(float(counterpart[0]) - float(match[0])) <= float(f"1e{-precision}")
        return counterpart[0] if is_close else match[0]

    return _FLOAT.sub(replace_float, actual)
