// The algorithm of `list.sort`. The order of the comparisons decides the result for keys with no total order, such as
// NaN and sets, and which operands the TypeError for incomparable keys names.
import { balancesShortRuns, hasPowersort, reversesRunsWithTies } from "../versions.mjs";

const MIN_GALLOP = 7;
const MAX_RUN_TO_EXTEND = 64;

/** @typedef {(left: any, right: any) => boolean} IsLess */
/** @typedef {{start: number, length: number, power: number}} Run */

/** @type {(items: any[], start: number, end: number) => void} */
function reverseRange(items, start, end) {
  for (let [low, high] = [start, end - 1]; low < high; low++, high--) {
    [items[low], items[high]] = [items[high], items[low]];
  }
}

/** The number of leading `items[start..start+length)` for which `isBefore` holds, searching outwards from `hint`. */
/** @type {(isBefore: (item: any) => boolean, items: any[], start: number, length: number, hint: number) => number} */
function gallop(isBefore, items, start, length, hint) {
  const isForward = isBefore(items[start + hint]);
  const limit = isForward ? length - hint : hint + 1;
  let [previous, offset] = [0, 1];
  while (offset < limit && isBefore(items[start + hint + (isForward ? offset : -offset)]) === isForward) {
    [previous, offset] = [offset, offset * 2 + 1];
  }
  offset = Math.min(offset, limit);
  let [low, high] = isForward ? [hint + previous + 1, hint + offset] : [hint - offset + 1, hint - previous];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[start + middle])) low = middle + 1;
    else high = middle;
  }
  return high;
}

/** The depth, in a balanced merge tree over `total` items, of the boundary between `run` and the next `length` items. */
/** @type {(run: Run, length: number, total: number) => number} */
function computePower(run, length, total) {
  let left = 2 * run.start + run.length;
  let right = left + run.length + length;
  for (let power = 1; ; power++) {
    if (left >= total) [left, right] = [left - total, right - total];
    else if (right >= total) return power;
    [left, right] = [left * 2, right * 2];
  }
}

class MergeSort {
  /** @type {Run[]} */
  runs = [];
  minGallop = MIN_GALLOP;

  /**
   * @param {any[]} items
   * @param {IsLess} isLess
   */
  constructor(items, isLess) {
    this.items = items;
    this.isLess = isLess;
  }

  /** The first index from `start` whose item is, or with `isDescending` is not, less than the one before. */
  /** @type {(start: number, isDescending: boolean) => number} */
  skipRun(start, isDescending) {
    const { items, isLess } = this;
    let end = start;
    while (end < items.length && isLess(items[end], items[end - 1]) === isDescending) end++;
    return end;
  }

  /** Returns the end of the run at `start`, which is reversed if it descends. */
  /** @param {number} start */
  findRun(start) {
    const { items, isLess } = this;
    let end = this.skipRun(start + 1, false);
    if (end === items.length) return end;
    if (end > start + 1 && (!reversesRunsWithTies || isLess(items[start], items[end - 1]))) return end;
    reverseRange(items, start, end++);
    let tieStart = end - 1; // Each group of equal items is reversed twice, which keeps the sort stable.
    for (; end < items.length; end++) {
      if (isLess(items[end], items[end - 1])) reverseRange(items, tieStart, (tieStart = end));
      else if (!reversesRunsWithTies || isLess(items[end - 1], items[end])) break;
    }
    reverseRange(items, tieStart, end);
    reverseRange(items, start, end);
    return reversesRunsWithTies ? this.skipRun(end, false) : end;
  }

  /** Extends the sorted `items[start..sortedEnd)` to `end` by binary insertion. */
  /** @type {(start: number, sortedEnd: number, end: number) => void} */
  extendRun(start, sortedEnd, end) {
    const { items, isLess } = this;
    for (let index = sortedEnd; index < end; index++) {
      const pivot = items[index];
      let [low, high] = [start, index];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (isLess(pivot, items[middle])) high = middle;
        else low = middle + 1;
      }
      for (let target = index; target > low; target--) items[target] = items[target - 1];
      items[low] = pivot;
    }
  }

  /** Merges `runs[index]` with the next. */
  /** @param {number} index */
  mergeAt(index) {
    const { items, isLess, runs } = this;
    const [left, right] = [{ ...runs[index] }, runs.splice(index + 1, 1)[0]];
    runs[index].length += right.length;
    const skipped = gallop((item) => !isLess(items[right.start], item), items, left.start, left.length, 0);
    if (skipped === left.length) return;
    const last = items[right.start - 1];
    const taken = gallop((item) => isLess(item, last), items, right.start, right.length, right.length - 1);
    if (taken === 0) return;
    const start = left.start + skipped;
    const [lower, upper] = [items.slice(start, right.start), items.slice(right.start, right.start + taken)];
    // Merging from the end is the mirror image of merging from the start.
    const merged =
      lower.length <= upper.length
        ? this.merge(lower, upper, false)
        : this.merge(upper.reverse(), lower.reverse(), true).reverse();
    merged.forEach((item, offset) => (items[start + offset] = item));
  }

  /** Merges two runs, given that `second` has the first item of the result and `first` the last. */
  /** @type {(first: any[], second: any[], isMirrored: boolean) => any[]} */
  merge(first, second, isMirrored) {
    /** @type {IsLess} */
    const precedes = isMirrored ? (item, other) => this.isLess(other, item) : this.isLess;
    const merged = [second[0]];
    const sources = [first, second];
    const positions = [0, 1];
    const isDone = () => first.length - positions[0] <= 1 || positions[1] === second.length;
    /** @type {(side: number, count: number) => void} */
    const take = (side, count) => {
      for (let left = count; left > 0; left--) merged.push(sources[side][positions[side]++]);
    };
    /** How many items of `side` come before the next item of the other side. */
    /** @param {number} side */
    const countWins = (side) => {
      const [source, position, key] = [sources[side], positions[side], sources[1 - side][positions[1 - side]]];
      /** @param {any} item */
      const wins = (item) => (side === 0 ? !precedes(key, item) : precedes(item, key));
      const length = source.length - position;
      if (!isMirrored) return gallop(wins, source, position, length, 0);
      // The search runs over the indices of the unmirrored run, whose midpoints round the other way.
      const view = new Proxy(source, { get: (_, index) => source[source.length - 1 - Number(index)] });
      return length - gallop((item) => !wins(item), view, 0, length, length - 1);
    };
    while (!isDone()) {
      let [streakSide, streak] = [0, 0];
      while (!isDone() && streak < this.minGallop) {
        const side = Number(precedes(second[positions[1]], first[positions[0]]));
        take(side, 1);
        [streakSide, streak] = [side, side === streakSide ? streak + 1 : 1];
      }
      if (isDone()) break;
      this.minGallop++;
      for (let longest = MIN_GALLOP; longest >= MIN_GALLOP && !isDone(); ) {
        if (this.minGallop > 1) this.minGallop--;
        longest = 0;
        for (const side of isMirrored ? [1, 0] : [0, 1]) {
          if (isDone()) break;
          const count = countWins(side);
          longest = Math.max(longest, count);
          take(side, count);
          if (!isDone()) take(1 - side, 1);
        }
      }
      if (!isDone()) this.minGallop++;
    }
    return merged.concat(second.slice(positions[1]), first.slice(positions[0]));
  }

  /** @type {(start: number, length: number) => void} */
  pushRun(start, length) {
    const { runs } = this;
    if (hasPowersort && runs.length > 0) {
      const power = computePower(runs[runs.length - 1], length, this.items.length);
      while (runs.length > 1 && runs[runs.length - 2].power > power) this.mergeAt(runs.length - 2);
      runs[runs.length - 1].power = power;
    }
    runs.push({ start, length, power: 0 });
    while (!hasPowersort && runs.length > 1) {
      const [top, second, third = NaN, fourth = NaN] = runs.map((run) => run.length).reverse();
      if (third <= second + top || fourth <= third + second) this.mergeShorterPair();
      else if (second <= top) this.mergeAt(runs.length - 2);
      else break;
    }
  }

  mergeShorterPair() {
    const index = this.runs.length - 2;
    this.mergeAt(index > 0 && this.runs[index - 1].length < this.runs[index + 1].length ? index - 1 : index);
  }

  sort() {
    const total = this.items.length;
    let divisor = 1;
    while (Math.floor(total / divisor) >= MAX_RUN_TO_EXTEND) divisor *= 2;
    let remainder = 0;
    for (let start = 0; start < total; ) {
      const minimum = balancesShortRuns ? Math.floor((remainder + total) / divisor) : Math.ceil(total / divisor);
      remainder = (remainder + total) % divisor;
      const sortedEnd = this.findRun(start);
      const end = Math.max(sortedEnd, Math.min(start + minimum, total));
      this.extendRun(start, sortedEnd, end);
      this.pushRun(start, end - start);
      start = end;
    }
    while (this.runs.length > 1) this.mergeShorterPair();
  }
}

/** Sorts `items` in place, and returns them. */
/** @type {(items: any[], isLess: IsLess) => any[]} */
export function mergeSort(items, isLess) {
  new MergeSort(items, isLess).sort();
  return items;
}
