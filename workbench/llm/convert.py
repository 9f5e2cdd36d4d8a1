"""A SmolLM2 or Granite checkpoint as a quantised GGUF file, with numpy alone."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from workbench.control import Control

Tensor = NDArray[np.float32]
_PRE_TOKENISERS = {"llama": "smollm", "granite": "refact"}  # By llama.cpp's names.


def convert_to_gguf(folder: Path, path: Path, name: str, quantisation: str, control: Control) -> None:
    """`quantisation` is `q8_0` or `q4_0`. The embeddings always have 8 bits, since they also give the logits."""
    config = json.loads((folder / "config.json").read_bytes())
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation.upper()}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    _add_sizes(writer, config)
    _add_vocabulary(writer, folder, _PRE_TOKENISERS[config["model_type"]])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, tensor in (item for file in sorted(folder.glob("*.safetensors")) for item in _tensors(file)):
        control.report("Converting to GGUF")
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = _interleaved(tensor, heads if "q_proj" in key else shared_heads)
        precision = quantisation.upper() if ".layers." in key else "Q8_0"
        kind = gguf.GGMLQuantizationType[precision if tensor.ndim == 2 else "F32"]
        writer.add_tensor(
            names.get_name(key, try_suffixes=[".weight"]) or key, gguf.quantize(tensor, kind), raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_sizes(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """The safetensors library cannot give bfloat16 to numpy, and the format is only a JSON index and raw data."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        index: dict[str, Any] = json.loads(file.read(size))
        index.pop("__metadata__", None)
        for key, entry in index.items():
            start, end = entry["data_offsets"]
            file.seek(8 + size + start)
            raw = np.frombuffer(file.read(end - start), {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}[entry["dtype"]])
            values = (
                (raw.astype(np.uint32) << 16).view(np.float32) if entry["dtype"] == "BF16" else raw.astype(np.float32)
            )
            yield key, values.reshape(entry["shape"])


def _interleaved(weights: Tensor, heads: int) -> Tensor:
    """The checkpoint keeps the two halves of each rotary pair apart; llama.cpp wants them adjacent."""
    halves = weights.reshape(heads, 2, weights.shape[0] // heads // 2, -1)
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, pre_tokeniser: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokeniser)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    tokens_of_note = gguf.SpecialVocab(folder, load_merges=True)
    tokens_of_note.add_special_token.setdefault("bos", False)
    tokens_of_note.add_to_gguf(writer, quiet=True)
