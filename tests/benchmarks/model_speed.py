"""The worker against bare llama-cpp-python: `python tests/benchmarks/model_speed.py MODEL.gguf`.

Both use one thread. Times are CPU seconds of every process involved, taken in turns, so that load affects both alike.
"""

import os
import sys
import time
from pathlib import Path

os.environ["WORKBENCH_THREADS"] = "1"

from llama_cpp import Llama

from workbench.control import Control
from workbench.llm import resident
from workbench.llm.annotation import Pair, annotated, bundled_variants, slots_for, worked_example
from workbench.llm.header import FIRST_CONTEXT, read_header
from workbench.llm.worker import LocalModel, Prompt
from workbench.mapping.by_model import lines_of, map_with_model, windows_of
from workbench.mapping.source_map import map_files
from workbench.paths import RESOURCES
from workbench.syntax.files import SourceFile
from workbench.translate.model.asking import segment_prompt
from workbench.translate.model.segments import split_module

TOKENS, TURNS = 32, 16
EXAMPLE = RESOURCES / "examples" / "parcel_post"


def spent(model, work):
    """With this process's share, which is the polling."""
    started, before = time.process_time(), len(model.costs)
    work()
    return time.process_time() - started + sum(cost.cpu_seconds for cost in model.costs[before:])


def generation(model, bare):
    request, start = "Count from 1 to 500.", "1, 2, 3, 4, 5, 6,"
    prompt = Prompt([("user", request)], start, start, [], most_tokens=TOKENS, may_repeat=True, speculates=False)
    model.complete(prompt, Control())
    # The same number of tokens stands before the answer, and on both sides they are in the cache.
    text = bare.tokenize(f"{request * 20}\n{start}".encode())[-(model.costs[-1].evaluated - TOKENS + 1) :]
    bare.eval(text)
    ours = theirs = 0
    for _ in range(TURNS):
        ours += spent(model, lambda: model.complete(prompt, Control())) / model.costs[-1].written
        started = time.process_time()
        for _ in zip(range(TOKENS), bare.generate(text, temp=0), strict=False):
            pass
        theirs += (time.process_time() - started) / TOKENS
    print(f"generation: {TURNS / ours:.1f} tokens a second, bare {TURNS / theirs:.1f}; ratio {theirs / ours:.2f}")


def fixed_part(model):
    for segment in split_module(
        SourceFile(Path("a.py"), "def f(a):\n    return a\ndef g(b):\n    return -b\n")
    ).segments:
        cost = model.complete(segment_prompt(segment, [], [], 0, ""), Control()).cost
        print(f"prompt for {segment.key}: {cost.evaluated - cost.written + 1} tokens evaluated")


def mapping(model, bare):
    """The paper's way is given its best case: its example is in the cache, and it writes just the right tokens."""
    structure, variant = (
        map_files(EXAMPLE / "parcels" / "packing.py", EXAMPLE / "js" / "packing.mjs"),
        bundled_variants()[0],
    )
    model.score(slots_for(variant, worked_example()), Control())
    ours = spent(model, lambda: map_with_model(structure, model, "model", Control()))
    bare.reset()
    bare.eval(bare.tokenize(annotated(variant, worked_example()).encode()))
    example, started = bare.n_tokens, time.process_time()
    for python, javascript in windows_of(structure):
        pair = Pair(lines_of(structure.source, python), lines_of(structure.target, javascript), [[1]] * len(javascript))
        bare.n_tokens = example
        bare.eval(bare.tokenize("\n".join([*pair.python, *pair.javascript]).encode()))
        for token in bare.tokenize(annotated(variant, pair).partition("\n")[2].encode()):
            bare.eval([token])
    theirs = time.process_time() - started
    print(f"mapping: {ours:.1f} s, generating the annotated copy {theirs:.1f} s; ratio {theirs / ours:.2f}")


def memory(model, bare):
    status = Path(f"/proc/{resident._resident[0].child._process.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) * 1024
    print(
        f"worker's peak: {peak / 1e6:.0f} MB; expected from the header {read_header(model.path).memory() / 1e6:.0f} MB; "
        f"context x vocabulary alone would be {FIRST_CONTEXT * bare.n_vocab() * 4 / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    worker = LocalModel(Path(sys.argv[1]))
    plain = Llama(sys.argv[1], n_ctx=FIRST_CONTEXT, n_threads=1, n_threads_batch=1, verbose=False)
    generation(worker, plain)
    fixed_part(worker)
    mapping(worker, plain)
    memory(worker, plain)
