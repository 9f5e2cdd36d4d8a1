import io
import os.path
import sys
import tempfile


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


text = io.StringIO("a😀\r\nb\rc\n")
show(
    lambda: (
        text.read(2),
        text.tell(),
        text.readline(),
        list(text),
        text.seek(1),
        text.write("xy"),
        text.getvalue(),
        text.truncate(2),
        text.write("z"),
        text.getvalue(),
    )
)
show(lambda: text.write(b""))
show(lambda: [io.StringIO("a\r\nb\rc\n", newline).readlines() for newline in (None, "", "\r\n")])
show(lambda: isinstance(text, io.TextIOBase))
show(lambda: text.close() or text.read())
data = io.BytesIO(b"ab\ncd")
show(
    lambda: (
        data.readline(),
        data.seek(2, 2),
        data.write(b"!"),
        data.getvalue(),
        data.seek(-3, 1),
        data.read(9),
        bytes(data.getbuffer()),
    )
)
show(lambda: io.TextIOWrapper(io.BytesIO(b"\xe9\r\nb"), "latin-1").readlines())
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "a.txt")
    with open(path, "w", encoding="utf-16", newline="\r\n") as file:
        print("é", 1, file=file)
        file.writelines(["b\n", "c"])
        show(lambda: file.read())
    with open(path, encoding="utf-16") as file:
        show(lambda: (file.readline(), file.tell(), file.read(1), file.read(), file.mode))
    with open(path, "r+b") as file:
        show(lambda: (file.read(4), file.write(b"!"), file.seek(0), file.readline(), file.truncate(), file.read()))
    show(lambda: file.closed)
show(lambda: open("/no/such/file").read())
show(lambda: open("a", "rw").read())
kinds = io.IOBase, io.TextIOBase, io.TextIOWrapper, io.StringIO
show(lambda: [[isinstance(stream, kind) for kind in kinds] for stream in (sys.stdin, sys.stderr, sys.stderr.buffer)])
show(lambda: [open])
show(lambda: io.DEFAULT_BUFFER_SIZE)
if sys.version_info >= (3, 15):
    show(lambda: (io.text_encoding(None), io.TextIOWrapper(io.BytesIO()).encoding))
    show(
        lambda: (
            [(isinstance(value, io.Reader), isinstance(value, io.Writer)) for value in (io.StringIO(), "text")],
            io.Reader[str],
        )
    )
    show(lambda: io.Writer())
