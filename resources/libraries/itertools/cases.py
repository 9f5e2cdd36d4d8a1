import copy
import itertools as it
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: list(it.islice(it.count(2, 1.5), 3)))
show(lambda: it.count(3))
show(lambda: it.repeat("a", 2))
show(lambda: list(it.islice(it.cycle("ab"), 1, 8, 3)))
show(lambda: list(it.cycle([])))
show(lambda: list(it.accumulate([1, 2, 3], initial=10)))
show(lambda: list(it.accumulate("abc", max)))
show(lambda: list(it.chain("a", [], [None])))
show(lambda: list(it.chain.from_iterable(["ab", "c"])))
show(lambda: list(it.compress("abc", [1, 0])))
show(lambda: list(it.dropwhile(str.isupper, "AbC")))
show(lambda: list(it.takewhile(str.isupper, "AbC")))
show(lambda: list(it.filterfalse(None, [0, 1, ""])))
show(lambda: list(it.starmap(pow, [(2, 3)])))
show(lambda: list(it.pairwise("abc")))
show(lambda: list(it.zip_longest("ab", "c", fillvalue=0)))
show(lambda: list(it.zip_longest()))
show(lambda: it.islice("a", -1))
show(lambda: it.cycle(1))
show(lambda: [(key, list(group)) for key, group in it.groupby("aAbbc", str.lower)])
show(lambda: [list(group) for _, group in list(it.groupby("aab"))])
show(lambda: [list(each) for each in it.tee(iter("ab"), 3)])
for size in range(5):
    show(lambda: list(it.permutations("abc", size)))
    show(lambda: list(it.combinations("abc", size)))
    show(lambda: list(it.combinations_with_replacement("ab", size)))
    show(lambda: list(it.product("ab", repeat=size)))
source = iter(range(10))
show(lambda: list(it.islice(source, 1, 6, 3)))
show(lambda: next(source))
show(lambda: isinstance(it.chain(), it.chain))
show(lambda: list(it.product("a", [])))
first_copy = it.tee("abc")[0]
show(lambda: (next(it.tee(first_copy)[0]), next(first_copy)))
show(lambda: it.tee("a", -1))
show(lambda: it.combinations("a", -1))
show(lambda: it.permutations("a", -1))
if sys.version_info >= (3, 14):
    show(lambda: list(it.batched("abcde", 2)))
    show(lambda: list(it.batched("abc", 2, strict=True)))
    show(lambda: copy.copy(it.count()))
show(lambda: it.zip_longest("a", fill=1))
