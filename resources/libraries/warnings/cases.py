import sys
import warnings


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


with warnings.catch_warnings(record=True) as log:
    warnings.simplefilter("always")
    warnings.filterwarnings("error", "bad")
    warnings.warn("old", DeprecationWarning, stacklevel=2)
    show(lambda: warnings.warn("Bad thing", stacklevel=1))
    show(lambda: warnings.warn("a", int, stacklevel=1))
show(lambda: [(each.category, str(each.message)) for each in log])
show(lambda: warnings.simplefilter("unknown"))
show(lambda: str(warnings.WarningMessage(UserWarning("a"), UserWarning, "f", 1)))
if sys.version_info >= (3, 14):
    with warnings.catch_warnings(record=True, action="all") as log:

        @warnings.deprecated("use Circle")
        class Disc:
            def __init__(self, radius):
                self.radius = radius

        class Coin(Disc):
            pass

        @warnings.deprecated("use area", category=FutureWarning)
        def get_size(disc):
            return disc.radius

        print(get_size(Disc(1)), get_size(Coin(2)), get_size.__deprecated__, Disc.__deprecated__)
    show(lambda: ([(entry.category.__name__, str(entry.message)) for entry in log]))
    show(lambda: warnings.deprecated(1))
    show(lambda: warnings.deprecated("old")(1))
