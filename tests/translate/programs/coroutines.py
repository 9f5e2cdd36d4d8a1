"""Coroutines start when they are awaited, and tasks run in the order of asyncio's event loop."""

import asyncio
import contextlib
import functools
import inspect
import warnings

warnings.simplefilter("ignore")


async def announce(name, delay=None):
    print("start", name)
    if delay is not None:
        await asyncio.sleep(delay)
    print("end", name)
    return name


class Service:
    async def fetch(self, key, *, upper=False):
        print("fetch", key)
        return key.upper() if upper else key

    @staticmethod
    async def ping():
        print("ping")

    @classmethod
    async def create(cls):
        print("create")
        return cls()

    async def __call__(self):
        print("called")

    @property
    async def status(self):
        print("status")
        return "up"


class CachingService(Service):
    async def fetch(self, key, *, upper=False):
        pending = super().fetch(key, upper=upper)
        print("before super")
        return await pending


class Delayed:
    def __await__(self):
        yield
        return (yield from announce("inner", 0).__await__())


def forward(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args)

    return wrapper


async def return_coroutine():
    return announce("returned")


async def show_error(awaitable):
    try:
        print(await awaitable)
    except Exception as error:
        print(type(error).__name__, error)


async def check_laziness():
    pending = announce("lazy")
    announce("never")
    print("created", inspect.iscoroutine(pending), inspect.isawaitable(pending), type(pending).__name__)
    print(await pending)
    await show_error(pending)
    closed = announce("closed")
    closed.close()
    await show_error(closed)
    await show_error(3)
    service = await Service.create()
    calls = [service.fetch("a", upper=True), Service.ping(), service(), service.status, CachingService().fetch("b")]
    calls += [forward(announce)("wrapped"), functools.partial(announce, "partial")(), *map(announce, "xy")]
    print("nothing has run")
    for pending in calls:
        print(await pending)
    inner = await return_coroutine()
    print("not flattened")
    print(await inner, await Delayed())
    try:
        announce()
    except TypeError as error:
        print(error)


async def take_steps(name):
    for index in range(2):
        await announce(f"{name}{index}")
    await asyncio.sleep(0)
    await announce(f"{name} again", 0)


async def take_next(items):
    return next(items)


async def check_order():
    future = asyncio.gather(take_steps("a"), take_steps("b"), asyncio.gather(announce("c", 0)))
    print("scheduled")
    print(await future, await future, await asyncio.gather())
    shared = announce("shared")
    print(await asyncio.gather(shared, shared))
    await show_error(take_next(iter([])))


async def count_up(name):
    try:
        received = yield 1
        print("received", received)
        yield 2
    except GeneratorExit:
        print("GeneratorExit in", name)
        raise
    except KeyError:
        yield "recovered"
    finally:
        await asyncio.sleep(0)
        print("finally in", name)


async def close_at_shutdown():
    try:
        yield 1
    except BaseException as error:
        print("closed at shutdown by", type(error).__name__)
        raise


async def ignore_exit():
    try:
        yield 1
    except GeneratorExit:
        yield 2


@contextlib.asynccontextmanager
async def manage(name):
    print("enter", name)
    try:
        yield name
    except ValueError as error:
        print("suppressed", error)
    finally:
        print("exit", name)


async def list_names():
    return ["p", "q"]


async def check_generators():
    generator = count_up("aclose")
    await show_error(generator.asend("early"))
    step = anext(generator)
    print("not started")
    print(await step, await generator.asend("sent"), await generator.aclose(), await generator.aclose())
    await show_error(anext(generator, "default"))
    await show_error(generator.athrow(KeyError("late")))
    generator = count_up("athrow")
    print(await anext(generator), await generator.athrow(KeyError))
    await show_error(generator.athrow(ValueError("thrown")))
    generator = ignore_exit()
    await anext(generator)
    await show_error(generator.aclose())
    await show_error(anext(generator, "finished"))
    async with contextlib.aclosing(count_up("aclosing")) as items:
        async for item in items:
            break
    async with manage("outer") as name, contextlib.AsyncExitStack() as stack:
        print(name, await stack.enter_async_context(manage("inner")))
        raise ValueError("body")
    async for item in count_up("dropped"):
        break
    print("after break")
    await asyncio.sleep(0.01)
    print([[item async for item in count_up(name)] for name in "z"], list(name for name in await list_names()))
    async for item in close_at_shutdown():
        break


asyncio.run(check_laziness())
asyncio.run(check_order())
asyncio.run(check_generators())
print("done")
