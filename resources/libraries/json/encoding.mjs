import {
  BaseException,
  bool,
  call,
  callMethod,
  floatRepr,
  isDict,
  isFloat,
  isInt,
  isList,
  isString,
  isTuple,
  mul,
  repr,
  sorted,
  toArray,
  TypeError,
  typeName,
  unpack,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import {
  jsonAddsSerializationNotes,
  jsonAlwaysNamesNonFiniteFloat,
  jsonIndentsSkippedKeys,
} from "../../runtime/versions.mjs";

export function quoteJson(text, onlyAscii) {
  const escape = (unit) =>
    unit < "\x7f" ? JSON.stringify(unit).slice(1, -1) : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(onlyAscii ? /["\\]|[^ -~]/g : /["\\\0-\x1f]/g, escape)}"`;
}

export function refuseToSerialise(value) {
  throw new TypeError(`Object of type ${typeName(value)} is not JSON serializable`);
}

// Calls `encode`, and adds a note with the result of `describe` to an exception that it raises.
/** @param {() => string} encode @param {() => string} describe */
function encodeWithNote(encode, describe) {
  try {
    return encode();
  } catch (error) {
    if (jsonAddsSerializationNotes && error instanceof BaseException) error.add_note(`when serializing ${describe()}`);
    throw error;
  }
}

/** `options` are those of `json.dumps`. `isOneShot` selects the messages of CPython's compiled encoder. */
export function encodeJson(root, options, isOneShot) {
  const { skipkeys = false, ensure_ascii = true, check_circular = true, allow_nan = true, sort_keys = false } = options;
  const indent =
    options.indent == null || isString(options.indent) ? (options.indent ?? null) : mul(" ", options.indent);
  const [comma, colon] = unpack(options.separators ?? [indent === null ? ", " : ",", ": "], 2);
  const open = new Set();

  function scalar(value) {
    if (typeof value === "bigint") return repr(value); // Which enforces the limit on digits.
    if (value === null || typeof value === "boolean" || isInt(value)) return String(value);
    if (!isFloat(value)) return undefined;
    if (Number.isFinite(+value)) return floatRepr(+value);
    if (bool(allow_nan)) return String(value);
    const suffix = jsonAlwaysNamesNonFiniteFloat || !isOneShot || indent !== null ? `: ${floatRepr(value)}` : "";
    throw new ValueError(`Out of range float values are not JSON compliant${suffix}`);
  }

  function members(value, margin) {
    const pairs = callMethod(value, "items");
    return (bool(sort_keys) ? sorted(pairs) : toArray(pairs)).flatMap(([key, item]) => {
      const name = isString(unwrap(key)) ? unwrap(key) : scalar(unwrap(key));
      if (name !== undefined) {
        const describe = () => `${typeName(value)} item ${repr(isOneShot ? key : name)}`;
        return quoteJson(name, bool(ensure_ascii)) + colon + encodeWithNote(() => encode(item, margin), describe);
      }
      if (bool(skipkeys)) return [];
      throw new TypeError(`keys must be str, int, float, bool or None, not ${typeName(key)}`);
    });
  }

  function compound(value, margin) {
    const isArray = isList(value) || isTuple(value);
    if (!isArray && !isDict(value)) {
      const replacement = call(options.default ?? refuseToSerialise, value);
      return encodeWithNote(
        () => encode(replacement, margin),
        () => `${typeName(value)} object`,
      );
    }
    if (!bool(value)) return isArray ? "[]" : "{}";
    const inner = margin + (indent ?? "");
    const encodeItem = (item, index) =>
      encodeWithNote(
        () => encode(item, inner),
        () => `${typeName(value)} item ${index}`,
      );
    const parts = isArray ? toArray(value).map(encodeItem) : members(value, inner);
    if (parts.length === 0 && !jsonIndentsSkippedKeys) return "{}";
    return `${isArray ? "[" : "{"}${inner}${parts.join(comma + inner)}${margin}${isArray ? "]" : "}"}`;
  }

  function encode(value, margin) {
    const plain = unwrap(value);
    const simple = isString(plain) ? quoteJson(plain, bool(ensure_ascii)) : scalar(plain);
    if (simple !== undefined) return simple;
    if (open.has(value) && bool(check_circular)) throw new ValueError("Circular reference detected");
    open.add(value);
    const text = compound(value, margin);
    open.delete(value);
    return text;
  }

  return encode(root, indent === null ? "" : "\n");
}
