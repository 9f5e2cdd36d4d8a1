// Augmented assignment. Each function returns what is to be stored back.
import { isInt, isNumber, isWord } from "../base/numbers.mjs";
import { NotImplemented } from "../core/registry.mjs";
import { special } from "../core/types.mjs";
import { inPlace } from "./dispatch.mjs";
import { isPlainArray } from "./kinds.mjs";
import { add, bitAnd, bitOr, bitXor, div, floorDiv, mod, mul, pow, shiftLeft, shiftRight, sub } from "./operators.mjs";

export function iadd(a, b) {
  if (isWord(a) && isWord(b)) return a + b;
  return typeof a === "string" && typeof b === "string" ? a + b : iaddOthers(a, b);
}

function iaddOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return add(a, b);
  // A list extends itself only after the other operand has declined to be added.
  if (isPlainArray(a) && !isPlainArray(b) && special(b, "__radd__")) {
    const result = special(b, "__radd__")(b, a);
    if (result !== NotImplemented) return result;
  }
  return inPlace(a, b, "__iadd__", "__add__", "__radd__", "+=");
}

export function isub(a, b) {
  if (isNumber(a) && isNumber(b)) return sub(a, b);
  return inPlace(a, b, "__isub__", "__sub__", "__rsub__", "-=");
}

export function imul(a, b) {
  if (isNumber(a) && isNumber(b)) return mul(a, b);
  return inPlace(a, b, "__imul__", "__mul__", "__rmul__", "*=");
}

export function idiv(a, b) {
  if (isNumber(a) && isNumber(b)) return div(a, b);
  return inPlace(a, b, "__itruediv__", "__truediv__", "__rtruediv__", "/=");
}

export function ifloorDiv(a, b) {
  if (isNumber(a) && isNumber(b)) return floorDiv(a, b);
  return inPlace(a, b, "__ifloordiv__", "__floordiv__", "__rfloordiv__", "//=");
}

export function imod(a, b) {
  if (isNumber(a) && isNumber(b)) return mod(a, b);
  return inPlace(a, b, "__imod__", "__mod__", "__rmod__", "%=");
}

export function ipow(a, b) {
  if (isNumber(a) && isNumber(b)) return pow(a, b);
  return inPlace(a, b, "__ipow__", "__pow__", "__rpow__", "**=");
}

export function imatMul(a, b) {
  return inPlace(a, b, "__imatmul__", "__matmul__", "__rmatmul__", "@=");
}

export function ishiftLeft(a, b) {
  if (isInt(a) && isInt(b)) return shiftLeft(a, b);
  return inPlace(a, b, "__ilshift__", "__lshift__", "__rlshift__", "<<=");
}

export function ishiftRight(a, b) {
  if (isInt(a) && isInt(b)) return shiftRight(a, b);
  return inPlace(a, b, "__irshift__", "__rshift__", "__rrshift__", ">>=");
}

export function ibitAnd(a, b) {
  if (isInt(a) && isInt(b)) return bitAnd(a, b);
  return inPlace(a, b, "__iand__", "__and__", "__rand__", "&=");
}

export function ibitOr(a, b) {
  if (isInt(a) && isInt(b)) return bitOr(a, b);
  return inPlace(a, b, "__ior__", "__or__", "__ror__", "|=");
}

export function ibitXor(a, b) {
  if (isInt(a) && isInt(b)) return bitXor(a, b);
  return inPlace(a, b, "__ixor__", "__xor__", "__rxor__", "^=");
}
