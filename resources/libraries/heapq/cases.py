import heapq
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


heap = [(5, "e"), (1, "a"), (4, "d"), (2, "b"), (9, "z")]
heapq.heapify(heap)
heapq.heappush(heap, (0, "o"))
show(lambda: heap)
show(lambda: heapq.heappop(heap))
show(lambda: heapq.heappushpop(heap, (3, "c")))
show(lambda: heapq.heapreplace(heap, (7, "g")))
show(lambda: heap)
show(lambda: heapq.heappop([]))
show(lambda: heapq.heappush((), 1))
show(lambda: heapq.nlargest(2, ["bb", "a", "cc"], key=len))
show(lambda: heapq.nsmallest(5, {3, 1}))
show(lambda: list(heapq.merge([1, 4], [2, 3])))
show(lambda: list(heapq.merge("ca", "db", key=str.upper, reverse=True)))
show(lambda: heapq.heapify(None))
show(lambda: list(heapq.merge([5, 1], [4, 3], reverse=True)))
if sys.version_info >= (3, 14):
    largest_first = [1, 5, 1.0, 9, 3, True, 7, 5.0]
    heapq.heapify_max(largest_first)
    show(lambda: (heapq.heappush_max(largest_first, 8), largest_first))
    show(lambda: (heapq.heappop_max(largest_first), heapq.heapreplace_max(largest_first, 0), largest_first))
    show(lambda: (heapq.heappushpop_max(largest_first, 2), heapq.heappushpop_max(largest_first, 20), largest_first))
    show(lambda: heapq.heappop_max([]))
