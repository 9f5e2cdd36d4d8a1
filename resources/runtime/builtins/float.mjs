// The type float.
import { tupleOf } from "../base/arrays.mjs";
import { hasSignBit, nearestDouble, splitDouble } from "../base/doubles.mjs";
import { OverflowError, TypeError, ValueError } from "../base/errors.mjs";
import { floatRepr } from "../base/number-formatting.mjs";
import { fromBigInt, isNumber, toFloat } from "../base/numbers.mjs";
import { stripText } from "../base/text-editing.mjs";
import { call } from "../core/calls.mjs";
import { builtinType, classMethod, getter, methods, NotImplemented, signature, unwrap } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { signMethods, textArgument } from "./arguments.mjs";
import { powNumbers } from "./arithmetic.mjs";
import { bool, eq, ge, gt, le, lt, ne } from "./comparisons.mjs";
import { operatorMethod, reflectedMethod } from "./dispatch.mjs";
import { scaledDigits } from "./float-digits.mjs";
import { formatFloat } from "./format-spec.mjs";
import { hash } from "./hash.mjs";
import { asciiNumber, numberText } from "./int.mjs";
import { isString } from "./kinds.mjs";
import { convertToDouble, fromWhole, isReal, toDouble, toIndex } from "./numbers.mjs";
import { abs, add, div, divmod, floorDiv, mod, mul, neg, pos, sub } from "./operators.mjs";
import { repr } from "./text.mjs";
import { floatArgumentMessage } from "../versions.mjs";

/** @param {any} x */
export function float(x = 0) {
  if (isNumber(x)) return toFloat(toDouble(x));
  if (!isString(x) && isReal(x)) return toFloat(convertToDouble(x));
  const text = numberText(x);
  if (text === undefined)
    throw new TypeError(floatArgumentMessage(typeName(x)));
  const value = parseDouble(asciiNumber(text));
  if (value === undefined) throw new ValueError(`could not convert string to float: ${repr(x)}`);
  return toFloat(value);
}
signature(float, "x=, /");
builtinType(float, {});

// The double that a text spells, or undefined.
export function parseDouble(text) {
  const plain = text.replace(/(?<=\d)_(?=\d)/g, "");
  if (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain)) return Number(plain);
  if (/^[-+]?inf(inity)?$/i.test(plain)) return plain[0] === "-" ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(plain) ? NaN : undefined;
}

export function roundHalfEven(double) {
  const rounded = Math.round(double);
  return rounded - double === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function roundFloat(self, given = null) {
  const double = Number(self);
  if (given === null) return fromWhole(roundHalfEven(double));
  const digits = toIndex(given);
  if (!Number.isFinite(double) || digits > 323) return self;
  const size = digits < -308 ? 0 : Number(`${scaledDigits(double, digits)}e${-digits}`);
  if (size === Infinity) throw new OverflowError("rounded value too large to represent");
  return toFloat(hasSignBit(double) ? -size : size);
}

function floatRatio(self) {
  const double = Number(self);
  if (Number.isNaN(double)) throw new ValueError("cannot convert NaN to integer ratio");
  if (!Number.isFinite(double)) throw new OverflowError("cannot convert Infinity to integer ratio");
  if (Number.isInteger(double)) return tupleOf(fromWhole(double), 1);
  let [mantissa, exponent] = splitDouble(double);
  for (; (mantissa & 1n) === 0n; mantissa >>= 1n) exponent++;
  return tupleOf(fromBigInt(double < 0 ? -mantissa : mantissa), fromBigInt(1n << BigInt(-exponent)));
}

function floatToHex(self) {
  const double = Number(self);
  if (!Number.isFinite(double)) return floatRepr(double);
  const sign = hasSignBit(double) ? "-" : "";
  if (double === 0) return `${sign}0x0.0p+0`;
  const [mantissa, exponent] = splitDouble(double);
  const digits = mantissa.toString(16).padStart(14, "0");
  return `${sign}0x${digits[0]}.${digits.slice(1)}p${exponent + 52 < 0 ? "" : "+"}${exponent + 52}`;
}

function floatFromHex(cls, given) {
  const text = stripText(textArgument(given), " \t\n\v\f\r");
  if (/^[-+]?(inf|infinity|nan)$/i.test(text)) return call(cls, toFloat(parseDouble(text)));
  const parts = /^([-+]?)(?:0x)?(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?$/i.exec(text);
  if (!parts) throw new ValueError("invalid hexadecimal floating-point string");
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const size = nearestDouble(BigInt(`0x${whole}${fraction}`), 1n, Number(exponent) - 4 * fraction.length);
  if (size === Infinity) throw new OverflowError("hexadecimal value too large to represent as a float");
  return call(cls, toFloat(sign === "-" ? -size : size));
}

methods(float, {
  __repr__: (self) => floatRepr(Number(self)),
  __format__: (self, spec) => formatFloat(Number(self), textArgument(spec, "__format__() argument")),
  __hash__: (self) => hash(self),
  __bool__: (self) => bool(self),
  __int__: (self) => fromWhole(Math.trunc(self)),
  __trunc__: (self) => fromWhole(Math.trunc(self)),
  __floor__: (self) => fromWhole(Math.floor(self)),
  __ceil__: (self) => fromWhole(Math.ceil(self)),
  __round__: roundFloat,
  __float__: (self) => self,
  __neg__: (self) => neg(self),
  __pos__: (self) => pos(self),
  __abs__: (self) => abs(self),
  __eq__: operatorMethod(isNumber, eq),
  __ne__: operatorMethod(isNumber, ne),
  __lt__: operatorMethod(isNumber, lt),
  __le__: operatorMethod(isNumber, le),
  __gt__: operatorMethod(isNumber, gt),
  __ge__: operatorMethod(isNumber, ge),
  __add__: operatorMethod(isNumber, add),
  __radd__: reflectedMethod(isNumber, add),
  __sub__: operatorMethod(isNumber, sub),
  __rsub__: reflectedMethod(isNumber, sub),
  __mul__: operatorMethod(isNumber, mul),
  __rmul__: reflectedMethod(isNumber, mul),
  __truediv__: operatorMethod(isNumber, div),
  __rtruediv__: reflectedMethod(isNumber, div),
  __floordiv__: operatorMethod(isNumber, floorDiv),
  __rfloordiv__: reflectedMethod(isNumber, floorDiv),
  __mod__: operatorMethod(isNumber, mod),
  __rmod__: reflectedMethod(isNumber, mod),
  __divmod__: operatorMethod(isNumber, divmod),
  __rdivmod__: reflectedMethod(isNumber, divmod),
  __pow__(self, other, modulus = null) {
    if (modulus !== null) throw new TypeError("pow() 3rd argument not allowed unless all arguments are integers");
    return isNumber(unwrap(other)) ? powNumbers(self, unwrap(other)) : NotImplemented;
  },
  __rpow__: reflectedMethod(isNumber, powNumbers),
  __getnewargs__: (self) => tupleOf(self),
  __getformat__: classMethod((_cls, _kind) => "IEEE, little-endian"),
  real: getter((self) => self),
  imag: getter((_self) => toFloat(0)),
  conjugate: (self) => self,
  as_integer_ratio: floatRatio,
  from_number: classMethod((cls, number) => call(cls, toFloat(toDouble(number)))),
  fromhex: classMethod(floatFromHex),
  hex: floatToHex,
  is_integer: (self) => Number.isInteger(Number(self)),
});
signMethods(float);
