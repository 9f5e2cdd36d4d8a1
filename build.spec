# The PyInstaller bundle. `make installer` runs it, and then adds the runtimes and packs the result.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules, copy_metadata

ROOT = Path(SPECPATH)
sys.path.insert(0, str(ROOT))

# As files, since other programs run some of them and users copy others.
resources = [
    (str(file), str(Path("workbench", file.parent.relative_to(ROOT))))
    for file in (*ROOT.glob("resources/**/*"), ROOT / "models/catalogue.toml")
    if file.is_file() and "__pycache__" not in file.parts and not file.parent.name.startswith(".")
    if "node_modules" not in file.parts or file.suffix == ".mjs"
]
analysis = Analysis(
    [str(ROOT / "installer/entry.py")],
    pathex=[str(ROOT)],
    binaries=[library for library in collect_dynamic_libs("llama_cpp")],
    datas=[*resources, *copy_metadata("huggingface_hub"), *copy_metadata("gguf")],
    # Commands are imported by name, and the model's child is a file that only the worker reads.
    hiddenimports=[
        *collect_submodules("workbench", lambda name: not name.startswith(("workbench.resources", "workbench.models"))),
        *collect_submodules("llama_cpp", lambda name: "server" not in name),
        "_cffi_backend",
    ],
    excludes=["tkinter", "pytest", "_pytest", "setuptools", "pip", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtTest"],
)
archive = PYZ(analysis.pure)
# Windows and macOS need a program of its own for the window, or a console opens behind it.
programs = [
    EXE(archive, analysis.scripts, [], exclude_binaries=True, name=name, console=console)
    for name, console in [("workbench", True), *[("workbench-window", False)] * (sys.platform != "linux")]
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="migration-workbench")
