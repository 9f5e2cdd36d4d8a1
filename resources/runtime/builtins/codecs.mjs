// The built-in encodings.
import { checkJoinedSurrogates, forgetJoinedSurrogates } from "../base/surrogates.mjs";
import { escapeCharacter } from "../base/text-repr.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { bytesOf, joinBuffers, latin1Text } from "./buffers.mjs";
import { recoverDecoding, recoverEncoding } from "./encodings.mjs";
import { isString } from "./kinds.mjs";

// What Windows-1252 has at 0x80 to 0x9f. U+FFFE marks a byte with no meaning.
const CP1252_EXTRAS = "€\ufffe‚ƒ„…†‡ˆ‰Š‹Œ\ufffeŽ\ufffe\ufffe‘’“”•–—˜™š›œ\ufffežŸ";

function cp1252Table() {
  return Array.from({ length: 256 }, (_, byte) => CP1252_EXTRAS[byte - 0x80] ?? String.fromCharCode(byte)).join("");
}

function isSurrogate(code) {
  return code >= 0xd800 && code <= 0xdfff;
}

export function encodeAs(name, text, errors) {
  if ((name === "utf-8" || name === "ascii" || name === "latin-1") && !/[^\0-\x7f]/.test(text)) return bytesOf(text);
  if (name.startsWith("utf-16") && errors === "surrogatepass") forgetJoinedSurrogates(text);
  checkJoinedSurrogates(text);
  if (name === "utf-8" && !/\p{Cs}/u.test(text)) return new TextEncoder().encode(text);
  if (name === "utf-8-sig") return joinBuffers([bytesOf("\xef\xbb\xbf"), encodeAs("utf-8", text, errors)]);
  if (name === "cp1252") return encodeByTable(text, errors, cp1252Table());
  if (name === "unicode-escape") return bytesOf(text.replaceAll("\\", "\\\\").replace(/[^ -~]/gu, escapeCharacter));
  if (name === "raw-unicode-escape") return bytesOf(text.replace(/[^\0-\xff]/gu, escapeCharacter));
  if (name === "ascii" || name === "latin-1") {
    const limit = name === "ascii" ? 128 : 256;
    return encodeEach(name, text, errors, `ordinal not in range(${limit})`, (code) => (code < limit ? [code] : null));
  }
  const encodeCode = name === "utf-8" ? utf8Bytes : (code) => wideBytes(name, code);
  const passes = (code) => errors === "surrogatepass" || !isSurrogate(code);
  const data = encodeEach(name, text, errors, "surrogates not allowed", (code) =>
    passes(code) ? encodeCode(code) : null,
  );
  return name === "utf-16" || name === "utf-32" ? joinBuffers([encodeCode(0xfeff), data]) : data;
}

// `table` has the character of each byte.
export function encodeByTable(text, errors, table) {
  const byteOf = (code) => (code < 0xfffe ? table.indexOf(String.fromCharCode(code)) : -1);
  return encodeEach("charmap", text, errors, "character maps to <undefined>", (code) =>
    byteOf(code) < 0 ? null : [byteOf(code)],
  );
}

// `encodeCode` gives the bytes of a code point, or null.
function encodeEach(encoding, text, errors, reason, encodeCode) {
  const codes = Array.from(text, (character) => character.codePointAt(0));
  const data = [];
  for (let start = 0; start < codes.length;) {
    const encoded = encodeCode(codes[start]);
    if (encoded !== null) {
      data.push(...encoded);
      start++;
      continue;
    }
    let end = start + 1;
    while (!/^utf-(16|32)/.test(encoding) && end < codes.length && encodeCode(codes[end]) === null) end++;
    const [replacement, next] = recoverEncoding(errors, { encoding, text, start, end, reason }, codes);
    const added = isString(replacement) ? encodeEach(encoding, replacement, "strict", reason, encodeCode) : replacement;
    for (const byte of added) data.push(byte);
    start = next;
  }
  return Uint8Array.from(data);
}

function utf8Bytes(code) {
  if (code < 0x80) return [code];
  const tail = (shift) => 0x80 | ((code >> shift) & 0x3f);
  if (code < 0x800) return [0xc0 | (code >> 6), tail(0)];
  return code < 0x10000 ? [0xe0 | (code >> 12), tail(6), tail(0)] : [0xf0 | (code >> 18), tail(12), tail(6), tail(0)];
}

// The bytes of a code point in UTF-16 or UTF-32.
function wideBytes(name, code) {
  const size = name.startsWith("utf-16") ? 2 : 4;
  if (size === 2 && code > 0xffff)
    return [0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff)].flatMap((unit) => wideBytes(name, unit));
  const little = Array.from({ length: size }, (_, i) => (code >> (8 * i)) & 0xff);
  return name.endsWith("be") ? little.reverse() : little;
}

export function decodeAs(name, data, errors) {
  if (name === "latin-1" || ((name === "utf-8" || name === "ascii") && data.every((byte) => byte < 0x80)))
    return latin1Text(data);
  if (name === "utf-8") return decodeEach(name, data, errors, 0, (i) => readUtf8(data, i, errors === "surrogatepass"));
  if (name === "utf-8-sig")
    return decodeAs("utf-8", data.subarray(latin1Text(data.subarray(0, 3)) === "\xef\xbb\xbf" ? 3 : 0), errors);
  if (name === "cp1252") return decodeByTable(data, errors, cp1252Table());
  if (name === "ascii") {
    return decodeEach(name, data, errors, 0, (i) => [data[i] < 0x80 ? data[i] : "ordinal not in range(128)", i + 1]);
  }
  return name.endsWith("escape") ? decodeEscapes(data, errors, name.startsWith("raw")) : decodeWide(name, data, errors);
}

export function decodeByTable(data, errors, table) {
  const read = (i) => [
    table[data[i]] === "\ufffe" ? "character maps to <undefined>" : table.charCodeAt(data[i]),
    i + 1,
  ];
  return decodeEach("charmap", data, errors, 0, read);
}

// `read(position)` gives [outcome, end]. The outcome is a code point, null for none, or the reason for an error.
function decodeEach(encoding, data, errors, first, read) {
  let text = "";
  for (let start = first; start < data.length;) {
    const [outcome, end] = read(start);
    const [part, next] = isString(outcome)
      ? recoverDecoding(errors, encoding, data, start, end, outcome)
      : [outcome === null ? "" : String.fromCodePoint(outcome), end];
    text += part;
    start = next;
  }
  return text;
}

function readUtf8(data, start, allowSurrogates) {
  const lead = data[start];
  if (lead < 0x80) return [lead, start + 1];
  if (lead < 0xc2 || lead > 0xf4) return ["invalid start byte", start + 1];
  const size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // The second byte rules out overlong forms, surrogates and what lies beyond Unicode.
  let least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let most = lead === 0xf4 ? 0x8f : lead === 0xed && !(allowSurrogates && data[start + 2] >> 6 === 2) ? 0x9f : 0xbf;
  let code = lead & (0x7f >> size);
  for (let i = start + 1; i < start + size; i++) {
    if (i === data.length) return ["unexpected end of data", i];
    if (data[i] < least || data[i] > most) return ["invalid continuation byte", i];
    code = (code << 6) | (data[i] & 0x3f);
    [least, most] = [0x80, 0xbf];
  }
  return [code, start + size];
}

function decodeWide(name, data, errors) {
  const size = name.startsWith("utf-16") ? 2 : 4;
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const unitAt = (i, little) => (size === 2 ? view.getUint16(i, little) : view.getUint32(i, little));
  const isMarked = (little) => !name.endsWith("e") && data.length >= size && unitAt(0, little) === 0xfeff;
  const little = !name.endsWith("be") && !isMarked(false);
  const read = (i) => {
    if (i + size > data.length) return ["truncated data", data.length];
    const unit = unitAt(i, little);
    if (unit > 0x10ffff) return ["code point not in range(0x110000)", i + size];
    if (!isSurrogate(unit) || errors === "surrogatepass") return [unit, i + size];
    if (size === 4) return ["code point in surrogate code point range(0xd800, 0xe000)", i + size];
    if (unit >= 0xdc00) return ["illegal encoding", i + size];
    if (i + 4 > data.length) return ["unexpected end of data", data.length];
    const second = unitAt(i + 2, little);
    if (second >> 10 !== 0x37) return ["illegal UTF-16 surrogate", i + 2];
    return [String.fromCharCode(unit, second).codePointAt(0), i + 4];
  };
  return decodeEach(`utf-${size * 8}-${little ? "le" : "be"}`, data, errors, isMarked(little) ? size : 0, read);
}

const SIMPLE_ESCAPES = { "\n": null, "\\": 92, "'": 39, '"': 34, a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 };

function decodeEscapes(data, errors, raw) {
  const text = latin1Text(data);
  let literalAt = -1;
  const read = (i) => {
    if (text[i] !== "\\" || i === literalAt) return [data[i], i + 1];
    const letter = text[i + 1];
    const width = { x: raw ? 0 : 2, u: 4, U: 8 }[letter];
    if (width) {
      const [digits] = /^[\da-f]*/i.exec(text.slice(i + 2, i + 2 + width));
      const code = parseInt(digits, 16);
      if (digits.length < width) return [`truncated \\${letter}${"X".repeat(width)} escape`, i + 2 + digits.length];
      return [code <= 0x10ffff ? code : raw ? "\\Uxxxxxxxx out of range" : "illegal Unicode character", i + 2 + width];
    }
    if (raw) {
      literalAt = i + 1;
      return [92, i + 1];
    }
    if (letter === undefined) return ["\\ at end of string", i + 1];
    if (letter === "N") untranslated("decoding the escape \\N");
    const [octal] = /^[0-7]*/.exec(text.slice(i + 1, i + 4));
    if (octal) return [parseInt(octal, 8), i + 1 + octal.length];
    return letter in SIMPLE_ESCAPES ? [SIMPLE_ESCAPES[letter], i + 2] : [92, i + 1];
  };
  return decodeEach(raw ? "rawunicodeescape" : "unicodeescape", data, errors, 0, read);
}
