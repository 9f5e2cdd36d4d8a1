import {
  at,
  bool,
  builtinType,
  call,
  callable,
  callMethod,
  classMethod,
  contains,
  dict,
  Dict,
  dictPop,
  entriesOf,
  findKey,
  getattr,
  getter,
  guardRepr,
  hasattr,
  isDict,
  itemsEqual,
  iter,
  KeyError,
  Keywords,
  list,
  lookup,
  methods,
  operatorMethod,
  repr,
  setAt,
  signature,
  takeKeywords,
  tupleOf,
  TypeError,
  typeName,
  typeOf,
  unpackEach,
  updateDict,
} from "../../runtime/index.mjs";
import { orderedDictArgumentCountMessage, orderedDictReprUsesDict } from "../../runtime/versions.mjs";

const FACTORY = Symbol("factory");

/** The attributes of an instance of a subclass, and its items: the end of what `__reduce__` gives. */
function stateAndItems(self) {
  const attributes = new Map(getattr(self, "__dict__", []));
  return [attributes.size > 0 ? attributes : null, null, iter(callMethod(self, "items"))];
}

function merged(made, other) {
  callMethod(made, "update", other);
  return made;
}

class DefaultDict extends Dict {}

export function defaultdict(...args) {
  const self = new DefaultDict();
  startDefaultDict(self, ...args);
  return self;
}
builtinType(defaultdict, {
  module: "collections",
  bases: [dict],
  instances: DefaultDict,
  blank: () => new DefaultDict(),
});

function startDefaultDict(self, ...args) {
  const factory = args.length === 0 || args[0] instanceof Keywords ? null : args.shift();
  if (factory !== null && !callable(factory)) throw new TypeError("first argument must be callable or None");
  Object.defineProperty(self, FACTORY, { value: factory, writable: true, configurable: true });
  return callMethod(dict, "__init__", self, ...args);
}

const factoryOf = (self) => self[FACTORY] ?? null;
const copyDefaultDict = (self) => call(typeOf(self), factoryOf(self), self);

methods(defaultdict, {
  __init__: startDefaultDict,
  __missing__(self, key) {
    if (factoryOf(self) === null) throw new KeyError(key);
    const value = call(factoryOf(self));
    setAt(self, key, value);
    return value;
  },
  __repr__: (self) =>
    `${typeName(self)}(${guardRepr(factoryOf(self), "...", () => repr(factoryOf(self)))}, ${lookup(dict, "__repr__")(self)})`,
  __or__: operatorMethod(isDict, (self, other) => updateDict(copyDefaultDict(self), other)),
  __ror__: operatorMethod(isDict, (self, other) => updateDict(call(typeOf(self), factoryOf(self), other), self)),
  __copy__: copyDefaultDict,
  __reduce__: (self) => tupleOf(typeOf(self), tupleOf(factoryOf(self)), null, ...stateAndItems(self).slice(1)),
  copy: copyDefaultDict,
  default_factory: getter(factoryOf, (self, factory) => void (self[FACTORY] = factory)),
});

class OrderedMap extends Dict {}

export function OrderedDict(...args) {
  const self = new OrderedMap();
  updateInOrder(self, ...args);
  return self;
}
builtinType(OrderedDict, {
  module: "collections",
  bases: [dict],
  instances: OrderedMap,
  blank: () => new OrderedMap(),
});

/** Unlike `dict.update`, this goes through a subclass's `__setitem__`. */
function updateInOrder(self, ...args) {
  const named = takeKeywords(args);
  if (args.length > 1) throw new TypeError(orderedDictArgumentCountMessage(args.length));
  for (const source of args) {
    const pairs = hasattr(source, "keys") ? entriesOf(source) : unpackEach(source, 2);
    for (const [key, value] of pairs) setAt(self, key, value);
  }
  for (const [key, value] of Object.entries(named)) setAt(self, key, value);
  return null;
}

const keyCursors = new WeakMap();

/**
 * The first key of a Map, which the caller must delete. A new iterator would step over all that were deleted before.
 */
export function takeFirstKey(map) {
  if (!keyCursors.has(map)) keyCursors.set(map, map.keys());
  return keyCursors.get(map).next().value;
}

function ordersEqual(self, other) {
  const equal = lookup(dict, "__eq__")(self, other);
  return equal === true && other instanceof OrderedMap ? itemsEqual([...self.keys()], [...other.keys()]) : equal;
}

methods(OrderedDict, {
  __init__: (self, ...args) => updateInOrder(self, ...args),
  __eq__: ordersEqual,
  __ne__: operatorMethod(isDict, (self, other) => !ordersEqual(self, other)),
  __or__: operatorMethod(isDict, (self, other) => merged(call(typeOf(self), self), other)),
  __ror__: operatorMethod(isDict, (self, other) => merged(call(typeOf(self), other), self)),
  __ior__: merged,
  __repr__(self) {
    const items = () => (orderedDictReprUsesDict ? dict : list)(callMethod(self, "items"));
    return guardRepr(self, "...", () => `${typeName(self)}(${self.size > 0 ? repr(items()) : ""})`);
  },
  __reduce__: (self) => tupleOf(typeOf(self), tupleOf(), ...stateAndItems(self)),
  copy: (self) => merged(call(typeOf(self)), self),
  fromkeys: classMethod(
    signature(
      (cls, keys, value = null) => lookup(dict, "fromkeys").__func__(cls, keys, value),
      "cls, iterable, value=",
    ),
  ),
  update: updateInOrder,
  setdefault: signature((self, key, fallback = null) => {
    if (contains(self, key)) return at(self, key);
    setAt(self, key, fallback);
    return fallback;
  }, "self, key, default="),
  pop: signature((self, ...args) => lookup(dict, "pop")(self, ...args), "self, key, default="),
  popitem: signature((self, last = true) => {
    if (self.size === 0) throw new KeyError("dictionary is empty");
    if (bool(last)) return lookup(dict, "popitem")(self);
    const key = takeFirstKey(self);
    return tupleOf(key, dictPop(self, key));
  }, "self, last="),
  move_to_end: signature((self, key, last = true) => {
    const found = findKey(self, key);
    if (found === undefined) throw new KeyError(key);
    // A Map only appends, so moving a key to the front moves every other to the back.
    for (const moved of bool(last) ? [found] : [...self.keys()].filter((other) => !Object.is(other, found))) {
      const value = self.get(moved);
      self.delete(moved);
      self.set(moved, value);
    }
    return null;
  }, "self, key, last="),
});
