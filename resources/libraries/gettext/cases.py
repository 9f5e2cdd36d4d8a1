import gettext
import io
import struct


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


header, key, forms = (
    b"Content-Type: text/plain; charset=utf-8\nPlural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && !(n>4) ? 1 : 2;\n",
    b"file\0files",
    "plik\0pliki\0plików".encode(),
)
start = 60 + 1
places = [0, 60, len(key), start, len(header), start + len(key) + 1, len(forms), start + len(key) + len(header) + 2]
data = struct.pack("<15I", 0x950412DE, 0, 2, 28, 44, 0, 0, *places) + b"\0".join([b"", key, header, forms, b""])
catalogue = gettext.GNUTranslations(io.BytesIO(data))
show(lambda: [catalogue.ngettext("file", "files", n) for n in (1, 3, 5)])
show(lambda: (gettext.gettext("a"), gettext.NullTranslations().ngettext("a", "b", 2)))
show(lambda: gettext.translation("none", ".", ["fr_FR"]))
