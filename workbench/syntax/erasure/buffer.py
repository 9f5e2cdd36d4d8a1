"""Edits of source text that preserve every line and byte offset."""

import re

from tree_sitter import Node


class SourceBuffer(bytearray):
    def blank_range(self, start: int, end: int) -> None:
        self[start:end] = re.sub(rb"[^\n]", b" ", self[start:end])

    def overwrite_node(self, node: Node, replacement: bytes = b"") -> None:
        """Replace `node` with `replacement`, which must not be longer, and spaces."""
        self.blank_range(node.start_byte, node.end_byte)
        self.overwrite_at(node.start_byte, replacement)

    def overwrite_at(self, offset: int, replacement: bytes) -> None:
        self[offset : offset + len(replacement)] = replacement
