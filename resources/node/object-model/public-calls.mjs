// Calls on a built-in translation as a JavaScript caller makes them: through its exports, with their conversions.
import { types } from "node:util";
import { isWholeNumber } from "../exact-types.mjs";

/**
 * @typedef {{ kind: string, parts: Shape[] }} Shape What `boundary` reads a parameter as.
 * @typedef {((...args: any[]) => any) & { exact?: Function, shapes?: Shape[] }} ExportedFunction
 */

const COLLECTIONS = new Map(Object.entries({ seq: Array, map: Map, set: Set }));

/** @param {any} value */
const isExactArray = (value) => value?.constructor === Array;

/** @type {(shape: Shape, index: number) => Shape | undefined} */
const getItemShape = ({ kind, parts }, index) => parts[kind === "list" || parts[1]?.kind === "..." ? 0 : index];

/**
 * Whether `value` has an int or a list where `shape` says float or tuple. A caller passes that to `exact`.
 * @param {any} value
 * @param {Shape | undefined} shape
 * @returns {boolean}
 */
function contradictsShape(value, shape) {
  if (shape === undefined) return false;
  if (shape.kind === "float") return isWholeNumber(value);
  if (types.isMap(value) || types.isSet(value)) {
    const [keyShape, valueShape] = shape.parts;
    return [...value.entries()].some(
      ([key, item]) => contradictsShape(key, keyShape) || contradictsShape(item, valueShape),
    );
  }
  if (!isExactArray(value)) return false;
  if (shape.kind === "tuple" && !Object.isFrozen(value)) return true;
  return value.some((/** @type {unknown} */ item, /** @type {number} */ index) =>
    contradictsShape(item, getItemShape(shape, index)),
  );
}

/** One call of an exported function. It gives the function bare numbers and arrays, and restores Python's types after. */
export class PublicCall {
  /** @type {Map<unknown, unknown>} The tuple for each array that was passed in its place. */
  tuples = new Map();

  /**
   * @param {any} builder An ObjectModelBuilder.
   * @param {ExportedFunction} exported
   */
  constructor(builder, exported) {
    this.builder = builder;
    this.exported = exported;
    this.shapes = exported.shapes ?? [];
  }

  /**
   * @param {unknown[]} args As the function takes them.
   * @param {boolean} endsInDict Whether the last of `args` is a dict that the export would read as options.
   */
  invoke(args, endsInDict) {
    const { exported, shapes } = this;
    const needsExact = endsInDict || args.some((value, index) => contradictsShape(value, shapes[index]));
    if (needsExact) return (exported.exact ?? exported)(...args);
    return exported(...args.map((value, index) => this.toCallerValue(value, shapes[index])));
  }

  /**
   * Mutable collections keep their identity, and so are passed as they are.
   * @param {any} value
   * @param {Shape | undefined} shape
   * @returns {unknown}
   */
  toCallerValue(value, shape) {
    const { python } = this.builder;
    if (shape?.kind === "float") return python.typeOf(value) === python.typeOf(0.5) ? +value : value;
    if (shape?.kind !== "tuple" || !isExactArray(value)) return value;
    const array = value.map((/** @type {unknown} */ item, /** @type {number} */ index) =>
      this.toCallerValue(item, getItemShape(shape, index)),
    );
    this.tuples.set(array, value);
    return array;
  }

  /**
   * Returns `actual` with a float for each bare whole number where `expected` has one. Mutable collections change in
   * place, so that later calls get Python's values.
   * @param {any} actual
   * @param {any} expected A canonical value.
   * @returns {unknown}
   */
  restoreTypes(actual, expected) {
    if (this.tuples.has(actual)) return this.tuples.get(actual);
    if (!Array.isArray(expected)) return actual;
    const [kind, , payload] = expected;
    if (kind === "float") return isWholeNumber(actual) ? this.builder.python.toFloat(actual) : actual;
    if (kind === "map" && actual?.constructor === Object && !Object.isFrozen(actual)) {
      for (let index = 0; index < payload.length; index += 2) {
        const key = payload[index];
        if (Object.hasOwn(actual, key)) actual[key] = this.restoreTypes(actual[key], payload[index + 1]);
      }
    }
    if (!COLLECTIONS.has(kind) || actual?.constructor !== COLLECTIONS.get(kind)) return actual;
    const members = kind === "map" ? [...actual].flat() : [...actual];
    const findExpected = (/** @type {unknown} */ member, /** @type {number} */ index) =>
      kind === "set" ? this.findSetMember(member, payload) : payload[index];
    const restored = members.map((member, index) => this.restoreTypes(member, findExpected(member, index)));
    if (restored.every((member, index) => Object.is(member, members[index]))) return actual;
    if (!Object.isFrozen(actual)) return this.builder.fill(actual, kind, restored);
    return Object.freeze(kind === "seq" ? restored : this.builder.fill(new actual.constructor(), kind, restored));
  }

  /**
   * The member of `candidates` that is equal to `member`, a number or a tuple of them.
   * @param {unknown} member
   * @param {any[]} candidates
   */
  findSetMember(member, candidates) {
    /** @type {(actual: any, expected: any) => boolean} */
    const isEqual = (actual, expected) =>
      !Array.isArray(expected) ? actual === expected
      : expected[0] === "float" ? actual === Number(expected[2])
      : Array.isArray(actual) &&
        expected[0] === "seq" &&
        actual.every((item, index) => isEqual(item, expected[2][index]));
    const mayHoldFloat = isWholeNumber(member) || isExactArray(member);
    return mayHoldFloat ?
        candidates.find((candidate) => Array.isArray(candidate) && isEqual(member, candidate))
      : undefined;
  }
}
