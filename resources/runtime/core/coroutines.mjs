// An `async def` is an async function, which starts at once when JavaScript calls it. When Python code calls one
// without awaiting it there, `call` returns a Coroutine, which starts it later.
import { currentException, RuntimeError, StopIteration, TypeError } from "../base/errors.mjs";
import { causedBy } from "../base/handling.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { callMethod } from "./attributes.mjs";
import { next } from "./iteration.mjs";
import { builtinType, methods } from "./registry.mjs";
import { special, typeName } from "./types.mjs";
import { notAwaitableMessage } from "../versions.mjs";

/** Base class of what both Python and JavaScript can await. JavaScript sees a thenable. */
export class Awaitable {
  /** Makes the next read of `then` give undefined. See `asResult`. */
  isResult = false;
  /** @type {Promise<any> | undefined} */
  #promise;

  /** Start one Python `await` of this object. */
  /** @returns {Promise<any>} */
  wait() {
    return untranslated(`awaiting a ${typeName(this)}`);
  }

  #getPromise() {
    return (this.#promise ??= this.wait());
  }

  get then() {
    const { isResult } = this;
    this.isResult = false;
    return isResult ? undefined : (/** @type {any[]} */ ...callbacks) => this.#getPromise().then(...callbacks);
  }

  /** @param {(error: unknown) => unknown} onRejected */
  catch(onRejected) {
    return this.#getPromise().catch(onRejected);
  }

  /** @param {() => void} onSettled */
  finally(onSettled) {
    return this.#getPromise().finally(onSettled);
  }
}

/** Return `value`, protected from the implicit `await` of JavaScript's `return` and `yield` in an async function. */
/** @param {any} value @returns {any} */
export function asResult(value) {
  if (value instanceof Awaitable) value.isResult = true;
  else if (typeof value?.then === "function" && !(value instanceof Promise)) {
    untranslated(`a coroutine whose result, a ${typeName(value)}, has a method named then`);
  }
  return value;
}

/** Return what a coroutine raises when `error` leaves its body. */
/** @param {unknown} error */
export function convertCoroutineError(error) {
  return error instanceof StopIteration ? causedBy(new RuntimeError("coroutine raised StopIteration"), error) : error;
}

class Coroutine extends Awaitable {
  static pythonType = CoroutineType; // Makes the linker keep it.
  isRunning = false;
  /** @type {(() => Promise<any>) | null} null once it has been started or closed */
  start;
  #reuseMessage;

  /** @param {() => Promise<any>} start @param {string} reuseMessage */
  constructor(start, reuseMessage) {
    super();
    this.start = start;
    this.#reuseMessage = reuseMessage;
  }

  wait() {
    const { start } = this;
    if (!start) throw new RuntimeError(this.isRunning ? "coroutine is being awaited already" : this.#reuseMessage);
    this.start = null;
    this.isRunning = true;
    return new Promise((resolve, reject) => {
      start().then(
        (value) => ((this.isRunning = false), resolve(asResult(value ?? null))),
        (error) => ((this.isRunning = false), reject(convertCoroutineError(error))),
      );
    });
  }
}

/** @param {() => Promise<any>} start must reject rather than throw @returns {any} */
export function createCoroutine(start, reuseMessage = "cannot reuse already awaited coroutine") {
  return new Coroutine(start, reuseMessage);
}

/** What the iterator of `__await__` yields to `runAwaitIterator`. */
class AwaitRequest {
  /** @param {Awaitable} target */
  constructor(target) {
    this.target = target;
  }
}

/** `__await__` of an Awaitable. */
/** @param {Awaitable} self @returns {Generator<AwaitRequest, any, any>} */
export function* requestAwait(self) {
  return yield new AwaitRequest(self);
}

export function CoroutineType() {
  throw new TypeError("cannot create 'coroutine' instances");
}
builtinType(CoroutineType, { name: "coroutine", final: true, instances: Coroutine });
methods(CoroutineType, {
  __await__: requestAwait,
  send: () => untranslated("driving a coroutine with send()"),
  throw: () => untranslated("driving a coroutine with throw()"),
  close(/** @type {Coroutine} */ self) {
    if (self.isRunning) untranslated("closing a coroutine that has started");
    self.start = null;
    return null;
  },
});

/** Run `callback` as asyncio's `call_soon` does: in order, and after the running task has suspended. */
/** @param {() => void} callback */
export function callSoon(callback) {
  (globalThis.setImmediate ?? setTimeout)(() => {
    currentException.error = null;
    callback();
  });
}

/** @param {unknown} iterator the result of `__await__` */
async function runAwaitIterator(iterator) {
  if (!special(iterator, "__next__")) {
    throw new TypeError(`__await__() returned non-iterator of type '${typeName(iterator)}'`);
  }
  const handled = currentException.error;
  let advance = () => next(iterator);
  for (;;) {
    let request;
    try {
      currentException.error = handled;
      request = advance();
    } catch (error) {
      if (error instanceof StopIteration) return asResult(error.value);
      throw error;
    }
    if (request !== null && !(request instanceof AwaitRequest)) untranslated("yielding a value to the event loop");
    try {
      const result = await (request?.target.wait() ?? new Promise((resolve) => callSoon(() => resolve(null))));
      advance = () => (result === null ? next(iterator) : callMethod(iterator, "send", result));
    } catch (error) {
      advance = () => callMethod(iterator, "throw", error);
    }
  }
}

/** @param {any} value */
export function isAwaitable(value) {
  return value instanceof Promise || Boolean(special(value, "__await__"));
}

/** Start the operand of a Python `await`, and return the promise of its result. */
/** @param {any} value @returns {Promise<any>} */
export function awaitable(value) {
  if (value instanceof Awaitable) return value.wait();
  if (value instanceof Promise) return value.then((result) => asResult(result ?? null));
  const getIterator = special(value, "__await__");
  if (!getIterator) throw new TypeError(notAwaitableMessage(typeName(value)));
  return runAwaitIterator(getIterator(value));
}
