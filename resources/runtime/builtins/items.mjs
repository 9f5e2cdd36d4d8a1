// Subscripts and `len`.
import { createIndexTypeError, getItem, setItem, sliceList } from "../base/arrays.mjs";
import { characterAt, substring, textLength } from "../base/code-points.mjs";
import { IndexError, KeyError, TypeError, ValueError } from "../base/errors.mjs";
import { resolveIndex } from "../base/indices.mjs";
import { isSmallInt, isWord } from "../base/numbers.mjs";
import { getattr } from "../core/attributes.mjs";
import { call } from "../core/calls.mjs";
import { signature } from "../core/registry.mjs";
import { isClass, lookup, special, typeName } from "../core/types.mjs";
import { dictGet, dictSet } from "./dict.mjs";
import { isPlainArray, isPlainDict, isPlainSet, isTuple } from "./kinds.mjs";
import { hasIndex, toIndex, toSize, toSizeInt } from "./numbers.mjs";
import { slice } from "./slice.mjs";
import { tuple } from "./tuple.mjs";
import { list } from "./list.mjs";
import { classSubscriptMessage } from "../versions.mjs";

export function at(x, key, ...more) {
  if (more.length > 0) return at(at(x, key), ...more);
  if (isWord(key)) {
    if (typeof x === "string") return characterAt(x, key);
    if (isPlainArray(x)) return getItem(x, key);
  }
  return itemOf(x, key);
}

function itemOf(x, key) {
  if (isPlainDict(x)) {
    const value = dictGet(x, key);
    if (value === undefined) throw new KeyError(key);
    return value;
  }
  if (x?.constructor === Uint8Array && isSmallInt(key) && key >= 0 && key < x.length) return x[key];
  const method = special(x, "__getitem__");
  if (method) return method(x, key);
  if (!isClass(x)) throw new TypeError(`'${typeName(x)}' object is not subscriptable`);
  const subscript = getattr(x, "__class_getitem__", null);
  if (subscript === null) throw new TypeError(classSubscriptMessage(getattr(x, "__name__")));
  return call(subscript, key);
}

/** With several keys, as in `x[i][j] = value`, the value comes last. */
export function setAt(x, key, value, ...more) {
  if (more.length > 0) return setAt(at(x, key), value, ...more);
  if (isPlainArray(x) && isSmallInt(key)) return setItem(x, key, value);
  if (isPlainDict(x)) return dictSet(x, key, value);
  const method = special(x, "__setitem__");
  if (!method) throw new TypeError(`'${typeName(x)}' object does not support item assignment`);
  method(x, key, value);
  return null;
}

export function delAt(x, key) {
  const method = special(x, "__delitem__");
  if (!method) {
    const verb = special(x, "__getitem__") && hasIndex(key) ? "doesn't" : "does not";
    throw new TypeError(`'${typeName(x)}' object ${verb} support item deletion`);
  }
  method(x, key);
  return null;
}

function slicesAsUsual(x) {
  const method = special(x, "__getitem__");
  return method === lookup(tuple, "__getitem__") || method === lookup(list, "__getitem__");
}

export function sliceOf(x, start, stop, step) {
  if (step == null && (start == null || isSmallInt(start)) && (stop == null || isSmallInt(stop))) {
    if (typeof x === "string") return substring(x, start, stop);
    if (isPlainArray(x)) return sliceList(x, start, stop);
    if (Array.isArray(x) && slicesAsUsual(x)) {
      const items = sliceList(x, start, stop);
      return isTuple(x) ? Object.freeze(items) : items;
    }
  }
  return at(x, slice(start ?? null, stop ?? null, step ?? null));
}

export function len(x) {
  return typeof x === "string" ? textLength(x) : isPlainArray(x) ? x.length : lengthOf(x);
}
signature(len, "obj, /");

function lengthOf(x) {
  if (isPlainDict(x) || isPlainSet(x)) return x.size;
  if (x?.constructor === Uint8Array) return x.length;
  const method = special(x, "__len__");
  if (!method) throw new TypeError(`object of type '${typeName(x)}' has no len()`);
  const length = toIndex(method(x));
  if (length < 0) throw new ValueError("__len__() should return >= 0");
  toSize(length);
  return length;
}

// The position that `key` names in a sequence of that length. `kind` and `what` are for the messages.
export function positionOf(key, length, kind, what = `${kind} index`) {
  if (!hasIndex(key)) throw createIndexTypeError(kind, typeName(key));
  return resolveIndex(toSizeInt(key, IndexError), length, what);
}
