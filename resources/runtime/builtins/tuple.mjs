// Tuples: frozen arrays.
import { copyItems, tupleOf } from "../base/arrays.mjs";
import { TypeError, ValueError } from "../base/errors.mjs";
import { formatSequence } from "../base/plain-values.mjs";
import { toArray } from "../core/iteration.mjs";
import { builtinType, classMethod, methods, NotImplemented, signature } from "../core/registry.mjs";
import { signMethods } from "./arguments.mjs";
import { ge, gt, le, lt } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { tupleHash } from "./hash.mjs";
import { positionOf } from "./items.mjs";
import { iteratorType } from "./iterators.mjs";
import { genericAlias, isPlainArray, isTuple } from "./kinds.mjs";
import { hasIndex } from "./numbers.mjs";
import {
  countItems,
  indexOfItem,
  itemsEqual,
  orderMethod,
  positionIterator,
  repeatItems,
  searchItems,
} from "./sequences.mjs";
import { isSlice, selectItems } from "./slice.mjs";
import { repr } from "./text.mjs";

export function tuple(items) {
  if (isPlainArray(items) && Object.isFrozen(items)) return items;
  return Object.freeze(items === undefined ? [] : toArray(items));
}
signature(tuple, "iterable=, /");
builtinType(tuple, {});

function tuple_iterator() {
  throw new TypeError("cannot create 'tuple_iterator' instances");
}
iteratorType(tuple_iterator);

function repeatTuple(self, times) {
  return hasIndex(times) ? Object.freeze(repeatItems(self, times)) : NotImplemented;
}

methods(tuple, {
  __repr__: (self) => formatSequence(self, true, repr),
  __len__: (self) => self.length,
  __iter__: (self) => positionIterator(tuple_iterator, self),
  __contains__: (self, item) => indexOfItem(self, item) >= 0,
  __getitem__: (self, key) =>
    isSlice(key) ? Object.freeze(selectItems(self, key)) : self[positionOf(key, self.length, "tuple")],
  __add__: operatorMethod(isTuple, (self, other) => Object.freeze(copyItems(self).concat(copyItems(other)))),
  __mul__: repeatTuple,
  __rmul__: repeatTuple,
  __eq__: operatorMethod(isTuple, itemsEqual),
  __ne__: operatorMethod(isTuple, (self, other) => !itemsEqual(self, other)),
  __lt__: orderMethod(isTuple, lt),
  __le__: orderMethod(isTuple, le),
  __gt__: orderMethod(isTuple, gt),
  __ge__: orderMethod(isTuple, ge),
  __hash__: tupleHash,
  __getnewargs__: (self) => tupleOf(Object.freeze(copyItems(self))),
  __class_getitem__: classMethod(genericAlias),
  count: countItems,
  index(self, item, start = undefined, stop = undefined) {
    const position = searchItems(self, item, start, stop);
    if (position < 0) throw new ValueError("tuple.index(x): x not in tuple");
    return position;
  },
});
signMethods(tuple);
