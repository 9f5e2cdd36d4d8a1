"""The functions that can be explored, as the Python child describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.execution.values import Value


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str  # As `inspect` has it, in lower case.
    defaults: Sequence[Value] | None = None  # None if it has no default, and empty if that cannot be described.
    annotation: str = ""

    @property
    def is_positional(self) -> bool:
        return self.kind.startswith("positional")

    @property
    def is_required(self) -> bool:
        return self.defaults is None and not self.kind.startswith("var_")


@dataclass(frozen=True)
class ExploredFunction:
    key: str
    op: str
    on: Value  # Its module or class, or None where it takes an object.
    name: str
    public: bool = True
    place: Sequence[int] | None = None  # The number of its file, and its first line.
    parameters: Sequence[Parameter] = ()


class Interface:
    def __init__(self, described: Mapping[str, Any], library_samples: Mapping[str, Sequence[Value]]) -> None:
        self.library_samples = library_samples  # By the name of a class in an annotation.
        self.functions = {
            key: ExploredFunction(key, **{**fields, "parameters": [Parameter(**each) for each in fields["parameters"]]})
            for key, fields in described["functions"].items()
        }
        self.members: dict[str, dict[str, str]] = described["members"]  # The keys of each class's methods, by name.
        self.enums: Mapping[str, Sequence[Value]] = described["enums"]
        self.constants: Mapping[str, Sequence[Value]] = described["constants"]  # By the name of a variable.
        self.subclasses: Mapping[str, Sequence[str]] = described["subclasses"]

    def family(self, kind: str) -> Sequence[str]:
        return [kind, *self.subclasses.get(kind, ())]

    def key_of(self, call: Mapping[str, Any]) -> str:
        """For a recorded call. What the child did not describe, such as a field, is added."""
        on, name, op = call["on"], call["name"], call["op"]
        takes_object = on[0] != "ref"
        if op == "new":
            key = name
        elif takes_object:
            member = f"{name}=" if op == "set" else name
            key = self.members.setdefault(on[1], {}).setdefault(member, f"{on[1]}.{member}")
        elif on[1] == "module":
            key = f"{call.get('home', on[2])}:{name}"
        else:
            key = f"{str(on[2]).rpartition(':')[2]}.{name}"
        self.functions.setdefault(key, ExploredFunction(key, op, None if takes_object else on, name))
        return str(key)
