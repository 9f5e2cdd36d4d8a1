// The errors, argument conversions and line wrapping that the binascii codecs share.
import {
  bufferOf,
  call,
  defineClass,
  isBuffer,
  latin1Text,
  toSize,
  TypeError,
  typeName,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";

export const BinasciiError = defineClass("Error", [ValueError], () => {}, { module: "binascii" });

/** @param {string} message @returns {never} */
export function raiseBinasciiError(message) {
  throw call(BinasciiError, message);
}

/** @param {unknown} value @returns {string} */
export function readBytesArgument(value) {
  return latin1Text(bufferOf(value));
}

/** @param {unknown} value @returns {string} */
export function readAsciiArgument(value) {
  const text = unwrap(value);
  if (typeof text === "string") {
    if (/[^\0-\x7f]/.test(text)) throw new ValueError("string argument should contain only ASCII characters");
    return text;
  }
  if (isBuffer(value)) return readBytesArgument(value);
  throw new TypeError(`argument should be bytes, buffer or ASCII string, not '${typeName(value)}'`);
}

/** @param {unknown} alphabet @param {string} defaultAlphabet */
export function readAlphabet(alphabet, defaultAlphabet) {
  const text = alphabet === undefined ? defaultAlphabet : readBytesArgument(alphabet);
  if (text.length !== defaultAlphabet.length) {
    throw new ValueError(`alphabet must have length ${defaultAlphabet.length}`);
  }
  return text;
}

/** @param {string} functionName @param {unknown} alphabet @param {string} defaultAlphabet */
export function readDecodingAlphabet(functionName, alphabet, defaultAlphabet) {
  if (alphabet !== undefined && !(alphabet instanceof Uint8Array)) {
    const received = alphabet === null ? "None" : typeName(alphabet);
    throw new TypeError(`${functionName}() argument 'alphabet' must be bytes, not ${received}`);
  }
  return readAlphabet(alphabet, defaultAlphabet);
}

/** @param {unknown} ignorechars */
export function readIgnoredCharacters(ignorechars) {
  return ignorechars === undefined ? "" : readBytesArgument(ignorechars);
}

// `wrapcol` is rounded down to a positive multiple of `groupLength`. Zero means no wrapping.
/** @param {unknown} wrapcol @param {number} groupLength */
export function readLineWidth(wrapcol, groupLength) {
  const width = toSize(wrapcol);
  if (width < 0) throw new ValueError("Cannot convert negative int");
  return width && Math.max(groupLength, width - (width % groupLength));
}

/** @param {string} text @param {number} width */
export function wrapLines(text, width) {
  if (width === 0) return text;
  const lineCount = Math.ceil(text.length / width);
  return Array.from({ length: lineCount }, (_, index) => text.slice(index * width, (index + 1) * width)).join("\n");
}
