// Reading the exceptions of a port that has Python's object model.
import { ExactExceptions } from "../exact-types.mjs";

/** @type {(python: any, value: unknown) => string[]} The names in the MRO of a class, or of an instance's class. */
export function listMroNames(python, value) {
  /** @type {{ mro: unknown[] }} */
  const { mro } = python.classInfo(python.isClass(value) ? value : python.typeOf(value));
  return mro.map((base) => python.classInfo(base).name);
}

export class ObjectModelExceptions extends ExactExceptions {
  /** @param {any} names */
  constructor(names) {
    super(names);
    this.python = names.python;
  }

  /** @type {ExactExceptions["listClassNames"]} */
  listClassNames(exception) {
    return listMroNames(this.python, exception);
  }

  /** @type {ExactExceptions["toException"]} */
  toException(thrown) {
    const exception = Object(thrown).code === "ERR_UNTRANSLATED" ? thrown : this.python.caught(thrown);
    return exception instanceof this.python.parts().BaseException ? exception : undefined;
  }

  /** @type {ExactExceptions["getMessage"]} */
  getMessage(exception) {
    return this.python.str(exception);
  }

  /** @type {ExactExceptions["getField"]} */
  getField(exception, name) {
    return this.python.getattr(exception, name, null);
  }

  /** @type {ExactExceptions["getChildren"]} */
  getChildren(exception) {
    return this.listClassNames(exception).includes("BaseExceptionGroup") && this.python.getattr(exception, "exceptions");
  }
}
