// `repr`, `ascii` and `format`.
import { TypeError } from "../base/errors.mjs";
import { floatRepr } from "../base/number-formatting.mjs";
import { isSmallInt } from "../base/numbers.mjs";
import { escapeCharacter, textRepr } from "../base/text-repr.mjs";
import { call } from "../core/calls.mjs";
import { signature, unwrap } from "../core/registry.mjs";
import { lookup, special, typeName, typeOf } from "../core/types.mjs";
import { createResultError, textArgument } from "./arguments.mjs";
import { isString } from "./kinds.mjs";
import { str } from "./str.mjs";
import { formatText } from "./format-spec.mjs";

const latestConversion = { result: null }; // What the special method returned.

/** Call `convert`, which is `str`, `repr` or `format`, and keep an instance of a subclass of `str` as it is. */
/** @returns {any} */
export function convertKeepingSubclass(convert, ...args) {
  latestConversion.result = null;
  const text = call(convert, ...args);
  return unwrap(latestConversion.result) === text ? latestConversion.result : text;
}

// The plain string that a special method gives.
export function textFrom(x, name) {
  const method = special(x, name);
  if (!method) throw new TypeError("'NoneType' object is not callable");
  const result = (latestConversion.result = method(x));
  if (!isString(unwrap(result))) throw createResultError(x, name, "a str", result, `${name} returned non-string (type ${typeName(result)})`);
  return unwrap(result);
}

export function repr(x) {
  if (typeof x === "string") return textRepr(x);
  if (typeof x === "number") return isSmallInt(x) ? String(x) : floatRepr(x);
  return x === null ? "None" : textFrom(x, "__repr__");
}
signature(repr, "obj, /");

export function ascii(x) {
  return repr(x).replace(/[^\0-\x7f]/gu, escapeCharacter);
}
signature(ascii, "obj, /");

export function format(x, spec = "") {
  if (spec === "" && (typeof x === "string" || typeof x === "number" || x === null)) return str(x);
  const text = textArgument(spec, "format() argument 2");
  if (typeof x === "string") return formatText(x, text);
  // The methods of these types get the plain value, and so could not call a subclass's `__str__`.
  const inherited = unwrap(x) !== x && lookup(typeOf(x), "__format__") === lookup(typeOf(unwrap(x)), "__format__");
  if (text === "" && inherited) return str(x);
  const result = (latestConversion.result = special(x, "__format__")(x, text));
  if (!isString(unwrap(result))) throw createResultError(x, "__format__", "a str", result, `__format__ must return a str, not ${typeName(result)}`);
  return unwrap(result);
}
signature(format, "value, format_spec=, /");
