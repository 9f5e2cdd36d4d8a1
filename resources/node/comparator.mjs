// The comparator: whether the port's outcome of a call is Python's. Both are canonical values (docs/formats.md).
// It imports nothing, because main.mjs evaluates its text in a separate context.

/**
 * @typedef {any} Value A canonical value. A whole float is raw JSON, or tagged, so that it is no integer.
 * @typedef {{ relative: number, absolute: number }} Tolerance
 * @typedef {{ path: Value[], expected: Value, actual: Value }} Difference
 * @typedef {{ type?: string, message?: string, code?: string, errorKind?: string, unlike?: boolean, exact?: boolean, meant?: boolean }} ErrorDescription
 */

export const IDENTITY = "<id>";
const ABSENT = ["none", "absent", null];
const MAX_FAILED_PAIRS = 2_000_000;

/** @type {{ rawJSON(text: string): unknown, isRawJSON(value: unknown): boolean }} */
const { rawJSON, isRawJSON } = /** @type {any} */ (JSON);

/** @param {Value} value */
export function getKind(value) {
  if (Array.isArray(value)) return value[0];
  if (typeof value === "number") return Number.isSafeInteger(value) ? "int" : "float";
  if (value === null) return "none";
  return isRawJSON(value) ? "float" : typeof value;
}

/** @param {Value} value */
const getPayload = (value) => (Array.isArray(value) ? value[2] : (value?.rawJSON ?? value));
/** @param {Value} value */
export const isNumber = (value) => getKind(value) === "int" || getKind(value) === "float";
/** @param {Value} value */
const toNumber = (value) => (typeof value === "number" ? value : Number(getPayload(value).replace("inf", "Infinity")));
/** @param {string} name */
const normalizeName = (name) => name.replace(/[_#]/g, "").toLowerCase();
/** @type {<T>(members: T[], stride: number) => T[]} */
export const listKeys = (members, stride) => members.filter((_, index) => index % stride === 0);

/**
 * Text that is usually equal for values that agree. For a scalar, it is the key that a plain object would have.
 * @param {Value} value
 * @returns {string}
 */
export function hashValue(value) {
  const [kind, payload] = [getKind(value), getPayload(value)];
  if (kind === "float") return `${toNumber(value)}`;
  if (!Array.isArray(payload)) return `${payload}`;
  if (kind === "obj" && payload[0] === IDENTITY) return `#${payload[1]}`;
  return `[${kind === "seq" ? payload.map(hashValue) : payload.map(hashValue).sort()}]`;
}

/**
 * Whether `text` is the key of a plain object for Python's key `expected`.
 * @type {(expected: Value, text: Value) => boolean}
 */
export const isKeyText = (expected, text) =>
  ["int", "float", "boolean", "none"].includes(getKind(expected)) && hashValue(expected) === text;

/**
 * Pairs the members of two unordered collections: first those with equal hashes, then the others in order.
 * @param {string[]} expectedHashes
 * @param {string[]} actualHashes
 * @param {(expectedIndex: number, actualIndex: number) => boolean} isMatch
 * @param {number} maxFailures After this many calls of `isMatch` that are false, the rest stays unpaired.
 * @returns {(number | undefined)[]} The index of each expected member's partner.
 */
export function pairMembers(expectedHashes, actualHashes, isMatch, maxFailures = MAX_FAILED_PAIRS) {
  /** @type {(expectedIndex: number, candidates?: number[]) => number | undefined} `candidates` is in reverse order. */
  const takePartner = (expectedIndex, candidates = []) => {
    for (let position = candidates.length - 1; position >= 0 && maxFailures > 0; position--, maxFailures--)
      if (isMatch(expectedIndex, candidates[position])) return candidates.splice(position, 1)[0];
    return undefined;
  };
  const buckets = Map.groupBy([...actualHashes.keys()].reverse(), (index) => actualHashes[index]);
  const partners = expectedHashes.map((hash, index) => takePartner(index, buckets.get(hash)));
  if (!partners.includes(undefined)) return partners;
  const unpaired = [...buckets.values()].flat().sort((first, second) => second - first);
  return partners.map((partner, index) => partner ?? takePartner(index, unpaired));
}

export class Comparator {
  /** @type {Difference[]} The floats that agree only within the tolerance. The path of one in a key ends at its collection. */
  rounded = [];
  /** @type {Value[]} */
  #path = [];

  /** @param {Tolerance} tolerance */
  constructor(tolerance = { relative: 0, absolute: 0 }) {
    this.tolerance = tolerance;
  }

  /** @type {(expected: Value, actual: Value) => Difference} */
  #describe = (expected, actual) => ({ path: [...this.#path], expected, actual });

  /**
   * Returns the first element that differs, with the keys and indices that lead to it.
   * @param {Value} expected
   * @param {Value} actual
   * @returns {Difference | undefined}
   */
  findDifference(expected, actual) {
    if (expected === actual && expected !== 0) return undefined;
    if (isNumber(expected) && isNumber(actual)) return this.#compareNumbers(expected, actual);
    const kind = getKind(expected);
    if (kind !== getKind(actual) || kind === "cut") return this.#describe(expected, actual);
    if (kind === "seq") return this.#compareSequences(expected[2], actual[2]);
    if (kind === "obj") return this.#compareObjects(expected, actual);
    if (kind === "map" || kind === "set") return this.#compareUnordered(expected, actual);
    const isEqual = getPayload(expected) === getPayload(actual) && (kind !== "opaque" || expected[1] === actual[1]);
    return isEqual ? undefined : this.#describe(expected, actual);
  }

  /** @type {(key: Value, expected: Value, actual: Value) => Difference | undefined} Undefined is an absent member. */
  #descend = (key, expected, actual) => {
    this.#path.push(key);
    const difference =
      expected === undefined ? this.#describe(ABSENT, actual)
      : actual === undefined ? this.#describe(expected, ABSENT)
      : this.findDifference(expected, actual);
    this.#path.pop();
    return difference;
  };

  /** @type {(expected: Value, actual: Value) => Difference | undefined} */
  #compareNumbers = (expected, actual) => {
    const [first, second] = [toNumber(expected), toNumber(actual)];
    if (getKind(expected) === "int") {
      const isEqual = Array.isArray(expected) ? expected[2] === actual[2] && actual[0] === "int" : first === second;
      return isEqual ? undefined : this.#describe(expected, actual);
    }
    if (actual[1] === "BigInt") return this.#describe(expected, actual);
    if (Object.is(first, second)) return undefined;
    const { relative, absolute } = this.tolerance;
    const limit = Math.max(absolute, relative * Math.abs(first));
    if (!(Number.isFinite(first) && limit > 0 && Math.abs(first - second) <= limit))
      return this.#describe(expected, actual);
    this.rounded.push(this.#describe(expected, actual));
    return undefined;
  };

  /** @type {(expected: Value[], actual: Value[]) => Difference | undefined} */
  #compareSequences = (expected, actual) => {
    for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
      const difference = this.#descend(index, expected[index], actual[index]);
      if (difference) return difference;
    }
    return undefined;
  };

  /** @type {(expected: Value, actual: Value) => Difference | undefined} The observer leaves out private fields. */
  #compareObjects = (expected, actual) => {
    const [fields, actualFields] = [expected[2], actual[2]];
    if ((fields[0] === IDENTITY) !== (actualFields[0] === IDENTITY)) return this.#describe(expected, actual);
    const names = listKeys(actualFields, 2);
    for (let index = 0; index < fields.length; index += 2) {
      const name = fields[index];
      const isRespelled = (/** @type {string} */ other) =>
        normalizeName(other) === normalizeName(name) && !listKeys(fields, 2).includes(other);
      let position = names[index / 2] === name ? index / 2 : names.indexOf(name);
      if (position < 0) position = names.findIndex(isRespelled);
      const difference = position >= 0 && this.#descend(name, fields[index + 1], actualFields[2 * position + 1]);
      if (difference) return difference;
    }
    return undefined;
  };

  /** @type {(expected: Value, actual: Value) => Difference | undefined} */
  #compareUnordered = ([kind, , members], [, type, actualMembers]) => {
    const stride = kind === "map" ? 2 : 1;
    const [keys, actualKeys] = [listKeys(members, stride), listKeys(actualMembers, stride)];
    const partners = pairMembers(keys.map(hashValue), actualKeys.map(hashValue), (index, actualIndex) => {
      const [key, actualKey, roundedCount] = [keys[index], actualKeys[actualIndex], this.rounded.length];
      const isMatch = (type === "Object" && isKeyText(key, actualKey)) || !this.findDifference(key, actualKey);
      const rounded = this.rounded.splice(roundedCount);
      for (const difference of isMatch ? rounded : []) this.rounded.push({ ...difference, path: [...this.#path] });
      return isMatch;
    });
    for (const [index, partner] of partners.entries()) {
      const actualValue = partner === undefined ? undefined : actualMembers[2 * partner + 1];
      const difference =
        kind === "map" ?
          this.#descend(keys[index], members[2 * index + 1], actualValue)
        : partner === undefined && this.#describe(keys[index], ABSENT);
      if (difference) return difference;
    }
    if (actualKeys.length === keys.length) return undefined;
    const paired = new Set(partners);
    const extra = actualKeys.findIndex((_, index) => !paired.has(index));
    return kind === "map" ?
        this.#descend(actualKeys[extra], undefined, actualMembers[2 * extra + 1])
      : this.#describe(ABSENT, actualKeys[extra]);
  };
}

/**
 * Raising matches throwing, except where the port has a programming error or throws what the tests reject.
 * @param {ErrorDescription} thrown
 * @param {ErrorDescription} raised
 */
function isUnexpectedError({ type, code, errorKind, unlike, exact }, raised) {
  if (code === "ERR_UNTRANSLATED" || code === "ERR_ACCESS_DENIED" || unlike) return true;
  if (exact) return false; // Its class and message are part of the outcome.
  if (type === "ReferenceError") return raised.type !== "NameError" && raised.type !== "UnboundLocalError";
  // A read from `undefined` is a fair port of an IndexError, but not of a `raise` statement.
  if (type === "TypeError" && raised.type !== "TypeError" && raised.type !== "AttributeError")
    return errorKind === "call" || (errorKind === "read" && Boolean(raised.meant));
  return errorKind === "stack" && raised.type !== "RecursionError";
}

/** @type {(key: string, value: unknown, context?: { source?: string }) => unknown} */
const keepWholeFloat = (_key, value, context) =>
  typeof value === "number" && context?.source?.endsWith(".0") ? rawJSON(context.source) : value;

/**
 * Compares two lines that each hold an outcome. Returns the comparison as JSON, which docs/formats.md describes.
 * @param {string} expectedLine
 * @param {string} actualLine
 * @param {Tolerance} tolerance
 */
export function compareOutcomes(expectedLine, actualLine, tolerance) {
  const [expected, actual] = [expectedLine, actualLine].map((line) =>
    JSON.parse(line, /\d\.0[,\]}]/.test(line) ? keepWholeFloat : undefined),
  );
  if (actual[0] === "opaque") return JSON.stringify({ symptom: actual[1] });
  const hasRaised = expected[2][1];
  // An uncaught error ends a program with the status 1.
  const bothExitWithOne = [expected, actual].every(([, , parts]) => parts[2] === "result" && parts[3] === 1);
  if ("type" in actual[3] && (isUnexpectedError(actual[3], expected[3]) || !(hasRaised || bothExitWithOne)))
    return JSON.stringify({ symptom: "threw" });
  const comparator = new Comparator(tolerance);
  const difference = comparator.findDifference(expected, actual);
  if (difference?.path[0] === "exception") return JSON.stringify({ symptom: "threw" });
  if (difference) return JSON.stringify({ symptom: difference.path[0], difference });
  return JSON.stringify(comparator.rounded.length > 0 ? { rounded: comparator.rounded } : "same");
}
