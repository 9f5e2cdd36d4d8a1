// Access to the bytes of anything bytes-like, and Latin-1 text as their other form.
import { TypeError, ValueError } from "../base/errors.mjs";
import { unwrap } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { isByteArray } from "./bytearray.mjs";
import { isIterable } from "./comparisons.mjs";
import { encode } from "./encodings.mjs";
import { isString } from "./kinds.mjs";
import { hasIndex, toIndex, toSize } from "./numbers.mjs";
import { collect } from "../core/comprehensions.mjs";

// The method by which an object that is not a Uint8Array gives a view of its bytes.
export const BUFFER = Symbol.for("python.buffer");

export function isBuffer(x) {
  return x instanceof Uint8Array || x?.[BUFFER] !== undefined;
}

export function isBytesOrArray(x) {
  return x instanceof Uint8Array || isByteArray(x);
}

// A plain Uint8Array that shares the object's memory.
export function bufferOf(x) {
  if (x instanceof Uint8Array)
    return x.constructor === Uint8Array ? x : new Uint8Array(x.buffer, x.byteOffset, x.length);
  if (!isBuffer(x)) throw new TypeError(`a bytes-like object is required, not '${typeName(x)}'`);
  return x[BUFFER]();
}

export function bytesOf(text) {
  const data = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) data[i] = text.charCodeAt(i);
  return data;
}

// The string of these UTF-16 units, which for bytes is their Latin-1 text.
export function latin1Text(data) {
  let text = "";
  if (data.length < 32) {
    for (let i = 0; i < data.length; i++) text += String.fromCharCode(data[i]);
    return text;
  }
  for (let i = 0; i < data.length; i += 8192) text += String.fromCharCode.apply(null, data.subarray(i, i + 8192));
  return text;
}

export function joinBuffers(parts) {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export function compareBuffers(a, b) {
  for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}

export function hexDigits(data) {
  return Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function toByte(x, message = "byte must be in range(0, 256)") {
  const value = toIndex(x);
  if (value < 0 || value > 255) throw new ValueError(message);
  return value;
}

// A new Uint8Array from the arguments of `bytes` or `bytearray`, which `kind` names.
export function newBuffer(kind, source, encoding, errors) {
  if (isString(unwrap(source))) {
    if (encoding === undefined) throw new TypeError("string argument without an encoding");
    return encode(unwrap(source), encoding, errors);
  }
  if (encoding !== undefined || errors !== undefined) {
    throw new TypeError(`${encoding === undefined ? "errors" : "encoding"} without a string argument`);
  }
  if (source === undefined) return new Uint8Array(0);
  if (isBuffer(source)) return bufferOf(source).slice();
  if (hasIndex(source)) {
    const size = toSize(source);
    if (size < 0) throw new ValueError("negative count");
    return new Uint8Array(size);
  }
  if (!isIterable(source)) throw new TypeError(`cannot convert '${typeName(source)}' object to ${kind}`);
  const message = `${kind === "bytes" ? "bytes" : "byte"} must be in range(0, 256)`;
  return new Uint8Array(collect(source, (item) => toByte(item, message)));
}
