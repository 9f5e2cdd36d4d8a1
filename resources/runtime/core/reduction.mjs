// `object.__reduce_ex__`: how to make an equal object, as copying and pickling ask for it.
import { TypeError } from "../base/errors.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { bool, dict, isAnySet, isList, tupleOf } from "../index.mjs";
import { callMethod, getattr, slotValues } from "./attributes.mjs";
import { call, mergeKeywords } from "./calls.mjs";
import { classInfo } from "./class-info.mjs";
import { PyObject } from "./classes.mjs";
import { iter, toArray } from "./iteration.mjs";
import { methods } from "./registry.mjs";
import { isinstance, lookup, special, typeName, typeOf } from "./types.mjs";

export const dispatch_table = new Map();

export function __newobj__(cls, ...args) {
  return callMethod(cls, "__new__", cls, ...args);
}

export function __newobj_ex__(cls, args, named) {
  return callMethod(cls, "__new__", cls, ...args, ...mergeKeywords(named));
}

export function _reconstructor(cls, base, value) {
  if (base === PyObject) return callMethod(PyObject, "__new__", cls);
  const instance = callMethod(base, "__new__", cls, value);
  if (lookup(base, "__init__") !== lookup(PyObject, "__init__")) callMethod(base, "__init__", instance, value);
  return instance;
}

function defaultState(self) {
  const attributes = new Map(getattr(self, "__dict__", []));
  const slots = slotValues(self);
  const state = attributes.size > 0 ? attributes : null;
  return slots.size > 0 ? tupleOf(state, slots) : state;
}

/** Whether part of an instance is held where Python cannot see it, as in an iterator or a file. */
function hasHiddenState(self) {
  const { kind, mro } = classInfo(typeOf(self));
  if (kind === "factory") return !special(self, "__getnewargs__");
  const isContainer = mro.some((base) => classInfo(base).kind === "factory");
  return !isContainer && Object.getOwnPropertySymbols(self).length > 0;
}

export function refuseToPickle(self) {
  throw new TypeError(`cannot pickle '${typeName(self)}' object`);
}

function defaultReduction(self) {
  const cls = typeOf(self);
  const [args, named] = special(self, "__getnewargs_ex__")?.(self) ?? [special(self, "__getnewargs__")?.(self) ?? []];
  const getState = lookup(cls, "__getstate__");
  if (/^(generator|module|mappingproxy|dict_(keys|values|items))$/.test(typeName(self))) refuseToPickle(self);
  if (hasHiddenState(self) && getState === defaultState) untranslated(`copying a ${typeName(self)} object`);
  return tupleOf(
    ...(named?.size ? [__newobj_ex__, tupleOf(cls, args, named)] : [__newobj__, tupleOf(cls, ...args)]),
    callMethod(self, "__getstate__"),
    isList(self) ? iter(self) : null,
    isinstance(self, dict) ? iter(callMethod(self, "items")) : null,
  );
}

/** The reduction for pickle protocols 0 and 1, which have no `__newobj__`. */
function legacyReduction(self) {
  const cls = typeOf(self);
  const base = classInfo(cls).mro.find((parent) => classInfo(parent).kind === "factory") ?? PyObject;
  const hasDefaultState = lookup(cls, "__getstate__") === defaultState;
  if (base === cls && base !== PyObject) refuseToPickle(self);
  if (base === PyObject && hasDefaultState && hasHiddenState(self)) untranslated(`copying a ${typeName(self)} object`);
  if (hasDefaultState && bool(getattr(self, "__slots__", null))) {
    throw new TypeError("a class that defines __slots__ without defining __getstate__ cannot be pickled");
  }
  const parts = [_reconstructor, tupleOf(cls, base, base === PyObject ? null : call(base, self))];
  const state = callMethod(self, "__getstate__");
  return bool(state) ? tupleOf(...parts, state) : tupleOf(...parts);
}

methods(PyObject, {
  __getstate__: defaultState,
  __reduce__: legacyReduction,
  __reduce_ex__(self, protocol) {
    if (lookup(typeOf(self), "__reduce__") !== legacyReduction) return callMethod(self, "__reduce__");
    if (isAnySet(self)) return tupleOf(typeOf(self), tupleOf(toArray(self)), callMethod(self, "__getstate__"));
    return protocol < 2 ? legacyReduction(self) : defaultReduction(self);
  },
});

export function reductionOf(value) {
  const registered = dispatch_table.get(typeOf(value));
  return registered ? call(registered, value) : callMethod(value, "__reduce_ex__", 4);
}
