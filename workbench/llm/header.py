"""What a GGUF file says of itself.

The gguf package takes seconds to index a vocabulary, and listing models must work without it, so this skips arrays.
"""

import mmap
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.errors import InputError, SetupError

FIRST_CONTEXT = 4096  # Tokens. The worker starts with this, and grows it when a prompt needs more.
MOST_CONTEXT = 32_768
BUFFER_BYTES = 250 << 20  # llama.cpp's scratch space and the child's own Python.
SPLIT = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)

_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9
_QUANTISATIONS = {
    0: "F32", 1: "F16", 2: "Q4_0", 3: "Q4_1", 7: "Q8_0", 8: "Q5_0", 9: "Q5_1", 10: "Q2_K", 11: "Q3_K_S", 12: "Q3_K_M",
    13: "Q3_K_L", 14: "Q4_K_S", 15: "Q4_K_M", 16: "Q5_K_S", 17: "Q5_K_M", 18: "Q6_K", 19: "IQ2_XXS", 20: "IQ2_XS",
    21: "Q2_K_S", 22: "IQ3_XS", 23: "IQ3_XXS", 24: "IQ1_S", 25: "IQ4_NL", 26: "IQ3_S", 27: "IQ3_M", 28: "IQ2_S",
    29: "IQ2_M", 30: "IQ4_XS", 31: "IQ1_M", 32: "BF16", 36: "TQ1_0", 37: "TQ2_0", 38: "MXFP4",
}  # fmt: skip


@dataclass(frozen=True)
class Header:
    size: int  # In bytes, of all its parts.
    architecture: str
    quantisation: str
    context: int
    cache_bytes_per_token: int
    has_chat_template: bool
    layer_count: int

    def memory(self, context: int = FIRST_CONTEXT) -> int:
        """The bytes that running it should take."""
        return self.size + self.cache_bytes_per_token * min(context, self.context) + BUFFER_BYTES

    def estimate_host_memory(self, gpu_layers: int) -> int:
        """Return the bytes of main memory that it needs with `gpu_layers` of its layers on a GPU."""
        total_layers = self.layer_count + 1  # llama.cpp counts the output layer too.
        offloaded_layers = min(gpu_layers, total_layers) if self.layer_count else 0
        return self.memory() - (self.memory() - BUFFER_BYTES) * offloaded_layers // total_layers


class _Reader:
    def __init__(self, data: mmap.mmap) -> None:
        self.data, self.at = data, 4

    def number(self, form: str) -> Any:
        (value,) = struct.unpack_from(f"<{form}", self.data, self.at)
        self.at += struct.calcsize(form)
        return value

    def text(self) -> str:
        size = self.number("Q")
        self.at += size
        return self.data[self.at - size : self.at - max(size - 200, 0)].decode(errors="replace")

    def value(self, kind: int) -> Any:
        """An array stands for its first item."""
        if kind != _ARRAY:
            return self.text() if kind == _STRING else self.number(_NUMBERS[kind])
        kind, count = self.number("I"), self.number("Q")
        first = self.value(kind) if count and kind != _ARRAY else None
        if kind != _STRING:
            self.at += struct.calcsize(_NUMBERS[kind]) * max(count - 1, 0)
        for _ in range(count - 1 if kind == _STRING else 0):
            self.at += 8 + struct.unpack_from("<Q", self.data, self.at)[0]
        return first

    def fields(self) -> dict[str, Any]:
        if self.number("I") not in (2, 3):
            raise ValueError("unknown version")
        tensors, count = self.number("Q"), self.number("Q")
        if max(tensors, count) > 100_000:
            raise ValueError("too many entries")
        fields = {self.text(): self.value(self.number("I")) for _ in range(count)}
        last = 0
        for _ in range(tensors):
            self.text()
            dimensions = self.number("I")
            self.at += 8 * dimensions + 4
            last = max(last, self.number("Q"))
        if self.at + last > len(self.data):
            raise ValueError("its tensors lie past its end")
        return fields


def parts_of(path: Path) -> list[Path]:
    """A large model may be split into NAME-00001-of-00002.gguf and so on."""
    found = SPLIT.search(path.name)
    if found is None:
        return [path]
    return [path.with_name(SPLIT.sub(f"-{n:05}-of-{found[2]}", path.name)) for n in range(1, max(int(found[2]), 1) + 1)]


def read_header(path: Path) -> Header:
    parts = parts_of(path)
    if missing := next((part for part in parts if not part.is_file()), None):
        raise InputError(f"{missing} is missing. Copy every file of the model into one folder.")
    fields = [_fields(part) for part in parts][0]  # noqa: RUF015 - Each part is checked.
    architecture = str(fields.get("general.architecture", "unknown"))

    def count(name: str) -> int:
        value = fields.get(f"{architecture}.{name}")
        return max(value, 0) if isinstance(value, int) else 0

    heads = count("attention.head_count")
    width = count("attention.key_length") or count("embedding_length") // max(heads, 1)
    return Header(
        sum(part.stat().st_size for part in parts),
        architecture,
        _QUANTISATIONS.get(fields.get("general.file_type", -1), "unknown"),
        count("context_length"),
        4 * count("block_count") * (count("attention.head_count_kv") or heads) * width,  # Keys and values, in F16.
        "tokenizer.chat_template" in fields,
        count("block_count"),
    )


def _fields(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{path} is not a GGUF model. Give a .gguf file.")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return _Reader(data).fields()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except struct.error, KeyError, ValueError, OverflowError:
        raise SetupError(f"{path} is cut short or damaged. Copy or fetch it again.") from None
