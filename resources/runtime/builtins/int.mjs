// The type int.
import { tupleOf } from "../base/arrays.mjs";
import { substring } from "../base/code-points.mjs";
import { bitLength, roundedQuotient } from "../base/doubles.mjs";
import { OverflowError, TypeError, ValueError } from "../base/errors.mjs";
import { checkDigitCount, formatInt } from "../base/number-formatting.mjs";
import { fromBigInt, isInt, toFloat } from "../base/numbers.mjs";
import { SPACE } from "../base/text-editing.mjs";
import { maskNewerCharacters } from "../base/unicode-version.mjs";
import { call } from "../core/calls.mjs";
import { builtinType, classMethod, getter, methods, NotImplemented, signature, unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { createResultError, signMethods, textArgument } from "./arguments.mjs";
import { modularPow, powNumbers } from "./arithmetic.mjs";
import { bufferOf, hexDigits, isBuffer, isBytesOrArray, latin1Text } from "./buffers.mjs";
import { bytes } from "./bytes.mjs";
import { bool, eq, ge, gt, le, lt, ne } from "./comparisons.mjs";
import { operatorMethod, reflectedMethod } from "./dispatch.mjs";
import { formatIntWithSpec } from "./format-spec.mjs";
import { hash } from "./hash.mjs";
import { isString } from "./kinds.mjs";
import { fromWhole, hasIndex, toDouble, toIndex, toSize } from "./numbers.mjs";
import {
  abs,
  add,
  bitAnd,
  bitOr,
  bitXor,
  div,
  divmod,
  floorDiv,
  invert,
  mod,
  mul,
  neg,
  pos,
  shiftLeft,
  shiftRight,
  sub,
} from "./operators.mjs";
import { repr } from "./text.mjs";
import { ignoresTruncInInt, intArgumentMessage, negativeLengthMessage, rejectsEmptyMinusOne } from "../versions.mjs";

export function int(x, base) {
  if (base !== undefined) return intInBase(x, base);
  if (x === undefined) return 0;
  if (typeof x === "number") return fromWhole(Math.trunc(x));
  if (typeof x === "string") return parseInteger(x, 10, x);
  const method = special(x, "__int__");
  if (method) {
    const result = method(x);
    if (!isInt(unwrap(result))) throw createResultError(x, "__int__", "an int", result, `__int__ returned non-int (type ${typeName(result)})`);
    return toIndex(result);
  }
  if (hasIndex(x)) return toIndex(x);
  if (!ignoresTruncInInt && special(x, "__trunc__")) return toIndex(special(x, "__trunc__")(x));
  const text = numberText(x);
  if (text !== undefined) return parseInteger(text, 10, x);
  throw new TypeError(intArgumentMessage(typeName(x)));
}
signature(int, "x=, /, base=");
builtinType(int, {});

function intInBase(x, given) {
  if (x === undefined) throw new TypeError("int() missing string argument");
  const base = toIndex(given);
  if (base !== 0 && (base < 2 || base > 36)) throw new ValueError("int() base must be >= 2 and <= 36, or 0");
  if (!isString(unwrap(x)) && !isBytesOrArray(x))
    throw new TypeError("int() can't convert non-string with explicit base");
  return parseInteger(numberText(x), base, x);
}

// The text that `int` and `float` read in a str or bytes, or undefined.
export function numberText(x) {
  if (isString(unwrap(x))) return unwrap(x);
  return isBuffer(x) ? latin1Text(bufferOf(x)).replace(/[\x80-\xff]/g, "?") : undefined;
}

// The text without surrounding space, and with the digits of any script as ASCII.
export function asciiNumber(text) {
  const ascii = maskNewerCharacters(text).replace(/[^\0-\x7f]/gu, (c) => (/\p{Nd}/u.test(c) ? String(decimalValue(c)) : SPACE.test(c) ? " " : "?"));
  return ascii.trim();
}

// Every script has its ten digits in a row, from zero.
export function decimalValue(digit) {
  let first = digit.codePointAt(0);
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return (digit.codePointAt(0) - first) % 10;
}

function parseInteger(text, givenBase, original) {
  if (givenBase === 10 && /^-?\d{1,15}$/.test(text)) return Number(text) + 0;
  if (givenBase === 10 && /[!-*,./:-^`-~]/.test(text)) refuseLiteral(givenBase, original);
  let [, sign, digits] = /^([-+]?)(.*)$/s.exec(asciiNumber(text).toLowerCase());
  const prefixed = { "0x": 16, "0o": 8, "0b": 2 }[digits.slice(0, 2)];
  const base = givenBase || prefixed || 10;
  if (prefixed === base) digits = digits.replace(/^.._?/, "");
  const digit = base <= 10 ? `0-${base - 1}` : `0-9a-${(base - 1).toString(36)}`;
  const ambiguous = givenBase === 0 && !prefixed && /^0.*[1-9]/.test(digits);
  if (ambiguous || new RegExp(`[^${digit}_]|^_|__|_$|^$`).test(digits)) refuseLiteral(givenBase, original);
  const size = digitsValue(digits.replaceAll("_", ""), base);
  return fromBigInt(sign === "-" ? -size : size);
}

function refuseLiteral(givenBase, original) {
  throw new ValueError(
    `invalid literal for int() with base ${givenBase}: ${substring(repr(isBuffer(original) ? bufferOf(original) : original), 0, 200)}`,
  );
}

function digitsValue(digits, base) {
  if (base & (base - 1)) checkDigitCount(digits.length, `: value has ${digits.length} digits`);
  const prefix = { 2: "0b", 8: "0o", 10: "", 16: "0x" }[base];
  if (prefix !== undefined) return BigInt(prefix + digits);
  return [...digits].reduce((value, digit) => value * BigInt(base) + BigInt(parseInt(digit, base)), 0n);
}

function roundInt(self, digits = null) {
  if (digits === null || toIndex(digits) >= 0) return toIndex(self);
  if (-toIndex(digits) > bitLength(BigInt(self))) return 0;
  const unit = 10n ** BigInt(-toIndex(digits));
  const size = roundedQuotient(BigInt(abs(self)), unit) * unit;
  return fromBigInt(self < 0 ? -size : size);
}

function isLittleEndian(order) {
  const name = textArgument(order, "argument 'byteorder'");
  if (name !== "little" && name !== "big") throw new ValueError("byteorder must be either 'little' or 'big'");
  return name === "little";
}

function intToBytes(self, length = 1, order = "big", { signed = false } = {}) {
  const [value, size, little] = [BigInt(self), toSize(length), isLittleEndian(order)];
  if (size < 0) throw new ValueError(negativeLengthMessage);
  if (value < 0n && !bool(signed)) throw new OverflowError("can't convert negative int to unsigned");
  const fitted = bool(signed) ? BigInt.asIntN(size * 8, value) : BigInt.asUintN(size * 8, value);
  if (fitted !== value && (rejectsEmptyMinusOne || size > 0 || value !== -1n)) throw new OverflowError("int too big to convert");
  const digits = BigInt.asUintN(size * 8, value)
    .toString(16)
    .padStart(size * 2, "0");
  const data = Uint8Array.from({ length: size }, (_, i) => parseInt(digits.slice(i * 2, i * 2 + 2), 16));
  return little ? data.reverse() : data;
}
signature(intToBytes, "self, /, length=, byteorder=, *, signed=");

function intFromBytes(cls, source, order = "big", { signed = false } = {}) {
  const little = isLittleEndian(order);
  if (isString(source) || isInt(source)) throw new TypeError(`cannot convert '${typeName(source)}' object to bytes`);
  const data = Uint8Array.from(bufferOf(bytes(source)));
  const value = BigInt(`0x0${hexDigits(little ? data.reverse() : data)}`);
  const result = fromBigInt(bool(signed) ? BigInt.asIntN(data.length * 8, value) : value);
  return cls === int ? result : call(cls, result);
}
signature(intFromBytes, "cls, /, bytes, byteorder=, *, signed=");

methods(int, {
  __repr__: formatInt,
  __format__: (self, spec) => formatIntWithSpec(self, textArgument(spec, "__format__() argument")),
  __hash__: (self) => hash(self),
  __bool__: (self) => bool(self),
  __int__: toIndex,
  __index__: toIndex,
  __trunc__: toIndex,
  __floor__: toIndex,
  __ceil__: toIndex,
  __round__: roundInt,
  __float__: (self) => toFloat(toDouble(self)),
  __neg__: (self) => neg(self),
  __pos__: (self) => pos(self),
  __abs__: (self) => abs(self),
  __invert__: (self) => invert(self),
  __eq__: operatorMethod(isInt, eq),
  __ne__: operatorMethod(isInt, ne),
  __lt__: operatorMethod(isInt, lt),
  __le__: operatorMethod(isInt, le),
  __gt__: operatorMethod(isInt, gt),
  __ge__: operatorMethod(isInt, ge),
  __add__: operatorMethod(isInt, add),
  __radd__: reflectedMethod(isInt, add),
  __sub__: operatorMethod(isInt, sub),
  __rsub__: reflectedMethod(isInt, sub),
  __mul__: operatorMethod(isInt, mul),
  __rmul__: reflectedMethod(isInt, mul),
  __truediv__: operatorMethod(isInt, div),
  __rtruediv__: reflectedMethod(isInt, div),
  __floordiv__: operatorMethod(isInt, floorDiv),
  __rfloordiv__: reflectedMethod(isInt, floorDiv),
  __mod__: operatorMethod(isInt, mod),
  __rmod__: reflectedMethod(isInt, mod),
  __divmod__: operatorMethod(isInt, divmod),
  __rdivmod__: reflectedMethod(isInt, divmod),
  __lshift__: operatorMethod(isInt, shiftLeft),
  __rlshift__: reflectedMethod(isInt, shiftLeft),
  __rshift__: operatorMethod(isInt, shiftRight),
  __rrshift__: reflectedMethod(isInt, shiftRight),
  __and__: operatorMethod(isInt, bitAnd),
  __rand__: reflectedMethod(isInt, bitAnd),
  __or__: operatorMethod(isInt, bitOr),
  __ror__: reflectedMethod(isInt, bitOr),
  __xor__: operatorMethod(isInt, bitXor),
  __rxor__: reflectedMethod(isInt, bitXor),
  __pow__(self, other, modulus = null) {
    if (!isInt(unwrap(other))) return NotImplemented;
    if (modulus === null) return powNumbers(self, unwrap(other));
    return isInt(unwrap(modulus)) ? modularPow(self, unwrap(other), unwrap(modulus)) : NotImplemented;
  },
  __rpow__: reflectedMethod(isInt, powNumbers),
  __getnewargs__: (self) => tupleOf(toIndex(self)),
  real: getter(toIndex),
  imag: getter((_self) => 0),
  numerator: getter(toIndex),
  denominator: getter((_self) => 1),
  conjugate: toIndex,
  as_integer_ratio: (self) => tupleOf(toIndex(self), 1),
  bit_count: (self) => abs(self).toString(2).replaceAll("0", "").length,
  bit_length: (self) => bitLength(BigInt(self)),
  from_bytes: classMethod(intFromBytes),
  is_integer: (_self) => true,
  to_bytes: intToBytes,
});
signMethods(int);
