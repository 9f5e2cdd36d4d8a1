"""Generation on polishing against a bare llama-cpp-python loop: `python tests/benchmarks/polish_speed.py MODEL.gguf`.

The functions are those of the bundled examples, as the rules translate them. Both sides have one thread, the same
prompt tokens in their cache, and greedy sampling. Times are by the clock, taken in turns.
"""

import os
import sys
import time
from pathlib import Path

os.environ["WORKBENCH_THREADS"] = "1"

from llama_cpp import Llama

from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.execution.subject import Subject
from workbench.llm.worker import LocalModel
from workbench.mapping.memo import Alignments
from workbench.paths import RESOURCES
from workbench.pinpoint.check import map_subject
from workbench.polish.asking import polish_prompt, python_text
from workbench.polish.functions import functions_of
from workbench.syntax.files import SourceFile
from workbench.translate.by_rules import Choices, by_rules, task_for
from workbench.translate.model.evidence import evidence_of
from workbench.translate.recorded import record_tests

sys.path.append(str(RESOURCES / "python"))
from model_vocabulary import Vocabulary

SOURCES = ("shift_rota/rota.py", "word_counts/words.py")


def prompts():
    for source in (RESOURCES / "examples" / name for name in SOURCES):
        task = task_for(source, Path("port.mjs"), source.with_name(f"test_{source.name}"))
        recorded = record_tests(task.subject, RunOptions(), Control())
        [module] = by_rules(task, recorded, RunOptions(), Choices(), Control()).modules
        files = [SourceFile(module.target, module.text)]
        pairs = map_subject(Subject(source, [module.source], module.target, files, []), {}, Alignments())
        for function in functions_of(pairs.target, 0):
            facts = evidence_of(module.source, function.name, recorded.recordings.values()).text(with_calls=False)
            yield function.name, polish_prompt(function, python_text(module.source, function.name), facts, 0, "")


def bare_answer(bare, prompt, length):
    """Its text, and the seconds from the first token to the last."""
    tokens, times = [], []
    for token in bare.generate(Vocabulary(bare.model).chat_tokens(prompt.messages, prompt.answer_start), temp=0):
        tokens.append(token)
        times.append(time.monotonic())
        if len(tokens) == length:
            break
    return bare.detokenize(tokens[:-1]).decode(), times[-1] - times[0]


if __name__ == "__main__":
    model = LocalModel(Path(sys.argv[1]))
    plain = Llama(sys.argv[1], n_ctx=2048, n_threads=1, n_threads_batch=1, verbose=False)
    count = ours = theirs = 0
    for name, prompt in prompts():
        answer = model.complete(prompt, Control())
        text, seconds = bare_answer(plain, prompt, answer.cost.written)
        cost = answer.cost
        print(
            f"{name}: {cost.written} tokens in {cost.writing_seconds:.1f} s, bare {seconds:.1f} s, same {text == answer.text}"
        )
        count, ours, theirs = count + cost.written - 1, ours + cost.writing_seconds, theirs + seconds
    print(f"{count / ours:.1f} tokens a second, bare {count / theirs:.1f}; ratio {theirs / ours:.2f}")
