// Finding, for each member of the port's set or key of its dict, the one of Python's that guides its observation.
import { isObject } from "./canonical.mjs";
import { Comparator, hashValue, IDENTITY, isKeyText, pairMembers } from "./comparator.mjs";
import { Unreplayable } from "./names.mjs";

/**
 * @import { Value } from "./comparator.mjs"
 * @import { Observer } from "./observer.mjs"
 * @typedef {{ observed: Value, expectedIndex: number | undefined, isPaired: boolean }} ObservedKey
 */

const MAX_FAILED_TRIALS = 200_000;

/** @type {(value: Value) => number | undefined} */
const getHandle = (value) => (value?.[0] === "obj" && value[2][0] === IDENTITY ? value[2][1] : undefined);

/**
 * @param {Observer} observer
 * @param {unknown[]} keys The port's.
 * @param {Value[]} expectedKeys
 * @param {boolean} areText Whether `keys` are those of a plain object.
 * @returns {ObservedKey[]} In the order of `keys`.
 */
export function observeKeys(observer, keys, expectedKeys, areText) {
  const { builder, identities } = observer;
  const comparator = new Comparator();

  /** @type {(key: unknown, expected: Value) => Value | undefined} Undefined if `expected` cannot be compared. */
  const tryObserve = (key, expected) => {
    try {
      const isEnumText = areText && expected?.[1] === "enum" && `${builder.build(expected)}` === key;
      return isEnumText ? expected : observer.observe(key, expected);
    } catch (error) {
      if (error instanceof Unreplayable) return undefined;
      throw error;
    }
  };

  const template = expectedKeys.find((key) => Array.isArray(key) && getHandle(key) === undefined);
  const hashes = keys.map((key) => {
    if (!isObject(key)) return hashValue(observer.encode(key));
    if (identities.isLive(Object(key))) return `#${identities.getLatestHandle(Object(key))}`;
    let hash = "";
    identities.runTrial(() => ((hash = hashValue(tryObserve(key, template) ?? null)), false));
    return hash;
  });

  // A handle that no call has bound fits any object, so those come last.
  const isUnbound = (/** @type {number} */ index) => {
    const handle = getHandle(expectedKeys[index]);
    return handle !== undefined && !builder.isKnown(handle);
  };
  const order = [...expectedKeys.keys()].sort((first, second) => Number(isUnbound(first)) - Number(isUnbound(second)));
  /** @type {(ObservedKey | undefined)[]} */
  const paired = keys.map(() => undefined);
  /** @type {(position: number, index: number) => boolean} */
  const isMatch = (position, index) =>
    identities.runTrial(() => {
      const expected = expectedKeys[order[position]];
      const observed = tryObserve(keys[index], expected);
      if (observed === undefined) return false;
      if (!(areText && isKeyText(expected, observed)) && comparator.findDifference(expected, observed)) return false;
      paired[index] = { observed, expectedIndex: order[position], isPaired: true };
      return true;
    });
  const expectedHashes = order.map((index) => hashValue(expectedKeys[index]));
  const partners = pairMembers(expectedHashes, hashes, isMatch, MAX_FAILED_TRIALS);

  // The comparator may still pair these within its tolerance.
  const unpaired = order.filter((_, position) => partners[position] === undefined).reverse();
  return paired.map((key, index) => {
    if (key) return key;
    const expectedIndex = unpaired.pop();
    return {
      observed: observer.observe(keys[index], expectedKeys[expectedIndex ?? -1]),
      expectedIndex,
      isPaired: false,
    };
  });
}
