// Iterators and generators. Python's are JavaScript's own, or instances with `__next__`.
import { GeneratorExit, IndexError, RuntimeError, StopIteration, TypeError } from "../base/errors.mjs";
import { causedBy, exception, matches } from "../base/handling.mjs";
import { copyItems, createResultError, eq, genericAlias, id, iterateDict, iterateSet, range } from "../index.mjs";
import { callMethod, hasattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { PyObject } from "./classes.mjs";
import { classMethod, methods, resumption } from "./registry.mjs";
import { releaseTraceback } from "./traceback-references.mjs";
import { GeneratorType, IteratorType, special, typeName } from "./types.mjs";
import { infoOfInstance } from "./class-info.mjs";
import { returnsValueFromClose } from "../versions.mjs";

function isNativeIterator(value) {
  if (typeof value !== "object" || typeof value?.next !== "function") return false;
  if (value.constructor === Generators) return true;
  const kind = infoOfInstance(value)?.kind;
  return kind === "factory" || (kind !== "defined" && !(value instanceof PyObject) && Symbol.iterator in value);
}

/** Steps through an iterator. It has no `return`, so a loop that ends early leaves a generator open, as in Python. */
class Steps {
  constructor(next) {
    this.next = next;
  }

  [Symbol.iterator]() {
    return this;
  }
}

const Generators = Object.getPrototypeOf(function* () {});

class GeneratorSteps {
  constructor(generator) {
    this.generator = generator;
  }

  next() {
    return resume(this.generator);
  }

  [Symbol.iterator]() {
    return this;
  }
}

/** A StopIteration that escapes from a generator must not pass for its end. */
function resume(iterator, sent) {
  try {
    return resumption.isTracked ? resumeTracked(iterator, "next", sent) : iterator.next(sent);
  } catch (error) {
    throw iterator[Symbol.toStringTag] === "Generator" ? fromGenerator(error) : error;
  }
}

function resumeTracked(iterator, method, argument) {
  const outerGenerator = resumption.generator;
  if (iterator[Symbol.toStringTag] === "Generator") resumption.generator = iterator;
  try {
    return iterator[method](argument);
  } finally {
    resumption.generator = outerGenerator;
  }
}

/** `generator.close()`. */
export function closeGenerator(generator) {
  const exit = new GeneratorExit();
  try {
    const { done, value } = resumeTracked(generator, "throw", exit);
    if (done) return returnsValueFromClose ? (value ?? null) : null;
  } catch (error) {
    if (!(error instanceof GeneratorExit)) throw fromGenerator(error);
    releaseTraceback(error);
    return null;
  }
  throw new RuntimeError("generator ignored GeneratorExit");
}

function stepsOf(iterator) {
  if (isNativeIterator(iterator)) return iterator.return ? new GeneratorSteps(iterator) : iterator;
  const advance = special(iterator, "__next__");
  return new Steps(() => {
    try {
      return { done: false, value: advance(iterator) ?? null };
    } catch (error) {
      if (error instanceof StopIteration) return { done: true, value: error.value };
      throw error;
    }
  });
}

/** What `for ... of` and spreading need to go through a value as Python does. */
export function iterate(value) {
  if (typeof value === "string") return value;
  const maker = value?.constructor;
  if (maker === Array || maker === Uint8Array) return value;
  if (maker === Map) return iterateDict(value);
  if (maker === range) return value;
  if (maker === Generators) return new GeneratorSteps(value);
  return maker === Set ? iterateSet(value) : stepsOf(iter(value));
}

export function toArray(value) {
  if (value?.constructor === Array) return copyItems(value);
  const items = [];
  for (const item of iterate(value)) items.push(item);
  return items;
}

export function iter(value, sentinel) {
  if (sentinel !== undefined) return untilSentinel(value, sentinel);
  if (typeof value === "string" || value?.constructor === Array) return value[Symbol.iterator]();
  if (isNativeIterator(value)) return value;
  const start = special(value, "__iter__");
  if (start === undefined && special(value, "__getitem__")) return byIndex(value);
  if (!start) throw new TypeError(`'${typeName(value)}' object is not iterable`);
  const iterator = start(value);
  if (isNativeIterator(iterator) || special(iterator, "__next__")) return iterator;
  throw createResultError(value, "__iter__", "an iterator", iterator, `iter() returned non-iterator of type '${typeName(iterator)}'`);
}

function* untilSentinel(produce, sentinel) {
  try {
    for (let item = call(produce); !eq(item, sentinel); item = call(produce)) yield item;
  } catch (error) {
    if (!(error instanceof StopIteration)) throw error;
  }
}

function* byIndex(sequence) {
  try {
    for (let index = 0; ; index++) yield special(sequence, "__getitem__")(sequence, index);
  } catch (error) {
    if (!matches(error, IndexError) && !matches(error, StopIteration)) throw error;
  }
}

function itemOf({ done, value }) {
  if (!done) return value;
  throw value === undefined || value === null ? new StopIteration() : new StopIteration(value);
}

export function nextOf(iterator) {
  return itemOf(resume(iterator));
}

export function next(iterator, otherwise) {
  const isNative = isNativeIterator(iterator);
  if (!isNative && !special(iterator, "__next__"))
    throw new TypeError(`'${typeName(iterator)}' object is not an iterator`);
  if (otherwise === undefined) return isNative ? nextOf(iterator) : special(iterator, "__next__")(iterator);
  const { done, value } = stepsOf(iterator).next();
  return done ? otherwise : value;
}

export function fromGenerator(error) {
  return error instanceof StopIteration ? causedBy(new RuntimeError("generator raised StopIteration"), error) : error;
}

/** What `yield*` needs in order to act as `yield from value`. */
export function delegate(value, mayCatchExit = false) {
  const iterator = iter(value);
  const isGenerator = iterator[Symbol.toStringTag] === "Generator";
  if (isGenerator && !mayCatchExit) return iterator;
  const steps = stepsOf(iterator);
  const forward = (name, item) => {
    try {
      return { done: false, value: callMethod(iterator, name, item) };
    } catch (error) {
      if (error instanceof StopIteration) return { done: true, value: error.value };
      throw error;
    }
  };
  return Object.assign(new Steps((sent) => ((sent ?? null) === null ? steps.next() : forward("send", sent))), {
    throw(error) {
      if (error instanceof GeneratorExit && hasattr(iterator, "close")) callMethod(iterator, "close");
      if (error instanceof GeneratorExit || !hasattr(iterator, "throw")) throw error;
      return forward("throw", error);
    },
    return: (result) => (isGenerator ? iterator.return(result) : { done: true, value: result }),
  });
}

methods(IteratorType, { __iter__: (self) => self, __next__: nextOf });

methods(GeneratorType, {
  __iter__: (self) => self,
  __next__: nextOf,
  __class_getitem__: classMethod(genericAlias),
  __repr__: (self) => `<generator object at 0x${id(self).toString(16)}>`,
  send: (self, value) => itemOf(resume(self, value)),
  throw(self, error, value = null) {
    const thrown = value === null ? exception(error) : value instanceof Error ? value : call(error, value);
    return itemOf(resumeTracked(self, "throw", thrown));
  },
  close: (self) => closeGenerator(self),
});
