// Base85 and Ascii85, in which five characters hold four bytes.
import { bool, bufferOf, bytesOf, signature } from "../../runtime/index.mjs";
import {
  raiseBinasciiError,
  readAlphabet,
  readAsciiArgument,
  readDecodingAlphabet,
  readIgnoredCharacters,
  readLineWidth,
  wrapLines,
} from "./common.mjs";

export const BASE85_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
export const ASCII85_DIGITS = String.fromCharCode(...Array.from({ length: 85 }, (_, index) => 33 + index));
const FOUR_SPACES = 0x20202020;

/** @typedef {Record<string, unknown>} Options */

/** @param {number} word */
function splitIntoBase85Digits(word) {
  return [4, 3, 2, 1, 0].map((exponent) => Math.floor(word / 85 ** exponent) % 85);
}

// `abbreviations` maps a 32-bit word to the one character that replaces its group.
/** @param {Uint8Array} data @param {string} alphabet @param {boolean} isPadded @param {Map<number, string>} abbreviations */
function encodeWords(data, alphabet, isPadded, abbreviations) {
  let text = "";
  for (let offset = 0; offset < data.length; offset += 4) {
    const word = [0, 1, 2, 3].reduce((total, index) => total * 256 + (data[offset + index] ?? 0), 0);
    const length = isPadded ? 5 : Math.min(5, data.length - offset + 1);
    const characters = splitIntoBase85Digits(word).map((digit) => alphabet[digit]);
    text += (length === 5 && abbreviations.get(word)) || characters.slice(0, length).join("");
  }
  return text;
}

// A group of fewer than five digits is completed with the largest digit.
/** @param {number[]} group */
function combineBase85Digits(group) {
  return [0, 1, 2, 3, 4].reduce((total, index) => total * 85 + (group[index] ?? 84), 0);
}

/** @param {number[]} output @param {number[]} group @param {boolean} isCanonical */
function appendGroupBytes(output, group, isCanonical) {
  const word = combineBase85Digits(group);
  const discardedRange = 256 ** (5 - group.length);
  const canonicalDigits = splitIntoBase85Digits(word - (word % discardedRange));
  if (isCanonical && group.some((digit, index) => digit !== canonicalDigits[index])) {
    raiseBinasciiError("Non-zero padding bits");
  }
  for (let index = 1; index < group.length; index++) output.push((word >>> (32 - 8 * index)) & 255);
}

/** @param {unknown} data @param {Options} options */
export function b2a_base85(data, { pad = false, wrapcol = 0, alphabet } = {}) {
  const text = encodeWords(bufferOf(data), readAlphabet(alphabet, BASE85_DIGITS), bool(pad), new Map());
  return bytesOf(wrapLines(text, readLineWidth(wrapcol, 5)));
}
signature(b2a_base85, "data, /, *, pad=, wrapcol=, alphabet=");

/** @param {unknown} data @param {Options} options */
export function a2b_base85(data, { alphabet, ignorechars, canonical = false } = {}) {
  const text = readAsciiArgument(data);
  const digits = readDecodingAlphabet("a2b_base85", alphabet, BASE85_DIGITS);
  const ignored = readIgnoredCharacters(ignorechars);
  /** @type {number[][]} */
  const [output, group] = [[], []];
  /** @param {number} position */
  const flushGroup = (position) => {
    if (combineBase85Digits(group) > 0xffffffff) {
      raiseBinasciiError(`Base85 overflow in hunk starting at byte ${position - (position % 5)}`);
    }
    if (group.length === 1) raiseBinasciiError("Incomplete Base85 group");
    appendGroupBytes(output, group.splice(0), bool(canonical));
  };
  for (let position = 0; position < text.length; position++) {
    const digit = digits.lastIndexOf(text[position]);
    if (digit >= 0) {
      if (group.push(digit) === 5) flushGroup(position);
    } else if (!ignored.includes(text[position])) raiseBinasciiError(`bad Base85 character at position ${position}`);
  }
  if (group.length > 0) flushGroup(text.length + 4 - group.length);
  return new Uint8Array(output);
}
signature(a2b_base85, "data, /, *, alphabet=, ignorechars=, canonical=");

/** @param {unknown} data @param {Options} options */
export function b2a_ascii85(data, { foldspaces = false, wrapcol = 0, pad = false, adobe = false } = {}) {
  const abbreviations = new Map([[0, "z"]]);
  if (bool(foldspaces)) abbreviations.set(FOUR_SPACES, "y");
  const text = encodeWords(bufferOf(data), ASCII85_DIGITS, bool(pad), abbreviations);
  const width = readLineWidth(wrapcol, 1);
  if (!bool(adobe)) return bytesOf(wrapLines(text, width));
  // Neither delimiter is split across lines.
  return bytesOf(wrapLines(`<~${text}~>`, width && Math.max(width, 2)).replace(/~\n>$/, "\n~>"));
}
signature(b2a_ascii85, "data, /, *, foldspaces=, wrapcol=, pad=, adobe=");

/** @param {unknown} data @param {Options} options */
export function a2b_ascii85(data, { foldspaces = false, adobe = false, ignorechars, canonical = false } = {}) {
  let text = readAsciiArgument(data);
  const ignored = readIgnoredCharacters(ignorechars);
  if (bool(adobe)) {
    if (!text.endsWith("~>")) raiseBinasciiError("Ascii85 encoded byte sequences must end with b'~>'");
    text = text.slice(0, -2).replace(/^<~/, "");
  }
  /** @type {number[][]} */
  const [output, group] = [[], []];
  const flushGroup = () => {
    const word = combineBase85Digits(group);
    if (word > 0xffffffff) raiseBinasciiError("Ascii85 overflow");
    if (group.length === 1) raiseBinasciiError("Incomplete Ascii85 group");
    if (word === 0 && bool(canonical)) raiseBinasciiError("Non-canonical encoding, use 'z' for all-zero groups");
    appendGroupBytes(output, group.splice(0), bool(canonical));
  };
  for (const character of text) {
    const digit = ASCII85_DIGITS.indexOf(character);
    if (digit >= 0) {
      if (group.push(digit) === 5) flushGroup();
    } else if (character === "z" || (character === "y" && bool(foldspaces))) {
      if (group.length > 0) raiseBinasciiError(`'${character}' inside Ascii85 5-tuple`);
      output.push(...Array(4).fill(character === "z" ? 0 : 32));
    } else if (!ignored.includes(character)) raiseBinasciiError(`Non-Ascii85 digit found: ${character}`);
  }
  if (group.length > 0) flushGroup();
  return new Uint8Array(output);
}
signature(a2b_ascii85, "data, /, *, foldspaces=, adobe=, ignorechars=, canonical=");
