"""Tells cffi how to build the C engines. The declarations come from each engine's own header."""

import os
from pathlib import Path

from cffi import FFI


def _engine(name: str, package: str) -> FFI:
    header = Path(f"native/{name}.h").read_text(encoding="utf-8")
    engine = FFI()
    engine.cdef(header.partition("/* BINDINGS BEGIN */")[2].partition("/* BINDINGS END */")[0])
    engine.set_source(
        f"workbench.{package}._{name}",
        f'#include "{name}.h"',
        sources=sorted(path.as_posix() for path in Path("native").glob(f"{name}_*.c")),
        depends=sorted(path.as_posix() for path in Path("native").glob(f"{name}*.h")),
        include_dirs=["native"],
        libraries=[] if os.name == "nt" else ["m"],
        extra_compile_args=["/std:c11"] if os.name == "nt" else ["-std=c11", "-O2"],
    )
    return engine


trace = _engine("trace", "execution")
ngram = _engine("ngram", "naturalness")
