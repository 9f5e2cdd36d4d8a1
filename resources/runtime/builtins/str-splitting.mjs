// Splitting and padding of plain strings. The methods of bytes use these on Latin-1 text.
import { textLength } from "../base/code-points.mjs";
import { resolveSearchBounds } from "../base/indices.mjs";
import { checkSeparator, SPACE, splitAtSeparators } from "../base/text-editing.mjs";
import { toSize } from "./numbers.mjs";
import { toOptionalIndex } from "./slice.mjs";

export const LINE_BREAK = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;

export function splitTextFromEnd(text, separator, maxSplit, space = SPACE) {
  const backwards = (part) => part.split("").reverse().join("");
  return splitAtSeparators(backwards(text), separator && backwards(separator), maxSplit, space)
    .map(backwards)
    .reverse();
}

export function splitLines(text, keepEnds, lineBreak = LINE_BREAK) {
  const lines = [];
  let start = 0;
  for (const { index, 0: end } of text.matchAll(lineBreak)) {
    lines.push(text.slice(start, keepEnds ? index + end.length : index));
    start = index + end.length;
  }
  if (start < text.length) lines.push(text.slice(start));
  return lines;
}

export function partitionText(text, separator, fromEnd) {
  checkSeparator(separator);
  const index = fromEnd ? text.lastIndexOf(separator) : text.indexOf(separator);
  if (index < 0) return fromEnd ? ["", "", text] : [text, "", ""];
  return [text.slice(0, index), separator, text.slice(index + separator.length)];
}

export function countText(text, part) {
  if (part === "") return textLength(text) + 1;
  let count = 0;
  for (let i = text.indexOf(part); i >= 0; i = text.indexOf(part, i + part.length)) count++;
  return count;
}

// `align` is one of "<", "^" and ">".
export function padText(text, givenWidth, fill, align) {
  const width = toSize(givenWidth);
  const spare = Math.max(width - textLength(text), 0);
  const before = align === "<" ? 0 : align === ">" ? spare : (spare >> 1) + (spare & width & 1);
  return fill.repeat(before) + text + fill.repeat(spare - before);
}

export function zeroFill(text, width) {
  const sign = /^[-+]?/.exec(text)[0];
  return sign + padText(text.slice(sign.length), toSize(width) - sign.length, "0", ">");
}

export function expandTabs(text, tabSize) {
  const size = toSize(tabSize);
  let [result, column] = ["", 0];
  for (const character of text) {
    const width = character !== "\t" ? 1 : size > 0 ? size - (column % size) : 0;
    result += character === "\t" ? " ".repeat(width) : character;
    column = character === "\n" || character === "\r" ? 0 : column + width;
  }
  return result;
}

// [start, end] as `find` and its kin read them. The start may lie beyond the end.
export function searchBounds(length, start, end) {
  return resolveSearchBounds(length, toOptionalIndex(start), toOptionalIndex(end));
}
