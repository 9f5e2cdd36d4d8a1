"""Words that a word could be a slip for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from string import ascii_letters, ascii_lowercase, digits

MAX_WORD = 60
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?=[a-z])")


def _without_one(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word))}


def one_letter_from(word: str) -> set[str]:
    """With one character fewer or one more."""
    if len(word) > MAX_WORD:
        return set()
    letters = digits + "." if word[0].isdigit() else ascii_letters + digits + "_"
    longer = {word[:at] + letter + word[at:] for at in range(len(word) + 1) for letter in letters}
    return (_without_one(word) | longer) - {""}


class Speller:
    """Finds the words that differ in one character, in two neighbours' order, or only in case and underscores."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for word in words:
            for key in self._keys(word):
                self._by_key[key].append(word)

    @staticmethod
    def _keys(word: str) -> set[str]:
        return {word, " " + word.lower().replace("_", ""), *(_without_one(word) if len(word) <= MAX_WORD else ())}

    def near(self, word: str) -> list[str]:
        return sorted({other for key in self._keys(word) if key for other in self._by_key.get(key, ())} - {word})


class Parts:
    """The plain words that names are made of, as in `get_value` and `getValue`."""

    def __init__(self, text: str, in_corpus: Callable[[Iterable[str]], list[str]]) -> None:
        self._in_corpus = in_corpus
        names = set(re.findall(r"\w+", text))  # With the words of comments and strings.
        self._counts = Counter(part for name in names for part in set(map(str.lower, _PART.findall(name))))

    def _is_odd(self, part: str, own: int) -> bool:
        if len(part) == 1 or part.isdigit():
            return not part.isupper()
        return self._counts[part.lower()] <= own and not self._in_corpus([part.lower(), part.title(), part.upper()])

    def odd_in(self, name: str, *, is_in_text: bool) -> list[str]:
        """Those that are neither in another word of the text nor in the corpus."""
        return [part for part in _PART.findall(name) if self._is_odd(part, is_in_text)]

    def mended(self, name: str) -> list[str]:
        """The names, one letter away, that have no odd part; those with the text's commonest parts first."""
        odd = self.odd_in(name, is_in_text=True)
        if not 0 < len(odd) <= 3 or not 4 < len(name) <= MAX_WORD:
            return []
        options = _without_one(name)
        if len(odd) == 1:
            part = odd[0].lower()
            longer = {part[:at] + letter + part[at:] for at in range(len(part) + 1) for letter in ascii_lowercase}
            case = str.upper if odd[0].isupper() else str.title if odd[0].istitle() else str.lower
            options.update(name.replace(odd[0], case(new), 1) for new in longer if self._counts[new])
        good = (new for new in options if new.isidentifier() and not self.odd_in(new, is_in_text=True))
        return sorted(
            good, key=lambda new: (-min((self._counts[p.lower()] for p in _PART.findall(new)), default=0), new)
        )


def halves(word: str, known: frozenset[str]) -> Iterator[tuple[str, str, str]]:
    """Ways to read the word as two known ones, with nothing or a third between them."""
    if len(word) > MAX_WORD:
        return
    for first in range(1, len(word)):
        if word[:first] in known:
            for last in range(first, len(word)):
                if word[last:] in known and (first == last or word[first:last] in known or word[first:last].isdigit()):
                    yield word[:first], word[first:last], word[last:]
