import locale
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


print(
    locale.setlocale(locale.LC_ALL, "C"),
    locale.localeconv(),
    locale.format_string("%.2f", 1234.5, grouping=True),
    locale.atof("1.5"),
)
if sys.version_info >= (3, 15):
    print(locale.getpreferredencoding(), locale.getpreferredencoding(False))
