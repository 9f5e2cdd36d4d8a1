import copy
import os
import sys
import tempfile
from pathlib import Path, PurePosixPath, PureWindowsPath


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


path = PurePosixPath("/a/b.tar.gz")
show(
    lambda: (
        path,
        path.suffixes,
        path.with_suffix(".x"),
        path.parent / "c",
        path.parts,
        path.relative_to("/a"),
        path.match("*.gz"),
        path.as_uri(),
        PureWindowsPath("c:/a").drive,
    )
)
show(lambda: path.relative_to("z"))
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "a", "b.txt")
    file.parent.mkdir(parents=True)
    show(
        lambda: (
            file.write_text("é"),
            file.read_bytes(),
            file.is_file(),
            [each.name for each in Path(folder).rglob("*.txt")],
            file.resolve().name,
            file.with_name("c").touch(),
            file.unlink(),
            file.exists(),
        )
    )

show(lambda: (path.with_stem("c"), path.is_relative_to("/b"), path.parents[-1], sorted([path, path.parent])))
show(lambda: (Path("/a b/é").as_uri(), PureWindowsPath("C:/A") == PureWindowsPath("c:/a"), copy.deepcopy(path)))
show(lambda: (PurePosixPath("a.").suffix, PurePosixPath("a/B.py").match("a/*.py"), Path(""), {path: 1}[path / "."]))
show(lambda: Path(1))
show(lambda: path.with_name("a/b"))
show(lambda: Path("/no-such-file").read_text())
with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    Path("a/b").mkdir(parents=True)
    Path("a/b/c.txt").write_text("one\n", newline="\r\n")
    Path("a/link").symlink_to("b", target_is_directory=True)
    Path("a/hard").hardlink_to("a/b/c.txt")
    show(lambda: (sorted(Path("a").iterdir()), sorted(Path().glob("**/*.txt")), sorted(Path("a").glob("*/"))))
    show(lambda: (Path("a/link").readlink(), Path("a/hard").samefile("a/b/c.txt"), Path("a/hard").stat().st_size))
    show(lambda: (Path("a/hard").rename("a/moved"), Path("a").absolute() == Path.cwd() / "a", Path("a").is_mount()))
    if sys.version_info >= (3, 12):
        show(lambda: [(root, sorted(directories), sorted(files)) for root, directories, files in Path("a").walk()])
        show(lambda: (path.relative_to("/a/c", walk_up=True), path.with_segments("x"), Path("a").is_junction()))
        show(lambda: (list(Path("a").glob("B/*", case_sensitive=False)), Path("a/link").exists(follow_symlinks=False)))
    if sys.version_info >= (3, 13):
        show(lambda: (path.full_match("/**/*.gz"), Path.from_uri("file:///a%20b"), path.parser.sep))
        show(lambda: (Path("a/moved").read_text(newline=""), sorted(Path("a").rglob("c*", recurse_symlinks=True))))
        show(lambda: Path.from_uri("a/b"))
    if sys.version_info >= (3, 14):
        show(lambda: (Path("a").copy("d", preserve_metadata=True), Path("a").copy("e", follow_symlinks=False)))
        show(lambda: (Path("a/moved").copy_into("d/b"), Path("e").move("f"), Path("f").move_into("d")))
        show(lambda: (sorted(map(str, Path("d").rglob("*"))), Path("d/b/moved").read_bytes()))
        show(lambda: (Path("d").info.is_dir(), Path("d/f/link").info.is_symlink(), Path("z").info.exists()))
        show(lambda: Path("a").copy("a/b/inner"))
    os.chdir("/")
