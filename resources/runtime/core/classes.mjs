// `object` and `type`: making classes and their instances.
import { RuntimeError, TypeError } from "../base/errors.mjs";
import { caught, causedBy } from "../base/handling.mjs";
import { hasKeywords, Keywords, keywords } from "../base/keywords.mjs";
import { at, float, frozenset, int, setAt, str, tuple } from "../index.mjs";
import { getattr, hasattr, noAttribute } from "./attributes.mjs";
import { call, placeArguments, signatureOf } from "./calls.mjs";
import { addClass, callMember, classInfo, conversions, expose, isRooted } from "./class-info.mjs";
import { bind, classmethod, isFunction, staticmethod } from "./descriptors.mjs";
import { iterate } from "./iteration.mjs";
import { BASE, builtinType, declarations, declareClass, signature, signatures } from "./registry.mjs";
import { isClass, isSubtype, lookup, lookupAmong, remembered, special, typeName, typeOf } from "./types.mjs";
import { callWithOptions, mayNeedReading } from "./options.mjs";
import { mapOf } from "./object-dicts.mjs";
import { propagatesSetNameErrors, quotesAbstractMethods } from "../versions.mjs";

/** Python's `object`. Creating an instance runs the class's `__new__` and `__init__`. */
export class PyObject {
  constructor(...args) {
    const making = getMaking(new.target);
    if (!making.isOrdinary) return constructDirectly(new.target, args);
    if (args.length < making.minimumArgumentCount) checkArguments(new.target, args);
    this.__init__(...args);
  }

  /** @type {(...args: any[]) => void} */
  __init__() {}

  toString() {
    return str(this);
  }
}
declareClass(PyObject, "builtins", {}, { name: "object" });

/** How a class makes its instances. It holds until a member of the class is assigned. */
function makingOf(info) {
  const { cls, meta, members } = info;
  const isAllocated = lookup(cls, "__new__") === lookup(PyObject, "__new__") && !lookup(cls, "__call__");
  const isCalledAsUsual = meta === type || lookup(meta, "__call__") === lookup(type, "__call__");
  const isAbstract = members.get("__abstractmethods__")?.size > 0;
  const initialise = lookup(cls, "__init__");
  const isBare =
    isAllocated && isCalledAsUsual && !isAbstract && !builtinBase(cls) && !(cls.prototype instanceof Error);
  const isOwn = isFunction(initialise) && initialise !== lookup(PyObject, "__init__");
  const isPublic = info.onExposed !== undefined;
  const parsed = isOwn && isPublic ? signatureOf(initialise) : undefined;
  const hasRequiredKeyword = parsed?.keywordOnly.some((parameter) => parameter.required) ?? false;
  return (info.making = {
    isOrdinary: isAllocated && isCalledAsUsual && !isAbstract,
    initialise: isBare && isOwn ? initialise : null,
    minimumArgumentCount: parsed ? parsed.required - 1 + Number(hasRequiredKeyword) : 0,
  });
}

function getMaking(cls) {
  const info = classInfo(cls);
  return info.making ?? makingOf(info);
}

/** Throws Python's TypeError if `args` lacks an argument that the `__init__` of `cls` requires. */
function checkArguments(cls, args) {
  placeArguments(lookup(cls, "__init__"), [null, ...args]);
}

/** Whether JavaScript's own way to allocate an instance will do. */
export function isOrdinary(cls) {
  return getMaking(cls).isOrdinary;
}

// The usual case, in few steps. Undefined for any other.
function instantiateBare(cls, args, place) {
  const { initialise, minimumArgumentCount } = getMaking(cls);
  if (initialise === null) return undefined;
  if (args.length < minimumArgumentCount) checkArguments(cls, args);
  const instance = Object.create(cls.prototype);
  refuseResult(initialise(...place(initialise, [instance, ...args])));
  return instance;
}

function refuseResult(result) {
  if (result != null) throw new TypeError(`__init__() should return None, not '${typeName(result)}'`);
}

/** For `new`, whose arguments are already placed as the methods take them. */
export function constructDirectly(cls, args) {
  if (hasKeywords(args)) return construct(cls, args);
  const made = mayNeedReading(args) ? undefined : instantiateBare(cls, args, (_, placed) => placed);
  if (made !== undefined) return made;
  if (lookup(typeOf(cls), "__call__") !== lookup(type, "__call__")) return construct(cls, args);
  return instantiate(cls, args, (method, ...given) =>
    isFunction(method) ? callWithOptions(method, given) : call(method, ...given),
  );
}

/** Calls a class. */
export function construct(cls, args) {
  const { meta, kind } = classInfo(cls);
  if (kind === "factory") return cls(...placeArguments(cls, args)) ?? null;
  if (kind === "native" && meta === type && hasConstructor(cls, args)) return callConstructor(cls, args);
  const made = kind === "defined" || isRooted(cls) ? instantiateBare(cls, args, placeArguments) : undefined;
  if (made !== undefined) return made;
  if (meta !== type) return callMember(lookup(meta, "__call__"), cls, ...args);
  return instantiate(cls, args);
}

/** The class that declares the parameters of the constructor that `cls` has or inherits. */
function findConstructorOwner(cls) {
  return classInfo(cls).mro.find((base) => Object.hasOwn(declarations.get(base)?.parameters ?? {}, "constructor"));
}

// An exception class may have a constructor without saying so, and `new` also serves one that has none.
function hasConstructor(cls, args) {
  if (!isRooted(cls)) return true;
  if (!(cls.prototype instanceof Error) || !isOrdinary(cls)) return false;
  const isDeclared = findConstructorOwner(cls) !== undefined;
  return isDeclared || !(hasKeywords(args) || signatureOf(lookup(cls, "__init__")));
}

function callConstructor(cls, args) {
  const owner = signatures.has(cls) ? undefined : findConstructorOwner(cls);
  if (owner !== undefined) signature(cls, declarations.get(owner).parameters.constructor, { initializerOwner: owner });
  return new cls(...(isRooted(cls) && !signatures.has(cls) ? args : placeArguments(cls, args)));
}

export function instantiate(cls, args, invoke = call) {
  const create = lookup(cls, "__new__");
  const isInherited = create === lookup(PyObject, "__new__");
  const instance = isInherited ? createInstance(cls, args) : invoke(bind(create, undefined, cls), cls, ...args);
  const own = typeOf(instance);
  if (!isSubtype(own, cls)) return instance;
  const initialise = lookup(own, "__init__");
  if (initialise !== lookup(PyObject, "__init__")) {
    refuseResult(
      isFunction(initialise) ? invoke(initialise, instance, ...args) : callMember(initialise, instance, ...args),
    );
  } else if (isInherited && args.length > 0 && !builtinBase(cls)) {
    throw new TypeError(`${classInfo(cls).name}() takes no arguments`);
  }
  return instance;
}

function builtinBase(cls) {
  return classInfo(cls).mro.find((each) => classInfo(each).kind === "factory");
}

/** `__new__` for every class that does not define one. */
export function createInstance(cls, args) {
  const abstract = [...(classInfo(cls).members.get("__abstractmethods__") ?? [])].sort();
  if (abstract.length > 0) {
    const names = quotesAbstractMethods ? `'${abstract.join("', '")}'` : abstract.join(", ");
    const listed = `abstract method${abstract.length > 1 ? "s" : ""} ${names}`;
    const link = quotesAbstractMethods ? "without an implementation for" : "with";
    throw new TypeError(`Can't instantiate abstract class ${classInfo(cls).name} ${link} ${listed}`);
  }
  if (cls.prototype instanceof Error) {
    /** @type {any} */
    const error = Reflect.construct(Error, [], cls);
    error.args = args.filter((item) => !(item instanceof Keywords));
    return error;
  }
  const base = builtinBase(cls);
  if (!base) return allocate(cls);
  const { blank } = classInfo(base);
  // Where the built-in type takes no keywords, they are for the subclass's `__init__`.
  const isForInit = args.at(-1) instanceof Keywords && base !== cls && [float, frozenset, tuple].includes(base);
  const value = blank ? blank() : construct(base, isForInit ? args.slice(0, -1) : args);
  return base === cls ? value : adopt(cls, value);
}

/** An empty instance. One that Python can call is a function, so that JavaScript can call it too. */
export function allocate(cls) {
  if (!lookup(cls, "__call__")) return Object.create(cls.prototype);
  /** @type {any} */
  const instance = (...args) => {
    const method = special(instance, "__call__");
    return args.at(-1) instanceof Keywords
      ? call(method, instance, ...args)
      : (callWithOptions(method, [instance, ...args]) ?? null);
  };
  delete instance.name;
  delete instance.length;
  return Object.setPrototypeOf(instance, cls.prototype);
}

function derivesFromScalar(cls) {
  return [str, int, float].some((base) => isSubtype(cls, base));
}

/** A value of a built-in type, as an instance of a subclass. */
export function adopt(cls, value) {
  if (remembered(cls, derivesFromScalar, derivesFromScalar)) {
    return Object.defineProperty(allocate(cls), BASE, { value });
  }
  const copy = ArrayBuffer.isView(value) ? Uint8Array.from(/** @type {Uint8Array} */ (value)) : Object.isFrozen(value) ? thawed(value) : value;
  return Object.setPrototypeOf(copy, cls.prototype);
}

function thawed(value) {
  if (Array.isArray(value)) return [...value];
  return value instanceof Set
    ? new Set(iterate(value))
    : Object.defineProperties({}, Object.getOwnPropertyDescriptors(value));
}

export function type(...args) {
  if (args.length === 1) return typeOf(args[0]);
  if (args.length < 3) throw new TypeError("type() takes 1 or 3 arguments");
  return instantiate(type, args);
}
builtinType(type);

export function mostDerived(meta, bases) {
  for (const other of bases.map(typeOf)) {
    if (isSubtype(other, meta)) meta = other;
    else if (!isSubtype(meta, other)) {
      throw new TypeError(
        "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases",
      );
    }
  }
  return meta;
}

/** The prototype that instances of a subclass must inherit from. */
function prototypeFor(base) {
  if (base === type || ![str, int, float].every((each) => each !== base)) return PyObject.prototype;
  if (classInfo(base).kind !== "factory") return base.prototype;
  return Object.getPrototypeOf(classInfo(base).blank?.() ?? emptyOf(base));
}

function emptyOf(base) {
  try {
    return base();
  } catch {
    return Object.create(base.prototype);
  }
}

/** `type.__new__`. */
export function createClass(meta, name, bases, namespace, ...named) {
  bases = bases.length > 0 ? [...bases] : [PyObject];
  for (const base of bases) {
    if (!isClass(base)) throw new TypeError("bases must be types");
    if (classInfo(base).final) throw new TypeError(`type '${classInfo(base).name}' is not an acceptable base type`);
  }
  const winner = mostDerived(meta, bases);
  if (winner !== meta && lookup(winner, "__new__") !== lookup(type, "__new__")) {
    return call(getattr(winner, "__new__"), winner, name, tuple(bases), namespace, ...named);
  }
  const cls = class {
    constructor(...args) {
      return constructDirectly(new.target, args);
    }
  };
  const solid = bases.find((base) => builtinBase(base) || base.prototype instanceof Error) ?? bases[0];
  Object.defineProperty(cls, "name", { value: name });
  Object.setPrototypeOf(cls.prototype, prototypeFor(solid));
  if (classInfo(solid).kind !== "factory") Object.setPrototypeOf(cls, solid);
  Object.defineProperty(cls, Symbol.species, { value: undefined });
  if (cls.prototype instanceof PyObject && builtinBase(solid)) {
    for (const [key, value] of Object.entries(conversions)) Object.defineProperty(cls.prototype, key, { value });
  }
  const members = new Map(mapOf(namespace));
  const cell = members.get("__classcell__");
  const qualname = members.get("__qualname__") ?? name;
  for (const key of ["__classcell__", "__qualname__"]) members.delete(key);
  const slots = members.has("__slots__") ? slotNames(name, members.get("__slots__")) : undefined;
  // A slot named like a special method lets each instance have its own.
  for (const key of slots?.filter((each) => ["__call__", "__hash__", "__repr__", "__str__"].includes(each)) ?? []) {
    members.set(key, (self, ...args) => call(Object.hasOwn(self, key) ? self[key] : noAttribute(self, key), ...args));
  }
  completeMembers(members);
  const details = { name, qualname, bases, members, slots, meta: winner, kind: "defined" };
  const { mro } = addClass(cls, details);
  if (cell) cell.value = cls;
  // JavaScript inherits from one base, so what the others give is copied.
  const sources =
    bases.length > 1 ? mro.filter((each) => each !== PyObject && classInfo(each).kind !== "factory") : [cls];
  for (const key of new Set(sources.flatMap((each) => [...classInfo(each).members.keys()]))) expose(cls, key);
  for (const [key, member] of [...members]) {
    if (isFunction(member) && signatures.has(member)) signatures.get(member).owner ??= cls;
    callSetName(cls, key, member);
  }
  call(bind(lookupAmong(mro.slice(1), "__init_subclass__"), undefined, cls), ...named);
  return cls;
}

export function callSetName(cls, key, member) {
  try {
    special(member, "__set_name__")?.(member, cls, key);
  } catch (error) {
    if (propagatesSetNameErrors) throw error;
    const message = `Error calling __set_name__ on '${typeName(member)}' instance '${key}' in '${classInfo(cls).name}'`;
    throw causedBy(new RuntimeError(message), caught(error));
  }
}

function completeMembers(members) {
  const implied = { __new__: staticmethod, __init_subclass__: classmethod, __class_getitem__: classmethod };
  for (const [name, kind] of Object.entries(implied)) {
    if (isFunction(members.get(name))) members.set(name, new kind(members.get(name)));
  }
  if (members.has("__eq__") && !members.has("__hash__")) members.set("__hash__", null);
  if (!members.has("__module__")) members.set("__module__", "__main__");
  if (!members.has("__doc__")) members.set("__doc__", null);
}

export function slotNames(owner, slots) {
  const names = typeof slots === "string" ? [slots] : [...iterate(slots)];
  return names.map((name) => (/^__.*(?<!__)$/.test(name) ? `_${owner.replace(/^_+/, "")}${name}` : name));
}

export function isBaseAlias(base) {
  return !isClass(base) && hasattr(base, "__mro_entries__");
}

/** Replaces each alias in `listedBases`, such as `Generic[T]`, with the classes that it stands for. */
export function resolveBases(listedBases) {
  return listedBases.flatMap((base) =>
    isBaseAlias(base) ? call(getattr(base, "__mro_entries__"), tuple(listedBases)) : [base],
  );
}

/**
 * A `class` statement. `fill` runs the class's body: it gets the namespace to assign to, and a function that gives
 * the finished class. `keywords` are those after the bases, such as `metaclass`.
 */
/** @type {(name: string, bases: any, fill: Function, details?: {module?: string, qualname?: string, keywords?: any}) => any} */
export function defineClass(name, givenBases, fill, { module = "__main__", qualname = name, keywords: named } = {}) {
  const { metaclass, ...others } = named ?? {};
  const rest = Object.keys(others).length > 0 ? [keywords(others)] : [];
  const bases = tuple(resolveBases(givenBases));
  const meta = metaclass && !isClass(metaclass) ? metaclass : mostDerived(metaclass ?? type, bases);
  const prepare = getattr(meta, "__prepare__", null);
  const namespace = prepare ? call(prepare, name, bases, ...rest) : new Map();
  const body = new Proxy(namespace, {
    get: (_, key) => (namespace.constructor === Map ? namespace.get(key) : at(namespace, key)),
    has: (_, key) => namespace.has(key),
    set: (_, key, value) => (setAt(namespace, key, value), true),
    deleteProperty: (_, key) => (namespace.delete(key), true),
  });
  const cell = {};
  Object.assign(body, { __module__: module, __qualname__: qualname });
  fill(body, () => cell.value ?? emptyCell());
  if (givenBases.some(isBaseAlias)) body.__orig_bases__ = tuple(givenBases);
  if (fill.length > 1) body.__classcell__ = cell;
  const cls = call(meta, name, bases, namespace, ...rest);
  cell.value ??= cls;
  return cls;
}

function emptyCell() {
  throw new RuntimeError("super(): empty __class__ cell");
}
