"""The typo locator on seeded mutants of a folder: `typos.py python|javascript known|unseen FOLDER [--misses]`.

Every fifth file is mutated. `known` learns all the files, and `unseen` only the others.
"""

import sys

from typo_cases import cases_from, corpus_of, files_in

from workbench.naturalness.lexing.languages import LANGUAGES
from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.typos.locator import examine

COUNT = 50  # Of each kind.


def main(name, mode, folder, *flags):
    language = LANGUAGES[name]
    files = files_in([folder], language)
    edited = files[::5]
    corpus = corpus_of([file for file in files if mode == "known" or file not in edited])
    results = []
    for case in cases_from(edited, language, COUNT, seed=1):
        seen = examine(case.text, name, corpus, top=1)
        first = next(iter(seen.suspects), None)
        found = bool(first) and first.line == case.line
        undone = (
            found and bool(first.edit) and Lexed(first.edit.apply(case.text), language).words == case.original.words
        )
        results.append((bool(seen.fault), found, undone, bool(seen.fault) and seen.fault.line == case.line))
        if "--misses" in flags and not undone:
            before, after = (text.split("\n")[case.line - 1].strip()[:90] for text in (case.original.text, case.text))
            print(
                "broken" if seen.fault else "compiles",
                "found" * found,
                case.line,
                f"{before!r} -> {after!r}:",
                first and (first.line, first.suggestion),
            )
    for label, chosen in (("all", (True, False)), ("do not compile", (True,)), ("compile", (False,))):
        group = [result[1:] for result in results if result[0] in chosen]
        found, undone, compiler = (sum(column) / len(group) for column in zip(*group, strict=True))
        print(
            f"{label}: {len(group)} mutants, line found {found:.3f}, exactly undone {undone:.3f}; compiler's line {compiler:.3f}"
        )
    flagged = [(file.path.name, found[0]) for file in edited if (found := examine(file.text, name, corpus).suspects)]
    print(f"clean files flagged: {len(flagged)} of {len(edited)}", *(flagged if "--misses" in flags else ()))


if __name__ == "__main__":
    main(*sys.argv[1:])
