"""The tools of a JavaScript team, from `npm install` in the repository. Each gives its complaints, or nothing."""

import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
BIN = ROOT / "node_modules/.bin"
PRETTIER = ROOT / "resources/tools/node_modules/.bin/prettier"


def failure(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    return f"{done.stdout}{done.stderr}".strip() or "failed" if done.returncode else ""


def type_errors(folder, *files):
    return failure(
        folder,
        BIN / "tsc",
        "--strict",
        "--noEmit",
        "--allowImportingTsExtensions",
        *(files or Path(folder).rglob("*.ts")),
    )


def complaints(package):
    with tempfile.TemporaryDirectory() as folder:
        rules = (ROOT / "node_modules/@eslint/js/src/index.js").as_uri()
        config = Path(folder, "eslint.config.mjs")
        config.write_text(f'import js from "{rules}";\nexport default [js.configs.recommended];\n')
        linted = failure(package, BIN / "eslint", "--config", config, "--max-warnings=0", "index.js", "lib", "test")
    return {
        "eslint": linted,
        "prettier": failure(package, PRETTIER, "--check", "."),
        "publint": failure(package, BIN / "publint", "--strict"),
        "declarations": type_errors(package, "index.d.ts"),
        "node --test": failure(package, "node", "--test")[-1500:],
    }


def in_browser(package):
    done = subprocess.run(["node", ROOT / "tests/browser/replay.mjs", package], capture_output=True, text=True)
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr[-1500:]
