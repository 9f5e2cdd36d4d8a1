"""The arguments that SOURCE's own code gives to its public functions, which show what those are for."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from workbench_child.boundary import Encoder
from workbench_child.callables import RESUMABLE
from workbench_child.handles import Handles
from workbench_child.origins import Origins

MAX_SAMPLES = 12  # For each function.
MAX_PARTS = 200


class _Describer(Encoder):
    def instance(self, value: Any, placed: bool) -> Any:
        return self.by_name(value) or ["object", type(value).__name__, None]


class Sampler:
    """`hear` is a trace function."""

    def __init__(self, origins: Origins, keys: dict[CodeType, str]) -> None:
        self.origins, self.keys = origins, keys
        self.counts: Counter[str] = Counter()
        self.samples: dict[str, dict[str, Any]] = {}  # Of the scenario that runs: one for each function.

    def hear(self, frame: FrameType, *_: object) -> None:
        code = frame.f_code
        key = self.keys.get(code)
        if key is None or key in self.samples or self.counts[key] >= MAX_SAMPLES:
            return
        if code.co_flags & RESUMABLE and len(frame.f_locals) > code.co_argcount + code.co_kwonlyargcount:
            return  # It has begun, and may have assigned its parameters.
        self.counts[key] += 1
        sample = self.samples[key] = {}
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            encoder = _Describer(Handles(weak=False), self.origins)
            encoder.left = MAX_PARTS
            with suppress(Exception):
                sample[name] = encoder.encode(frame.f_locals[name])

    def take(self) -> dict[str, dict[str, Any]]:
        taken, self.samples = self.samples, {}
        return taken
