"""A *guard* gives a cell its declared type in place of a dynamic one.

A check at run time enforces that where a dynamic value is stored. Where no such check can stand, as when dynamic code
changes a list, the guard is *trusted*: the checked build asserts it at each use while the tests run.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.translate.compiler.expected import Form, Forms
from workbench.translate.compiler.inference.callers import COLLECTION_KINDS, convert_forms
from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.heap import Cell, Collection
from workbench.translate.compiler.inference.lattice import (
    ARRAYS,
    BINARIES,
    DYNAMIC,
    MAPPINGS,
    NEVER,
    NUMERICS,
    SCALARS,
    HeapObject,
    Type,
    create_object_type,
    join_types,
)
from workbench.translate.compiler.inference.views import View

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

_CHECKABLE_KINDS = (
    *SCALARS,
    *BINARIES,
    *ARRAYS,
    *MAPPINGS,
    "set",
    "frozenset",
    "instance",
    "pattern",
    "match",
    "function",
    "callable",
    "deque",
)
# The kinds of collection that each form describes.
_DESCRIBED_KINDS = {
    "list": ("list",),
    "tuple": ARRAYS,
    "record": ("tuple", "sequence"),
    "dict": MAPPINGS,
    "set": ("set", "frozenset"),
    "iterable": (*ARRAYS, "set", "frozenset", "iterator", "iterable"),
}


class Guard:
    def __init__(self, program: ProgramTypes, subject: str, forms: Forms, *, narrows: bool = False) -> None:
        """With `narrows`, known values that the declaration leaves out are taken as dynamic ones too.

        `subject` is how an error names the value, and so how a guard that has failed is identified.
        """
        self.program, self.subject, self._narrows = program, subject, narrows
        self.admits_none = True  # Even if the declaration leaves it out.
        self._forms = sorted(forms, key=lambda form: (form.kind, form.name, len(form.parts)))
        self.is_used = self.is_trusted = False
        others = frozenset(form for form in forms if form.kind not in _DESCRIBED_KINDS)
        self.declared = convert_forms(program, self, others) if others else NEVER  # Without its collections.

    @property
    def can_replace_dynamic(self) -> bool:
        return self.declared.kinds.issubset(_CHECKABLE_KINDS) and all(form.kind != "iterable" for form in self._forms)

    def _create_view(self, form: Form, kind: str, part_count: int | None) -> View:
        view = View(self.program.heap, kind, part_count, self.subject)
        if form.kind == "record":
            pairs = list(zip(view.parts or (), form.parts, strict=True))
        else:
            pairs = list(zip((view.items, view.values), form.parts, strict=False))
            pairs += [(cell, form.parts[0]) for cell in view.parts or ()]
        for cell, forms in pairs:
            cell.guard = create_guard(self.program, self.subject, forms)
        return view

    def _get_view(self, form: Form, kind: str, part_count: int | None) -> View:
        return self.program.heap.get_object(
            (self, form, kind, part_count), lambda: self._create_view(form, kind, part_count)
        )

    def _view_collection(self, collection: Collection) -> Collection:
        part_count = None if collection.parts is None else len(collection.parts)
        forms = (form for form in self._forms if collection.kind in _DESCRIBED_KINDS.get(form.kind, ()))
        matching = [form for form in forms if form.kind != "record" or len(form.parts) == part_count]
        if collection.typed_dict or len(matching) != 1 or all(Form("any") in part for part in matching[0].parts):
            return collection
        view = self._get_view(matching[0], collection.kind, part_count)
        view.sources.add(NEVER if view is collection else create_object_type(collection))
        return view

    def _view_dynamic_collection(self, form: Form, dynamic: Type) -> Type:
        is_record = form.kind == "record"
        kind = "sequence" if is_record else COLLECTION_KINDS[form.kind]
        view = self._get_view(form, kind, len(form.parts) if is_record else None)
        for cell in view.parts or view.list_cells():
            cell.add(dynamic)
        self.program.heap.escape(create_object_type(view))
        return create_object_type(view)

    def split(self, value: Type) -> tuple[Type, Type]:
        """Return the part of `value` that the declaration describes, and the rest."""
        kinds = self.declared.kinds.union(*(_DESCRIBED_KINDS.get(form.kind, ()) for form in self._forms), ["undefined"])
        declared = {instance.cls for instance in self.declared.get_objects(Instance)}
        instances = value.get_objects(Instance)
        others = [instance for instance in instances if declared.isdisjoint(instance.cls.ancestors)]
        kinds |= {"function"} if "callable" in kinds else set()
        fitting = value.select(*kinds - ({"instance"} if len(others) == len(instances) else set()))
        rest = value.exclude(*kinds) | create_object_type(*others)
        return replace(fitting, objects=fitting.objects.difference(others)), rest

    def _narrow(self, addition: Type) -> Type:
        """A value that is sure not to fit stays, since its check could only throw."""
        kept_kinds = (*NUMERICS, *(["none"] if self.admits_none else []))
        fitting, others = self.split(addition.exclude(*kept_kinds))
        fitting |= addition.select(*kept_kinds) if self._is_numeric else addition.select(*kept_kinds).select("none")
        others |= NEVER if self._is_numeric else addition.select(*NUMERICS)
        is_sure = others.is_only(*SCALARS) and not fitting and len(others.kinds) == 1 and not others.is_only("none")
        if not others.exclude("dynamic") or is_sure:
            return addition
        self.program.heap.escape(others)
        return fitting | self.program.heap.add_cause(DYNAMIC)

    @property
    def _is_numeric(self) -> bool:
        return self.declared.may_be(*NUMERICS)

    def admit(self, cell: Cell, addition: Type) -> Type:
        """Return what `cell` gets for `addition`."""
        if addition.objects:
            objects = (
                self._view_collection(item) if isinstance(item, Collection) else item
                for item in addition.get_objects(HeapObject)
            )
            addition = replace(addition, objects=frozenset(objects))
        if not self.can_replace_dynamic:
            return addition
        addition = self._narrow(addition) if self._narrows else addition
        known = addition.exclude("dynamic")
        if not known.exclude("undefined").kinds.issubset(_CHECKABLE_KINDS):
            cell.remove_guard()  # No check could admit it.
            return addition
        if not addition.is_dynamic:
            return addition
        self.is_used, dynamic = True, addition.select("dynamic")
        views = (self._view_dynamic_collection(form, dynamic) for form in self._forms if form.kind in _DESCRIBED_KINDS)
        return join_types([known, self.declared, *views])


def create_guard(program: ProgramTypes, subject: str, forms: Forms, *, narrows: bool = False) -> Guard | None:
    return (
        Guard(program, subject, forms, narrows=narrows)
        if forms and subject not in program.facts.tested.failed_guards
        else None
    )
