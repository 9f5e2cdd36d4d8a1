"""The client against a real Ollama server, through its native API and through its OpenAI-compatible one."""

import subprocess
from dataclasses import replace

import pytest
from model_server import saying
from server_processes import find_free_port, find_server_program, run_server

from workbench.control import Control
from workbench.errors import SetupError
from workbench.llm import ollama
from workbench.llm.opening import open_named
from workbench.llm.resident import TooLongError
from workbench.llm.worker import Prompt, Slot

SMALL_CONTEXT_TOKENS = 64
SHORT_PROMPT = Prompt([("user", "What is the capital of France?")], "", "", ["."], most_tokens=1)
LONG_TEXT = "word " * (SMALL_CONTEXT_TOKENS + 10)


@pytest.fixture(scope="module")
def ollama_address(model_file, tmp_path_factory):
    """Serve `model_file` as `coder`, and with a context of SMALL_CONTEXT_TOKENS as `small`."""
    program, port, home = find_server_program("ollama"), find_free_port(), tmp_path_factory.mktemp("ollama")
    environment = {"HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    with run_server([program, "serve"], port, environment) as address:
        for name, base, context_tokens in (("coder", model_file, 1024), ("small", "coder", SMALL_CONTEXT_TOKENS)):
            (home / "Modelfile").write_text(
                f"FROM {base}\nPARAMETER num_thread 1\nPARAMETER num_ctx {context_tokens}\n"
            )
            subprocess.run([program, "create", name], cwd=home, env=environment, check=True, capture_output=True)
        yield address
    for blob in home.rglob("sha256-*"):  # pytest keeps its temporary directories, and these are copies of the model.
        blob.unlink()


@pytest.fixture(params=["native", "compatible"])
def small_model(request, ollama_address, monkeypatch):
    if request.param == "compatible":
        monkeypatch.setattr(ollama, "MIN_VERSION", (999, 0))
    model = open_named(f"{ollama_address}#small")
    assert isinstance(model.connection, ollama.OllamaConnection) == (request.param == "native")
    return model


def test_a_prompt_that_fits_is_answered(small_model):
    answer = small_model.complete(SHORT_PROMPT, Control())
    assert "Paris" in answer.text and not answer.cut_off


@pytest.mark.parametrize(
    "messages",
    [[("user", LONG_TEXT)], [("user", LONG_TEXT), ("assistant", "Yes."), *SHORT_PROMPT.messages]],
    ids=["truncated message", "dropped message"],
)
def test_a_prompt_that_exceeds_the_context_is_rejected(small_model, messages):
    with pytest.raises(TooLongError, match="larger context"):
        small_model.complete(replace(SHORT_PROMPT, messages=messages, stop=[" "]), Control())


def test_an_answer_ends_at_the_context_limit_without_shifting_out_the_prompt(ollama_address):
    prompt = Prompt([("user", "word " * 40 + "Count from 1 to 100.")], "", "", [], most_tokens=100, may_repeat=True)
    answer = open_named(f"{ollama_address}#small").complete(prompt, Control())
    assert answer.cut_off and answer.cost.written < SMALL_CONTEXT_TOKENS - 40


def test_mapping_uses_native_log_probabilities(ollama_address):
    model, numbers = open_named(f"{ollama_address}#small"), list(map(str, range(1, 25)))
    ((number, confidence),) = model.choose([Slot("stmt 8\nstmt 9\nstmt 10\nstmt ", numbers)], Control())
    assert number == 11 and 0.5 < confidence < 1
    with pytest.raises(TooLongError, match="larger context"):
        model.choose([Slot(LONG_TEXT, numbers)], Control())


def test_prompt_scoring_is_rejected(small_model):
    with pytest.raises(SetupError, match=r"no usable log-probabilities for a prompt.*use a GGUF file"):
        small_model.score([Slot("stmt 9\nstmt ", ["10"])], Control())


def test_translation_works_without_a_grammar(project, ollama_address):
    project.write("lib.py", "def f(a):\n    return a + 1\n")
    project.write("test_lib.py", "from lib import f\ndef test():\n    assert f(1) == 2\n")
    project.run("init")
    _, report = project.ask("translate", "--engine", "model", "--model", f"{ollama_address}#coder", "--no-explore")
    assert report["verdict"] == "same"


@pytest.mark.parametrize(("model_name", "expected_effort"), [("coder:latest", "none"), ("coder", None)])
def test_reasoning_effort_is_sent_only_for_ollama_model_names(mock_server, model_name, expected_effort):
    mock_server.models, mock_server.replies = [{"id": model_name}], [saying("Paris.")]
    assert open_named(mock_server.address).complete(SHORT_PROMPT, Control()).text == "Paris"
    assert mock_server.heard[-1][1].get("reasoning_effort") == expected_effort
