"""JavaScript's words and literals."""

import json
import math
import re

_KEYWORDS = """arguments await break case catch class const continue debugger default delete do else enum eval export
extends false finally for function if implements import in instanceof interface let new null package private protected
public return static super switch this throw true try typeof undefined var void while with yield Infinity NaN"""
RESERVED = frozenset(_KEYWORDS.split())
_USED_BY_PORTS = "Array Boolean Map Math Number Object Set String Symbol"
_OTHER_GLOBALS = """ArrayBuffer Atomics BigInt DataView Date Error Float32Array Float64Array Function Int32Array Intl
Iterator JSON Promise Proxy RangeError ReferenceError Reflect RegExp SyntaxError TypeError Uint8Array Uint32Array
WeakMap WeakRef WeakSet escape globalThis isFinite isNaN parseFloat parseInt unescape"""
_HOST_GLOBALS = "Buffer TextDecoder TextEncoder URL atob btoa console crypto performance process setTimeout"
USED_BY_PORTS = frozenset(_USED_BY_PORTS.split())
# Node or a browser gives these, and not the language.
HOST_GLOBALS = frozenset(_HOST_GLOBALS.split())
GLOBALS = USED_BY_PORTS | HOST_GLOBALS | frozenset(_OTHER_GLOBALS.split())
_NATIVE_MEMBERS = """
BYTES_PER_ELEMENT add anchor apply arguments at big bind blink bold buffer byteLength byteOffset call caller catch
charAt charCodeAt clear codePointAt concat constructor copyWithin delete difference drop endsWith entries every exact
fill filter finally find findIndex findLast findLastIndex fixed flat flatMap fontcolor fontsize forEach get
getOrInsert has hasOwnProperty includes indexOf intersection isDisjointFrom isPrototypeOf isSubsetOf isSupersetOf
isWellFormed italics join keys lastIndexOf length link localeCompare map match matchAll message name next normalize
padEnd padStart pop propertyIsEnumerable prototype push reduce reduceRight repeat replace replaceAll return reverse
search set shift size slice small some sort splice split stack startsWith strike sub subarray substr substring sup
symmetricDifference take then throw toArray toBase64 toExponential toFixed toHex toLocaleLowerCase toLocaleString
toLocaleUpperCase toLowerCase toPrecision toReversed toSorted toSpliced toString toUpperCase toWellFormed trim trimEnd
compareTo dividedBy equals minus negated plus times toDate toJSON
trimLeft trimRight trimStart union unshift valueOf values with
"""
# What JavaScript's own values have, where a Python value would have no such attribute or another one.
NATIVE_MEMBERS = frozenset(_NATIVE_MEMBERS.split())
INHERITED = frozenset({"constructor", "hasOwnProperty", "toString", "valueOf"})  # By every plain object.
SAFE_INTEGER = 2**53 - 1
NAME = re.compile(r"[A-Za-z_]\w*")
_UNPRINTABLE = re.compile(r"[^ -~]")


def _escaped(found: re.Match[str]) -> str:
    character = found[0]
    if character.isprintable():
        return character
    return f"\\u{{{ord(character):x}}}" if ord(character) > 0xFFFF else f"\\u{ord(character):04x}"


def _quoted_text(text: str) -> str:
    return _UNPRINTABLE.sub(_escaped, json.dumps(text, ensure_ascii=False)[1:-1])


def string(text: str) -> str:
    inside = _quoted_text(text)
    if text.count('"') > text.count("'"):
        return "'" + re.sub(r"""\\.|'""", lambda found: {'\\"': '"', "'": "\\'"}.get(found[0], found[0]), inside) + "'"
    return f'"{inside}"'


def template_text(text: str) -> str:
    changes = {'\\"': '"', "`": "\\`", "${": "\\${"}
    return re.sub(r"\\.|`|\$\{", lambda found: changes.get(found[0], found[0]), _quoted_text(text))


def literal(value: bool | int | float | str | None) -> str:
    if isinstance(value, str):
        return string(value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int):
        if abs(value) <= SAFE_INTEGER:
            return str(value)
        return f"{value}n" if value.bit_length() < 4000 else f"{value:#x}n"
    if not math.isfinite(value):
        return json.dumps(value)
    return re.sub(r"\.0$|(?<=e)\+|(?<=e-)0", "", repr(value))


def is_identifier(name: str) -> bool:
    return name.replace("$", "_").isidentifier()


def property_key(name: str) -> str:
    if name == "__proto__":
        return '["__proto__"]'
    return name if is_identifier(name) else string(name)


def camel(name: str) -> str:
    """Constants and special names stay as they are."""
    if name.isupper() or name.endswith("__"):
        return name
    return re.sub(r"(?<=[a-z\d])_([a-z])", lambda found: found[1].upper(), name)
