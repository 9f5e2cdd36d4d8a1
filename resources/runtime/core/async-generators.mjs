// Asynchronous generators and iterators. Python's generators are JavaScript's own.
import { GeneratorExit, RuntimeError, StopAsyncIteration, StopIteration, TypeError } from "../base/errors.mjs";
import { causedBy, exception } from "../base/handling.mjs";
import { call } from "./calls.mjs";
import { asResult, awaitable, createCoroutine } from "./coroutines.mjs";
import { methods, resumption } from "./registry.mjs";
import { AsyncGeneratorType, special, typeName } from "./types.mjs";

/** @type {WeakMap<object, "running" | "suspended" | "finished">} A generator that has not started has no entry. */
const generatorStates = new WeakMap();

/** @param {any} generator @param {"next" | "throw"} method @param {unknown} argument @param {string} [prefix] */
async function resumeAsync(generator, method, argument, prefix = "anext(): ") {
  if (generatorStates.get(generator) === "running") {
    throw new RuntimeError(`${prefix}asynchronous generator is already running`);
  }
  generatorStates.set(generator, "running");
  const outerGenerator = resumption.generator;
  resumption.generator = generator;
  const promise = generator[method](argument);
  resumption.generator = outerGenerator;
  try {
    const step = await promise;
    generatorStates.set(generator, step.done ? "finished" : "suspended");
    return step;
  } catch (error) {
    generatorStates.set(generator, "finished");
    const name = error instanceof StopIteration ? "StopIteration" : "StopAsyncIteration";
    const isStop = error instanceof StopIteration || error instanceof StopAsyncIteration;
    throw isStop ? causedBy(new RuntimeError(`async generator raised ${name}`), error) : error;
  }
}

/** @param {IteratorResult<unknown>} step */
function getStepValue({ done, value }) {
  if (done) throw new StopAsyncIteration();
  return asResult(value);
}

/** @param {object} generator @param {unknown} value */
function sendAsync(generator, value = null) {
  return createCoroutine(async () => {
    if (value !== null && !generatorStates.has(generator)) {
      throw new TypeError("can't send non-None value to a just-started async generator");
    }
    return getStepValue(await resumeAsync(generator, "next", value));
  }, "cannot reuse already awaited __anext__()/asend()");
}

/** @param {object} generator @param {unknown} error @param {unknown} value */
function throwAsync(generator, error, value = null) {
  return createCoroutine(async () => {
    if (generatorStates.get(generator) === "finished") return null;
    const thrown = value === null ? exception(error) : value instanceof Error ? value : call(error, value);
    return getStepValue(await resumeAsync(generator, "throw", thrown, "athrow(): "));
  }, "cannot reuse already awaited aclose()/athrow()");
}

/** `aclose()`, started at once. */
/** @param {object} generator */
export async function closeAsyncGenerator(generator, exit = new GeneratorExit()) {
  try {
    if ((await resumeAsync(generator, "throw", exit, "aclose(): ")).done) return null;
  } catch (error) {
    if (error instanceof GeneratorExit) return null;
    throw error;
  }
  throw new RuntimeError("async generator ignored GeneratorExit");
}

methods(AsyncGeneratorType, {
  __aiter__: (/** @type {object} */ self) => self,
  __anext__: (/** @type {object} */ self) => sendAsync(self),
  asend: sendAsync,
  athrow: throwAsync,
  aclose: (/** @type {object} */ self) =>
    createCoroutine(() => closeAsyncGenerator(self), "cannot reuse already awaited aclose()/athrow()"),
});

/** @param {any} value */
export function aiter(value) {
  const getIterator = special(value, "__aiter__");
  if (!getIterator) throw new TypeError(`'${typeName(value)}' object is not an async iterable`);
  return getIterator(value);
}

/** @param {any} iterator @param {unknown} [fallback] */
export function anext(iterator, fallback) {
  const advance = special(iterator, "__anext__");
  if (!advance) throw new TypeError(`'${typeName(iterator)}' object is not an async iterator`);
  const item = advance(iterator);
  if (fallback === undefined) return item;
  return createCoroutine(async () => {
    try {
      return asResult(await awaitable(item));
    } catch (error) {
      if (error instanceof StopAsyncIteration) return asResult(fallback);
      throw error;
    }
  });
}

/** @param {any} value @returns {() => Promise<IteratorResult<any>>} */
function createAsyncStep(value) {
  const getIterator = special(value, "__aiter__");
  if (!getIterator && !(Symbol.asyncIterator in Object(value))) {
    throw new TypeError(`'async for' requires an object with __aiter__ method, got ${typeName(value)}`);
  }
  const iterator = getIterator ? getIterator(value) : value[Symbol.asyncIterator]();
  if (iterator?.[Symbol.toStringTag] === "AsyncGenerator") return () => resumeAsync(iterator, "next", null);
  if (!getIterator) return () => iterator.next();
  return async () => {
    try {
      return { done: false, value: await awaitable(anext(iterator)) };
    } catch (error) {
      if (error instanceof StopAsyncIteration) return { done: true, value: undefined };
      throw error;
    }
  };
}

/** Return the operand of `for await`. It has no `return`, so a loop that ends early leaves a generator open. */
/** @param {any} value @returns {any} */
export function iterateAsync(value) {
  const steps = { next: createAsyncStep(value), [Symbol.asyncIterator]: () => steps };
  return steps;
}
