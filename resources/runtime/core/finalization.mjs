// Reference counts for generators that have cleanup code, and for the iterators that wrap them. CPython closes a
// generator when its last reference goes. `lower/ownership.py` inserts these calls, and only where such a generator
// may be. A reference that the compiler cannot follow escapes: that generator is never closed, and the port throws
// if it is left suspended.
import { GeneratorExit } from "../base/errors.mjs";
import { caught } from "../base/handling.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { closeAsyncGenerator } from "./async-generators.mjs";
import { caller } from "./boundary.mjs";
import { callSoon } from "./coroutines.mjs";
import { methodBehind } from "./descriptors.mjs";
import { closeGenerator } from "./iteration.mjs";
import { resumption, trackResumptions } from "./registry.mjs";
import { releaseTraceback, retainInTraceback } from "./traceback-references.mjs";
import { special, typeName } from "./types.mjs";
import { resumesCancelledClose } from "../versions.mjs";

class Ownership {
  count = 1;
  /** Some reference is not counted. */
  isEscaped = false;
  /** A function has returned it, and no counting call site has received it. */
  isInTransit = false;
  /** @type {unknown[]} The iterators that it wraps. */
  children = [];
  /** @type {Ownership[]} The wrappers and generator frames that refer to it. */
  parents = [];

  /** Whether all references to it are counted, and all references to whatever holds it. */
  /** @param {Set<Ownership>} visited @returns {boolean} */
  isCounted(visited = new Set()) {
    if (visited.has(this)) return true;
    visited.add(this);
    return !this.isEscaped && !this.isInTransit && this.parents.every((parent) => parent.isCounted(visited));
  }

  /** @param {Ownership} parent */
  removeParent(parent) {
    if (this.parents.includes(parent)) this.parents.splice(this.parents.indexOf(parent), 1);
  }
}

/** @type {WeakMap<any, Ownership>} */
const ownerships = new WeakMap();

/** @param {any} value */
function getGeneratorKind(value) {
  const kind = typeof value === "object" ? value?.[Symbol.toStringTag] : undefined;
  return kind === "Generator" || kind === "AsyncGenerator" ? kind : undefined;
}

/** Return the Ownership of `value`. A generator that has none yet gets one, with `isEscaped`. */
/** @param {any} value @param {boolean} isEscaped */
function getOwnership(value, isEscaped) {
  if (!ownerships.has(value) && getGeneratorKind(value)) {
    ownerships.set(value, Object.assign(new Ownership(), { isEscaped }));
  }
  return ownerships.get(value);
}

/** Receive the reference that a call returns. */
/** @param {any} value @returns {any} */
export function acquire(value) {
  const ownership = getOwnership(value, false);
  if (ownership) ownership.isInTransit = false;
  return value;
}

/** Add a reference. */
/** @param {any} value @returns {any} */
export function retain(value) {
  const ownership = getOwnership(value, true);
  if (ownership) ownership.count++;
  return value;
}

/** Pass a reference to the caller. */
/** @param {any} value @returns {any} */
export function transfer(value) {
  const ownership = ownerships.get(value);
  if (ownership) ownership.isInTransit = true;
  return value;
}

/** Note that `value` gets a reference that is not counted. */
/** @param {any} value @returns {any} */
export function markEscaped(value) {
  const ownership = getOwnership(value, true);
  if (ownership) ownership.isEscaped = true;
  return value;
}

/** Return a new reference to what a loop over `value` iterates: the generator of its `__iter__`, or else itself. */
/** @param {any} value @returns {any} */
export function acquireIterable(value, name = "__iter__") {
  const getIterator = special(value, name);
  const kind = getIterator && (methodBehind(getIterator) ?? getIterator)[Symbol.toStringTag];
  return kind?.endsWith("GeneratorFunction") ? acquire(getIterator(value)) : retain(value);
}

/** Print an exception from cleanup code, as CPython does. */
/** @param {unknown} error */
function reportIgnoredError(error) {
  console.error("Exception ignored while closing a generator:", caught(error));
}

/** @param {Ownership} ownership */
function releaseChildren(ownership) {
  for (const child of ownership.children.splice(0)) {
    ownerships.get(child)?.removeParent(ownership);
    release(child);
  }
}

/** @type {{ pending: Set<Promise<void>>, runningCount: number, createExit?: () => any }} */
const asyncFinalizers = { pending: new Set(), runningCount: 0 };

/** @param {object} generator @param {Ownership} ownership */
async function finalizeAsyncGenerator(generator, ownership) {
  const exit = asyncFinalizers.createExit?.() ?? new GeneratorExit();
  asyncFinalizers.runningCount++;
  await closeAsyncGenerator(generator, exit).catch((error) => error === exit || reportIgnoredError(error));
  asyncFinalizers.runningCount--;
  releaseTraceback(exit);
  releaseChildren(ownership);
}

/** asyncio closes an asynchronous generator in a task, which it creates in the next iteration of its loop. */
/** @param {object} generator @param {Ownership} ownership */
function scheduleAsyncClose(generator, ownership) {
  const finalizer = new Promise((resolve) => callSoon(() => callSoon(() => resolve(null))))
    .then(() => finalizeAsyncGenerator(generator, ownership))
    .then(() => void asyncFinalizers.pending.delete(finalizer));
  asyncFinalizers.pending.add(finalizer);
}

/** Cancel the closing tasks that have not started: their generators get `createError()` in place of GeneratorExit. */
/** @param {() => unknown} createError */
export async function cancelAsyncFinalizers(createError) {
  if (asyncFinalizers.runningCount > 0) untranslated("cancelling the cleanup code of an asynchronous generator");
  asyncFinalizers.createExit = createError;
  if (!resumesCancelledClose) {
    await new Promise((resolve) => callSoon(() => resolve(null)));
    if (asyncFinalizers.runningCount > 0) untranslated("cancelling the cleanup code of an asynchronous generator");
  }
  while (asyncFinalizers.pending.size > 0) await Promise.all(asyncFinalizers.pending);
  asyncFinalizers.createExit = undefined;
}

/** Drop a reference, and close the generator if it was the last. */
/** @param {any} value */
export function release(value) {
  const ownership = ownerships.get(value);
  if (!ownership || ownership.isEscaped || --ownership.count > 0) return;
  const kind = getGeneratorKind(value);
  if (kind === "AsyncGenerator") return scheduleAsyncClose(value, ownership);
  try {
    if (kind) closeGenerator(value);
  } catch (error) {
    reportIgnoredError(error);
  }
  releaseChildren(ownership);
}

/** A generator, an `islice` and a `chain` drop their operands when they are exhausted. */
/** @param {any} wrapper @param {Ownership} ownership */
function releaseWhenExhausted(wrapper, ownership) {
  const isGenerator = getGeneratorKind(wrapper) === "Generator";
  if (!isGenerator && !["islice", "chain"].includes(typeName(wrapper))) return;
  for (const name of isGenerator ? ["next", "throw", "return"] : ["next"]) {
    const advance = wrapper[name];
    const value = (/** @type {unknown} */ argument) => {
      let step;
      try {
        step = advance.call(wrapper, argument);
      } catch (error) {
        if (isGenerator) retainInTraceback(error, () => releaseChildren(ownership));
        throw error;
      }
      if (step.done) releaseChildren(ownership);
      return step;
    };
    Object.defineProperty(wrapper, name, { value });
  }
}

/** Receive the new iterator `wrapper`, which takes over one reference to each of `operands`. */
/** @param {any} wrapper @param {unknown[]} operands @returns {any} */
export function acquireWrapper(wrapper, ...operands) {
  if (Object(wrapper) !== wrapper) return (operands.forEach(markEscaped), wrapper);
  const children = operands.filter((operand) => ownerships.has(operand));
  if (children.length === 0) return acquire(wrapper);
  if (!getGeneratorKind(wrapper)) children.reverse(); // CPython frees a tuple of operands from its end.
  const ownership = Object.assign(new Ownership(), { children });
  ownerships.set(wrapper, ownership);
  for (const child of children) ownerships.get(child)?.parents.push(ownership);
  releaseWhenExhausted(wrapper, ownership);
  return wrapper;
}

/** The reference that a variable or an intermediate result has. */
export class Reference {
  /** @type {Ownership | undefined} */
  #frame;
  /** @type {unknown} */
  #value;

  /** Take over one reference to `value`, in place of the previous one. */
  /** @param {any} value @returns {any} */
  hold(value) {
    const [previous, previousFrame] = [this.#value, this.#frame];
    this.#value = value;
    this.#frame = ownerships.has(value) ? getOwnership(resumption.generator, true) : undefined;
    if (this.#frame) ownerships.get(value)?.parents.push(this.#frame);
    if (previousFrame) ownerships.get(previous)?.removeParent(previousFrame);
    release(previous);
    return value;
  }

  /** Drop the reference, and return `result`. */
  /** @param {any} [result] @returns {any} */
  release(result) {
    this.hold(undefined);
    return result;
  }

  /** Keep the reference until `error` has been handled, as its traceback keeps the frame. */
  /** @param {unknown} error @returns {any} */
  moveToTraceback(error) {
    const value = retain(this.#value);
    if (ownerships.has(value)) retainInTraceback(error, (isEscaped) => (isEscaped ? markEscaped : release)(value));
    return error;
  }
}

/** @type {{ scopes: Set<CleanupScope>, globals: Reference[], isListening: boolean }} */
const exitState = { scopes: new Set(), globals: [], isListening: false };

function finalizeAtExit() {
  for (const reference of exitState.globals) reference.release();
  for (const scope of exitState.scopes) scope.checkAbandoned();
}

function listenForExit() {
  if (!exitState.isListening) globalThis.process?.on?.("exit", finalizeAtExit);
  exitState.isListening = true;
}

/** Return the Reference of a module's variable. */
export function createGlobalReference() {
  listenForExit();
  const reference = new Reference();
  exitState.globals.push(reference);
  return reference;
}

/** @type {FinalizationRegistry<CleanupScope>} */
const collectedGenerators = new FinalizationRegistry((scope) => {
  exitState.scopes.delete(scope);
  const isUnderCheck = caller.onWarning !== undefined; // Its verdict must not depend on when V8 collects.
  if (!isUnderCheck) scope.checkAbandoned();
});

/** One execution of a `try` or `with` statement that yields and has cleanup code. */
export class CleanupScope {
  #location;
  #ownership;

  /** @param {string} location */
  constructor(location) {
    const { generator } = resumption;
    this.#location = location;
    this.#ownership = getOwnership(generator, true);
    if (generator === null) return; // JavaScript code drives it, and is responsible for closing it.
    listenForExit();
    exitState.scopes.add(this);
    collectedGenerators.register(generator, this, this);
  }

  leave() {
    if (exitState.scopes.delete(this)) collectedGenerators.unregister(this);
  }

  checkAbandoned() {
    if (this.#ownership?.isCounted()) return;
    untranslated(
      `${this.#location}: a generator was left suspended before its cleanup code, and the port cannot tell when ` +
        "Python would have dropped it. Close it with close() or contextlib.closing",
    );
  }
}
trackResumptions(CleanupScope);
