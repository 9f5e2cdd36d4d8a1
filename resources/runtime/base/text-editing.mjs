// Splitting, joining, stripping, replacing and case conversion of strings.
import { MemoryError, OverflowError, TypeError, ValueError } from "./errors.mjs";
import { intToSize } from "./indices.mjs";
import { isInt } from "./numbers.mjs";
import { getPlainTypeName } from "./plain-values.mjs";
import { convertKnownCharacters } from "./unicode-version.mjs";
import { hasLatestUnicode } from "../versions.mjs";

export const SPACE = /[\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

/** @type {(count: number) => number} */
function readLimit(count) {
  const limit = intToSize(count);
  return limit < 0 ? Infinity : limit;
}

/** @type {(separator: string | null) => void} */
export function checkSeparator(separator) {
  if (separator === "") throw new ValueError("empty separator");
}

/** @type {(text: string, separator?: string | null, maxSplit?: number) => string[]} */
export function splitText(text, separator = null, maxSplit = -1) {
  return separator && maxSplit === -1 ? text.split(separator) : splitAtSeparators(text, separator, maxSplit, SPACE);
}

// A null separator stands for runs of what `space` matches.
/** @type {(text: string, separator: string | null, maxSplit: number, space: RegExp) => string[]} */
export function splitAtSeparators(text, separator, maxSplit, space) {
  const limit = readLimit(maxSplit);
  checkSeparator(separator);
  if (limit === Infinity) return separator === null ? text.split(space).filter(Boolean) : text.split(separator);
  const parts = [];
  let rest = separator === null ? stripCharacters(text, space, true, false) : text;
  while (parts.length < limit) {
    const end = separator === null ? rest.search(space) : rest.indexOf(separator);
    if (end < 0) break;
    parts.push(rest.slice(0, end));
    rest = separator === null ? stripCharacters(rest.slice(end), space, true, false) : rest.slice(end + separator.length);
  }
  if (separator !== null || rest !== "") parts.push(rest);
  return parts;
}

/** @type {(separator: string, parts: Iterable<string>) => string} */
export function joinTexts(separator, parts) {
  return (Array.isArray(parts) ? parts : [...parts]).join(separator);
}

/** @type {(text: string, characters?: string | null) => string} */
export function stripText(text, characters) {
  return stripCharacters(text, characters ?? SPACE, true, true);
}

/** @type {(text: string, characters?: string | null) => string} */
export function stripTextStart(text, characters) {
  return stripCharacters(text, characters ?? SPACE, true, false);
}

/** @type {(text: string, characters?: string | null) => string} */
export function stripTextEnd(text, characters) {
  return stripCharacters(text, characters ?? SPACE, false, true);
}

// `removed` is a string of characters, or a pattern for one whitespace character.
/** @type {(text: string, removed: string | RegExp, left: boolean, right: boolean) => string} */
export function stripCharacters(text, removed, left, right) {
  const isRemoved = typeof removed === "string" ? isListed : isMatched;
  const byCodePoint = typeof removed === "string" && /[\ud800-\udfff]/.test(removed);
  const characters = byCodePoint ? [...text] : text;
  const listed = byCodePoint ? [...removed] : removed;
  let start = 0;
  let end = characters.length;
  while (left && start < end && isRemoved(listed, characters[start])) start++;
  while (right && start < end && isRemoved(listed, characters[end - 1])) end--;
  return typeof characters === "string" ? text.slice(start, end) : characters.slice(start, end).join("");
}

/** @type {(listed: any, character: string) => boolean} */
function isListed(listed, character) {
  return listed.includes(character);
}

/** @type {(space: any, character: string) => boolean} */
function isMatched(space, character) {
  return (character <= " " || character >= "\x7f") && space.test(character);
}

/** @type {(text: string, old: string, replacement: string, count?: number) => string} */
export function replaceText(text, old, replacement, count = -1) {
  const limit = readLimit(count);
  if (!text.includes(old)) return text;
  if (old !== "") return splitText(text, old, count).join(replacement);
  return [...text, ""].map((character, index) => (index < limit ? replacement + character : character)).join("");
}

/** @type {(text: string, count: number) => string} */
export function repeatText(text, count) {
  if (!isInt(count)) throw new TypeError(`can't multiply sequence by non-int of type '${getPlainTypeName(count)}'`);
  const size = Math.max(intToSize(count), 0);
  if (text.length * size < 2 ** 29) return text.repeat(size);
  throw text.length * size >= 2 ** 63 ? new OverflowError("repeated string is too long") : new MemoryError();
}

/** @type {(text: string) => string} */
export function reverseText(text) {
  return [...text].reverse().join("");
}

/** @type {(text: string) => string} */
export function lowerText(text) {
  return hasLatestUnicode ? text.toLowerCase() : convertKnownCharacters(text, (part) => part.toLowerCase());
}

/** @type {(text: string) => string} */
export function upperText(text) {
  return hasLatestUnicode ? text.toUpperCase() : convertKnownCharacters(text, (part) => part.toUpperCase());
}
