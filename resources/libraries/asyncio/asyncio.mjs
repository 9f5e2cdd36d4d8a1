// Tasks run in the order of asyncio's event loop: each `callSoon` here stands for a `call_soon` there.
import {
  asResult,
  Awaitable,
  awaitable,
  BaseException,
  bool,
  builtinType,
  callSoon,
  cancelAsyncFinalizers,
  caught,
  createCoroutine,
  declareClass,
  isAwaitable,
  methods,
  requestAwait,
  signature,
  takeKeywords,
  toDouble,
  TypeError,
  untranslated,
} from "../../runtime/index.mjs";
import { iscoroutine, iscoroutinefunction } from "../inspect/inspect.mjs";

export { iscoroutine, iscoroutinefunction };

const eventLoop = { taskCount: 0 };

/** @returns {Promise<void>} */
function waitForNextIteration() {
  return new Promise((resolve) => callSoon(resolve));
}

/** @param {unknown} delay @param {unknown} result */
export function sleep(delay, result = null) {
  return createCoroutine(async () => {
    const seconds = toDouble(delay);
    if (Number.isNaN(seconds)) untranslated("asyncio.sleep(nan)");
    if (seconds > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(seconds * 1000, 2 ** 31 - 1)));
    await waitForNextIteration();
    return asResult(result);
  });
}
signature(sleep, "delay, result=");

/** @typedef {{ isRejected: boolean, value: unknown }} Outcome */

class Future extends Awaitable {
  static pythonType = _GatheringFuture; // Makes the linker keep it.
  /** @type {(() => void)[]} */
  #callbacks = [];
  /** @type {Outcome | undefined} */
  outcome;

  /** @param {() => void} callback */
  addDoneCallback(callback) {
    if (this.outcome) callSoon(callback);
    else this.#callbacks.push(callback);
  }

  /** @param {Outcome} outcome is ignored if the future is done */
  settle(outcome) {
    this.outcome ??= outcome;
    for (const callback of this.#callbacks.splice(0)) callSoon(callback);
  }

  wait() {
    return new Promise((resolve, reject) => {
      const finish = () => (this.outcome?.isRejected ? reject : resolve)(this.outcome?.value);
      if (this.outcome) finish();
      else this.addDoneCallback(finish);
    });
  }
}

function _GatheringFuture() {
  untranslated("creating an asyncio.Future");
}
builtinType(_GatheringFuture, { module: "asyncio.tasks", final: true, instances: Future });
methods(_GatheringFuture, {
  __await__: requestAwait,
  __getattr__: (/** @type {Future} */ _self, /** @type {string} */ name) => untranslated(`asyncio.Future.${name}`),
});

/** Schedule `work` as a task, unless it is a future already. */
/** @param {unknown} work */
function ensureFuture(work) {
  if (work instanceof Future) return work;
  if (!isAwaitable(work)) throw new TypeError("An asyncio.Future, a coroutine or an awaitable is required");
  const task = new Future();
  eventLoop.taskCount++;
  callSoon(async () => {
    try {
      task.settle({ isRejected: false, value: await awaitable(work) });
    } catch (error) {
      task.settle({ isRejected: true, value: error });
    }
    eventLoop.taskCount--;
  });
  return task;
}

/** @param {any[]} work @returns {any} */
export function gather(...work) {
  const returnsExceptions = bool(takeKeywords(work).return_exceptions ?? false);
  const tasks = new Map([...new Set(work)].map((item) => [item, ensureFuture(item)]));
  const future = new Future();
  let pendingCount = tasks.size;
  const finishTask = (/** @type {Outcome} */ outcome) => {
    try {
      if (outcome.isRejected && !returnsExceptions) throw outcome.value;
      if (outcome.isRejected) outcome.value = caught(outcome.value);
    } catch (error) {
      return future.settle({ isRejected: true, value: error });
    }
    if (--pendingCount > 0) return;
    future.settle({ isRejected: false, value: work.map((item) => tasks.get(item)?.outcome?.value) });
  };
  for (const task of tasks.values()) task.addDoneCallback(() => task.outcome && finishTask(task.outcome));
  if (tasks.size === 0) future.settle({ isRejected: false, value: [] });
  return future;
}
signature(gather, "*coros_or_futures, return_exceptions=");

class CancelledError extends BaseException {}
declareClass(CancelledError, "asyncio.exceptions");

async function stopEventLoop() {
  await waitForNextIteration();
  if (eventLoop.taskCount > 0) untranslated("cancelling the tasks that are still running when asyncio.run returns");
  await cancelAsyncFinalizers(() => new CancelledError());
}

/** `asyncio.run`, which the compiler awaits at a module's top level. */
/** @param {unknown} main */
export async function _run_main(main) {
  if (!iscoroutine(main)) untranslated("asyncio.run of a value that is not a coroutine");
  let result;
  try {
    result = await awaitable(main);
  } catch (error) {
    caught(error); // Throws what is untranslated at once.
    await stopEventLoop();
    throw error;
  }
  await stopEventLoop();
  return asResult(result);
}
