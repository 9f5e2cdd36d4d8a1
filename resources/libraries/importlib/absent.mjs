// Tells a module that Python lacked when the port was written from one that only has no translation.
import { absentModules, importModule, loadedModules, missingModule, repr } from "../../runtime/index.mjs";
import { possibleModules } from "./installed.mjs";

const knownModules = new Map();
const otherModules = new Set();

// Too short to give a name away. Two names that share one only make the port say that it has no translation.
function checksum(name) {
  return new TextEncoder().encode(name).reduce((sum, byte) => (sum * 256 + byte) % 999983, 0);
}

/** What Python has besides its environment, as lists parted by slashes. The `others` are given as checksums. */
export function _list_modules(packages, modules, others) {
  for (const [kind, names] of Object.entries({ package: packages, module: modules })) {
    for (const name of names.split("/")) knownModules.set(name, kind);
  }
  for (const each of others.split("/")) otherModules.add(Number(each));
  absentModules.check = raiseIfAbsent;
}

function raiseIfAbsent(name) {
  const [top, ...parts] = name.split(".");
  const exists = (each) => knownModules.has(each) || loadedModules.has(each) || otherModules.has(checksum(each));
  if (top === "") return;
  if (!exists(top) && !possibleModules.includes(checksum(top))) missingModule(top);
  let parent = top;
  for (const part of parts) {
    const [kind, child] = [knownModules.get(parent), `${parent}.${part}`];
    if (!kind || otherModules.has(checksum(parent))) return;
    if (loadedModules.has(parent)) importModule(parent);
    if (kind === "module") missingModule(child, `No module named ${repr(child)}; ${repr(parent)} is not a package`);
    if (!exists(child)) missingModule(child);
    parent = child;
  }
}
