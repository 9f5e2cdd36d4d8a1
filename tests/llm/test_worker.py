import os
import signal
from dataclasses import replace

import gguf
import llama_cpp
import numpy as np
import pytest

from workbench.control import Control
from workbench.errors import CancelledError, InputError, SetupError
from workbench.llm import resident
from workbench.llm.grammar import code_after
from workbench.llm.header import BUFFER_BYTES, read_header
from workbench.llm.local_models import Installed, change_settings
from workbench.llm.worker import LocalModel, Prompt, Slot, is_looping


def asking(text, start="", **given):
    return Prompt([("user", text)], start, text, **{"stop": ["\n"], "most_tokens": 12, **given})


@pytest.fixture
def model(model_file):
    return LocalModel(model_file)


def child_id():
    return resident._resident[0].child._process.pid


def test_converted_model_loads_with_progress_streams_and_makes_sense(model):
    resident.unload()
    said, written = [], []
    answer = model.complete(asking("What is the capital of France?"), Control(said.append, written.append))
    assert "Paris" in answer.text and not answer.cut_off
    assert answer.text.startswith(written[-1]) and written[-1]
    assert f"Loading {model.name}: 100%" in said
    reader = gguf.GGUFReader(model.path)
    assert {tensor.tensor_type.name for tensor in reader.tensors} == {"Q8_0", "F32"}


def test_what_two_prompts_share_is_evaluated_once(model):
    fixed = "Answer in one word, and do not explain. " * 4
    first = model.complete(asking(fixed + "Is ice cold?", most_tokens=1), Control())
    child = child_id()
    second = model.complete(asking(fixed + "Is fire cold?", most_tokens=1), Control())
    assert first.cost.evaluated > 40 and second.cost.evaluated < 12
    assert second.cut_off and child_id() == child


def test_cancelling_leaves_the_model_loaded_and_usable(model):
    control = Control(lambda message: "is writing" in message and control.cancel())
    with pytest.raises(CancelledError):
        model.complete(asking("Count to 500.", "1, 2, 3,", stop=[], most_tokens=400), control)
    child = child_id()
    assert model.complete(asking("Count to 500.", "1, 2, 3,", stop=[","]), Control()).text == " 4"
    assert child_id() == child


def test_forbidden_text_and_avoided_lines_are_not_written(model):
    counting = asking("Count to 500.", "1, 2, 3,", most_tokens=2)
    assert "4" not in model.complete(replace(counting, forbid="4"), Control()).text
    listing = asking("Count to 500.", "1\n2\n3\n4", most_tokens=6, stop=["5"])
    assert model.complete(listing, Control()).text == "\n"
    sums = asking("Finish the code.", "a = 1;\nb = 2;\nc =", most_tokens=20)
    usual = model.complete(sums, Control()).text.strip()
    assert model.complete(replace(sums, avoid=[usual], temperature=0.5), Control()).text.strip() != usual


COPYING = "function area(width, height) {\n  const size = width * height;\n  return size;\n}"


def test_guessed_tokens_change_the_number_of_steps_and_not_the_answer(model):
    prompt = asking(f"Repeat this code.\n{COPYING}", "function area(", stop=["}"], most_tokens=40)
    model.complete(replace(prompt, most_tokens=1), Control())
    plain = model.complete(replace(prompt, speculates=False), Control())
    guessed = model.complete(prompt, Control())
    misled = model.complete(replace(prompt, drafts=[COPYING.replace("* height", "+ 1")] * 9), Control())
    assert plain.text == guessed.text == misled.text and "width * height" in plain.text
    assert guessed.cost.batches < plain.cost.batches / 2 and misled.cost.evaluated > plain.cost.evaluated


def test_candidates_share_their_batches_and_leave_the_cache_sound(model):
    prompt = asking("Name an animal.", "An animal: the", temperature=2.0, most_tokens=6, speculates=False)
    together = model.complete(replace(prompt, count=4), Control())
    assert len({answer.text for answer in (together, *together.others)}) == 4 and together.cost.batches <= 6
    copying = asking(f"Repeat this code.\n{COPYING}", "function area(", stop=["}"], most_tokens=40)
    greedy = model.complete(replace(copying, count=4), Control())
    assert [answer.text for answer in (greedy, *greedy.others)] == [model.complete(copying, Control()).text] * 4


def test_a_grammar_ends_the_answer_with_the_function(model):
    start = "function double(a) {"
    prompt = asking("Write double in JavaScript, and explain it.", start, stop=[], most_tokens=40)
    answer = model.complete(replace(prompt, grammar=code_after(start, comments=False)), Control())
    assert answer.text.endswith("}") and "return" in answer.text and not answer.cut_off


def test_log_probabilities_are_those_of_llama_cpp_python(model):
    slots = [Slot("stmt 9\nstmt 10\nstmt ", ["11"]), Slot("\nstmt ", ["7"])]
    theirs = llama_cpp.Llama(str(model.path), n_ctx=64, n_threads=1, n_threads_batch=1, logits_all=True, verbose=False)
    tokens = theirs.tokenize(b"stmt 9\nstmt 10\nstmt 11\nstmt 7")
    theirs.eval(tokens)
    table = theirs.logits_to_logprobs(theirs.scores[: len(tokens)])
    each = table[np.arange(len(tokens) - 1), tokens[1:]]
    at = len(theirs.tokenize(slots[0].lead.encode())) - 1
    assert model.score(slots, Control()) == pytest.approx([each[at : at + 2].sum(), each[-1]], abs=0.05)


def test_choosing_reads_numbers_of_several_tokens_and_never_goes_back(model):
    numbers = list(map(str, range(1, 25)))
    slots = [Slot("stmt 8\nstmt 9\nstmt 10\nstmt ", numbers), Slot("\nstmt ", numbers), Slot("\nstmt ", ["2", "20"])]
    chosen = model.choose(slots, Control())
    assert [number for number, _ in chosen] == [11, 12, 20]
    assert 0.5 < chosen[0][1] < 1 == chosen[2][1]


def test_prompt_that_is_too_long(model):
    with pytest.raises(InputError, match="too long"):
        model.complete(asking("word " * 9000), Control())


def test_crash_is_reported_and_the_next_request_starts_again(model, monkeypatch):
    monkeypatch.delenv("WORKBENCH_THREADS", raising=False)
    resident.load(model.path, Control())
    os.kill(child_id(), signal.SIGKILL)
    with pytest.raises(SetupError, match="signal 9"):
        model.complete(asking("Hello"), Control())
    resident.load(model.path, Control())
    child = child_id()
    change_settings(resident.usual_threads() + 1, None)
    resident.load(model.path, Control())
    assert child_id() != child
    resident.unload()
    assert resident.loaded_model() is None


def test_files_that_cannot_be_run(project, model_file, monkeypatch):
    with model_file.open("rb") as file:
        short = project.write("short.gguf", file.read(3_000_000))
    with pytest.raises(SetupError, match="cut short"):
        LocalModel(short).complete(asking("Hello"), Control())
    writer = gguf.GGUFWriter("foreign.gguf", "abacus")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    with pytest.raises(SetupError, match=r"cannot be run.*abacus"):
        LocalModel(project.folder / "foreign.gguf").complete(asking("Hello"), Control())
    monkeypatch.setattr(resident, "machine_memory", lambda: 300_000_000)
    with pytest.raises(SetupError, match="too large"):
        LocalModel(model_file).complete(asking("Hello"), Control())


@pytest.mark.skipif(llama_cpp.llama_supports_gpu_offload(), reason="requires a llama.cpp build without GPU offload")
def test_gpu_layers_are_rejected_without_gpu_offload(model):
    change_settings(None, 20)
    with pytest.raises(SetupError, match=r"gpu_layers is 20.*--gpu-layers 0"):
        resident.load(model.path, Control())
    assert resident.loaded_model() is None


def test_memory_check_counts_the_layers_that_stay_on_the_host(model, monkeypatch):
    header = read_header(model.path)
    monkeypatch.setattr(resident, "machine_memory", lambda: header.memory() * 3 // 4)
    change_settings(None, 1)
    with pytest.raises(SetupError, match="too large"):
        resident.load(model.path, Control())
    assert not Installed("model", model.path, header).fits
    change_settings(None, header.layer_count)
    assert Installed("model", model.path, header).fits
    assert header.estimate_host_memory(999) == BUFFER_BYTES


def test_loops_are_told_from_ordinary_repetition():
    assert is_looping("function f() {\n" + "".join(f"    let x{n} = x{n - 1} + 1;\n" for n in range(1, 30)))
    assert is_looping("return " + "(" * 300)
    assert not is_looping("function f() {\n" + "    total += 1;\n" * 6)
