"""Compares the n-gram engine with MITLM's own output: `mitlm.py FOLDER`.

The folder holds train.txt, test.txt and the orderN.arpa.gz files that `estimate-ngram -smoothing ModKN` made.
"""

import gzip
import sys
import tempfile
from pathlib import Path

from workbench.naturalness.engine import NgramModel

TOLERANCE = 1e-4


def entries(text):
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return {words: (float(chance), float(*backoff)) for chance, words, *backoff in rows}


def main(folder, scratch):
    train, test = (
        [line.split() for line in (folder / name).read_text().splitlines()] for name in ("train.txt", "test.txt")
    )
    for reference in sorted(folder.glob("order*.arpa.gz")):
        (scratch / "theirs").write_bytes(gzip.decompress(reference.read_bytes()))
        read = NgramModel.from_arpa(scratch / "theirs")
        model = NgramModel.empty(read.order)
        for sentence in train:
            model.learn(model.add_words(sentence))
        model.write_arpa(scratch / "ours")
        ours, theirs = (entries((scratch / name).read_text()) for name in ("ours", "theirs"))
        assert ours.keys() == theirs.keys(), "the n-grams differ"
        worst = max(abs(a - b) for words in ours for a, b in zip(ours[words], theirs[words], strict=True))
        print(
            f"order {model.order}: {len(ours):,} n-grams, largest difference {worst:.1e};",
            f"perplexity {model.perplexity(test):.6f}, and {read.perplexity(test):.6f} from MITLM's file",
        )
        assert worst < TOLERANCE


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
