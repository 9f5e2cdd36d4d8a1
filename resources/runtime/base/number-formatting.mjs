// `repr` of ints and floats.
import { hasSignBit } from "./doubles.mjs";
import { ValueError } from "./errors.mjs";

// What `sys.set_int_max_str_digits` sets. Zero is no limit.
export const intLimits = { digits: 4300 };

/** @type {(count: number, detail: string) => void} */
export function checkDigitCount(count, detail) {
  if (intLimits.digits === 0 || count <= intLimits.digits) return;
  throw new ValueError(
    `Exceeds the limit (${intLimits.digits} digits) for integer string conversion${detail}; ` +
      "use sys.set_int_max_str_digits() to increase the limit",
  );
}

/** @type {(value: number) => string} */
export function formatInt(value) {
  if (typeof value !== "bigint") return String(Number(value));
  const text = String(value);
  checkDigitCount(text.length - (value < 0n ? 1 : 0), "");
  return text;
}

/** @type {(double: number) => string} */
export function floatRepr(double) {
  const size = Math.abs(double);
  if (size >= 1e-4 && size < 1e16) return Number.isInteger(double) ? `${double}.0` : String(double);
  if (Number.isNaN(double)) return "nan";
  const sign = hasSignBit(double) ? "-" : "";
  if (size === 0 || size === Infinity) return sign + (size === 0 ? "0.0" : "inf");
  return double.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
}
