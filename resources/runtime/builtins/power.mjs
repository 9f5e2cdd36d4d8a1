// C's `pow` for doubles. JavaScript's `**` is often one unit in the last place away from it, so the power is
// computed here to about 100 bits, in pairs of doubles [high, low], and rounded once.
import { hasSignBit, nearestDouble, powerOfTwo, splitDouble } from "../base/doubles.mjs";

export function doublePow(base, exponent) {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (exponent === 2) return base * base;
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);
  const estimate = base ** exponent;
  if (!Number.isFinite(base) || !Number.isFinite(exponent) || base === 0 || exponent === 0) return estimate;
  if (Number.isNaN(estimate) || base === -1 || Math.abs(exponent * Math.log2(Math.abs(base))) > 1100) return estimate;
  const size = Number.isInteger(exponent) && Math.abs(exponent) <= 64 ? wholePower : realPower;
  return (hasSignBit(estimate) ? -1 : 1) * size(Math.abs(base), exponent);
}

function wholePower(base, exponent) {
  const [mantissa, scale] = splitDouble(base);
  const power = mantissa ** BigInt(Math.abs(exponent));
  return exponent > 0 ? nearestDouble(power, 1n, scale * exponent) : nearestDouble(1n, power, scale * exponent);
}

const LN2 = [0.6931471805599453, 2.3190468138462996e-17];

function realPower(base, exponent) {
  const logarithm = pairProduct(pairLog(base), [exponent, 0]);
  const twos = Math.round(logarithm[0] / Math.LN2);
  const [high, low] = pairSum([1, 0], pairExpm1(pairSum(logarithm, pairProduct(LN2, [-twos, 0]))));
  if (Math.abs(twos) < 1000) return high * powerOfTwo(twos);
  return nearestDouble(BigInt(high * powerOfTwo(110)) + BigInt(Math.round(low * powerOfTwo(110))), 1n, twos - 110);
}

// One step of Newton's method from the logarithm in doubles.
function pairLog(x) {
  const twos = Math.round(Math.log2(x));
  const reduced = x * powerOfTwo(-(twos >> 1)) * powerOfTwo((twos >> 1) - twos);
  const guess = Math.log(reduced);
  const error = pairSum([reduced - 1, 0], pairProduct([reduced, 0], pairExpm1([-guess, 0])));
  return pairSum(pairProduct(LN2, [twos, 0]), pairSum([guess, 0], error));
}

// exp(x) - 1 for a small x: the series at x / 256, then doubled eight times.
/** @param {number[]} pair */
function pairExpm1([high, low]) {
  const x = [high / 256, low / 256];
  let series = [1, 0];
  let factorial = 1;
  for (let n = 9; n > 1; n--) series = pairSum(pairProduct(series, x), [(factorial *= n), 0]);
  let result = pairProduct(pairProduct(series, x), reciprocal(factorial));
  for (let i = 0; i < 8; i++) result = pairProduct(result, pairSum(result, [2, 0]));
  return result;
}

function reciprocal(x) {
  const [high, low] = pairProduct([1 / x, 0], [x, 0]);
  return [1 / x, (1 - high - low) / x];
}

function pairSum(a, b) {
  const sum = a[0] + b[0];
  const part = sum - a[0];
  return normalPair(sum, a[0] - (sum - part) + (b[0] - part) + a[1] + b[1]);
}

function pairProduct(a, b) {
  const product = a[0] * b[0];
  const [x, y] = [upperHalf(a[0]), upperHalf(b[0])];
  const error = x * y - product + x * (b[0] - y) + (a[0] - x) * y + (a[0] - x) * (b[0] - y);
  return normalPair(product, error + a[0] * b[1] + a[1] * b[0]);
}

// The first 26 bits, so that products of halves are exact.
function upperHalf(x) {
  const spread = x * 134217729;
  return spread - (spread - x);
}

function normalPair(high, low) {
  const sum = high + low;
  return [sum, low - (sum - high)];
}
