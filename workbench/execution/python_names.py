"""What the replay must know of SOURCE's names, so that it pairs none of them with an export by accident."""

from collections import Counter, defaultdict
from typing import Any

from workbench.execution.recording import Recording
from workbench.mapping.source_map import SourceMap
from workbench.syntax.words import plain_name


def describe_python_names(source_map: SourceMap, recording: Recording) -> dict[str, Any]:
    """Return the `PythonNames` of the replay's names.mjs."""
    source, target = source_map.source, source_map.target
    kinds = [None if scope.parent is None else source.scopes[scope.parent].kind for scope in source.scopes]
    top_level = [scope for scope in source.scopes if kinds[scope.id] == "module"]
    module_names = {file: name for name, file in recording.modules.items()}
    defining_files = Counter(name for name, _ in {(scope.name, scope.file) for scope in top_level})
    ambiguous: dict[str, list[int]] = {}
    public_names: dict[str, set[str]] = defaultdict(set)
    for scope in (scope for scope in top_level if scope.file in module_names):
        if not scope.name.startswith("_"):
            public_names[module_names[scope.file]].add(scope.name)
        if defining_files[scope.name] > 1:
            stem = plain_name(source.module_name(scope.file))
            files = ambiguous.setdefault(f"{module_names[scope.file]}:{scope.name}", [])
            files += [target.scopes[source_map.scopes[scope.id]].file] if scope.id in source_map.scopes else []
            files += (file for file in range(len(target.files)) if plain_name(target.module_name(file)) == stem)
    called_names: dict[str, set[str]] = defaultdict(set)
    for call in recording.calls:
        if call["op"] == "call" and call["on"][:2] == ["ref", "module"]:
            called_names[call["on"][2]].add(call["name"])
        elif call["op"] == "new" and call["on"][1] == "class":
            called_names[call["on"][2].partition(":")[0]].add(call["name"])
    candidates = (*public_names.items(), *called_names.items())
    return {
        "topLevel": sorted({scope.name for scope in top_level}),
        "members": sorted({scope.name for scope in source.scopes if kinds[scope.id] == "class"}),
        "ambiguous": ambiguous,
        "sole": sorted({f"{module}:{name}" for module, names in candidates if len(names) == 1 for name in names}),
    }
