import copy
import sys
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, defaultdict, deque, namedtuple


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


queue = deque("abc", maxlen=4)
queue.extendleft("xy")
queue.rotate(-1)
show(lambda: queue)
show(lambda: (queue[-1], queue.index("a"), queue.maxlen, list(reversed(queue)), queue * 2, queue == list(queue)))
show(lambda: queue.insert(0, 1))
show(lambda: queue[:1])
show(lambda: deque().pop())
show(lambda: copy.deepcopy(queue))
show(lambda: [queue.pop() for _ in queue])
show(lambda: isinstance(queue, list))
show(lambda: deque([1]) < deque([2]))
groups = defaultdict(list, a=[1])
groups[1, 2].append(2)
show(lambda: groups)
show(lambda: groups.get("b"))
show(lambda: groups | {"c": 1})
show(lambda: copy.deepcopy(groups))
show(lambda: defaultdict()["a"])
show(lambda: groups == dict(groups))
ordered = OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("c", last=False)
show(lambda: ordered)
show(lambda: ordered == OrderedDict(a=1, b=2, c=3))
show(lambda: ordered.popitem(last=False))
show(lambda: ordered.pop("z", default=0))
show(lambda: copy.copy(ordered))
show(lambda: OrderedDict.fromkeys("ab"))
show(lambda: list(reversed(ordered.items())))
counts = Counter("abracadabra")
counts.subtract(a=7)
show(lambda: counts)
show(lambda: counts.most_common(2))
show(lambda: (counts["z"], counts.total(), +counts, -counts, sorted(counts.elements())))
show(lambda: counts & Counter("bbbz"))
show(lambda: counts + Counter(z=1))
show(lambda: Counter("a") <= Counter("ab"))
Point = namedtuple("Point", "x, length values", defaults=[0])
point = Point(1, length=2)
show(lambda: point)
show(
    lambda: (
        point.length,
        point.values,
        len(point),
        point._asdict(),
        point._replace(x=5),
        point == (1, 2, 0),
        hash(point) == hash((1, 2, 0)),
    )
)
show(lambda: Point())
show(lambda: setattr(point, "x", 1))
show(lambda: namedtuple("A", "a def a", rename=True)._fields)
show(lambda: namedtuple("A", "a a"))
show(lambda: copy.deepcopy(point))
show(lambda: Point._make("ab"))


class Recent(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.move_to_end(key)


class Stack(deque):
    def peek(self):
        return self[-1]


show(lambda: Recent([(1, 2), (3, 4), (1, 5)]))


show(lambda: (Stack([1, 2]).peek(), Stack("a")))
show(lambda: ChainMap({"a": 1}, {"b": 2}).new_child({"c": 3})["b"])
show(lambda: UserDict(a=1) | {"b": 2})
show(lambda: UserList([2, 1])[:1])
show(lambda: UserString("ab").upper())
long = deque(range(30000))
for _ in range(40000):
    long.append(long.popleft())
long.extendleft(range(9000))
long.rotate(-7)
print(long[0], long[-1], len(long), long.index(5), sum(long), next(reversed(long)), long == deque(list(long)))
show(lambda: deque([1]).index(2))
show(lambda: deque([1]).remove(2))
show(lambda: OrderedDict(1, 2))
show(lambda: type(iter(deque())))
show(lambda: namedtuple("Pair", "a b")(1, 2)._replace(c=1))
show(lambda: Counter(a=1, b=0) == Counter(a=1))
show(lambda: Counter(a=1, c=5) ^ Counter(a=3, b=-1, c=5))
if sys.version_info >= (3, 15):
    from builtins import frozendict

    counts = Counter(a=1, c=5)
    counts ^= Counter(a=3, b=2, c=5)
    show(
        lambda: (
            counts,
            Counter(frozendict(a=2)),
            OrderedDict(b=1) | frozendict(a=1),
            defaultdict(int) | frozendict(a=1),
        )
    )
    show(lambda: copy.replace(namedtuple("Pair", "a b")(1, 2), b=3))
