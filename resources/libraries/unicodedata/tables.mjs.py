"""Prints the user's interpreter's Unicode properties as a JavaScript module: where each run starts, and its value."""

import itertools
import json
import sys
import unicodedata

CHARACTERS = "".join(map(chr, range(sys.maxunicode + 1)))

print(f"export const unidata_version = {json.dumps(unicodedata.unidata_version)};")
names = ("category", "combining", "bidirectional", "east_asian_width", "mirrored", "decomposition")
properties = {name: getattr(unicodedata, name) for name in names}
properties.update(old_category=unicodedata.ucd_3_2_0.category, old_bidirectional=unicodedata.ucd_3_2_0.bidirectional)
newer_names = "block grapheme_cluster_break indic_conjunct_break extended_pictographic isxidstart isxidcontinue"
properties.update((name, getattr(unicodedata, name, None)) for name in newer_names.split())
for name, value_of in properties.items():
    values = map(value_of, CHARACTERS) if value_of else ()
    runs = [(value, len(list(run))) for value, run in itertools.groupby(values)]
    starts = [0, *itertools.accumulate(length for _, length in runs[:-1])]
    print(f"export const {name}_runs = {json.dumps([starts, [value for value, _ in runs]], separators=(',', ':'))};")
for name, test in (("decimal", str.isdecimal), ("digit", str.isdigit), ("numeric", str.isnumeric)):
    values = {ord(character): getattr(unicodedata, name)(character) for character in filter(test, CHARACTERS)}
    print(f"export const {name}_values = {json.dumps(values, separators=(',', ':'))};")
