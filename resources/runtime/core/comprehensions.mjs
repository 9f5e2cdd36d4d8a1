// Comprehensions and generator expressions.
import { fromGenerator, iterate } from "./iteration.mjs";
import { bool } from "../index.mjs";

/** A generator expression with one `for`. As in Python, it takes hold of its items at once and computes lazily. */
export function generate(items, compute, condition) {
  return generated(iterate(items)[Symbol.iterator](), compute, condition);
}

function* generated(steps, compute, condition) {
  for (let step = steps.next(); !step.done; step = steps.next()) {
    if (condition === undefined || condition(step.value)) yield compute(step.value);
  }
}

/** `any` of a generator expression with one `for`. */
export function some(items, test, condition) {
  return findsTruth(true, iterate(items), test, condition);
}

/** `all` of one. */
export function every(items, test, condition) {
  return !findsTruth(false, iterate(items), test, condition);
}

function findsTruth(truth, items, test, condition) {
  try {
    for (const item of items)
      if ((condition === undefined || condition(item)) && bool(test(item)) === truth) return true;
    return false;
  } catch (error) {
    throw fromGenerator(error);
  }
}

/** The items of a generator expression that is gone through at once. */
export function gather(items, compute, condition) {
  const steps = iterate(items);
  try {
    const results = [];
    for (const item of steps) if (condition === undefined || condition(item)) results.push(compute(item));
    return results;
  } catch (error) {
    throw fromGenerator(error);
  }
}

/** A list comprehension with one `for`. */
export function collect(items, compute, condition) {
  const results = [];
  for (const item of iterate(items)) if (!condition || condition(item)) results.push(compute(item));
  return results;
}
