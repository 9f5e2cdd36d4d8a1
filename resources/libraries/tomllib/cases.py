import tomllib


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: tomllib.loads('a = [1, 2.5, "é"]\n[b.c]\nd = 1979-05-27T07:32:00Z\n'))
show(lambda: tomllib.loads("a = "))
