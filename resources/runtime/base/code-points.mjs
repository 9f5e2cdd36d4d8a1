// Python counts code points and JavaScript UTF-16 units. They differ only in a string with surrogate pairs.
import { OverflowError, TypeError, ValueError } from "./errors.mjs";
import { clampIndex, readBound, requireInt, resolveIndex } from "./indices.mjs";
import { isInt, isWord } from "./numbers.mjs";
import { getPlainTypeName } from "./plain-values.mjs";
import { checkJoinedSurrogates, noteCharacterCode } from "./surrogates.mjs";
import { hasUnboundedChr, stringIndexMessage } from "../versions.mjs";

const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/;
const SHORT_TEXT = 12;
const LONG_TEXT = 100;

// The strings last looked at, so that a loop over one or two does not scan them at every step.
/** @type {{ plain: string, earlier: string, others: { text: string, offsets: number[] | null }[] }} */
const recentTexts = { plain: "", earlier: "", others: [] };

/** @type {(text: string) => boolean} */
export function hasPairs(text) {
  return offsetsOf(text) !== null;
}

// Where each code point starts, and then the length; null if every code point is one unit.
/** @type {(text: string) => number[] | null} */
function offsetsOf(text) {
  return text.length < 2 || text === recentTexts.plain || text === recentTexts.earlier ? null : scanText(text);
}

/** @type {(text: string) => number[] | null} */
function scanText(text) {
  if (text.length < SHORT_TEXT) {
    for (let i = 0; i < text.length; i++) if ((text.charCodeAt(i) & 0xf800) === 0xd800) return findOffsets(text);
    return null;
  }
  const offsets = text.length < LONG_TEXT ? findOffsets(text) : rememberedOffsets(text);
  if (offsets === null) {
    recentTexts.earlier = recentTexts.plain;
    recentTexts.plain = text;
  }
  return offsets;
}

/** @type {(text: string) => number[] | null} */
function rememberedOffsets(text) {
  const { others } = recentTexts;
  for (const other of others) if (other.text === text) return other.offsets;
  if (others.unshift({ text, offsets: findOffsets(text) }) > 4) others.pop();
  return others[0].offsets;
}

/** @type {(text: string) => number[] | null} */
function findOffsets(text) {
  if (!SURROGATE_PAIR.test(text)) return null;
  checkJoinedSurrogates(text);
  const offsets = [];
  for (let i = 0; i < text.length; i += (text.codePointAt(i) ?? 0) > 0xffff ? 2 : 1) offsets.push(i);
  offsets.push(text.length);
  return offsets;
}

/** @type {(text: string) => number} */
export function textLength(text) {
  const offsets = offsetsOf(text);
  return offsets === null ? text.length : offsets.length - 1;
}

// The offset in units of a code point's index, which is from 0 to the length.
/** @type {(text: string, index: number) => number} */
export function unitOffset(text, index) {
  return offsetsOf(text)?.[index] ?? index;
}

// The index of the code point at an offset in units.
/** @type {(text: string, offset: number) => number} */
export function codePointIndex(text, offset) {
  const offsets = offsetsOf(text);
  if (offsets === null) return offset;
  let [low, high] = [0, offsets.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (offsets[middle] < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(text: string, index: number) => string} */
export function characterAt(text, index) {
  const offsets = offsetsOf(text);
  if (offsets === null && isWord(index)) {
    const position = index < 0 ? index + text.length : index;
    if (position >= 0 && position < text.length) return text[position];
  }
  return getOtherCharacter(text, index, offsets);
}

/** @type {(text: string, index: number, offsets: number[] | null) => string} */
function getOtherCharacter(text, index, offsets) {
  if (!isInt(index)) throw new TypeError(stringIndexMessage(getPlainTypeName(index)));
  const position = resolveIndex(index, offsets === null ? text.length : offsets.length - 1, "string index");
  return offsets === null ? text[position] : text.slice(offsets[position], offsets[position + 1]);
}

// text[start:stop]
/** @type {(text: string, start?: number | null, stop?: number | null) => string} */
export function substring(text, start, stop) {
  return sliceCodePoints(text, readBound(start, 0), readBound(stop, text.length));
}

// As `substring`, for bounds that are whole or infinite Numbers.
/** @type {(text: string, start: number, stop: number) => string} */
export function sliceCodePoints(text, start, stop) {
  const offsets = offsetsOf(text);
  if (offsets === null) return text.slice(start, stop);
  const length = offsets.length - 1;
  return text.slice(offsets[clampIndex(start, length)], offsets[clampIndex(stop, length)]);
}

// `ord`
/** @type {(character: string) => number} */
export function getCodePoint(character) {
  if (character.length === 1) return character.charCodeAt(0);
  checkCharacterLength(textLength(character));
  return character.codePointAt(0) ?? 0;
}

/** @type {(length: number) => void} */
export function checkCharacterLength(length) {
  if (length !== 1) throw new TypeError(`ord() expected a character, but string of length ${length} found`);
}

// `chr`
/** @type {(code: number) => string} */
export function fromCodePoint(code) {
  const value = Number(requireInt(code));
  if (value < 0 || value > 0x10ffff) throw createCodePointError(value);
  noteCharacterCode(value);
  return String.fromCodePoint(value);
}

/** @type {(code: number) => Error} */
function createCodePointError(code) {
  if (!hasUnboundedChr && code !== (code | 0)) return new OverflowError("Python int too large to convert to C int");
  return new ValueError("chr() arg not in range(0x110000)");
}

// Below, at or above zero, by the order of code points.
/** @type {(a: string, b: string) => number} */
export function compareText(a, b) {
  const shorter = Math.min(a.length, b.length);
  let i = 0;
  while (i < shorter && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  if (i === shorter) return a.length - b.length;
  return (i > 0 && subtractCodePoints(a, b, i - 1)) || subtractCodePoints(a, b, i);
}

/** @type {(a: string, b: string, offset: number) => number} */
function subtractCodePoints(a, b, offset) {
  return (a.codePointAt(offset) ?? 0) - (b.codePointAt(offset) ?? 0);
}
