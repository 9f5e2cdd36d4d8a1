"""A file's mode, modification time and links are among a call's effects, and part of what the tests set up."""

import pytest

IMPORTS = "import os, shutil\n"
FS = 'import fs from "node:fs";\n'
TESTS = """
    def test_change(tmp_path):
        (path := tmp_path / "key").write_text("key")
        change(str(path))
"""
CHANGES = {
    "permission mode": ("os.chmod(path, 0o600)", "fs.chmodSync(path, 0o600)", "fs.chmodSync(path, 0o640)"),
    "modification time": ("os.utime(path, (5, 7))", "fs.utimesSync(path, 5, 7)", "fs.utimesSync(path, 5, 8)"),
    "link count": ("os.link(path, path + '2')", "fs.linkSync(path, path + '2')", "fs.copyFileSync(path, path + '2')"),
    "directory mode": ("os.mkdir(path + '2', 0o700)", "fs.mkdirSync(path + '2', 0o700)", "fs.mkdirSync(path + '2')"),
    "symbolic link": ("os.symlink('key', path + '2')", "fs.symlinkSync('key', path + '2')", "fs.mkdirSync(path + '2')"),
}


@pytest.mark.parametrize(("python", "correct", "wrong"), CHANGES.values(), ids=CHANGES)
def test_a_change_of_metadata_is_compared(project, python, correct, wrong):
    ports = (f"{FS}export function change(path) {{ {body}; }}" for body in (correct, wrong, ""))
    python = f"{IMPORTS}def change(path): {python}"
    verdicts = [project.check(python, port, TESTS, sandbox="symlink" not in python).verdict for port in ports]
    assert verdicts == ["same", "differs", "differs"]


def test_the_port_sees_the_metadata_that_the_test_set(project):
    python = IMPORTS + "def inspect(path): return [os.stat(path).st_mode & 0o777, os.stat(path).st_mtime]"
    port = FS + "export const inspect = (path) => [fs.statSync(path).mode & 0o777, fs.statSync(path).mtimeMs / 1000];"
    tests = """
        def test_inspect(tmp_path):
            (path := tmp_path / "key").write_text("key")
            for mode in (0o400, 0o644):
                path.chmod(mode)
                os.utime(path, (mode, mode))
                assert inspect(str(path)) == [mode, mode]
    """
    project.assert_same(python, port, tests)


def test_a_copied_recent_time_that_the_test_reads_is_not_compared(project):
    python = IMPORTS + "def change(path): shutil.copy2(path, path + '2')"
    port = FS + "export function change(path) { fs.copyFileSync(path, path + '2'); }"
    project.assert_same(python, port, TESTS)
    tests = TESTS.rstrip() + "; assert os.stat(f'{path}2').st_mtime == path.stat().st_mtime\n"
    assert project.check(python, port, tests).verdict == "unknown"


@pytest.mark.parametrize("body", ["return read();", "try { return read(); } catch { return 'text'; }"])
def test_a_denied_read_names_the_path(project, tmp_path_factory, body):
    (path := tmp_path_factory.mktemp("outside") / "data.txt").write_text("other text")
    port = f"{FS}const read = () => fs.readFileSync('{path}', 'utf8');\nexport function load() {{ {body} }}"
    report = project.check("def load(): return 'text'", port, "load()")
    assert (report.verdict, f"read {path}, which the sandbox denies" in report.skipped[0].reason) == ("unknown", True)
