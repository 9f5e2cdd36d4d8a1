// Lists: arrays that are not frozen.
import { copyItems, insertItem, popItem, replaceItems } from "../base/arrays.mjs";
import { TypeError, ValueError } from "../base/errors.mjs";
import { formatSequence } from "../base/plain-values.mjs";
import { iterate, toArray } from "../core/iteration.mjs";
import { builtinType, classMethod, methods, NotImplemented, signature } from "../core/registry.mjs";
import { signMethods } from "./arguments.mjs";
import { ge, gt, isIterable, le, lt } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { positionOf } from "./items.mjs";
import { iteratorType, reversedList } from "./iterators.mjs";
import { genericAlias, isList } from "./kinds.mjs";
import { hasIndex, toSizeInt } from "./numbers.mjs";
import {
  countItems,
  indexOfItem,
  itemsEqual,
  orderMethod,
  positionIterator,
  repeatItems,
  searchItems,
} from "./sequences.mjs";
import { isSlice, selection, selectItems } from "./slice.mjs";
import { sortItems } from "./sorting.mjs";
import { repr } from "./text.mjs";
import { notInListMessage } from "../versions.mjs";

export function list(items) {
  return items === undefined ? [] : toArray(items);
}
signature(list, "iterable=, /");
builtinType(list, { blank: () => [] });

function list_iterator() {
  throw new TypeError("cannot create 'list_iterator' instances");
}
iteratorType(list_iterator);

export function extendList(self, items) {
  const source = items === self ? copyItems(self) : iterate(items);
  for (const item of source) self.push(item);
  return null;
}

export function setListSlice(self, key, values) {
  const { step } = selection(key, self.length);
  if (!isIterable(values)) {
    throw new TypeError(step === 1 ? "can only assign an iterable" : "must assign iterable to extended slice");
  }
  const items = toArray(values);
  const { start, count } = selection(key, self.length);
  if (step === 1) return replaceItems(self, start, count, items);
  if (items.length !== count) {
    throw new ValueError(`attempt to assign sequence of size ${items.length} to extended slice of size ${count}`);
  }
  items.forEach((item, i) => (self[start + i * step] = item));
  return null;
}

export function deleteListSlice(self, key) {
  const { start, step, count } = selection(key, self.length);
  if (step === 1) return replaceItems(self, start, count, []);
  const selected = (i) => (i - start) % step === 0 && (i - start) / step >= 0 && (i - start) / step < count;
  const kept = copyItems(self).filter((_, i) => !selected(i));
  return replaceItems(self, 0, self.length, kept);
}

function repeatList(self, times) {
  return hasIndex(times) ? repeatItems(self, times) : NotImplemented;
}

function sortList(self, { key = null, reverse = false } = {}) {
  // The list is empty while it is sorted, so that a change to it can be seen.
  let items = copyItems(self);
  self.length = 0;
  try {
    items = sortItems(items, key, reverse);
    if (self.length > 0) throw new ValueError("list modified during sort");
  } finally {
    replaceItems(self, 0, self.length, items);
  }
  return null;
}
signature(sortList, "self, /, *, key=, reverse=");

methods(list, {
  __init__(self, items = undefined) {
    self.length = 0;
    return items === undefined ? null : extendList(self, items);
  },
  __repr__: (self) => formatSequence(self, false, repr),
  __len__: (self) => self.length,
  __iter__: (self) => positionIterator(list_iterator, self),
  __reversed__: reversedList,
  __contains__: (self, item) => indexOfItem(self, item) >= 0,
  __getitem__: (self, key) => (isSlice(key) ? selectItems(self, key) : self[positionOf(key, self.length, "list")]),
  __setitem__(self, key, value) {
    if (isSlice(key)) return setListSlice(self, key, value);
    self[positionOf(key, self.length, "list", "list assignment index")] = value;
    return null;
  },
  __delitem__(self, key) {
    if (isSlice(key)) return deleteListSlice(self, key);
    return replaceItems(self, positionOf(key, self.length, "list", "list assignment index"), 1, []);
  },
  __add__: operatorMethod(isList, (self, other) => copyItems(self).concat(copyItems(other))),
  __iadd__(self, items) {
    extendList(self, items);
    return self;
  },
  __mul__: repeatList,
  __rmul__: repeatList,
  __imul__(self, times) {
    if (!hasIndex(times)) return NotImplemented;
    replaceItems(self, 0, self.length, repeatItems(self, times));
    return self;
  },
  __eq__: operatorMethod(isList, itemsEqual),
  __ne__: operatorMethod(isList, (self, other) => !itemsEqual(self, other)),
  __lt__: orderMethod(isList, lt),
  __le__: orderMethod(isList, le),
  __gt__: orderMethod(isList, gt),
  __ge__: orderMethod(isList, ge),
  __hash__: null,
  __class_getitem__: classMethod(genericAlias),
  append(self, item) {
    self.push(item);
    return null;
  },
  clear(self) {
    self.length = 0;
    return null;
  },
  copy: copyItems,
  count: countItems,
  extend: extendList,
  index(self, item, start = undefined, stop = undefined) {
    const position = searchItems(self, item, start, stop);
    if (position < 0) throw new ValueError(notInListMessage(repr(item)));
    return position;
  },
  insert: (self, index, item) => insertItem(self, toSizeInt(index), item),
  pop: (self, index = -1) => popItem(self, toSizeInt(index)),
  remove(self, item) {
    const position = indexOfItem(self, item);
    if (position < 0) throw new ValueError("list.remove(x): x not in list");
    return replaceItems(self, position, 1, []);
  },
  reverse(self) {
    self.reverse();
    return null;
  },
  sort: sortList,
});
signMethods(list);
