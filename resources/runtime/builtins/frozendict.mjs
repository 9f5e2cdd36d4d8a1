// `frozendict`: a Map that refuses changes.
import { tupleOf } from "../base/arrays.mjs";
import { TypeError } from "../base/errors.mjs";
import { guardRepr } from "../base/plain-values.mjs";
import { adopt } from "../core/classes.mjs";
import { call } from "../core/calls.mjs";
import { toArray } from "../core/iteration.mjs";
import { builtinType, classMethod, declarationOf, Dict, methods } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { signMethods } from "./arguments.mjs";
import { dict, dictOf, dictRepr, fillDict, updateDict } from "./dict.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { frozensetHash } from "./hash.mjs";
import { genericAlias, isDict } from "./kinds.mjs";

/** @returns {never} */
function refuseChange() {
  throw new TypeError("'frozendict' object does not support item assignment");
}

class FrozenDict extends Dict {
  static {
    const descriptor = { value: refuseChange };
    Object.defineProperties(this.prototype, { set: descriptor, delete: descriptor, clear: descriptor });
  }
}

/** @type {(entries: any) => any} */
function freezeDict(entries) {
  return Object.setPrototypeOf(entries, FrozenDict.prototype);
}

/** @param {any[]} args */
function createFrozenDict(args) {
  const entries = new Dict();
  fillDict("frozendict", entries, args);
  return freezeDict(entries);
}

/** @param {any[]} args */
export function frozendict(...args) {
  return args.length === 1 && args[0]?.constructor === frozendict ? args[0] : createFrozenDict(args);
}
builtinType(frozendict, { instances: FrozenDict });

/** A method that `dict` has too. It is looked up on each call, since this module may load first. */
/** @param {string} name */
function borrowDictMethod(name) {
  return (/** @type {any[]} */ ...args) => call(declarationOf(dict).members[name], ...args);
}

methods(frozendict, {
  __new__: (/** @type {any} */ cls, /** @type {any[]} */ ...args) =>
    cls === frozendict ? frozendict(...args) : adopt(cls, createFrozenDict(args)),
  __repr__: (/** @type {any} */ self) =>
    `${typeName(self)}(${self.size === 0 ? "" : guardRepr(self, "{...}", () => dictRepr(self))})`,
  __hash__: (/** @type {any} */ self) => frozensetHash(new Set(Array.from(self.entries(), Object.freeze))),
  __len__: borrowDictMethod("__len__"),
  __iter__: borrowDictMethod("__iter__"),
  __reversed__: borrowDictMethod("__reversed__"),
  __contains__: borrowDictMethod("__contains__"),
  __getitem__: borrowDictMethod("__getitem__"),
  __eq__: borrowDictMethod("__eq__"),
  __ne__: borrowDictMethod("__ne__"),
  __or__: operatorMethod(isDict, (/** @type {any} */ self, /** @type {any} */ other) =>
    freezeDict(updateDict(dictOf(self.entries()), other)),
  ),
  __getnewargs__: (/** @type {any} */ self) => tupleOf(dictOf(self.entries())),
  __class_getitem__: classMethod(genericAlias),
  copy: (/** @type {any} */ self) => frozendict(self),
  fromkeys: classMethod((/** @type {any} */ cls, /** @type {any} */ keys, value = null) =>
    call(cls, dictOf(toArray(keys).map((/** @type {any} */ key) => [key, value]))),
  ),
  get: borrowDictMethod("get"),
  items: borrowDictMethod("items"),
  keys: borrowDictMethod("keys"),
  values: borrowDictMethod("values"),
});
signMethods(frozendict);
