// `except*`.
import {
  BaseException,
  Exception,
  TypeError,
  call,
  callMethod,
  caught,
  getattr,
  currentException,
  isSubtype,
  isinstance,
  listTypeArguments,
  matches,
  tupleOf,
} from "../../runtime/index.mjs";
import { BaseExceptionGroup, splitGroup } from "./exception-groups.mjs";
import { raisesLoneErrorBare } from "../../runtime/versions.mjs";

/** @type {(error: any) => any[]} */
function listLeaves(error) {
  return isinstance(error, BaseExceptionGroup) ? getattr(error, "exceptions").flatMap(listLeaves) : [error];
}

/** One run of the `except*` clauses of a `try` statement. */
export class GroupHandler {
  /** @type {any} */
  #matched = null;
  #isReraising = false;
  #outer = currentException.error;
  /** @type {any[]} */
  #raised = [];
  /** @type {any[]} */
  #reraised = [];
  #original;
  /** @type {any} */
  #unhandled;

  /** @param {any} thrown */
  constructor(thrown) {
    const error = caught(thrown);
    this.#original = this.#unhandled = error instanceof BaseException ? error : new Exception(error?.message);
  }

  /** The group of the unhandled exceptions that are instances of `classes`, or null. */
  /** @param {any} classes */
  take(classes) {
    const isMatch = matches(this.#unhandled ?? this.#original, classes);
    if (listTypeArguments(classes).some((cls) => isSubtype(cls, BaseExceptionGroup))) {
      throw new TypeError("catching ExceptionGroup with except* is not allowed. Use except instead.");
    }
    const error = this.#unhandled;
    if (error === null) return null;
    if (isinstance(error, BaseExceptionGroup)) {
      [this.#matched, this.#unhandled] = isMatch ? [error, null] : callMethod(error, "split", classes);
    } else {
      [this.#matched, this.#unhandled] = isMatch ? [call(BaseExceptionGroup, "", tupleOf(error)), null] : [null, error];
    }
    this.#isReraising = false;
    currentException.error = this.#matched;
    return this.#matched;
  }

  /** What a bare `raise` in a clause throws. */
  reraise() {
    this.#isReraising = true;
    return this.#matched;
  }

  /** Keeps what a clause raised until all clauses have run. */
  /** @param {any} thrown */
  collect(thrown) {
    const error = caught(thrown);
    (this.#isReraising && error === this.#matched ? this.#reraised : this.#raised).push(error);
  }

  finish() {
    currentException.error = this.#outer;
    const remaining = [...this.#reraised, ...(this.#unhandled ? [this.#unhandled] : [])];
    const errors = [...this.#raised];
    if (!isinstance(this.#original, BaseExceptionGroup)) errors.push(...remaining);
    else if (remaining.length > 0) {
      const leaves = new Set(remaining.flatMap(listLeaves));
      errors.push(splitGroup(this.#original, (/** @type {any} */ error) => leaves.has(error))[0]);
    }
    const isBare = raisesLoneErrorBare || this.#raised.length === 0 || !isinstance(this.#original, BaseExceptionGroup);
    if (errors.length > 0) throw errors.length === 1 && isBare ? errors[0] : call(BaseExceptionGroup, "", errors);
  }
}
