// The type complex.
import { tupleOf } from "../base/arrays.mjs";
import { bitLength, hasSignBit, nearestDouble, splitDouble } from "../base/doubles.mjs";
import { OverflowError, TypeError, ValueError, ZeroDivisionError } from "../base/errors.mjs";
import { fromBigInt, isNumber, toFloat } from "../base/numbers.mjs";
import { builtinType, classMethod, getter, methods, NotImplemented, signature, unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { createResultError, signMethods, textArgument } from "./arguments.mjs";
import { bool, eq } from "./comparisons.mjs";
import { operatorMethod, reflectedMethod } from "./dispatch.mjs";
import { parseDouble } from "./float.mjs";
import { formatComplex } from "./format-spec.mjs";
import { hash } from "./hash.mjs";
import { asciiNumber } from "./int.mjs";
import { isString } from "./kinds.mjs";
import { isReal, toDouble } from "./numbers.mjs";
import { doublePow } from "./power.mjs";
import { str } from "./str.mjs";
import { repr } from "./text.mjs";
import {
  complexArgumentMessage,
  complexDivisionMessage,
  complexImaginaryMessage,
  complexRealMessage,
  complexStringFirstMessage,
  complexStringSecondMessage,
  complexZeroPowerMessage,
  hasMixedComplexArithmetic,
} from "../versions.mjs";
import { call } from "../core/calls.mjs";

// From two doubles.
export function complexOf(real, imag) {
  const self = Object.create(complex.prototype);
  self.real = toFloat(real);
  self.imag = toFloat(imag);
  return self;
}

export function complex(real = 0, imag = undefined) {
  if (isString(unwrap(real))) {
    if (imag !== undefined) throw new TypeError(complexStringFirstMessage);
    return parseComplex(unwrap(real));
  }
  if (isString(unwrap(imag))) throw new TypeError(complexStringSecondMessage);
  const method = special(real, "__complex__");
  const first = method ? method(real) : real;
  if (method && !isComplex(first)) throw createResultError(real, "__complex__", "a complex", first, `__complex__ returned non-complex (type ${typeName(first)})`);
  if (!isComplex(first) && !isReal(first)) {
    throw new TypeError((imag === undefined ? complexArgumentMessage : complexRealMessage)(typeName(real)));
  }
  const [a, b] = partsOf(first);
  if (imag === undefined) return complexOf(a, b);
  if (!isComplex(imag) && !isReal(imag)) {
    throw new TypeError(complexImaginaryMessage(typeName(imag)));
  }
  const [c, d] = partsOf(imag);
  return complexOf(isComplex(imag) ? a - d : a, isComplex(first) ? b + c : c);
}
signature(complex, "real=, imag=");
builtinType(complex, {});

export function isComplex(x) {
  return x instanceof complex;
}

function isComplexOperand(x) {
  return isNumber(x) || isComplex(x);
}

function partsOf(x) {
  return isComplex(x) ? [Number(x.real), Number(x.imag)] : [toDouble(x), 0];
}

function parseComplex(given) {
  const text = asciiNumber(given).replace(/^\(\s*(.*?)\s*\)$/s, "$1");
  if (/(?<!\d)_|_(?!\d)/.test(text)) throw new ValueError(`could not convert string to complex: ${repr(given)}`);
  const imaginary = /j$/i.test(text);
  const [, first, second] = imaginary ? /^(?:(.*[^e])(?=[-+]))?(.*).$/is.exec(text) : [text, text, "0"];
  const [real, imag] = [parseDouble(first ?? "0"), parseDouble(/^[-+]?$/.test(second) ? `${second}1` : second)];
  if (real === undefined || imag === undefined) throw new ValueError("complex() arg is a malformed string");
  return complexOf(real, imag);
}

// Whether the operand has no imaginary part at all, as opposed to one that is zero.
function isRealOperand(x) {
  return hasMixedComplexArithmetic && !isComplex(x);
}

function complexAdd(x, y) {
  const [[a, b], [c, d]] = [partsOf(x), partsOf(y)];
  return complexOf(a + c, isRealOperand(x) ? d : isRealOperand(y) ? b : b + d);
}

function complexSub(x, y) {
  const [[a, b], [c, d]] = [partsOf(x), partsOf(y)];
  return complexOf(a - c, isRealOperand(x) ? -d : b - d);
}

function isInfinite(part) {
  return Math.abs(part) === Infinity;
}

// 1 for an infinite part and 0 for any other, with the sign of the part.
function reduceToUnit(part) {
  return (hasSignBit(part) ? -1 : 1) * Number(isInfinite(part));
}

function complexMul(x, y) {
  const [left, right] = [partsOf(x), partsOf(y)];
  const [[a, b], [c, d]] = [left, right];
  if (isRealOperand(x)) return complexOf(a * c, a * d);
  if (isRealOperand(y)) return complexOf(a * c, b * c);
  const product = [a * c - b * d, a * d + b * c];
  const isLost = hasMixedComplexArithmetic && product.every(Number.isNaN);
  if (!isLost || ![...left, ...right, a * c, b * d, a * d, b * c].some(isInfinite)) return complexOf(product[0], product[1]);
  const [[e, f], [g, h]] = [left, right].map((parts) =>
    parts.map((part) => (parts.some(isInfinite) || Number.isNaN(part) ? reduceToUnit(part) : part)),
  );
  return complexOf(Infinity * (e * g - f * h), Infinity * (e * h + f * g));
}

// Smith's method, which scales by the larger part of the divisor.
function complexDiv(x, y) {
  const [top, bottom] = [partsOf(x), partsOf(y)];
  const [[a, b], [c, d]] = [top, bottom];
  if (c === 0 && d === 0) throw new ZeroDivisionError(complexDivisionMessage);
  if (isRealOperand(y)) return complexOf(a / c, b / c);
  const isWide = Math.abs(c) >= Math.abs(d);
  const ratio = isWide ? d / c : c / d;
  const scale = isWide ? c + d * ratio : c * ratio + d;
  const realParts = isWide ? [a, -a * ratio] : [a * ratio, -a];
  const complexParts = isWide ? [a + b * ratio, b - a * ratio] : [a * ratio + b, b * ratio - a];
  const [real, imag] = (isRealOperand(x) ? realParts : complexParts).map((part) => part / scale);
  if (!hasMixedComplexArithmetic || !Number.isNaN(real) || !Number.isNaN(imag)) return complexOf(real, imag);
  if (!isRealOperand(x) && top.some(isInfinite) && bottom.every(Number.isFinite)) {
    const [e, f] = top.map(reduceToUnit);
    return complexOf(Infinity * (e * c + f * d), Infinity * (f * c - e * d));
  }
  if (!bottom.some(isInfinite) || !top.every(Number.isFinite)) return complexOf(real, imag);
  const [g, h] = bottom.map(reduceToUnit);
  return isRealOperand(x) ? complexOf(0 * (a * g), 0 * (-a * h)) : complexOf(0 * (a * g + b * h), 0 * (b * g - a * h));
}

export function complexPow(x, y) {
  const [[a, b], [c, d]] = [partsOf(x), partsOf(y)];
  if (a === 0 && b === 0 && (d !== 0 || c < 0)) throw new ZeroDivisionError(complexZeroPowerMessage);
  const power = d === 0 && Number.isInteger(c) && Math.abs(c) <= 100 ? wholeComplexPow(x, c) : polarPow(a, b, c, d);
  if (partsOf(power).some((part) => Math.abs(part) === Infinity)) throw new OverflowError("complex exponentiation");
  return power;
}

function wholeComplexPow(base, exponent) {
  let power = complexOf(1, 0);
  for (let rest = Math.abs(exponent), square = complexOf(...partsOf(base)); rest > 0; rest >>= 1, square = complexMul(square, square)) {
    if (rest & 1) power = complexMul(power, square);
  }
  return exponent > 0 ? power : complexDiv(complexOf(1, 0), power);
}

function polarPow(a, b, c, d) {
  if (a === 0 && b === 0) return complexOf(0, 0);
  const [size, angle] = [hypotenuse(a, b), Math.atan2(b, a)];
  const length = d === 0 ? doublePow(size, c) : doublePow(size, c) / Math.exp(angle * d);
  const phase = d === 0 ? angle * c : angle * c + d * Math.log(size);
  return complexOf(length * Math.cos(phase), length * Math.sin(phase));
}

// Correctly rounded, which Math.hypot is not.
function hypotenuse(a, b) {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return Math.hypot(a, b);
  const parts = [splitDouble(a), splitDouble(b)];
  const scale = Math.min(parts[0][1], parts[1][1]) - 64;
  const square = parts.reduce(
    (total, [mantissa, exponent]) => total + (mantissa << BigInt(exponent - scale)) ** 2n,
    0n,
  );
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return nearestDouble(root * root === square ? root : root | 1n, 1n, scale);
}

function complexEquals(self, other) {
  return isComplex(other)
    ? eq(self.real, other.real) && eq(self.imag, other.imag)
    : eq(self.imag, 0) && eq(self.real, other);
}

methods(complex, {
  __repr__: (self) => formatComplex(...partsOf(self), ""),
  __format__: (self, spec) => (spec === "" ? str(self) : formatComplex(...partsOf(self), textArgument(spec))),
  __hash__: (self) => fromBigInt(BigInt.asIntN(64, BigInt(hash(self.real)) + 1000003n * BigInt(hash(self.imag)))),
  __bool__: (self) => bool(self.real) || bool(self.imag),
  __complex__: (self) => complexOf(...partsOf(self)),
  __neg__: (self) => complexOf(-self.real, -self.imag),
  __pos__: (self) => complexOf(...partsOf(self)),
  __abs__(self) {
    const size = hypotenuse(...partsOf(self));
    if (size === Infinity && partsOf(self).every(Number.isFinite)) throw new OverflowError("absolute value too large");
    return toFloat(size);
  },
  __eq__: operatorMethod(isComplexOperand, complexEquals),
  __ne__: operatorMethod(isComplexOperand, (self, other) => !complexEquals(self, other)),
  __add__: operatorMethod(isComplexOperand, complexAdd),
  __radd__: reflectedMethod(isComplexOperand, complexAdd),
  __sub__: operatorMethod(isComplexOperand, complexSub),
  __rsub__: reflectedMethod(isComplexOperand, complexSub),
  __mul__: operatorMethod(isComplexOperand, complexMul),
  __rmul__: reflectedMethod(isComplexOperand, complexMul),
  __truediv__: operatorMethod(isComplexOperand, complexDiv),
  __rtruediv__: reflectedMethod(isComplexOperand, complexDiv),
  __pow__(self, other, modulus = null) {
    if (modulus !== null) throw new ValueError("complex modulo");
    return isComplexOperand(unwrap(other)) ? complexPow(self, unwrap(other)) : NotImplemented;
  },
  __rpow__: reflectedMethod(isComplexOperand, complexPow),
  __getnewargs__: (self) => tupleOf(self.real, self.imag),
  real: getter((self) => self.real),
  imag: getter((self) => self.imag),
  from_number: classMethod((cls, number) =>
    call(cls, isComplex(number) || special(number, "__complex__") ? complex(number) : complexOf(toDouble(number), 0)),
  ),
  conjugate: (self) => complexOf(Number(self.real), -self.imag),
});
signMethods(complex);
