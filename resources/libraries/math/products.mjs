// Products that are rounded once: `fma` and `sumprod`.
import {
  add,
  hasSignBit,
  isFloat,
  isInt,
  mul,
  nearestDouble,
  OverflowError,
  signature,
  splitDouble,
  stepsOf,
  toDouble,
  toFloat,
  ValueError,
} from "../../runtime/index.mjs";
import { exactProduct, exactSum } from "./precise.mjs";

/** @param {number} x @param {number} y @param {number} z */
function fusedMultiplyAdd(x, y, z) {
  if (!Number.isFinite(x) || !Number.isFinite(y) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const [[xMantissa, xExponent], [yMantissa, yExponent], [zMantissa, zExponent]] = [x, y, z].map(splitDouble);
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const product = (xMantissa * yMantissa) << BigInt(xExponent + yExponent - exponent);
  const addend = zMantissa << BigInt(zExponent - exponent);
  const sum = (hasSignBit(x) === hasSignBit(y) ? product : -product) + (hasSignBit(z) ? -addend : addend);
  return sum < 0n ? -nearestDouble(-sum, 1n, exponent) : nearestDouble(sum, 1n, exponent);
}

/** @param {unknown} x @param {unknown} y @param {unknown} z */
export function fma(x, y, z) {
  const operands = [toDouble(x), toDouble(y), toDouble(z)];
  const result = fusedMultiplyAdd(operands[0], operands[1], operands[2]);
  if (Number.isNaN(result) && !operands.some(Number.isNaN)) throw new ValueError("invalid operation in fma");
  if (!Number.isFinite(result) && operands.every(Number.isFinite)) throw new OverflowError("overflow in fma");
  return toFloat(result);
}
signature(fma, "x, y, z, /");

// A sum of products in three doubles, as in SumKVert by Ogita, Rump and Oishi.
class TripleAccumulator {
  high = 0;
  low = 0;
  tiny = 0;
  isEmpty = true;

  // Returns false, and adds nothing, if the sum would not be finite.
  /** @param {number} x @param {number} y */
  addProduct(x, y) {
    const product = x * y;
    const [high, highError] = exactSum(this.high, product);
    if (!Number.isFinite(high)) return false;
    const canSplit = [x, y].every((factor) => Math.abs(factor) < 1e100 && Math.abs(factor) > 1e-100);
    const [middle, middleError] = exactSum(
      this.low,
      canSplit ? exactProduct(x, y)[1] : fusedMultiplyAdd(x, y, -product),
    );
    const [low, lowError] = exactSum(middle, highError);
    Object.assign(this, { high, low, tiny: this.tiny + middleError + lowError, isEmpty: false });
    return true;
  }

  round() {
    const [sum, error] = exactSum(this.low, this.high);
    return toFloat(this.tiny + error + sum);
  }
}

/** @param {any} value */
function fitsInt64(value) {
  return isInt(value) && typeof value !== "boolean" && BigInt.asIntN(64, BigInt(value)) === BigInt(value);
}

// CPython sums the leading pairs of 64-bit ints, then the float pairs that follow in extended precision, and the
// remaining pairs with ordinary arithmetic.
/** @param {unknown} p @param {unknown} q */
export function sumprod(p, q) {
  const steps = [stepsOf(p), stepsOf(q)];
  const readPair = () => {
    const pair = steps.map((step) => step());
    if ((pair[0] === undefined) !== (pair[1] === undefined)) throw new ValueError("Inputs are not the same length");
    return pair[0] === undefined ? null : pair;
  };
  let [total, pair] = [0, readPair()];
  for (; pair?.every(fitsInt64); pair = readPair()) {
    const product = mul(pair[0], pair[1]);
    if (!fitsInt64(product) || !fitsInt64(add(total, product))) break;
    total = add(total, product);
  }
  const accumulator = new TripleAccumulator();
  for (; pair?.some(isFloat) && pair.every((value) => isFloat(value) || isInt(value)); pair = readPair()) {
    if (!accumulator.addProduct(Number(pair[0]), Number(pair[1]))) break;
  }
  if (!accumulator.isEmpty) total = add(total, accumulator.round());
  for (; pair; pair = readPair()) total = add(total, mul(pair[0], pair[1]));
  return total;
}
signature(sumprod, "p, q, /");
