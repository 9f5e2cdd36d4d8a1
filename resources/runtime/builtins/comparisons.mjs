// Comparisons, identity, membership and truth.
import { numbersEqual } from "../base/arithmetic.mjs";
import { compareText } from "../base/code-points.mjs";
import { TypeError } from "../base/errors.mjs";
import { isBoxedFloat, isNumber } from "../base/numbers.mjs";
import { containsText } from "../base/text-search.mjs";
import { iterate } from "../core/iteration.mjs";
import { builtinType, methods, NotImplemented, signature } from "../core/registry.mjs";
import { isClass, isSubtype, special, typeName, typeOf } from "../core/types.mjs";
import { int } from "./int.mjs";
import { len } from "./items.mjs";
import { findKey } from "./keys.mjs";
import { isPlainArray, isPlainDict, isPlainSet } from "./kinds.mjs";
import { compareItems, indexOfItem, itemsEqual } from "./sequences.mjs";
import { setHas } from "./set-operations.mjs";
import { compareBuffers } from "./buffers.mjs";
import { infoOfInstance } from "../core/class-info.mjs";
import { createResultError } from "./arguments.mjs";
import { notContainerMessage, rejectsNotImplementedTruth } from "../versions.mjs";

const COMPARISONS = {
  __eq__: { reflected: "__eq__", symbol: "==" },
  __ne__: { reflected: "__ne__", symbol: "!=" },
  __lt__: { reflected: "__gt__", symbol: "<" },
  __le__: { reflected: "__ge__", symbol: "<=" },
  __gt__: { reflected: "__lt__", symbol: ">" },
  __ge__: { reflected: "__le__", symbol: ">=" },
};

// What the special methods answer, which need not be a bool.
export function richCompare(name, a, b) {
  const { reflected, symbol } = COMPARISONS[name];
  const left = typeOf(a);
  const right = typeOf(b);
  const reflectedFirst = left !== right && isSubtype(right, left);
  let result = reflectedFirst ? askComparison(reflected, b, a) : NotImplemented;
  if (result === NotImplemented) result = askComparison(name, a, b);
  if (result === NotImplemented && !reflectedFirst) result = askComparison(reflected, b, a);
  if (result !== NotImplemented) return result;
  if (name === "__eq__") return is(a, b);
  if (name === "__ne__") return !is(a, b);
  throw new TypeError(`'${symbol}' not supported between instances of '${typeName(a)}' and '${typeName(b)}'`);
}

function askComparison(name, a, b) {
  const method = special(a, name);
  if (method === null) throw new TypeError("'NoneType' object is not callable");
  return method ? method(a, b) : NotImplemented;
}

function isScalar(x) {
  return typeof x === "string" || x === null || isNumber(x);
}

export function eq(a, b) {
  if (typeof a === "string" ? typeof b === "string" : typeof a === "number" && typeof b === "number") return a === b;
  return eqOthers(a, b);
}

function eqOthers(a, b) {
  if (isScalar(a) && isScalar(b)) return isNumber(a) && isNumber(b) ? numbersEqual(a, b) : a === b;
  if (isPlainArray(a)) {
    if (isPlainArray(b)) return a.length === b.length && Object.isFrozen(a) === Object.isFrozen(b) && itemsEqual(a, b);
    if (isScalar(b)) return false;
  } else if (a?.constructor === Uint8Array && b?.constructor === Uint8Array) {
    return a.length === b.length && compareBuffers(a, b) === 0;
  }
  return bool(richCompare("__eq__", a, b));
}

export function ne(a, b) {
  if (typeof a === "string" ? typeof b === "string" : typeof a === "number" && typeof b === "number") return a !== b;
  return neOthers(a, b);
}

function neOthers(a, b) {
  if ((isScalar(a) && isScalar(b)) || (isPlainArray(a) && isPlainArray(b))) return !eq(a, b);
  return bool(richCompare("__ne__", a, b));
}

// How containers compare their items: an object equals itself whatever its `__eq__` says.
export function sameOrEqual(a, b) {
  return Object.is(a, b) || eq(a, b);
}

export function lt(a, b) {
  return typeof a === "number" && typeof b === "number" ? a < b : ltOthers(a, b);
}

function ltOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return a < b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b) < 0;
  if (areLikeArrays(a, b)) return compareItems(a, b, lt);
  return bool(richCompare("__lt__", a, b));
}

export function le(a, b) {
  return typeof a === "number" && typeof b === "number" ? a <= b : leOthers(a, b);
}

function leOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return a <= b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b) <= 0;
  if (areLikeArrays(a, b)) return compareItems(a, b, le);
  return bool(richCompare("__le__", a, b));
}

export function gt(a, b) {
  return typeof a === "number" && typeof b === "number" ? a > b : gtOthers(a, b);
}

function gtOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return a > b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b) > 0;
  if (areLikeArrays(a, b)) return compareItems(a, b, gt);
  return bool(richCompare("__gt__", a, b));
}

export function ge(a, b) {
  return typeof a === "number" && typeof b === "number" ? a >= b : geOthers(a, b);
}

function geOthers(a, b) {
  if (isNumber(a) && isNumber(b)) return a >= b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b) >= 0;
  if (areLikeArrays(a, b)) return compareItems(a, b, ge);
  return bool(richCompare("__ge__", a, b));
}

function areLikeArrays(a, b) {
  return isPlainArray(a) && isPlainArray(b) && Object.isFrozen(a) === Object.isFrozen(b);
}

// Numbers and strings have no identity in JavaScript, so equal ones of one type are the same object.
export function is(a, b) {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (isBoxedFloat(a)) return isBoxedFloat(b) && Object.is(a.valueOf(), b.valueOf());
  return Array.isArray(a) && a.length === 0 && areLikeArrays(a, b) && b.length === 0 && Object.isFrozen(a);
}

export function contains(container, item) {
  if (typeof container === "string" && typeof item === "string") return containsText(container, item);
  const maker = container?.constructor;
  if (maker === Array && isPlainArray(container)) return indexOfItem(container, item) >= 0;
  if (maker === Map && isPlainDict(container)) return findKey(container, item) !== undefined;
  if (maker === Set && isPlainSet(container)) return setHas(container, item);
  const method = special(container, "__contains__");
  if (method) return bool(method(container, item));
  if (method === null) throw new TypeError(`'${typeName(container)}' object is not a container`);
  if (!isIterable(container)) throw new TypeError(notContainerMessage(typeName(container)));
  for (const member of iterate(container)) if (sameOrEqual(member, item)) return true;
  return false;
}

export function isIterable(x) {
  const method = special(x, "__iter__");
  return method === undefined ? Boolean(special(x, "__getitem__") || x?.[Symbol.iterator]) : method !== null;
}

export function bool(x) {
  if (typeof x === "boolean") return x;
  if (typeof x === "number") return x !== 0;
  return x === null || (typeof x !== "object" && typeof x !== "function") ? Boolean(x) : isTrueObject(x);
}
signature(bool, "x=, /");
builtinType(bool, { bases: [int], final: true });

function isTrueObject(x) {
  if (isPlainArray(x)) return x.length > 0;
  if (typeof x === "function" && infoOfInstance(x) === undefined && !isClass(x)) return true;
  if (isPlainDict(x) || isPlainSet(x)) return x.size > 0;
  if (isBoxedFloat(x)) return x.valueOf() !== 0;
  if (x === NotImplemented && rejectsNotImplementedTruth) {
    throw new TypeError("NotImplemented should not be used in a boolean context");
  }
  const method = special(x, "__bool__");
  if (method === undefined) return special(x, "__len__") === undefined || len(x) > 0;
  if (method === null) throw new TypeError("'NoneType' object is not callable");
  const result = method(x);
  if (typeof result !== "boolean") throw createResultError(x, "__bool__", "a bool", result, `__bool__ should return bool, returned ${typeName(result)}`);
  return result;
}
methods(bool, {
  __repr__: (self) => (self ? "True" : "False"),
});
