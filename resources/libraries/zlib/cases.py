import sys
import zlib


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: (zlib.crc32(b"abc"), zlib.adler32(b"abc"), zlib.decompress(b"x\x9cKLJ\x06\x00\x02M\x01'")))
show(lambda: zlib.decompress(b"nope"))
if sys.version_info >= (3, 15):
    for length in (0, 3, 70000, 2**40):
        print(
            zlib.crc32_combine(zlib.crc32(b"abc"), 2**32 - 5, length),
            zlib.adler32_combine(zlib.adler32(b"abc"), 80000, length),
        )
