// Reading and writing attributes by Python's rules.
import { AttributeError, TypeError } from "../base/errors.mjs";
import { matches } from "../base/handling.mjs";
import { hasKeywords, keywords } from "../base/keywords.mjs";
import { dict, sorted } from "../index.mjs";
import { call, callFunction, signatureOf } from "./calls.mjs";
import { callMember, classInfo, infoOfInstance, setMember } from "./class-info.mjs";
import { PyObject, type } from "./classes.mjs";
import {
  bind,
  classmethod,
  isDataDescriptor,
  isFunction,
  methodBehind,
  MethodType,
  Property,
  staticmethod,
} from "./descriptors.mjs";
import { functionAttributes } from "./functions.mjs";
import { isAsyncFunction, unwrap } from "./registry.mjs";
import { FunctionType, infoOf, isClass, isSubtype, lookup, special, typeName, typeOf } from "./types.mjs";
import { isObjectDict, PropertyDict } from "./object-dicts.mjs";
import { closedInstanceMessage, deletedAttributeMessage, immutableTypeMessage } from "../versions.mjs";
import { checkSupportedMember, findInterpreterOwner } from "./unsupported.mjs";

export function checkedName(name) {
  if (typeof unwrap(name) === "string") return unwrap(name);
  throw new TypeError(`attribute name must be string, not '${typeName(name)}'`);
}

/** The object whose own properties are the value's attributes, if it can have any. */
function storeOf(value, cls) {
  if (cls === FunctionType) return functionAttributes(value);
  return classInfo(cls).kind === "factory" ? undefined : value;
}

export function keyOf(info, name) {
  return info.reserved.has(name) ? `${name}$` : name;
}

/** Whether the class replaces `object`'s way to get, set or delete attributes. */
function hookOf(cls, name) {
  const hook = lookup(cls, name);
  return hook === lookup(PyObject, name) || hook === lookup(type, name) ? undefined : hook;
}

/** `object.__getattribute__`, but undefined where there is no such attribute. */
export function findAttribute(value, name, cls = typeOf(value)) {
  if (isClass(value)) return findClassAttribute(value, name, cls);
  const member = lookup(cls, name);
  if (member instanceof Property && value === null) return call(member.fget, value);
  if (member !== undefined && isDataDescriptor(member) && special(member, "__get__")) return bind(member, value, cls);
  if (cls === dict && isObjectDict(value) && Object.hasOwn(value, name) && typeof value[name] === "function") {
    return value[name];
  }
  const store = storeOf(value, cls);
  if (store !== undefined) {
    const key = keyOf(classInfo(cls), name);
    if (Object.hasOwn(store, key)) return store[key];
  }
  return member === undefined ? checkSupportedMember(cls, name) : bind(member, value, cls);
}

function findClassAttribute(cls, name, meta) {
  const inMeta = lookup(meta, name);
  if (inMeta !== undefined && isDataDescriptor(inMeta)) return bind(inMeta, cls, meta);
  const member = lookup(cls, name);
  if (member !== undefined) return bind(member, undefined, cls);
  if (inMeta !== undefined) return bind(inMeta, cls, meta);
  checkSupportedMember(cls, name);
  return checkSupportedMember(meta, name);
}

export function noAttribute(value, name) {
  const owner = isClass(value) ? `type object '${classInfo(value).name}'` : `'${typeName(value)}' object`;
  throw new AttributeError(`${owner} has no attribute '${name}'`, keywords({ name, obj: value }));
}

/** Gives undefined where the work raises AttributeError. */
function unlessAbsent(work) {
  try {
    return work();
  } catch (error) {
    if (matches(error, AttributeError)) return undefined;
    throw error;
  }
}

/** An async function must go through `call`, which defers it. */
function isEagerFunction(member) {
  return isFunction(member) && !isAsyncFunction(member);
}

/** How the instances of a class read, write and call an attribute. It holds until a member of the class is assigned. */
function wayOf({ cls, kind, reserved, ways }, name) {
  const member = lookup(cls, name);
  const [hook, fallback] = [hookOf(cls, "__getattribute__"), lookup(cls, "__getattr__")];
  const isOpen = !hook && !reserved.has(name);
  const isOwn = isOpen && kind !== "factory" && !isSubtype(cls, type) && !isDataDescriptor(member ?? null);
  const method = !hook && isEagerFunction(member) ? member : undefined;
  const parsed = method && signatureOf(method);
  const slots = slotsOf(cls);
  const way = {
    hook,
    fallback,
    isOwn,
    // Nothing that JavaScript inherits can be taken for the instance's own.
    isField: isOwn && !fallback && !(name in cls.prototype),
    isWritable: !hookOf(cls, "__setattr__") && (!slots.isClosed || slots.names.has(name)),
    getter:
      isOpen && !fallback && member?.constructor === Property && isEagerFunction(member.fget) ? member.fget : undefined,
    constant: isPlainValue(member) ? member : undefined,
    isAbsent: member === undefined && findInterpreterOwner(cls, name) === undefined,
    method,
    ofClass: callerOf(member),
    direct: method && methodBehind(method),
    exposed: method && isOwn ? cls.prototype[name] : undefined,
    least: parsed ? parsed.required - 1 : 0,
    most: !parsed ? Infinity : parsed.keywordOnly.length > 0 ? -1 : parsed.star ? Infinity : parsed.names.length - 1,
  };
  ways.set(name, way);
  return way;
}

// No descriptor, and of a type that cannot become one.
function isPlainValue(member) {
  if (typeof member === "function") return isClass(member) && classInfo(member).meta === type;
  return member !== undefined && infoOf(member).kind === "factory" && !special(member, "__get__");
}

function readAttribute(value, name, mayBeAbsent) {
  const info = infoOf(value);
  const { cls } = info;
  const { hook, fallback, isAbsent } = info.ways.get(name) ?? wayOf(info, name);
  if (!hook && !fallback && (!mayBeAbsent || (isAbsent && !isClass(value)))) return findAttribute(value, name, cls);
  const find = () => (hook ? callMember(hook, value, name) : findAttribute(value, name, cls));
  const found = fallback || mayBeAbsent ? unlessAbsent(find) : find();
  if (found !== undefined || !fallback) return found;
  return mayBeAbsent ? unlessAbsent(() => callMember(fallback, value, name)) : callMember(fallback, value, name);
}

export function getattr(value, name, otherwise) {
  if (typeof name !== "string") name = checkedName(name);
  const info = infoOfInstance(value);
  if (info !== undefined) {
    const way = info.ways.get(name) ?? wayOf(info, name);
    if (way.isField || (way.isOwn && Object.hasOwn(value, name))) {
      const own = value[name];
      if (own !== undefined) return own;
    } else if (way.getter !== undefined && otherwise === undefined) {
      return way.getter(value) ?? null;
    } else if (way.isOwn && way.method !== undefined) {
      return MethodType(way.method, value);
    } else if (way.isOwn && way.constant !== undefined) {
      return way.constant;
    }
    if (way.isField && otherwise !== undefined && way.isAbsent) return otherwise;
  }
  const found = readAttribute(value, name, otherwise !== undefined);
  if (found !== undefined) return found;
  // A caller's plain object may stand for an instance, too.
  if (isObjectDict(value) && Object.hasOwn(value, name) && otherwise === undefined) return value[name] ?? null;
  return otherwise === undefined ? noAttribute(value, name) : otherwise;
}

export function hasattr(value, name) {
  return readAttribute(value, checkedName(name), true) !== undefined;
}

export function callMethod(value, name, ...args) {
  const info = infoOf(value);
  if (info.cls === type) return callOnClass(value, name, args);
  const way = info.ways.get(name) ?? wayOf(info, name);
  const { method, exposed } = way;
  if (way.ofClass !== undefined && way.isOwn && !Object.hasOwn(value, name)) return way.ofClass(info.cls, args);
  if (method === undefined || (exposed !== undefined ? value[name] !== exposed : mayHaveOwn(value, name, info))) {
    return call(getattr(value, name), ...args);
  }
  if (args.length < way.least || args.length > way.most || hasKeywords(args)) {
    return callFunction(method, [value, ...args]);
  }
  return (way.direct === undefined ? method(value, ...args) : way.direct.apply(value, args)) ?? null;
}

function callOnClass(cls, name, args) {
  const info = classInfo(cls);
  const { method, ofClass } = info.ways.get(name) ?? wayOf(info, name);
  if (ofClass !== undefined) return ofClass(cls, args);
  return call(method !== undefined && lookup(type, name) === undefined ? method : getattr(cls, name), ...args);
}

/** How to call a static or a class method, without binding it first. */
function callerOf(member) {
  const method = member?.constructor === staticmethod || member?.constructor === classmethod ? member.__func__ : null;
  if (!isFunction(method)) return undefined;
  return member.constructor === staticmethod
    ? (_, args) => call(method, ...args)
    : (cls, args) => call(method, cls, ...args);
}

function mayHaveOwn(value, name, info) {
  if (typeof value === "function") return value.constructor !== info.cls || Object.hasOwn(value, name);
  if (info.kind !== "factory") return Object.hasOwn(value, name);
  return info.cls === dict && typeof value[name] === "function" && Object.hasOwn(value, name);
}

/** The names that `__slots__` give a class, and whether its instances take no others. */
function slotsOf(cls) {
  const { cache, mro } = classInfo(cls);
  if (!cache.has(SLOTS)) {
    const own = mro.map(classInfo).filter((info) => info.kind !== "factory" && info.bases.length > 0);
    const names = new Set(own.flatMap((info) => info.slots ?? []));
    cache.set(SLOTS, { names, isClosed: own.every((info) => info.slots) && !names.has("__dict__") });
  }
  return cache.get(SLOTS);
}

const SLOTS = Symbol("slots");

/** `object.__setattr__`, and with undefined `object.__delattr__`. */
export function storeAttribute(value, name, item) {
  const cls = typeOf(value);
  const member = lookup(cls, name);
  if (member !== undefined && isDataDescriptor(member)) {
    const write = special(member, item === undefined ? "__delete__" : "__set__");
    if (!write) throw new AttributeError(item === undefined ? "__delete__" : "__set__");
    call(write, member, value, ...(item === undefined ? [] : [item]));
  } else if (isClass(value)) {
    const info = classInfo(value);
    if (info.kind === "factory") throw new TypeError(immutableTypeMessage(name, info.name));
    if (item === undefined && !info.members.has(name)) noAttribute(value, name);
    setMember(value, name, item);
  } else {
    const isForeign = isObjectDict(value) || (cls === PyObject && value.constructor !== PyObject);
    const store = isForeign ? value : storeOf(value, cls);
    const slots = slotsOf(cls);
    const key = keyOf(classInfo(cls), name);
    if (store === undefined || (store === value && slots.isClosed && !slots.names.has(name) && !isForeign)) {
      if (member === undefined) throw new AttributeError(closedInstanceMessage(typeName(value), name));
      throw new AttributeError(`'${typeName(value)}' object attribute '${name}' is read-only`);
    }
    if (item === undefined && !Object.hasOwn(store, key)) {
      throw new AttributeError(deletedAttributeMessage(typeName(value), name));
    }
    if (item === undefined) delete store[key];
    else if (key in store) Object.defineProperty(store, key, ownProperty(item));
    else store[key] = item;
  }
  return null;
}

export function ownProperty(value) {
  return { value, writable: true, enumerable: true, configurable: true };
}

export function setattr(value, name, item) {
  const info = typeof name === "string" ? infoOfInstance(value) : undefined;
  const way = info && (info.ways.get(name) ?? wayOf(info, name));
  if (way?.isField && way.isWritable) {
    value[name] = item;
    return null;
  }
  const hook = hookOf(typeOf(value), "__setattr__");
  if (hook) callMember(hook, value, checkedName(name), item);
  else storeAttribute(value, checkedName(name), item);
  return null;
}

export function delattr(value, name) {
  const hook = hookOf(typeOf(value), "__delattr__");
  if (hook) callMember(hook, value, checkedName(name));
  else storeAttribute(value, checkedName(name), undefined);
  return null;
}

const dictsByStore = new WeakMap();

export function instanceDict(value) {
  const cls = typeOf(value);
  const [store, slots] = [storeOf(value, cls), slotsOf(cls)];
  if (store === undefined || (store === value && slots.isClosed)) noAttribute(value, "__dict__");
  if (!dictsByStore.has(store)) dictsByStore.set(store, new PropertyDict(store, classInfo(cls), slots.names));
  return dictsByStore.get(store);
}

/** The slots that have a value, for copying. */
export function slotValues(value) {
  const names = [...slotsOf(typeOf(value)).names].filter((name) => !name.startsWith("__") && hasattr(value, name));
  return new Map(names.map((name) => [name, getattr(value, name)]));
}

export function vars(value) {
  const found = getattr(value, "__dict__", null);
  if (found === null) throw new TypeError("vars() argument must have __dict__ attribute");
  return found;
}

export function attributeNames(value) {
  const cls = isClass(value) ? value : typeOf(value);
  const inherited = classInfo(cls).mro.flatMap((each) => [...classInfo(each).members.keys()]);
  return [...new Set([...inherited, ...slotsOf(cls).names, ...getattr(value, "__dict__", new Map()).keys()])];
}

export function dir(value) {
  return sorted(special(value, "__dir__")(value));
}
