import copy
import copyreg
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Node:
    def __init__(self, items):
        self.items = items
        self.me = self


class Slotted:
    __slots__ = ("a", "b")


class Stateful(list):
    def __getstate__(self):
        return {"n": 1}

    def __setstate__(self, state):
        self.n = state["n"] + 1


class Text(str):
    pass


node = Node([[1], {2: {3}}, (4, [5])])
shallow, deep = copy.copy(node), copy.deepcopy(node)
show(
    lambda: (
        shallow.items is node.items,
        shallow.me is node,
        deep.me is deep,
        deep.items,
        deep.items[2][1] is node.items[2][1],
    )
)
slotted = Slotted()
slotted.a = [1]
show(lambda: (copy.deepcopy(slotted).a, hasattr(copy.copy(slotted), "b")))
show(lambda: (copy.copy(Stateful([1])), copy.deepcopy(Stateful()).n))
show(lambda: type(copy.deepcopy(Text("a"))))
show(lambda: copy.copy(ValueError("a")))
show(lambda: copy.copy(x for x in ""))
copyreg.pickle(Node, lambda each: (list, (each.items,)))
show(lambda: copy.copy(node))
if sys.version_info >= (3, 15):
    from builtins import frozendict

    class Version:
        def __replace__(self, /, **changes):
            return changes

    show(lambda: (copy.replace(Version(), obj=1), copy.replace(Version())))
    show(lambda: copy.replace(1))
    frozen = frozendict(items=[1])
    show(
        lambda: (copy.copy(frozen) is frozen, copy.deepcopy(frozen), copy.deepcopy(frozen)["items"] is frozen["items"])
    )
