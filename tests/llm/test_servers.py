"""A real server on localhost, and a mock one for the faults that a real one will not show on demand."""

import json
import os
import socket
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import llama_cpp
import pytest
from model_server import saying
from server_processes import find_free_port, find_server_program, run_server

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.llm import connection
from workbench.llm.grammar import code_after
from workbench.llm.opening import connect, open_named
from workbench.llm.resident import TooLongError
from workbench.llm.served_odds import scores_prompts
from workbench.llm.servers import find_server, parse_address
from workbench.llm.worker import Prompt, Slot
from workbench.paths import user_home

KEY = "secret-7f3a91"
START = "```javascript\nfunction f(a) {"
ASKING = Prompt([("user", "Write f.")], START, "", ["\n```"], most_tokens=40, grammar=code_after(START))


@pytest.fixture(scope="module", params=["llama_cpp.server", "llama-server"])
def real(request, model_file):
    """Yield the server's address and name."""
    if request.param == "llama_cpp.server":
        command = [sys.executable, "-m", request.param, "--n_ctx", 1024, "--n_threads", 1, "--n_threads_batch", 1]
        command += ["--api_key", KEY]
        command += ["--kv_overrides", "tokenizer.ggml.add_bos_token=bool:true"]  # Or its echo is one token out.
    else:
        command = [find_server_program(request.param), "--ctx-size", 1024, "--threads", 1, "--threads-batch", 1]
        command += ["--api-key", KEY, "--context-shift", "--offline"]
    port = find_free_port()
    with run_server([*command, "--model", model_file, "--host", "127.0.0.1", "--port", port], port) as address:
        yield address, request.param


def test_a_real_server_translates_and_its_key_stays_out_of_the_project(project, real):
    project.write("lib.py", "def f(a):\n    return a + 1\n")
    project.write("test_lib.py", "from lib import f\ndef test():\n    assert f(1) == 2\n")
    assert project.run("models", "connect", "site", real[0], "--ask-key", input=f"{KEY}\r\n").returncode == 0
    project.run("init")
    done = project.run(
        "translate",
        "--engine",
        "model",
        "--model",
        "site",
        "--no-explore",
        "--json",
        env={**os.environ, "OPENAI_LOG": "debug"},
    )
    assert json.loads(done.stdout)["verdict"] == "same"
    listed = project.run("models", "list", "--json").stdout
    assert json.loads(listed)["servers"] == [{"name": "site", "address": real[0], "model": None, "has_key": True}]
    assert KEY not in done.stdout + done.stderr + listed
    files = [file for top in (project.folder, user_home()) for file in top.rglob("*") if file.is_file()]
    assert [(x.name, x.stat().st_mode & 0o77) for x in files if KEY.encode() in x.read_bytes()] == [("servers.json", 0)]


def test_a_real_server_s_refusals_and_cut_off_answers(real):
    with pytest.raises(SetupError, match="needs a key"):
        open_named(real[0]).complete(ASKING, Control())
    connect("site", real[0], KEY, Control())
    model = open_named(real[0])
    with pytest.raises(TooLongError, match="larger context"):
        model.complete(Prompt([("user", "word " * 2000)], "", "", [], most_tokens=5), Control())
    endless = Prompt([("user", "Count.")], "1", "", [], most_tokens=1, grammar='root ::= (" " [0-9])+ "\\u00a7"{99}')
    assert model.complete(endless, Control()).cut_off


def test_a_real_server_maps_and_scores_or_says_that_it_cannot(real, monkeypatch):
    monkeypatch.setattr(connection, "RETRIES", 0)
    connect("site", real[0], KEY, Control())
    model, numbers = open_named("site"), list(map(str, range(1, 25)))
    chosen = model.choose([Slot("stmt 8\nstmt 9\nstmt 10\nstmt ", numbers), Slot("\nstmt ", ["2", "20"])], Control())
    assert [number for number, _ in chosen] == [11, 20] and 0.5 < chosen[0][1] < 1
    slots = [Slot("stmt 9\nstmt 10\nstmt ", ["11"]), Slot("\nstmt ", ["7"])]
    if real[1] == "llama-server":
        with pytest.raises(SetupError, match="no usable log-probabilities for a prompt"):
            model.score(slots, Control())
    else:
        right, wrong = model.score(slots, Control())
        assert -0.5 < right < 0 and wrong < -4


def test_an_echo_that_is_one_token_out_is_not_trusted(model_file):
    shifted = llama_cpp.Llama(str(model_file), n_ctx=64, n_threads=1, n_threads_batch=1, logits_all=True, verbose=False)
    direct = SimpleNamespace(text_completion=lambda body: shifted(**body)["choices"][0], explained=nullcontext)
    assert not scores_prompts(direct, "model")


GOOD = saying(f"{START} return a; }}\n```\nThat is all.")


@pytest.fixture
def mock(mock_server):
    mock_server.replies = [GOOD]
    return mock_server


@pytest.mark.parametrize(
    "before",
    [
        [(429, "slow down"), (503, "loading model")],
        [(400, "unknown field: grammar")],
        [(400, "This model's maximum context length is 4096 tokens.")],
        [([{"reasoning": "Let me think"}], "length")],
    ],
)
def test_what_may_pass_is_tried_again(mock, before):
    mock.replies = [*before, GOOD]
    answer = open_named(mock.address).complete(ASKING, Control())
    assert (answer.text, answer.cut_off) == (" return a; }", False)
    assert (mock.heard[1][1] == mock.heard[-1][1]) == (before[0][0] == 429)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((429, "slow down"), "limits the rate"),
        ((401, f"{KEY} is wrong"), "refuses the key"),
        ((500, f"crashed on {KEY}"), r"status 500 \(crashed on \[key\]\)"),
        ((307, ""), "redirects"),
        (("silence", ""), "no answer in time"),
        (([{"content": 5}], "stop"), "OpenAI-compatible"),
    ],
)
def test_what_lasts_gets_one_message_without_the_key(mock, monkeypatch, reply, message):
    monkeypatch.setattr(connection, "RETRIES", 1)
    if reply[0] == "silence":
        monkeypatch.setattr(connection, "SILENT_SECONDS", 1.0)
    mock.replies = [reply]
    connect("site", mock.address, KEY, Control())
    with pytest.raises(SetupError, match=message) as raised:
        open_named("site").complete(ASKING, Control())
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("reply", "text", "cut_off"),
    [
        (
            saying("<think>\n```js\nfunction f(a) { no }\n```</think>Sure:\n```js\nfunction f( a ){ return a; }\n```"),
            " return a; }",
            False,
        ),
        (saying("Here:\n```js\nconst f = (a) => a;\n```"), "```js\nconst f = (a) => a;", False),
        (saying("```js\nconst f = (a) => a;\n```\nThis function", "length"), "```js\nconst f = (a) => a;", False),
        (saying(f"{START} return", "length"), " return", True),
        (saying(f"{START} return", None), " return", True),
    ],
)
def test_a_reply_is_read_from_where_its_code_begins(mock, reply, text, cut_off):
    mock.replies = [reply]
    answer = open_named(mock.address).complete(ASKING, Control())
    assert (answer.text, answer.cut_off) == (text, cut_off)


def test_the_environment_chooses_no_proxy_and_lends_no_key(mock, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, KEY)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        open_named(mock.address).complete(ASKING, Control())
    assert len(mock.heard) == 2 and not any(KEY in str(headers) for headers, _ in mock.heard)


def test_a_key_goes_only_to_its_own_address_and_a_model_is_chosen_by_name(mock):
    mock.models = [{"id": "coder:latest"}, {"id": "large", "owned_by": "vllm"}]
    with pytest.raises(InputError, match="coder:latest, large"):
        open_named(mock.address)
    connect("site", f"{mock.address}#coder", KEY, Control())
    assert (find_server(f"{mock.address}/#large").key, find_server(f"{mock.address}/other").key) == (KEY, "")
    open_named(f"{mock.address}#large").complete(ASKING, Control())
    assert mock.heard[-1][1]["model"] == "large" and "grammar" in mock.heard[-1][1]["structured_outputs"]


def test_a_project_file_cannot_choose_an_address(project, mock):
    project.write("lib.py", "def f(a):\n    return eval(a)\n")
    Path("workbench.toml").write_text(f'sources = ["lib.py"]\ntarget = "js"\nmodel = "{mock.address}"\n')
    for command in ("translate", "repair", "polish"):
        done = project.run(command)
        assert (done.returncode, "may not choose where code is sent" in done.stderr) == (2, True)
    assert mock.heard == []


@pytest.mark.parametrize(
    "text", ["ftp://host/v1", "http://", "http://host:x", f"http://me:{KEY}@host", f"http://host?key={KEY}"]
)
def test_addresses_that_cannot_be_used_are_not_repeated(text):
    with pytest.raises(InputError) as raised:
        parse_address(text)
    assert KEY not in str(raised.value)
