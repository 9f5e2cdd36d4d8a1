# ruff: noqa
import bisect
import copy
import datetime
import hashlib
import heapq
import itertools as it
import json
import operator
import random
import re
import unicodedata
from collections import Counter, OrderedDict, defaultdict, deque
from functools import cmp_to_key, reduce

try:
    from _speedups import total
except ImportError:

    def total(values):
        return sum(values)


def containers():
    groups = defaultdict(list)
    for word in ("apple", "avocado", "banana"):
        groups[word[0]].append(word)
    counts = Counter("mississippi")
    counts["z"] += 1
    counts.update("zz")
    print(
        dict(groups),
        groups.get("q"),
        counts.most_common(2),
        counts["q"],
        counts - Counter("miss"),
        total(counts.values()),
    )
    queue = deque([1, 2, 3])
    queue.appendleft(0)
    queue.rotate(1)
    recent = deque(maxlen=2)
    recent.extend(range(5))
    print(queue.popleft(), queue, list(recent))
    order = OrderedDict(a=1, b=2) if not queue else OrderedDict([("a", 1), ("b", 2)])
    order.move_to_end("a")
    print(order.popitem(last=False), list(order.items()))
    places = {(0, 0): "origin", (1, 2): None}
    places[1, 1] = "diagonal"
    print(places[0, 0], (1, 2) in places, places.get((1, 2), "none"), places.pop((1, 1)), {**places, "k": 1})
    print({"a": 1} | {"b": 2}, dict(zip("ab", (1, 2))), dict.fromkeys("ab", 0), dict(x=1), places.setdefault("n", []))
    odd, small = {1, 3, 5, 17}, {1, 2, 3}
    small |= {4}
    print(
        sorted(odd & small),
        sorted(odd - small),
        sorted(odd ^ small),
        {1} <= odd,
        odd.isdisjoint([2]),
        list(set([9, 1, 32])),
    )
    nested = {"rows": [[1], [2]]}
    deep, shallow = copy.deepcopy(nested), copy.copy(nested)
    nested["rows"][0].append(5)
    print(deep, shallow, deep == {"rows": [[1], [2]]})
    items = [3, 10, 2]
    items.sort()
    items.insert(-1, 7)
    items.remove(3)
    print(items, items.index(7), items.count(2), [[1]] * 2, items + [0], [2] in [[1], [2]], list(enumerate("ab", 1)))


def algorithms():
    heap = [(5, "e"), (1, "z"), (1, "a")]
    heapq.heapify(heap)
    heapq.heappush(heap, (3, "c"))
    print(heapq.heappop(heap), heap, heapq.nlargest(2, [1, 9, 5]), list(heapq.merge([1, 4], [2, 3])))
    values = [1, 2, 2, 8]
    bisect.insort(values, 5)
    print(values, bisect.bisect_left(values, 2), bisect.bisect(values, 2))
    print(list(it.permutations("abc", 2))[:3], list(it.combinations(range(4), 3)), list(it.product("ab", repeat=2)))
    print(list(it.accumulate(values, operator.mul)), list(it.chain.from_iterable([[1], [2]])), list(it.pairwise("abc")))
    print(
        [(key, len(list(group))) for key, group in it.groupby("aabccc")], list(it.zip_longest("ab", "c", fillvalue="-"))
    )
    print(
        list(it.islice(it.cycle("ab"), 1, 5)),
        list(it.takewhile(lambda n: n < 3, it.count())),
        list(zip(*[[1, 2], [3, 4]])),
    )
    rows = [("b", 2), ("a", 2), ("c", 1)]
    print(sorted(rows, key=operator.itemgetter(1), reverse=True), sorted(rows, key=lambda row: (-row[1], row[0])))
    print(sorted(values, key=cmp_to_key(lambda a, b: b - a)), reduce(operator.add, values, 0), max(rows))


def text():
    found = re.search(r"(?P<user>\w+)@(\w+)\.com$", "write to zoë@example.com\n")
    print(found.group("user"), found[2], found.span(), found.groupdict(), re.match(r"\d", "a1"))
    print(re.findall(r"(\w)(\d)?", "a1b"), re.split(r"\s*([,;])\s*", "a , b;c"), re.sub(r"(a)|b", r"[\1]", "abc"))
    word = re.compile(r"\b [a-z]+ \b  # a word", re.I | re.X)
    print(word.sub(lambda match: match.group().upper(), "one Two", count=1), [m.start() for m in word.finditer("a b")])
    print(
        json.dumps({"a": [1, 2.5, None, True], "é": "\n"}),
        json.dumps({"b": [], "a": {"c": 1}}, indent=2, sort_keys=True),
    )
    print(json.loads('{"2": 1, "1": [12345678901234567890, "x"]}'), hashlib.sha256(b"abc").hexdigest()[:12])
    plain = "".join(c for c in unicodedata.normalize("NFD", "naïve") if not unicodedata.combining(c))
    print(plain, unicodedata.category("A"), re.escape("a.b"))


def chance():
    random.seed(42)
    cards = list(range(30))
    random.shuffle(cards)
    print(random.random(), random.randint(1, 6), random.choice("abc"), cards[:5], random.sample(cards, 3))
    own = random.Random("seed")
    print(own.randrange(0, 100, 5), own.uniform(1, 2), own.choices("ab", weights=[1, 3], k=4), own.getrandbits(70))


containers()
algorithms()
text()
chance()

for type_name in ("date", "timedelta"):
    print(isinstance(datetime.date(2020, 1, 2), getattr(datetime, type_name)))
