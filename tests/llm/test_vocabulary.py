"""Prompts are held to llama.cpp's own tokens, on the vocabularies and templates that it bundles."""

import re
from datetime import date
from functools import cache

import llama_cpp
import pytest
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from model_vocabulary import Vocabulary

CHAT = [("user", "Translate this:\n\n    x = 1\n"), ("assistant", "```js\nx = 1;\n```"), ("user", "And é = [2]?")]
START = "```js\nconst"
LLAMA_2 = "{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }} [/INST]{% else %}{{ m.content }}{{ eos_token }}{% endif %}{% endfor %}"
PAIRS = {
    "llama-spm": None,
    "phi-3": "microsoft-Phi-3.5-mini-instruct",
    "llama-bpe": "meta-llama-Llama-3.1-8B-Instruct",
    "qwen2": "Qwen-Qwen2.5-7B-Instruct",
}


@pytest.fixture(scope="module")
def opened(llama_files):
    @cache
    def load(name):
        return llama_cpp.Llama(str(llama_files / f"ggml-vocab-{name}.gguf"), vocab_only=True, verbose=False)

    def open_(name, template=None):
        ours = Vocabulary(load(name).model)
        ours.template = (llama_files / f"templates/{template}.jinja").read_text() if template else LLAMA_2
        return ours, load(name)

    return open_


@pytest.mark.parametrize("name", [*PAIRS, "refact", "deepseek-coder"])
def test_plain_text_has_the_tokens_that_llama_cpp_expects(opened, llama_files, name):
    texts = (llama_files / f"ggml-vocab-{name}.gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")
    lines = (llama_files / f"ggml-vocab-{name}.gguf.out").read_text().splitlines()
    assert list(map(opened(name)[0].tokens, texts[:-1])) == [list(map(int, line.split())) for line in lines]


@pytest.mark.parametrize(("name", "template"), PAIRS.items())
def test_a_chat_has_the_tokens_of_its_whole_text_and_one_start_token(opened, name, template):
    ours, theirs = opened(name, template)
    first, last = (
        theirs.detokenize([token], special=True).decode().strip() for token in (theirs.token_bos(), theirs.token_eos())
    )
    text = Jinja2ChatFormatter(ours.template, last, first)(messages=[{"role": a, "content": b} for a, b in CHAT]).prompt
    tokens = ours.chat_tokens(CHAT, START)
    assert tokens == theirs.tokenize((text + START).encode(), add_bos=not text.startswith(first), special=True)
    assert (tokens[0] == theirs.token_bos() != tokens[1]) == (name != "qwen2")


@pytest.mark.parametrize(("name", "spelled"), [("llama-spm", "</s>"), ("qwen2", "<|im_end|>"), ("phi-3", "<|end|>")])
def test_a_control_token_in_the_users_code_stays_text(opened, name, spelled):
    ours, theirs = opened(name, PAIRS[name])
    code, control = f"mark = '{spelled}\0'", ours.tokens(spelled, special=True)[-1]
    usual, tokens = (ours.chat_tokens([("user", text)], START) for text in ("mark = ''", code))
    assert tokens.count(control) == usual.count(control)
    assert code.encode() in theirs.detokenize(tokens)
    assert tokens[:2] == usual[:2] and tokens[-4:] == usual[-4:]


def test_no_bundled_template_leaves_the_answer_inside_reasoning(opened, llama_files):
    names = [file.stem for file in (llama_files / "templates").glob("*.jinja")]
    names = [
        name for name in names if "think>" in (llama_files / f"templates/{name}.jinja").read_text() or "oss" in name
    ]
    texts = {name: opened("qwen2", name)[0].chat_text(CHAT) for name in names}
    assert sum(map(bool, texts.values())) > 0.8 * len(names)
    assert [name for name, text in texts.items() if re.search(r"<(\w+:)?think>\s*\Z", text or "")] == []
    assert re.search(r"<think>\s*</think>\s*\Z", texts["deepseek-ai-DeepSeek-R1-Distill-Qwen-32B"])
    assert texts["openai-gpt-oss-120b"].endswith("<|channel|>final<|message|>")
    assert date.today().strftime("%B %d, %Y") not in texts["ibm-granite-granite-3.3-2B-Instruct"]


def test_reasoning_that_a_template_always_opens_is_closed(opened):
    ours, _ = opened("qwen2")
    ours.template = "{{ messages[0].content }}<think>{{ '\n' }}"
    assert ours.chat_text([("user", "Hello")]) == "Hello<think>\n\n</think>\n\n"
