"""Prints the user's interpreter's error numbers and their texts, as a JavaScript module."""

import errno
import json
import os

for name in dir(errno):
    if name.startswith("E"):
        print(f"export const {name} = {getattr(errno, name)};")
print(f"export const errorcode = new Map({json.dumps(sorted(errno.errorcode.items()))});")
print(f"export const errorTexts = {json.dumps({number: os.strerror(number) for number in errno.errorcode})};")
