import bisect


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


items = [1, 2, 2, 4]
bisect.insort(items, 2.0)
bisect.insort_left(items, 4.0, key=abs)
show(lambda: items)
show(
    lambda: (
        bisect.bisect_left(items, 2),
        bisect.bisect(items, 2, hi=3),
        bisect.bisect_left(range(10**12), 10**20, key=lambda n: n * n),
    )
)
show(lambda: bisect.bisect(items, 1, -1))
