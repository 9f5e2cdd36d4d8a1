// An exception's traceback keeps the variables of the frames that it has left, until its handler ends.
import { callSoon } from "./coroutines.mjs";

/** @type {WeakMap<any, { callbacks: ((isEscaped: boolean) => void)[], isPropagating: boolean }>} */
const tracebacks = new WeakMap();

/**
 * Call `drop` when `error` is freed, with true if the handler may keep `error`. If no handler of the port's reports
 * that, JavaScript code has caught it, and `drop` runs when that code has finished.
 */
/** @param {any} error @param {(isEscaped: boolean) => void} drop */
export function retainInTraceback(error, drop) {
  if (!(error instanceof Error)) return drop(false);
  const traceback = tracebacks.get(error) ?? { callbacks: [], isPropagating: false };
  tracebacks.set(error, traceback);
  if (traceback.callbacks.push(drop) === 1) callSoon(() => dropReferences(error, false));
}

/** @param {unknown} error @param {boolean} isEscaped */
function dropReferences(error, isEscaped) {
  for (const drop of tracebacks.get(error)?.callbacks.splice(0) ?? []) drop(isEscaped);
}

/** The handler of `error` has ended. */
/** @param {unknown} error */
export function releaseTraceback(error) {
  const traceback = tracebacks.get(error);
  if (traceback?.isPropagating) traceback.isPropagating = false;
  else dropReferences(error, false);
}

/** The handler of `error` may store it. */
/** @param {unknown} error @returns {any} */
export function escapeTraceback(error) {
  dropReferences(error, true);
  return error;
}

/** The handler of `error` raises `raised`, which is `error` again or has it as its context. */
/** @param {unknown} error @param {unknown} raised @returns {any} */
export function propagateTraceback(error, raised) {
  const traceback = tracebacks.get(error);
  if (traceback && raised === error) traceback.isPropagating = true;
  else for (const drop of traceback?.callbacks.splice(0) ?? []) retainInTraceback(raised, drop);
  return raised;
}
