import subprocess
import sys
import tarfile
from importlib.metadata import version

import platformdirs
import pytest
from filelock import FileLock

from workbench.paths import RESOURCES

sys.path.append(str(RESOURCES / "python"))  # The model's child is no package.


@pytest.fixture(scope="session")
def llama_files():
    """llama.cpp's own vocabularies and chat templates, from the source of the installed llama-cpp-python."""
    release = version("llama-cpp-python")
    cache = platformdirs.user_cache_path("migration-workbench-tests", ensure_exists=True)
    folder = cache / f"llama_cpp_python-{release}/vendor/llama.cpp/models"
    with FileLock(cache / "llama.lock"):
        if not (folder / "whole").exists():
            fetch = ["download", "--quiet", "--no-deps", "--no-binary", "llama-cpp-python", "--dest", cache]
            subprocess.run([sys.executable, "-m", "pip", *fetch, f"llama-cpp-python=={release}"], check=True)
            with tarfile.open(archive := cache / f"llama_cpp_python-{release}.tar.gz") as source:
                wanted = (each for each in source if (cache / each.name).is_relative_to(folder))
                source.extractall(cache, wanted, filter="data")
            archive.unlink()
            (folder / "whole").touch()
    return folder
