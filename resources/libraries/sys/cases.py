import io
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        sys.version_info,
        sys.version_info[:2] >= (3, 8),
        sys.maxsize,
        sys.float_info.epsilon,
        sys.byteorder,
        sys.platform,
        sys.intern("a"),
    )
)
original, sys.stdout = sys.stdout, io.StringIO()
print("kept")
kept, sys.stdout = sys.stdout, original
sys.stdout.write(kept.getvalue().upper())
try:
    sys.exit(3)
except SystemExit as error:
    print(error.code, sys.exc_info()[0])

show(lambda: (len(sys.flags), sys.flags.optimize, sys.flags.no_site, sys.flags.quiet, sys.flags.int_max_str_digits))
show(lambda: (sys.hexversion, sys.hash_info, sys.implementation.cache_tag, "sys" in sys.builtin_module_names))
show(lambda: (sys.prefix != sys.base_prefix, sys.getprofile()))
if sys.version_info >= (3, 14):
    show(lambda: (sys.flags.gil, sys.flags.context_aware_warnings, sys._is_gil_enabled()))
