import os
import os.path
import sys
import tempfile


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


with tempfile.NamedTemporaryFile("w+", suffix=".txt") as file:
    file.write("abc")
    file.seek(0)
    print(file.read(), file.name.endswith(".txt"), os.path.exists(file.name))
print(os.path.exists(file.name))
with tempfile.TemporaryFile() as file:
    print(file.write(b"ab"), file.tell())

with tempfile.SpooledTemporaryFile(max_size=4, mode="w+") as spooled:
    spooled.write("abc")
    print(spooled._rolled, spooled.write("def"), spooled._rolled, spooled.seek(0), spooled.read())
directory = tempfile.mkdtemp(prefix=b"a")
print(type(directory), tempfile.gettempprefix(), os.path.exists(tempfile.mktemp()), os.rmdir(directory))
show(lambda: tempfile.mkdtemp("a", b"b"))
if sys.version_info >= (3, 12):
    with tempfile.NamedTemporaryFile(delete_on_close=False) as named:
        named.close()
        print(os.path.exists(named.name))
    with tempfile.TemporaryDirectory(delete=False) as directory:
        pass
    print(os.path.exists(named.name), os.path.exists(directory), os.rmdir(directory))
