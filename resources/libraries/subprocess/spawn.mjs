import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { bufferOf, callMethod, dict, isInt, toArray, toDouble, tupleOf, untranslated } from "../../runtime/index.mjs";
import { systemCall } from "../os/errors.mjs";
import { environ } from "../os/os.mjs";
import { fsdecode } from "../os/paths.mjs";

export const PIPE = -1;
export const STDOUT = -2;
export const DEVNULL = -3;

/** @param {number} number */
export function _get_signal_name(number) {
  return Object.keys(constants.signals).find((name) => constants.signals[name] === number) ?? null;
}

function streamOption(given) {
  if (given === STDOUT) untranslated("sending a process's errors to its output");
  if (given === null || given === PIPE || given === DEVNULL)
    return { null: "inherit", [PIPE]: "pipe", [DEVNULL]: "ignore" }[given];
  return isInt(given) ? given : callMethod(given, "fileno");
}

/** Runs a program to its end. Gives its status, or None if it ran out of time, and its two outputs. */
export function _spawn(words, input, stdio, folder, variables, seconds) {
  const [program, ...args] = toArray(words).map(fsdecode);
  /** @type {import("node:child_process").SpawnSyncReturns<Buffer> & {error?: NodeJS.ErrnoException}} */
  const done = spawnSync(program, args, {
    input: input === null ? undefined : bufferOf(input),
    stdio: stdio.map(streamOption),
    cwd: folder === null ? undefined : fsdecode(folder),
    env: Object.fromEntries(dict(variables ?? environ)),
    timeout: seconds === null ? undefined : Math.max(Math.ceil(toDouble(seconds) * 1000), 1),
    killSignal: "SIGKILL",
    maxBuffer: Infinity,
  });
  const isLate = done.error?.code === "ETIMEDOUT";
  if (done.error && !isLate && done.error.code !== "EPIPE") {
    systemCall(() => {
      throw done.error;
    }, program);
  }
  const outputs = [done.stdout, done.stderr].map((data) => data && Uint8Array.from(data));
  return tupleOf(isLate ? null : (done.status ?? -constants.signals[done.signal]), ...outputs);
}
