"""Which classes become JavaScript classes, and what callers get. Two of `programs/` compare them with CPython."""

import ast
import json
import re
from pathlib import Path

import pytest
from helpers import code, options, translate
from translate.differential import capture_lines

from workbench.execution.runtimes import find_node
from workbench.syntax.files import SourceFile
from workbench.translate.by_rules import Choices
from workbench.translate.compiler.loading.program import LoadedProgram
from workbench.translate.compiler.lower.reach import Lowering
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.specialise import facts
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import ClassDef, Function, Op

IMPORTS = """
import abc, copy, dataclasses, enum, pprint
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import ClassVar, Generic, Protocol, TypeVar, final, override
T = TypeVar("T")
"""
TIER = """
@dataclass(frozen=True)
class Tier:
    '''A price band.'''
    upper_bound: int | None  # None for the last one.
    cents: int = 0
"""


def list_targets(source):
    return {SourceFile(Path("lib.py"), IMPORTS + code(source)): Path("lib.mjs")}


def translate_source(source, **tested):
    return translate_modules(list_targets(source), Path("h.mjs"), CompilerSettings(tested=facts.Tested(**tested)))


def list_native_classes(text):
    return re.findall(r"^export class (\w+)", text, re.MULTILINE)


def test_a_frozen_dataclass_is_a_class_without_the_library():
    ports = translate_source(TIER)
    expected = code("""
        /** A price band. */
        export class Tier extends PyObject {
          static name = "Tier";
          static cents = 0;

          __init__(upper_bound, cents = 0) {
            this.upper_bound = upper_bound; // None for the last one.
            this.cents = cents;
            Object.freeze(this);
          }
    """)
    assert expected in ports.modules[0].text
    assert "__dataclass_fields__" not in ports.helper_text


@pytest.mark.parametrize(
    ("use", "tested", "is_frozen"),
    [
        ("    def __post_init__(self): object.__setattr__(self, 'cents', 1)", {}, True),
        ("    def reprice(self): object.__setattr__(self, 'cents', 1)", {}, False),
        ("    def reset(self): self.__init__(0)", {}, False),
        ("vars(Tier(1))['cents'] = 1", {}, False),
        ("class Labelled(Tier): pass", {}, False),
        ("", {"subclassed": ["lib:Tier"]}, False),
    ],
)
def test_an_instance_is_frozen_only_if_python_cannot_change_it(use, tested, is_frozen):
    text = translate_source(TIER + use, **tested).modules[0].text
    assert ("Object.freeze(this)" in text, "lockFields(this)" in text) == (is_frozen, not is_frozen)


def test_the_initialiser_has_the_annotations_and_stores_each_field():
    source = """
        @dataclass
        class Base:
            size: int
            scale: InitVar[float] = 1.5

        @dataclass
        class Order(Base):
            count: ClassVar[int] = 0
            _: KW_ONLY
            tags: list[str] = field(default_factory=list)
    """
    program = LoadedProgram(list_targets(source), Path("h.mjs"), CompilerSettings().interpreter, {})
    (module,) = Lowering(program, {}, (), is_run=False, is_typed=False).run(None)
    (order,) = (node for node in walk(*module.body) if isinstance(node, ClassDef) and node.name == "Order")
    (initialiser,) = (node for node in walk(order) if isinstance(node, Function) and node.name == "__init__")
    assert ast.unparse(initialiser.origin.args) == "self, size: int, scale: float=1.5, *, tags: list[str]=list()"
    assert initialiser.origin.lineno == order.origin.lineno
    stores = [statement.value for statement in initialiser.body]
    assert all(isinstance(store, Op) and store.name == "setattr" for store in stores)
    assert [store.arguments[1].value for store in stores] == ["size", "tags"]


@pytest.mark.parametrize(
    ("use", "tested", "has_metadata"),
    [
        ("copy.copy(Tier(1))", {}, False),
        ("dataclasses.FrozenInstanceError", {}, False),
        ("dataclasses.asdict(Tier(1))", {}, True),
        ("copy.replace(Tier(1))", {}, True),
        ("hasattr(Tier, '__dataclass_fields__')", {}, True),
        ("dir(Tier)", {}, True),
        ("class Band(Tier, enum.Enum): LOW = 1", {}, True),
        ("", {"library_names": ["dataclasses:dataclass"]}, True),
        ("", {"attribute_names": ["__dataclass_params__"]}, True),
    ],
)
def test_metadata_is_emitted_only_if_it_is_reachable(use, tested, has_metadata):
    text = translate_source(TIER + use, **tested).modules[0].text
    assert "/** A price band. */\nexport class Tier" in text
    assert ("dataclasses._describe(" in text) == has_metadata


@pytest.mark.parametrize(
    "definition",
    [
        "@dataclass(frozen=bool(1))\nclass C: x: int",
        "@dataclass\nclass C: x: int = create()",
        "@dataclass\nclass C: x: list = []",
        "@dataclass\nclass C: x: int = 1; y: int",
        "@dataclass\nclass C: x: int = 1; y: int = x",
        "@dataclass\nclass C:\n x: int\n @property\n def x(self): return 1",
        "@dataclass\nclass C:\n if create(): x: int",
        "@dataclass\nclass C: a = create(); x: str = str(create())",
        "@dataclass(order=True, eq=False)\nclass C: x: int",
        "@dataclass\nclass C(create()): x: int",
        "@dataclass\nclass C(Tier): x: int = 0",
        "class B: x = 1\n@dataclass\nclass C(B): x: int",
        "class B:\n def __init_subclass__(cls): pass\n@dataclass\nclass C(B): x: int",
        "@dataclass\nclass C:\n x: int = field(init=False, default_factory=create)\n y: int = field(default_factory=create)",
    ],
)
def test_a_dataclass_that_depends_on_run_time_values_keeps_its_decorator(definition):
    text = translate_source(f"{TIER}\ndef create(): return 1\n{definition}").modules[0].text
    assert re.search(r"const C = .*dataclasses\.dataclass\(", text)


def test_slots_and_marker_bases_give_javascript_classes():
    source = """
        class Slotted: __slots__ = ("a",)
        class ComputedSlots: __slots__ = tuple("ab")
        class Shape(abc.ABC):
            @abc.abstractmethod
            def area(self): ...
        @final
        class Square(Shape, Generic[T]):
            @override
            def area(self): return 1
        class Box[U]: pass
        class Sized(Protocol): size: int
        class Both(Shape, Slotted): pass
    """
    assert list_native_classes(translate_source(source).modules[0].text) == [
        "Slotted",
        "Shape",
        "Square",
        "Box",
        "Sized",
    ]


def test_javascript_callers_get_pythons_errors(project):
    source = """
        @dataclass(frozen=True, init=False)
        class Header:
            text: str
            def __init__(self, text): object.__setattr__(self, "text", text)

        class Shape(abc.ABC):
            @abc.abstractmethod
            def area(self): ...
    """
    ports = translate_source(TIER + code(source))
    project.write("lib.mjs", ports.modules[0].text)
    project.write("h.mjs", ports.helper_text)
    script = """
        import { Header, Shape, Tier } from "./lib.mjs";
        const attempt = (action) => { try { return action(); } catch (error) { return error.message; } };
        console.log(JSON.stringify([
          () => new Tier(1, { cents: 2 }),
          () => new Tier(1).equals(new Tier(1, 0)),
          () => (new Tier(1).cents = 2),
          () => (new Header("a").text = "b"),
          () => new Tier(),
          () => new Shape(),
          () => new (class extends Shape { area() { return 4; } })().area(),
        ].map(attempt)));
    """
    results = json.loads(capture_lines(find_node(None).path, project.write("use.mjs", script))[0])
    assert results[:2] == [{"upper_bound": 1, "cents": 2}, True]
    assert all("read only property" in message for message in results[2:4])
    assert results[4:] == [
        "Tier.__init__() missing 1 required positional argument: 'upper_bound'",
        "Can't instantiate abstract class Shape without an implementation for abstract method 'area'",
        4,
    ]


@pytest.mark.parametrize("camel_case", [False, True])
def test_inheritance_across_modules_and_by_the_tests(project, camel_case):
    base = """
        import itertools
        from dataclasses import dataclass, field

        _LIMIT = 3
        def create_tags(): return ["new"]

        @dataclass(frozen=True)
        class Record:
            max_count: int = _LIMIT
            tags: list[str] = field(default_factory=create_tags)
            counter: object = field(default_factory=itertools.count, compare=False, repr=False)

        @dataclass
        class Computed:
            size: int = _LIMIT * 2
    """
    orders = """
        from dataclasses import dataclass, field
        from .base import Computed, Record

        _LIMIT = 4
        def create_tags(): return ["other"]

        @dataclass(frozen=True)
        class Order(Record):
            itertools: int = _LIMIT
            unit_price: int = field(default=2, kw_only=True)
            def compute_total(self): return self.max_count * self.unit_price

        @dataclass(frozen=True)
        class Refund(Order):
            def __post_init__(self): Record.__init__(self, 9)
            def __init__(self):
                super().__init__()
                self.__post_init__()

        @dataclass
        class Resized(Computed):
            depth: int = 1
    """
    tests = """
        import copy, dataclasses, pickle, pytest
        from shop.orders import Order, Refund, Resized

        def test_orders():
            order = Order(unit_price=5)
            assert repr(order) == "Order(max_count=3, tags=['new'], itertools=4, unit_price=5)"
            assert order.compute_total() == 15 and order != Order() and Refund().max_count == 9
            with pytest.raises(dataclasses.FrozenInstanceError):
                order.max_count = 1
            assert copy.deepcopy(Resized()) == pickle.loads(pickle.dumps(Resized(6, 1)))

        def test_subclass():
            class Gift(Order):
                note = "hi"
            assert Gift(1).compute_total() == 2
    """
    for name, text in {"shop/__init__.py": "", "shop/base.py": base, "shop/orders.py": orders}.items():
        project.write(name, text)
    suite = project.write("test_shop.py", tests)
    result = translate(Path("shop"), Path("js"), None, suite, options(), choices=Choices(camel_case=camel_case))
    assert (result.report.verdict, result.report.findings) == ("same", ())
    text = Path("js/orders.mjs").read_text()
    assert list_native_classes(text) == ["Order", "Refund"]
    assert ("computeTotal" in text) == camel_case
