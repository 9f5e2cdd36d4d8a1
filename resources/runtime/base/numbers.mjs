// Which JavaScript values are ints and floats. In this directory the type `number` includes BigInt and Float.

/** A float with no fraction, which as a bare Number would be taken for an int. */
export class Float extends Number {}

// A Float is costly to make, and cannot change.
/** @type {any[]} */
const smallFloats = new Array(1024);

/** @type {<T extends number | null>(double: T) => T extends number ? number : T} */
export function toFloat(double) {
  return /** @type {any} */ (isSmallInt(double) ? boxFloat(/** @type {number} */ (double)) : double);
}

/** @type {(double: number) => number} */
function boxFloat(double) {
  if (double >= 0 && double < 1024) return (smallFloats[double] ??= new Float(double));
  return /** @type {any} */ (new Float(double));
}

// Quicker than `instanceof`, which goes through all of an object's prototypes.
/** @type {(x: unknown) => boolean} */
export function isBoxedFloat(x) {
  return typeof x === "object" && x !== null && Object.getPrototypeOf(x) === Float.prototype;
}

// An int that is held as a Number.
/** @type {(x: unknown) => boolean} */
export function isSmallInt(x) {
  return Number.isSafeInteger(x) && !Object.is(x, -0);
}

// An int of 32 bits, which is what V8 computes fastest with. The operators' short ways are small enough to be inlined.
/** @type {(x: unknown) => boolean} */
export function isWord(x) {
  return typeof x === "number" && Object.is(x | 0, x);
}

// These three do not hold for instances of subclasses: `unwrap` those first.
/** @type {(x: unknown) => boolean} */
export function isInt(x) {
  return isSmallInt(x) || typeof x === "bigint" || typeof x === "boolean";
}

/** @type {(x: unknown) => boolean} */
export function isFloat(x) {
  return typeof x === "number" ? !isSmallInt(x) : isBoxedFloat(x);
}

/** @type {(x: unknown) => boolean} */
export function isNumber(x) {
  return typeof x === "number" || typeof x === "bigint" || typeof x === "boolean" || isBoxedFloat(x);
}

// The int with the value of a BigInt.
/** @type {(big: bigint) => number} */
export function fromBigInt(big) {
  return big >= -9007199254740991n && big <= 9007199254740991n ? Number(big) : /** @type {any} */ (big);
}
