// Dicts whose items are an object's own properties: `__dict__`, and the plain objects that JavaScript callers pass.
import { Untranslated } from "../base/untranslated.mjs";
import { Dict, unwrap } from "./registry.mjs";
import { checkedName, keyOf, ownProperty } from "./attributes.mjs";
import { repr } from "../index.mjs";

/** A dict that reads and writes an object's own properties. */
export class PropertyDict extends Dict {
  #store;
  #info;
  #hidden;

  constructor(store, info, hidden = new Set()) {
    super();
    [this.#store, this.#info, this.#hidden] = [store, info, hidden];
    Object.defineProperty(this, "constructor", { value: Map }); // A subclass is a plain dict too.
  }

  get size() {
    return [...this.keys()].length;
  }

  has(name) {
    return typeof name === "string" && !this.#hidden.has(name) && Object.hasOwn(this.#store, keyOf(this.#info, name));
  }

  get(name) {
    return this.has(name) ? this.#store[keyOf(this.#info, name)] : undefined;
  }

  set(name, value) {
    Object.defineProperty(this.#store, keyOf(this.#info, checkedName(name)), ownProperty(value));
    return this;
  }

  delete(name) {
    return this.has(name) && delete this.#store[keyOf(this.#info, name)];
  }

  clear() {
    for (const name of this.keys()) this.delete(name);
  }

  keys() {
    const isItem = (key) => (Array.isArray(this.#store) || ArrayBuffer.isView(this.#store)) && /^\d+$/.test(key);
    const keys = Object.keys(this.#store).filter((key) => !isItem(key) && !this.#hidden.has(key));
    return keys.map((key) => key.replace(/\$$/, "")).values();
  }

  values() {
    return Array.from(this.keys(), (name) => this.get(name)).values();
  }

  /** @returns {MapIterator<any>} */
  entries() {
    return Array.from(this.keys(), (name) => [name, this.get(name)]).values();
  }

  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

const NUMERAL = /^\d+$/;

// It reads and writes the caller's object itself, so a change shows there as it would in a dict.
class ObjectDict extends PropertyDict {
  #object;
  /** @type {Set<string> | undefined} The keys in order, once one is stored that an object would move to the front. */
  #order;
  /** @type {Set<string> | undefined} Those that the port has stored as strings, and that look like ints. */
  #numerals;

  constructor(object) {
    super(object, { reserved: new Set() });
    this.#object = object;
  }

  has(key) {
    const isIndex = Number.isInteger(key) && key >= 0;
    if (isIndex && Object.hasOwn(this.#object, `${key}`) && !this.#numerals?.has(`${key}`))
      throw new Untranslated(`A plain object cannot tell the key ${key} from '${key}'. Pass a Map.`);
    return super.has(key);
  }

  get(key) {
    return this.has(key) ? (this.#object[key] ?? null) : undefined;
  }

  set(key, value) {
    const name = unwrap(key);
    // Not Python's TypeError, which an `except` could hide.
    if (typeof name !== "string") throw new Error(`A plain object cannot hold the key ${repr(key)}. Pass a Map.`);
    if (!Object.hasOwn(this.#object, name)) {
      if (NUMERAL.test(name)) {
        this.#order ??= new Set(Object.keys(this.#object));
        (this.#numerals ??= new Set()).add(name);
      }
      this.#order?.delete(name);
      this.#order?.add(name);
    }
    return super.set(key, value);
  }

  keys() {
    const keys = Object.keys(this.#object);
    return (this.#order ? [...this.#order.union(new Set(keys))].filter((key) => this.has(key)) : keys).values();
  }
}

export function isObjectDict(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) return false;
  return !(Symbol.iterator in value) && !(Symbol.toStringTag in value);
}

const objectDicts = new WeakMap();

/** The Map of a dict, whichever way it is held. */
export function mapOf(value) {
  if (!isObjectDict(value)) return value;
  if (!objectDicts.has(value)) objectDicts.set(value, new ObjectDict(value));
  return objectDicts.get(value);
}
