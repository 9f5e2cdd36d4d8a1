// Each iterator is a step function, which gives the next item or undefined. Unlike a generator, it outlives an
// exception.
import {
  TypeError,
  ValueError,
  add,
  bool,
  call,
  checkCount,
  classMethod,
  genericAlias,
  hasIndex,
  iter,
  iterate,
  makeIterator,
  methods,
  repr,
  sameOrEqual,
  signature,
  special,
  stepsOf,
  takeKeywords,
  toIndex,
  toSize,
  tuple,
  tupleOf,
} from "../../runtime/index.mjs";
import { negativeTeeCountMessage, teeCopiesEveryIterator } from "../../runtime/versions.mjs";
import {
  combinations,
  combinations_with_replacement,
  declareIterator,
  permutations,
  product,
} from "./combinatorics.mjs";

export { combinations, combinations_with_replacement, permutations, product };

const DESCRIBE = Symbol("describe");

export function count(start = 0, step = 1) {
  const isNumeric = (value) => ["__float__", "__index__", "__complex__"].some((name) => special(value, name));
  if (!isNumeric(start) || !isNumeric(step)) throw new TypeError("a number is required");
  const self = makeIterator(count, () => {
    const current = start;
    start = add(start, step);
    return current;
  });
  return Object.assign(self, { [DESCRIBE]: () => `count(${repr(start)}${step === 1 ? "" : `, ${repr(step)}`})` });
}
declareIterator(count, "start=, step=");
methods(count, { __repr__: (self) => self[DESCRIBE]() });

export function repeat(item, times) {
  let left = times === undefined ? Infinity : Math.max(toSize(times), 0);
  const self = makeIterator(repeat, () => (left > 0 ? (left--, item) : undefined));
  return Object.assign(self, { [DESCRIBE]: () => `repeat(${repr(item)}${times === undefined ? "" : `, ${left}`})` });
}
declareIterator(repeat, "object, times=");
methods(repeat, { __repr__: (self) => self[DESCRIBE]() });

export function cycle(items) {
  const saved = [];
  let [step, position] = [stepsOf(items), 0];
  return makeIterator(cycle, () => {
    const item = step?.();
    if (item !== undefined) return (saved.push(item), item);
    step = null;
    return saved[position++ % saved.length];
  });
}
declareIterator(cycle, "iterable, /");

export function accumulate(items, combine = null, { initial = null } = {}) {
  const step = stepsOf(items);
  let total;
  return makeIterator(accumulate, () => {
    const item = total === undefined && initial !== null ? initial : step();
    if (item === undefined) return undefined;
    return (total = total === undefined ? item : combine === null ? add(total, item) : call(combine, total, item));
  });
}
declareIterator(accumulate, "iterable, func=, *, initial=");

function chainOf(sources) {
  const nextSource = stepsOf(sources);
  let step = () => undefined;
  return makeIterator(chain, () => {
    for (;;) {
      const item = step();
      if (item !== undefined) return item;
      const source = nextSource();
      if (source === undefined) return undefined;
      step = stepsOf(source);
    }
  });
}

export function chain(...sources) {
  checkCount("chain", sources, 0, Infinity);
  return chainOf(sources);
}
declareIterator(chain, "*iterables");
methods(chain, {
  from_iterable: classMethod((cls, sources) => chainOf(sources)),
  __class_getitem__: classMethod(genericAlias),
});

function firstWhere(step, test) {
  let item = step();
  while (item !== undefined && !test(item)) item = step();
  return item;
}

export function compress(data, selectors) {
  const [step, nextSelector] = [stepsOf(data), stepsOf(selectors)];
  return makeIterator(compress, () => {
    let selector;
    const item = firstWhere(step, () => (selector = nextSelector()) === undefined || bool(selector));
    return selector === undefined ? undefined : item;
  });
}
declareIterator(compress, "data, selectors");

export function dropwhile(test, items) {
  const step = stepsOf(items);
  let hasStarted = false;
  return makeIterator(dropwhile, () => firstWhere(step, (item) => (hasStarted ||= !bool(call(test, item)))));
}
declareIterator(dropwhile, "predicate, iterable, /");

export function takewhile(test, items) {
  let step = stepsOf(items);
  return makeIterator(takewhile, () => {
    const item = step?.();
    if (item === undefined || bool(call(test, item))) return item;
    step = null;
    return undefined;
  });
}
declareIterator(takewhile, "predicate, iterable, /");

export function filterfalse(test, items) {
  const step = stepsOf(items);
  return makeIterator(filterfalse, () => firstWhere(step, (item) => !bool(test === null ? item : call(test, item))));
}
declareIterator(filterfalse, "function, iterable, /");

export function starmap(compute, items) {
  const step = stepsOf(items);
  return makeIterator(starmap, () => {
    const args = step();
    return args === undefined ? undefined : call(compute, ...iterate(args));
  });
}
declareIterator(starmap, "function, iterable, /");

function sliceBound(value, otherwise, least, complaint) {
  if (value === null) return otherwise;
  if (hasIndex(value) && toIndex(value) >= least && toIndex(value) < 2n ** 63n) return Number(toIndex(value));
  throw new ValueError(complaint);
}

export function islice(items, ...bounds) {
  checkCount("islice", [items, ...bounds], 2, 4);
  const [start, stop, stride = null] = bounds.length === 1 ? [null, bounds[0]] : bounds;
  const demand = "for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
  const end = sliceBound(stop, Infinity, 0, `Stop argument ${demand}`);
  let wanted = sliceBound(start, 0, 0, `Indices ${demand}`);
  const gap = sliceBound(stride, 1, 1, "Step for islice() must be a positive integer or None.");
  let [step, position] = [stepsOf(items), 0];
  return makeIterator(islice, () => {
    for (; step && position < wanted; position++) if (step() === undefined) step = null;
    const item = position++ < end ? step?.() : undefined;
    if (item === undefined) step = null;
    wanted = Math.min(wanted + gap, end);
    return item;
  });
}
declareIterator(islice, "iterable, /, *args");

export function pairwise(items) {
  const step = stepsOf(items);
  let last;
  return makeIterator(pairwise, () => {
    const first = last === undefined ? step() : last;
    last = first === undefined ? undefined : step();
    return last === undefined ? undefined : tupleOf(first, last);
  });
}
declareIterator(pairwise, "iterable, /");

export function batched(items, size, { strict = false } = {}) {
  if (toSize(size) < 1) throw new ValueError("n must be at least one");
  const source = iter(items);
  return makeIterator(batched, () => {
    const batch = tuple(islice(source, size));
    if (bool(strict) && batch.length % size) throw new ValueError("batched(): incomplete batch");
    return batch.length > 0 ? batch : undefined;
  });
}
declareIterator(batched, "iterable, n, *, strict=");

export function zip_longest(...sources) {
  const { fillvalue = null, ...unknown } = takeKeywords(sources);
  if (Object.keys(unknown).length > 0) throw new TypeError("zip_longest() got an unexpected keyword argument");
  const steps = sources.map((source) => stepsOf(source));
  let active = steps.length;
  return makeIterator(zip_longest, () => {
    const row = [];
    for (let i = 0; active > 0 && i < steps.length; i++) {
      const item = steps[i]?.();
      if (item === undefined && steps[i]) [steps[i], active] = [null, active - 1];
      row.push(item === undefined ? fillvalue : item);
    }
    return active > 0 ? Object.freeze(row) : undefined;
  });
}
declareIterator(zip_longest, "*iterables, fillvalue=");

function _grouper() {
  throw new TypeError("cannot create 'itertools._grouper' instances");
}
declareIterator(_grouper, "");

export function groupby(items, key = null) {
  const step = stepsOf(items);
  let ahead, currentKey, currentGroup; // `ahead` is an item that has been read but not given, with its key.
  const readAhead = () => {
    const item = step();
    ahead = item === undefined ? undefined : { item, key: key === null ? item : call(key, item) };
    return ahead;
  };
  return makeIterator(groupby, () => {
    currentGroup = null;
    while (!ahead || (currentKey !== undefined && sameOrEqual(currentKey, ahead.key)))
      if (!readAhead()) return undefined;
    currentKey = ahead.key;
    const group = makeIterator(_grouper, () => {
      if (group !== currentGroup || !(ahead ?? readAhead()) || !sameOrEqual(currentKey, ahead.key)) return undefined;
      const { item } = ahead;
      ahead = undefined;
      return item;
    });
    return tupleOf(currentKey, (currentGroup = group));
  });
}
declareIterator(groupby, "iterable, key=");

const COPY = Symbol("copy");

/** Reads along a linked list that whichever copy is ahead extends. */
function teeFrom(step, link) {
  const self = makeIterator(_tee, () => {
    if (!link.next) {
      link.item = step();
      if (link.item === undefined) return undefined;
      link.next = {};
    }
    const { item } = link;
    link = link.next;
    return item;
  });
  return Object.assign(self, { [COPY]: () => teeFrom(step, link) });
}

function _tee(items) {
  return teeFrom(stepsOf(items), {});
}
declareIterator(_tee, "iterable, /");
methods(_tee, { __copy__: (self) => self[COPY]() });

export function tee(items, copies = 2) {
  if (toSize(copies) < 0) throw new ValueError(negativeTeeCountMessage);
  const first = items instanceof _tee ? items : _tee(items);
  return tuple(
    Array.from({ length: toSize(copies) }, (_, i) => (i === 0 && !teeCopiesEveryIterator ? first : first[COPY]())),
  );
}
signature(tee, "iterable, n=, /");
