// Whether what the port throws passes what the tests check of Python's exception (docs/comparison.md).
import { fingerprint, isObject, listClassNames, scalar } from "./canonical.mjs";

/**
 * @typedef {object} Caught What the tests look at in an exception.
 * @property {string[]} [classes] Python's class and its bases, as far as the one that the tests name.
 * @property {string[]} bases Its built-in bases. None for one of SOURCE's own that the tests name.
 * @property {string} [type]
 * @property {string[]} [messages]
 * @property {string[]} [patterns]
 * @property {boolean} [whole] Whether the tests read the whole message.
 * @property {Record<string, unknown>} [fields]
 * @property {boolean} [cause]
 * @property {Caught[]} [members] Those of an exception group, at any depth.
 */

/** @type {Record<string, string[]>} The built-in Python classes, with their subclasses, for each of JavaScript's. */
const PYTHON_CLASSES = {
  AggregateError: ["BaseExceptionGroup"],
  RangeError: ["ValueError", "LookupError", "ArithmeticError", "RecursionError", "MemoryError"],
  SyntaxError: ["ValueError", "SyntaxError"],
  URIError: ["ValueError"],
  TypeError: ["TypeError", "AttributeError"],
  ReferenceError: ["NameError"],
};

/** @param {any} thrown */
const listErrorNames = (thrown) => [`${thrown.name}`, ...listClassNames(thrown)];

/** @type {(thrown: unknown, bases: string[], isRaiseStatement: boolean) => boolean} */
function standsForBuiltIn(thrown, bases, isRaiseStatement) {
  if (!(thrown instanceof Error)) return false;
  if (thrown.name === "Error") return !bases.includes("TypeError");
  const isReadOfUndefined = thrown.name === "TypeError" && !isRaiseStatement && bases.includes("LookupError");
  return isReadOfUndefined || Boolean(PYTHON_CLASSES[thrown.name]?.some((name) => bases.includes(name)));
}

/** @type {(message: string, caught: Caught) => boolean} */
function hasMessage(message, { messages, patterns = [], whole }) {
  if (!messages || messages.includes(message)) return true;
  try {
    // A pattern that JavaScript reads differently shows by failing on Python's own message.
    const expressions = patterns.map((pattern) => new RegExp(pattern.replaceAll("(?P<", "(?<")));
    return !whole && expressions.every((expression) => expression.test(messages[0]) && expression.test(message));
  } catch {
    return false;
  }
}

export class Exceptions {
  /** @type {Map<string, string[]>} The Python classes for which a JavaScript one has stood, in each function. */
  #meanings = new Map();

  /**
   * @param {any} names
   * @param {boolean} isStrict Whether the class, and the message of a `raise`, count even if no test looks at them.
   */
  constructor(names, isStrict) {
    this.names = names;
    this.isStrict = isStrict;
  }

  /** @type {(thrown: unknown) => unknown} Undefined for a value that is no exception. */
  toException(thrown) {
    return thrown;
  }

  /** @type {(exception: any) => string} */
  getClassName(exception) {
    return isObject(exception) ? listErrorNames(exception)[exception.name === "Error" ? 1 : 0] : typeof exception;
  }

  /** @type {(exception: any) => string} */
  getMessage(exception) {
    return `${exception?.message ?? exception}`;
  }

  /** @type {(exception: any, name: string) => any} */
  getField(exception, name) {
    return exception?.[name === "__cause__" ? "cause" : this.names.key(exception, name)];
  }

  /** @type {(exception: any) => unknown} An array for an exception group. */
  getChildren(exception) {
    return exception?.errors ?? exception?.exceptions;
  }

  /** @type {(exception: any, caught: Caught, functionName: string, isRaiseStatement: boolean) => boolean} */
  hasClass(exception, { classes, bases }, functionName, isRaiseStatement) {
    if (!classes) return true;
    if (!isObject(exception)) return false;
    if (bases.length === 0) return listErrorNames(exception).includes(classes.at(-1) ?? "");
    if (listErrorNames(exception).some((name) => classes.includes(name))) return true;
    if (!standsForBuiltIn(exception, bases, isRaiseStatement)) return false;
    // A caller must be able to tell apart what the tests tell apart.
    const key = `${functionName} ${exception.name} ${exception.code}`;
    const earlier = this.#meanings.getOrInsert(key, classes);
    return earlier.includes(classes.at(-1) ?? "") || classes.includes(earlier.at(-1) ?? "");
  }

  /** @type {(exception: unknown, type: string) => boolean} Whether the port has a class `type`, and throws another. */
  ignoresOwnClass(exception, type) {
    const cls = this.names.optional(`:${type}`);
    return typeof cls === "function" && Boolean(cls.prototype) && !(exception instanceof cls);
  }

  /** @type {(exception: unknown, caught: Caught) => string | undefined} The first attribute that differs. */
  #findDifferingField(exception, { fields = {}, cause }) {
    if (cause !== undefined && cause !== ((this.getField(exception, "__cause__") ?? null) !== null)) return "cause";
    return Object.keys(fields).find((name) => {
      const field = this.getField(exception, name);
      const value = name === "errno" && field < 0 ? -field : field; // Node's is the negative of the system's.
      const encoded =
        Array.isArray(value) ? ["seq", "", value.map(scalar)] : scalar(isObject(value) ? value.valueOf() : value);
      return fingerprint(encoded) !== fingerprint(fields[name]);
    });
  }

  /** @type {(exception: unknown) => unknown[]} */
  #listLeaves(exception) {
    const children = this.getChildren(exception);
    return Array.isArray(children) ? children.flatMap((child) => this.#listLeaves(child)) : [exception];
  }

  /**
   * Adds to `description` whether the tests would reject `thrown`. A strict replay also adds its class and message to
   * `parts`. Returns the exception as the tests' code would get it.
   * @param {unknown} thrown
   * @param {{ call: { name: string, caught?: Caught }, expected: any[], wanted: Record<string, any> }} task
   * @param {Record<string, unknown>} description
   * @param {Record<string, unknown>} parts
   */
  observe(thrown, { call, expected, wanted: expectedParts }, description, parts) {
    const [exception, raised] = [this.toException(thrown), expected[3]];
    if (exception === undefined || (raised.handle && this.ignoresOwnClass(exception, raised.type))) {
      description.unlike = true;
      return thrown;
    }
    if (this.isStrict) {
      Object.assign(description, { type: this.getClassName(exception), exact: true });
      const message = typeof expectedParts.exception?.[2][1] === "string" ? this.getMessage(exception) : null;
      parts.exception = ["seq", "tuple", [description.type, message]];
    }
    if (!call.caught) return exception;
    /** @type {(candidate: unknown, caught: Caught) => boolean} */
    const passes = (candidate, caught) => {
      description.field ??= this.#findDifferingField(candidate, caught);
      const hasClass = this.hasClass(candidate, caught, call.name, raised.meant);
      return hasClass && !description.field && (!caught.messages || hasMessage(this.getMessage(candidate), caught));
    };
    const { members } = call.caught;
    const leaves = members && Array.isArray(this.getChildren(exception)) ? this.#listLeaves(exception) : [];
    description.unlike =
      !passes(exception, call.caught) ||
      (members &&
        (leaves.length !== members.length || !members.every((member, index) => passes(leaves[index], member))));
    return exception;
  }
}
