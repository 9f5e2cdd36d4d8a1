// Arithmetic on operands that are declared as ints. TypeScript's `number` also admits floats, for which these throw.
import { addNumbers, floorDivideNumbers, moduloNumbers, multiplyNumbers, subtractNumbers } from "./arithmetic.mjs";
import { isInt, isWord } from "./numbers.mjs";
import { createMismatchError } from "./type-checks.mjs";

/** @type {(value: number) => number} */
function checkOperand(value) {
  if (isInt(value)) return value;
  throw createMismatchError(value, "an operand", ["int"]);
}

/** @type {(a: number, b: number) => number} */
export function addInts(a, b) {
  return isWord(a) && isWord(b) ? a + b : addNumbers(checkOperand(a), checkOperand(b));
}

/** @type {(a: number, b: number) => number} */
export function subtractInts(a, b) {
  return isWord(a) && isWord(b) ? a - b : subtractNumbers(checkOperand(a), checkOperand(b));
}

/** @type {(a: number, b: number) => number} */
export function multiplyInts(a, b) {
  return multiplyNumbers(checkOperand(a), checkOperand(b));
}

/** @type {(a: number, b: number) => number} */
export function floorDivideInts(a, b) {
  return floorDivideNumbers(checkOperand(a), checkOperand(b));
}

/** @type {(a: number, b: number) => number} */
export function moduloInts(a, b) {
  return isWord(a) && isWord(b) && a >= 0 && b > 0 ? a % b : moduloNumbers(checkOperand(a), checkOperand(b));
}

/** @type {(values: readonly number[]) => number} */
export function sumInts(values) {
  return values.reduce(addInts, 0);
}
