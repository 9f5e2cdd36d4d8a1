// Where JavaScript callers meet a port. They have one type for int and float, and one for list and tuple.
import { Float, toFloat } from "../base/numbers.mjs";
import { dictOf, setOf } from "../index.mjs";

// "list[tuple[int, float]]" is { kind: "list", parts: [...] }.
function parseShape(tokens) {
  const shape = { kind: tokens.shift(), parts: [] };
  if (tokens[0] !== "[") return shape;
  while (tokens.shift() !== "]") shape.parts.push(parseShape(tokens));
  return shape;
}

function readShaped(value, shape, originals) {
  const { kind, parts } = shape ?? {};
  if (kind === "float") return typeof value === "number" ? toFloat(value) : value;
  const read = (item, part) => readShaped(item, part, originals);
  if (kind === "tuple" && value?.constructor === Array) {
    const tuple = Object.freeze(value.map((item, index) => read(item, parts[parts[1]?.kind === "..." ? 0 : index])));
    originals.set(tuple, value);
    return tuple;
  }
  // The others keep their identity, since the function may change them.
  if (kind === "list" && value?.constructor === Array && !Object.isFrozen(value)) {
    value.forEach((item, index) => (value[index] = read(item, parts[0])));
  } else if (kind === "dict" && value?.constructor === Map) {
    refill(
      value,
      [...value].map(([key, item]) => [read(key, parts[0]), read(item, parts[1])]),
    );
  } else if (kind === "set" && value?.constructor === Set) {
    refill(
      value,
      [...value].map((item) => read(item, parts[0])),
    );
  }
  return value;
}

function refill(collection, members) {
  if (!Array.isArray(collection)) collection.clear();
  members.forEach((member, index) => {
    if (Array.isArray(collection)) collection[index] = member;
    else if (collection instanceof Set) collection.add(member);
    else collection.set(...member);
  });
  return collection;
}

/** The value with bare numbers for floats. Collections that hold one are copied, or with `inPlace` changed. */
function unboxed(value, seen, inPlace) {
  if (value instanceof Float) return +value;
  const maker = value?.constructor;
  if (maker !== Array && maker !== Map && maker !== Set && maker !== Object) return value;
  if (seen.has(value)) return seen.get(value);
  seen.set(value, value);
  if (maker === Object) return unboxProperties(value, seen, inPlace);
  const before = maker === Map ? [...value].flat() : [...value];
  const after = before.map((item) => unboxed(item, seen, inPlace));
  if (after.every((item, index) => Object.is(item, before[index]))) return value;
  const members = maker === Map ? after.flatMap((key, at) => (at % 2 ? [] : [[key, after[at + 1]]])) : after;
  if (inPlace && !Object.isFrozen(value)) return refill(value, members);
  const copy = maker === Map ? dictOf(members) : maker === Set ? setOf(...members) : members;
  seen.set(value, Object.isFrozen(value) ? Object.freeze(copy) : copy);
  return copy;
}

function unboxProperties(object, seen, inPlace) {
  let result = object;
  for (const [key, item] of Object.entries(object)) {
    const bare = unboxed(item, seen, inPlace);
    if (Object.is(bare, item)) continue;
    if (result === object && (!inPlace || Object.isFrozen(object))) seen.set(object, (result = { ...object }));
    result[key] = bare;
  }
  return result;
}

/** A check hears of every warning. */
export const caller = { onWarning: undefined };

/** A result for JavaScript, with bare numbers for floats. */
export function plain(value) {
  return typeof value === "object" ? unboxed(value, new Map(), false) : value;
}

/**
 * The function as JavaScript calls it. An array is read as a tuple, and a whole number as a float, where `shapes`
 * say so, one for each parameter. Floats come back as bare numbers. `exact` is the function itself.
 */
export function boundary(exact, ...shapes) {
  const parsed = shapes.map((text) => parseShape(text.match(/\w+|\.\.\.|\S/g)));
  const outer = (...given) => {
    const seen = new Map();
    try {
      const result = exact(...given.map((item, index) => readShaped(item, parsed[index], seen)));
      for (const item of given) unboxed(item, seen, true);
      return unboxed(result, seen, false);
    } catch (error) {
      for (const item of given) unboxed(item, seen, true);
      throw error;
    }
  };
  return Object.defineProperties(outer, { name: { value: exact.name }, exact: { value: exact }, shapes: { value: parsed } });
}
