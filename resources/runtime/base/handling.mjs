// `raise`, `except`, and variables that have no value.
import {
  AttributeError,
  BaseException,
  Exception,
  MemoryError,
  NameError,
  RecursionError,
  settleContext,
  TypeError,
  UnboundLocalError,
} from "./errors.mjs";
import { keywords } from "./keywords.mjs";
import { Untranslated } from "./untranslated.mjs";
import { unboundLocalMessage } from "../versions.mjs";

// What `raise` and `except` do with classes. The object model, where it is linked, replaces each function.
/** @type {Record<"instantiate" | "isClass" | "isSubtype" | "isTuple" | "typeOf", (...args: any[]) => any>} */
export const classHooks = {
  instantiate: (cls) => new cls(),
  isClass: (value) => typeof value === "function",
  isSubtype: (cls, base) => cls === base || cls.prototype instanceof base,
  isTuple: (value) => Array.isArray(value) && Object.isFrozen(value),
  typeOf: (error) => error.constructor,
};

/** @type {(value: unknown) => boolean} */
function isExceptionClass(value) {
  return classHooks.isClass(value) && classHooks.isSubtype(value, BaseException);
}

const convertedErrors = new WeakMap();

/** @type {(error: unknown) => typeof BaseException | undefined} */
function pythonClassOf(error) {
  if (error instanceof RangeError) {
    if (/call stack/i.test(error.message)) return RecursionError;
    return /length|too (big|large)|maximum|allocation/i.test(error.message) ? MemoryError : undefined;
  }
  if (error instanceof ReferenceError) return NameError;
  if (!(error instanceof globalThis.TypeError)) return undefined;
  const isOperator = /of null \(reading '(\d+|has|includes|length|size|slice)'\)/.test(error.message);
  return !isOperator && /of null|is not a function|only a getter/.test(error.message) ? AttributeError : TypeError;
}

/** What was thrown, as Python would have raised it. */
/** @type {(error: any) => any} */
export function caught(error) {
  if (error instanceof BaseException) return settleContext(error);
  // Python knows nothing like Node's permission model, so no `except` was written for its refusals.
  if (error instanceof Untranslated || error?.code === "ERR_ACCESS_DENIED") throw error;
  const cls = pythonClassOf(error);
  if (cls && !convertedErrors.has(error)) convertedErrors.set(error, new cls(error.message));
  return cls ? convertedErrors.get(error) : error;
}

/** Whether `except classes` takes what was thrown. An error from JavaScript code counts as an `Exception`. */
/** @type {(thrown: any, classes: any) => boolean} */
export function matches(thrown, classes) {
  if (classHooks.isTuple(classes)) return classes.some((/** @type {unknown} */ cls) => matches(thrown, cls));
  if (!isExceptionClass(classes)) {
    throw new TypeError("catching classes that do not inherit from BaseException is not allowed");
  }
  const error = caught(thrown);
  return classHooks.isSubtype(error instanceof BaseException ? classHooks.typeOf(error) : Exception, classes);
}

/** What `raise value` throws. */
/** @type {(value: any) => any} */
export function exception(value) {
  const error = isExceptionClass(value) ? classHooks.instantiate(value) : value;
  return error instanceof Error ? error : new TypeError("exceptions must derive from BaseException");
}

/** `raise error from cause`. */
/** @type {(error: any, cause: any) => any} */
export function causedBy(error, cause) {
  error.__cause__ = cause === null ? null : exception(cause);
  return error;
}

/** A variable that may not have been assigned. */
/** @type {(value: any, name: string) => any} */
export function bound(value, name) {
  if (value !== undefined) return value;
  throw new UnboundLocalError(unboundLocalMessage(name));
}

/** @type {(value: any, name: string) => any} */
export function boundGlobal(value, name) {
  if (value !== undefined) return value;
  throw new NameError(`name '${name}' is not defined`, keywords({ name }));
}
