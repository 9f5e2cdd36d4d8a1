"""UTF-8 for file names and text, whatever the locale. Node knows no other, and projects store their names in it."""

import codecs
import locale
import os
import sys


def switch_to_utf8() -> None:
    """Put child interpreters in UTF-8 mode, and restart this one in it if necessary."""
    if codecs.lookup(locale.getencoding()).name != "utf-8":
        os.environ["PYTHONUTF8"] = "1"
    if sys.getfilesystemencoding() != "utf-8" and not getattr(sys, "frozen", False):
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
