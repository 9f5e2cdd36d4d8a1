// Checks of the values that pass from dynamic code, or from a caller, into code that relies on their declared type.
import { isInt, isNumber, isSmallInt } from "./numbers.mjs";
import { getPlainTypeName } from "./plain-values.mjs";
import { Untranslated } from "./untranslated.mjs";

// The translator relies on ints within this bound staying exact under small steps.
const MAX_POSITION = 2 ** 52;

/**
 * A class, the name of a class or of a built-in type, or a collection's name with the alternatives for each of its
 * parts. No alternatives stand for any value.
 * @typedef {string | Function | object | [string, ...any[][]]} Alternative
 */

/** @type {(value: any, name: string) => boolean} */
function hasClassNamed(value, name) {
  let prototype = Object(value) === value ? Object.getPrototypeOf(value) : null;
  while (prototype !== null && prototype.constructor?.name !== name) prototype = Object.getPrototypeOf(prototype);
  return prototype !== null;
}

/** @type {(value: Function) => boolean} */
function isClass(value) {
  return value.prototype !== undefined && !Object.getOwnPropertyDescriptor(value, "prototype")?.writable;
}

// A bool is no number here, since `true === 1` is false.
/** @type {(value: any, name: string) => boolean} */
function hasTypeNamed(value, name) {
  switch (name) {
    case "str":
      return typeof value === "string";
    case "None":
      return value === null;
    case "bool":
      return typeof value === "boolean";
    case "int":
      return typeof value !== "boolean" && isInt(value);
    case "position":
      return isSmallInt(value) && Math.abs(value) <= MAX_POSITION;
    case "float":
      return typeof value !== "boolean" && isNumber(value);
    case "callable":
      return typeof value === "function" && !isClass(value); // Typed code calls it without `new`.
    case "bytes":
      return value?.constructor === Uint8Array || (value instanceof Uint8Array && value.constructor.name === "Buffer");
    case "list":
      return value?.constructor === Array && !Object.isFrozen(value);
    case "sequence":
    case "tuple":
      return value?.constructor === Array;
    case "dict":
      return value?.constructor === Map || value?.constructor === Object;
    case "set":
      return value?.constructor === Set;
    default:
      return hasClassNamed(value, name);
  }
}

/** @type {(collection: any, name: string, parts: Alternative[][], itemLimit: number) => boolean} */
function hasItemTypes(collection, name, parts, itemLimit) {
  if (name === "tuple") {
    return collection.length === parts.length && parts.every((part, index) => hasType(collection[index], part, itemLimit));
  }
  let count = 0;
  for (const item of collection.constructor === Object ? Object.entries(collection) : collection) {
    const fits = name === "dict" ? hasItemTypes(item, "tuple", parts, itemLimit) : hasType(item, parts[0], itemLimit);
    if (!fits) return false;
    if (++count === itemLimit) break;
  }
  return !(count < collection.length) || hasType(collection.at(-1), parts[0], itemLimit);
}

/** @type {(value: unknown, alternative: Alternative, itemLimit: number) => boolean} */
function isAlternative(value, alternative, itemLimit) {
  if (typeof alternative === "function") return value instanceof alternative;
  if (typeof alternative === "string") return hasTypeNamed(value, alternative);
  if (!Array.isArray(alternative)) return Object.values(alternative).includes(value); // A StrEnum.
  const [name, ...parts] = alternative;
  return hasTypeNamed(value, name) && hasItemTypes(value, name, parts, itemLimit);
}

/** @type {(value: unknown, alternatives: Alternative[], itemLimit: number) => boolean} */
function hasType(value, alternatives, itemLimit) {
  return alternatives.length === 0 || alternatives.some((alternative) => isAlternative(value, alternative, itemLimit));
}

/** @type {(alternatives: Alternative[]) => string} */
function formatAlternatives(alternatives) {
  const names = alternatives.map((alternative) => {
    if (alternative === "position") return "an int within 2**52";
    if (!Array.isArray(alternative)) return typeof alternative === "function" ? alternative.name : `${alternative}`;
    const [name, ...parts] = alternative;
    return `${name}[${parts.map(formatAlternatives).join(", ")}]`;
  });
  return names.join(" | ") || "Any";
}

// Python would go on with the value, so no `except` may catch this.
/** @type {(value: unknown, subject: string, alternatives: any[]) => Error} */
export function createMismatchError(value, subject, alternatives) {
  return new Untranslated(
    `The port assumes that ${subject} is ${formatAlternatives(alternatives)}, but got ${getPlainTypeName(value)}. ` +
      "Correct the annotation or test this case, and translate again.",
  );
}

// Returns `value` if it has one of the types that follow `subject`, which names the value in the error. To take
// constant time, it checks only the first item of a collection, and the last of an array.
/** @type {(value: unknown, subject: string, first: any, ...others: any[]) => any} */
export function checkType(value, subject, first, ...others) {
  if (isAlternative(value, first, 1)) return value;
  for (const other of others) if (isAlternative(value, other, 1)) return value;
  throw createMismatchError(value, subject, [first, ...others]);
}

// Returns `sum`, which derives from a length.
/** @type {(sum: number) => number} */
export function checkPosition(sum) {
  if (sum <= MAX_POSITION && sum >= -MAX_POSITION) return sum;
  throw createMismatchError(sum, "a sum of positions", ["position"]);
}

// As `checkType` with more items, for the checked build.
/** @type {(value: unknown, subject: string, ...alternatives: any[]) => any} */
export function assertType(value, subject, ...alternatives) {
  if (hasType(value, alternatives, 50)) return value;
  throw createMismatchError(value, subject, alternatives);
}
