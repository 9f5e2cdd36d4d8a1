import os
import shutil
import sys
import tempfile


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.mkdir("a")
    with open("a/f", "w") as file:
        file.write("abc")
    show(
        lambda: (
            shutil.copy("a/f", "g"),
            shutil.copytree("a", "b"),
            shutil.move("g", "b"),
            shutil.rmtree("a"),
            sorted(os.listdir("b")),
        )
    )
    show(lambda: shutil.rmtree("a"))
    show(lambda: shutil.get_terminal_size((7, 9)))
    os.chdir("/")

with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    os.makedirs("tree/inner")
    os.symlink("inner", "tree/link")
    os.close(os.open("tree/inner/file", os.O_CREAT))
    os.utime("tree/inner/file", (5, 7.25))
    shutil.copytree("tree", "copy", symlinks=True)
    show(lambda: (os.stat("copy/inner/file").st_mtime, os.readlink("copy/link")))
    show(lambda: shutil.rmtree("copy/link"))
    show(lambda: shutil.rmtree("absent"))
    show(lambda: shutil.rmtree("absent", ignore_errors=True))
    show(lambda: shutil.copyfile("absent", "tree/inner/file"))
    if sys.version_info >= (3, 12):
        show(lambda: shutil.rmtree("absent", onexc=lambda _, path, error: print(path, error)))
    show(lambda: (shutil.rmtree("copy"), os.listdir()))
    os.chdir("/")
