"""The tests' mocks and callbacks, as an idiomatic port calls them."""

import pytest

HEADER = "import asyncio\nfrom unittest.mock import *\n"
# Each has the Python, its tests, a right port, and the edit that makes the port wrong.
CASES = {
    "attribute that the mock makes": (
        "def read(client): client.log_event('k'); return client.get('k')",
        "client = Mock(); client.get.return_value = 4\nassert read(client) == 4",
        "export const read = (client) => (client.logEvent('k'), client.get('k'));",
        ("logEvent", "logError"),
    ),
    "keywords as options": (
        "def read(fetch): return fetch('k', max_age=5)",
        "read(Mock(return_value=4)); read(lambda key, max_age=1: max_age)",
        "export const read = (fetch) => fetch('k', { maxAge: 5 });",
        ("5", "6"),
    ),
    "keywords by position": (
        "def read(fetch): return fetch('k', max_age=5)",
        "read(Mock(return_value=4))",
        "export const read = (fetch) => fetch('k', 5);",
        ("'k', 5", "'k'"),
    ),
    "await": (
        "async def save_all(save):\n    if save: await save(1)",
        "asyncio.run(save_all(AsyncMock()))",
        "export async function saveAll(save) { await save?.(1); }",
        ("await ", ""),
    ),
}


@pytest.mark.parametrize(("python", "tests", "port", "mistake"), CASES.values(), ids=CASES)
def test_a_right_port_is_the_same_and_a_wrong_one_differs(project, python, tests, port, mistake):
    project.assert_same(python, port, HEADER + tests)
    assert project.check(python, port.replace(*mistake), HEADER + tests).verdict == "differs"
