"""Prints what changed in `csv` between releases of Python, as the user's interpreter has it."""

import csv
import io
import json

written = io.StringIO()
csv.writer(written, lineterminator="|").writerow(["\r"])
print(f"export const quotesAnyNewline = {json.dumps(written.getvalue().startswith(chr(34)))};")
try:
    list(csv.reader(["\ra"]))
except csv.Error as error:
    print(f"export const strayNewlineMessage = {json.dumps(str(error))};")
