"""Repairs by exact translation. tests/benchmarks/pitfalls.py has more cases."""

import subprocess
from pathlib import Path

import pytest
from helpers import code, options

from workbench.control import Control
from workbench.execution.subject import subject_of
from workbench.repair.job import repair

HEADING = (
    """
    def heading(raw_text):
        return {"title": raw_text.title(), "half": len(raw_text) / 2}
    """,
    """
    function heading(rawText) {
        return { title: rawText[0].toUpperCase() + rawText.slice(1), half: rawText.length / 2 };
    }
    module.exports = { heading };
    """,
    """heading("o'neil-SMITH")""",
)


def mended(project, python, javascript, calls, target):
    suite = project.write("test_lib.py", "from lib import *\n" + calls)
    subject = subject_of(project.write("lib.py", python), project.write(target, javascript), suite)
    return repair(subject, options(), Control())


def test_a_statement_keeps_the_port_s_conventions_and_runs_once_its_files_are_written(project):
    done = mended(project, *HEADING, "port.cjs")
    assert (done.after.verdict, done.fixes[0].means) == ("same", ("exact",))
    assert "\n    return py.toObjects(" in done.repaired[0].text
    assert not Path("py-modules").exists()
    for name, text in done.added.items():
        project.write(name, text.encode())
    assert project.check(HEADING[0], done.repaired[0].text, "heading('é x')", target="port.cjs").verdict == "same"


@pytest.mark.parametrize(
    ("words", "port"), [(["--apply"], "port.cjs"), (["-o", "new copy/port.cjs"], "new copy/port.cjs")]
)
def test_the_command_writes_the_run_time_beside_the_port_and_export_ships_it(project, words, port):
    project.write("lib.py", HEADING[0])
    project.write("port.cjs", HEADING[1])
    tests = ["--tests", project.write("test_lib.py", "from lib import *\n" + HEADING[2])]
    assert project.ask("repair", "lib.py", "port.cjs", *tests, "--no-explore", *words)[1]["verdict"] == "same"
    assert project.ask("export", "lib.py", port, *tests, "-o", "package")[1]["verdict"] == "same"
    subprocess.run(["node", "--test"], cwd="package", check=True, capture_output=True)


def test_a_class_whose_methods_must_change_together(project):
    python = """
        class Tally:
            def __init__(self):
                self.seen_words = set()

            def note(self, word):
                self.seen_words |= {word.casefold()}

            def kinds(self):
                return len(self.seen_words)

        def kinds_of(words):
            tally = Tally()
            for word in words:
                tally.note(word)
            return tally.kinds()
        """
    javascript = """
        class Tally {
          constructor() {
            this.seenWords = {};
          }
          note(word) {
            this.seenWords[word.toLowerCase()] = true;
          }
          kinds() {
            return Object.keys(this.seenWords).length;
          }
        }
        export function kindsOf(words) {
          const tally = new Tally();
          for (const word of words) tally.note(word);
          return tally.kinds();
        }
        """
    done = mended(project, python, javascript, "kinds_of(['ß', 'SS', 'a']), kinds_of(['b'])", "port.mjs")
    assert (done.after.verdict, done.fixes[0].titles) == ("same", ("Translate `Tally`, exactly",))
    assert done.repaired[0].text.endswith(code(javascript).partition("export")[2])
