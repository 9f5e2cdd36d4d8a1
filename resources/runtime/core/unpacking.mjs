// Taking values apart, as in `a, b = value` and `for a, b in value`.
import { TypeError, ValueError } from "../base/errors.mjs";
import { special, typeName } from "./types.mjs";
import { iterate } from "./iteration.mjs";
import { countsExtraValues } from "../versions.mjs";
import { len } from "../index.mjs";

/** The items for `a, b = value`. `star` is the position of a starred target, which counts as one. */
export function unpack(value, count, star) {
  if (star === undefined && value?.constructor === Array && value.length === count) {
    // A frozen array is slow to take apart.
    return count === 2 ? [value[0], value[1]] : count === 3 ? [value[0], value[1], value[2]] : value;
  }
  if (typeof value !== "string" && !special(value, "__iter__") && !special(value, "__getitem__")) {
    throw new TypeError(`cannot unpack non-iterable ${typeName(value)} object`);
  }
  const items = [];
  for (const item of iterate(value)) {
    if (items.push(item) > count && star === undefined) {
      const isCounted = countsExtraValues && (value.constructor === Array || value.constructor === Map);
      const actual = isCounted ? `, got ${len(value)}` : "";
      throw new ValueError(`too many values to unpack (expected ${count}${actual})`);
    }
  }
  const least = star === undefined ? count : count - 1;
  if (items.length < least) {
    const expected = star === undefined ? least : `at least ${least}`;
    throw new ValueError(`not enough values to unpack (expected ${expected}, got ${items.length})`);
  }
  if (star !== undefined) items.splice(star, 0, items.splice(star, items.length - least));
  return items;
}

/** `unpack` for each item, as in `for a, b in value`. */
export function unpackEach(value, count, star) {
  return new UnpackedSteps(iterate(value)[Symbol.iterator](), count, star);
}

class UnpackedSteps {
  constructor(steps, count, star) {
    this.steps = steps;
    this.count = count;
    this.star = star;
  }

  next() {
    const { done, value } = this.steps.next();
    return { done, value: done ? undefined : unpack(value, this.count, this.star) };
  }

  [Symbol.iterator]() {
    return this;
  }
}

/** `enumerate`, for a loop that takes each pair apart at once. */
export function numbered(items) {
  return new NumberedSteps(iterate(items)[Symbol.iterator]());
}

class NumberedSteps {
  constructor(steps) {
    this.steps = steps;
    this.count = 0;
  }

  next() {
    const { done, value } = this.steps.next();
    return { done, value: done ? undefined : [this.count++, value ?? null] };
  }

  [Symbol.iterator]() {
    return this;
  }
}
