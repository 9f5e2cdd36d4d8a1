"""The n-gram engine beside KenLM, at order 10: `kenlm_peer.py KENLM_BIN_FOLDER TOKENS CODE_FOLDER...`.

KenLM must be built with -DKENLM_MAX_ORDER=10. Both start from one text file of Python tokens, a source file to a line,
and end with a model on disk. Times are processor seconds; for all but the builds, the least of three runs.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path

from workbench.naturalness.engine import START, STOP, NgramModel

RUNS = 3


def build(text, image):
    model = NgramModel.empty()
    with open(text, "rb") as lines:
        for line in lines:
            model.learn(model.number_text(line.rstrip(), line.count(b" ") + 1, add=True))
    with open(image, "wb") as file:
        file.writelines(model.image())
        os.fsync(file.fileno())


def score(text, image):
    """Prints the time for each token, without loading and numbering, as `kenlm_benchmark` does."""
    import mmap

    with open(image, "rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, mmap.MAP_SHARED | mmap.MAP_POPULATE, mmap.PROT_READ)
    model = NgramModel.from_image(mapped)
    with open(text) as lines:
        sentences = [array("I", [START]) + model.number(line.split()) + array("I", [STOP]) for line in lines]
    started = time.process_time()
    for sentence in sentences:
        model.bits(sentence)
    print("Seconds per query excluding load:", (time.process_time() - started) / sum(len(s) - 1 for s in sentences))


def measure(command, given=os.devnull, runs=1):
    """Processor seconds, peak megabytes, and the output."""
    results = []
    for _ in range(runs):
        with open(given) as source, open("output", "w+", errors="replace") as output:
            process = subprocess.Popen(
                ["/usr/bin/time", "-f", "%U %S %M", *map(str, command)], stdin=source, stdout=output, stderr=output
            )
            assert process.wait() == 0, command
            output.seek(0)
            said = output.read()
        user, system, peak = map(float, said.splitlines()[-1].split())
        results.append((user + system, peak / 1024, said))
    return min(results)


def write_tokens(count, folders):
    """Every tenth file is held out. Returns the lines of the others."""
    from workbench.errors import InputError
    from workbench.naturalness.corpus.learning import sources_in
    from workbench.naturalness.lexing.python import PYTHON
    from workbench.naturalness.lexing.tokens import Lexed
    from workbench.syntax.files import read_source

    learned, held_out, seen = [], [], set()
    for path in (path for folder in folders for path in sources_in(folder) if path.suffix == ".py"):
        try:
            words = Lexed(read_source(path).text, PYTHON).words
        except InputError:
            continue
        if words and (line := " ".join(words)) not in seen:
            seen.add(line)
            (learned if len(seen) % 10 else held_out).append(line)
            if (count := count - len(words) * bool(len(seen) % 10)) <= 0:
                break
    for name, lines in (("learned", learned), ("held-out", held_out)):
        Path(name).write_text("".join(line + "\n" for line in lines))
    return learned, held_out


def one_more_file(learned, held_out):
    """Both through the corpus, with its two models: seconds to rebuild, and to add a file and open the result."""
    from workbench.control import Control
    from workbench.naturalness.corpus.corpus import Corpus, document_of, update
    from workbench.naturalness.lexing.python import PYTHON

    def timed(changes, **given):
        started = time.process_time()
        update(
            Path("corpus"),
            [(name, document_of(PYTHON, "", line.split())) for name, line in changes],
            Control(),
            **given,
        )
        Corpus.open(Path("corpus")).models(PYTHON)
        return time.process_time() - started

    timed([(str(number), line) for number, line in enumerate(learned)])
    mean = sum(line.count(" ") for line in learned) / len(learned)
    results = []
    for line in sorted(held_out, key=lambda line: abs(line.count(" ") - mean))[:RUNS]:
        results.append((timed([], rebuild=True), timed([("one more", line)])))
    return *map(min, zip(*results, strict=True)), mean


def main(kenlm, count, folders):
    learned, held_out = write_tokens(count, folders)
    print(f"{sum(line.count(' ') + 1 for line in learned):,} tokens in {len(learned):,} files")
    itself = [sys.executable, __file__]
    memory = f"{max(400, count // 8000)}M"  # Its default takes 80% of the machine's.
    estimate = measure(
        [
            kenlm / "lmplz",
            "-o",
            10,
            "-S",
            memory,
            "-T",
            ".",
            "--discount_fallback",
            "--text",
            "learned",
            "--arpa",
            "arpa",
        ]
    )
    binary = measure([kenlm / "build_binary", "probing", "arpa", "binary"])
    os.unlink("arpa")
    ours = measure([*itself, "build", "learned", "image"])
    print(
        f"build: {ours[0]:.2f} s against {estimate[0]:.2f} + {binary[0]:.2f} s, {(estimate[0] + binary[0]) / ours[0]:.1f} times as fast"
    )
    print(f"  peak: {ours[1]:.0f} MB against {estimate[1]:.0f} MB for lmplz and {binary[1]:.0f} MB for build_binary")
    room = 2 * max(line.count(" ") + 2 for line in (*learned, *held_out))  # Its buffer must hold any sentence.
    for name in ("held-out", "learned"):
        with open(name) as text, open("numbers", "wb") as numbers:
            subprocess.run(
                [kenlm / "kenlm_benchmark", "-v", "-m", "binary"],
                stdin=text,
                stdout=numbers,
                stderr=subprocess.DEVNULL,
                check=True,
            )
        runs = (
            measure([*itself, "score", name, "image"], runs=RUNS),
            measure([kenlm / "kenlm_benchmark", "-q", "-t", 1, "-b", room, "-m", "binary"], "numbers", RUNS),
        )
        (mine, theirs) = (
            float(re.search(r"(?i)per query excluding load\D+([\d.e-]+)", run[2])[1]) * 1e9 for run in runs
        )
        print(
            f"scoring {name}: {mine:.0f} ns a token against {theirs:.0f}; peak {runs[0][1]:.0f} MB against {runs[1][1]:.0f}"
        )
    os.unlink("binary")
    rebuild, added, size = one_more_file(learned, held_out)
    print(
        f"one more file of about {size:,.0f} tokens: {added * 1000:.1f} ms, 1/{rebuild / added:.0f} of a rebuild's {rebuild:.2f} s"
    )


if __name__ == "__main__":
    if sys.argv[1] in ("build", "score"):
        {"build": build, "score": score}[sys.argv[1]](*sys.argv[2:])
    else:
        programs, *places = (Path(word).absolute() for word in (sys.argv[1], *sys.argv[3:]))
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            main(programs, int(sys.argv[2]), places)
