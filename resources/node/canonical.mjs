// JavaScript values in canonical form (docs/formats.md). No getter, proxy trap or iterator of the port's runs.
import { types } from "node:util";
import { formatLibraryValue } from "./values/text.mjs";

// Taken before the port loads, since it may replace any of them.
export const { parse } = JSON;
const toText = JSON.stringify;
const { getOwnPropertyDescriptor, getPrototypeOf, is, keys } = Object;
const { isArray } = Array;
const { isFinite, isInteger, isSafeInteger } = Number;
const eachPair = Map.prototype.forEach;
const eachMember = Set.prototype.forEach;
const DECIMAL_LIMIT = 1n << 13000n;

const EMPTY = [];

// A `toJSON` that the port gives to every array or object must not rewrite our records.
export function stringify(value) {
  return "toJSON" in EMPTY ? toText(value, untouched) : toText(value);
}

/** @this {object} */
function untouched(key) {
  return this[key];
}

export const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";

function integer(type, value) {
  const size = value < 0n ? -value : value;
  return ["int", type, size < DECIMAL_LIMIT ? `${value}` : `${value < 0n ? "-" : ""}0x${size.toString(16)}`];
}

export function scalar(value) {
  switch (typeof value) {
    case "number":
      if (!isFinite(value))
        return [
          "float",
          "number",
          value > 0 ? "inf"
          : value < 0 ? "-inf"
          : "nan",
        ];
      if (is(value, -0)) return ["float", "number", "-0"];
      return isInteger(value) && !isSafeInteger(value) ? integer("number", BigInt(value)) : value;
    case "bigint":
      return integer("BigInt", value);
    case "undefined":
      return ["none", "undefined", null];
    case "symbol":
      return ["opaque", "symbol", value.description ?? null];
    default:
      return value;
  }
}

export function typeName(value) {
  const prototype = getPrototypeOf(value);
  const maker = prototype && !types.isProxy(prototype) && getOwnPropertyDescriptor(prototype, "constructor")?.value;
  return (maker && getOwnPropertyDescriptor(maker, "name")?.value) || "Object";
}

/** @type {(instance: object) => string[]} The names of its class and of that class's bases. */
export function listClassNames(instance) {
  const prototype = getPrototypeOf(instance);
  return prototype ? [typeName(instance), ...listClassNames(prototype)] : [];
}

/** @type {(owner: object, key: PropertyKey, value: unknown) => object} Runs no setter, even for `__proto__`. */
export function defineField(owner, key, value) {
  return Object.defineProperty(owner, key, { value, writable: true, enumerable: true, configurable: true });
}

export function ownFields(value) {
  const members = [];
  for (const key of keys(value)) {
    const found = getOwnPropertyDescriptor(value, key);
    if ("value" in found) members.push(key, found.value);
  }
  return members;
}

export const HOLE = Symbol("hole");

function item(array, index) {
  const found = getOwnPropertyDescriptor(array, index);
  return found && "value" in found ? found.value : HOLE;
}

// The kind and members of an object; a mapping's keys and values alternate. Past `most` there are no members.
/** @returns {[string, any[]?]} */
function contents(value, most) {
  if (typeof value === "function" || types.isProxy(value)) return ["opaque"];
  const members = [];
  if (isArray(value) || types.isTypedArray(value)) {
    if (value.length > most) return ["seq"];
    for (let index = 0; index < value.length; index++) members[index] = item(value, index);
    return ["seq", members];
  }
  if (types.isMap(value) || types.isSet(value)) {
    const kind = types.isMap(value) ? "map" : "set";
    if (Reflect.get(kind === "map" ? Map.prototype : Set.prototype, "size", value) > most) return [kind];
    if (kind === "map") eachPair.call(value, (member, key) => members.push(key, member));
    else eachMember.call(value, (member) => members.push(member));
    return [kind, members];
  }
  const prototype = getPrototypeOf(value);
  const plain = prototype === null || prototype === Object.prototype;
  const builtIn = types.isNativeError(value) || types.isRegExp(value) || types.isDate(value) || types.isPromise(value);
  if (builtIn || (!plain && !getOwnPropertyDescriptor(prototype, "constructor"))) return ["opaque"];
  const fields = ownFields(value);
  return [plain ? "map" : "obj", fields.length > 2 * most ? undefined : fields];
}

export const bytes = (value) => ["bytes", typeName(value), Buffer.from(value).toString("hex")];

const MAX_END = 5000; // Items kept at each end of an array that is too long to compare.

// Encodes within limits of items in a collection, depth, and values in all. What is past them is cut.
export class Snapshot {
  constructor(limits) {
    this.limits = limits;
    this.open = [];
    this.left = 0;
  }

  getTypeName(value) {
    return types.isProxy(value) ? "Proxy" : typeName(value);
  }

  getContents(value, maxItems) {
    return contents(value, maxItems);
  }

  take(value) {
    this.left = this.limits.values;
    this.open.length = 0;
    return this.encode(value);
  }

  encode(value) {
    if (value === HOLE) return ["none", "hole", null];
    if (typeof value === "string" && value.length > 10 * this.limits.values) return ["cut", "string", null];
    if (!isObject(value)) return scalar(value);
    if (types.isProxy(value)) return ["opaque", "Proxy", null];
    const type = this.getTypeName(value);
    const seen = this.open.indexOf(value);
    if (seen >= 0) return ["cycle", type, this.open.length - seen];
    if (this.left <= 0 || this.open.length >= this.limits.depth) return ["cut", type, null];
    if (types.isUint8Array(value) && value.length <= this.limits.values && this.limits.bytes) return bytes(value);
    const [kind, found] = this.getContents(value, this.limits.items);
    const libraryText = kind === "opaque" || kind === "obj" ? formatLibraryValue(value) : undefined;
    if (libraryText !== undefined) return ["ref", type, libraryText];
    if (kind === "opaque") return [kind, type, null];
    if (!found && kind !== "seq") return ["cut", type, null];
    const half = Math.min(this.limits.items >> 1, MAX_END);
    const members = found ?? [];
    if (!found) {
      for (let index = 0; index < half; index++) {
        members[index] = item(value, index);
        members[half + 1 + index] = item(value, value.length - half + index);
      }
    }
    const aliased = kind === "seq" && isObject(members[0]) && members[0] === members[1];
    this.left -= members.length + 1;
    this.open.push(value);
    for (let index = 0; index < members.length; index++) members[index] = this.encode(members[index]);
    this.open.pop();
    if (!found) members[half] = ["cut", "", value.length];
    return aliased ? [kind, type, members, { aliased }] : [kind, type, members];
  }
}

// Text that is equal for canonical values that are the same whatever their types. It only guides; it never judges.
export function fingerprint(value) {
  if (!isArray(value)) return typeof value === "number" ? `${+value.toPrecision(9)}` : `${value}`;
  const [kind, , payload] = value;
  if (kind === "obj" && payload[0] === "<id>") return `#${payload[1]}`;
  if (!isArray(payload)) return kind === "float" && payload === "-0" ? "0" : `${payload}`;
  const parts = payload.map(fingerprint);
  if (kind === "seq" || kind === "set") return `[${kind === "seq" ? parts : parts.sort()}]`;
  return `[${parts.flatMap((part, at) => (at % 2 ? [] : `${part}:${parts[at + 1]}`)).sort()}]`;
}
