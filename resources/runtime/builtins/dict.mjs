// Dicts: Maps that hold the real keys. These functions ignore what a subclass overrides, as CPython's do.
import { tupleOf } from "../base/arrays.mjs";
import { KeyError, TypeError, ValueError } from "../base/errors.mjs";
import { takeKeywords } from "../base/keywords.mjs";
import { formatEntries, guardRepr } from "../base/plain-values.mjs";
import { callMethod, hasattr } from "../core/attributes.mjs";
import { call, keywordDict } from "../core/calls.mjs";
import { iterate, toArray } from "../core/iteration.mjs";
import { builtinType, classMethod, Dict, methods } from "../core/registry.mjs";
import { lookup, special, typeOf } from "../core/types.mjs";
import { checkCount, signMethods } from "./arguments.mjs";
import { isIterable, sameOrEqual } from "./comparisons.mjs";
import { dict_items, dict_keys, dict_values, iterateDict, makeView, reverseDict } from "./dict-views.mjs";
import { operatorMethod, reflectedMethod } from "./dispatch.mjs";
import { at, setAt } from "./items.mjs";
import { claimKey, findKey, removeAllKeys, removeKey } from "./keys.mjs";
import { genericAlias, isDict, isPlainArray, isPlainDict } from "./kinds.mjs";
import { repr } from "./text.mjs";
import { mapOf } from "../core/object-dicts.mjs";
import { dictElementMessage } from "../versions.mjs";

// The value under a key, or undefined.
export function dictGet(self, key) {
  const value = self.get(key);
  if (value !== undefined) return value;
  const found = findKey(self, key);
  return found === undefined ? undefined : self.get(found);
}

export function dictSet(self, key, value) {
  self.set(claimKey(self, key), value);
  return null;
}

// Removes a key and gives its value, or undefined.
export function dictPop(self, key) {
  const found = findKey(self, key);
  if (found === undefined) return undefined;
  const value = self.get(found);
  removeKey(self, found);
  return value;
}

export function dictOf(pairs) {
  const self = new Dict();
  for (const pair of pairs) dictSet(self, pair[0], pair[1]);
  return self;
}

export function dict(...args) {
  const self = new Dict();
  fillDict("dict", self, args);
  return self;
}
builtinType(dict, { blank: () => new Dict() });

export function fillDict(name, self, args) {
  const named = takeKeywords(args);
  checkCount(name, args, 0, 1);
  if (args.length === 1) updateDict(self, args[0]);
  updateDict(self, keywordDict(named));
  return null;
}

// Adds the items of a mapping, or pairs.
export function updateDict(self, given) {
  const source = mapOf(given);
  if (isPlainDict(source) || (isDict(source) && lookup(typeOf(source), "__iter__") === lookup(dict, "__iter__"))) {
    for (const [key, value] of source.entries()) dictSet(self, key, value);
  } else if (!isPlainArray(source) && hasattr(source, "keys")) {
    for (const key of toArray(callMethod(source, "keys"))) dictSet(self, key, at(source, key));
  } else {
    let count = 0;
    for (const item of iterate(source)) {
      if (!isPlainArray(item) && !isIterable(item)) {
        throw new TypeError(dictElementMessage(count));
      }
      const pair = isPlainArray(item) ? item : toArray(item);
      if (pair.length !== 2) {
        throw new ValueError(`dictionary update sequence element #${count} has length ${pair.length}; 2 is required`);
      }
      dictSet(self, pair[0], pair[1]);
      count++;
    }
  }
  return self;
}

function copyDict(self) {
  return updateDict(new Dict(), self);
}

function dictsEqual(a, other) {
  const b = mapOf(other);
  if (a.size !== b.size) return false;
  for (const [key, value] of a.entries()) {
    const theirs = dictGet(b, key);
    if (theirs === undefined || !sameOrEqual(value, theirs)) return false;
  }
  return true;
}

export function dictRepr(self) {
  return formatEntries(self, repr);
}

function lastKey(self) {
  let last;
  for (last of self.keys());
  return last;
}

methods(dict, {
  __init__: (self, ...args) => fillDict("dict", self, args),
  __repr__: (self) => guardRepr(self, "{...}", () => dictRepr(self)),
  __len__: (self) => self.size,
  __iter__: iterateDict,
  __reversed__: (self) => reverseDict(self, (key) => key),
  __contains__: (self, key) => findKey(self, key) !== undefined,
  __getitem__(self, key) {
    const value = dictGet(self, key);
    if (value !== undefined) return value;
    const missing = special(self, "__missing__");
    if (!missing) throw new KeyError(key);
    return missing(self, key);
  },
  __setitem__: dictSet,
  __delitem__(self, key) {
    if (dictPop(self, key) === undefined) throw new KeyError(key);
    return null;
  },
  __eq__: operatorMethod(isDict, dictsEqual),
  __ne__: operatorMethod(isDict, (self, other) => !dictsEqual(self, other)),
  __or__: operatorMethod(isDict, (self, other) => updateDict(copyDict(self), other)),
  __ror__: reflectedMethod(isDict, (other, self) => updateDict(copyDict(other), self)),
  __ior__: updateDict,
  __hash__: null,
  __class_getitem__: classMethod(genericAlias),
  clear(self) {
    removeAllKeys(self);
    return null;
  },
  copy: copyDict,
  fromkeys: classMethod((cls, keys, value = null) => {
    const self = call(cls);
    for (const key of iterate(keys)) setAt(self, key, value);
    return self;
  }),
  get(self, key, fallback = null) {
    const value = dictGet(self, key);
    return value === undefined ? fallback : value;
  },
  items: (self) => makeView(dict_items, self),
  keys: (self) => makeView(dict_keys, self),
  pop(self, key, fallback = undefined) {
    const value = self.size === 0 ? undefined : dictPop(self, key);
    if (value === undefined && fallback === undefined) throw new KeyError(key);
    return value === undefined ? fallback : value;
  },
  popitem(self) {
    if (self.size === 0) throw new KeyError("popitem(): dictionary is empty");
    const key = lastKey(self);
    return tupleOf(key, dictPop(self, key));
  },
  setdefault(self, key, fallback = null) {
    const stored = claimKey(self, key);
    if (!self.has(stored)) self.set(stored, fallback);
    return self.get(stored);
  },
  update: (self, ...args) => fillDict("update", self, args),
  values: (self) => makeView(dict_values, self),
});
signMethods(dict);
