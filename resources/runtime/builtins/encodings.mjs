// `str.encode` and `bytes.decode`: finding a codec by name, and handling its errors.
import { BaseException, LookupError, TypeError, UnicodeDecodeError, UnicodeEncodeError } from "../base/errors.mjs";
import { escapeCode } from "../base/text-repr.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { call } from "../core/calls.mjs";
import { unwrap } from "../core/registry.mjs";
import { textArgument } from "./arguments.mjs";
import { decodeAs, encodeAs } from "./codecs.mjs";
import { len } from "./items.mjs";
import { unpack } from "../core/unpacking.mjs";
import { setattr } from "../core/attributes.mjs";
import { typeName, typeOf } from "../core/types.mjs";
import { codecErrorsHaveNotes } from "../versions.mjs";
import { isString } from "./kinds.mjs";

// Where the codecs library adds what is registered at run time. `handlers` maps a name to a Python error handler.
// `searches` are Python functions from a name to a CodecInfo or None, for the encodings that are not built in.
export const codecRegistry = { handlers: new Map(), searches: [], named: new Map(), tables: new Map() };

// Gives `name` back, having noted the function of the package `encodings` that describes it.
export function withEncoding(name, describe) {
  if (!codecRegistry.named.has(name)) codecRegistry.named.set(name, call(describe));
  return name;
}

export function registeredCodec(name) {
  const plainName = name.toLowerCase().replace(/[ -]/g, "_");
  return codecRegistry.searches.reduce(
    (found, search) => found ?? call(search, plainName),
    codecRegistry.named.get(name) ?? null,
  );
}

export function tableCodec(name) {
  return codecRegistry.tables.get(name.toLowerCase().replace(/[^a-z\d]+/g, "_"));
}

const ENCODING_ALIASES = {
  "utf-8": /^(utf_?8|u8|utf|cp65001)$/,
  "utf-8-sig": /^utf_8_sig$/,
  ascii: /^((us_)?ascii|us|646|ansi_x3.4_1968)$/,
  "latin-1": /^(latin(_?1)?|l1|iso_?8859(_1)?|8859|cp819)$/,
  "utf-16": /^(utf_?16|u16)$/,
  "utf-16-le": /^utf_16_?le$/,
  "utf-16-be": /^utf_16_?be$/,
  "utf-32": /^(utf_?32|u32)$/,
  "utf-32-le": /^utf_32_?le$/,
  "utf-32-be": /^utf_32_?be$/,
  cp1252: /^(cp|windows_)?1252$/,
  "unicode-escape": /^unicode_escape$/,
  "raw-unicode-escape": /^raw_unicode_escape$/,
};

// The usual name of a built-in encoding, or undefined.
export function encodingName(given) {
  const name = given
    .toLowerCase()
    .replace(/[^a-z\d.]+/g, "_")
    .replace(/^_|_$/g, "");
  return Object.keys(ENCODING_ALIASES).find((each) => ENCODING_ALIASES[each].test(name));
}

// Python has more encodings than are built in here, so only a name that is like none of them is a LookupError.
const OTHER_ENCODINGS =
  /^(cp|ms|ibm|windows|iso|latin|l\d|koi|kz|pt|mac|euc|gb|big5|s(hift)?_?-?jis|hz|hp|johab|ks|tis|thai|uhc|utf.?7|u7|idna|punycode|charmap|palmos|cs|\d|arabic|chinese|cyrillic|greek|hebrew|korean|ebcdic|roman8)/i;

// Calls `convert`, and names the codec in an exception that it raises.
/** @param {string} operation @param {string} encoding @param {() => any} convert */
export function runCodec(operation, encoding, convert) {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof BaseException)) throw error;
    const note = `${operation} with '${encoding}' codec failed`;
    if (codecErrorsHaveNotes) error.add_note(note);
    const hasOnlyMessage = error.args.length <= 1 && error.args.every(isString) && Object.keys(error).length === 0;
    if (codecErrorsHaveNotes || !hasOnlyMessage) throw error;
    const wrapper = call(typeOf(error), `${note} (${typeName(error)}: ${error.args[0] ?? ""})`);
    setattr(wrapper, "__cause__", error);
    throw wrapper;
  }
}

function otherCodec(name) {
  const codec = registeredCodec(name);
  const side = (index) => (value, errors) =>
    runCodec(index === 0 ? "encoding" : "decoding", name, () => unpack(call(codec[index], value, errors), 2)[0]);
  if (codec) return { encode: side(0), decode: side(1) };
  if (tableCodec(name)) return tableCodec(name);
  if (OTHER_ENCODINGS.test(name)) untranslated(`the encoding ${name}`);
  throw new LookupError(`unknown encoding: ${name}`);
}

export function encode(text, encoding = "utf-8", givenErrors = "strict") {
  const given = textArgument(encoding, "encode() argument 'encoding'");
  const errors = textArgument(givenErrors, "encode() argument 'errors'");
  const name = given === "utf-8" ? given : encodingName(given);
  return name === undefined ? otherCodec(given).encode(text, errors) : encodeAs(name, text, errors);
}

export function decode(data, encoding = "utf-8", givenErrors = "strict") {
  const given = textArgument(encoding, "decode() argument 'encoding'");
  const errors = textArgument(givenErrors, "decode() argument 'errors'");
  const name = given === "utf-8" ? given : encodingName(given);
  if (data.length === 0) return "";
  return name === undefined ? otherCodec(given).decode(data, errors) : decodeAs(name, data, errors);
}

// What a handler of the user's answers: [replacement, position to go on from].
function askHandler(errors, error) {
  if (errors === "namereplace") untranslated("the error handler namereplace");
  const handler = codecRegistry.handlers.get(errors);
  if (!handler) throw new LookupError(`unknown error handler name '${errors}'`);
  const [replacement, position] = unpack(call(handler, error), 2);
  return [unwrap(replacement), position < 0 ? position + len(error.object) : position];
}

// [replacement, position] for the code points from start to end that a codec cannot encode.
export function recoverEncoding(errors, failure, codes) {
  const { encoding, text, start, end, reason } = failure;
  const bad = codes.slice(start, end);
  if (errors === "ignore") return ["", end];
  if (errors === "replace") return ["?".repeat(bad.length), end];
  if (errors === "backslashreplace") return [bad.map(escapeCode).join(""), end];
  if (errors === "xmlcharrefreplace") return [bad.map((code) => `&#${code};`).join(""), end];
  const isEscape = (code) => code >= 0xdc80 && code <= 0xdcff;
  if (errors === "surrogateescape" && isEscape(bad[0]) && !/^utf-(16|32)/.test(encoding)) {
    const count = bad.every(isEscape) ? bad.length : bad.findIndex((code) => !isEscape(code));
    return [Uint8Array.from(bad.slice(0, count)), start + count];
  }
  const error = new UnicodeEncodeError(encoding, text, start, end, reason);
  if (["strict", "surrogateescape", "surrogatepass"].includes(errors)) throw error;
  return askHandler(errors, error);
}

// [replacement, position] for the bytes from start to end that a codec cannot decode.
export function recoverDecoding(errors, encoding, data, start, end, reason) {
  const bad = [...data.subarray(start, end)];
  if (errors === "ignore") return ["", end];
  if (errors === "replace") return ["\ufffd", end];
  if (errors === "backslashreplace") return [bad.map(escapeCode).join(""), end];
  if (errors === "surrogateescape" && bad[0] >= 0x80) {
    const escaped = bad.every((byte) => byte >= 0x80)
      ? bad
      : bad.slice(
          0,
          bad.findIndex((byte) => byte < 0x80),
        );
    return [String.fromCharCode(...escaped.map((byte) => 0xdc00 + byte)), start + escaped.length];
  }
  const error = new UnicodeDecodeError(encoding, data.slice(), start, end, reason);
  if (["strict", "surrogateescape", "surrogatepass"].includes(errors)) throw error;
  if (errors === "xmlcharrefreplace")
    throw new TypeError("don't know how to handle UnicodeDecodeError in error callback");
  return askHandler(errors, error);
}
