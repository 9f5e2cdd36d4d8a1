import { TypeError, call, callable, eq } from "../../runtime/index.mjs";

const exitCalls = [];

function runExitCalls() {
  while (exitCalls.length > 0) call(...exitCalls.pop());
}

export function register(work, ...args) {
  if (!callable(work)) throw new TypeError("the first argument must be callable");
  if (exitCalls.push([work, ...args]) === 1) globalThis.process?.once("exit", runExitCalls);
  return work;
}

export function unregister(work) {
  exitCalls.splice(0, Infinity, ...exitCalls.filter(([each]) => !eq(each, work)));
  return null;
}
