"""Paths. Python 3.13 defines the classes in `pathlib._local`."""

VALUES = {
    f"{module}:{name}": {"class": f"pathlib:{name}", "read": ["__str__()"]}
    for module in ("pathlib", "pathlib._local")
    for name in ("PosixPath", "PurePosixPath", "PureWindowsPath")
}
