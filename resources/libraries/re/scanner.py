"""The lexer that `re` offers beside its functions."""

from re import _scannerRejectsGroups, compile


class Scanner:
    def __init__(self, lexicon, flags=0):
        self.lexicon = lexicon
        self._patterns = [(compile(phrase, flags), action) for phrase, action in lexicon]
        if _scannerRejectsGroups and any(pattern.groups for pattern, _ in self._patterns):
            raise ValueError("Cannot use capturing groups in re.Scanner")

    def scan(self, string):
        results = []
        position = 0
        while True:
            attempts = ((pattern.match(string, position), action) for pattern, action in self._patterns)
            match, action = next((attempt for attempt in attempts if attempt[0]), (None, None))
            if not match or match.end() == position:
                return results, string[position:]
            if callable(action):
                self.match = match
                action = action(self, match.group())
            if action is not None:
                results.append(action)
            position = match.end()
