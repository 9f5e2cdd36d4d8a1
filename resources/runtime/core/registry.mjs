// What the other files declare about themselves while they load. It imports only `base/`, so it is always ready.
export { NotImplemented } from "../base/class-support.mjs";
export { Dict } from "../base/dicts.mjs";

/** Where an instance of a subclass of str, int or float keeps its plain value. */
export const BASE = Symbol("base");

export function unwrap(value) {
  return typeof value === "object" && value !== null ? (value[BASE] ?? value) : value;
}

export const Ellipsis = new (class ellipsis {
  __repr__() {
    return "Ellipsis";
  }
})();

// A property of the function itself is several times quicker to read and to add than a WeakMap's entry.
const NOTES = Symbol("notes");

/** Undefined if the run time knows nothing of this function or class. */
export function knownNotesOf(callable) {
  const notes = callable[NOTES];
  return notes !== undefined && notes.owner === callable ? notes : undefined;
}

export function notesOf(callable) {
  return knownNotesOf(callable) ?? addNotes(callable);
}

function addNotes(owner) {
  const notes = {
    owner,
    signature: undefined,
    method: undefined,
    info: undefined,
    isClass: undefined,
    isBuiltin: false,
    isOffered: false,
    isUnsupported: false,
    libraryName: undefined,
  };
  try {
    owner[NOTES] = notes;
  } catch {
    // A caller's frozen function is read anew each time.
  }
  return notes;
}

function notesTable(key) {
  const get = (value) => (typeof value === "function" ? knownNotesOf(value)?.[key] : undefined);
  return { get, has: (value) => get(value) !== undefined, set: (callable, note) => (notesOf(callable)[key] = note) };
}

export const signatures = notesTable("signature");

export const boundMethods = notesTable("method");

const parsedSignatures = new Map(); // A nested function gets its signature each time that it is made.

function parseSignature(text) {
  const [, name, listed] = /^(?:(.*)\()?([^)]*)/.exec(text);
  const parsed = {
    name,
    names: [],
    positionalOnly: 0,
    required: 0,
    star: null,
    keywordOnly: [],
    doubleStar: null,
    takes: new Map(),
  };
  let isPositional = true;
  for (const part of listed.match(/[^,\s]+/g) ?? []) {
    const [name, key = name] = part.replace(/^\*+|[<=].*/g, "").split(":");
    const required = !part.includes("=");
    if (part.includes("<")) parsed.takes.set(name, /<(\w+)>/.exec(part)[1]);
    if (part === "/") parsed.positionalOnly = parsed.names.length;
    else if (part.startsWith("**")) parsed.doubleStar = name;
    else if (part.startsWith("*")) [parsed.star, isPositional] = [name || null, false];
    else if (!isPositional) parsed.keywordOnly.push({ name, key, required });
    else if (parsed.names.push(name) && required) parsed.required = parsed.names.length;
  }
  parsedSignatures.set(text, parsed);
  return parsed;
}

/**
 * Gives a function its Python parameters, such as "a, b=, *rest, key=", so that `call` can place keywords. With
 * "name(a, b=)" it also keeps its name under a minifier.
 * "per_item:perItem" is a keyword-only parameter that JavaScript takes under another key, and "prices<dict>" says what a
 * JavaScript caller means by a plain object or a Date there.
 */
export function signature(callable, parameters, details) {
  const parsed = parsedSignatures.get(parameters) ?? parseSignature(parameters);
  notesOf(callable).signature =
    details === undefined ? { parsed, name: parsed.name } : { parsed, name: parsed.name, ...details };
  return callable;
}

/** Unlike Python's own functions, built-in ones do not become methods when a class holds them. */
export function markBuiltin(...functions) {
  for (const each of functions) notesOf(each).isBuiltin = true;
}

export const declarations = new WeakMap();

export function declarationOf(cls) {
  if (!declarations.has(cls)) declarations.set(cls, { members: {} });
  return declarations.get(cls);
}

/** Makes a plain function a Python type. `instances` is the JavaScript class of what it returns, if it has its own. */
export function builtinType(factory, details = {}) {
  Object.assign(declarationOf(factory), { module: "builtins", ...details, isFactory: true });
  if (details.instances) {
    factory.prototype = details.instances.prototype;
    Object.defineProperty(factory.prototype, "constructor", { value: factory, writable: true, configurable: true });
  }
  return factory;
}

/** Adds Python members to a type. Functions take `self` first. */
export function methods(cls, members) {
  Object.assign(declarationOf(cls).members, members);
}

/** A member of a `methods` table that is not a plain method. */
export class Member {
  constructor(kind, ...functions) {
    this.kind = kind;
    this.functions = functions;
  }
}

export function getter(get, set) {
  return new Member("getter", get, set);
}

export function classMethod(method) {
  return new Member("class", method);
}

export function staticMethod(method) {
  return new Member("static", method);
}

/** @type {{ isTracked: boolean, generator: object | null }} The generator that Python code has resumed. */
export const resumption = { isTracked: false, generator: null };

/** Turn `resumption` on. The linker keeps a call of this only with the class `_user` that it is given. */
export function trackResumptions(_user) {
  resumption.isTracked = true;
}

const AsyncFunctionPrototype = Object.getPrototypeOf(async () => {});

export function isAsyncFunction(callable) {
  return Object.getPrototypeOf(callable) === AsyncFunctionPrototype;
}

/** Classes that their bases have not heard of yet. */
export const unlinkedClasses = new Set();

/** Tells what Python knows of a class and JavaScript does not: its module, and its methods' parameters. */
export function declareClass(cls, module, parameters = {}, details = {}) {
  Object.assign(declarationOf(cls), { module, parameters, ...details });
  unlinkedClasses.add(cls);
  return cls;
}

/** Keeps the names of functions and classes, which Python can see and a minifier would change. */
export function keepNames(named) {
  for (const name in named) if (named[name].name !== name) Object.defineProperty(named[name], "name", { value: name });
}
