# ruff: noqa
"""The built-in iterators are lazy, are used up, and go on after a `break` or an exception."""


def noisy(items):
    for item in items:
        print("giving", item)
        yield item


def laziness():
    pairs = zip(noisy("ab"), noisy([1, 2, 3]))
    print("made", next(pairs), list(pairs), list(pairs))
    print(any(map(bool, noisy([0, 1, 2]))), 2 in filter(None, noisy([0, 2, 3])))
    for numbered in (
        enumerate("abc", 2**53 - 1),
        reversed([1, 2, 3]),
        iter(range(3)),
        iter({1: 1, 2: 2}),
        iter({7, 8}),
    ):
        for _ in numbered:
            break
        print(iter(numbered) is numbered, list(numbered), next(numbered, "done"))
    shared = iter(range(7))
    print(list(zip(shared, shared)))


def after_an_exception():
    numbers = map(int, ["1", "x", "3"])
    try:
        print(list(numbers))
    except ValueError as error:
        print(error, list(numbers))


def growing_list():
    queue = [1]
    for item in queue:
        if item < 20:
            queue.append(item * 3)
    print(queue)


class Version:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        print(self.number, "<", other.number)
        return self.number < other.number


def ordering():
    print([version.number for version in sorted(map(Version, [3, 1, 2, 1]))])
    words = ["bb", "a", "cc", "d"]
    print(sorted(words, key=len, reverse=True), max(words, key=len), min(words, key=len), min([], default=None))
    print(sorted(["😀", "\uffee", "z"]) == ["z", "\uffee", "😀"], sorted([2, 1.0, True, 2**70, 0.5]))
    try:
        words.sort(key=lambda word: words.append(word) or 0)
    except ValueError as error:
        print(error, words)


laziness()
after_an_exception()
growing_list()
ordering()
