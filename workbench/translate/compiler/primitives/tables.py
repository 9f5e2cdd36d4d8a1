"""Dicts and sets."""

from workbench.translate.compiler.inference.heap import (
    Collection,
    find_typed_dict,
    get_item_type,
    get_part_types,
    get_value_type,
    store_items,
)
from workbench.translate.compiler.inference.lattice import ARRAYS, BOOL, MAPPINGS, NONE, Type, get_type, join_types
from workbench.translate.compiler.inference.narrowing import erase_string_enums
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.primitives.registry import (
    ANY,
    TEXT,
    TYPED_HELPERS,
    Operation,
    add_primitive,
    emit_rule,
    result_rule,
)
from workbench.translate.compiler.tree import (
    Array,
    Binary,
    Builtin,
    Call,
    Const,
    Entry,
    Expression,
    Member,
    Object,
    Op,
    Runtime,
    Var,
)

_NATIVE_KEYS = ("str", "int", "none")
DICTS, SETS = ("dict",), ("set",)
TYPED_HELPERS.update(("createSet", "getValue"))


def _get_entry_types(source: Type) -> tuple[Type, Type]:
    """Return the keys and values that a dict gets from `source`, a mapping or an iterable of pairs."""
    mappings, pairs = source.select(*MAPPINGS), get_item_type(source.exclude(*MAPPINGS))
    keys, values = get_item_type(mappings), get_value_type(mappings)
    for member in pairs.split():
        parts = get_part_types(member)
        key, value = parts if parts and len(parts) == 2 else [get_item_type(member)] * 2
        keys, values = keys | key, values | value
    return keys, values


def _list_constant_entries(operation: Operation) -> dict[str, Expression]:
    """Return the entries of a dict display, if its keys are distinct constant strings."""
    pairs = operation.operands[0].items if isinstance(operation.operands[0], Array) else []
    entries: dict[str, Expression] = {}
    for pair in pairs:
        match pair:
            case Array([Const(str(key)), value]):
                entries[key] = value
    return entries if len(entries) == len(pairs) else {}


@result_rule("dictOf", ANY)
def _infer_typed_dict(operation: Operation) -> Type | None:
    heap, cls = operation.program.heap, operation.program.typed_dicts.find_class(_list_constant_entries(operation))
    if cls is None or heap.is_in_library:
        return None
    heap.get_collection(operation.node, "mapping").typed_dict = cls
    return operation.allocate("mapping", *_get_entry_types(operation.types[0]))


@emit_rule("dictOf", ANY)
def _emit_typed_dict(operation: Operation) -> Expression | None:
    entries = _list_constant_entries(operation).items()
    return Object([Entry(*entry) for entry in entries]) if find_typed_dict(get_type(operation.node)) else None


@result_rule("dictOf", ANY)
@result_rule("dict .copy", MAPPINGS)
@result_rule("dict", None, ("list", "tuple", "iterator"))
@result_rule("bitOr", MAPPINGS, MAPPINGS)
def _infer_dict(operation: Operation) -> Type:
    return operation.allocate("dict", *_get_entry_types(join_types(operation.types)))


@result_rule(".items entriesOf", MAPPINGS)
def _infer_entries(operation: Operation) -> Type:
    kind = "iterable" if operation.name == ".items" else "iterator"
    return operation.allocate(kind, operation.allocate_tuple(*_get_entry_types(operation.types[0])))


@result_rule(".keys .values", MAPPINGS)
def _infer_view(operation: Operation) -> Type:
    get_part = get_item_type if operation.name == ".keys" else get_value_type
    return operation.allocate("iterable", get_part(operation.types[0]))


@result_rule("at .get .pop", MAPPINGS, ANY, None, ANY)
def _infer_value(operation: Operation) -> Type:
    mapping, key, *default = operation.types
    if operation.name == "at" and mapping.may_be("mapping"):  # It may be a `defaultdict`, or a view of one.
        default_dicts = operation.program.default_dicts.read().objects
        if any(item in default_dicts or isinstance(item, View) for item in mapping.objects) and default_dicts:
            store_items(mapping, key)
    return join_types([get_value_type(mapping), *(default or ([NONE] if operation.name == ".get" else []))])


@result_rule("setAt .setdefault", MAPPINGS, ANY, ANY)
def _infer_store(operation: Operation) -> Type:
    store_items(*operation.types)
    return NONE if operation.name == "setAt" else get_value_type(operation.types[0])


@result_rule(".update", MAPPINGS, (*MAPPINGS, "list", "tuple", "iterator"))
def _infer_update(operation: Operation) -> Type:
    store_items(operation.types[0], *_get_entry_types(operation.types[1]))
    return NONE


@result_rule("constantSet", ANY, ...)
def _infer_set_display(operation: Operation) -> Type:
    return operation.allocate("set", join_types(operation.types))


@result_rule("set frozenset", None, ANY)
@result_rule("bitAnd bitOr bitXor sub", SETS, SETS)
@result_rule(".copy .difference .intersection .symmetric_difference .union", SETS, ANY, ...)
def _infer_set(operation: Operation) -> Type:
    kind = "frozenset" if operation.name == "frozenset" else "set"
    return operation.allocate(kind, get_item_type(join_types(operation.types)))


@result_rule(".add", SETS, ANY)
@result_rule(".update", SETS, ANY, ...)
@result_rule("ibitAnd ibitOr ibitXor isub", SETS, SETS)
def _infer_set_store(operation: Operation) -> Type:
    target, added = operation.types[0], join_types(operation.types[1:])
    store_items(target, added if operation.name == ".add" else get_item_type(added))
    return NONE if operation.name.startswith(".") else target


@result_rule(".pop", SETS)
def _infer_set_pop(operation: Operation) -> Type:
    return get_item_type(operation.types[0])


add_primitive("delAt .clear .discard .remove", (*MAPPINGS, "set"), ANY, ..., result=NONE)
add_primitive(".isdisjoint .issubset .issuperset", ("set", "frozenset"), ANY, result=BOOL)


def _has_native_keys(operation: Operation, table: Type, key: Type) -> bool:
    """Return whether JavaScript finds `key` in `table` exactly where Python does."""
    keys = erase_string_enums(get_item_type(table))
    if key.is_only("str") and keys.is_only("str", "none", "int", "float", "bool"):
        return True
    if key.is_only("str") and operation.program.facts.has_only_plain_values:
        return True
    return key.is_only(*_NATIVE_KEYS) and (not keys or keys.is_only(*_NATIVE_KEYS))


@emit_rule("len", DICTS)
@emit_rule("len", ("set", "frozenset"))
def _emit_size(operation: Operation) -> Expression:
    return Member(operation.operands[0], "size")


@emit_rule("isIn", ANY, DICTS)
@emit_rule("isIn", ANY, ("set", "frozenset"))
def _emit_membership(operation: Operation) -> Expression | None:
    (key, table), (key_type, table_type) = operation.operands, operation.types
    is_native = _has_native_keys(operation, table_type, key_type) and operation.can_reorder_operands()
    return Call(Member(table, "has"), [key]) if is_native else None


@emit_rule("at", DICTS, _NATIVE_KEYS)
def _emit_lookup(operation: Operation) -> Expression | None:
    return operation.call_helper("getValue") if _has_native_keys(operation, *operation.types) else None


def _create_set(operation: Operation, *arguments: Expression) -> Expression:
    """A set that a caller may get needs a JSON form."""
    sets = get_type(operation.node).get_objects(Collection)
    if any(item.is_exposed or item.has_escaped for item in sets):
        return Op("createSet", list(arguments))
    return Call(Builtin("Set"), list(arguments), is_new=True)


@emit_rule("constantSet setOf", TEXT, TEXT, ...)
@emit_rule("set frozenset", (*ARRAYS, "str", "set"))
def _emit_text_set(operation: Operation) -> Expression | None:
    """The order of a set of strings is assumed not to matter."""
    is_display = operation.name in ("constantSet", "setOf")
    if not is_display and not get_item_type(operation.types[0]).is_only("str"):
        return None
    items = Array(list(operation.operands)) if is_display else operation.operands[0]
    is_new = isinstance(items, Call) and items.is_new
    created = items if is_new else _create_set(operation, items)
    created.type = operation.node.type
    return Call(Member(Builtin("Object"), "freeze"), [created]) if operation.name == "frozenset" else created


@emit_rule(".get", DICTS, ANY, None, ANY)
def _emit_get(operation: Operation) -> Expression | None:
    table, key, *default = operation.operands
    may_hold_none = get_value_type(operation.types[0]).may_be("none", "dynamic")
    is_exact = not default or operation.get_constant(2) is None
    is_exact |= not may_hold_none and isinstance(operation.operands[-1], Const | Var)
    if not is_exact or not _has_native_keys(operation, operation.types[0], operation.types[1]):
        return None
    return Binary("??", Call(Member(table, "get"), [key]), default[0] if default else Const(None))


@emit_rule("setAt", DICTS, ANY, ANY)
def _emit_store(operation: Operation) -> Expression | None:
    is_native = operation.is_statement and _has_native_keys(operation, operation.types[0], operation.types[1])
    return operation.call_method("set") if is_native else None


@emit_rule(".add", SETS, ("str",))
def _emit_set_store(operation: Operation) -> Expression | None:
    is_native = operation.is_statement and get_item_type(operation.types[0]).is_only("str")
    return operation.call_method("add") if is_native else None


@emit_rule("dict set")
def _emit_empty_table(operation: Operation) -> Expression:
    return Call(Runtime("Dict"), [], is_new=True) if operation.name == "dict" else _create_set(operation)


@emit_rule("dictOf", ANY)
def _emit_dict_display(operation: Operation) -> Expression | None:
    (pairs,) = operation.operands
    if not isinstance(pairs, Array):
        return None
    keys = (erase_string_enums(get_type(pair.items[0])) if isinstance(pair, Array) else None for pair in pairs.items)
    is_native = all(key and key.is_only("str", "int", "none") for key in keys)
    return Call(Runtime("Dict"), [pairs] if pairs.items else [], is_new=True) if is_native else None
