// What Python knows of each class: its names, bases and members. A JavaScript class is read on first use.
import { getPythonName, TypeError } from "../base/errors.mjs";
import { dict, isPlainArray, str } from "../index.mjs";
import { getattr, setattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { callSetName, mostDerived, PyObject, resolveBases, slotNames, type } from "./classes.mjs";
import { markAbstractMethods, runCreationHooks } from "./native-classes.mjs";
import { asFunction, asMethod, bind, classmethod, isFunction, Property, staticmethod } from "./descriptors.mjs";
import { iterate, nextOf } from "./iteration.mjs";
import { BASE, declarations, Member, notesOf, signature, signatures, unlinkedClasses, unwrap } from "./registry.mjs";
import { isClass, lookup, special, typeOf } from "./types.mjs";
import { mapOf } from "./object-dicts.mjs";
import { hasBufferMethods, inconsistentOrderMessage } from "../versions.mjs";

// On a class's prototype, where an instance finds it in one step.
const INFO = Symbol("class");

/** Undefined for JavaScript's own values, and until the value's class has been read. */
export function infoOfInstance(value) {
  const info = value?.[INFO];
  return info !== undefined && info.cls === value.constructor ? info : undefined;
}

export function classInfo(cls) {
  return notesOf(cls).info ?? readClass(cls);
}

/** Registers a class whose `members` are still to be filled in. `kind` is "factory", "native" or "defined". */
/** @type {(cls: any, details: Record<string, any>) => any} */
export function addClass(cls, { name, qualname, bases, meta, kind, members = new Map(), slots, blank, final }) {
  const info = {
    cls,
    name,
    qualname,
    bases,
    kind,
    members,
    slots,
    blank,
    final,
    mro: [cls, ...mergeOrders(bases)],
    meta: meta ?? bases.map((base) => classInfo(base).meta).find((each) => each !== type) ?? type,
    reserved: reservedNames(cls.prototype),
    subclasses: [],
    cache: new Map(),
    specials: new Map(),
    ways: new Map(),
    onExposed: undefined,
    making: undefined,
  };
  notesOf(cls).info = info;
  const isOurs = declarations.has(cls) || globalThis[name] !== cls;
  if (isOurs && cls.prototype?.constructor === cls) Reflect.defineProperty(cls.prototype, INFO, { value: info });
  unlinkedClasses.delete(cls);
  for (const base of bases) classInfo(base).subclasses.push(cls);
  return info;
}

// The C3 linearisation.
function mergeOrders(bases) {
  const orders = [...bases.map((base) => [...classInfo(base).mro]), [...bases]];
  const merged = [];
  while (orders.some((order) => order.length > 0)) {
    const heads = orders.map((order) => order[0]);
    const head = heads.find((each) => each && orders.every((order) => order.indexOf(each) <= 0));
    if (!head) {
      const names = bases.map((base) => classInfo(base).name).join(", ");
      throw new TypeError(inconsistentOrderMessage(names));
    }
    merged.push(head);
    for (const order of orders) if (order[0] === head) order.shift();
  }
  return merged;
}

/** The names that JavaScript needs for itself on such an object. */
function reservedNames(prototype) {
  const names = new Set(["constructor", "__proto__", ...(prototype instanceof Error ? ["stack"] : [])]);
  for (const native of [Array, Map, Set, Uint8Array]) {
    if (!(prototype instanceof native)) continue;
    const source = native === Uint8Array ? Object.getPrototypeOf(native.prototype) : native.prototype;
    for (const name of Object.getOwnPropertyNames(source)) names.add(name);
  }
  return names;
}

function baseOf(cls) {
  const parent = Object.getPrototypeOf(cls);
  if ([Array, Map, Set].includes(parent)) return typeOf(new parent());
  return isClass(parent) && parent !== Error && parent !== Object ? parent : PyObject;
}

function readClass(cls) {
  const declared = declarations.get(cls) ?? { members: {} };
  const { name = cls.name, isFactory, blank, final, qualname = name } = declared;
  const { listedBases, metaclass = type, abstractMethods = [] } = declared;
  const declaredBases = listedBases?.length > 0 ? resolveBases(listedBases) : declared.bases;
  const bases = cls === PyObject ? [] : (declaredBases ?? [baseOf(cls)]);
  const meta = listedBases && mostDerived(metaclass, bases);
  const info = addClass(cls, { name, qualname, bases, meta, kind: isFactory ? "factory" : "native", blank, final });
  const { members } = info;
  members.set("__module__", declared.module ?? "__main__");
  if (!isFactory) readJavaScriptMembers(cls, members, declared);
  const unwraps = isFactory && ["str", "int", "float"].includes(name);
  const read = unwraps ? unwrap : cls === dict ? mapOf : undefined;
  for (const [key, member] of Object.entries(declared.members)) members.set(key, fromTable(key, member, read));
  if (!isFactory && members.has("__eq__") && !members.has("__hash__")) members.set("__hash__", null);
  members.set("__doc__", members.get("__doc__") ?? declared.doc ?? null);
  if (isFactory || cls === PyObject) return info;
  if (members.has("__slots__")) info.slots = slotNames(name, members.get("__slots__"));
  markAbstractMethods(members, abstractMethods);
  const fields = Object.keys(cls).filter((key) => key !== "name");
  const statics = new Set([...Object.getOwnPropertyNames(cls), "__iter__"]);
  for (const key of members.keys()) (statics.has(key) ? expose : exposeOnClass)(cls, key);
  for (const key of fields) callSetName(cls, key, members.get(key));
  if (listedBases) runCreationHooks(cls, listedBases);
  return info;
}

// `read` gives the value that the methods take as `self`, where that is not the instance itself.
function fromTable(name, member, read) {
  const unwrapping = (method) => {
    if (!read || !method) return method;
    const wrapper = (self, ...args) => method(read(self), ...args);
    if (signatures.has(method)) signatures.set(wrapper, signatures.get(method));
    return Object.defineProperty(wrapper, "name", { value: name });
  };
  if (!(member instanceof Member)) {
    if (typeof member !== "function" || isClass(member)) return member;
    return name === "__new__" ? new staticmethod(member) : unwrapping(member);
  }
  const [first, second] = member.functions;
  if (member.kind === "getter") return new Property(unwrapping(first), second);
  return member.kind === "class" ? new classmethod(first) : new staticmethod(first);
}

function readJavaScriptMembers(cls, members, declared) {
  const { parameters = {}, classMethods = [], docs = {}, defaults = {} } = declared;
  const { annotations = {}, typeParameters = {}, aliases = [] } = declared;
  const sign = (method, key, first) => {
    if (!Object.hasOwn(parameters, key)) {
      if (declared.module !== undefined) notesOf(method).libraryName = `${declared.name ?? cls.name}.${key}`;
      return method;
    }
    const details = { owner: cls, name: key, doc: docs[key], defaults: defaults[key] };
    Object.assign(details, { annotations: annotations[key], typeParameters: typeParameters[key] });
    const receiver = first && !parameters[key].includes("/") ? `${first}, /` : first;
    details.hasAddedSlash = receiver !== first; // `inspect` does not show it.
    return signature(method, [receiver, parameters[key]].filter(Boolean).join(", "), details);
  };
  for (const [key, { value, get, set }] of Object.entries(Object.getOwnPropertyDescriptors(cls.prototype))) {
    if (aliases.includes(key)) continue;
    if (key === "constructor" || (cls.prototype instanceof Error && ["name", "message"].includes(key) && get && set)) {
      continue;
    }
    if (get || set) members.set(key, new Property(get && asFunction(get), set && asFunction(set), null, docs[key]));
    else if (typeof value !== "function") members.set(key, value);
    else if (key !== "toString") members.set(key, sign(asFunction(value), key, "self"));
    else if (cls !== PyObject && !Object.hasOwn(cls.prototype, "__str__")) members.set("__str__", asFunction(value));
  }
  for (const [key, { value, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(cls))) {
    if (key === "name" && typeof value === "string") continue;
    if (enumerable) members.set(key, value);
    else if (typeof value !== "function" || key === "prototype") continue;
    // Any static method of a class that was not declared may use `this`.
    else if (classMethods.includes(key) || (declared.module === undefined && key !== "__new__")) members.set(key, new classmethod(sign(asFunction(value), key, "cls")));
    else members.set(key, new staticmethod(sign(value, key, key === "__new__" ? "cls" : "")));
  }
  const steps = Object.getOwnPropertyDescriptor(cls.prototype, Symbol.iterator)?.value;
  if (steps && !members.has("__iter__")) members.set("__iter__", asFunction(steps));
  if (members.has("next") && Symbol.iterator in cls.prototype && !members.has("__next__")) {
    members.set("__next__", nextOf);
  }
  if (!members.has("__init__") && cls !== PyObject && !isRooted(cls)) {
    // A constructor cannot run on an object that exists, so its fields are copied over.
    const initialise = (self, ...args) => void Object.assign(self, new cls(...args));
    const listed = Object.hasOwn(parameters, "constructor") ? `self, ${parameters.constructor}` : undefined;
    members.set("__init__", listed ? signature(initialise, listed, { owner: cls, name: "__init__" }) : initialise);
  }
}

/** Whether `new` runs the class's `__new__` and `__init__`, rather than a constructor of its own. */
export function isRooted(cls) {
  return (cls.prototype !== undefined && "__init__" in cls.prototype) || notesOf(cls).info?.kind === "defined";
}

const FULL_BUFFER_FLAGS = 284; // `inspect.BufferFlags.FULL_RO`.

/** Lets plain JavaScript reach a member, as `instance.name` and as `Class.name`. */
export function expose(cls, name) {
  const { reserved } = classInfo(cls);
  const member = lookup(cls, name);
  if (typeof name !== "string" || name === "__new__") return;
  if (name === "name" && member instanceof Property && member.fget === getPythonName) return;
  exposeOnClass(cls, name);
  if (reserved.has(name) || (name === "__init__" && !isRooted(cls))) return;
  delete cls.prototype[name];
  if (member !== undefined) {
    Object.defineProperty(cls.prototype, name, { ...propertyFor(name, member), configurable: true });
  }
  classInfo(cls).onExposed?.(cls, name);
  if (name === "__getattr__" && member && classInfo(cls).kind === "defined") forwardMissing(cls);
  if (name === "__buffer__" && member && hasBufferMethods) {
    cls.prototype[Symbol.for("python.buffer")] = function () {
      return callMember(lookup(typeOf(this), name), this, FULL_BUFFER_FLAGS)[Symbol.for("python.buffer")]();
    };
  }
  if (name === "__iter__" && member && !(Symbol.iterator in cls.prototype)) {
    cls.prototype[Symbol.iterator] = function () {
      return iterate(this)[Symbol.iterator]();
    };
  }
}

function exposeOnClass(cls, name) {
  const member = lookup(cls, name);
  const isNative =
    member instanceof staticmethod && Object.getOwnPropertyDescriptor(cls, name)?.value === member.__func__;
  if (isNative || ["constructor", "length", "name", "prototype", "__new__"].includes(name)) return;
  delete cls[name];
  if (member === undefined) return;
  const isFixed = member === null || typeof member === "string" || typeof member === "number" || isPlainArray(member);
  Object.defineProperty(cls, name, {
    get() {
      return isFixed && this === cls && classInfo(cls).meta === type ? member : getattr(this, name);
    },
    set(value) {
      setattr(this, name, value);
    },
    configurable: true,
  });
}

// JavaScript itself, and this run time, ask any object for these.
const PROBED = new Set([
  "constructor",
  "exact",
  "length",
  "next",
  "prototype",
  "return",
  "size",
  "stack",
  "then",
  "toJSON",
]);

/** Makes `instance.name` go to `__getattr__` where nothing else has the name. */
export function forwardMissing(cls) {
  const get = (inherited, key, instance) => {
    if (typeof key === "symbol" || key in inherited || PROBED.has(key)) return Reflect.get(inherited, key, instance);
    const found = Object.hasOwn(instance, "constructor") ? PROBED : getattr(instance, key, PROBED);
    return found === PROBED ? undefined : found;
  };
  Object.setPrototypeOf(cls.prototype, new Proxy(Object.create(Object.getPrototypeOf(cls.prototype)), { get }));
}

function propertyFor(name, member) {
  if (isFunction(member)) return { value: asMethod(member), writable: true };
  if (!special(member, "__get__") && !special(member, "__set__")) return { value: member, writable: true };
  const getter = member.constructor === Property && isFunction(member.fget) ? member.fget : undefined;
  const isStatic = member.constructor === staticmethod;
  return {
    get() {
      if (getter !== undefined) return getter(this) ?? null;
      return isStatic ? member.__func__ : bind(member, this, typeOf(this));
    },
    set(value) {
      setattr(this, name, value);
    },
  };
}

/** Assigns a class's member, or with undefined deletes it. */
export function setMember(cls, name, value) {
  const { members } = classInfo(cls);
  if (value === undefined) members.delete(name);
  else members.set(name, value);
  const affected = new Set([cls]);
  for (const each of affected) for (const subclass of classInfo(each).subclasses) affected.add(subclass);
  for (const info of Array.from(affected, classInfo)) {
    for (const table of [info.cache, info.specials, info.ways]) table.clear();
    info.making = undefined;
  }
  for (const each of affected) expose(each, name);
}

/** Adds a member that the body of a JavaScript class cannot hold, as if the class had been created with it. */
export function addMember(cls, name, value) {
  setMember(cls, name, value);
  if (name === "__eq__" && !classInfo(cls).members.has("__hash__")) setMember(cls, "__hash__", null);
  callSetName(cls, name, value);
}

export function subclassesOf(cls) {
  for (const unlinked of unlinkedClasses) if (unlinked.prototype instanceof cls) classInfo(unlinked);
  return [...classInfo(cls).subclasses];
}

/** What JavaScript's own conversions give for an instance. */
export const conversions = {
  toString() {
    return str(this);
  },
  valueOf() {
    return BASE in this ? this[BASE].valueOf() : this;
  },
  toJSON() {
    return BASE in this ? this[BASE] : this;
  },
};

export function callMember(member, self, ...args) {
  return isFunction(member) ? call(member, self, ...args) : call(bind(member, self, typeOf(self)), ...args);
}
