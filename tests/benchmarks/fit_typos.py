"""Fits resources/typo_weights.toml, as a conditional logit over each mutant's candidate edits.

    fit_typos.py collect python|javascript SAMPLES FOLDER...    a third of the files are mutated, the others learned
    fit_typos.py fit SAMPLES...

Collecting uses the present weights to choose which edits to compile, so do both twice after a large change.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from typo_cases import cases_from, corpus_of, files_in

from workbench.control import Control
from workbench.naturalness.lexing.languages import LANGUAGES
from workbench.naturalness.typos.compiling import Outcome, try_edits
from workbench.naturalness.typos.locator import analyse_text
from workbench.naturalness.typos.ranking import rank
from workbench.paths import RESOURCES

COUNT = 180  # Mutants of each kind; of those that do not compile, every other one is used.
FALSE_ALARMS = 0.015  # The share of clean, unseen files that may get a confident suspect.
PENALTY = 0.05


def sample(text, language, corpus, case=None, *, skip_broken=False):
    """Whether the text is broken, and for each edit: its signs, whether it is on the line, undoes it, and may compile."""
    analysis = analyse_text(text, language.name, corpus, Control())
    if analysis.fault and skip_broken:
        return None
    candidates, words = rank(analysis), analysis.lexed.words
    outcomes = try_edits(analysis, [item.proposal.edit for item in candidates[:80]], 10 if analysis.fault else 3)
    rows = []
    for place, item in enumerate(candidates):
        first, last, new = item.splice
        on_line = bool(case) and analysis.lexed.line_at(item.proposal.edit.start) == case.line
        undoes = on_line and words[:first] + new + words[last:] == case.original.words
        compiles = outcomes[place] is Outcome.COMPILES if place < len(outcomes) else not analysis.fault
        rows.append((item.signs, on_line, undoes, compiles or undoes))
    return bool(analysis.fault), bool(case), rows


def collect(name, output, *folders):
    language = LANGUAGES[name]
    files = files_in(folders, language)
    edited = files[::3]
    unseen, known = corpus_of([file for file in files if file not in edited]), corpus_of(files)
    samples = [sample(file.text, language, unseen) for file in edited]
    samples += [sample(file.text, language, known) for file in edited[::6]]
    for number, case in enumerate(cases_from(edited, language, COUNT, seed=7, slips=True)):
        corpus = known if number % 9 == 0 else None if number % 7 == 0 else unseen
        samples.append(sample(case.text, language, corpus, case, skip_broken=number % 2))
    Path(output).write_bytes(pickle.dumps([item for item in samples if item]))


class Problem:
    """All the edits of all the samples as one matrix. Each sample of a text that compiles also has an empty row: no edit."""

    def __init__(self, samples, broken):
        groups = [
            rows + [({}, not mutant, not mutant, True)] * (not broken)
            for is_broken, mutant, rows in samples
            if is_broken == broken
        ]
        self.clean = np.array([not mutant for is_broken, mutant, _ in samples if is_broken == broken])
        rows = [row for group in groups for row in group]
        self.names = sorted({name for signs, *_ in rows for name in signs})
        columns = {name: at for at, name in enumerate(self.names)}
        self.matrix = np.zeros((len(rows), len(columns)), np.float32)
        for at, (signs, *_) in enumerate(rows):
            self.matrix[at, [columns[name] for name in signs]] = list(signs.values())
        self.on_line, self.undoes, self.compiles = (np.array([row[part] for row in rows]) for part in (1, 2, 3))
        self.sizes = [len(group) for group in groups]
        self.starts = np.cumsum([0, *self.sizes[:-1]])

    def per_sample(self, reduce, values):
        return np.repeat(reduce.reduceat(values, self.starts), self.sizes)

    def gradient(self, weights):
        scores = (self.matrix @ weights).astype(np.float64)
        odds = np.exp(scores - self.per_sample(np.maximum, scores)) + 1e-200
        pull = np.zeros_like(odds)
        for right, rivals, share in (
            (self.on_line & self.compiles, self.compiles, 1),
            (self.undoes, self.compiles, 1),
            (self.undoes, True, 0.25),
        ):
            wanted, total = (self.per_sample(np.add, odds * chosen) for chosen in (right, rivals))
            pull += share * (wanted > 0) * odds * (rivals / (total + 1e-300) - right / (wanted + 1e-300))
        return pull.astype(np.float32) @ self.matrix + PENALTY * weights

    def fit(self):
        """By Adam."""
        weights, mean, spread = (np.zeros(len(self.names), np.float32) for _ in range(3))
        for step in range(1, 301):
            gradient = self.gradient(weights)
            mean, spread = 0.9 * mean + 0.1 * gradient, 0.98 * spread + 0.02 * gradient**2
            weights -= 0.25 * (1.02 - step / 300) * mean / (np.sqrt(spread / (1 - 0.98**step)) + 1e-6)
        return weights

    def best(self, weights):
        """Each sample's best score, and whether that edit is on the line and undoes the mutation."""
        scores = np.where(self.compiles & self.matrix.any(axis=1), self.matrix @ weights, -1e9)
        is_best = scores == self.per_sample(np.maximum, scores)
        found = (
            np.logical_or.reduceat(is_best & self.compiles & right, self.starts)
            for right in (self.on_line, self.undoes)
        )
        return np.maximum.reduceat(scores, self.starts), *found


def fit(*paths):
    samples = [item for path in paths for item in pickle.loads(Path(path).read_bytes()) if item[2]]
    lines = ["# Written by tests/benchmarks/fit_typos.py. The signs are in workbench/naturalness/typos/features.py."]
    for table, broken in (("broken", True), ("compiling", False)):
        problem = Problem(samples, broken)
        weights = problem.fit()
        scores, found, undone = problem.best(weights)
        possible = np.logical_or.reduceat(problem.undoes, problem.starts)[~problem.clean].mean()
        print(
            f"{table}: {found[~problem.clean].mean():.3f} of {sum(~problem.clean)} found, {undone[~problem.clean].mean():.3f} undone; the undoing edit is tried in {possible:.3f}"
        )
        lines += [
            "",
            f"[{table}]",
            *(f"{name} = {weight:.2f}" for name, weight in zip(problem.names, weights, strict=True)),
        ]
    least = np.quantile(scores[problem.clean], 1 - FALSE_ALARMS)
    print(f"confident above {least:.2f}: {(found & (scores > least))[~problem.clean].mean():.3f} of those that compile")
    lines += ["", "[confidence]", f"least_score = {least:.2f}", ""]
    (RESOURCES / "typo_weights.toml").write_text("\n".join(lines))


if __name__ == "__main__":
    {"collect": collect, "fit": fit}[sys.argv[1]](*sys.argv[2:])
