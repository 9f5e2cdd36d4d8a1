import struct
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for layout, values in [
    ("<hHiq?", (-2, 65535, -5, 2**62, 1)),
    ("!3sx2Bc", (b"abcd", 1, 2, b"z")),
    ("bid", (1, 2, 3)),
    (">efd5p", (1.1, 1.1, 1.1, b"ab")),
    ("Q", (2**64 - 1,)),
]:
    packed = struct.pack(layout, *values)
    print(packed, struct.calcsize(layout), struct.unpack(layout, packed))
space = bytearray(4)
struct.Struct(">H").pack_into(space, -3, 258)
show(lambda: space)
show(lambda: list(struct.iter_unpack("<H", space)))
show(lambda: struct.unpack("I", b"a"))
show(lambda: struct.unpack_from("H", space, 3))
show(lambda: struct.pack("i", "a"))
show(lambda: struct.pack("ii", 1))
show(lambda: struct.calcsize("z"))
for layout in ("b", "B", "<h", "H", ">H", ">i", "<I", ">I", "q", ">Q"):
    for number in (-(2**40), 2**40, 2**70):
        show(lambda: struct.pack(layout, number))
show(lambda: struct.pack("f", 1e300))
show(lambda: struct.pack("<e", 65520))
show(lambda: struct.unpack("<3e", struct.pack("<3e", 65519, 6e-8, -0.0)))
show(lambda: struct.pack_into("h", b"aa", 0, 1))
show(lambda: (struct.pack(">FD", 1.1 + 2j, 1), struct.calcsize("bF"), struct.unpack("bD", struct.pack("bD", 1, 2j))))
show(lambda: struct.pack("<D", "a"))
show(lambda: (struct.unpack("<2Zf", struct.pack("<2Zf", 1.1, 2j)), struct.calcsize("b2Zd")))
if sys.version_info >= (3, 13):
    show(lambda: struct.Struct("<h"))
show(lambda: struct.pack("P", -1))
show(lambda: struct.pack("d", 10**400))
show(lambda: struct.pack("c", bytearray(b"a")))
show(lambda: struct.pack("<e", 1e10))
