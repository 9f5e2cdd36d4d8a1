"""Text subclasses, memory views, surrogates, recent characters, warnings and log locations."""

import logging
import re
import sys
import unicodedata
import warnings


class Markup(str):
    def __str__(self):
        return self

    def __format__(self, spec):
        return Markup(f"<{spec}>")

    def __add__(self, other):
        return "escaped"


class Plain(str):
    pass


print(type(str(Markup("a"))).__name__, str(Markup("a")) + "b", type(format(Markup("a"), "x")).__name__)
print(type(str(Plain("a"))).__name__, type(repr(Markup("a"))).__name__, type(str("a")).__name__)

buffer = bytearray(b"abc")
print(bytes(memoryview(buffer)[1:]))
with memoryview(buffer) as view:
    buffer[0] = 65
    print(view[0])
buffer.extend(b"de")
print(buffer)

joined = (chr(0xD83D) + chr(0xDE00)).encode("utf-16", "surrogatepass").decode("utf-16")
print(len(joined), joined.encode())

# Unicode 16 added a letter with case, a digit and a character that decomposes.
for text in ("\ua7dc", "a\U00010d50b", "\U00010d41", "\U0001ccd6", "\u00e9"):
    print(ascii([text.isalpha(), text.isdigit(), text.isprintable(), text.lower(), text.title(), text.capitalize()]))
    print(ascii([repr(text), re.findall(r"\w+", text), re.findall(r"\b\d", text), unicodedata.normalize("NFKD", text)]))

with warnings.catch_warnings(record=True) as log:
    warnings.simplefilter("default")
    warnings.filterwarnings("ignore", category=FutureWarning, module="other")
    for _ in range(2):
        warnings.warn("repeated")
    warnings.warn("repeated")
    warnings.warn_explicit("hidden", FutureWarning, "other.py", 1)
    warnings.warn_explicit("shown", FutureWarning, "own.py", 2)
print([str(entry.message) for entry in log], log[-1].lineno)

logging.basicConfig(stream=sys.stdout, format="%(filename)s %(module)s:%(lineno)d %(funcName)s %(message)s")


def report(name):
    logging.getLogger("ports").error("%s failed", name)


report("import")
logging.warning("top level")
