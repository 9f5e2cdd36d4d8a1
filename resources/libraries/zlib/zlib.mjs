// There is no `compress`: Node's zlib gives other bytes than Python's for the same data.
import { gunzipSync, inflateRawSync, inflateSync, unzipSync } from "node:zlib";
import { bufferOf, call, defineClass, Exception, signature, toIndex, untranslated } from "../../runtime/index.mjs";
import { crc32 } from "../binascii/binascii.mjs";

const ZlibError = defineClass("error", [Exception], () => {}, { module: "zlib" });
export { ZlibError as error, crc32 };

export const MAX_WBITS = 15;

export function adler32(data, value = 1) {
  let [low, high] = [value & 0xffff, value >>> 16];
  for (const byte of bufferOf(data)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

/** @param {unknown} checksum */
function toUint32(checksum) {
  return Number(BigInt.asUintN(32, BigInt(toIndex(checksum))));
}

/** @param {unknown} first @param {unknown} second @param {unknown} secondLength */
export function adler32_combine(first, second, secondLength) {
  if (toIndex(secondLength) < 0) return 0xffffffff;
  const [a, b, length] = [toUint32(first), toUint32(second), Number(BigInt(toIndex(secondLength)) % 65521n)];
  const low = ((a & 0xffff) + (b & 0xffff) + 65520) % 65521;
  const high = ((a >>> 16) + (b >>> 16) + length * ((a & 0xffff) + 65520)) % 65521;
  return high * 65536 + low;
}
signature(adler32_combine, "adler1, adler2, len2, /");

// The product of two polynomials over GF(2), modulo that of CRC-32. The highest bit is the constant term.
/** @param {number} a @param {number} b */
function multiplyPolynomials(a, b) {
  let product = 0;
  for (; a !== 0; a <<= 1) {
    if (a & 0x80000000) product ^= b;
    b = (b >>> 1) ^ (b & 1 ? 0xedb88320 : 0);
  }
  return product;
}

/** @param {unknown} first @param {unknown} second @param {unknown} secondLength */
export function crc32_combine(first, second, secondLength) {
  if (toIndex(secondLength) < 0) untranslated("crc32_combine with a negative length");
  let [shifted, factor] = [toUint32(first), 0x00800000]; // The factor starts as x ** 8, a shift by one byte.
  for (let length = BigInt(toIndex(secondLength)); length > 0n; length >>= 1n) {
    if (length & 1n) shifted = multiplyPolynomials(shifted, factor);
    factor = multiplyPolynomials(factor, factor);
  }
  return (shifted ^ toUint32(second)) >>> 0;
}
signature(crc32_combine, "crc1, crc2, len2, /");

export function decompress(data, wbits = MAX_WBITS) {
  const inflate = wbits < 0 ? inflateRawSync : wbits < 16 ? inflateSync : wbits < 32 ? gunzipSync : unzipSync;
  try {
    return Uint8Array.from(inflate(bufferOf(data)));
  } catch (error) {
    if (!error.code?.startsWith("Z_")) throw error;
    const reason = error.errno === -5 ? "incomplete or truncated stream" : error.message;
    throw call(ZlibError, `Error ${error.errno} while decompressing data: ${reason}`);
  }
}
signature(decompress, "data, /, wbits=, bufsize=");
