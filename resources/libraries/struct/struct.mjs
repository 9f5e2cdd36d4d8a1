// Native mode ("@") is that of a little-endian machine with 64-bit longs and pointers.
import {
  bool,
  bufferOf,
  call,
  callMethod,
  complex,
  complexOf,
  declareClass,
  defineClass,
  Exception,
  fromBigInt,
  getattr,
  isBuffer,
  isBytesOrArray,
  isInt,
  isReal,
  latin1Text,
  OverflowError,
  PyObject,
  repr,
  signature,
  special,
  toDouble,
  toFloat,
  toIndex,
  toSize,
  TypeError,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";
import {
  complexFormatCodes,
  packIntoBufferArgument,
  structChecksNativeFloatRange,
  structHasRepr,
  structHasUniformRangeErrors,
} from "../../runtime/versions.mjs";

const StructError = defineClass("error", [Exception], () => {}, { module: "struct" });
export { StructError as error };

const STANDARD_SIZES = { x: 1, c: 1, b: 1, "?": 1, s: 1, p: 1, h: 2, e: 2, i: 4, l: 4, f: 4, q: 8, d: 8 };
const NATIVE_SIZES = { ...STANDARD_SIZES, l: 8, n: 8, P: 8 };
const layouts = new Map();

function refuse(message) {
  throw call(StructError, message);
}

function readLayout(format) {
  const [, order, rest] = /^([@=<>!]?)(.*)$/s.exec(format);
  const native = order === "" || order === "@";
  const layout = { fields: [], size: 0, little: order !== ">" && order !== "!" };
  for (const [, digits, code] of rest.matchAll(/(?=\S)(\d*)(Z[fd]|.?)/gs)) {
    if (!code) refuse("repeat count given without format specifier");
    const isComplex = complexFormatCodes.includes(code);
    const sizeCode = isComplex || "BHILQN".includes(code) ? code.at(-1).toLowerCase() : code;
    const alignment = (native ? NATIVE_SIZES : STANDARD_SIZES)[sizeCode];
    if (!alignment) refuse("bad char in struct format");
    const width = isComplex ? 2 * alignment : alignment;
    const count = digits ? +digits : 1;
    const offset = native ? Math.ceil(layout.size / alignment) * alignment : layout.size;
    if (code === "s" || code === "p") layout.fields.push({ code, offset, width: count });
    else if (code !== "x")
      for (let i = 0; i < count; i++) layout.fields.push({ code, offset: offset + i * width, width, native });
    layout.size = offset + count * width;
  }
  return layout;
}

function formatText(format) {
  const text = format instanceof Uint8Array ? latin1Text(format) : unwrap(format);
  if (typeof text === "string") return text;
  throw new TypeError(`Struct() argument 1 must be a str or bytes object, not ${typeName(format)}`);
}

function layoutOf(format) {
  const text = formatText(format);
  if (layouts.size > 100) layouts.clear();
  if (!layouts.has(text)) layouts.set(text, readLayout(text));
  return layouts.get(text);
}

/** Before Python 3.12, each of the packers had its own wording. */
function olderRangeError(code, width, little, number, range) {
  const isConvertedUnsigned = code < "a" && code !== "B" && !(code === "H" && little);
  const fitsLong = number === (isConvertedUnsigned ? BigInt.asUintN : BigInt.asIntN)(64, number);
  if (!fitsLong) return width === 8 && !little ? "int too large to convert" : "argument out of range";
  const name = { b: "byte", B: "ubyte", ...(little && { h: "short", H: "ushort" }) }[code];
  return `${name ?? `'${code}'`} ${range}`;
}

function writeInteger(view, { code, offset, width }, value, little) {
  if (!special(value, "__index__")) refuse("required argument is not an integer");
  let number = BigInt(toIndex(value));
  if (code === "P" && BigInt.asIntN(64, number) === number) number = BigInt.asUintN(64, number);
  const span = 1n << BigInt(8 * width);
  const least = code >= "a" ? -span / 2n : 0n;
  if (number < least || number >= least + span) {
    const range = `format requires ${least} <= number <= ${least + span - 1n}`;
    refuse(structHasUniformRangeErrors ? `'${code}' ${range}` : olderRangeError(code, width, little, number, range));
  }
  for (let i = 0; i < width; i++, number >>= 8n)
    view.setUint8(offset + (little ? i : width - 1 - i), Number(number & 255n));
}

function writeFloat(view, { code, offset, width, native }, value, little) {
  const isTooLarge = typeof value === "bigint" && !Number.isFinite(Number(value));
  if (isTooLarge || !isReal(value)) refuse("required argument is not a float");
  const x = toDouble(value);
  view[`setFloat${8 * width}`](offset, x, little);
  const isChecked = code === "e" || !native || structChecksNativeFloatRange;
  if (isChecked && Number.isFinite(x) && !Number.isFinite(view[`getFloat${8 * width}`](offset, little))) {
    if (isInt(unwrap(value))) refuse("int too large to convert");
    throw new OverflowError(`float too large to pack with ${code} format`);
  }
}

/** @param {any} view @param {{ offset: number, width: number }} field @param {any} value @param {boolean} little */
function writeComplex(view, { offset, width }, value, little) {
  if (!isReal(value) && !special(value, "__complex__")) refuse("required argument is not a complex");
  const number = complex(value);
  view[`setFloat${4 * width}`](offset, toDouble(getattr(number, "real")), little);
  view[`setFloat${4 * width}`](offset + width / 2, toDouble(getattr(number, "imag")), little);
}

function writeBytes(data, { code, offset, width }, value) {
  const given = isBytesOrArray(value) ? bufferOf(value) : null;
  if (code === "c" && !(value instanceof Uint8Array && value.length === 1))
    refuse("char format requires a bytes object of length 1");
  if (!given) refuse(`argument for '${code}' must be a bytes object`);
  if (code !== "p") data.set(given.subarray(0, width), offset);
  else if (width) data.set([Math.min(given.length, width - 1, 255), ...given.subarray(0, width - 1)], offset);
}

function readField(view, { code, offset, width }, little) {
  const part = () => new Uint8Array(view.buffer, view.byteOffset + offset, width);
  if (code === "s" || code === "c") return part().slice();
  if (code === "p") return part().slice(1, 1 + part()[0]);
  if (code === "?") return view.getUint8(offset) !== 0;
  if (complexFormatCodes.includes(code)) {
    const readPart = (/** @type {number} */ start) => view[`getFloat${4 * width}`](start, little);
    return complexOf(readPart(offset), readPart(offset + width / 2));
  }
  if ("efd".includes(code)) return toFloat(view[`getFloat${8 * width}`](offset, little));
  const kind = code >= "a" ? "Int" : "Uint";
  return width === 8
    ? fromBigInt(view[`getBig${kind}64`](offset, little))
    : view[`get${kind}${8 * width}`](offset, little);
}

export function calcsize(format) {
  return layoutOf(format).size;
}

export function pack(format, ...values) {
  const { fields, size, little } = layoutOf(format);
  if (values.length !== fields.length)
    refuse(`pack expected ${fields.length} items for packing (got ${values.length})`);
  const data = new Uint8Array(size);
  const view = new DataView(data.buffer);
  fields.forEach((field, i) => {
    if (field.code === "?") data[field.offset] = Number(bool(values[i]));
    else if ("csp".includes(field.code)) writeBytes(data, field, values[i]);
    else if (complexFormatCodes.includes(field.code)) writeComplex(view, field, values[i], little);
    else ("efd".includes(field.code) ? writeFloat : writeInteger)(view, field, values[i], little);
  });
  return data;
}

function startIn(length, given, size, name, verb) {
  const offset = toSize(given);
  if (offset < 0 && offset + size > 0) {
    refuse(`${verb === "pack" ? "no space" : "not enough data"} to ${verb} ${size} bytes at offset ${offset}`);
  }
  if (offset < -length) refuse(`offset ${offset} out of range for ${length}-byte buffer`);
  if (offset + size > length) {
    const purpose = `for ${verb}ing ${size} bytes at offset ${offset} (actual buffer size is ${length})`;
    refuse(`${name} requires a buffer of at least ${offset + size} bytes ${purpose}`);
  }
  return offset < 0 ? offset + length : offset;
}

export function pack_into(format, buffer, offset, ...values) {
  const data = pack(format, ...values);
  if (!isBuffer(buffer) || buffer instanceof Uint8Array || getattr(buffer, "readonly", false)) {
    throw new TypeError(`${packIntoBufferArgument} must be read-write bytes-like object, not ${typeName(buffer)}`);
  }
  const space = bufferOf(buffer);
  space.set(data, startIn(space.length, offset, data.length, "pack_into", "pack"));
  return null;
}

export function unpack_from(format, buffer, offset = 0) {
  const { fields, size, little } = layoutOf(format);
  const data = bufferOf(buffer);
  const view = new DataView(data.buffer, data.byteOffset + startIn(data.length, offset, size, "unpack_from", "unpack"));
  return Object.freeze(fields.map((field) => readField(view, field, little)));
}
signature(unpack_from, "format, /, buffer, offset=");

export function unpack(format, buffer) {
  const size = calcsize(format);
  if (bufferOf(buffer).length !== size) refuse(`unpack requires a buffer of ${size} bytes`);
  return unpack_from(format, buffer);
}

export function iter_unpack(format, buffer) {
  const [size, data] = [calcsize(format), bufferOf(buffer)];
  if (size === 0) refuse("cannot iteratively unpack with a struct of length 0");
  if (data.length % size) refuse(`iterative unpacking requires a buffer of a multiple of ${size} bytes`);
  return Array.from({ length: data.length / size }, (_, i) => unpack_from(format, data, i * size)).values();
}

export class Struct extends PyObject {
  __init__(format) {
    this.format = formatText(format);
    this.size = calcsize(format);
    return null;
  }

  __repr__() {
    return structHasRepr ? `${typeName(this)}(${repr(this.format)})` : callMethod(PyObject, "__repr__", this);
  }

  pack(...values) {
    return pack(this.format, ...values);
  }

  pack_into(buffer, offset, ...values) {
    return pack_into(this.format, buffer, offset, ...values);
  }

  unpack(buffer) {
    return unpack(this.format, buffer);
  }

  unpack_from(buffer, offset) {
    return unpack_from(this.format, buffer, offset);
  }

  iter_unpack(buffer) {
    return iter_unpack(this.format, buffer);
  }
}
declareClass(Struct, "_struct", { __init__: "format", unpack_from: "buffer, offset=" });
