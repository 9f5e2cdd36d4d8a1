"""A generator's cleanup code runs when CPython drops the last reference to it, and not before."""

import contextlib
import itertools


def read_rows(name):
    try:
        yield from (1, 2, 3)
    finally:
        print("closed", name)


def read_managed(name):
    with contextlib.ExitStack() as stack:
        stack.callback(print, "closed", name)
        yield 1, 2
        yield 3, 4


def absorb_exit():
    try:
        yield 1
    except GeneratorExit:
        print("GeneratorExit")


def delegate_to(name):
    yield from absorb_exit()
    print("not reached", name)


def double(items):
    for item in items:
        yield 2 * item


def take(items, count):
    for index, item in enumerate(items):
        if index == count:
            return
        yield item


def open_rows(name):
    return enumerate(read_rows(name))


def open_primed(name):
    rows = read_rows(name)
    next(rows)
    return rows


def get_first(items):
    for item in items:
        return item


def find_row():
    for row in read_rows("return"):
        return print("returning", row)


def fail_with_local():
    rows = read_rows("frame")
    next(rows)
    raise KeyError("frame")


def use_locals():
    rows = read_rows("local")
    for row in rows:
        break
    print("resumed", next(rows))
    alias = rows
    rows = read_rows("rebound")
    print("aliased", next(rows), [next(rows) for _ in range(1)])
    rows = None
    print("rebound")
    sliced = itertools.islice(read_rows("exhausted islice"), 1)
    print(list(sliced))
    deleted = read_rows("del")
    next(deleted)
    del deleted
    print("returning", alias is not None)


class Table:
    def __init__(self):
        self.stored = read_rows("stored")

    def __iter__(self):
        try:
            yield from "abc"
        finally:
            print("closed __iter__")

    def scan(self):
        yield from read_rows("method")

    def get_stored(self):
        return self.stored


def check_loops():
    for row in read_rows("break"):
        break
    for first, second in read_managed("with"):
        break
    for row in delegate_to("delegation"):
        break
    find_row()
    try:
        for row in read_rows("exception"):
            raise KeyError(row)
    except KeyError:
        print("handler")
    try:
        fail_with_local()
    except KeyError as error:
        print("handler", error)
    print("after handler")
    for row in zip(map(str, read_rows("zip")), filter(None, double(read_rows("filter")))):
        break
    for row in (item + 1 for item in read_rows("expression")):
        break
    for row in open_rows("factory"):
        break
    for row in open_primed("primed"):
        print(row)
        break


def check_consumers():
    print(next(read_rows("next")), any(read_rows("any")), all(row > 1 for row in read_rows("all")))
    print(2 in read_rows("in"), list(take(read_rows("take"), 1)), get_first(read_rows("argument")))
    print(list(zip("a", read_rows("shorter"))), [*itertools.chain(take(read_rows("chain"), 1), read_rows("last"))])
    try:
        first, second = read_rows("unpacking")
    except ValueError as error:
        print(error)
    try:
        print([1 // (row - 1) for row in read_rows("comprehension")])
    except ZeroDivisionError:
        print("handler")


def check_references():
    table = Table()
    for letter in table:
        break
    print(next(iter(table)), next(table.scan()))
    for row in table.get_stored():
        break
    print(list(table.stored))
    rows = read_rows("listed")
    pending = [rows]
    next(rows)
    return pending


def capture():
    rows = read_rows("captured")
    next(rows)
    return lambda: list(rows)


check_loops()
check_consumers()
use_locals()
print(list(check_references()[0]), capture()())
module_rows = read_rows("module variable")
print(get_first(module_rows), next(module_rows))
del module_rows
