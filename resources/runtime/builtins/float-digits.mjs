// The decimal digits of doubles. `toFixed` and its kin round ties upwards, where Python rounds them to even.
import { roundedQuotient, splitDouble } from "../base/doubles.mjs";
import { floatRepr } from "../base/number-formatting.mjs";

// The size of a finite double times 10 ** places, rounded to a BigInt.
export function scaledDigits(double, places) {
  const [mantissa, exponent] = splitDouble(double);
  const top = (mantissa << BigInt(Math.max(exponent, 0))) * 10n ** BigInt(Math.max(places, 0));
  return roundedQuotient(top, (10n ** BigInt(Math.max(-places, 0))) << BigInt(Math.max(-exponent, 0)));
}

function fixedDigits(size, places) {
  const digits = String(scaledDigits(size, places)).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

// The power of ten of the first digit, once the size is rounded to `places` more digits.
function decimalExponent(size, places) {
  if (size === 0) return 0;
  let exponent = Math.floor(Math.log10(size)) - 1;
  while (String(scaledDigits(size, places - exponent)).length > places + 1) exponent++;
  return exponent;
}

function scientificDigits(size, places) {
  const exponent = decimalExponent(size, places);
  const digits = String(scaledDigits(size, places - exponent)).padStart(places + 1, "0");
  const mantissa = places === 0 ? digits : `${digits[0]}.${digits.slice(1)}`;
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function generalDigits(size, precision, alternate, keepFraction) {
  const places = Math.max(precision, 1) - 1;
  const exponent = decimalExponent(size, places);
  const plain = exponent >= -4 && exponent <= places - (keepFraction ? 1 : 0);
  const digits = plain ? fixedDigits(size, places - exponent) : scientificDigits(size, places);
  const short = alternate ? digits : digits.replace(/(\.\d*?)0*(?=e|$)/, "$1").replace(/\.(?=e|$)/, "");
  return keepFraction && /^\d+$/.test(short) ? `${short}.0` : short;
}

// The digits of a double without its sign, for the format types e, f and g in either case, or for none.
export function floatDigits(double, type, precision, alternate) {
  const size = Math.abs(double);
  const kind = type.toLowerCase();
  let digits;
  if (!Number.isFinite(size) || (kind === "" && precision === undefined)) digits = floatRepr(size);
  else if (kind === "f") digits = fixedDigits(size, precision ?? 6);
  else if (kind === "e") digits = scientificDigits(size, precision ?? 6);
  else digits = generalDigits(size, precision ?? 6, alternate, kind === "");
  if (alternate) digits = digits.replace(/^\d+(?=e|$)/, "$&.");
  return kind === type ? digits : digits.toUpperCase();
}
