"""Declarations for the JavaScript that a TypeScript port imports. Its functions take and give Python's values."""

import re
from collections.abc import Iterable
from pathlib import Path

from workbench.paths import RESOURCES
from workbench.translate.compiler.linking.bundle import library_object
from workbench.translate.compiler.linking.layers import read_base_function_types
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.primitives.registry import FIXED_RESULTS
from workbench.translate.compiler.specialise.hierarchy import is_exception

HEADER = "// `workbench translate` writes this file, and will write it again.\n"
_DECLARED_NAME = re.compile(r"^export declare (?:const|function) (\w+).*\n", re.MULTILINE)
_RESULT_TYPES = {"bool": "boolean", "float": "number", "int": "number", "str": "string"}


def declaration_path(module: Path) -> Path:
    return module.with_suffix(".d.mts")


def _list_helper_types() -> dict[str, str]:
    types = {
        name: f"(...operands: any[]) => {_RESULT_TYPES[min(result.kinds)]}" for name, result in FIXED_RESULTS.items()
    }
    for module, rule in library_rules().items():
        results = ((name, _RESULT_TYPES[kind]) for name, kind in rule.returns.items() if kind in _RESULT_TYPES)
        if members := "".join(f"{name}(...args: any[]): {result}; " for name, result in results):
            types[library_object(module)] = f"{{ {members}[member: string]: any }}"
    return types | read_base_function_types()


def declarations(names: Iterable[str], *, is_helper_module: bool = False) -> str:
    own, types, untyped_names = "", {}, set(names)
    if is_helper_module:
        own = (RESOURCES / "runtime" / "helper-types.d.mts").read_text(encoding="utf-8")
        own = _DECLARED_NAME.sub(lambda match: match[0] if match[1] in untyped_names else "", own)
        untyped_names -= set(_DECLARED_NAME.findall(own))
        types = {name: text for name, text in _list_helper_types().items() if name in untyped_names}
        types |= {name: "ExceptionClass" for name in untyped_names if is_exception(name)}
        untyped_names -= types.keys()
    typed = "".join(f"export declare const {name}: {text};\n" for name, text in sorted(types.items()))
    listed = "".join(f"  value as {name},\n" for name in sorted(untyped_names))
    return f"{HEADER}{own}{typed}declare const value: any;\nexport {{\n{listed}}};\n"
