import shlex


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: (shlex.split("a 'b c' d\\ e # f", comments=True), shlex.join(["a b", "it's"])))
show(lambda: shlex.split("'a"))
