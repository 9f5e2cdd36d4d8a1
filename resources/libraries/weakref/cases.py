import weakref


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Thing:
    size = 3


thing = Thing()
keys, values = weakref.WeakKeyDictionary({thing: 1}), weakref.WeakValueDictionary(a=thing)
show(
    lambda: (
        weakref.ref(thing)() is thing,
        weakref.ref(thing) == weakref.ref(thing),
        weakref.proxy(thing).size,
        keys[thing],
        list(values),
        thing in weakref.WeakSet([thing]),
    )
)
show(lambda: weakref.ref(1))
