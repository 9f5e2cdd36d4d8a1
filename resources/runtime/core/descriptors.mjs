// How a member of a class becomes an attribute: functions, methods and properties.
import { AttributeError, TypeError } from "../base/errors.mjs";
import { eq, hash, is, repr } from "../index.mjs";
import { getattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo, infoOfInstance } from "./class-info.mjs";
import {
  boundMethods,
  builtinType,
  declareClass,
  getter,
  isAsyncFunction,
  knownNotesOf,
  methods,
  notesOf,
  NotImplemented,
  signature,
} from "./registry.mjs";
import { isClass, lookup, typeName, typeOf } from "./types.mjs";
import { callWithOptions } from "./options.mjs";
import { ignoresChainedDescriptors, missingAccessorMessage } from "../versions.mjs";

/** Whether it is a function that becomes a method when a class holds it. */
export function isFunction(value) {
  if (typeof value !== "function" || infoOfInstance(value) !== undefined) return false;
  const notes = knownNotesOf(value);
  return notes?.method === undefined && !notes?.isBuiltin && !isClass(value);
}

// A JavaScript method takes its object as `this`, and a Python function as its first argument.
const methodsByFunction = new WeakMap();

export function asFunction(method) {
  const callable = (self, ...args) => method.apply(self, args) ?? null;
  methodsByFunction.set(callable, method);
  if (isAsyncFunction(method)) Object.setPrototypeOf(callable, Object.getPrototypeOf(method));
  return Object.defineProperty(callable, "name", { value: method.name.replace(/^[gs]et /, "") });
}

/** The JavaScript method that a function was made from, if any. */
export function methodBehind(callable) {
  return methodsByFunction.get(callable);
}

export function asMethod(callable) {
  return (
    methodsByFunction.get(callable) ??
    /** @this {any} */
    function (...args) {
      return callable(this, ...args);
    }
  );
}

export function MethodType(callable, self) {
  const method = isClass(callable)
    ? (...args) => call(callable, self, ...args)
    : (...args) => callWithOptions(callable, [self, ...args]);
  notesOf(method).method = { type: MethodType, callable, self };
  return method;
}
builtinType(MethodType, { name: "method", final: true });
methods(MethodType, {
  __func__: getter((method) => boundMethods.get(method).callable),
  __self__: getter((method) => boundMethods.get(method).self),
  __doc__: getter((method) => getattr(boundMethods.get(method).callable, "__doc__")),
  __getattr__: (method, name) => getattr(boundMethods.get(method).callable, name),
  __call__: (method, ...args) => call(method, ...args),
  __hash__: (method) => hash(boundMethods.get(method).callable),
  __eq__(method, other) {
    const [ours, theirs] = [boundMethods.get(method), boundMethods.get(other)];
    return theirs ? is(ours.self, theirs.self) && eq(ours.callable, theirs.callable) : NotImplemented;
  },
  __repr__: (method) =>
    `<bound method ${getattr(method, "__qualname__", "?")} of ${repr(boundMethods.get(method).self)}>`,
});

/** A member of `cls`, as `instance.name` gives it, or with no instance as `cls.name` does. */
export function bind(member, instance, cls) {
  if (isFunction(member)) return instance === undefined ? member : MethodType(member, instance);
  if (member === null || (typeof member !== "object" && typeof member !== "function")) return member;
  if (member.constructor === staticmethod) return member.__func__;
  if (member.constructor === classmethod && isFunction(member.__func__)) return MethodType(member.__func__, cls);
  const get = lookup(typeOf(member), "__get__");
  return get ? call(get, member, instance ?? null, cls) : member;
}

export function isDataDescriptor(member) {
  if (member === null || (typeof member !== "object" && typeof member !== "function")) return false;
  const cls = typeOf(member);
  return member instanceof Property || lookup(cls, "__set__") !== undefined || lookup(cls, "__delete__") !== undefined;
}

const ACCESSORS = Symbol("accessors");

export class Property {
  constructor(...args) {
    this.__init__(...args);
  }

  __init__(get = null, set = null, remove = null, doc = null) {
    this[ACCESSORS] = { get, set, remove, doc };
  }

  get fget() {
    return this[ACCESSORS].get;
  }

  get fset() {
    return this[ACCESSORS].set;
  }

  get fdel() {
    return this[ACCESSORS].remove;
  }

  get __doc__() {
    return this[ACCESSORS].doc ?? (this.fget && getattr(this.fget, "__doc__", null));
  }

  set __doc__(doc) {
    this[ACCESSORS].doc = doc;
  }

  get __isabstractmethod__() {
    return [this.fget, this.fset, this.fdel].some((each) => each && getattr(each, "__isabstractmethod__", false));
  }

  __get__(instance) {
    return instance === null ? this : call(this.fget ?? lacks(this, instance, "getter"), instance);
  }

  __set__(instance, value) {
    call(this.fset ?? lacks(this, instance, "setter"), instance, value);
  }

  __delete__(instance) {
    call(this.fdel ?? lacks(this, instance, "deleter"), instance);
  }

  getter(get) {
    return call(typeOf(this), get, this.fset, this.fdel, this[ACCESSORS].doc);
  }

  setter(set) {
    return call(typeOf(this), this.fget, set, this.fdel, this[ACCESSORS].doc);
  }

  deleter(remove) {
    return call(typeOf(this), this.fget, this.fset, remove, this[ACCESSORS].doc);
  }
}
declareClass(Property, "builtins", { __init__: "fget=, fset=, fdel=, doc=" }, { name: "property" });
signature(Property, "fget=, fset=, fdel=, doc=");
methods(Property, { __name__: getter((self) => getattr(self.fget, "__name__")) });

export { Property as property };

function lacks(member, instance, part) {
  const members = classInfo(typeOf(instance)).mro.flatMap((cls) => [...classInfo(cls).members]);
  const name = members.find(([, each]) => each === member)?.[0];
  const complaint = { getter: "unreadable", setter: "can't set", deleter: "can't delete" }[part];
  throw new AttributeError(missingAccessorMessage(name, classInfo(typeOf(instance)).qualname, part, complaint));
}

class FunctionHolder {
  constructor(callable) {
    this.__init__(callable);
  }

  __init__(callable) {
    if (callable === undefined) throw new TypeError(`${this.constructor.name} expected 1 argument, got 0`);
    this.__func__ = this.__wrapped__ = callable;
  }

  get __isabstractmethod__() {
    return getattr(this.__func__, "__isabstractmethod__", false);
  }

  __getattr__(name) {
    const shared = ["__name__", "__qualname__", "__annotations__"].includes(name);
    if (shared) return getattr(this.__func__, name);
    throw new AttributeError(`'${typeName(this)}' object has no attribute '${name}'`);
  }
}

export class staticmethod extends FunctionHolder {
  __get__() {
    return this.__func__;
  }

  __call__(...args) {
    return call(this.__func__, ...args);
  }
}
declareClass(staticmethod, "builtins");

export class classmethod extends FunctionHolder {
  __get__(instance, cls = null) {
    const owner = cls ?? typeOf(instance);
    return !ignoresChainedDescriptors && lookup(typeOf(this.__func__), "__get__")
      ? bind(this.__func__, owner, owner)
      : MethodType(this.__func__, owner);
  }
}
declareClass(classmethod, "builtins");
