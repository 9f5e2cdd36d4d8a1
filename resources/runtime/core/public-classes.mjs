// What JavaScript callers expect of a class: options objects, and the usual names for Python's special methods.
import { LookupError } from "../base/errors.mjs";
import { add, at, contains, delAt, div, eq, len, lt, mul, neg, repr, setAt, sub } from "../index.mjs";
import { callMethod, ownProperty } from "./attributes.mjs";
import { isClass, lookup, lookupAmong } from "./types.mjs";
import { signatureOf } from "./calls.mjs";
import { asMethod, classmethod, isFunction, staticmethod } from "./descriptors.mjs";
import { mayNeedReading, readArguments, withOptions } from "./options.mjs";
import { classInfo } from "./class-info.mjs";
import { PyObject } from "./classes.mjs";
import { declareClass, notesOf } from "./registry.mjs";

function itemOrUndefined(self, key) {
  try {
    return at(self, key);
  } catch (error) {
    if (error instanceof LookupError) return undefined;
    throw error;
  }
}

function usualMethods(name) {
  const usual = {
    __contains__: { has: (self, item) => contains(self, item) },
    __getitem__: { get: itemOrUndefined },
    __setitem__: { set: (self, key, value) => (setAt(self, key, value), self) },
    __delitem__: { delete: (self, key) => contains(self, key) && (delAt(self, key), true) },
    __eq__: { equals: eq },
    __lt__: { compareTo: (self, other) => (lt(self, other) ? -1 : lt(other, self) ? 1 : 0) },
    __add__: { plus: (self, other) => add(self, other) },
    __sub__: { minus: sub },
    __mul__: { times: (self, other) => mul(self, other) },
    __truediv__: { dividedBy: div },
    __neg__: { negated: neg },
    __repr__: { [Symbol.for("nodejs.util.inspect.custom")]: (self) => repr(self) },
    __exit__: {
      [Symbol.dispose ?? Symbol.for("dispose")]: (self) => void callMethod(self, "__exit__", null, null, null),
    },
  };
  return Object.hasOwn(usual, name) ? usual[name] : {};
}

// The class's own members come first, and an instance may still have an attribute of the name.
function addAlias(cls, name, property) {
  const isTaken = name in cls.prototype || lookup(cls, name) !== undefined || lookup(cls, "__getattr__");
  if (!isTaken) Object.defineProperty(cls.prototype, name, { ...property, configurable: true });
}

function lengthProperty(name) {
  return {
    get() {
      return len(this);
    },
    set(value) {
      Object.defineProperty(this, name, ownProperty(value));
    },
  };
}

function takesOptions(member) {
  const parsed = signatureOf(member);
  if (!parsed || parsed.star) return false;
  return parsed.required < parsed.names.length || parsed.takes.size > 0 || parsed.keywordOnly.length > 0;
}

function offerMember(cls, name) {
  const member = lookup(cls, name);
  if (!member) return;
  const usual = usualMethods(name);
  for (const key of Reflect.ownKeys(usual)) addAlias(cls, key, { value: asMethod(usual[key]), writable: true });
  if (name === "__len__") for (const key of ["length", "size"]) addAlias(cls, key, lengthProperty(key));
  if (name.startsWith("_") && !["__init__", "__new__", "__call__"].includes(name)) return;
  const inner = member instanceof classmethod || member instanceof staticmethod ? member.__func__ : member;
  if (takesOptions(inner)) notesOf(inner).isOffered = true;
  if (name === "__new__" || name === "__call__") return;
  if (member instanceof staticmethod && takesOptions(member.__func__) && name !== "name" && name !== "length") {
    Object.defineProperty(cls, name, { value: withOptions(member.__func__), writable: true, configurable: true });
  } else if (isFunction(member) && takesOptions(member) && cls.prototype[name] && !classInfo(cls).reserved.has(name)) {
    const exact = asMethod(member);
    /** @this {any} */
    const value = function (...args) {
      return mayNeedReading(args) ? member(...readArguments(member, [this, ...args])) : exact.apply(this, args);
    };
    value.offers = member;
    Object.defineProperty(cls.prototype, name, { value, writable: true, configurable: true });
  }
}

/** Readies a class for JavaScript callers. Python's view of it stays as it is. */
export function offerClass(cls) {
  if (!isClass(cls)) return cls;
  const info = classInfo(cls);
  const own = info.mro.map(classInfo).filter((each) => each.kind !== "factory" && each.cls !== PyObject);
  const inherited = own.filter((each) => each.members.get("__module__") !== "builtins");
  for (const name of new Set(inherited.flatMap((each) => [...each.members.keys()]))) {
    if (
      lookup(cls, name) ===
      lookupAmong(
        inherited.map((each) => each.cls),
        name,
      )
    )
      offerMember(cls, name);
  }
  info.onExposed = offerMember;
  info.ways.clear();
  return cls;
}

/** `declareClass` and `offerClass`. */
export function publicClass(cls, module, parameters, details) {
  return offerClass(declareClass(cls, module, parameters, details));
}
