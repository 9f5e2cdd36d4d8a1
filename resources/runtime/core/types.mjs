// The Python type of a value, and what a type inherits.
import { TypeError } from "../base/errors.mjs";
import { Float } from "../base/numbers.mjs";
import { bool, bytes, dict, float, frozenset, int, isTuple, list, set, str, tuple } from "../index.mjs";
import { getattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo, infoOfInstance } from "./class-info.mjs";
import { PyObject, type } from "./classes.mjs";
import { bind, isFunction } from "./descriptors.mjs";
import { builtinType, declarations, isAsyncFunction, knownNotesOf, methods, notesOf } from "./registry.mjs";
import { isObjectDict } from "./object-dicts.mjs";
import { isinstanceArgumentMessage, issubclassArgumentMessage } from "../versions.mjs";
import { isAbsentMember } from "./unsupported.mjs";

function cannotCreate(name) {
  throw new TypeError(`cannot create '${name}' instances`);
}

export function NoneType(...given) {
  if (given.length > 0) throw new TypeError("NoneType takes no arguments");
  return null;
}
builtinType(NoneType, { final: true });
methods(NoneType, { __bool__: () => false, __repr__: () => "None" });

export function FunctionType() {
  cannotCreate("function");
}
builtinType(FunctionType, { name: "function", final: true });

export function BuiltinFunctionType() {
  cannotCreate("builtin_function_or_method");
}
builtinType(BuiltinFunctionType, { name: "builtin_function_or_method", final: true });

export function GeneratorType() {
  cannotCreate("generator");
}
builtinType(GeneratorType, { name: "generator", final: true });

export function AsyncGeneratorType() {
  cannotCreate("async_generator");
}
builtinType(AsyncGeneratorType, { name: "async_generator", final: true });

export function IteratorType() {
  cannotCreate("iterator");
}
builtinType(IteratorType, { name: "iterator", final: true });

export function typeOf(value) {
  switch (typeof value) {
    case "string":
      return str;
    case "number":
      return Number.isSafeInteger(value) && !Object.is(value, -0) ? int : float;
    case "boolean":
      return bool;
    case "bigint":
      return int;
    case "undefined":
      return NoneType;
    case "function":
      return typeOfFunction(value);
  }
  if (value === null) return NoneType;
  const maker = value.constructor;
  if (maker === Array) return Object.isFrozen(value) ? tuple : list;
  if (maker === Map) return dict;
  if (infoOfInstance(value) !== undefined) return maker;
  if (maker === Set) return Object.isFrozen(value) ? frozenset : set;
  if (maker === Float) return float;
  if (maker === Uint8Array || (maker !== undefined && maker === globalThis.Buffer)) return bytes;
  if (isObjectDict(value)) return dict;
  if (typeof maker === "function" && maker !== Object && maker !== globalThis.Iterator) return maker;
  if (value[Symbol.toStringTag] === "Generator") return GeneratorType;
  if (value[Symbol.toStringTag] === "AsyncGenerator") return AsyncGeneratorType;
  return typeof value.next === "function" ? IteratorType : PyObject;
}

function typeOfFunction(value) {
  const own = infoOfInstance(value);
  if (own !== undefined) return own.cls;
  if (isClass(value)) return classInfo(value).meta;
  const { method, isBuiltin } = notesOf(value);
  return method?.type ?? (isBuiltin ? BuiltinFunctionType : FunctionType);
}

/** What is known of a value's type. */
export function infoOf(value) {
  const own = typeof value === "object" && value !== null ? infoOfInstance(value) : undefined;
  return own ?? classInfo(typeOf(value));
}

/** The dotted names that CPython's messages give to library classes that are compiled there. */
export const compiledTypeNames = new Map();

export function typeName(value) {
  const cls = typeOf(value);
  return compiledTypeNames.get(cls) ?? classInfo(cls).name;
}

export function isClass(value) {
  if (typeof value !== "function") return false;
  const known = knownNotesOf(value)?.isClass;
  if (known !== undefined) return known;
  if (value.prototype === undefined) return false;
  const hasFixedPrototype = Object.getOwnPropertyDescriptor(value, "prototype")?.writable === false;
  return (notesOf(value).isClass = hasFixedPrototype || declarations.has(value));
}

/** What `compute` says of a class, remembered until a member of it or of a base is assigned. */
export function remembered(cls, key, compute) {
  const { cache } = classInfo(cls);
  let found = cache.get(key);
  if (found === undefined) cache.set(key, (found = compute(cls)));
  return found;
}

/** The member of a class or of its bases, as it is stored, or undefined. */
export function lookup(cls, name) {
  const { cache, mro } = classInfo(cls);
  let found = cache.get(name);
  if (found === undefined && !cache.has(name)) {
    found = lookupAmong(mro, name);
    cache.set(name, found);
  }
  return found;
}

export function lookupAmong(classes, name) {
  for (const cls of classes) {
    const found = classInfo(cls).members.get(name);
    if (found !== undefined && !isAbsentMember(cls, name)) return found;
  }
  return undefined;
}

/** The special method of a value's type, as a function that takes the value first. */
export function special(value, name) {
  const { cls, specials } = infoOf(value);
  let found = specials.get(name);
  if (found === undefined)
    specials.set(name, (found = specialOf(cls, name) ?? (lookup(cls, name) === null ? null : false)));
  return found === false ? undefined : found;
}

function specialOf(cls, name) {
  const found = lookup(cls, name);
  if (found === undefined || found === null || (isFunction(found) && !isAsyncFunction(found))) return found;
  return (self, ...args) => call(bind(found, self, typeOf(self)), ...args);
}

export function isSubtype(cls, base) {
  return cls === base || classInfo(cls).mro.includes(base);
}

/** Whether its instances may claim another class, as proxies do. */
function mayClaim(cls) {
  return classInfo(cls).kind !== "factory" && lookup(cls, "__class__") !== lookup(PyObject, "__class__");
}

// The standard streams do not derive from the classes of `io`, which most ports would then carry for nothing.
function standsFor(own, cls) {
  return declarations.get(own)?.standsFor?.test(`${declarations.get(cls)?.module}.${classInfo(cls).name}`);
}

/** The function that throws in place of a module's member with no translation, if `value` is one. */
function getUnsupportedStub(value) {
  return typeof value === "function" && knownNotesOf(value)?.isUnsupported ? value : undefined;
}

/** With further classes, as with a tuple of them. */
export function isinstance(value, classes, ...more) {
  if (classes === str && typeof value === "string") return true;
  const info = infoOf(value);
  if (isInstanceOf(value, info, classes)) return true;
  for (let at = 0; at < more.length; at++) if (isInstanceOf(value, info, more[at])) return true;
  return false;
}

function isInstanceOf(value, info, classes) {
  if (info.cls === classes) return true;
  const known = info.ways.get(classes);
  if (known !== undefined) return known;
  if (typeof classes !== "function" && isTuple(classes)) {
    for (let at = 0; at < classes.length; at++) if (isInstanceOf(value, info, classes[at])) return true;
    return false;
  }
  if (isClass(classes) && classInfo(classes).meta === type) {
    const derives = Boolean(isSubtype(info.cls, classes) || standsFor(info.cls, classes));
    if (derives || !mayClaim(info.cls)) {
      info.ways.set(classes, derives);
      return derives;
    }
    const claimed = getattr(value, "__class__", null);
    return isClass(claimed) && isSubtype(claimed, classes);
  }
  const check = special(classes, "__instancecheck__") ?? getUnsupportedStub(classes);
  if (!check) throw new TypeError(isinstanceArgumentMessage);
  return bool(check(classes, value));
}

export function issubclass(cls, classes) {
  if (isTuple(classes)) return classes.some((each) => issubclass(cls, each));
  const check = special(classes, "__subclasscheck__") ?? getUnsupportedStub(classes);
  if (!check) throw new TypeError(issubclassArgumentMessage);
  return bool(check(classes, cls));
}
