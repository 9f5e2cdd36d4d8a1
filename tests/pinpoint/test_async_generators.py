"""Tests that close an asynchronous generator of SOURCE's."""

from pathlib import Path

import pytest
from helpers import options, translate

PYTHON = """
    import asyncio
    async def read_rows():
        try:
            yield 1
            yield 2
        finally:
            await asyncio.sleep(0)
            print("closed")
"""
PORT = "export async function* readRows() { try { yield 1; yield 2; } finally { console.log('closed'); } }"
BODIES = {
    "aclose": "rows = read_rows()\n    await rows.__anext__()\n    await rows.aclose()",
    "aclosing": "async with contextlib.aclosing(read_rows()) as rows:\n        async for _ in rows: break",
    "break": "async for _ in read_rows(): break\n    await asyncio.sleep(0.01)",
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_the_cleanup_is_compared(project, body):
    tests = f"import asyncio, contextlib\nasync def main():\n    {body}\nasyncio.run(main())"
    assert project.check(PYTHON, PORT.replace("closed", "open"), tests).verdict == "differs"
    project.assert_same(PYTHON, PORT, tests)
    assert (
        translate(Path("lib.py"), Path("out.mjs"), tests=Path("test_lib.py"), options=options()).report.verdict
        == "same"
    )
