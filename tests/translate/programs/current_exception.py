"""`sys.exc_info`, a bare `raise` and `__context__` see the exception that CPython is handling."""

import asyncio
import contextlib
import logging
import sys


def show(label):
    print(label, repr(sys.exc_info()[1]))


def list_contexts(error):
    return [] if error is None else [repr(error), *list_contexts(error.__context__)]


def swallow():
    try:
        {}["missing"]
    except KeyError:
        pass
    try:
        int("x")
    except ValueError:
        show("swallowed")
    return hasattr(swallow, "missing")


def reraise():
    swallow()
    raise


class SummaryHandler(logging.Handler):
    def emit(self, record):
        print(record.getMessage(), repr(record.exc_info[1]))


logger = logging.getLogger("ports")
logger.addHandler(SummaryHandler())
try:
    raise OSError("logged")
except OSError:
    logger.exception("first")
    logger.error("second", exc_info=True)
logger.exception("outside")

try:
    try:
        raise IndexError("original")
    except IndexError:
        reraise()
except IndexError as error:
    print(list_contexts(error))
try:
    reraise()
except RuntimeError as error:
    print(error)

try:
    try:
        raise KeyError(1)
    except KeyError as first:
        unraised = TypeError("unraised")
        try:
            [].pop()
        except IndexError as second:
            print(list_contexts(second), unraised.__context__)
            raise first
    finally:
        show("finally")
        raise ValueError(3)
except ValueError as error:
    print(list_contexts(error))
try:
    raise unraised
except TypeError as error:
    print(list_contexts(error))
finally:
    show("finally without exception")

with contextlib.suppress(KeyError):
    raise KeyError("suppressed")
show("after with")


def yield_in_handler():
    show("generator start")
    try:
        raise KeyError("generator")
    except KeyError:
        try:
            yield 1
        except ValueError:
            show("thrown")
        show("resumed")
        yield from delegate()
    show("generator end")


def delegate():
    show("delegate")
    yield 2
    show("delegate resumed")


generator = yield_in_handler()
try:
    raise OSError("caller")
except OSError:
    next(generator)
    show("caller")
generator.throw(ValueError("sent"))
show("suspended")
try:
    raise OSError("second caller")
except OSError:
    next(generator, None)
    show("second caller")
show("end")


async def pause(name):
    await asyncio.sleep(0)
    show(f"{name} in callee")


async def count():
    yield 1
    await asyncio.sleep(0)
    show("async generator")


async def handle(name):
    show(f"{name} starts")
    try:
        raise KeyError(name)
    except KeyError:
        await pause(name)
        async for item in count():
            show(f"{name} in loop")
        show(name)
    await pause(name)


async def main():
    await asyncio.gather(handle("a"), handle("b"))


asyncio.run(main())
