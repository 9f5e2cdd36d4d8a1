# ruff: noqa
"""Bytes, their mutable forms and encodings."""


def arrays():
    data = bytearray(b"abc")
    data.append(100)
    data += b"ef"
    data.extend(range(3))
    data[1:3] = b"XYZ"
    data[::4] = b"123"
    del data[-2]
    data.insert(-100, 39)
    print(data, data.pop(), data.pop(0), data.upper(), data.split(b"Y"), data == bytes(data), data * 2)
    data.reverse()
    data.remove(88)
    print(list(data), data.hex(" ", 2), bytearray.fromhex("00 ff"), b"%s|%3d" % (data, 7))


def views():
    data = bytearray(range(8))
    view = memoryview(data)
    view[2:4] = b"\xff\xfe"
    view[::-2][0] = 9
    print(data, view[1:5].tolist(), bytes(view[::3]), view.cast("h").tolist(), len(view), view == data, list(view[:2]))
    with memoryview(b"abc") as frozen:
        try:
            frozen[0] = 1
        except TypeError as error:
            print(error, frozen.readonly)


def encodings():
    for name in ("ascii", "latin-1", "cp1252", "utf-8", "utf-16", "utf-32-be", "nothing"):
        for errors in ("strict", "replace", "xmlcharrefreplace", "surrogatepass"):
            try:
                print("aé€😀 \ud800".encode(name, errors))
            except (UnicodeError, LookupError) as error:
                print(type(error).__name__, error)
    for data in (b"\xff", b"a\xe2\x82", b"\xe2\x28\xa1", b"\xed\xa0\x80", b"\xef\xbb\xbfa"):
        try:
            print(ascii(str(data, "utf-8")))
        except UnicodeDecodeError as error:
            print(
                error, error.start, ascii(data.decode(errors="replace")), ascii(data.decode(errors="surrogateescape"))
            )


arrays()
views()
encodings()


def in_encoding(name):
    text = "a\u4e2d\u6587 \u0416\u00a5\u20ac\U0001f600"
    print(text.encode(name, "replace"), bytes(range(120, 256)).decode(name, "backslashreplace").encode("utf-8").hex())
    for attempt in (lambda: text.encode(name), lambda: b"\x98\xff\xb0".decode(name), lambda: b"a\xe0".decode(name)):
        try:
            print(ascii(attempt()))
        except UnicodeError as error:
            print(error)


for each in ("gbk", "Shift-JIS", "big5", "cp949", "windows-1251"):
    in_encoding(each)
