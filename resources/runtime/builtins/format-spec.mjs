// The format specifications of `format`, f-strings and `str.format`.
import { sliceCodePoints, textLength } from "../base/code-points.mjs";
import { hasSignBit } from "../base/doubles.mjs";
import { OverflowError, ValueError } from "../base/errors.mjs";
import { floatRepr, formatInt } from "../base/number-formatting.mjs";
import { typeName } from "../core/types.mjs";
import { floatDigits } from "./float-digits.mjs";
import { toDouble } from "./numbers.mjs";
import { abs } from "./operators.mjs";
import { str } from "./str.mjs";
import { groupsFractionDigits, invalidFormatSpecMessage } from "../versions.mjs";

const FORMAT_SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)(,_|_,|[,_])?(?:\.(\d*)(,_|_,|[,_])?)?(.*)$/su;

function parseSpec(text, kind, defaultType) {
  const [, fill, align, sign, noNegativeZero, alternate, zero, width, separator, precision, suffix = "", given] =
    FORMAT_SPEC.exec(text);
  const fractionSeparator = groupsFractionDigits ? suffix : "";
  const type = (groupsFractionDigits ? given : suffix + given) || defaultType;
  if (separator?.length === 2 || fractionSeparator.length === 2) throw new ValueError("Cannot specify both ',' and '_'.");
  if (precision === "" && !fractionSeparator) throw new ValueError("Format specifier missing precision");
  if (Number(width) >= 2 ** 63 || Number(precision) >= 2 ** 63)
    throw new ValueError("Too many decimal digits in format string");
  if (textLength(type) > 1) throw new ValueError(invalidFormatSpecMessage(text, kind));
  if (separator && !(separator === "_" ? "deEfFgG%boxX" : "deEfFgG%").includes(type)) {
    throw new ValueError(`Cannot specify '${separator}' with '${type}'.`);
  }
  if (fractionSeparator && type === "n") throw new ValueError(`Cannot specify '${fractionSeparator}' with 'n'.`);
  return {
    fill: fill ?? zero ?? " ",
    align: align ?? (kind === "str" ? "<" : zero && !fill ? "=" : ">"),
    sign,
    noNegativeZero,
    alternate,
    width: Number(width),
    separator,
    fractionSeparator,
    precision: precision ? Number(precision) : undefined,
    type,
  };
}

function checkType({ type }, known, kind) {
  if (known.includes(type)) return;
  const shown = type > " " && type < "\x80" ? type : `\\x${type.codePointAt(0).toString(16)}`;
  throw new ValueError(`Unknown format code '${shown}' for object of type '${kind}'`);
}

function aligned({ fill, align, width }, prefix, body) {
  const spare = Math.max(width - prefix.length - textLength(body), 0);
  if (align === "=") return prefix + fill.repeat(spare) + body;
  const before = align === "<" ? 0 : align === "^" ? spare >> 1 : spare;
  return fill.repeat(before) + prefix + body + fill.repeat(spare - before);
}

export function formatText(text, specText) {
  if (specText === "") return text;
  const spec = parseSpec(specText, "str", "s");
  checkType(spec, "s", "str");
  const refuse = (what) => new ValueError(`${what} not allowed in string format specifier`);
  if (spec.sign) throw refuse(spec.sign === " " ? "Space" : "Sign");
  if (spec.noNegativeZero) throw refuse("Negative zero coercion (z)");
  if (spec.alternate) throw refuse("Alternate form (#)");
  if (spec.align === "=") throw refuse("'=' alignment");
  return aligned(spec, "", sliceCodePoints(text, 0, spec.precision ?? Infinity));
}

function signOf(spec, negative) {
  return negative ? "-" : spec.sign === "-" ? "" : (spec.sign ?? "");
}

// The digits with separators. Zeros that pad the number to `width` are grouped too.
function grouped(spec, plainDigits, width) {
  const groupFraction = (fraction) => fraction.match(/\d{1,3}/g).join(spec.fractionSeparator);
  const digits = spec.fractionSeparator ? plainDigits.replace(/(?<=\.)\d+/, groupFraction) : plainDigits;
  const size = /[boxX]/.test(spec.type) ? 4 : 3;
  const [, whole, rest] = (size === 4 ? /^(\w*)()/ : /^(\d*)(.*)/).exec(digits);
  if (!spec.separator || whole === "") return digits;
  let count = whole.length;
  const padded = spec.fill === "0" && spec.align === "=";
  while (padded && count + Math.floor((count - 1) / size) + rest.length < width) count++;
  const groups = [];
  for (let left = whole.padStart(count, "0"); left !== ""; left = left.slice(0, -size)) groups.push(left.slice(-size));
  return groups.reverse().join(spec.separator) + rest;
}

function alignedNumber(spec, prefix, digits) {
  return aligned(spec, prefix, grouped(spec, digits, spec.width - prefix.length));
}

export function formatIntWithSpec(value, specText) {
  if (specText === "") return str(value);
  const spec = parseSpec(specText, typeName(value), "d");
  if ("eEfFgG%".includes(spec.type)) return formatFloat(toDouble(value), specText);
  checkType(spec, "bcdoxXn", typeName(value));
  if (spec.precision !== undefined) throw new ValueError("Precision not allowed in integer format specifier");
  if (spec.noNegativeZero) throw new ValueError("Negative zero coercion (z) not allowed in integer format specifier");
  if (spec.type === "c") {
    if (spec.sign) throw new ValueError("Sign not allowed with integer format specifier 'c'");
    if (spec.alternate) throw new ValueError("Alternate form (#) not allowed with integer format specifier 'c'");
    return aligned(spec, "", characterOf(value));
  }
  const prefix = spec.alternate && "boxX".includes(spec.type) ? `0${spec.type}` : "";
  return alignedNumber(spec, signOf(spec, value < 0) + prefix, intDigits(value, spec.type));
}

export function characterOf(code) {
  if (code < 0 || code > 0x10ffff) throw new OverflowError("%c arg not in range(0x110000)");
  return String.fromCodePoint(Number(code));
}

// The digits of an int without its sign.
export function intDigits(value, type) {
  const base = { b: 2, o: 8, x: 16, X: 16 }[type];
  const digits = base ? abs(value).toString(base) : formatInt(abs(value));
  return type === "X" ? digits.toUpperCase() : digits;
}

// [sign, digits] of a double.
function signedDigits(spec, double, type) {
  if (spec.precision >= 2 ** 31) throw new ValueError("precision too big");
  const digits = floatDigits(double, type === "n" ? "g" : type, spec.precision, spec.alternate);
  const coerced = spec.noNegativeZero && /^[0.]+(e|$)/i.test(digits);
  return [signOf(spec, hasSignBit(double) && !coerced), digits];
}

export function formatFloat(double, specText) {
  if (specText === "") return floatRepr(double);
  const spec = parseSpec(specText, "float", "");
  checkType(spec, "eEfFgGn%", "float");
  const [sign, digits] =
    spec.type === "%" ? signedDigits(spec, double * 100, "f") : signedDigits(spec, double, spec.type);
  return alignedNumber(spec, sign, spec.type === "%" ? `${digits}%` : digits);
}

export function formatComplex(real, imag, specText) {
  const spec = parseSpec(specText, "complex", "");
  checkType(spec, "eEfFgGn", "complex");
  if (spec.fill === "0") throw new ValueError("Zero padding is not allowed in complex format specifier");
  if (spec.align === "=") throw new ValueError("'=' alignment flag is not allowed in complex format specifier");
  const type = spec.type || (spec.precision === undefined ? "" : "g");
  const part = (double, sign) => {
    const [prefix, digits] = signedDigits({ ...spec, sign }, double, type);
    return prefix + grouped(spec, type === "" ? digits.replace(/\.0$/, spec.alternate ? "." : "") : digits, 0);
  };
  if (spec.type === "" && Object.is(real, 0)) return aligned(spec, "", `${part(imag, spec.sign)}j`);
  const body = `${part(real, spec.sign)}${part(imag, "+")}j`;
  return aligned(spec, "", spec.type === "" ? `(${body})` : body);
}
