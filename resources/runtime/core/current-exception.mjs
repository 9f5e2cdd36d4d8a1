// The exception that is being handled, for `sys.exc_info`, a bare `raise` and `__context__`.
// Ports track it only if they can read it: see `lower/current_exception.py`.
import { BaseException, currentException, RuntimeError } from "../base/errors.mjs";
import { caught } from "../base/handling.mjs";

/** One execution of an `except` or `finally` clause. */
export class Handler {
  #enclosing;
  #error;
  #isSuspended = false;
  /** @type {unknown} */
  #outerError = null;

  /**
   * @param {unknown} thrown undefined for a `finally` that is reached without an exception
   * @param {Handler} [enclosing] the handler that contains this one in the same generator
   */
  constructor(thrown, enclosing) {
    this.#error = thrown === undefined ? null : caught(thrown);
    this.#enclosing = enclosing;
    this.#enter();
  }

  #enter() {
    this.#outerError = currentException.error;
    currentException.error = this.#error ?? this.#outerError;
  }

  leave() {
    currentException.error = this.#outerError;
  }

  /** Restore the exception of the generator's caller before `value` is yielded. */
  /** @param {any} value @returns {any} */
  suspend(value) {
    this.#isSuspended = true;
    this.leave();
    this.#enclosing?.suspend(value);
    return value;
  }

  /** Undo `suspend`, on top of the exception of the code that resumed the generator. */
  /** @param {any} [sent] @returns {any} */
  resume(sent) {
    if (!this.#isSuspended) return sent;
    this.#isSuspended = false;
    this.#enclosing?.resume();
    this.#enter();
    return sent;
  }

  /** Wrap the operand of `yield*`, so that the handler is active only while `iterator` runs. */
  /** @param {any} iterator @returns {any} */
  delegate(iterator) {
    const forward = (/** @type {string} */ name) => (/** @type {unknown} */ value) => {
      this.resume();
      const step = iterator[name]?.(value) ?? { done: true, value };
      return step.done ? step : this.suspend(step);
    };
    return { [Symbol.iterator]: () => ({ next: forward("next"), throw: forward("throw"), return: forward("return") }) };
  }
}

/** Set the `__context__` of an exception that a `raise` statement throws, and break any cycle that this makes. */
/** @param {any} error @returns {any} */
export function chainException(error) {
  if (!(error instanceof BaseException)) return error;
  const handled = currentException.error;
  const isChained = handled !== null && handled !== error;
  const visited = new Set();
  for (let link = isChained ? handled : null; link && !visited.has(link); link = link.__context__) {
    visited.add(link);
    if (link.__context__ === error) link.__context__ = null;
  }
  error.__context__ = isChained ? handled : error.__context__;
  return error;
}

/** Return what a bare `raise` outside any `except` clause throws. */
export function getActiveException() {
  return currentException.error ?? new RuntimeError("No active exception to reraise");
}

/**
 * Hide the exception `handled` from other tasks until `promise` settles. The result is awaited, and then passed to
 * `resumeTask`.
 */
/** @param {unknown} handled @param {unknown} promise */
export function suspendTask(handled, promise) {
  currentException.error = null;
  const createCallback = (/** @type {boolean} */ isRejected) => (/** @type {unknown} */ value) => {
    currentException.error = null;
    return { handled, isRejected, value };
  };
  return Promise.resolve(promise).then(createCallback(false), createCallback(true));
}

/** @param {{ handled: unknown, isRejected: boolean, value: unknown }} outcome @returns {any} */
export function resumeTask({ handled, isRejected, value }) {
  currentException.error = handled;
  if (isRejected) throw value;
  return value;
}
