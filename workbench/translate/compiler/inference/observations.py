"""The types that the tests were seen to give the parameters, variables and fields that have no annotation."""

import ast
from collections.abc import Collection, Iterable

from workbench.translate.compiler.expected import ANYTHING, NOTHING, Form, Forms, joined, of_annotation, one
from workbench.translate.compiler.primitives.numbers import ARITHMETIC
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.tree import Binary, Const, Expression, Function, Op, Var, Variable

_NO_ITEMS = Form("instance", name="Never")
# These say something of the first operand's type, since they refuse most others.
_DEMANDING_OPERATIONS = frozenset(
    {*ARITHMETIC, "at", "callMethod", "collect", "enumerate", "ge", "generate", "getattr", "gt", "iterate", "le", "len"}
    | {"lt", "ord", "setAt", "setattr", "sliceOf", "unpack"}
)
Holder = Variable | str  # A field goes by its name.


def _get_holder(node: Expression) -> Holder | None:
    match node:
        case Var(variable):
            return variable
        case Op("getattr", [_, Const(str(name))]):
            return name
    return None


class Observations:
    """Only a value that the code operates on gets its observed type. One that it merely passes on may be anything."""

    def __init__(self, facts: Facts) -> None:
        self._samples = facts.tested.type_samples
        self._roots = {cls.node.name: cls.ancestors[-1].node.name for cls in facts.hierarchy if cls.module.is_source}
        self._operands: set[Holder | None] = set()
        self._optional: set[Holder | None] = set()
        self._polymorphic: set[Holder | None] = set()
        for node in (node for module in facts.program.sources for node in facts.nodes[module]):
            match node:
                case Op("isinstance" | "type" | "hasattr" | "callable" | "matchClass", [subject, *_]):
                    self._polymorphic.add(_get_holder(subject))
                case Op("bool" | "ifTrue", [subject]) | Binary(_, subject, Const(None)):
                    self._optional.add(_get_holder(subject))
                case Op(name, [first, *others]) if name in _DEMANDING_OPERATIONS:
                    self._operands.update(map(_get_holder, [first, *others] if name in ARITHMETIC else [first]))

    def _generalise(self, forms: Forms) -> Forms:
        """Return `forms` if they are of one kind beside None, with each class replaced by its topmost base."""
        present = [form for form in forms if form.kind != "none" and form != _NO_ITEMS]
        kinds = {"float" if form.kind == "int" else form.kind for form in present}
        if len(kinds) != 1:
            return ANYTHING
        general = (
            Form(form.kind, tuple(map(self._generalise, form.parts)), self._roots.get(form.name, form.name))
            for form in present
        )
        return frozenset(general) | (forms & one("none"))

    def _get_forms(self, holder: Holder, annotations: Collection[str]) -> Forms:
        if not annotations or holder not in self._operands or holder in self._polymorphic:
            return NOTHING
        forms = self._generalise(joined(of_annotation(ast.Constant(text)) for text in annotations))
        return forms | one("none") if holder in self._optional else forms

    def get_variable_forms(self, function: Function, variable: Variable, *, is_parameter: bool) -> Forms:
        key = (
            f"{'parameters' if is_parameter else 'variables'}:{variable.module.file.absolute}:{function.qualified_name}"
        )
        return self._get_forms(variable, self._samples.get(key, {}).get(variable.name, ()))

    def list_field_forms(self, class_names: Iterable[str]) -> dict[str, Forms]:
        annotations: dict[str, set[str]] = {}
        for fields in (self._samples.get(f"fields:{name}", {}) for name in class_names):
            for name, texts in fields.items():
                annotations.setdefault(name, set()).update(texts)
        return {name: self._get_forms(name, texts) for name, texts in sorted(annotations.items())}
