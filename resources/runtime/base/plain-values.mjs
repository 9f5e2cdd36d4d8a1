// The type name, `str` and `repr` of a value, for the error messages of a port that has no object model.
import { floatRepr, formatInt } from "./number-formatting.mjs";
import { isInt, isNumber } from "./numbers.mjs";
import { textRepr } from "./text-repr.mjs";
import { untranslated } from "./untranslated.mjs";

/** @type {(value: any) => string} */
export function getPlainTypeName(value) {
  if (value === null || value === undefined) return "NoneType";
  if (typeof value === "string") return "str";
  if (typeof value === "boolean") return "bool";
  if (isNumber(value)) return isInt(value) ? "int" : "float";
  if (Array.isArray(value)) return Object.isFrozen(value) ? "tuple" : "list";
  return value instanceof Map ? "dict" : (value.constructor?.name ?? "object");
}

/** @type {(value: any) => string} */
export function formatPlainStr(value) {
  if (typeof value === "string") return value;
  return typeof value?.__str__ === "function" ? value.__str__() : formatPlainRepr(value);
}

/** @type {(value: any) => string} */
export function formatPlainRepr(value) {
  if (value === null || value === undefined) return "None";
  if (typeof value === "string") return textRepr(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (isNumber(value)) return isInt(value) ? formatInt(value) : floatRepr(+value);
  if (typeof value.__repr__ === "function") return value.__repr__();
  if (value.constructor === Array) return formatSequence(value, Object.isFrozen(value), formatPlainRepr);
  if (value.constructor === Map) return guardRepr(value, "{...}", () => formatEntries(value, formatPlainRepr));
  return untranslated(`the text of a ${getPlainTypeName(value)} in an exception, in a port without the object model`);
}

// Items are read by index, because iteration could run a subclass's code.
/** @type {(items: readonly any[], formatItem: (item: any) => string) => string} */
export function formatItems(items, formatItem) {
  const parts = [];
  for (let index = 0; index < items.length; index++) parts.push(formatItem(items[index]));
  return parts.join(", ");
}

/** @type {(items: readonly any[], isTuple: boolean, formatItem: (item: any) => string) => string} */
export function formatSequence(items, isTuple, formatItem) {
  if (!isTuple) return guardRepr(items, "[...]", () => `[${formatItems(items, formatItem)}]`);
  return guardRepr(items, "(...)", () => `(${formatItems(items, formatItem)}${items.length === 1 ? "," : ""})`);
}

/** @type {(map: ReadonlyMap<any, any>, formatItem: (item: any) => string) => string} */
export function formatEntries(map, formatItem) {
  return `{${Array.from(map.entries(), ([key, value]) => `${formatItem(key)}: ${formatItem(value)}`).join(", ")}}`;
}

const reprsInProgress = new Set();

// What `describe` gives, or the placeholder for a container met again inside itself.
/** @type {(container: unknown, placeholder: string, describe: () => string) => string} */
export function guardRepr(container, placeholder, describe) {
  if (reprsInProgress.has(container)) return placeholder;
  reprsInProgress.add(container);
  try {
    return describe();
  } finally {
    reprsInProgress.delete(container);
  }
}
