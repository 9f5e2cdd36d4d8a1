import {
  bool,
  bufferOf,
  bytesOf,
  callMethod,
  defineClass,
  Exception,
  signature,
  toIndex,
} from "../../runtime/index.mjs";
import { hexChecksDigitsBeforeLength, oddHexLengthMessage } from "../../runtime/versions.mjs";
import { a2b_ascii85, a2b_base85, ASCII85_DIGITS, b2a_ascii85, b2a_base85, BASE85_DIGITS } from "./base85.mjs";
import { BinasciiError, raiseBinasciiError, readAsciiArgument, readIgnoredCharacters } from "./common.mjs";
import { a2b_base32, a2b_base64, b2a_base32, b2a_base64, BASE32_DIGITS, BASE64_DIGITS } from "./rfc4648.mjs";

export const Incomplete = defineClass("Incomplete", [Exception], () => {}, { module: "binascii" });
export { BinasciiError as Error, hexlify as b2a_hex, unhexlify as a2b_hex };
export { a2b_ascii85, a2b_base32, a2b_base64, a2b_base85, b2a_ascii85, b2a_base32, b2a_base64, b2a_base85 };

export const ASCII85_ALPHABET = bytesOf(ASCII85_DIGITS);
export const BASE32_ALPHABET = bytesOf(BASE32_DIGITS);
export const BASE32HEX_ALPHABET = bytesOf("0123456789ABCDEFGHIJKLMNOPQRSTUV");
export const BASE64_ALPHABET = bytesOf(BASE64_DIGITS);
export const BASE85_ALPHABET = bytesOf(BASE85_DIGITS);
export const BINHEX_ALPHABET = bytesOf("!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr");
export const CRYPT_ALPHABET = bytesOf(`./${BASE85_DIGITS.slice(0, 62)}`);
export const URLSAFE_BASE64_ALPHABET = bytesOf(`${BASE64_DIGITS.slice(0, 62)}-_`);
export const UU_ALPHABET = bytesOf(` ${ASCII85_DIGITS.slice(0, 63)}`);
export const Z85_ALPHABET = bytesOf(
  "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
);

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

export function hexlify(data, sep, bytes_per_sep = 1) {
  const grouping = sep === undefined ? [] : [sep, bytes_per_sep];
  return bytesOf(callMethod(bufferOf(data), "hex", ...grouping));
}
signature(hexlify, "data, sep=, bytes_per_sep=");

/** @param {unknown} data @param {{ ignorechars?: unknown }} options */
export function unhexlify(data, { ignorechars } = {}) {
  const [text, ignored] = [readAsciiArgument(data), readIgnoredCharacters(ignorechars)];
  if (!hexChecksDigitsBeforeLength && text.length % 2) raiseBinasciiError(oddHexLengthMessage);
  const digits = text.replace(/[^0-9a-f]/gi, (character) =>
    ignored.includes(character) ? "" : raiseBinasciiError("Non-hexadecimal digit found"),
  );
  if (digits.length % 2) raiseBinasciiError(oddHexLengthMessage);
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
signature(unhexlify, "hexstr, /, *, ignorechars=");

export function a2b_qp(data, header = false) {
  const decode = (found, digits) => {
    if (digits) return String.fromCharCode(parseInt(digits, 16));
    return found === "_" ? (bool(header) ? " " : "_") : found === "==" ? "=" : "";
  };
  return bytesOf(readAsciiArgument(data).replace(/_|=(?:([0-9a-f]{2})|=|\n|\r[^\n]*\n?|$)/gi, decode));
}
signature(a2b_qp, "data, header=");

export function crc32(data, value = 0) {
  const start = ~Number(BigInt.asUintN(32, BigInt(toIndex(value))));
  return ~bufferOf(data).reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), start) >>> 0;
}

export function crc_hqx(data, value) {
  return bufferOf(data).reduce(
    (crc, byte) => {
      crc ^= byte << 8;
      for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
      return crc;
    },
    toIndex(value) & 0xffff,
  );
}
