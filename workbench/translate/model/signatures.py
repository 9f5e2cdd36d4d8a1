"""The JavaScript signatures of what a segment uses, as far as the model has written them."""

from collections.abc import Mapping

from workbench.syntax.files import SourceFile
from workbench.translate.model.answers import class_head
from workbench.translate.model.linking import Package, Place
from workbench.translate.model.module_draft import ModuleDraft


def signatures_for(place: Place, package: Package, module_drafts: Mapping[SourceFile, ModuleDraft]) -> list[str]:
    lines: dict[str, list[str]] = {}
    for prefix, (file, other) in package.used_by(place):
        entry = module_drafts[file].entries.get(other.key) if file in module_drafts else None
        code = [line.strip() for line in (entry.code if entry and not entry.problem else "").split("\n")]
        opening = other.opening.partition("(")[0]
        head = next((line for line in code if opening and line.startswith(opening)), other.opening).rstrip(" {")
        if other.owner:
            fields = [line for line in code if line.startswith("this.") and head.startswith("constructor")]
            member = f"{head} {{ {' '.join(fields)} }}" if fields else head
            lines.setdefault(prefix + class_head(other), []).extend([member] if head else [])
        else:
            names = ", ".join(prefix + name for name in other.defines)
            lines[head.replace(f" {other.key}", f" {prefix}{other.key}", 1) or f"const {names}"] = []
    return [f"{head} {'; '.join(members)} }}" if head.endswith("{") else head for head, members in lines.items()]
