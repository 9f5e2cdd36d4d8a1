"""Published packages with their own suites, each fetched once into an environment of its own."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from suites import fetch


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    source: str
    tests: str

    def prepare(self, cache):
        """Its folder and its interpreter."""
        folder = Path(cache, f"{self.name}-{self.version}").absolute()
        root, python = folder / "source", folder / "env/bin/python"
        if not (folder / "ready").exists():
            folder.mkdir(parents=True, exist_ok=True)
            fetch(f"{self.name}=={self.version}", folder).rename(root)
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
            words = ["-m", "pip", "--quiet", "--python", python, "install", "--editable", root, "pytest"]
            subprocess.run([sys.executable, *words], check=True)
            (folder / "ready").touch()
        return root, python


PACKAGES = [
    Package("inflection", "0.5.1", "inflection", "test_inflection.py"),
    Package("isodate", "0.7.2", "src/isodate", "tests"),
    Package("ordered-set", "4.1.0", "ordered_set", "test"),
    Package("roman", "5.1", "src/roman.py", "src/tests.py"),
    Package("semantic-version", "2.10.0", "semantic_version", "tests"),
    Package("titlecase", "2.4.1", "titlecase", "titlecase/tests.py"),
    Package("unidiff", "1.0.1", "unidiff", "tests"),
    Package("webcolors", "25.10.0", "src/webcolors", "tests"),
]
