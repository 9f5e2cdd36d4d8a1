// `sum`. As in CPython, a run of ints may be followed by one of floats and one of complex numbers, and then by any.
import { TypeError } from "../base/errors.mjs";
import { isFloat, isInt, isNumber, toFloat } from "../base/numbers.mjs";
import { iterate } from "../core/iteration.mjs";
import { signature, unwrap } from "../core/registry.mjs";
import { compensatesAllNumbers, hasCompensatedSum } from "../versions.mjs";
import { isByteArray } from "./bytearray.mjs";
import { isString } from "./kinds.mjs";
import { toDouble } from "./numbers.mjs";
import { add } from "./operators.mjs";
import { infoOf } from "../core/types.mjs";

/** Neumaier's compensated summation. */
class CompensatedSum {
  error = 0;

  /** @param {number} total */
  constructor(total) {
    this.total = total;
  }

  /** @param {number} term */
  add(term) {
    const next = this.total + term;
    this.error += Math.abs(this.total) >= Math.abs(term) ? this.total - next + term : term - next + this.total;
    this.total = next;
  }

  get value() {
    return this.error !== 0 && Number.isFinite(this.error) ? this.total + this.error : this.total;
  }
}

/** @param {any} value */
function isMachineInt(value) {
  return typeof value === "bigint" ? BigInt.asIntN(64, value) === value : isInt(value);
}

/** It does not name the type `complex`, which every port with `sum` would then carry. */
/** @param {any} value */
function isPlainComplex(value) {
  return typeof value === "object" && infoOf(value).kind === "factory" && infoOf(value).name === "complex";
}

/** @typedef {(total: any, items: Iterator<any>) => any} Run Adds items up to and including the first of another kind. */

/** @type {Run} */
function addInts(total, items) {
  for (let step = items.next(); !step.done; step = items.next()) {
    total = add(total, step.value);
    if (!isMachineInt(step.value) || !isMachineInt(total)) break;
  }
  return total;
}

/** @type {Run} */
function addFloats(total, items) {
  const sum = new CompensatedSum(Number(total));
  for (let step = items.next(); !step.done; step = items.next()) {
    const item = step.value;
    if (isFloat(item) || (compensatesAllNumbers && isInt(unwrap(item)))) sum.add(toDouble(item));
    else if (isMachineInt(unwrap(item))) sum.total += toDouble(item);
    else return add(toFloat(sum.value), item);
  }
  return toFloat(sum.value);
}

/** @type {Run} */
function addComplexes(total, items) {
  const [real, imag] = [new CompensatedSum(Number(total.real)), new CompensatedSum(Number(total.imag))];
  for (let step = items.next(); !step.done; step = items.next()) {
    const item = step.value;
    const isComplex = isPlainComplex(item);
    if (!isComplex && !isNumber(unwrap(item))) return add(total.constructor(real.value, imag.value), item);
    real.add(toDouble(isComplex ? item.real : item));
    if (isComplex) imag.add(Number(item.imag));
  }
  return total.constructor(real.value, imag.value);
}

/** @type {(values: any, start?: any) => any} */
export function sum(values, start = 0) {
  const source = iterate(values)[Symbol.iterator]();
  if (isString(unwrap(start))) throw new TypeError("sum() can't sum strings [use ''.join(seq) instead]");
  if (start instanceof Uint8Array) throw new TypeError("sum() can't sum bytes [use b''.join(seq) instead]");
  if (isByteArray(start)) throw new TypeError("sum() can't sum bytearray [use b''.join(seq) instead]");
  // An iterator that has ended must not be advanced again by the next run.
  let step = { done: false, value: undefined };
  const items = { next: () => (step.done ? step : (step = source.next())) };
  let total = start;
  if (hasCompensatedSum && typeof start !== "boolean" && isMachineInt(start)) total = addInts(total, items);
  if (hasCompensatedSum && isFloat(total)) total = addFloats(total, items);
  if (compensatesAllNumbers && isPlainComplex(total)) total = addComplexes(total, items);
  while (!items.next().done) total = add(total, step.value);
  return total;
}
signature(sum, "iterable, /, start=");
