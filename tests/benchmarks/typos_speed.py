"""Seconds for one look at a text, by its length, and for the starter corpus: `typos_speed.py`."""

import os
import tempfile
import time
from pathlib import Path

from workbench.control import Control
from workbench.naturalness.corpus.learning import default_path, prepare_default
from workbench.naturalness.lexing.languages import LANGUAGES
from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.typos.locator import examine
from workbench.syntax.files import read_source

LENGTHS = (100, 1000, 10_000)
BLOCKS = {"python": "{}\n", "javascript": "{{\n{}\n}}\n"}


def timed(work, *given):
    """With the processor time of children."""
    started = sum(os.times()[:4])
    return work(*given), sum(os.times()[:4]) - started


def text_of(corpus, name, lines):
    """Files of the starter corpus, joined, so that the text is real code."""
    text = ""
    for path in reversed([path for path, item in corpus.documents.items() if item.language == name]):
        part = read_source(Path(path)).text
        fits = 0 < part.count("\n") <= lines * 1.1 - text.count("\n")
        if fits and not any(
            word in part for word in ("__future__", "#!", "export ", "import " * (name != "python") or "\0")
        ):
            text += BLOCKS[name].format(part)
        if text.count("\n") >= lines:
            break
    return text


def main():
    started = time.perf_counter()
    corpus, seconds = timed(prepare_default, Control())
    tokens = sum(item.count for item in corpus.documents.values())
    print(
        f"starter: {tokens:,} tokens, {default_path().stat().st_size / 1e6:.0f} MB, {seconds:.1f} s ({time.perf_counter() - started:.1f} s on the clock)"
    )
    for name in LANGUAGES:
        for lines in LENGTHS:
            text = text_of(corpus, name, lines)
            at = next(
                start
                for word, start, _ in Lexed(text, LANGUAGES[name]).tokens
                if word == ")" and start > len(text) // 2
            )
            for label, version in (("compiles", text), ("broken", f"{text[:at]}){text[at:]}")):
                seen, seconds = min((timed(examine, version, name, corpus) for _ in range(3)), key=lambda run: run[1])
                print(f"{name}, {text.count(chr(10)):,} lines, {label}: {seconds:.2f} s", "(fault)" * bool(seen.fault))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        main()
