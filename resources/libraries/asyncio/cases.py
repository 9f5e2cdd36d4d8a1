import asyncio


async def work(name, delay):
    await asyncio.sleep(delay)
    print(name)
    return 1 / len(name)


async def main():
    print(await asyncio.gather(work("slow", 0.05), work("", 0), return_exceptions=True))
    return "done"


print(asyncio.run(main()))
