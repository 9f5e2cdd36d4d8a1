import pickle


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


value = {"a": [1, 2.5, 2**70, None, b"b"], (1, "é"): {3}, "f": frozenset()}
show(lambda: pickle.loads(pickle.dumps(value)))
show(lambda: pickle.dumps([1, "a"]))


class Plain:
    def __init__(self):
        self.count = 1


class Items(list):
    pass


for instance in (Plain(), Items([1])):
    create, arguments, *state = instance.__reduce_ex__(0)
    print(create.__name__, arguments[1:], state, type(create(*arguments)).__name__, len(instance.__reduce__()))
