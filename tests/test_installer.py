"""The parts of the installer's build that need no bundle."""

import json
import runpy

import pytest
from helpers import ROOT

check_node = runpy.run_path(str(ROOT / "installer/runtimes.py"))["check_node"]
UNDICI = "/usr/share/nodejs/undici/undici-fetch.js"


@pytest.mark.parametrize(
    ("defines", "variables", "needed"),
    [
        (["NODE_OPENSSL_CERT_STORE", f"NODE_SHARED_BUILTIN_UNDICI_UNDICI_PATH={UNDICI}"], {}, UNDICI),
        ([], {"icu_default_data": "/usr/share/node/icudata"}, "/usr/share/node/icudata"),
    ],
)
def test_a_node_that_needs_the_systems_files_is_not_bundled(project, monkeypatch, defines, variables, needed):
    config = json.dumps({"target_defaults": {"defines": defines}, "variables": variables})
    node = project.write("node", f"#!/bin/sh\n[ $1 = --version ] && echo v26.1.0 || echo '{config}'\n").absolute()
    node.chmod(0o755)
    monkeypatch.setenv("WORKBENCH_NODE", str(node))
    with pytest.raises(SystemExit, match=f"needs {needed}, .* nodejs.org"):
        check_node()
