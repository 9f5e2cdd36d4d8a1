"""Tiny GGUF files, which have a true header and cannot be run."""

import gguf
import numpy as np


def write_gguf(path, fill=0.0):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, "qwen2")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_K_M)
    writer.add_block_count(28)
    writer.add_context_length(32768)
    writer.add_embedding_length(3584)
    writer.add_head_count(28)
    writer.add_head_count_kv(4)
    writer.add_token_list(["a", "bc", "é"])
    writer.add_token_types([1, 1, 1])
    for name in ("first", "last"):
        writer.add_tensor(name, np.full((1000, 100), fill, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
