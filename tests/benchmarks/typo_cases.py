"""Seeded mutants that change a program's code, for fitting and measuring the typo locator."""

import ast
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

from workbench.control import Control
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.corpus.learning import learn, sources_in, working
from workbench.naturalness.evaluation.mutants import KINDS, Mutation, mutate
from workbench.naturalness.lexing.compilers import UNCHANGED, ask_node, python_fault, python_tree
from workbench.naturalness.lexing.languages import SUFFIXES
from workbench.naturalness.lexing.python import PYTHON
from workbench.naturalness.lexing.tokens import LAYOUT, STRING, Edit, Lexed
from workbench.syntax.files import read_source

LEFT_OUT = frozenset({"test", "tests", "dist", "__pycache__", "site-packages", "encodings"})
# Slips that people and models often make, and the paper's kinds seldom or never: what to find, and what it becomes.
SLIPS = {
    "SwapLetters": (r"(?<=\w)([a-z])([a-z])", r"\2\1"),
    "ChangeCase": (r"\b[A-Za-z](?=[a-z]{2})|(?<=[a-z])[A-Z]", lambda found: found[0].swapcase()),
    "DropSeparator": (r"[,:]", ""),
    "DropCloser": (r"(?m)^[ \t]*[)\]}]\n|[)\]}]", ""),
    "ExtraCloser": (r"[)\]]", r"\g<0>\g<0>"),
    "DropQuote": (r"['\"`]", ""),
    "CutShort": (r"(?<=\S) (?=\S)", " #"),
}


@dataclass(frozen=True)
class Case:
    kind: str
    text: str
    line: int
    original: Lexed


def files_in(folders, language):
    """Those of 1 to 40 kB that compile."""
    paths = (path for folder in folders for path in sources_in(Path(folder), LEFT_OUT))
    wanted = [path for path in paths if SUFFIXES[path.suffix] is language and 1000 < path.stat().st_size < 40_000]
    return working([read_source(path) for path in wanted], Control())[0]


def corpus_of(files):
    with tempfile.TemporaryDirectory() as folder:
        learn([file.path for file in files], Path(folder, "corpus"), Control())
        return Corpus.open(Path(folder, "corpus"))


def meaning(lexed):
    """The program without its layout, comments and the content of its strings."""
    if lexed.language is not PYTHON:
        words = zip(lexed.words, lexed.shapes, strict=True)
        return [shape if shape == STRING else word for word, shape in words if word not in LAYOUT and word != ";"]
    if python_fault(lexed.text):
        return None
    tree = python_tree(lexed.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)):
            node.value = ""
    return ast.dump(tree)


def slip(lexed, kind, random):
    pattern, new = SLIPS[kind]
    if not (places := list(re.finditer(pattern, lexed.text))):
        return None
    found = random.choice(places)
    edit = Edit(*found.span(), new(found) if callable(new) else found.expand(new))
    return Mutation(kind, edit, lexed.line_at(edit.start))


def cases_from(files, language, count, seed, *, slips=False):
    """So many of each kind, each inside one line. Indentation means nothing in JavaScript, so it has nine kinds."""
    random, texts = Random(seed), [Lexed(file.text, language) for file in files]
    kinds = (*KINDS, *SLIPS) if language is PYTHON else (*KINDS[:-2], *list(SLIPS)[:-1])
    for kind in (kind for kind in kinds if slips or kind in KINDS):
        made = 0
        while made < (count // 2 if kind in SLIPS else count):
            lexed = random.choice(texts)
            for _ in range(20 * bool(lexed.tokens)):
                found = (slip if kind in SLIPS else mutate)(lexed, kind, random)
                if not found or found.token_type in ("NEWLINE", "INDENT", "DEDENT"):
                    continue
                if kind in KINDS and "\n" in found.edit.replacement + lexed.text[found.edit.start : found.edit.end]:
                    continue
                first, last, words = lexed.splice(found.edit)
                if first == last and not words:
                    continue
                changed = Lexed(found.edit.apply(lexed.text), language)
                if meaning(changed) != meaning(lexed) or _is_broken(changed):
                    made += 1
                    yield Case(kind, changed.text, found.line, lexed)
                    break


def _is_broken(lexed):
    return lexed.language is not PYTHON and ask_node([(lexed.text, "either", UNCHANGED)], Control()).faults[0]
