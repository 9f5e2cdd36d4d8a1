import {
  IndexError,
  RuntimeError,
  TypeError,
  ValueError,
  builtinType,
  call,
  classMethod,
  countItems,
  ge,
  genericAlias,
  getattr,
  getter,
  gt,
  guardRepr,
  hasIndex,
  iadd,
  indexOfItem,
  itemsEqual,
  itemsRepr,
  iter,
  iterate,
  iteratorType,
  le,
  lt,
  makeIterator,
  methods,
  operatorMethod,
  orderMethod,
  positionOf,
  repeatItems,
  repr,
  searchItems,
  signature,
  toSize,
  tupleOf,
  typeName,
  typeOf,
} from "../../runtime/index.mjs";
import { dequeIndexMessage, dequeIteratorModule, dequeRemoveMessage } from "../../runtime/versions.mjs";
import { registerAs } from "../abc/registrations.mjs";
import { STORE, withStore } from "./deque-store.mjs";

class Deque extends Array {}

function blankDeque() {
  return withStore(new Deque());
}

export function deque(items, maxlen) {
  const self = blankDeque();
  startDeque(self, items, maxlen);
  return self;
}
signature(deque, "iterable=, maxlen=");
builtinType(deque, { module: "collections", instances: Deque, blank: blankDeque });
registerAs(deque, "collections.abc.MutableSequence");

function startDeque(self, items = [], maxlen = null) {
  const store = self[STORE];
  store.maxlen = maxlen === null ? null : toSize(maxlen);
  if (store.maxlen < 0) throw new ValueError("maxlen must be non-negative");
  store.changedItems().length = 0;
  return extendDeque(self, items, "append");
}

const itemsOf = (self) => self[STORE].items();

function extendDeque(self, items, side) {
  const store = self[STORE];
  for (const item of iterate(items === self ? [...itemsOf(self)] : items)) store[side](item);
  return null;
}

function nonEmpty({ [STORE]: store }) {
  if (store.length === 0) throw new IndexError("pop from an empty deque");
  return store;
}

function placeIn(store, index) {
  if (!hasIndex(index)) throw new TypeError(`sequence index must be integer, not '${typeName(index)}'`);
  return positionOf(index, store.length, "deque");
}

function findItemIndex(self, describeMissing, item, start, stop) {
  const place = searchItems(itemsOf(self), item, start, stop);
  if (place < 0) throw new ValueError(describeMissing(repr(item)));
  return place;
}

function copyDeque(self) {
  return self[STORE].maxlen === null ? call(typeOf(self), self) : call(typeOf(self), self, self[STORE].maxlen);
}

function repeatDeque(self, times) {
  startDeque(self, repeatItems([...itemsOf(self)], times), self[STORE].maxlen);
  return self;
}

function _deque_iterator({ [STORE]: store }, direction) {
  const { changes } = store;
  let place = direction > 0 ? -1 : store.length;
  return makeIterator(_deque_iterator, () => {
    if (store.changes !== changes) throw new RuntimeError("deque mutated during iteration");
    place += direction;
    return place < 0 ? undefined : store.array[store.gap + place];
  });
}
iteratorType(_deque_iterator, { module: dequeIteratorModule });

const isDeque = (value) => value instanceof Deque;

methods(deque, {
  __init__: signature(startDeque, "self, iterable=, maxlen="),
  __len__: (self) => self[STORE].length,
  __iter__: (self) => _deque_iterator(self, 1),
  __reversed__: (self) => _deque_iterator(self, -1),
  __contains__: (self, item) => indexOfItem(itemsOf(self), item) >= 0,
  __getitem__: ({ [STORE]: store }, index) => store.array[store.gap + placeIn(store, index)],
  __setitem__: ({ [STORE]: store }, index, item) => void (store.array[store.gap + placeIn(store, index)] = item),
  __delitem__: ({ [STORE]: store }, index) => void store.changedItems().splice(placeIn(store, index), 1),
  __eq__: operatorMethod(isDeque, itemsEqual),
  __lt__: orderMethod(isDeque, lt),
  __le__: orderMethod(isDeque, le),
  __gt__: orderMethod(isDeque, gt),
  __ge__: orderMethod(isDeque, ge),
  __hash__: null,
  __add__(self, other) {
    if (!isDeque(other)) throw new TypeError(`can only concatenate deque (not "${typeName(other)}") to deque`);
    return iadd(copyDeque(self), other);
  },
  __iadd__: (self, items) => extendDeque(self, items, "append") ?? self,
  __mul__: operatorMethod(hasIndex, (self, times) => repeatDeque(copyDeque(self), times)),
  __rmul__: operatorMethod(hasIndex, (self, times) => repeatDeque(copyDeque(self), times)),
  __imul__: operatorMethod(hasIndex, repeatDeque),
  __repr__: (self) =>
    guardRepr(
      self,
      "[...]",
      () =>
        `${typeName(self)}([${itemsRepr(self)}]${self[STORE].maxlen === null ? "" : `, maxlen=${self[STORE].maxlen}`})`,
    ),
  __copy__: copyDeque,
  __reduce__(self) {
    const args = self[STORE].maxlen === null ? tupleOf() : tupleOf(tupleOf(), self[STORE].maxlen);
    return tupleOf(typeOf(self), args, getattr(self, "__dict__", null), iter(self));
  },
  __class_getitem__: classMethod(genericAlias),
  maxlen: getter((self) => self[STORE].maxlen),
  append: (self, item) => self[STORE].append(item),
  appendleft: (self, item) => self[STORE].appendleft(item),
  extend: (self, items) => extendDeque(self, items, "append"),
  extendleft: (self, items) => extendDeque(self, items, "appendleft"),
  pop: signature((self) => nonEmpty(self).pop(), "self"),
  popleft: (self) => nonEmpty(self).popleft(),
  clear: (self) => startDeque(self, [], self[STORE].maxlen),
  copy: copyDeque,
  count: (self, item) => countItems(itemsOf(self), item),
  index: (self, item, start, stop) => findItemIndex(self, dequeIndexMessage, item, start, stop),
  insert(self, index, item) {
    if (self[STORE].length === self[STORE].maxlen) throw new IndexError("deque already at its maximum size");
    self[STORE].changedItems().splice(toSize(index), 0, item);
    return null;
  },
  remove: (self, item) => (self[STORE].changedItems().splice(findItemIndex(self, dequeRemoveMessage, item), 1), null),
  reverse: (self) => (self[STORE].changedItems().reverse(), null),
  rotate({ [STORE]: store }, steps = 1) {
    const { length } = store;
    const right = ((toSize(steps) % length) + length) % length;
    if (right <= length / 2) for (let i = 0; i < right; i++) store.appendleft(store.pop());
    else for (let i = right; i < length; i++) store.append(store.popleft());
    return null;
  },
});
