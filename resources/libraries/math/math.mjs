import {
  add,
  div,
  doublePow,
  floatRepr,
  int,
  isInt,
  iterate,
  mul,
  OverflowError,
  pow as power,
  signature,
  special,
  toArray,
  toDouble,
  toFloat,
  toIndex,
  tupleOf,
  TypeError,
  typeName,
  untranslated,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import { mathDomainMessage, zeroToNegativeInfinityIsError } from "../../runtime/versions.mjs";
import { comb, factorial, gcd, isqrt, lcm, perm } from "./integers.mjs";
import {
  logGammaPair,
  preciseAcos,
  preciseAsin,
  preciseAtan2,
  preciseCos,
  preciseErf,
  preciseErfc,
  preciseExp,
  preciseHypot,
  preciseLog,
  preciseLog10,
  preciseLog2,
  preciseSin,
  preciseTan,
  splitFloat,
} from "./precise.mjs";
import { fma, sumprod } from "./products.mjs";

export { comb, factorial, fma, gcd, isqrt, lcm, perm, sumprod };

export const pi = Math.PI;
export const tau = 2 * Math.PI;
export const e = Math.E;
export const inf = Infinity;
export const nan = NaN;

// `domain` describes the valid arguments, and `x` is the invalid one.
/** @param {string} [domain] @param {number} [x] */
function domainError(domain, x) {
  if (domain === undefined) return new ValueError("math domain error");
  return new ValueError(mathDomainMessage(x === undefined ? domain : `${domain}, got ${floatRepr(x)}`));
}

const FINITE_DOMAIN = "a finite input";
const POSITIVE_DOMAIN = "a positive input";
const UNIT_INTERVAL_DOMAIN = "a number in range from -1 up to 1";
const GAMMA_DOMAIN = "a noninteger or positive integer";
const SMALLEST_NORMAL = 2.2250738585072014e-308;

const rangeError = () => new OverflowError("math range error");
const isNegative = (x) => x < 0 || Object.is(x, -0);

/** Applies a function of one float. A NaN from a number, or an infinity from a finite one, is an error. */
function checked(operation, value, infiniteError = domainError, domain = undefined) {
  const x = toDouble(value);
  const result = operation(x);
  if (Number.isNaN(result) && !Number.isNaN(x)) throw domainError(domain, x);
  if (Math.abs(result) === Infinity && Number.isFinite(x)) throw infiniteError(domain, x);
  return toFloat(result);
}

/** @param {(x: number) => number} operation @param {unknown} value @param {string} domain */
function applyInDomain(operation, value, domain) {
  return checked(operation, value, domainError, domain);
}

export const sqrt = (x) => applyInDomain(Math.sqrt, x, "a nonnegative input");
export const cbrt = (x) => checked(Math.cbrt, x);
export const fabs = (x) => checked(Math.abs, x);
export const sin = (x) => applyInDomain(preciseSin, x, FINITE_DOMAIN);
export const cos = (x) => applyInDomain(preciseCos, x, FINITE_DOMAIN);
export const tan = (x) => applyInDomain(preciseTan, x, FINITE_DOMAIN);
export const asin = (x) => applyInDomain(preciseAsin, x, UNIT_INTERVAL_DOMAIN);
export const acos = (x) => applyInDomain(preciseAcos, x, UNIT_INTERVAL_DOMAIN);
export const atan = (x) => checked((y) => preciseAtan2(y, 1), x);
export const tanh = (x) => checked(Math.tanh, x);
export const asinh = (x) => checked(Math.asinh, x);
export const acosh = (x) => applyInDomain(Math.acosh, x, "argument value not less than 1");
export const atanh = (x) => applyInDomain(Math.atanh, x, "a number between -1 and 1");
export const log1p = (x) => applyInDomain(Math.log1p, x, "argument value > -1");
export const erf = (x) => checked(preciseErf, x);
export const erfc = (x) => checked(preciseErfc, x);
export const exp = (x) => checked(preciseExp, x, rangeError);
export const exp2 = (x) => checked((y) => doublePow(2, y), x, rangeError);
export const expm1 = (x) => checked(Math.expm1, x, rangeError);
export const sinh = (x) => checked(Math.sinh, x, rangeError);
export const cosh = (x) => checked(Math.cosh, x, rangeError);
export const degrees = (x) => toFloat(toDouble(x) * (180 / Math.PI));
export const radians = (x) => toFloat(toDouble(x) * (Math.PI / 180));
export const isnan = (x) => Number.isNaN(toDouble(x));
export const isinf = (x) => Math.abs(toDouble(x)) === Infinity;
export const isfinite = (x) => Number.isFinite(toDouble(x));
export const atan2 = (y, x) => toFloat(preciseAtan2(toDouble(y), toDouble(x)));
export const hypot = (...sides) => toFloat(preciseHypot(sides.map((each) => toDouble(each))));
export const copysign = (x, y) => toFloat(Math.abs(toDouble(x)) * (isNegative(toDouble(y)) ? -1 : 1));

/** @param {unknown} x */
export const isnormal = (x) => isfinite(x) && Math.abs(toDouble(x)) >= SMALLEST_NORMAL;
/** @param {unknown} x */
export const issubnormal = (x) => toDouble(x) !== 0 && Math.abs(toDouble(x)) < SMALLEST_NORMAL;
/** @param {unknown} x */
export const signbit = (x) => (isnan(x) ? untranslated("the sign of a NaN") : isNegative(toDouble(x)));
/** @param {unknown} x @param {unknown} y */
export const fmax = (x, y) => toFloat(toDouble(toDouble(x) > toDouble(y) || isnan(y) ? x : y));
/** @param {unknown} x @param {unknown} y */
export const fmin = (x, y) => toFloat(toDouble(toDouble(x) < toDouble(y) || isnan(y) ? x : y));

function rounded(x, operation, name) {
  if (typeof x === "number" && Math.abs(x) < 2 ** 52) return operation(x) + 0;
  if (typeof x === "bigint") return x;
  const method = special(x, name);
  return method ? method(x) : int(toFloat(operation(toDouble(x))));
}

export const floor = (x) => rounded(x, Math.floor, "__floor__");
export const ceil = (x) => rounded(x, Math.ceil, "__ceil__");

export function trunc(x) {
  if (!special(x, "__trunc__")) throw new TypeError(`type ${typeName(x)} doesn't define __trunc__ method`);
  return rounded(x, Math.trunc, "__trunc__");
}

function logarithm(operation, x) {
  const big = unwrap(x);
  if (isInt(big) && big <= 0) throw domainError(POSITIVE_DOMAIN);
  if (typeof big !== "bigint" || Number.isFinite(Number(big))) return applyInDomain(operation, x, POSITIVE_DOMAIN);
  const bits = big.toString(2).length;
  return toFloat(operation(+div(big, 1n << BigInt(bits))) + operation(2) * bits);
}

export const log2 = (x) => logarithm(preciseLog2, x);
export const log10 = (x) => logarithm(preciseLog10, x);

export function log(x, base) {
  return base === undefined ? logarithm(preciseLog, x) : div(log(x), log(base));
}

export function pow(base, exponent) {
  const [x, y] = [toDouble(base), toDouble(exponent)];
  if (zeroToNegativeInfinityIsError && x === 0 && y === -Infinity) throw domainError();
  if (Number.isFinite(x) && Number.isFinite(y)) {
    if ((x === 0 && y < 0) || (x < 0 && !Number.isInteger(y))) throw domainError();
    if (!Number.isFinite(x ** y)) throw rangeError();
  }
  return power(toFloat(x), toFloat(y));
}

export function fmod(x, y) {
  const divisor = toDouble(y);
  return Number.isNaN(divisor) ? NaN : checked((dividend) => dividend % divisor, x);
}

export function remainder(x, y) {
  const [rest, size] = [+fmod(x, y), Math.abs(toDouble(y))];
  const beyondHalf = 2 * Math.abs(rest) - size;
  const roundsAway = beyondHalf > 0 || (beyondHalf === 0 && Math.abs(toDouble(x)) % (2 * size) > size);
  return toFloat(roundsAway ? rest - Math.sign(rest) * size : rest);
}

export function modf(value) {
  const x = toDouble(value);
  return tupleOf(toFloat(Math.abs(x) === Infinity ? Math.sign(x) * 0 : x % 1), toFloat(Math.trunc(x)));
}

export function frexp(x) {
  const [fraction, exponent] = splitFloat(toDouble(x));
  return tupleOf(toFloat(fraction), exponent);
}

export function ldexp(x, i) {
  if (!special(i, "__index__")) throw new TypeError("Expected an int as second argument to ldexp.");
  const scale = (number) => {
    const [fraction, own] = splitFloat(number);
    const exponent = Math.max(-2000, Math.min(own + Number(toIndex(i)), 2000));
    return fraction * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1));
  };
  return checked(scale, x, rangeError);
}

// The signed number of doubles from zero to `x`.
/** @param {number} x */
function toOrdinal(x) {
  const [magnitude] = new BigInt64Array(Float64Array.of(Math.abs(x)).buffer);
  return x < 0 ? -magnitude : magnitude;
}

/** @param {unknown} from @param {unknown} towards @param {{ steps?: unknown }} options */
export function nextafter(from, towards, { steps = null } = {}) {
  const [x, y, stepCount] = [toDouble(from), toDouble(towards), BigInt(toIndex(steps ?? 1))];
  if (stepCount < 0n) throw new ValueError("steps must be a non-negative integer");
  if (stepCount === 0n) return toFloat(x);
  if (!(x < y || x > y)) return toFloat(x === y ? y : NaN);
  const ordinal = toOrdinal(x) + (x < y ? stepCount : -stepCount);
  if (x < y ? ordinal > toOrdinal(y) : ordinal < toOrdinal(y)) return toFloat(y);
  const [magnitude] = new Float64Array(BigInt64Array.of(ordinal < 0n ? -ordinal : ordinal).buffer);
  return toFloat(ordinal < 0n || (ordinal === 0n && x < 0) ? -magnitude : magnitude);
}
signature(nextafter, "x, y, /, *, steps=");

export function ulp(value) {
  const x = Math.abs(toDouble(value));
  if (!Number.isFinite(x)) return x;
  return toFloat(x === Number.MAX_VALUE ? x - nextafter(x, 0) : nextafter(x, Infinity) - x);
}

export function lgamma(value) {
  const x = toDouble(value);
  if (!Number.isFinite(x)) return Math.abs(x);
  if (x <= 0 && Number.isInteger(x)) throw domainError(GAMMA_DOMAIN, x);
  if (x < -100) return toFloat(preciseLog(Math.PI / Math.abs(preciseSin(Math.PI * (x % 1)))) - lgamma(1 - x));
  if (x > 1e290) return checked(() => x * (preciseLog(x) - 1), x, rangeError);
  return toFloat(x === 1 || x === 2 ? 0 : logGammaPair(x)[0]);
}

export function gamma(value) {
  const x = toDouble(value);
  if (x === -Infinity || (x <= 0 && Number.isInteger(x))) throw domainError(GAMMA_DOMAIN, x);
  if (!Number.isFinite(x)) return x;
  if (x > 172) throw rangeError();
  if (Number.isInteger(x)) return checked(() => Number(factorial(x - 1)), x, rangeError);
  const [high, low] = x < -100 ? [+lgamma(x), 0] : logGammaPair(x);
  return checked(() => (x < 0 && Math.floor(x) % 2 ? -1 : 1) * preciseExp(high) * (1 + low), x, rangeError);
}

export function dist(p, q) {
  const [from, to] = [toArray(p), toArray(q)];
  if (from.length !== to.length) throw new ValueError("both points must have the same number of dimensions");
  return toFloat(preciseHypot(from.map((x, i) => toDouble(x) - toDouble(to[i]))));
}

export function isclose(first, second, { rel_tol = 1e-9, abs_tol = 0 } = {}) {
  const [a, b, relative, absolute] = [first, second, rel_tol, abs_tol].map((each) => toDouble(each));
  if (relative < 0 || absolute < 0) throw new ValueError("tolerances must be non-negative");
  if (a === b || !Number.isFinite(a) || !Number.isFinite(b)) return a === b;
  return Math.abs(a - b) <= Math.max(relative * Math.abs(a), relative * Math.abs(b), absolute);
}
signature(isclose, "a, b, *, rel_tol=, abs_tol=");

export function prod(items, { start = 1 } = {}) {
  for (const item of iterate(items)) start = mul(start, item);
  return start;
}
signature(prod, "iterable, /, *, start=");

/** Shewchuk's exact sum: partial sums that do not overlap, rounded once at the end. */
export function fsum(items) {
  const partials = [];
  const unbounded = new Set();
  for (const item of iterate(items)) {
    let [x, kept] = [toDouble(item), 0];
    if (!Number.isFinite(x)) {
      unbounded.add(x);
      continue;
    }
    for (const y of partials) {
      const high = x + y;
      const low = Math.abs(x) < Math.abs(y) ? x - (high - y) : y - (high - x);
      if (low) partials[kept++] = low;
      x = high;
    }
    if (!Number.isFinite(x)) throw new OverflowError("intermediate overflow in fsum");
    partials.splice(kept, Infinity, ...(x ? [x] : []));
  }
  if (unbounded.has(Infinity) && unbounded.has(-Infinity)) throw new ValueError("-inf + inf in fsum");
  if (unbounded.size) return [...unbounded].reduce((total, each) => add(total, each));
  let [sum, low] = [partials.pop() ?? 0, 0];
  while (partials.length && !low) {
    const [x, y] = [sum, partials.pop()];
    sum = x + y;
    low = y - (sum - x);
  }
  const breaksTie = Math.sign(low) === Math.sign(partials.at(-1)) && sum + 2 * low - sum === 2 * low;
  return toFloat(breaksTie ? sum + 2 * low : sum);
}
