import graphlib


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: list(graphlib.TopologicalSorter({"a": "bc", "b": "c"}).static_order()))
show(lambda: graphlib.TopologicalSorter({1: [1]}).prepare())
