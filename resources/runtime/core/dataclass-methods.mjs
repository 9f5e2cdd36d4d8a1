// What the generated methods of a dataclass call.
import { guardRepr, repr } from "../index.mjs";
import { callMethod, getattr, storeAttribute } from "./attributes.mjs";
import { classInfo } from "./class-info.mjs";
import { AttributeError } from "../base/errors.mjs";
import { toArray } from "./iteration.mjs";
import { declareClass } from "./registry.mjs";
import { superOf } from "./super.mjs";
import { typeOf } from "./types.mjs";

/** @typedef {string | readonly [key: string, pythonName: string]} FieldName */

/** @type {(name: FieldName) => readonly [key: string, pythonName: string]} */
const expandName = (name) => (typeof name === "string" ? [name, name] : name);

/** `__repr__`, which shows the fields `names`. */
/** @type {(instance: object, names: readonly FieldName[]) => string} */
export function formatDataclass(instance, names) {
  return guardRepr(instance, "...", () => {
    const pairs = names.map(expandName).map(([key, name]) => `${name}=${repr(getattr(instance, key))}`);
    return `${classInfo(typeOf(instance)).qualname}(${pairs.join(", ")})`;
  });
}

export class FrozenInstanceError extends AttributeError {}
declareClass(FrozenInstanceError, "dataclasses");

/** `__setattr__` of the frozen dataclass `cls`, whose fields are `names`. Without `value`, its `__delattr__`. */
/** @type {(cls: unknown, names: readonly FieldName[], instance: object, name: string, value?: unknown) => void} */
export function changeFrozenAttribute(cls, names, instance, name, value) {
  const isDeletion = value === undefined;
  const field = names.map(expandName).find((spellings) => spellings.includes(name));
  if (typeOf(instance) === cls || field) {
    throw new FrozenInstanceError(`cannot ${isDeletion ? "delete" : "assign to"} field ${repr(field?.[1] ?? name)}`);
  }
  if (isDeletion) callMethod(superOf(cls, instance), "__delattr__", name);
  else callMethod(superOf(cls, instance), "__setattr__", name, value);
}

/** Makes JavaScript's assignment to a field throw. Unlike `Object.freeze`, it lets `object.__setattr__` work. */
/** @type {(instance: object) => void} */
export function lockFields(instance) {
  for (const name of Object.keys(instance)) Object.defineProperty(instance, name, { writable: false });
}

/** `__setstate__` of a frozen dataclass with slots. `state` has a value for each of `names`. */
/** @type {(instance: object, names: readonly string[], state: unknown) => null} */
export function restoreFields(instance, names, state) {
  const values = toArray(state);
  names.slice(0, values.length).forEach((name, index) => storeAttribute(instance, name, values[index]));
  lockFields(instance);
  return null;
}
