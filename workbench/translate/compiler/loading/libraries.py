"""The rules of the standard library: each `resources/libraries/*/library.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from workbench.errors import SetupError
from workbench.paths import RESOURCES
from workbench.syntax.files import SourceFile, read_source
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.loading.patches import (
    UnmatchedPatchError,
    apply_patch,
    apply_replacements,
    evaluate_condition,
)


@dataclass(frozen=True)
class Rule:
    """Where a module's members come from. Each is taken from the first of these that has it."""

    javascript: Path | None = None
    python: Path | None = None
    interpreter: tuple[str, ...] = ()  # The first of these modules that the user's interpreter has.
    alias: str | None = None  # Or it is another name for this module.
    compiled: bool = False  # In Python its functions are built in.
    returns: Mapping[str, str] = field(default_factory=dict)
    limits: Mapping[str, str] = field(default_factory=dict)
    replacements: Mapping[str, str] = field(default_factory=dict)  # Made in the text of the interpreter's module.
    replacements_if: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # By version table condition.
    patch: Path | None = None  # Functions and methods that replace those of the interpreter's module.

    def patch_source(self, module_name: str, file: SourceFile, interpreter: Interpreter) -> SourceFile:
        """Return the interpreter's module with this rule's edits. An edit that matches nothing is an error."""
        try:
            text = apply_replacements(file.text, self.replacements)
            for condition, replacements in self.replacements_if.items():
                if evaluate_condition(condition, interpreter.behaviour):
                    text = apply_replacements(text, replacements)
            if self.patch:
                text = apply_patch(module_name, text, read_source(self.patch).text, interpreter.behaviour)
        except (UnmatchedPatchError, SyntaxError) as error:
            problem = f"it lacks {error}" if isinstance(error, UnmatchedPatchError) else "it cannot be parsed"
            raise SetupError(
                f"The standard module {module_name} in {file.path} is not a release that the workbench can translate: "
                f"{problem}. Update the workbench, or give --python another interpreter."
            ) from error
        return SourceFile(file.path, text)


@cache
def library_rules() -> dict[str, Rule]:
    rules = {}
    for file in sorted((RESOURCES / "libraries").glob("*/library.toml")):
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).get("modules", {}).items():
            files = {key: file.parent / entry[key] for key in ("javascript", "python", "patch") if key in entry}
            own = entry.get("interpreter", ())
            rules[name] = Rule(**{**entry, **files, "interpreter": (own,) if isinstance(own, str) else tuple(own)})
    return rules
