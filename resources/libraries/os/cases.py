import errno
import ntpath
import os
import shutil
import sys
import tempfile


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        os.path.join("a", "/b", "c"),
        os.path.splitext("a.tar.gz"),
        os.path.normpath("a/../b//c"),
        os.path.relpath("/a/b", "/a/c"),
        os.path.commonpath(["/a/b", "/a/c"]),
        os.path.basename(b"a/b"),
    )
)
show(lambda: os.fspath(1))
folder = tempfile.mkdtemp()
os.chdir(folder)
os.makedirs("a/b")
with open("a/f", "w") as file:
    file.write("abc")
os.symlink("a/f", "link")
show(
    lambda: (
        list(os.walk("a")),
        os.path.getsize("link"),
        os.path.islink("link"),
        os.path.realpath("link").endswith("a/f"),
        os.path.exists("z"),
        sorted(os.listdir()),
    )
)
show(lambda: os.mkdir("a"))
show(lambda: os.rename("y", "z"))
show(lambda: os.rmdir("a"))
show(lambda: [(entry.name, entry.is_dir()) for entry in sorted(os.scandir("a"), key=os.fspath)])
show(lambda: (os.getenv("NO_SUCH_NAME", "none"), errno.ENOENT, os.strerror(2)))
show(lambda: os.stat({}))
show(lambda: os.lstat(1.5))
os.chdir("/")
shutil.rmtree(folder)

os.chdir(folder := tempfile.mkdtemp())
descriptor = os.open("data", os.O_RDWR | os.O_CREAT)
os.write(descriptor, b"abcdef")
os.ftruncate(descriptor, 5)
os.fchmod(descriptor, 0o640)
os.close(descriptor)
os.truncate("data", 4)
descriptor = os.open("data", os.O_RDONLY)
show(lambda: (os.read(descriptor, 3), os.read(descriptor, 3), os.read(descriptor, 3), os.close(descriptor)))
os.utime("data", ns=(1_600_000_000_000_000_000, 1_000_500_000_000))
status = os.stat("data")
show(lambda: (len(status), status[6:9], status.st_mtime, status.st_atime_ns, oct(status.st_mode), status.st_rdev))
show(lambda: os.utime("data", (1, 1), ns=(1, 1)))
show(lambda: os.utime("data", [1, 1]))
show(lambda: (os.renames("data", "x/y/data"), os.renames("x/y/data", "z/data"), os.listdir(), os.remove("z/data")))
show(lambda: (os.makedirs("z/a/b"), os.removedirs("z/a/b"), os.listdir()))
show(lambda: (os.get_exec_path({"PATH": "a:b"}), os.EX_USAGE, os.geteuid(), os.getgid(), os.cpu_count()))
show(lambda: (os.uname().sysname, os.uname()[4], os.umask(os.umask(0o027))))
show(lambda: (os.path.expandvars("$NO_SUCH_NAME/${x"), os.path.expanduser("~/a")[-2:], os.path.ismount("/")))
show(lambda: os.path.realpath("/no-such-file", strict=True))
show(lambda: (os.path.normpath("//a/./b/.."), os.path.abspath(b"/a/../b"), os.path.lexists("absent")))
if sys.version_info >= (3, 12):
    show(
        lambda: (
            os.path.splitroot("//a/b"),
            ntpath.splitroot("c:/a"),
            os.path.isjunction("."),
            ntpath.normpath("a/../b"),
        )
    )
if sys.version_info >= (3, 13):
    show(lambda: (ntpath.isreserved("nul"), ntpath.isabs("/a"), os.process_cpu_count(), os.path.isdevdrive(".")))
if sys.version_info >= (3, 15):
    show(lambda: os.path.realpath("/no/such/../file", strict=os.path.ALLOW_MISSING))
os.chdir("/")
os.rmdir(folder)
