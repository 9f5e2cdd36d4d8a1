import string


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        string.punctuation,
        string.capwords("a b"),
        string.Template("$a ${b}c $$").substitute({"a": 1}, b=2),
        string.Template("$z").safe_substitute(),
    )
)
show(lambda: string.Template("$").substitute())
show(lambda: string.Formatter().format("{0[a]!r:>{w}} {x.real}", {"a": "b"}, w=5, x=1))
show(lambda: list(string.Formatter().parse("a{b:c}")))
