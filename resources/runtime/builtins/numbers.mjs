// Conversions of any value to an int or a double.
import { numberToDouble } from "../base/doubles.mjs";
import { OverflowError, TypeError, ValueError } from "../base/errors.mjs";
import { intToSize } from "../base/indices.mjs";
import { fromBigInt, isFloat, isInt, isNumber, isSmallInt } from "../base/numbers.mjs";
import { unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { createResultError } from "./arguments.mjs";

// The int with the value of a whole double, such as Math.floor gives.
export function fromWhole(whole) {
  if (Number.isSafeInteger(whole)) return whole + 0;
  if (Number.isNaN(whole)) throw new ValueError("cannot convert float NaN to integer");
  if (!Number.isFinite(whole)) throw new OverflowError("cannot convert float infinity to integer");
  return BigInt(whole);
}

// `operator.index`: the plain int that a value stands for.
export function toIndex(x) {
  if (isSmallInt(x)) return x;
  const value = unwrap(x);
  if (isInt(value)) return typeof value === "bigint" ? fromBigInt(value) : Number(value);
  const method = special(x, "__index__");
  if (!method) throw new TypeError(`'${typeName(x)}' object cannot be interpreted as an integer`);
  const result = method(x);
  if (!isInt(unwrap(result))) throw createResultError(x, "__index__", "an int", result, `__index__ returned non-int (type ${typeName(result)})`);
  return toIndex(result);
}

export function hasIndex(x) {
  return isInt(x) || Boolean(special(x, "__index__"));
}

// An index or count as a Number. CPython refuses those that do not fit a machine word.
export function toSize(x, Failure = OverflowError) {
  const index = toIndex(x);
  return typeof index === "number" ? index : intToSize(index, Failure, typeName(x));
}

// As `toSize`, but the result is an int, and so a BigInt beyond 2 ** 53. The base layer takes indices in this form.
export function toSizeInt(x, Failure = OverflowError) {
  const index = toIndex(x);
  if (typeof index !== "number") intToSize(index, Failure, typeName(x));
  return index;
}

// Any real number as an unboxed double, as a C function of CPython's reads its argument.
export function toDouble(x) {
  if (typeof x === "number") return x;
  if (isNumber(x)) return numberToDouble(x);
  return isFloat(unwrap(x)) ? Number(unwrap(x)) : convertToDouble(x);
}

export function convertToDouble(x) {
  const method = special(x, "__float__");
  if (!method) {
    if (hasIndex(x)) return toDouble(toIndex(x));
    throw new TypeError(`must be real number, not ${typeName(x)}`);
  }
  const result = unwrap(method(x));
  if (!isFloat(result)) throw createResultError(x, "__float__", "a float", result, `${typeName(x)}.__float__ returned non-float (type ${typeName(result)})`);
  return Number(result);
}

export function isReal(x) {
  return isNumber(x) || Boolean(special(x, "__float__")) || hasIndex(x);
}
