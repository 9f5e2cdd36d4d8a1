from pathlib import Path

import pytest

from workbench.project.project import Project


@pytest.fixture
def shop(project):
    """A project of three modules: one ported, one half ported with a mistake, one not yet."""
    project.write("shop/__init__.py", "")
    project.write(
        "shop/money.py",
        "def cents(amount):\n    return int(amount * 100)\n\ndef euros(cents):\n    return cents / 100\n",
    )
    project.write("shop/share.py", "def half(n):\n    return n // 2\n\ndef third(n):\n    return n // 3\n")
    project.write("shop/tax.py", "from .money import cents\n\ndef tax(amount):\n    return cents(amount) * 2\n")
    project.write("tests/amounts.txt", "2")
    project.write(
        "tests/test_shop.py",
        """
        import unittest
        from pathlib import Path
        from shop import money, share

        class Shop(unittest.TestCase):
            def test_all(self):
                with open("ran.log", "a") as log:
                    log.write("x")
                money.cents(int(Path(__file__).with_name("amounts.txt").read_text()))
                share.half(3)
        """,
    )
    project.write(
        "js/money.mjs",
        "export function cents(amount) {\n  return Math.trunc(amount * 100);\n}\nexport const euros = (cents) => cents / 100;\n",
    )
    project.write("js/share.mjs", "export function half(n) {\n  return n / 2;\n}\n")
    with Project.create(Path()) as opened:
        opened.look()
        yield opened
