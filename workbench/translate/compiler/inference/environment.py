"""The types of a function's variables at one point of its body."""

from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.lattice import ARRAYS, MAPPINGS, Type
from workbench.translate.compiler.tree import Variable

Path = Variable | tuple[Variable, str]  # A variable, or one of its fields.
Environment = dict[Path, Type] | None  # None where control cannot be.
_KIND_GROUPS = (ARRAYS, MAPPINGS, ("set", "frozenset"))


def join_environments(local_variables: set[Variable], *environments: Environment) -> Environment:
    """A local variable that one environment lacks is unassigned there. Any other path is then not narrowed."""
    reachable = [environment for environment in environments if environment is not None]
    if not reachable:
        return None
    result = dict(reachable[0])
    for other in reachable[1:]:
        for path in [path for path in result if path not in other and path not in local_variables]:
            del result[path]
        for path, path_type in other.items():
            if path in result:
                result[path] |= path_type
            elif path in local_variables:
                result[path] = path_type
    return result


def get_assigned_type(value: Type, declared: Type) -> Type:
    """Return the type of a variable after it is assigned `value`: those members of its `declared` union that fit."""
    if not value.objects:
        return value
    kinds = value.kinds.union(*(group for group in _KIND_GROUPS if value.may_be(*group))) & declared.kinds
    ancestors = {ancestor for item in value.get_objects(Instance) for ancestor in item.cls.ancestors}
    objects = frozenset(
        item
        for item in declared.objects
        if item.kind in kinds and (not isinstance(item, Instance) or item.cls in ancestors)
    )
    return value | Type(kinds - {"int", "bool"}, objects=objects)
