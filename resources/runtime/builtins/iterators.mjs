// The built-in iterator types. They are not generators, because they must go on after an exception or a `break`.
import { IndexError, StopIteration, TypeError, ValueError } from "../base/errors.mjs";
import { takeKeywords } from "../base/keywords.mjs";
import { call } from "../core/calls.mjs";
import { iterate } from "../core/iteration.mjs";
import { builtinType, methods, signature } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { bool } from "./comparisons.mjs";
import { at, len } from "./items.mjs";
import { nativeMembers } from "./kinds.mjs";
import { toIndex } from "./numbers.mjs";
import { add, sub } from "./operators.mjs";
import { hasStrictMap } from "../versions.mjs";

const STEP = Symbol("step");

// Makes a function the type of iterators that `makeIterator` builds.
/** @param {{final?: boolean, module?: string}} options */
export function iteratorType(factory, options = { final: true }) {
  builtinType(factory, options);
  nativeMembers(factory, {
    next() {
      const value = this[STEP]();
      return { value, done: value === undefined };
    },
    [Symbol.iterator]() {
      return this;
    },
  });
  methods(factory, {
    __iter__: (self) => self,
    __next__(self) {
      const value = self[STEP]();
      if (value === undefined) throw new StopIteration();
      return value;
    },
  });
}

// `step` gives the next item, or undefined at the end.
export function makeIterator(type, step) {
  const self = Object.create(type.prototype);
  self[STEP] = step;
  return self;
}

// The step function of any iterable.
export function stepsOf(items) {
  const iterator = iterate(items)[Symbol.iterator]();
  return () => {
    const { done, value } = iterator.next();
    return done ? undefined : (value ?? null);
  };
}

// A StopIteration from a function that an iterator calls ends the iteration.
function callOrStop(fn, args) {
  try {
    return call(fn, ...args) ?? null;
  } catch (error) {
    if (error instanceof StopIteration) return undefined;
    throw error;
  }
}

export function enumerate(items, start = 0) {
  let count = sub(toIndex(start), 1);
  const step = stepsOf(items);
  return makeIterator(enumerate, () => {
    const item = step();
    return item === undefined ? undefined : Object.freeze([(count = add(count, 1)), item]);
  });
}
signature(enumerate, "iterable, start=");
iteratorType(enumerate, {});

// One item from each source, as far as the first that has ended.
function nextRow(steps) {
  const row = [];
  for (const step of steps) {
    const item = step();
    if (item === undefined) break;
    row.push(item);
  }
  return row;
}

// The step function that gives one item from each source. With `strict`, all must end together.
function createRowStep(name, sources, strict) {
  const steps = sources.map(stepsOf);
  return () => {
    const row = nextRow(steps);
    if (row.length === steps.length && row.length > 0) return row;
    const odd = !strict ? -1 : row.length || steps.findIndex((step, i) => i > 0 && step() !== undefined);
    if (odd < 0) return undefined;
    const others = odd === 1 ? "argument 1" : `arguments 1-${odd}`;
    throw new ValueError(`${name}() argument ${odd + 1} is ${row.length > 0 ? "shorter" : "longer"} than ${others}`);
  };
}

export function zip(...sources) {
  const strict = bool(takeKeywords(sources).strict ?? false);
  const step = createRowStep("zip", sources, strict);
  return makeIterator(zip, () => Object.freeze(step()));
}
signature(zip, "*iterables, strict=");
iteratorType(zip, {});

export function map(fn, ...sources) {
  const { strict } = takeKeywords(sources);
  if (strict !== undefined && !hasStrictMap) throw new TypeError("map() takes no keyword arguments");
  if (sources.length === 0) throw new TypeError("map() must have at least two arguments.");
  const step = createRowStep("map", sources, bool(strict ?? false));
  return makeIterator(map, () => {
    const row = step();
    return row === undefined ? undefined : callOrStop(fn, row);
  });
}
signature(map, "function, /, *iterables, strict=");
iteratorType(map, {});

export function filter(test, items) {
  const step = stepsOf(items);
  return makeIterator(filter, () => {
    for (let item = step(); item !== undefined; item = step()) {
      const verdict = test === null ? item : callOrStop(test, [item]);
      if (verdict === undefined) break;
      if (bool(verdict)) return item;
    }
    return undefined;
  });
}
signature(filter, "function, iterable, /");
iteratorType(filter, {});

export function reversed(items) {
  const method = special(items, "__reversed__");
  if (method) return method(items);
  if (method === null || !special(items, "__getitem__")) {
    throw new TypeError(`'${typeName(items)}' object is not reversible`);
  }
  let position = len(items);
  return makeIterator(reversed, () => {
    try {
      return position > 0 ? at(items, --position) : undefined;
    } catch (error) {
      position = 0;
      if (error instanceof IndexError || error instanceof StopIteration) return undefined;
      throw error;
    }
  });
}
signature(reversed, "sequence, /");
iteratorType(reversed, {});

function list_reverseiterator() {
  throw new TypeError("cannot create 'list_reverseiterator' instances");
}
iteratorType(list_reverseiterator);

export function reversedList(items) {
  let position = items.length;
  return makeIterator(list_reverseiterator, () => {
    if (position > 0 && position <= items.length) return items[--position];
    position = 0;
    return undefined;
  });
}
