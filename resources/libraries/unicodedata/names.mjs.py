"""Prints the user's interpreter's character names as a JavaScript module. Ideographs are named by their codes."""

import json
import sys
import unicodedata

names = {code: unicodedata.name(chr(code), "") for code in range(sys.maxunicode + 1)}
spelt = {code: name for code, name in names.items() if name and not name.startswith("CJK UNIFIED")}
print(f"export const characterNames = {json.dumps(spelt, separators=(',', ':'))};")
