// Reading a port whose manifest has `exact_types`: each value and exception must have the type that it has in Python.
import { types } from "node:util";
import { isObject, listClassNames, scalar, Snapshot } from "./canonical.mjs";
import { getKind, isNumber } from "./comparator.mjs";
import { Exceptions } from "./exceptions.mjs";
import { Unreplayable } from "./names.mjs";
import { Observer } from "./observer.mjs";

/** @import { Value } from "./comparator.mjs" */

const { getPrototypeOf } = Object;
/** @type {[prototype: object | null, mutable: string, frozen: string][]} Python's types for JavaScript's. */
const COLLECTION_TYPES = [
  [Array.prototype, "list", "tuple"],
  [Set.prototype, "set", "frozenset"],
  [Map.prototype, "dict", "dict"],
  [Object.prototype, "dict", "dict"],
  [null, "dict", "dict"],
  [Uint8Array.prototype, "bytes", "bytes"],
  [Buffer.prototype, "bytes", "bytes"],
];
/** @type {[ErrorConstructor, RegExp, string][]} The Python class that each error of the engine stands for. */
const ENGINE_ERRORS = [
  [RangeError, /call stack/i, "RecursionError"],
  [RangeError, /length|too (big|large)|maximum|allocation/i, "MemoryError"],
  [ReferenceError, /^/, "NameError"],
  [TypeError, /of null \(reading '(\d+|has|includes|length|size|slice)'\)/, "TypeError"],
  [TypeError, /of null|is not a function|only a getter/, "AttributeError"],
  [TypeError, /^/, "TypeError"],
];

/** @type {(value: unknown) => boolean} Whether `value` is an int that is held as a Number. */
export const isWholeNumber = (value) => Number.isSafeInteger(value) && !Object.is(value, -0);

export class ExactSnapshot extends Snapshot {
  /** @type {(value: any) => string} */
  getTypeName(value) {
    if (typeof value === "bigint" || isWholeNumber(value)) return "int";
    if (typeof value === "number" || types.isNumberObject(value)) return "float";
    if (types.isMap(value) && value.constructor === Map) return "dict"; // So is the run time's `Dict`.
    const row = !types.isProxy(value) && COLLECTION_TYPES.find(([prototype]) => prototype === getPrototypeOf(value));
    return row ? row[Object.isFrozen(value) ? 2 : 1] : super.getTypeName(value);
  }

  /** @type {(value: any) => Value} */
  encode(value) {
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : scalar(value);
    if (isWholeNumber(value)) return value;
    if (typeof value !== "number" && !(isObject(value) && this.getTypeName(value) === "float"))
      return super.encode(value);
    if (Number.isSafeInteger(+value)) return ["float", "float", `${Object.is(+value, -0) ? "-" : ""}${+value}.0`];
    return Number.isFinite(+value) ? +value : scalar(+value);
  }
}

export class ExactObserver extends Observer {
  /** Whether a whole number may stand for a float, as the signatures of a TypeScript port let it. */
  hasBareFloats = false;

  /**
   * @param {any} builder
   * @param {(limits: object) => Snapshot} createSnapshot
   */
  constructor(builder, createSnapshot = (limits) => new ExactSnapshot(limits)) {
    super(builder, true, createSnapshot);
  }

  /** @type {Observer["observeScalar"]} */
  observeScalar(actual, expected) {
    const mayBeBare = this.hasBareFloats || this.builder.style.floats === "number";
    const isBareFloat = mayBeBare && isWholeNumber(actual) && getKind(expected) === "float";
    const observed = super.observeScalar(isBareFloat ? (this.builder.toFloat ?? Object)(actual) : actual, expected);
    if (!isNumber(observed) || !isNumber(expected)) return observed;
    const text = Array.isArray(observed) ? "" : `${observed}, `;
    if (getKind(observed) !== getKind(expected))
      return this.describeMismatch(actual, `${text}where Python has a ${getKind(expected)}`);
    const areZeros = [observed, expected].every((value) => /^-?0\.0$/.test(value[2]));
    return areZeros && observed[2] !== expected[2] ? this.describeMismatch(actual, observed[2]) : observed;
  }

  /** @type {Observer["hasType"]} The tests' own objects, and collections such as a deque, have no class in the port. */
  hasType(actual, expected) {
    const [[kind, type, payload], actualType] = [expected, this.snapshot.getTypeName(actual)];
    if (kind === "obj") return actualType === type || this.builder.definitions.has(payload[1]);
    const [, mutable] = COLLECTION_TYPES.find((row) => row.includes(type)) ?? [];
    return !mutable || actualType === type || (actualType === mutable && this.builder.style.tuples !== "frozen");
  }

  /** @type {Observer["observeField"]} Unlike a handwritten port's, a field is always data. */
  observeField(actual, name, expected, owner) {
    const key = this.names.key(actual, name);
    if (key === undefined) return super.observeField(actual, name, expected, owner);
    return this.observeFieldValue(actual[key], name, expected, owner);
  }
}

/** @type {(error: any) => string | undefined} */
function findEngineErrorClass(error) {
  return ENGINE_ERRORS.find(([cls, pattern]) => error instanceof cls && pattern.test(error.message))?.[2];
}

export class ExactExceptions extends Exceptions {
  /** @param {any} names */
  constructor(names) {
    super(names, true);
  }

  /** @type {(exception: any) => string[]} Its class comes first. Python code may assign `name`, so that is not read. */
  listClassNames(exception) {
    return listClassNames(exception);
  }

  /** @type {Exceptions["toException"]} */
  toException(thrown) {
    return thrown instanceof Error ? thrown : undefined;
  }

  /** @type {Exceptions["getClassName"]} */
  getClassName(exception) {
    return findEngineErrorClass(exception) ?? this.listClassNames(exception)[0];
  }

  /** @type {Exceptions["getMessage"]} Python code may assign `message`. */
  getMessage(exception) {
    try {
      return exception.__str__?.() ?? super.getMessage(exception);
    } catch (error) {
      throw Object(error).code === "ERR_UNTRANSLATED" ? new Unreplayable(Object(error).message) : error;
    }
  }

  /** @type {Exceptions["hasClass"]} An error of the engine has no Python bases, and `observe` compares its class. */
  hasClass(exception, { classes, type }) {
    const isCaught =
      !classes || findEngineErrorClass(exception) || this.listClassNames(exception).includes(classes.at(-1) ?? "");
    return Boolean(isCaught) && (!type || this.getClassName(exception) === type);
  }

  /** The class is compared by its name, which two modules may share. */
  ignoresOwnClass() {
    return false;
  }
}
