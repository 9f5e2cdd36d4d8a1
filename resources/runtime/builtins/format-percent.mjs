// `%` formatting. For bytes, the pattern and the result are their Latin-1 text.
import { copyItems } from "../base/arrays.mjs";
import { sliceCodePoints, textLength } from "../base/code-points.mjs";
import { hasSignBit } from "../base/doubles.mjs";
import { OverflowError, TypeError, ValueError } from "../base/errors.mjs";
import { isInt } from "../base/numbers.mjs";
import { unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { bufferOf, bytesOf, isBuffer, isBytesOrArray, latin1Text } from "./buffers.mjs";
import { bytes } from "./bytes.mjs";
import { floatDigits } from "./float-digits.mjs";
import { intDigits } from "./format-spec.mjs";
import { int } from "./int.mjs";
import { at } from "./items.mjs";
import { isString, isTuple } from "./kinds.mjs";
import { hasIndex, isReal, toDouble, toIndex } from "./numbers.mjs";
import { str } from "./str.mjs";
import { ascii, repr } from "./text.mjs";
import {
  extraPercentArgumentsMessage,
  incompletePercentKeyMessage,
  incompletePercentMessage,
  locatesPercentErrors,
  missingPercentArgumentMessage,
  percentBufferMessage,
  percentByteMessage,
  percentBytesFloatMessage,
  percentCharacterMessage,
  percentFloatMessage,
  percentIntegerMessage,
  percentMappingMessage,
  percentRangeMessage,
  percentRealMessage,
  percentStarMessage,
} from "../versions.mjs";

export function formatPercent(pattern, given, forBytes = false) {
  const textual = isString(unwrap(given)) || (forBytes && isBytesOrArray(given));
  const isMapping = !isTuple(given) && !textual && Boolean(special(given, "__getitem__"));
  let pending = isTuple(given) ? copyItems(given).reverse() : [given];
  const count = pending.length;
  let key;
  // Where the argument that was taken last comes from, for error messages.
  const describeArgument = () => {
    const source = key === undefined ? (isTuple(given) ? ` ${count - pending.length}` : "") : ` ${repr(key)}`;
    return `format argument${source}`;
  };
  const take = () => {
    if (pending.length === 0) throw new TypeError(missingPercentArgumentMessage(count));
    return pending.pop();
  };

  let result = "";
  let position = 0;
  for (let start; (start = pattern.indexOf("%", position)) >= 0;) {
    result += pattern.slice(position, start);
    position = start + 1;
    if (pattern[position] === "%") {
      result += pattern[position++];
      continue;
    }
    if (locatesPercentErrors && key !== undefined && pattern[position] !== "(") {
      throw new ValueError(`format requires a parenthesised mapping key at position ${start}`);
    }
    if (pattern[position] === "s" && !forBytes) {
      result += str(take());
      position++;
      continue;
    }
    if (pattern[position] === "(") {
      if (!isMapping) throw new TypeError(percentMappingMessage(typeName(given)));
      const end = closingParenthesis(pattern, position);
      key = forBytes ? bytesOf(pattern.slice(position + 1, end)) : pattern.slice(position + 1, end);
      pending = [at(given, key)];
      position = end + 1;
    }
    const conversion = parseConversion(pattern, position, { start, take, describeArgument, hasKey: key !== undefined });
    result += convertPercent(take(), conversion, forBytes);
    position = conversion.end;
  }
  if (pending.length > 0 && !isMapping) {
    throw new TypeError(extraPercentArgumentsMessage(forBytes ? "bytes" : "string", count - pending.length, count));
  }
  return result + pattern.slice(position);
}

function closingParenthesis(pattern, start) {
  for (let [depth, i] = [0, start]; i < pattern.length; i++) {
    if (pattern[i] === "(") depth++;
    if (pattern[i] === ")" && --depth === 0) return i;
  }
  throw new ValueError(incompletePercentKeyMessage(start - 1));
}

const PERCENT_CONVERSION = /([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/suy;

function parseConversion(pattern, position, { start, take, describeArgument, hasKey }) {
  PERCENT_CONVERSION.lastIndex = position;
  const [whole, flags, widthText, precisionText, type] = PERCENT_CONVERSION.exec(pattern);
  const amount = (text) => {
    if (text === "*" && hasKey && locatesPercentErrors) {
      throw new ValueError(`* cannot be used with a parenthesised mapping key at position ${start}`);
    }
    const value = text === "*" ? unwrap(take()) : Number(text);
    if (text === "*" && !isInt(value)) throw new TypeError(percentStarMessage(describeArgument(), typeName(value)));
    return Number(value);
  };
  const width = amount(widthText);
  const precision = precisionText === undefined ? undefined : Math.max(amount(precisionText), 0);
  if (width >= 2 ** 63) throw new ValueError("width too big");
  if (precision >= 2 ** 31) throw new ValueError("precision too big");
  if (type === "") throw new ValueError(incompletePercentMessage(start));
  const location = { start, end: position + whole.length, describeArgument };
  return { flags: width < 0 ? `${flags}-` : flags, width: Math.abs(width), precision, type, ...location };
}

function convertPercent(value, conversion, forBytes) {
  const { flags, width, precision, type } = conversion;
  let prefix = "";
  let body;
  if ("diuoxXeEfFgG".includes(type)) {
    const number = "diuoxX".includes(type) ? percentInt(value, conversion) : convertPercentFloat(value, conversion, forBytes);
    prefix = hasSignBit(number) ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
    if (flags.includes("#") && "oxX".includes(type)) prefix += `0${type}`;
    if ("diuoxX".includes(type)) body = intDigits(number, type).padStart(precision ?? 0, "0");
    else body = floatDigits(number, type, precision, flags.includes("#"));
    if (flags.includes("0") && !flags.includes("-")) body = body.padStart(width - prefix.length, "0");
  } else if (type === "c") {
    body = forBytes ? percentByte(value, conversion) : percentCharacter(value, conversion);
  } else {
    const convert = (
      forBytes ? { s: percentBytes, b: percentBytes, r: ascii, a: ascii } : { s: str, r: repr, a: ascii }
    )[type];
    if (!convert) throw new ValueError(describeUnknownConversion(conversion, forBytes));
    body = sliceCodePoints(convert === percentBytes ? percentBytes(value, conversion) : convert(value), 0, precision ?? Infinity);
  }
  const padding = " ".repeat(Math.max(width - prefix.length - textLength(body), 0));
  return flags.includes("-") ? prefix + body + padding : padding + prefix + body;
}

function describeUnknownConversion({ type, start, end }, forBytes) {
  const [code, index] = [type.codePointAt(0), end - type.length];
  const isAscii = /[ -~]/.test(type);
  if (!locatesPercentErrors) {
    return `unsupported format character '${isAscii ? type : "?"}' (0x${code.toString(16)}) at index ${index}`;
  }
  if (/[a-z]/i.test(type)) return `unsupported format %${type} at position ${start}`;
  const unicode = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const printable = /[\p{C}\p{Z}]/u.test(type) ? unicode : `'${type}' (${unicode})`;
  const other = forBytes ? `with code 0x${code.toString(16).padStart(2, "0")}` : printable;
  const shown = type === "'" ? `"'"` : isAscii ? `'${type}'` : other;
  return `stray % at position ${start} or unexpected format character ${shown} at position ${index}`;
}

function percentInt(value, { type, describeArgument }) {
  const exact = "oxX".includes(type);
  if (isInt(unwrap(value)) || (exact && hasIndex(value))) return toIndex(value);
  if (!exact && (special(value, "__int__") || hasIndex(value))) return int(value);
  throw new TypeError((exact ? percentIntegerMessage : percentRealMessage)(describeArgument(), type, typeName(value)));
}

function convertPercentFloat(value, { type, describeArgument }, forBytes) {
  if (isReal(value)) return toDouble(value);
  const createMessage = forBytes ? percentBytesFloatMessage : percentFloatMessage;
  throw new TypeError(createMessage(describeArgument(), type, typeName(value)));
}

function percentCharacter(value, { describeArgument }) {
  const length = isString(unwrap(value)) ? textLength(unwrap(value)) : undefined;
  if (length === 1) return unwrap(value);
  const description = length === undefined ? typeName(value) : `a string of length ${length}`;
  if (!hasIndex(value)) throw new TypeError(percentCharacterMessage(describeArgument(), description));
  const code = toIndex(value);
  if (code < 0 || code > 0x10ffff) throw new OverflowError(percentRangeMessage(describeArgument(), "0x110000"));
  return String.fromCodePoint(code);
}

function percentByte(value, { describeArgument }) {
  const length = isBytesOrArray(value) ? bufferOf(value).length : undefined;
  if (length === 1) return latin1Text(bufferOf(value));
  const description = length === undefined ? typeName(value) : `a ${typeName(value)} object of length ${length}`;
  if (!hasIndex(value)) throw new TypeError(percentByteMessage(describeArgument(), description));
  const code = toIndex(value);
  if (code < 0 || code > 255) throw new OverflowError(percentRangeMessage(describeArgument(), 256));
  return String.fromCharCode(code);
}

function percentBytes(value, { describeArgument }) {
  if (isBuffer(value) || special(value, "__bytes__")) return latin1Text(bytes(value));
  throw new TypeError(percentBufferMessage(describeArgument(), typeName(value)));
}
