"""Random patterns on random texts. Give a seed and a count as arguments to try others."""

import random
import re
import sys

ATOMS = [
    *"aaabbbc.AKs é😀ß",
    *r"\w \W \d \s \S \b \B ^ $ \A \Z \n \1 \2 (?P=x) [ab] [^a] [a-cé] [\W\d] [^\W_] [^\Sa] [K-Zß] \x61 \u017f".split(),
]
GROUPS = ["(", "(", "(", "(?:", "(?:", "(?P<x>", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?i:", "(?-i:", "(?s:", "(?a:"]
REPEATS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{,2}", "{1,2}?", "{2,}"]
SYNTAX = [*r"()()[]{}?*+|\\\^$-,:=!<>#12Paixg08 ", "(?", "(?P", "\n"]
LETTERS = "aaaabbbcAKk\u017fs1_ \né😀ß"
FLAGS = [0, 0, 0, re.I, re.M, re.S, re.A, re.I | re.A, re.X]


def random_item(draw, depth):
    if depth == 0 or draw.random() < 0.55:
        atom = draw.choice(ATOMS)
        return atom + draw.choice(["", "", "", "", "*+", "?+", *REPEATS[:4]]) if atom[-1] not in "bB^$AZ" else atom
    opening = draw.choice([*GROUPS, "(?(1)"])
    return opening + random_pattern(draw, depth - 1) + ")" + draw.choice([""] * 8 + REPEATS)


def random_pattern(draw, depth):
    choices = range(draw.choice([1, 1, 2]))
    return "|".join("".join(random_item(draw, depth) for _ in range(draw.choice([0, 1, 1, 2, 2, 3]))) for _ in choices)


def random_case(draw):
    is_noise = draw.random() < 0.2
    pattern = "".join(draw.choices(SYNTAX, k=draw.randint(1, 7))) if is_noise else random_pattern(draw, 3)
    texts = ["".join(draw.choices(LETTERS, k=draw.randint(0, 7))) for _ in range(3)]
    return pattern, int(draw.choice(FLAGS)), texts


def described(match):
    return match and (match.regs, match.lastindex)


def outcome(pattern, flags, texts):
    try:
        compiled = re.compile(pattern, flags)
    except re.error as error:
        return str(error)
    return [
        (
            [described(match) for match in compiled.finditer(text)],
            described(compiled.fullmatch(text)),
            described(compiled.match(text, 1, 5)),
            compiled.sub(r"<\g<0>>", text),
        )
        for text in texts
    ]


if __name__ == "__main__":
    seed, count = map(int, sys.argv[1:] or (1, 1500))
    generator = random.Random(seed)
    for _ in range(count):
        case = random_case(generator)
        print(case, outcome(*case))
