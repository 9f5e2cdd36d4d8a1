"""Adds the C engines and Prettier to the build; everything else is in pyproject.toml."""

import shutil
import subprocess

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithPrettier(build_py):
    def run(self) -> None:
        # Without it everything works, and `export` says that it left the package unformatted.
        if npm := shutil.which("npm"):
            flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--fetch-retries=0"]
            subprocess.run([npm, "install", *flags], cwd="resources/tools", check=False)
        super().run()


setup(cffi_modules=["native/bindings.py:trace", "native/bindings.py:ngram"], cmdclass={"build_py": BuildWithPrettier})
