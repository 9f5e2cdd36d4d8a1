// Dicts whose keys are all strings, ints or None, which a Map compares as Python does.
import { KeyError } from "./errors.mjs";

/** @type {<V = any>(map: ReadonlyMap<any, V>, key: string | number | null) => V} */
export function getValue(map, key) {
  const value = map.get(key);
  if (value === undefined) throw new KeyError(key);
  return value;
}

/** What a port makes for a dict: a Map that `JSON.stringify` writes as an object. */
export class Dict extends Map {
  /** @param {Iterable<readonly any[]>} [pairs] */
  constructor(pairs) {
    super();
    if (pairs !== undefined) for (const pair of pairs) this.set(pair[0], pair[1]);
  }

  toJSON() {
    return Object.fromEntries(this);
  }

  static {
    Object.defineProperty(this.prototype, "constructor", { value: Map });
  }
}

const SET_JSON_DESCRIPTOR = {
  /** @this {Set<unknown>} */
  value() {
    return [...this];
  },
};

// A Set that `JSON.stringify` writes as an array. It is no subclass, so it is deeply equal to a caller's Set.
/** @type {<T = any>(members?: Iterable<T>) => Set<T>} */
export function createSet(members) {
  return Object.defineProperty(new Set(members), "toJSON", SET_JSON_DESCRIPTOR);
}
