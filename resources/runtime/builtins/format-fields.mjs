// The replacement fields of `str.format`.
import { IndexError, ValueError } from "../base/errors.mjs";
import { getattr } from "../core/attributes.mjs";
import { int } from "./int.mjs";
import { at } from "./items.mjs";
import { isString } from "./kinds.mjs";
import { str } from "./str.mjs";
import { ascii, format, repr } from "./text.mjs";

// Yields [literal, name, spec, conversion] as `string.Formatter.parse` does; the last three are null with no field.
export function* parseFormat(pattern) {
  const braces = /[{}]/g;
  for (let position = 0; position < pattern.length;) {
    braces.lastIndex = position;
    const brace = braces.exec(pattern)?.index ?? pattern.length;
    const [literal, mark] = [pattern.slice(position, brace), pattern[brace]];
    if (mark === undefined || pattern[brace + 1] === mark) {
      yield [literal + (mark ?? ""), null, null, null];
      position = brace + 2;
    } else {
      if (mark === "}" || brace + 1 === pattern.length)
        throw new ValueError(`Single '${mark}' encountered in format string`);
      const { name, spec, conversion, end } = parseField(pattern, brace + 1);
      yield [literal, name, spec, conversion];
      position = end;
    }
  }
}

function parseField(pattern, start) {
  let i = start;
  for (; i < pattern.length && !"}:!".includes(pattern[i]); i++) {
    if (pattern[i] === "{") throw new ValueError("unexpected '{' in field name");
    if (pattern[i] === "[") while (i + 1 < pattern.length && pattern[i + 1] !== "]") i++;
  }
  if (i === pattern.length) throw new ValueError("expected '}' before end of string");
  const name = pattern.slice(start, i);
  let conversion = null;
  if (pattern[i] === "!") {
    conversion = pattern[i + 1];
    if (conversion === undefined) throw new ValueError("end of string while looking for conversion specifier");
    i += 2;
    if (i < pattern.length && !"}:".includes(pattern[i]))
      throw new ValueError("expected ':' after conversion specifier");
  }
  if (pattern[i] === "}") return { name, spec: "", conversion, end: i + 1 };
  for (let depth = 1, end = i + 1; end < pattern.length; end++) {
    if (pattern[end] === "{") depth++;
    if (pattern[end] === "}" && --depth === 0)
      return { name, spec: pattern.slice(i + 1, end), conversion, end: end + 1 };
  }
  throw new ValueError("unmatched '{' in format spec");
}

function fieldKey(text) {
  if (!/^\p{Nd}+$/u.test(text)) return text;
  if (int(text) >= 2 ** 63) throw new ValueError("Too many decimal digits in format string");
  return int(text);
}

// The first part of a field's name, and an iterator of [isAttribute, key] for the rest.
export function splitFieldName(name) {
  const [first] = /^[^.[]*/.exec(name);
  return [fieldKey(first), fieldAccesses(name.slice(first.length))];
}

function* fieldAccesses(text) {
  for (let rest = text; rest !== "";) {
    const [whole, attribute, key] = /^\.([^.[]*)|^\[([^\]]*)\]/.exec(rest) ?? [];
    if (whole === undefined) {
      throw new ValueError(
        rest[0] === "[" ? "Missing ']' in format string" : "Only '.' or '[' may follow ']' in format field specifier",
      );
    }
    if (!attribute && !key) throw new ValueError("Empty attribute in format string");
    yield attribute ? [true, attribute] : [false, fieldKey(key)];
    rest = rest.slice(whole.length);
  }
}

// `positional` is null for `format_map`. `named` is any mapping.
export function formatFields(pattern, positional, named) {
  let automatic;
  let count = 0;

  function argument(key) {
    if (isString(key) && key !== "") return at(named, key);
    automatic ??= key === "";
    if (automatic !== (key === "")) {
      const modes = ["automatic field numbering", "manual field specification"];
      throw new ValueError(`cannot switch from ${(automatic ? modes : modes.reverse()).join(" to ")}`);
    }
    if (positional === null) throw new ValueError("Format string contains positional fields");
    const index = automatic ? count++ : key;
    if (index >= positional.length)
      throw new IndexError(`Replacement index ${index} out of range for positional args tuple`);
    return positional[index];
  }

  function expand(text, depth) {
    if (depth > 1) throw new ValueError("Max string recursion exceeded");
    let result = "";
    for (const [literal, name, spec, conversion] of parseFormat(text)) {
      result += literal;
      if (name === null) continue;
      const [first, accesses] = splitFieldName(name);
      let value = argument(first);
      for (const [isAttribute, key] of accesses) value = isAttribute ? getattr(value, key) : at(value, key);
      if (conversion !== null) value = converted(value, conversion);
      result += format(value, spec.includes("{") ? expand(spec, depth + 1) : spec);
    }
    return result;
  }

  return expand(pattern, 0);
}

function converted(value, conversion) {
  const convert = { r: repr, s: str, a: ascii }[conversion];
  if (!convert) throw new ValueError(`Unknown conversion specifier ${conversion}`);
  return convert(value);
}
