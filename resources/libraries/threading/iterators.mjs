// The iterator wrappers that make iteration thread-safe. With one thread they only delegate.
import {
  call,
  callMethod,
  declareClass,
  iter,
  next,
  PyObject,
  signature,
  toIndex,
  untranslated,
  ValueError,
} from "../../runtime/index.mjs";
import { update_wrapper } from "../functools/wrapping.mjs";
import { tee } from "../itertools/itertools.mjs";

const SERIALIZED = Symbol("serialized");

// Python holds a non-reentrant lock during `operation`, so a nested call would never return.
/** @param {any} self @param {(iterator: unknown) => unknown} operation */
function runSerialized(self, operation) {
  const state = self[SERIALIZED];
  if (state.isLocked) untranslated("waiting for another thread");
  state.isLocked = true;
  try {
    return operation(state.iterator);
  } finally {
    state.isLocked = false;
  }
}

export class serialize_iterator extends PyObject {
  /** @param {unknown} iterable */
  __init__(iterable) {
    Object.assign(this, { [SERIALIZED]: { iterator: iter(iterable), isLocked: false } });
  }

  __iter__() {
    return this;
  }

  __next__() {
    return runSerialized(this, (iterator) => next(iterator));
  }

  /** @param {unknown} value */
  send(value) {
    return runSerialized(this, (iterator) => callMethod(iterator, "send", value));
  }

  /** @param {unknown[]} args */
  throw(...args) {
    return runSerialized(this, (iterator) => callMethod(iterator, "throw", ...args));
  }

  close() {
    return runSerialized(this, (iterator) => callMethod(iterator, "close"));
  }
}
declareClass(serialize_iterator, "threading", { __init__: "iterable" });

/** @param {unknown} func */
export function synchronized_iterator(func) {
  return update_wrapper((/** @type {unknown[]} */ ...args) => call(serialize_iterator, call(func, ...args)), func);
}
signature(synchronized_iterator, "func");

/** @param {unknown} iterable */
export function concurrent_tee(iterable, n = 2) {
  if (toIndex(n) < 0) throw new ValueError("n must be a non-negative integer");
  return tee(iterable, n);
}
signature(concurrent_tee, "iterable, n=");
