import pytest
from helpers import ROOT, code, options

from workbench import explore_port


@pytest.fixture
def explore_library(project):
    """Explores lib.py against lib.mjs, beside which the npm packages of this repository are installed."""
    (project.folder / "node_modules").symlink_to(ROOT / "node_modules")

    def run_exploration(python, javascript, tests=None, count=400, **settings):
        suite = tests and project.write("calls.py", "from lib import *\n" + code(tests))
        source, target = project.write("lib.py", python), project.write("lib.mjs", javascript)
        return explore_port(source, target, suite, options(**settings), count=count)

    return run_exploration
