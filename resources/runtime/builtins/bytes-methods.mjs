// The methods that bytes and bytearray share. Most are those of str, on Latin-1 text and with ASCII's classes.
import { TypeError, ValueError } from "../base/errors.mjs";
import { replaceText, stripCharacters } from "../base/text-editing.mjs";
import { quoted } from "../base/text-repr.mjs";
import { call } from "../core/calls.mjs";
import { toArray } from "../core/iteration.mjs";
import { NotImplemented, signature, unwrap } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { signByParameters, textArgument, toFlag } from "./arguments.mjs";
import {
  bufferOf,
  bytesOf,
  compareBuffers,
  hexDigits,
  isBuffer,
  isBytesOrArray,
  joinBuffers,
  latin1Text,
  toByte,
} from "./buffers.mjs";
import { byteArrayOf, isByteArray } from "./bytearray.mjs";
import { isIterable } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { decode } from "./encodings.mjs";
import { formatPercent } from "./format-percent.mjs";
import { len, positionOf } from "./items.mjs";
import { isString, isTuple } from "./kinds.mjs";
import { hasIndex, toIndex, toSize, toSizeInt } from "./numbers.mjs";
import { mul } from "./operators.mjs";
import { like } from "./sequences.mjs";
import { isSlice, selection, selectItems } from "./slice.mjs";
import { countText, expandTabs, padText, partitionText, searchBounds, splitLines, zeroFill } from "./str-splitting.mjs";
import { fillLengthMessage, hasBytesReplaceCountKeyword, parsesHexBytes } from "../versions.mjs";

const ASCII_SPACE = /[\t-\r ]/;

// New data, of the same built-in type as `self`.
function sameKind(self, data) {
  return isByteArray(self) ? byteArrayOf(data) : data;
}

function asText(x) {
  return latin1Text(bufferOf(x));
}

function fromText(self, text) {
  return sameKind(self, bytesOf(text));
}

// A method that computes a text, or a list or tuple of them, from the text of `self`.
function textMethod(compute) {
  const method = (self, ...args) => {
    const result = compute(asText(self), ...args);
    return isString(result)
      ? fromText(self, result)
      : like(
          result,
          result.map((part) => fromText(self, part)),
        );
  };
  return signByParameters(method, compute);
}

export function bytesRepr(self) {
  return `b${quoted(asText(self), /[^ -~]/g)}`;
}

export function bytesItem(self, key) {
  const data = bufferOf(self);
  if (!isSlice(key)) {
    return data[
      isByteArray(self) ? positionOf(key, data.length, "bytearray") : positionOf(key, data.length, "byte", "index")
    ];
  }
  const { start, step, count } = selection(key, data.length);
  return sameKind(self, step === 1 ? data.slice(start, start + count) : Uint8Array.from(selectItems(data, key)));
}

export function bytesContains(self, part) {
  return findBytes(self, hasIndex(part) ? part : bufferOf(part), null, null, false) >= 0;
}

export function addBytes(self, other) {
  return isBuffer(other) ? sameKind(self, joinBuffers([bufferOf(self), bufferOf(other)])) : NotImplemented;
}

export function repeatBytes(self, times) {
  return hasIndex(times) ? fromText(self, mul(asText(self), toIndex(times))) : NotImplemented;
}

export function formatBytes(self, values) {
  return fromText(self, formatPercent(asText(self), values, true));
}

export function bytesComparison(accepts, compare) {
  return operatorMethod(accepts, (self, other) => compare(compareBuffers(bufferOf(self), bufferOf(other)), 0));
}

function searchedBytes(given) {
  if (isBuffer(given)) return bufferOf(given);
  if (hasIndex(given)) return Uint8Array.of(toByte(given));
  throw new TypeError(`argument should be integer or bytes-like object, not '${typeName(given)}'`);
}

function occursAt(data, part, offset) {
  for (let i = 0; i < part.length; i++) if (data[offset + i] !== part[i]) return false;
  return true;
}

function findBytes(self, given, start, end, fromEnd) {
  const [data, part] = [bufferOf(self), searchedBytes(given)];
  const [first, stop] = searchBounds(data.length, start, end);
  const last = stop - part.length;
  for (let i = fromEnd ? last : first; i >= first && i <= last; i += fromEnd ? -1 : 1) {
    if (occursAt(data, part, i)) return i;
  }
  return -1;
}

export function bytesFind(self, part, start = null, end = null) {
  return findBytes(self, part, start, end, false);
}

export function bytesRfind(self, part, start = null, end = null) {
  return findBytes(self, part, start, end, true);
}

function foundBytes(index) {
  if (index < 0) throw new ValueError("subsection not found");
  return index;
}

export function bytesIndex(self, part, start = null, end = null) {
  return foundBytes(bytesFind(self, part, start, end));
}

export function bytesRindex(self, part, start = null, end = null) {
  return foundBytes(bytesRfind(self, part, start, end));
}

export function bytesCount(self, given, start = null, end = null) {
  const [data, part] = [bufferOf(self), searchedBytes(given)];
  const [from, to] = searchBounds(data.length, start, end);
  return from > to ? 0 : countText(latin1Text(data.subarray(from, to)), latin1Text(part));
}

function hasBytesAffix(self, given, start, end, name) {
  const data = bufferOf(self);
  const [from, to] = searchBounds(data.length, start, end);
  if (!isTuple(given) && !isBuffer(given)) {
    throw new TypeError(`${name} first arg must be bytes or a tuple of bytes, not ${typeName(given)}`);
  }
  return (isTuple(given) ? given : [given]).some((each) => {
    const affix = bufferOf(each);
    return to - from >= affix.length && occursAt(data, affix, name === "startswith" ? from : to - affix.length);
  });
}

export function bytesStartswith(self, prefix, start = null, end = null) {
  return hasBytesAffix(self, prefix, start, end, "startswith");
}

export function bytesEndswith(self, suffix, start = null, end = null) {
  return hasBytesAffix(self, suffix, start, end, "endswith");
}

export function bytesRemoveprefix(self, given) {
  const prefix = bufferOf(given);
  return sameKind(self, bufferOf(self).slice(bytesStartswith(self, prefix) ? prefix.length : 0));
}

export function bytesRemovesuffix(self, given) {
  const [data, suffix] = [bufferOf(self), bufferOf(given)];
  return sameKind(self, data.slice(0, data.length - (bytesEndswith(self, suffix) ? suffix.length : 0)));
}

export function bytesJoin(self, items) {
  if (!isIterable(items)) throw new TypeError("can only join an iterable");
  const separator = bufferOf(self);
  const parts = toArray(items).flatMap((item, i) => {
    if (!isBuffer(item))
      throw new TypeError(`sequence item ${i}: expected a bytes-like object, ${typeName(item)} found`);
    return i === 0 ? [bufferOf(item)] : [separator, bufferOf(item)];
  });
  return sameKind(self, joinBuffers(parts));
}

export function padMethod(name, align) {
  return textMethod((text, width, fill = undefined) => {
    if (fill === undefined) return padText(text, width, " ", align);
    if (isBytesOrArray(fill) && len(fill) === 1) return padText(text, width, asText(fill), align);
    if (isBytesOrArray(fill)) throw new TypeError(fillLengthMessage(name, typeName(fill), len(fill)));
    throw new TypeError(
      `${name}() argument 2 must be a byte string of length 1, not ${fill === null ? "None" : typeName(fill)}`,
    );
  });
}

export function stripMethod(left, right) {
  return textMethod((text, removed = null) =>
    stripCharacters(text, removed === null ? ASCII_SPACE : asText(removed), left, right),
  );
}

export function splitMethod(split) {
  const compute = (text, separator = null, limit = -1) =>
    split(text, separator === null ? null : asText(separator), toSizeInt(limit), ASCII_SPACE);
  return signature(textMethod(compute), "self, /, sep=, maxsplit=");
}

export function partitionMethod(fromEnd) {
  return textMethod((text, separator) => Object.freeze(partitionText(text, asText(separator), fromEnd)));
}

// Applies a change of case to the ASCII letters that the pattern matches.
export function caseMethod(change, pattern = /[a-z]+/gi) {
  return textMethod((text) => text.replace(pattern, (letters, offset) => change(letters, offset)));
}

export function classTest(pattern) {
  return (self) => pattern.test(asText(self));
}

export function bytesSplitlines(self, keepEnds = false) {
  return splitLines(asText(self), toFlag(keepEnds), /\r\n?|\n/g).map((line) => fromText(self, line));
}
signature(bytesSplitlines, "self, /, keepends=");

export function bytesReplace(self, old, replacement, count = -1) {
  return fromText(self, replaceText(asText(self), asText(old), asText(replacement), toSizeInt(count)));
}
signature(bytesReplace, hasBytesReplaceCountKeyword ? "self, old, new, /, count=" : "self, old, new, count=, /");

export function bytesExpandtabs(self, size = 8) {
  return fromText(self, expandTabs(asText(self), size));
}
signature(bytesExpandtabs, "self, /, tabsize=");

export function bytesZfill(self, width) {
  return fromText(self, zeroFill(asText(self), width));
}

export function bytesDecode(self, encoding, errors) {
  return decode(bufferOf(self), encoding, errors);
}
signature(bytesDecode, "self, /, encoding=, errors=");

export function bytesTranslate(self, given, removed = bytesOf("")) {
  const [table, dropped] = [given === null ? null : bufferOf(given), bufferOf(removed)];
  if (table !== null && table.length !== 256) throw new ValueError("translation table must be 256 characters long");
  const kept = bufferOf(self).filter((byte) => !dropped.includes(byte));
  return sameKind(self, table === null ? kept : kept.map((byte) => table[byte]));
}
signature(bytesTranslate, "self, table, /, delete=");

export function bytesMaketrans(from, to) {
  const [sources, targets] = [bufferOf(from), bufferOf(to)];
  if (sources.length !== targets.length) throw new ValueError("maketrans arguments must have same length");
  const table = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  sources.forEach((byte, i) => (table[byte] = targets[i]));
  return table;
}

export function bytesHex(self, given, groupSize = 1) {
  const digits = hexDigits(bufferOf(self));
  if (given === undefined) return digits;
  if (len(given) !== 1) throw new ValueError("sep must be length 1.");
  const separator = given instanceof Uint8Array ? asText(given) : unwrap(given);
  if (!isString(separator)) throw new TypeError("sep must be str or bytes.");
  if (separator > "\x7f") throw new ValueError("sep must be ASCII.");
  const size = Math.abs(toSize(groupSize)) * 2 || Infinity;
  const groups = [];
  // A positive size counts from the right.
  for (
    let start = 0, end = (groupSize > 0 && digits.length % size) || size;
    start < digits.length;
    start = end, end += size
  ) {
    groups.push(digits.slice(start, end));
  }
  return groups.join(separator);
}
signature(bytesHex, "self, /, sep=, bytes_per_sep=");

export function bytesFromhex(cls, given) {
  if (parsesHexBytes && !isBuffer(given) && typeof unwrap(given) !== "string") {
    throw new TypeError(`fromhex() argument must be str or bytes-like, not ${typeName(given)}`);
  }
  const text = parsesHexBytes && isBuffer(given) ? asText(given) : textArgument(given, "fromhex() argument");
  const position = /^(?:[\t-\r ]|[\da-f]{2})*/i.exec(text)[0].length;
  if (position < text.length) {
    const odd = /[^\0-\x7f]/.exec(text)?.index ?? position + (/[\da-f]/i.test(text[position]) ? 1 : 0);
    if (parsesHexBytes && odd === text.length) {
      throw new ValueError("fromhex() arg must contain an even number of hexadecimal digits");
    }
    throw new ValueError(`non-hexadecimal number found in fromhex() arg at position ${odd}`);
  }
  return call(cls, Uint8Array.fromHex(text.replace(/\s+/g, "")));
}
