// An object goes when V8 collects it, which is later than CPython would.
import {
  NotImplemented,
  PyObject,
  ReferenceError,
  TypeError,
  allocate,
  at,
  bool,
  builtinType,
  call,
  classInfo,
  contains,
  declareClass,
  delattr,
  dictGet,
  dictPop,
  eq,
  genericAlias,
  getattr,
  hash,
  iter,
  len,
  methods,
  setAt,
  setattr,
  str,
  typeOf,
} from "../../runtime/index.mjs";

const TARGET = Symbol("target");
const plainReferences = new WeakMap();
const collections = new FinalizationRegistry(
  ([reference, callback]) => reference.deref() && call(callback, reference.deref()),
);

function checkReferable(value) {
  const { kind, name } = classInfo(typeOf(value));
  const isRefused =
    kind === "factory" &&
    typeof value !== "function" &&
    !/^(set|frozenset|deque|OrderedDict|Counter|generator)$/.test(name);
  if (isRefused || typeOf(value) === PyObject) throw new TypeError(`cannot create weak reference to '${name}' object`);
}

export class ReferenceType extends PyObject {
  static __new__(cls, value, callback = null) {
    checkReferable(value);
    const isPlain = cls === ReferenceType && callback === null;
    if (isPlain && plainReferences.has(value)) return plainReferences.get(value);
    const self = Object.assign(allocate(cls), { [TARGET]: { weak: new WeakRef(value), callback } });
    if (isPlain) plainReferences.set(value, self);
    if (callback !== null) collections.register(value, [new WeakRef(self), callback]);
    return self;
  }

  __init__() {}

  get __callback__() {
    return this[TARGET].callback;
  }

  __call__() {
    return this[TARGET].weak.deref() ?? null;
  }

  __hash__() {
    return (this[TARGET].hash ??= hash(this[TARGET].weak.deref()));
  }

  __eq__(other) {
    if (!(other instanceof ReferenceType)) return NotImplemented;
    const [ours, theirs] = [this, other].map((reference) => reference[TARGET].weak.deref());
    return ours && theirs ? eq(ours, theirs) : this === other;
  }

  static __class_getitem__(item) {
    return genericAlias(ReferenceType, item);
  }
}
declareClass(ReferenceType, "weakref");
export { ReferenceType as ref, ProxyType as CallableProxyType };

const targetOf = (self) => {
  const value = self[TARGET].weak.deref();
  if (value === undefined) throw new ReferenceError("weakly-referenced object no longer exists");
  return value;
};

export function ProxyType() {
  throw new TypeError("cannot create 'weakref.ProxyType' instances");
}
builtinType(ProxyType, { module: "weakref", final: true });
methods(ProxyType, {
  __getattr__: (self, name) => getattr(targetOf(self), name),
  __setattr__: (self, name, value) => setattr(targetOf(self), name, value),
  __delattr__: (self, name) => delattr(targetOf(self), name),
  __getitem__: (self, key) => at(targetOf(self), key),
  __setitem__: (self, key, value) => setAt(targetOf(self), key, value),
  __contains__: (self, item) => contains(targetOf(self), item),
  __call__: (self, ...args) => call(targetOf(self), ...args),
  __eq__: (self, other) => eq(targetOf(self), other),
  __iter__: (self) => iter(targetOf(self)),
  __len__: (self) => len(targetOf(self)),
  __bool__: (self) => bool(targetOf(self)),
  __str__: (self) => str(targetOf(self)),
  __hash__: null,
});

export function proxy(value, callback = null) {
  return Object.create(ProxyType.prototype, { [TARGET]: { value: call(ReferenceType, value, callback)[TARGET] } });
}

export function _remove_dead_weakref(references, key) {
  if (dictGet(references, key)?.() === null) dictPop(references, key);
  return null;
}
