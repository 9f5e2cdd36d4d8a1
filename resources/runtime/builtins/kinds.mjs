// Tests for the built-in containers. The plain ones leave out instances of subclasses, which may override anything.
import { GenericAlias } from "../core/type-expressions.mjs";
import { isSubtype, typeOf } from "../core/types.mjs";
import { list } from "./list.mjs";
import { tuple } from "./tuple.mjs";
import { isObjectDict } from "../core/object-dicts.mjs";

// A list or a tuple.
export function isPlainArray(x) {
  return Array.isArray(x) && x.constructor === Array;
}

export function isPlainDict(x) {
  return x?.constructor === Map && x instanceof Map;
}

// A set or a frozenset.
export function isPlainSet(x) {
  return x?.constructor === Set && x instanceof Set;
}

export function isList(x) {
  return Array.isArray(x) && (x.constructor === Array ? !Object.isFrozen(x) : isSubtype(typeOf(x), list));
}

export function isTuple(x) {
  return Array.isArray(x) && (x.constructor === Array ? Object.isFrozen(x) : isSubtype(typeOf(x), tuple));
}

// `mapOf` gives its items.
export function isDict(x) {
  return x instanceof Map || isObjectDict(x);
}

export function isAnySet(x) {
  return x instanceof Set;
}

export function isString(x) {
  return typeof x === "string";
}

// Gives the instances of a built-in type the members that JavaScript looks for, such as `next`.
export function nativeMembers(factory, members) {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(factory.prototype, key, { ...descriptor, enumerable: false });
  }
}

// `__class_getitem__` of the containers.
export function genericAlias(cls, parameters) {
  return new GenericAlias(cls, parameters);
}
