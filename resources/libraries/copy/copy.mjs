import {
  bytearray,
  call,
  callMethod,
  classInfo,
  defineClass,
  Dict,
  dict,
  dictSet,
  Exception,
  frozendict,
  frozenset,
  getattr,
  hasattr,
  id,
  isClass,
  isTuple,
  iterate,
  keywordDict,
  list,
  mapOf,
  mergeKeywords,
  MethodType,
  reductionOf,
  set,
  setAt,
  setattr,
  signature,
  slice,
  toArray,
  tuple,
  TypeError,
  typeOf,
  vars,
} from "../../runtime/index.mjs";

const CopyError = defineClass("Error", [Exception], () => {}, { module: "copy" });
export { CopyError as Error, CopyError as error };

const ATOMIC_TYPES =
  /^(bytes|float|complex|range|function|builtin_function_or_method|property|ellipsis|NotImplementedType|ReferenceType)$/;

function isAtomic(value) {
  if (value === null || (typeof value !== "object" && typeof value !== "function") || isClass(value)) return true;
  const { kind, name } = classInfo(typeOf(value));
  return kind !== "defined" && ATOMIC_TYPES.test(name);
}

function restoreState(target, state) {
  if (hasattr(target, "__setstate__")) return callMethod(target, "__setstate__", state);
  const [attributes, slots] = isTuple(state) && state.length === 2 ? state : [state, null];
  if (attributes !== null) callMethod(vars(target), "update", attributes);
  for (const [name, item] of slots ?? []) setattr(target, name, item);
  return null;
}

function rebuild(value, copyPart, remember) {
  const reduction = reductionOf(value);
  if (typeof reduction === "string") return value;
  const [create, args, state = null, items = null, pairs = null] = reduction;
  const made = remember(call(create, ...toArray(args).map(copyPart)));
  if (state !== null) restoreState(made, copyPart(state));
  for (const item of iterate(items ?? [])) callMethod(made, "append", copyPart(item));
  for (const [key, item] of iterate(pairs ?? [])) setAt(made, copyPart(key), copyPart(item));
  return made;
}

export function copy(value) {
  const cls = typeOf(value);
  if (isAtomic(value) || [tuple, frozenset, frozendict, slice].includes(cls)) return value;
  if ([list, dict, set, bytearray].includes(cls)) return callMethod(value, "copy");
  const own = getattr(cls, "__copy__", null);
  return own === null
    ? rebuild(
        value,
        (part) => part,
        (made) => made,
      )
    : call(own, value);
}
signature(copy, "x");

function copyDeeply(value, memo) {
  const copyPart = (part) => deepcopy(part, memo);
  const remember = (made) => (memo.set(id(value), made), made);
  switch (typeOf(value)) {
    case list: {
      const made = remember([]);
      for (const item of value) made.push(copyPart(item));
      return made;
    }
    case dict: {
      const made = remember(new Dict());
      for (const [key, item] of mapOf(value)) dictSet(made, copyPart(key), copyPart(item));
      return made;
    }
    case tuple: {
      const items = value.map(copyPart);
      return (
        memo.get(id(value)) ?? (items.every((item, i) => Object.is(item, value[i])) ? value : Object.freeze(items))
      );
    }
    case set:
    case frozenset:
      return typeOf(value)(toArray(value).map(copyPart));
    case bytearray:
      return copy(value);
    case slice:
      return slice(...["start", "stop", "step"].map((name) => copyPart(getattr(value, name))));
    case MethodType:
      return MethodType(getattr(value, "__func__"), copyPart(getattr(value, "__self__")));
  }
  const own = getattr(value, "__deepcopy__", null);
  return own === null ? rebuild(value, copyPart, remember) : call(own, memo);
}

export function deepcopy(value, memo = null) {
  if (isAtomic(value)) return value;
  memo ??= new Dict();
  if (!memo.has(id(value))) memo.set(id(value), copyDeeply(value, memo));
  return memo.get(id(value));
}
signature(deepcopy, "x, memo=");

/** @param {unknown} value @param {Record<string, unknown>} changes */
export function replace(value, changes = {}) {
  const cls = getattr(value, "__class__");
  const method = getattr(cls, "__replace__", null);
  if (method === null) throw new TypeError(`replace() does not support ${getattr(cls, "__name__")} objects`);
  return call(method, value, ...mergeKeywords(keywordDict(changes)));
}
signature(replace, "obj, /, **changes");
