// Iteration over a dict, and its views.
import { tupleOf } from "../base/arrays.mjs";
import { RuntimeError, TypeError } from "../base/errors.mjs";
import { guardRepr } from "../base/plain-values.mjs";
import { iterate, toArray } from "../core/iteration.mjs";
import { builtinType, methods } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { contains, sameOrEqual } from "./comparisons.mjs";
import { dictGet } from "./dict.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { any } from "./functions.mjs";
import { len } from "./items.mjs";
import { iteratorType, makeIterator, map } from "./iterators.mjs";
import { findKey } from "./keys.mjs";
import { isAnySet, isPlainDict, isPlainSet, isTuple, nativeMembers } from "./kinds.mjs";
import { addMembers, discardMembers, intersection, setOfItems, toggleMembers } from "./set-operations.mjs";
import { set } from "./set.mjs";
import { repr } from "./text.mjs";

const VIEWED = Symbol("dict");

function dict_keyiterator() {
  throw new TypeError("cannot create 'dict_keyiterator' instances");
}
iteratorType(dict_keyiterator);

function dict_valueiterator() {
  throw new TypeError("cannot create 'dict_valueiterator' instances");
}
iteratorType(dict_valueiterator);

function dict_itemiterator() {
  throw new TypeError("cannot create 'dict_itemiterator' instances");
}
iteratorType(dict_itemiterator);

function checkedIterator(type, self, source) {
  let size = self.size;
  let left = size;
  return makeIterator(type, () => {
    if (left < 0) return undefined;
    if (self.size !== size) {
      size = -1;
      throw new RuntimeError("dictionary changed size during iteration");
    }
    const { done, value } = source.next();
    if (done) left = -1;
    else if (left-- === 0) throw new RuntimeError("dictionary keys changed during iteration");
    return type === dict_itemiterator ? Object.freeze(value) : value;
  });
}

export function iterateDict(self) {
  return checkedIterator(dict_keyiterator, self, self.keys());
}

export function reverseDict(self, itemOf) {
  const keys = [...self.keys()].reverse();
  function* items() {
    for (const key of keys) if (self.has(key)) yield itemOf(key);
  }
  return checkedIterator(dict_keyiterator, self, items());
}

export function makeView(type, viewed) {
  const self = Object.create(type.prototype);
  self[VIEWED] = viewed;
  return self;
}

// What the three views have in common.
function viewType(factory, iterateView, itemOf) {
  builtinType(factory, { final: true });
  nativeMembers(factory, {
    [Symbol.iterator]() {
      return iterateView(this[VIEWED]);
    },
  });
  methods(factory, {
    __repr__: (self) => guardRepr(self, "...", () => `${typeName(self)}(${repr([...self])})`),
    __len__: (self) => self[VIEWED].size,
    __iter__: (self) => iterateView(self[VIEWED]),
    __reversed__: (self) => reverseDict(self[VIEWED], (key) => itemOf(self[VIEWED], key)),
  });
}

function isSetLike(x) {
  return x instanceof Set || x instanceof dict_keys || x instanceof dict_items;
}

function allWithin(a, b) {
  for (const item of iterate(a)) if (!contains(b, item)) return false;
  return true;
}

function viewAsSet(x) {
  return set(x instanceof dict_keys && isPlainDict(x[VIEWED]) ? x[VIEWED] : x);
}

// Goes through the smaller operand, as CPython does, since that decides the order of the result.
function intersectView(self, other) {
  if (isPlainSet(other) && !Object.isFrozen(other) && len(self) <= other.size) return intersection(other, self);
  const swap = isSetLike(other) && !isAnySet(other) && len(other) > len(self);
  const [searched, listed] = swap ? [other, self] : [self, other];
  return setOfItems(toArray(listed).filter((item) => contains(searched, item)));
}

function viewsDiffer(a, b) {
  if (!(a instanceof dict_items && b instanceof dict_items)) return toggleMembers(viewAsSet(a), b);
  const missing = (from, within) => [...from].filter((item) => !contains(within, item));
  return setOfItems([...missing(b, a), ...missing(a, b)]);
}

// What the views of keys and of items have in common with sets.
function setLikeType(factory) {
  methods(factory, {
    __eq__: operatorMethod(isSetLike, (a, b) => len(a) === len(b) && allWithin(a, b)),
    __ne__: operatorMethod(isSetLike, (a, b) => len(a) !== len(b) || !allWithin(a, b)),
    __lt__: operatorMethod(isSetLike, (a, b) => len(a) < len(b) && allWithin(a, b)),
    __le__: operatorMethod(isSetLike, (a, b) => len(a) <= len(b) && allWithin(a, b)),
    __gt__: operatorMethod(isSetLike, (a, b) => len(a) > len(b) && allWithin(b, a)),
    __ge__: operatorMethod(isSetLike, (a, b) => len(a) >= len(b) && allWithin(b, a)),
    __and__: intersectView,
    __rand__: intersectView,
    __or__: (self, other) => addMembers(viewAsSet(self), other),
    __ror__: (self, other) => addMembers(viewAsSet(other), self),
    __sub__: (self, other) => discardMembers(viewAsSet(self), other),
    __rsub__: (self, other) => discardMembers(viewAsSet(other), self),
    __xor__: viewsDiffer,
    __rxor__: (self, other) => viewsDiffer(other, self),
    __hash__: null,
    isdisjoint: (self, other) => !any(map((item) => contains(self, item), other)),
  });
}

export function dict_keys() {
  throw new TypeError("cannot create 'dict_keys' instances");
}
viewType(dict_keys, iterateDict, (viewed, key) => key);
setLikeType(dict_keys);
methods(dict_keys, {
  __contains__: (self, key) => findKey(self[VIEWED], key) !== undefined,
});

export function dict_values() {
  throw new TypeError("cannot create 'dict_values' instances");
}
viewType(
  dict_values,
  (viewed) => checkedIterator(dict_valueiterator, viewed, viewed.values()),
  (viewed, key) => viewed.get(key),
);

export function dict_items() {
  throw new TypeError("cannot create 'dict_items' instances");
}
viewType(
  dict_items,
  (viewed) => checkedIterator(dict_itemiterator, viewed, viewed.entries()),
  (viewed, key) => tupleOf(key, viewed.get(key)),
);
setLikeType(dict_items);
methods(dict_items, {
  __contains__(self, item) {
    const value = isTuple(item) && item.length === 2 ? dictGet(self[VIEWED], item[0]) : undefined;
    return value !== undefined && sameOrEqual(value, item[1]);
  },
});
