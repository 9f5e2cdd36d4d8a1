// Searching in strings.
import { codePointIndex, hasPairs, sliceCodePoints, textLength, unitOffset } from "./code-points.mjs";
import { resolveSearchBounds } from "./indices.mjs";
import { isWord } from "./numbers.mjs";

/** @type {(text: string, part: string) => boolean} */
export function containsText(text, part) {
  return text.includes(part);
}

/** @type {(text: string, part: string, start?: number | null, stop?: number | null) => number} */
export function findText(text, part, start = null, stop = null) {
  if (stop === null && (start === null || (isWord(start) && start >= 0)) && !hasPairs(text)) {
    return (start ?? 0) > text.length ? -1 : text.indexOf(part, start ?? 0);
  }
  return searchText(text, part, start, stop, false);
}

/** @type {(text: string, part: string, start: number | null, stop: number | null, fromEnd: boolean) => number} */
export function searchText(text, part, start, stop, fromEnd) {
  const searched = getSearchRange(text, start, stop);
  if (searched === null) return -1;
  const offset = fromEnd ? searched[0].lastIndexOf(part) : searched[0].indexOf(part);
  return offset < 0 ? -1 : codePointIndex(text, searched[1] + offset);
}

// The part of `text` between the bounds and its offset in UTF-16 units, or null if the bounds cross.
/** @type {(text: string, start: number | null, stop: number | null) => [string, number] | null} */
export function getSearchRange(text, start, stop) {
  if (start === null && stop === null) return [text, 0];
  const [from, to] = resolveSearchBounds(textLength(text), start, stop);
  return from > to ? null : [sliceCodePoints(text, from, to), unitOffset(text, from)];
}

/** @type {(text: string, prefix: string, start?: number | null) => boolean} */
export function startsWithText(text, prefix, start = null) {
  if (start !== null) return startsWithTextAt(text, prefix, start);
  if (prefix === "" || prefix.length > text.length) return prefix === "";
  return text.charCodeAt(0) === prefix.charCodeAt(0) && text.startsWith(prefix);
}

/** @type {(text: string, prefix: string, start: number) => boolean} */
function startsWithTextAt(text, prefix, start) {
  if (isWord(start) && start >= 0 && !hasPairs(text)) return start <= text.length && text.startsWith(prefix, start);
  return getSearchRange(text, start, null)?.[0].startsWith(prefix) ?? false;
}

/** @type {(text: string, suffix: string) => boolean} */
export function endsWithText(text, suffix) {
  if (suffix === "" || suffix.length > text.length) return suffix === "";
  return text.charCodeAt(text.length - 1) === suffix.charCodeAt(suffix.length - 1) && text.endsWith(suffix);
}

/** @type {(text: string, prefixes: readonly string[]) => boolean} */
export function startsWithAny(text, prefixes) {
  for (let index = 0; index < prefixes.length; index++) if (startsWithText(text, prefixes[index])) return true;
  return false;
}

/** @type {(text: string, suffixes: readonly string[]) => boolean} */
export function endsWithAny(text, suffixes) {
  for (let index = 0; index < suffixes.length; index++) if (endsWithText(text, suffixes[index])) return true;
  return false;
}
