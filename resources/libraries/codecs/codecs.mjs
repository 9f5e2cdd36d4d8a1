import {
  bool,
  bufferOf,
  callable,
  codecRegistry,
  decode as decodeText,
  decodeByTable,
  encode as encodeText,
  encodeByTable,
  encodingName,
  isString,
  joinBuffers,
  latin1Text,
  len,
  LookupError,
  recoverDecoding,
  recoverEncoding,
  registeredCodec,
  runCodec,
  signature,
  sliceOf,
  tableCodec,
  textArgument,
  tuple,
  tupleOf,
  TypeError,
  UnicodeDecodeError,
  untranslated,
  unwrap,
} from "../../runtime/index.mjs";
import { a2b_base64, b2a_base64, hexlify, unhexlify } from "../binascii/binascii.mjs";

function rot13(text) {
  return textArgument(text).replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (/[a-m]/i.test(letter) ? 13 : -13)),
  );
}

function base64Lines(given) {
  const data = bufferOf(given);
  return joinBuffers(
    Array.from({ length: Math.ceil(data.length / 57) }, (_, i) => b2a_base64(data.subarray(57 * i, 57 * i + 57))),
  );
}

/** The encoder and decoder of a codec that is not between text and bytes. */
function transformOf(encoding) {
  if (/^rot[-_]?13$/i.test(encoding)) return [rot13, rot13];
  if (/^hex([-_]codec)?$/i.test(encoding)) return [hexlify, unhexlify];
  return /^base[-_]?64([-_]codec)?$/i.test(encoding) ? [base64Lines, a2b_base64] : undefined;
}

export function encode(value, encoding = "utf-8", errors = "strict") {
  const transform = transformOf(encoding)?.[0];
  if (transform) return runCodec("encoding", encoding, () => transform(value));
  return encodeText(textArgument(value, "encode() argument 1"), encoding, errors);
}
signature(encode, "obj, encoding=, errors=");

export function decode(value, encoding = "utf-8", errors = "strict") {
  const takesText = isString(unwrap(value)) && encodingName(encoding)?.endsWith("escape");
  const transform = transformOf(encoding)?.[1];
  if (transform) return runCodec("decoding", encoding, () => transform(value));
  return decodeText(takesText ? encodeText(unwrap(value)) : bufferOf(value), encoding, errors);
}
signature(decode, "obj, encoding=, errors=");

export { registeredCodec as _registered };

export function register(search) {
  if (!callable(search)) throw new TypeError("argument must be callable");
  codecRegistry.searches.push(search);
  return null;
}

export function unregister(search) {
  if (codecRegistry.searches.includes(search)) codecRegistry.searches.splice(codecRegistry.searches.indexOf(search), 1);
  return null;
}

/** The name that `lookup` reports for a built-in codec. */
export function _standard_name(encoding) {
  const name = encodingName(textArgument(encoding, "lookup() argument"));
  if (tableCodec(encoding)) return tableCodec(encoding).name;
  if (name === undefined && !transformOf(encoding)) encodeText("", encoding); // Raises what is due.
  return name === "latin-1" ? "iso8859-1" : (name ?? { r: "rot-13", h: "hex", b: "base64" }[encoding[0].toLowerCase()]);
}

export function register_error(name, handler) {
  if (!callable(handler)) throw new TypeError("handler must be callable");
  codecRegistry.handlers.set(textArgument(name), handler);
  return null;
}

export function lookup_error(name) {
  if (codecRegistry.handlers.has(name)) return codecRegistry.handlers.get(name);
  if (!/^(strict|ignore|(|xmlcharref|backslash|name)replace|surrogate(escape|pass))$/.test(name)) {
    throw new LookupError(`unknown error handler name '${name}'`);
  }
  return (error) => {
    if (name === "strict") throw error;
    const { encoding, object, start, end, reason } = error;
    if (error instanceof UnicodeDecodeError) return tuple(recoverDecoding(name, encoding, object, start, end, reason));
    const codes = Array.from(object, (character) => character.codePointAt(0));
    return tuple(recoverEncoding(name, { encoding, text: object, start, end, reason }, codes));
  };
}

/** How many bytes at the start of `data` can be decoded before more arrive. */
export function _complete_length(given, encoding) {
  const [data, name] = [bufferOf(given), encodingName(encoding) ?? ""];
  if (tableCodec(encoding)) return tableCodec(encoding).completeLength(data);
  if (name.startsWith("utf-8")) {
    const unfinished = /([\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/.exec(
      latin1Text(data.subarray(-3)),
    );
    return data.length - (unfinished?.[0].length ?? 0);
  }
  if (name.startsWith("utf-32")) return data.length & ~3;
  if (!name.startsWith("utf-16")) return data.length;
  const whole = data.length & ~1;
  return data[whole - (name.endsWith("be") ? 2 : 1)] >> 2 === 0x36 ? whole - 2 : whole;
}

function encoderOf(encoding) {
  return (text, errors = null) => tupleOf(encode(text, encoding, errors ?? "strict"), len(text));
}

function decoderOf(encoding) {
  return (data, errors = null, final = false) => {
    const length = bool(final) || isString(data) ? len(data) : _complete_length(data, encoding);
    return tupleOf(decode(sliceOf(data, 0, length), encoding, errors ?? "strict"), length);
  };
}

export const ascii_encode = encoderOf("ascii");
export const ascii_decode = decoderOf("ascii");
export const latin_1_encode = encoderOf("latin_1");
export const latin_1_decode = decoderOf("latin_1");
export const utf_8_encode = encoderOf("utf_8");
export const utf_8_decode = decoderOf("utf_8");
export const utf_16_be_encode = encoderOf("utf_16_be");
export const utf_16_be_decode = decoderOf("utf_16_be");
export const utf_16_le_encode = encoderOf("utf_16_le");
export const utf_16_le_decode = decoderOf("utf_16_le");
export const utf_32_be_encode = encoderOf("utf_32_be");
export const utf_32_be_decode = decoderOf("utf_32_be");
export const utf_32_le_encode = encoderOf("utf_32_le");
export const utf_32_le_decode = decoderOf("utf_32_le");
export const unicode_escape_encode = encoderOf("unicode_escape");
export const unicode_escape_decode = decoderOf("unicode_escape");
export const raw_unicode_escape_encode = encoderOf("raw_unicode_escape");
export const raw_unicode_escape_decode = decoderOf("raw_unicode_escape");

// A table is a string with the character of each byte, and serves for encoding too.
export const charmap_build = (table) => textArgument(table);

function tableArgument(table = null) {
  if (table === null) return latin1Text(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return isString(table) ? table : untranslated("a character map that is not a string");
}

export function charmap_encode(text, errors, table) {
  return tupleOf(encodeByTable(textArgument(text), errors ?? "strict", tableArgument(table)), len(text));
}

export function charmap_decode(data, errors, table) {
  return tupleOf(decodeByTable(bufferOf(data), errors ?? "strict", tableArgument(table)), len(data));
}
