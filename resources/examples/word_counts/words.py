"""Counting the words of a text."""


def count_words(text):
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def longest_word(text):
    longest = ""
    for word in text.split():
        if len(word) > len(longest):
            longest = word
    return longest


def commonest(text, how_many=3):
    """The most frequent words. Those that tie come in alphabetical order."""
    counts = count_words(text)
    return sorted(counts, key=lambda word: (-counts[word], word))[:how_many]
