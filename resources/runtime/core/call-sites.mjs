// The Python location of a logging call, for programs whose log format shows it.
import { call } from "./calls.mjs";

/** @type {{ location: readonly unknown[] | null }} */
const callSite = { location: null };

/** Call `target`, with `location` as the file name, module, line and function that a log record gets. */
/** @param {readonly unknown[]} location @param {unknown} target @param {unknown[]} args @returns {any} */
export function callFromSite(location, target, ...args) {
  const outerLocation = callSite.location;
  callSite.location = location;
  try {
    return call(target, ...args);
  } finally {
    callSite.location = outerLocation;
  }
}

export function getCallSite() {
  return callSite.location;
}
