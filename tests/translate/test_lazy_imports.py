"""`lazy import` of installed modules and of SOURCE's own."""

import sys
from pathlib import Path

import pytest
from helpers import options, translate
from translate.differential import capture_lines, run_port, write_port


@pytest.mark.parametrize(
    "imports",
    [
        "lazy import plugin\nlazy from plugin import run",
        "__lazy_modules__ = ['plugin']\nimport plugin\nfrom plugin import run",
    ],
)
def test_an_installed_module_runs_on_first_use(project, imports):
    project.write("registry.py", "events = []\n")
    project.write("base.py", "from registry import events\nevents.append('base')\nLIMIT = 2\n")
    project.write(
        "plugin.py",
        "from base import LIMIT\nfrom registry import events\nevents.append('plugin')\ndef run():\n    return LIMIT\n",
    )
    source = project.write(
        "program.py", f"from registry import events\n{imports}\nprint(events)\nprint(run(), plugin.LIMIT, events)\n"
    ).absolute()
    expected = capture_lines(sys.executable, source)
    assert expected[:2] == ["[]", "2 2 ['base', 'plugin']"]
    assert run_port(write_port(source, Path.cwd(), import_path=[str(source.parent)])) == expected


def test_a_lazy_import_breaks_a_cycle(project):
    project.write("shop/__init__.py", "")
    project.write(
        "shop/orders.py", "lazy from shop.items import Item\nRATE = 2\ndef create_item():\n    return Item()\n"
    )
    project.write("shop/items.py", "from shop.orders import RATE\nclass Item:\n    price = RATE * 3\n")
    tests = project.write("calls.py", "from shop.orders import create_item\nassert create_item().price == 6\n")
    result = translate(Path("shop"), Path("js"), None, tests, options())
    assert result.report.verdict == "same"
    assert [(item.kind, item.lines) for item in result.assumptions] == [("lazy", (1,))]
