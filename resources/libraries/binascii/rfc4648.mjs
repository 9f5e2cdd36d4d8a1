// Base64 and Base32, in which each character holds a fixed number of bits.
import { bool, bufferOf, bytesOf, signature } from "../../runtime/index.mjs";
import { base64ContinuesAfterPadding, base64RejectsExcessPadding } from "../../runtime/versions.mjs";
import {
  raiseBinasciiError,
  readAlphabet,
  readAsciiArgument,
  readDecodingAlphabet,
  readIgnoredCharacters,
  readLineWidth,
  wrapLines,
} from "./common.mjs";

export const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
export const BASE32_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** @typedef {{ name: string, bitCount: number, groupLength: number, invalidLengths: string }} Radix */
/** @typedef {Record<string, unknown>} Options */

const BASE64 = { name: "base64", bitCount: 6, groupLength: 4, invalidLengths: "1" };
const BASE32 = { name: "base32", bitCount: 5, groupLength: 8, invalidLengths: "1, 3, or 6" };

/** @param {Uint8Array} data @param {string} alphabet @param {number} bitCount */
function encodeBits(data, alphabet, bitCount) {
  const mask = (1 << bitCount) - 1;
  let [text, pending, pendingBitCount] = ["", 0, 0];
  for (const byte of data) {
    pending = (pending << 8) | byte;
    for (pendingBitCount += 8; pendingBitCount >= bitCount; pendingBitCount -= bitCount) {
      text += alphabet[(pending >> (pendingBitCount - bitCount)) & mask];
    }
  }
  return pendingBitCount > 0 ? text + alphabet[(pending << (bitCount - pendingBitCount)) & mask] : text;
}

/** @param {number[]} digits @param {number} bitCount @param {boolean} [isCanonical] */
function decodeBits(digits, bitCount, isCanonical = false) {
  const data = new Uint8Array(Math.floor((digits.length * bitCount) / 8));
  let [offset, pending, pendingBitCount] = [0, 0, 0];
  for (const digit of digits) {
    pending = (pending << bitCount) | digit;
    pendingBitCount += bitCount;
    if (pendingBitCount >= 8) data[offset++] = pending >> (pendingBitCount -= 8);
  }
  if (isCanonical && pending & ((1 << pendingBitCount) - 1)) raiseBinasciiError("Non-zero padding bits");
  return data;
}

/** @param {Radix} radix @param {Uint8Array} data @param {string} alphabet @param {Options} options */
function encodeGroups({ bitCount, groupLength }, data, alphabet, { padded = true, wrapcol = 0 }) {
  const text = encodeBits(data, alphabet, bitCount);
  const length = bool(padded) ? Math.ceil(text.length / groupLength) * groupLength : 0;
  return wrapLines(text.padEnd(length, "="), readLineWidth(wrapcol, groupLength));
}

// A final group is invalid if its last character contributes to no byte.
/** @param {Radix} radix @param {number} digitCount */
function isInvalidLength({ bitCount }, digitCount) {
  return (digitCount * bitCount) % 8 >= bitCount;
}

/** @param {Radix} radix @param {number[]} digits @param {number} padCount @param {Options} options */
function finishDecoding(radix, digits, padCount, { padded = true, canonical = false }) {
  const { name, bitCount, groupLength, invalidLengths } = radix;
  if (isInvalidLength(radix, digits.length)) {
    raiseBinasciiError(
      `Invalid ${name}-encoded string: number of data characters (${digits.length}) ` +
        `cannot be ${invalidLengths} more than a multiple of ${groupLength}`,
    );
  }
  const remainder = digits.length % groupLength;
  if (bool(padded) && remainder > 0 && remainder + padCount < groupLength) raiseBinasciiError("Incorrect padding");
  return decodeBits(digits, bitCount, bool(canonical));
}

/** @param {Radix} radix @param {string} text @param {string} alphabet @param {boolean} isStrict @param {Options} options */
function decodeGroups(radix, text, alphabet, isStrict, options) {
  const { padded = true, ignorechars } = options;
  const [isPadded, ignored] = [bool(padded), readIgnoredCharacters(ignorechars)];
  const checksPadding = isStrict && !ignored.includes("=");
  /** @type {number[]} */
  const digits = [];
  let padCount = 0;
  for (const character of text) {
    const remainder = digits.length % radix.groupLength;
    if (isPadded && character === "=") {
      padCount++;
      if (!checksPadding) continue;
      if (isInvalidLength(radix, remainder)) break;
      if (remainder > 0 && remainder + padCount <= radix.groupLength) continue;
      raiseBinasciiError(`${digits.length === 0 ? "Leading" : "Excess"} padding not allowed`);
    }
    const digit = alphabet.lastIndexOf(character);
    if (digit < 0) {
      if (!isStrict || ignored.includes(character)) continue;
      raiseBinasciiError(character === "=" ? "Padding not allowed" : `Only ${radix.name} data is allowed`);
    }
    if (padCount > 0 && checksPadding) {
      const isComplete = remainder + padCount === radix.groupLength;
      raiseBinasciiError(isComplete ? "Excess data after padding" : "Discontinuous padding not allowed");
    }
    digits.push(digit);
    // In Base32, ignored padding counts until the end of its group.
    if (radix === BASE64 || remainder === 7) padCount = 0;
  }
  return finishDecoding(radix, digits, padCount, options);
}

// The older decoder, which stops at the first complete padding.
/** @param {string} text @param {boolean} isStrict */
function decodeBase64UntilPadding(text, isStrict) {
  if (isStrict && text[0] === "=") raiseBinasciiError("Leading padding not allowed");
  /** @type {number[]} */
  const digits = [];
  let [padCount, hasPadding] = [0, false];
  for (let index = 0; index < text.length; index++) {
    const remainder = digits.length % 4;
    if (text[index] === "=") {
      hasPadding = true;
      if (isStrict && base64RejectsExcessPadding && remainder === 0) raiseBinasciiError("Excess padding not allowed");
      if (remainder < 2 || remainder + ++padCount < 4) continue;
      if (isStrict && index + 1 < text.length) raiseBinasciiError("Excess data after padding");
      break;
    }
    const digit = BASE64_DIGITS.indexOf(text[index]);
    if (digit >= 0) {
      if (isStrict && hasPadding) raiseBinasciiError("Discontinuous padding not allowed");
      digits.push(digit);
      padCount = 0;
    } else if (isStrict) raiseBinasciiError("Only base64 data is allowed");
  }
  return finishDecoding(BASE64, digits, padCount, {});
}

/** @param {unknown} data @param {Options} options */
export function b2a_base64(data, options = {}) {
  const { newline = true, alphabet } = options;
  const text = encodeGroups(BASE64, bufferOf(data), readAlphabet(alphabet, BASE64_DIGITS), options);
  return bytesOf(bool(newline) ? `${text}\n` : text);
}
signature(b2a_base64, "data, /, *, padded=, wrapcol=, newline=, alphabet=");

/** @param {unknown} data @param {Options} options */
export function a2b_base64(data, options = {}) {
  const { strict_mode = options.ignorechars !== undefined, alphabet } = options;
  const [text, isStrict] = [readAsciiArgument(data), bool(strict_mode)];
  if (!base64ContinuesAfterPadding) return decodeBase64UntilPadding(text, isStrict);
  return decodeGroups(BASE64, text, readDecodingAlphabet("a2b_base64", alphabet, BASE64_DIGITS), isStrict, options);
}
signature(a2b_base64, "data, /, *, strict_mode=, padded=, alphabet=, ignorechars=, canonical=");

/** @param {unknown} data @param {Options} options */
export function b2a_base32(data, options = {}) {
  return bytesOf(encodeGroups(BASE32, bufferOf(data), readAlphabet(options.alphabet, BASE32_DIGITS), options));
}
signature(b2a_base32, "data, /, *, padded=, wrapcol=, alphabet=");

/** @param {unknown} data @param {Options} options */
export function a2b_base32(data, options = {}) {
  const text = readAsciiArgument(data);
  return decodeGroups(BASE32, text, readDecodingAlphabet("a2b_base32", options.alphabet, BASE32_DIGITS), true, options);
}
signature(a2b_base32, "data, /, *, padded=, alphabet=, ignorechars=, canonical=");
