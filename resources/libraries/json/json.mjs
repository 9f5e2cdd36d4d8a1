import {
  bool,
  bufferOf,
  call,
  callMethod,
  codePointIndex,
  declareClass,
  getattr,
  isBytesOrArray,
  isString,
  keywords,
  latin1Text,
  PyObject,
  setattr,
  signature,
  textArgument,
  toArray,
  tupleOf,
  TypeError,
  typeName,
  unitOffset,
  unpack,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import { jsonHasArrayHook } from "../../runtime/versions.mjs";
import { JSONDecodeError, JsonReader } from "./decoding.mjs";
import { encodeJson, quoteJson, refuseToSerialise } from "./encoding.mjs";

export { JSONDecodeError };

const ENCODER_DEFAULTS = {
  skipkeys: false,
  ensure_ascii: true,
  check_circular: true,
  allow_nan: true,
  indent: null,
  separators: null,
  default: null,
  sort_keys: false,
};

export class JSONEncoder extends PyObject {
  __init__(options = {}) {
    const { separators, default: fallback, ...settings } = { ...ENCODER_DEFAULTS, ...options };
    Object.assign(this, settings);
    if (separators !== null) [this.item_separator, this.key_separator] = unpack(separators, 2);
    else if (this.indent !== null) this.item_separator = ",";
    if (fallback !== null) setattr(this, "default", fallback);
  }

  default(value) {
    return refuseToSerialise(value);
  }

  encode(value) {
    return toArray(callMethod(this, "iterencode", value, keywords({ _one_shot: true }))).join("");
  }

  *iterencode(value, isOneShot = false) {
    const separators = [getattr(this, "item_separator"), getattr(this, "key_separator")];
    yield encodeJson(value, { ...this, separators, default: getattr(this, "default") }, bool(isOneShot));
  }

  static item_separator = ", ";
  static key_separator = ": ";
}
declareClass(JSONEncoder, "json.encoder", {
  __init__: "*, skipkeys=, ensure_ascii=, check_circular=, allow_nan=, sort_keys=, indent=, separators=, default=",
  default: "o",
  encode: "o",
  iterencode: "o, _one_shot=",
});

export class JSONDecoder extends PyObject {
  __init__(options = {}) {
    Object.assign(this, { object_hook: null, object_pairs_hook: null, strict: true }, options);
    if (jsonHasArrayHook) Object.assign(this, { array_hook: null }, options);
  }

  decode(text) {
    return new JsonReader(textArgument(text), 0, this).document();
  }

  raw_decode(text, index = 0) {
    if (index < 0) throw new ValueError("idx cannot be negative");
    const reader = new JsonReader(textArgument(text), unitOffset(text, index), this);
    return tupleOf(reader.value(), codePointIndex(text, reader.position));
  }
}
declareClass(JSONDecoder, "json.decoder", {
  __init__: "*, object_hook=, parse_float=, parse_int=, parse_constant=, strict=, object_pairs_hook=, array_hook=",
  decode: "s",
  raw_decode: "s, idx=",
});

function checkOptions(options, known, owner) {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`${owner}.__init__() got an unexpected keyword argument '${unknown}'`);
  return options;
}

// `dumps` is a one-shot encoding and `dump` is not, which changes CPython's error messages.
/** @param {unknown} value @param {boolean} isOneShot @param {Record<string, unknown>} options */
function serialize(value, isOneShot, { cls = null, ...options } = {}) {
  if (cls === null) {
    return encodeJson(value, checkOptions(options, Object.keys(ENCODER_DEFAULTS), "JSONEncoder"), isOneShot);
  }
  const encoder = call(cls, keywords({ ...ENCODER_DEFAULTS, ...options }));
  return isOneShot ? callMethod(encoder, "encode", value) : toArray(callMethod(encoder, "iterencode", value)).join("");
}

export function dumps(value, options) {
  return serialize(value, true, options);
}
signature(dumps, "obj, **kw");

export function dump(value, file, options) {
  callMethod(file, "write", serialize(value, false, options));
  return null;
}
signature(dump, "obj, fp, **kw");

/** JSON's own rule: the zero bytes among the first four tell the encoding. */
export function detect_encoding(data) {
  const start = latin1Text(bufferOf(data).subarray(0, 4));
  const patterns = {
    "utf-32": /^(\0\0\xfe\xff|\xff\xfe\0\0)/,
    "utf-16": /^(\xfe\xff|\xff\xfe)/,
    "utf-8-sig": /^\xef\xbb\xbf/,
    "utf-32-be": /^\0\0../s,
    "utf-16-be": /^\0.(..)?$/s,
    "utf-32-le": /^.\0\0\0/s,
    "utf-16-le": /^.\0(..)?$/s,
  };
  return Object.keys(patterns).find((name) => patterns[name].test(start)) ?? "utf-8";
}

export function loads(source, { cls = null, ...options } = {}) {
  let text = unwrap(source);
  if (isString(text) && text.startsWith("\ufeff"))
    throw new JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", text, 0);
  if (!isString(text)) {
    if (!isBytesOrArray(text))
      throw new TypeError(`the JSON object must be str, bytes or bytearray, not ${typeName(source)}`);
    text = callMethod(bufferOf(text), "decode", detect_encoding(text), "surrogatepass");
  }
  if (cls !== null) return callMethod(call(cls, keywords(options)), "decode", text);
  const known = ["object_hook", "object_pairs_hook", "parse_constant", "parse_float", "parse_int", "strict"];
  if (jsonHasArrayHook) known.push("array_hook");
  return new JsonReader(text, 0, checkOptions(options, known, "JSONDecoder")).document();
}
signature(loads, "s, **kw");

export function load(file, options) {
  return loads(callMethod(file, "read"), options);
}
signature(load, "fp, **kw");

export const encode_basestring = (text) => quoteJson(textArgument(text), false);
export const encode_basestring_ascii = (text) => quoteJson(textArgument(text), true);
