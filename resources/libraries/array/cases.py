import sys
from array import array, typecodes


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


numbers = array("h", [1, -2])
numbers.extend(range(2))
numbers[0] = 7
memoryview(numbers)[1] = 8
show(
    lambda: (
        numbers,
        numbers[1:],
        numbers.tobytes(),
        numbers.itemsize,
        numbers * 2,
        list(numbers),
        array("f", [0.1]),
        array("H", b"ab"),
        bytes(array("B", [65])),
    )
)
show(lambda: numbers.append(2**15))
show(lambda: numbers.append(1.0))
show(lambda: numbers[9])
show(lambda: typecodes)
show(lambda: array("x"))
show(lambda: array("u", ["ab"]))
show(lambda: array("b").tounicode())
if sys.version_info >= (3, 15):
    letters = array("w", "a😀")
    show(lambda: (letters, letters.tounicode(), letters.tobytes(), letters.itemsize, array[int]))
    show(lambda: (letters.clear(), len(letters)))
    show(lambda: (array("e", [1.1, 2]), array("e", [1.5]).tobytes()))
    show(lambda: array("e", [1e10]))
    points = array("Zf", [1.5, 2j])
    show(lambda: (points.tolist(), points.itemsize, points.byteswap(), points.tobytes()))
    show(lambda: array("Zd", ["a"]))
show(lambda: array("I", [-1]))
show(lambda: array("q", [2**70]))
show(lambda: array("b").index(1))
show(lambda: array("b").pop())
