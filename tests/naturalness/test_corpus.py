import contextlib
import gc
import shutil
import signal
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.control import Control
from workbench.errors import CancelledError, InputError
from workbench.naturalness.corpus import file_format, learning, pending
from workbench.naturalness.corpus.corpus import Corpus, document_of, update
from workbench.naturalness.corpus.file_format import CorpusError
from workbench.naturalness.lexing.languages import JAVASCRIPT, PYTHON
from workbench.paths import RESOURCES
from workbench.syntax.files import SourceFile

FORMAT_1 = Path(__file__).with_name("format-1.corpus")  # Never made again.
WRITER = """
import itertools, sys
from pathlib import Path
from workbench.control import Control
from workbench.naturalness.corpus.corpus import document_of, update
from workbench.naturalness.lexing.languages import PYTHON
for number in itertools.islice(itertools.count(), int(sys.argv[3])):
    words = [str(at * number % 97) for at in range(2000)]
    update(Path(sys.argv[1]), [(f"{sys.argv[2]}{number}", document_of(PYTHON, "", words))], Control())
    print(number, flush=True)
"""


def put(path, **texts):
    update(path, [(name, text and document_of(PYTHON, "", text.split())) for name, text in texts.items()], Control())


def costs(corpus, language=PYTHON):
    return [model.bits(model.number(["a", "=", "b", "(", "<name>", ")"])) for model in corpus.models(language)]


@pytest.fixture
def path(tmp_path):
    put(tmp_path / "corpus", one="a = b ( c )", two="a = 1")
    return tmp_path / "corpus"


def test_a_change_is_appended_and_equals_a_rebuild(path):
    snapshot = path.read_bytes()
    put(path, two="a = b ( )", three="b ( a )")
    put(path, one=None)
    assert path.read_bytes().startswith(snapshot)
    changed = Corpus.open(path)
    learning.rebuild(path, Control())
    assert sorted(changed.documents) == ["three", "two"]
    assert costs(changed) == pytest.approx(costs(Corpus.open(path)))


def test_a_corpus_in_a_cycle_is_collected_safely(path):
    gc.collect()
    cycle = [corpus := Corpus.open(path), corpus.models(PYTHON)]
    cycle.append(cycle)
    gone = weakref.ref(corpus)
    del cycle, corpus
    gc.collect()
    assert gone() is None


def test_the_first_format_still_opens(tmp_path):
    shutil.copy(FORMAT_1, tmp_path / "corpus")
    corpus = Corpus.open(tmp_path / "corpus")
    corpus.verify()
    assert {name: " ".join(corpus.words_of(item)) for name, item in corpus.documents.items()} == {
        "/code/b.py": "a = b ( 'c%20d' , Max ) <NEWLINE>",
        "/code/c.js": "const a = b ( 1 ) ; <NEWLINE>",
    }
    for language in (PYTHON, JAVASCRIPT):
        assert costs(corpus, language) == pytest.approx(costs(Corpus.in_memory(corpus.documents, 3), language))
    put(tmp_path / "corpus", new="a = b")
    assert len(Corpus.open(tmp_path / "corpus").documents) == 3


def test_a_torn_record_is_ignored_and_then_replaced(path):
    size = path.stat().st_size
    put(path, three="b ( a )")
    whole = path.read_bytes()
    for torn in (*(whole[:end] for end in range(size, len(whole))), whole[:size] + bytes(40)):
        path.write_bytes(torn)
        assert sorted(Corpus.open(path).documents) == ["one", "two"]
    put(path, four="c")
    assert sorted(Corpus.open(path).documents) == ["four", "one", "two"]


@given(st.integers(0, 1 << 30), st.integers(1, 255), st.booleans())
def test_damage_is_refused_or_loses_only_the_last_records(tmp_path_factory, place, change, cut):
    data, path = bytearray(FORMAT_1.read_bytes()), tmp_path_factory.mktemp("damage") / "corpus"
    at = place * 7919 % len(data)
    data[at] ^= change
    path.write_bytes(data[:at] if cut else data)
    with contextlib.suppress(CorpusError):
        corpus = Corpus.open(path)
        assert all(cost >= 0 for cost in costs(corpus))
        corpus.verify()
        assert costs(corpus) == pytest.approx(costs(Corpus.in_memory(corpus.documents, 3)))


@pytest.mark.parametrize(
    ("start", "message"), [(b"print('my own program, which is long')", "not a corpus"), (b"WBCORPUS\2", "format 2")]
)
def test_another_file_is_left_alone(path, start, message):
    path.write_bytes(data := start + path.read_bytes()[len(start) :])
    with pytest.raises(CorpusError, match=message):
        put(path, three="a")
    assert path.read_bytes() == data


def test_rebuilding_mends_a_damaged_model(path):
    expected, data = costs(Corpus.open(path)), path.read_bytes()
    path.write_bytes(data[:40] + b"\xff" + data[41:])
    with pytest.raises(CorpusError, match="corpus rebuild"):
        costs(Corpus.open(path))
    learning.rebuild(path, Control())
    assert costs(Corpus.open(path)) == expected


def test_two_writers_and_a_kill_lose_nothing_that_was_reported(path):
    def writer(name, count):
        return subprocess.Popen(
            [sys.executable, "-c", WRITER, path, name, str(count)], stdout=subprocess.PIPE, text=True
        )

    with writer("killed", 10**6) as killed, writer("whole", 25) as whole:
        reported = [killed.stdout.readline().strip() for _ in range(20)]
        killed.send_signal(signal.SIGKILL)
        assert whole.wait() == 0
    corpus = Corpus.open(path)
    corpus.verify()
    assert {*(f"killed{number}" for number in reported), *(f"whole{n}" for n in range(25))} <= set(corpus.documents)


def test_a_waiting_writer_can_be_cancelled_and_readers_do_not_wait(path):
    control = Control(lambda _: control.cancel())
    with file_format.writing(path, Control()):
        assert len(Corpus.open(path).documents) == 2
        with pytest.raises(CancelledError):
            update(path, [], control)


def test_learning_skips_what_is_broken_and_replaces_what_changed(project):
    corpus = Path("my corpus")
    for name, text in {
        "a b.py": "x = 1\n",
        "é.mjs": "let x;",
        "bad.py": "x = (",
        "bad.js": "let a; let a;",
        "empty.py": "",
        "nul.py": b"\0",
        "node_modules/n.js": "1",
    }.items():
        project.write(f"code/{name}", text)
    first = learning.learn([Path("code")], corpus, Control())
    assert ([Path(name).name for name in first.files], len(first.skipped)) == (["a b.py", "empty.py", "é.mjs"], 3)
    project.write("code/a b.py", "x = y + 2\n")
    second = learning.learn([Path("code")], corpus, Control())
    assert (second.files, second.unchanged, Corpus.open(corpus).tokens_in(PYTHON)) == (("code/a b.py",), 2, 6)
    with pytest.raises(InputError, match=r"bad\.py, line 1, does not compile"):
        learning.learn([Path("code/bad.py")], corpus, Control())
    assert len(learning.forget([Path("code")], corpus, Control())) == 3
    assert costs(Corpus.open(corpus)) == [0, 0]


def test_the_first_use_learns_a_starter_and_then_the_inbox(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "STARTER_BYTES", 150_000)
    pending.remember([SourceFile(tmp_path / "a.py", "x = 1\n"), SourceFile(tmp_path / "unknown", "?")])
    (pending.pending_folder() / "torn.json").write_text("[")
    assert learning.open_default() is None
    said = []
    corpus = learning.prepare_default(Control(said.append))
    assert min(corpus.tokens_in(PYTHON), corpus.tokens_in(JAVASCRIPT)) > 10_000
    assert str(tmp_path / "a.py") in learning.open_default(tmp_path / "b.py").documents and not pending.waiting()
    # The installer ships it, so it names no folder of this machine.
    assert all(name.startswith("starter/") and "sysconfigdata" not in name for name in corpus.documents)
    assert str(RESOURCES).encode() not in learning.default_path().read_bytes()
    assert any("%" in message for message in said)


def test_remembering_never_fails_and_can_be_turned_off(tmp_path, monkeypatch):
    file = SourceFile(tmp_path / "a.py", "x = 1\n")
    monkeypatch.setenv("WORKBENCH_LEARN", "0")
    pending.remember([file])
    assert not pending.waiting()
    monkeypatch.delenv("WORKBENCH_LEARN")
    (tmp_path / "file").touch()
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "file"))
    pending.remember([file])
    assert not pending.waiting()
