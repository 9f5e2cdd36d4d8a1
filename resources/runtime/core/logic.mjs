// Operations whose operands come in Python's order of evaluation.
import { bool, contains } from "../index.mjs";

/** The value if it is true, else undefined: Python's `a or b` is `ifTrue(a) ?? b`. */
export function ifTrue(value) {
  return bool(value) ? value : undefined;
}

export function isIn(item, container) {
  return contains(container, item);
}
