"""An exported translation under a JavaScript team's tools, and in a browser."""

import json
import subprocess

from javascript_tools import complaints, in_browser, type_errors

TAGS = """
import hashlib
import os
import random
import re

__version__ = "1.4rc2"

class Tag:
    def __init__(self, name, weight=1):
        if not name:
            raise ValueError("no name")
        self.name, self.weight = name, weight

    def __len__(self):
        return len(self.name)

def count(text, known=None, lower=False):
    counts = dict(known or {})
    for word in re.split(r"[ ,]+", text.lower() if lower else text):
        counts[word] = counts.get(word, 0) + 1
    return counts

def digest(name, text):
    return hashlib.new(name, text.encode()).hexdigest()

def pick(seed):
    return random.Random(seed).randrange(1000)

def exists(path):
    return os.path.isdir(path) or 1 / 0
"""
TESTS = """
import pytest
from tags import *

def test_counting():
    assert count("a, b A", lower=True) == {"a": 2, "b": 1}
    assert count("a", {"a": 1}) == {"a": 2}

def test_tags():
    assert len(Tag("abc", weight=2)) == 3
    with pytest.raises(ValueError):
        Tag("")

@pytest.mark.parametrize("name", ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"])
def test_digests(name):
    assert len({digest(name, "é" * size) for size in (0, 28, 56, 200)}) == 4
    assert pick(name) < 1000
"""
PYPROJECT = """
[project]
name = "tags"
dynamic = ["version"]
description = "Counts tags."
license = "MIT"
authors = [{ name = "The tags project" }]
"""
CONSUMER = """
import { Tag, count } from "./package/index.js";
export const found: Array<number | undefined> = [count("a", { lower: true }).get("a"), count("a", { b: 1 }).size, new Tag("a", { weight: 2 }).size];
// @ts-expect-error
count(1);
"""


def test_the_package_is_tidy_and_runs_minified_in_a_browser(project):
    files = {"tags.py": TAGS, "test_tags.py": TESTS, "pyproject.toml": PYPROJECT, "LICENSE": "The licence.\n"}
    for name, text in files.items():
        project.write(name, text)
    project.ask("translate", "tags.py", "-o", "js/tags.mjs", "--tests", "test_tags.py", "--no-explore")
    assert project.ask("export", "tags.py", "js/tags.mjs", "--tests", "test_tags.py", "-o", "package")[0] == 0
    package = project.folder / "package"
    manifest = json.loads((package / "package.json").read_text())
    assert [manifest[key] for key in ("version", "description", "license", "author")] == [
        "1.4.0-rc.2",
        "Counts tags.",
        "MIT",
        "The tags project",
    ]
    assert (package / "LICENSE").read_text() == "The licence.\n"
    tests = " ".join((package / "test/test_tags.test.mjs").read_text().split())
    assert (
        'test("test_counting", () => { assert.deepEqual(data(count("a, b A", { lower: true })), { a: 2, b: 1 });'
        in tests
    )
    assert 'assert.throws(() => new Tag(""), { name: "ValueError" });' in tests
    assert not any(complaints(package).values()), complaints(package)
    project.write("use.ts", CONSUMER)
    assert type_errors(project.folder, "use.ts") == ""
    assert in_browser(package) == {"agree": 35, "differ": 0, "needNode": 0, "examples": []}

    words = [
        "node",
        "--enable-source-maps",
        "--input-type=module",
        "-e",
        "(await import('./index.js')).exists('nowhere')",
    ]
    line = len(TAGS.strip().split("\n"))
    assert f"tags.py:{line}:" in subprocess.run(words, cwd=package, capture_output=True, text=True).stderr
