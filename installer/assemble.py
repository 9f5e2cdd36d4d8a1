"""Makes the bundle, and packs it as a .deb and as a tarball: `assemble.py WORK_FOLDER`, from the project's root."""

import ast
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from licences import collect_licences
from runtimes import add_node, add_python, check_node

from workbench import __version__
from workbench.control import Control
from workbench.naturalness.corpus.learning import default_path, prepare_default

NAME = "migration-workbench"
HERE, DIST = Path(__file__).parent, Path("dist")


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True)


def chosen_models() -> list[Path]:
    named = os.environ.get("MODEL")
    models = [Path(name) for name in named.split(os.pathsep)] if named else sorted(Path("models").glob("*.gguf"))
    for model in models:
        try:
            with model.open("rb") as file:
                if file.read(4) != b"GGUF":
                    sys.exit(f"{model} is not a GGUF model. Give MODEL a .gguf file.")
        except OSError as error:
            sys.exit(f"Cannot read {model}: {error.strerror}. Check MODEL.")
    if not models:
        print("warning: no model is bundled. Put GGUF files in models/, or give MODEL=FILE.", file=sys.stderr)
    return models


def learn_starter(file: Path) -> None:
    """In a per-user folder of its own, so that nothing of the builder's code is shipped."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        prepare_default(Control())
        shutil.copyfile(default_path(), file)


def make_bundle(work: Path, models: list[Path]) -> Path:
    run(
        "pyinstaller",
        "--noconfirm",
        "--log-level=WARN",
        "--distpath",
        work,
        "--workpath",
        work / "analysis",
        "build.spec",
    )
    bundle = work / NAME
    own = bundle / "_internal/workbench"
    libraries = [*add_node(own / "runtimes/node"), *add_python(own / "runtimes/python", Path("constraints.txt"))]
    [collected] = ast.literal_eval((work / "analysis/build/COLLECT-00.toc").read_text(encoding="utf-8"))
    libraries += (Path(source) for _, source, kind in collected if kind == "BINARY" and "site-packages" not in source)
    collect_licences(bundle / "licences", libraries)
    learn_starter(own / "resources/starter.corpus")
    for model in models:
        shutil.copyfile(model, own / "models" / model.with_suffix(".gguf").name)
    shutil.copytree("docs", bundle / "docs", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for file in (
        "README.md",
        "LICENSE",
        "resources/window/workbench.svg",
        HERE / f"{NAME}.desktop",
        HERE / "install.sh",
    ):
        shutil.copy(file, bundle)
    run("chmod", "-R", "u=rwX,go=rX", bundle)
    return bundle


def sums(top: Path, files: list[Path], algorithm: str) -> str:
    lines = []
    for file in sorted(file for file in files if file.is_file() and not file.is_symlink()):
        with file.open("rb") as opened:
            lines.append(f"{hashlib.file_digest(opened, algorithm).hexdigest()}  {file.relative_to(top)}\n")
    return "".join(lines)


def make_tarball(bundle: Path) -> Path:
    (bundle / "SHA256SUMS").write_text(sums(bundle, list(bundle.rglob("*")), "sha256"), encoding="utf-8")
    tarball = DIST / f"{NAME}-{__version__}-linux-{platform.machine()}.tar.gz"
    run(
        "tar",
        "--create",
        "--gzip",
        "--owner=0",
        "--group=0",
        "--file",
        tarball,
        "--directory",
        bundle.parent,
        bundle.name,
    )
    return tarball


def make_deb(bundle: Path, tree: Path) -> Path:
    shutil.rmtree(tree, ignore_errors=True)
    ignored = shutil.ignore_patterns("install.sh", "SHA256SUMS")
    shutil.copytree(bundle, tree / "opt" / NAME, symlinks=True, copy_function=os.link, ignore=ignored)
    places = {
        f"usr/share/applications/{NAME}.desktop": f"{NAME}.desktop",
        f"usr/share/icons/hicolor/scalable/apps/{NAME}.svg": "workbench.svg",
        f"usr/share/doc/{NAME}/copyright": "LICENSE",
    }
    for place, name in places.items():
        (tree / place).parent.mkdir(parents=True)
        shutil.copy(bundle / name, tree / place)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/workbench").symlink_to(f"/opt/{NAME}/workbench")
    files = list(tree.rglob("*"))
    architecture = subprocess.run(["dpkg", "--print-architecture"], capture_output=True, text=True).stdout.strip()
    size = sum(file.lstat().st_size for file in files) >> 10
    fields = {"version": __version__, "architecture": architecture, "size": size, "libc": platform.libc_ver()[1]}
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(Template((HERE / "control").read_text()).substitute(fields))
    (tree / "DEBIAN/md5sums").write_text(sums(tree, files, "md5"), encoding="utf-8")
    run("chmod", "-R", "u=rwX,go=rX", tree)
    deb = DIST / f"{NAME}_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", tree, deb)
    return deb


def main(work: Path) -> None:
    check_node()
    bundle = make_bundle(work, chosen_models())
    DIST.mkdir(exist_ok=True)
    made = [make_tarball(bundle)]
    if shutil.which("dpkg-deb"):
        made.append(make_deb(bundle, work / "deb"))
    else:
        print("warning: no .deb is made, since dpkg-deb is not installed.", file=sys.stderr)
    (DIST / "SHA256SUMS").write_text(sums(DIST, made, "sha256"))
    for file in made:
        print(f"{file}: {file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
