// Says whether texts parse after an edit, without running them: `parse.mjs JOB ANSWER`.
import { readFileSync, writeFileSync } from "node:fs";
import vm from "node:vm";

const NAME = "workbench-text";
const PLACE = new RegExp(`^${NAME}:(\\d+)\\n.*\\n([ \\t]*)`);
const PARSERS = {
  module: (text) => new vm.SourceTextModule(text, { identifier: NAME }),
  commonjs: (text) => vm.compileFunction(text.replace(/^#!/, "//"), [], { filename: NAME }),
};
// Node puts a module's line into the error's stack only when the error leaves a script.
const rethrow = new vm.Script("throw globalThis.parseError");

function faultAs(dialect, text) {
  try {
    PARSERS[dialect](text);
    return null;
  } catch (error) {
    globalThis.parseError = error;
    try {
      rethrow.runInThisContext();
    } catch {
      const [, line = 1, margin = ""] = PLACE.exec(error.stack) ?? [];
      return [Number(line), margin.length + 1, error.message];
    }
  }
}

// Where either dialect will do, the fault is that of the one that got further.
function fault(dialect, text) {
  if (dialect !== "either") return faultAs(dialect, text);
  const first = faultAs("module", text);
  const second = first && faultAs("commonjs", text);
  return second && (second[0] > first[0] ? second : first);
}

function builtInMembers(globals) {
  const owners = [process, console, Object.getPrototypeOf(Int8Array).prototype];
  for (const name of globals) {
    const { value } = Object.getOwnPropertyDescriptor(globalThis, name);
    owners.push(value ?? {}, value?.prototype ?? {});
  }
  return [...new Set(owners.flatMap(Object.getOwnPropertyNames))];
}

const globals = Object.getOwnPropertyNames(globalThis);
const members = builtInMembers(globals);
const { texts, enough } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const faults = [];
for (const [text, dialect, edits] of texts) {
  let compiled = 0;
  for (const [start, end, replacement] of edits) {
    faults.push(fault(dialect, text.slice(0, start) + replacement + text.slice(end)));
    if (!faults.at(-1) && ++compiled === enough) break;
  }
}
writeFileSync(process.argv[3], JSON.stringify({ faults, globals, members }));
