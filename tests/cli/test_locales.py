"""Names and text beyond ASCII work under a locale that has none."""

import os
from pathlib import Path

ASCII_LOCALE = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_each_command_and_child_uses_utf8_under_an_ascii_locale(project):
    project.write("shop/__init__.py", "")
    project.write("shop/crème.txt", "brûlée")
    project.write(
        "shop/café.py",
        """
        import os
        def prépare(count):
            print("déjà")
            with open(os.path.join(os.path.dirname(__file__), "crème.txt")) as file:
                return file.read() * count
        """,
    )
    project.write("tests/test_café.py", "from shop.café import *\ndef test_é():\n    assert prépare(1) == 'brûlée'\n")

    def run(*words):
        result = project.run(*words, env=os.environ | ASCII_LOCALE, encoding="utf-8")
        assert "Traceback" not in result.stderr
        return result.returncode, result.stdout

    for words in (
        ["init", "--javascript"],
        ["translate"],
        ["sync", "--no-explore"],
        ["export", "-o", "paquet-é"],
        ["history"],
    ):
        assert run(*words)[0] == 0, words
    assert Path("paquet-é/lib/crème.txt").read_text() == "brûlée"
    port = Path("js/café.mjs")
    port.write_text(port.read_text().replace('"déjà"', '"demain"'))
    status, output = run("pinpoint")
    assert (status, "js/café.mjs" in output, "déjà" in output) == (1, True, True)
    assert "café" in run("status")[1]
