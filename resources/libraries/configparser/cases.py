import configparser
import io
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


parser = configparser.ConfigParser()
parser.read_string("[DEFAULT]\nroot = /a\n[b]\npath = %(root)s/c\non = yes\n")
show(lambda: (dict(parser["b"]), parser.getboolean("b", "on"), parser["b"].getint("n", 3)))
show(lambda: parser.get("z", "a"))

for text in ("a = 1", "[s]\na = 1\na = 2", "[s]\nbroken\n"):
    try:
        configparser.ConfigParser().read_string(text)
    except configparser.Error as error:
        print(type(error).__name__, error)
if sys.version_info >= (3, 13):
    unnamed = configparser.ConfigParser(allow_unnamed_section=True, inline_comment_prefixes=("#",))
    unnamed.read_string("a = 1 # note\n[s]\nb = 2")
    unnamed.write(output := io.StringIO())
    print(unnamed.get(configparser.UNNAMED_SECTION, "a"), repr(output.getvalue()))
