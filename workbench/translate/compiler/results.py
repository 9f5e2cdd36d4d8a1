"""What the built-in translator gives back."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from workbench.syntax.files import SourceFile

MAX_DESCRIBED_CAUSES = 5
# What JavaScript cannot do. Libraries add their own, of the kind `library`.
ASSUMPTIONS = {
    "order": "the order of a set of strings or objects does not matter",
    "identity": "the numbers that `id` gives, and `hash` for strings and objects, do not matter",
    "finaliser": "the program releases each object itself, so that its `__del__` has nothing left to do",
    "generator": "a generator that is stored or passed on here is finished or closed, or else the port throws",
    "lazy": "a module of SOURCE that is imported lazily may run before its first use",
    "absent": "a module that is not installed for the Python need not be there for the port either",
    "optional": "the code's own fallback may stand in for an installed module that has no translation",
}


@dataclass(frozen=True)
class Assumption:
    """Something that JavaScript cannot do as Python does, and the lines that depend on it."""

    file: str
    function: str  # Empty at the top level of a module.
    kind: str  # `types`, `library`, or a key of ASSUMPTIONS.
    text: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Gap:
    """An import or a construct that has no rule."""

    file: str
    function: str
    line: int
    what: str
    is_import: bool = False


@dataclass(frozen=True)
class KeptName:
    """A snake_case name that `--camel-case` leaves unchanged."""

    name: str
    kind: str  # `attribute`, or `variable`, which includes functions and parameters.
    reason: str
    file: str | None  # The location of the cause, if it is in SOURCE.
    line: int | None


def describe_kept_names(kept_names: Iterable[KeptName]) -> list[str]:
    """Return one line for each cause, with the names that it keeps."""
    names_by_cause: dict[str, dict[str, None]] = {}
    for kept in kept_names:
        cause = f"{kept.reason} ({kept.file}:{kept.line})" if kept.file else kept.reason
        names_by_cause.setdefault(cause, {})[kept.name] = None
    return [f"{', '.join(names)}: {cause}" for cause, names in names_by_cause.items()]


@dataclass(frozen=True)
class DynamicCause:
    """A class, a parameter or an expression at which a dynamic type arises."""

    file: str
    line: int
    subject: str
    reason: str
    read_count: int  # Of the variables that the type reaches.


@dataclass(frozen=True)
class TypeCoverage:
    typed_share: float
    causes: tuple[DynamicCause, ...]  # The most read first.
    refuted_annotations: tuple[str, ...]
    dynamic_reason: str | None  # Why no type is assumed, if none is.
    has_trusted_types: bool = False  # Only a checked build asserts some of the assumed types.

    def summarize(self) -> str:
        return f"{self.typed_share:.0%} of the reads of variables have a known type."

    def describe(self, max_cause_count: int | None = MAX_DESCRIBED_CAUSES) -> Iterator[str]:
        yield self.summarize()
        if self.dynamic_reason:
            yield f"  No declared type is assumed, since {self.dynamic_reason}."
        elif self.refuted_annotations:
            yield f"  The tests refute the annotations of {', '.join(self.refuted_annotations)}."
        for cause in (causes := self.causes[:max_cause_count]):
            yield f"  {cause.file}:{cause.line}: {cause.subject} is dynamic: {cause.reason}."
        if len(self.causes) > len(causes):
            yield f"  --json lists {len(self.causes) - len(causes):,} more."


@dataclass(frozen=True)
class Body:
    """A function from another translator: its parameter list with the brackets, and the lines inside its braces."""

    parameters: str
    body: str


@dataclass(frozen=True)
class Part:
    """The JavaScript of one Python statement, with all that the statement holds."""

    function: str  # The outermost one that it is or is in.
    is_function: bool
    source_lines: tuple[int, int]  # The first and the last.
    target_lines: tuple[int, int]
    own_lines: tuple[int, ...]  # The port's lines for the statement itself; for an `if`, that is its first.
    text: str  # Not indented.
    helpers: Mapping[str, str]  # Each helper that it calls, with the name that it is called by.


@dataclass(frozen=True)
class ModulePort:
    source: SourceFile
    target: Path
    kind: str  # `source`, `installed`, `standard`, or `library` for one of the workbench's own.
    text: str
    origins: tuple[tuple[int, int] | None, ...]  # For each line, the line and byte column of its Python statement.
    assumptions: tuple[Assumption, ...]
    gaps: tuple[Gap, ...]
    function_lines: tuple[tuple[int, int], ...]  # The first and last line of every `def`, nested ones too.
    exports: tuple[str, ...]
    cut: Callable[[], tuple[Part, ...]] = field(repr=False, compare=False)

    @cached_property
    def statements(self) -> tuple[Part, ...]:
        """In the order of the Python."""
        return self.cut()

    @cached_property
    def functions(self) -> Mapping[str, Part]:
        """The outermost functions and methods, by names such as `Stack.push`."""
        return {part.function: part for part in self.statements if part.is_function}


@dataclass(frozen=True)
class Ports:
    modules: tuple[ModulePort, ...]  # Of SOURCE.
    dependencies: tuple[ModulePort, ...]  # What they reach of the standard library and of installed packages.
    link: Callable[[], str] = field(repr=False, compare=False)
    kept_names: tuple[KeptName, ...] = field(default=(), kw_only=True)
    type_coverage: TypeCoverage | None = field(default=None, kw_only=True)  # None for JavaScript.

    @cached_property
    def helper_text(self) -> str:
        """Empty if no helper is needed."""
        return self.link()
