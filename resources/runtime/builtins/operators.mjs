// The arithmetic and bitwise operators: a fast path for the commonest operands, then any numbers, then special methods.
import {
  addWideNumbers,
  divideNumbers,
  floorDivideNumbers,
  moduloNumbers,
  multiplyNumbers,
  negateNumber,
  subtractWideNumbers,
} from "../base/arithmetic.mjs";
import { andInts, orInts, shiftIntLeft, shiftIntRight, xorInts } from "../base/bitwise.mjs";
import { TypeError } from "../base/errors.mjs";
import { isFloat, isInt, isNumber, isWord, toFloat } from "../base/numbers.mjs";
import { repeatText } from "../base/text-editing.mjs";
import { NotImplemented, signature, unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { divmodNumbers, powNumbers } from "./arithmetic.mjs";
import { binary, unary } from "./dispatch.mjs";
import { isPlainArray } from "./kinds.mjs";
import { toIndex } from "./numbers.mjs";
import { joinItems, like } from "./sequences.mjs";
import { formatPercent } from "./format-percent.mjs";
import { reflectsTernaryPow, ternaryPowName } from "../versions.mjs";
import { call } from "../core/calls.mjs";

/** With more operands, from left to right. */
export function add(a, b, ...more) {
  if (more.length > 0) return add(add(a, b), ...more);
  if (typeof a === "number" && typeof b === "number") return isWord(a) && isWord(b) ? a + b : addWideNumbers(a, b);
  return typeof a === "string" && typeof b === "string" ? a + b : addOthers(a, b);
}

function addOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return addWideNumbers(a, b);
  if (isPlainArray(a) && isPlainArray(b) && Object.isFrozen(a) === Object.isFrozen(b)) return like(a, joinItems(a, b));
  return binary(a, b, "__add__", "__radd__", "+");
}

export function sub(a, b) {
  return isWord(a) && isWord(b) ? a - b : subOthers(a, b);
}

function subOthers(a, b) {
  return isNumber(a) && isNumber(b) ? subtractWideNumbers(a, b) : binary(a, b, "__sub__", "__rsub__", "-");
}

export function mul(a, b, ...more) {
  if (more.length > 0) return mul(mul(a, b), ...more);
  if (typeof a === "number" && typeof b === "number") return multiplyNumbers(a, b);
  if (typeof a === "string" && isWord(b)) return repeatText(a, b);
  return isNumber(a) && isNumber(b) ? multiplyNumbers(a, b) : binary(a, b, "__mul__", "__rmul__", "*");
}

export function div(a, b) {
  return typeof a === "number" && typeof b === "number" ? divideNumbers(a, b) : divOthers(a, b);
}

function divOthers(a, b) {
  return isNumber(a) && isNumber(b) ? divideNumbers(a, b) : binary(a, b, "__truediv__", "__rtruediv__", "/");
}

export function floorDiv(a, b) {
  return isNumber(a) && isNumber(b) ? floorDivideNumbers(a, b) : binary(a, b, "__floordiv__", "__rfloordiv__", "//");
}

export function mod(a, b) {
  if (isNumber(a) && isNumber(b)) return moduloNumbers(a, b);
  if (typeof a === "string" && (typeof b !== "object" || isPlainArray(b))) return formatPercent(a, b);
  return binary(a, b, "__mod__", "__rmod__", "%");
}

export function divmod(a, b) {
  return isNumber(a) && isNumber(b) ? divmodNumbers(a, b) : binary(a, b, "__divmod__", "__rdivmod__", "divmod()");
}
signature(divmod, "x, y, /");

export function pow(a, b, modulus) {
  if (modulus == null) {
    return isNumber(a) && isNumber(b) ? powNumbers(a, b) : binary(a, b, "__pow__", "__rpow__", "** or pow()");
  }
  const method = special(a, "__pow__");
  const result = method ? method(a, b, modulus) : NotImplemented;
  if (result !== NotImplemented) return result;
  const reflection = reflectsTernaryPow && !isNumber(unwrap(b)) && special(b, "__rpow__");
  const reflected = reflection ? call(reflection, b, a, modulus) : NotImplemented;
  if (reflected !== NotImplemented) return reflected;
  const operands = [a, b, modulus];
  if (operands.every(isNumber)) throw new TypeError("pow() 3rd argument not allowed unless all arguments are integers");
  throw new TypeError(`unsupported operand type(s) for ${ternaryPowName}: '${operands.map(typeName).join("', '")}'`);
}
signature(pow, "base, exp, mod=");

export function matMul(a, b) {
  return binary(a, b, "__matmul__", "__rmatmul__", "@");
}

export function shiftLeft(a, b) {
  return isInt(a) && isInt(b) ? shiftIntLeft(a, b) : binary(a, b, "__lshift__", "__rlshift__", "<<");
}

export function shiftRight(a, b) {
  return isInt(a) && isInt(b) ? shiftIntRight(a, b) : binary(a, b, "__rshift__", "__rrshift__", ">>");
}

export function bitAnd(a, b) {
  return isWord(a) && isWord(b) ? a & b : bitAndOthers(a, b);
}

function bitAndOthers(a, b) {
  if (typeof a === "boolean" && typeof b === "boolean") return a && b;
  return isInt(a) && isInt(b) ? andInts(a, b) : binary(a, b, "__and__", "__rand__", "&");
}

export function bitOr(a, b) {
  return isWord(a) && isWord(b) ? a | b : bitOrOthers(a, b);
}

function bitOrOthers(a, b) {
  if (typeof a === "boolean" && typeof b === "boolean") return a || b;
  return isInt(a) && isInt(b) ? orInts(a, b) : binary(a, b, "__or__", "__ror__", "|");
}

export function bitXor(a, b) {
  return isWord(a) && isWord(b) ? a ^ b : bitXorOthers(a, b);
}

function bitXorOthers(a, b) {
  if (typeof a === "boolean" && typeof b === "boolean") return a !== b;
  return isInt(a) && isInt(b) ? xorInts(a, b) : binary(a, b, "__xor__", "__rxor__", "^");
}

export function neg(x) {
  return isNumber(x) ? negateNumber(x) : unary(x, "__neg__", "unary -");
}

export function pos(x) {
  if (isInt(x)) return toIndex(x);
  return isFloat(x) ? x : unary(x, "__pos__", "unary +");
}

export function invert(x) {
  return isInt(x) ? sub(-1, x) : unary(x, "__invert__", "unary ~");
}

export function abs(x) {
  if (typeof x === "number") return Object.is(x, -0) ? toFloat(0) : Math.abs(x);
  if (isInt(x)) return x < 0 ? neg(x) : toIndex(x);
  return isFloat(x) ? toFloat(Math.abs(x)) : unary(x, "__abs__", "abs()");
}
signature(abs, "x, /");
