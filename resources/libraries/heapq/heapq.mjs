// The same comparisons in the same order as CPython, so that equal items and the list itself come out alike.
import {
  IndexError,
  TypeError,
  call,
  isinstance,
  keywords,
  list,
  lt,
  signature,
  sorted,
  toIndex,
  typeName,
} from "../../runtime/index.mjs";
import { heapTypeMessage } from "../../runtime/versions.mjs";

function checkHeap(heap, name, needsItem = false) {
  if (!isinstance(heap, list)) throw new TypeError(heapTypeMessage(name, heap === null ? "None" : typeName(heap)));
  if (needsItem && heap.length === 0) throw new IndexError("index out of range");
}

// The order of a max-heap. CPython compares with `<` only.
const isReversedLess = (/** @type {unknown} */ a, /** @type {unknown} */ b) => lt(b, a);

function raiseItem(heap, top, place, precedes = lt) {
  const item = heap[place];
  for (let parent; place > top && precedes(item, heap[(parent = (place - 1) >> 1)]); place = parent) {
    heap[place] = heap[parent];
    heap[parent] = item;
  }
}

/** Takes the item down to a leaf along the smaller children, then back up to its place. */
function lowerItem(heap, top, precedes = lt) {
  let place = top;
  for (let child = 2 * place + 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && !precedes(heap[child], heap[child + 1])) child++;
    [heap[place], heap[child]] = [heap[child], heap[place]];
    place = child;
  }
  raiseItem(heap, top, place, precedes);
}

export function heappush(heap, item) {
  checkHeap(heap, "heappush() argument 1");
  raiseItem(heap, 0, heap.push(item) - 1);
  return null;
}

export function heappop(heap) {
  checkHeap(heap, "heappop() argument", true);
  const last = heap.pop();
  return heap.length ? heapreplace(heap, last) : last;
}

export function heapreplace(heap, item) {
  checkHeap(heap, "heapreplace() argument 1", true);
  const least = heap[0];
  heap[0] = item;
  lowerItem(heap, 0);
  return least;
}

export function heappushpop(heap, item) {
  checkHeap(heap, "heappushpop() argument 1");
  return heap.length && lt(heap[0], item) ? heapreplace(heap, item) : item;
}

export function heapify(heap) {
  checkHeap(heap, "heapify() argument");
  for (let place = (heap.length >> 1) - 1; place >= 0; place--) lowerItem(heap, place);
  return null;
}

/** @param {unknown[]} heap @param {unknown} item */
export function heappush_max(heap, item) {
  checkHeap(heap, "heappush_max() argument 1");
  raiseItem(heap, 0, heap.push(item) - 1, isReversedLess);
  return null;
}

/** @param {unknown[]} heap */
export function heappop_max(heap) {
  checkHeap(heap, "heappop_max() argument", true);
  const last = heap.pop();
  return heap.length ? heapreplace_max(heap, last) : last;
}

/** @param {unknown[]} heap @param {unknown} item */
export function heapreplace_max(heap, item) {
  checkHeap(heap, "heapreplace_max() argument 1", true);
  const largest = heap[0];
  heap[0] = item;
  lowerItem(heap, 0, isReversedLess);
  return largest;
}

/** @param {unknown[]} heap @param {unknown} item */
export function heappushpop_max(heap, item) {
  checkHeap(heap, "heappushpop_max() argument 1");
  return heap.length && lt(item, heap[0]) ? heapreplace_max(heap, item) : item;
}

/** @param {unknown[]} heap */
export function heapify_max(heap) {
  checkHeap(heap, "heapify_max() argument");
  for (let index = (heap.length >> 1) - 1; index >= 0; index--) lowerItem(heap, index, isReversedLess);
  return null;
}

function firstSorted(count, items, key, reverse) {
  return toIndex(count) > 0 ? call(sorted, items, keywords({ key, reverse })).slice(0, Number(toIndex(count))) : [];
}

export function nsmallest(n, iterable, key = null) {
  return firstSorted(n, iterable, key, false);
}
signature(nsmallest, "n, iterable, key=");

export function nlargest(n, iterable, key = null) {
  return firstSorted(n, iterable, key, true);
}
signature(nlargest, "n, iterable, key=");
