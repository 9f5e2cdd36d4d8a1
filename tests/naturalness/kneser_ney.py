"""Interpolated modified Kneser-Ney, written for reading: the twin that the C engine is held to."""

from collections import Counter, defaultdict


class Twin:
    def __init__(self, sentences, order):
        self.order = order
        raw = Counter()
        for sentence in sentences:
            words = ("<s>", *sentence, "</s>")
            raw.update(
                words[start:end] for end in range(2, len(words) + 1) for start in range(max(0, end - order), end)
            )
        self.counts = Counter({gram: count for gram, count in raw.items() if len(gram) == order or gram[0] == "<s>"})
        self.counts.update(gram[1:] for gram in raw if len(gram) > 1)
        self.successors = defaultdict(list)
        for gram, count in self.counts.items():
            self.successors[gram[:-1]].append(count)
        self.seen = Counter((len(gram), count) for gram, count in self.counts.items())

    def discount(self, length, count):
        count = min(count, 3)
        once, twice = self.seen[length, 1], self.seen[length, 2]
        if not count or not self.seen[length, count]:
            return count
        scale = once / (once + 2 * twice) if once or twice else 1
        return max(0, count - (count + 1) * scale * self.seen[length, count + 1] / self.seen[length, count])

    def chance(self, context, word):
        lower = self.chance(context[1:], word) if context else 1 / max(1, len(self.successors[()]))
        if not (counts := self.successors[context]):
            return lower
        length, count = len(context) + 1, self.counts[(*context, word)]
        spared = sum(self.discount(length, each) for each in counts)
        return (count - self.discount(length, count) + spared * lower) / sum(counts)

    def chances(self, sentence):
        words = ("<s>", *sentence, "</s>")
        return [
            max(1e-20, self.chance(words[max(0, at + 1 - self.order) : at], words[at])) for at in range(1, len(words))
        ]
