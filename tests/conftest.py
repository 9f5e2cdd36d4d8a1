import os
from pathlib import Path

import platformdirs
import pytest
from helpers import Project
from hypothesis import settings
from interpreters import find_python
from model_server import serving

from workbench.control import Control
from workbench.llm.download import get_model

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def plain_pytest(monkeypatch):
    """The sample suites run in this environment, whose plugins, Qt's among them, would be loaded into each."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture(params=["3.11", "3.15"], scope="session")
def python(request):
    """Each interpreter that the differential tests compare ports with."""
    return find_python(request.param)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def mock_server():
    with serving() as server:
        yield server


@pytest.fixture(scope="session")
def model_file():
    """A real model, fetched by the product on the first run and kept in the user's cache folder."""
    if chosen := os.environ.get("WORKBENCH_TEST_MODEL"):
        return Path(chosen).absolute()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(platformdirs.user_cache_path("migration-workbench-tests")))
        return get_model("smollm2-360m", Control())
