import { ValueError, add, at, call, callMethod, floorDiv, len, lt, signature, toIndex } from "../../runtime/index.mjs";
import { negativeLoMessage } from "../../runtime/versions.mjs";

function firstPlace(items, lo, hi, key, isPast) {
  let [low, high] = [toIndex(lo), hi === null || hi === -1 ? len(items) : toIndex(hi)];
  if (low < 0) throw new ValueError(negativeLoMessage);
  while (low < high) {
    const middle = high < 2 ** 30 ? (low + high) >> 1 : floorDiv(add(low, high), 2);
    const item = at(items, middle);
    if (isPast(key === null ? item : call(key, item))) high = middle;
    else low = add(middle, 1);
  }
  return low;
}

export function bisect_left(a, x, lo = 0, hi = null, { key = null } = {}) {
  return firstPlace(a, lo, hi, key, (item) => !lt(item, x));
}
signature(bisect_left, "a, x, lo=, hi=, *, key=");

export function bisect_right(a, x, lo = 0, hi = null, { key = null } = {}) {
  return firstPlace(a, lo, hi, key, (item) => lt(x, item));
}
signature(bisect_right, "a, x, lo=, hi=, *, key=");

export function insort_left(a, x, lo, hi, { key = null } = {}) {
  callMethod(a, "insert", bisect_left(a, key === null ? x : call(key, x), lo, hi, { key }), x);
  return null;
}
signature(insort_left, "a, x, lo=, hi=, *, key=");

export function insort_right(a, x, lo, hi, { key = null } = {}) {
  callMethod(a, "insert", bisect_right(a, key === null ? x : call(key, x), lo, hi, { key }), x);
  return null;
}
signature(insort_right, "a, x, lo=, hi=, *, key=");

export { bisect_right as bisect, insort_right as insort };
