"""Encodings of one or two bytes to a character, as tables that are read off Python's own codecs."""

import codecs
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from encodings import aliases
from functools import cache

_QUOTED_NAME = re.compile(
    rb"""(?i)["'](gbk|gb.?2312|big5|shift.?jis|sjis|johab|uhc|koi8.\w|latin.?[2-9]|mac.?[a-z]{4,9}"""
    rb"""|(?:cp|windows.?)\d{3,4}|iso.?8859.\d\d?)["']"""
)
_BUILT_IN = ("cp1252", "iso8859-1", "utf-8")
_FAMILIES = {f"iso8859-{part}" for part in range(2, 17) if part != 12}
_FAMILIES |= {f"cp{page}" for page in range(1250, 1259) if page != 1252}
NONE = "\uffff"


def encodings_named(texts: Iterable[bytes]) -> set[str]:
    """Python's own name for each such encoding that a string in the texts spells out."""
    found = set()
    for name in {name for text in texts for name in _QUOTED_NAME.findall(text)}:
        with suppress(LookupError):
            found.add(codecs.lookup(name.decode()).name)
    return found.difference(_BUILT_IN)


def encodings_chosen(texts: Iterable[bytes]) -> set[str]:
    """For what callers pass. Where they choose an encoding they may well choose another of its family."""
    texts = list(texts)
    return encodings_named(texts) | (_FAMILIES if any(map(_QUOTED_NAME.search, texts)) else set())


def _character(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return NONE
    return text if len(text) == 1 else NONE


@cache
def table_text(encoding: str) -> str:
    """The table as `table-codecs.mjs` reads it."""
    singles = "".join(_character(bytes([byte]), encoding) for byte in range(256))
    leads = (byte for byte in range(256) if singles[byte] == NONE)
    rows = {lead: "".join(_character(bytes([lead, byte]), encoding) for byte in range(256)) for lead in leads}
    rows = {lead: row for lead, row in rows.items() if row.strip(NONE)}
    usual = {character: bytes([lead, byte]) for lead, row in rows.items() for byte, character in enumerate(row)}
    usual |= {character: bytes([byte]) for byte, character in enumerate(singles)}
    others = {}
    for character in map(chr, range(ord(NONE))):
        if (data := character.encode(encoding, "ignore")) != usual.get(character, b""):
            others[character] = list(data)
    module = encoding.replace("-", "_")
    names = [module, *sorted(alias for alias, name in aliases.aliases.items() if name == module)]
    table = {"name": encoding, "names": names, "singles": singles, "rows": rows, "others": others}
    return json.dumps(table, ensure_ascii=False).replace(NONE, "\\uffff")
