import codecs
import io


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        codecs.encode("Hello", "rot13"),
        codecs.decode(b"6162", "hex"),
        codecs.encode(b"a", "base64"),
        codecs.decode("a\\n", "unicode_escape"),
        codecs.BOM_UTF8,
    )
)
show(lambda: codecs.lookup("latin1").name)
show(lambda: codecs.lookup("nope"))
for encoding in ("utf-8", "utf-16", "utf-8-sig"):
    data = b"".join(codecs.iterencode("é😀", encoding))
    decoder = codecs.getincrementaldecoder(encoding)()
    print(data, [decoder.decode(bytes([byte])) for byte in data])
codecs.register_error("dash", lambda error: ("-", error.end))
show(lambda: "aé".encode("ascii", "dash"))
show(lambda: codecs.getreader("utf-8")(io.BytesIO("é\nb".encode())).readlines())
show(lambda: codecs.utf_8_decode(b"a\xc3"))
show(lambda: ("Bücher.example".encode("idna"), b"xn--bcher-kva".decode("idna"), codecs.encode("é漢", "punycode")))
show(lambda: ("Да".encode("windows-1251"), b"\xa4".decode("iso-8859-15"), "é".encode("koi8-r", "replace")))
show(lambda: b"\xe9".decode("charmap"))
for convert in (
    lambda: "a..b".encode("idna"),
    lambda: b"xn--a-".decode("idna"),
    lambda: b"a-!".decode("punycode"),
    lambda: codecs.decode("zz", "hex"),
):
    try:
        convert()
    except ValueError as error:
        print(type(error).__name__, error, getattr(error, "__notes__", None), type(error.__cause__))
