// Python's Decimal as a port holds it: decimal.js, big.js or bignumber.js, a string, or a number.

/** @import { Codec } from "./codec.mjs" */

const NUMERAL = /^([-+]?)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i;
const MAX_PLAIN_EXPONENT = 40;
const { getOwnPropertyDescriptor } = Object;

/**
 * The one spelling of a numeral's value, as `format_decimal` in the recorder's library_text.py. Undefined for other text.
 * @param {string} text
 */
export function normalizeDecimal(text) {
  if (/^-?(NaN|Infinity)$/.test(text)) return text.replace("-NaN", "NaN");
  const [, sign, whole = "", fraction = "", exponentText = "0"] = NUMERAL.exec(text) ?? [];
  if (!whole && !fraction) return undefined;
  const significant = (whole + fraction).replace(/^0+/, "");
  const digits = significant.replace(/0+$/, "");
  const exponent = Number(exponentText) - fraction.length + significant.length - digits.length;
  if (!digits) return "0";
  const padded = digits.padStart(1 - exponent < MAX_PLAIN_EXPONENT ? 1 - exponent : 0, "0");
  const magnitude =
    Math.abs(exponent) >= MAX_PLAIN_EXPONENT - 1 ? `${digits}e${exponent}`
    : exponent >= 0 ? digits + "0".repeat(exponent)
    : `${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
  return (sign === "-" ? "-" : "") + magnitude;
}

/**
 * The value of an instance of one of the three libraries, read from its fields so that none of its code runs.
 * @param {object} value
 */
export function readDecimalObject(value) {
  const [sign, exponent, chunks, coefficient] = ["s", "e", "d", "c"].map(
    (key) => getOwnPropertyDescriptor(value, key)?.value,
  );
  const parts = chunks === undefined ? coefficient : chunks;
  if (exponent === undefined || sign === undefined || !("toFixed" in value)) return undefined;
  if (parts === null) return sign ? `${sign < 0 ? "-" : ""}Infinity` : "NaN";
  if (!Array.isArray(parts)) return undefined;
  const width =
    chunks ? 7
    : "_isBigNumber" in value ? 14
    : 1;
  const digits = parts.map((part, index) => `${part}`.padStart(index ? width : 0, "0")).join("");
  return normalizeDecimal(`${sign < 0 ? "-" : ""}0.${digits}e${exponent + 1}`);
}

/** @type {(specifier: string, exportName: string) => Codec<string>["representations"][string]} */
const fromLibrary =
  (specifier, exportName) =>
  (text, { findClass }) =>
    new (findClass(specifier, exportName))(text);

/** @type {Codec<string>} */
export const decimalCodec = {
  name: "Decimal",
  decode: ([text]) => text,
  format: (text) => text,
  representations: {
    "decimal.js": fromLibrary("decimal.js", "Decimal"),
    "big.js": fromLibrary("big.js", "Big"),
    "bignumber.js": fromLibrary("bignumber.js", "BigNumber"),
    string: (text) => text,
    number: (text) => (normalizeDecimal(`${Number(text)}`) === normalizeDecimal(text) ? Number(text) : undefined),
  },
  read(actual) {
    if (typeof actual === "object" && actual !== null) return readDecimalObject(actual);
    return (typeof actual === "string" || typeof actual === "number") && normalizeDecimal(`${actual}`) ?
        `${actual}`
      : undefined;
  },
  // Trailing zeros count only where the test turns a Decimal into text.
  equals: (expected, actual, { looks }) =>
    looks.includes("digits") ? expected === actual : normalizeDecimal(expected) === normalizeDecimal(actual),
};
